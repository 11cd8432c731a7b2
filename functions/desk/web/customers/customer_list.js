// A search field, with the list of the customers whom it finds.

import { formatDate } from "../lib/dates.js";
import { h } from "../lib/dom.js";
import { badge, button, errorNotice, linkButton, phoneLink, quiet, row } from "../lib/elements.js";
import { controlsFor } from "../lib/fields.js";
import { describeRefusal } from "../lib/refusals.js";
import { limits } from "../lib/state.js";
import { counted } from "../lib/words.js";
import { customerSearch } from "./customer_search.js";

/** @type {(customer: Api.CustomerView, choose: () => void) => HTMLElement} */
function customerLine({ customer_id, name, phone, verified, barred, note, visits, next_booking: next }, choose) {
  const upcoming = next ? `Next: ${formatDate(next.date)} at ${next.start}` : "Nothing booked";
  return h(
    "li",
    { key: customer_id ?? phone ?? "" },
    row(linkButton(name || "No name", choose), phoneLink(phone, verified), barred && badge("barred")),
    h("p", { className: "quiet one-line" }, [upcoming, counted(visits, "visit"), note].filter(Boolean).join(" · ")),
  );
}

/**
 * The list has everyone until something is typed. It leaves out any customer whom `isOffered` does not like.
 * @param {(customer: Api.CustomerView) => void} choose
 * @param {(customer: Api.CustomerView) => boolean} [isOffered]
 */
export function customerList(choose, isOffered) {
  const draft = { query: "" };
  const search = customerSearch({ listsEveryone: true });

  /** @type {(total: number) => string} */
  function describeCount(total) {
    const shown = search.customers().length;
    if (total === 0) return draft.query.trim() ? "No one matches." : "There are no customers yet.";
    return shown < total ? `${shown} of ${total}.` : `${counted(total, "customer")}.`;
  }

  /** @returns {Child[]} */
  function results() {
    if (!search.isLongEnough())
      return [quiet("Type part of a name, the last four or more digits of a number, or a booking’s id.")];
    const total = search.total();
    const refusal = search.refusal();
    if (total === undefined) return [refusal ? errorNotice(describeRefusal(refusal)) : quiet("Looking…")];
    const offered = search.customers().filter((it) => isOffered?.(it) ?? true);
    return [
      !isOffered || total === 0 ? quiet(describeCount(total)) : offered.length === 0 && quiet("No one else matches."),
      h("ul", { className: "list" }, ...offered.map((it) => customerLine(it, () => choose(it)))),
      refusal && errorNotice(describeRefusal(refusal)),
      refusal ? button("Try again", search.reload) : search.hasMore() && button("Show more", search.showMore),
    ];
  }

  return {
    reload: search.reload,
    results,
    /** @type {(properties?: Properties<HTMLInputElement>) => HTMLElement} */
    field: (properties) =>
      controlsFor(draft, () => search.setQuery(draft.query)).input("Name, number or booking", "query", {
        type: "search",
        maxLength: limits().search_length,
        ...properties,
      }),
  };
}
