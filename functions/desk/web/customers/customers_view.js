// The Customers view: searching by name, number or booking.

import { formatDate } from "../lib/dates.js";
import { h } from "../lib/dom.js";
import { badge, errorNotice, linkButton, phoneLink, quiet } from "../lib/elements.js";
import { controlsFor } from "../lib/fields.js";
import { describeRefusal } from "../lib/refusals.js";
import { limits } from "../lib/state.js";
import { counted } from "../lib/words.js";
import { showCustomer } from "./customer_record.js";
import { customerSearch } from "./customer_search.js";

const draft = { query: "" };
const search = customerSearch();

/** @type {(customer: Api.CustomerView) => HTMLElement} */
const customerLine = ({ name, phone, verified, barred, note, visits, next_booking: next }) =>
  h(
    "li",
    { key: `${name} ${phone}` },
    h(
      "div",
      { className: "row" },
      linkButton(name || "No name", () => showCustomer(name, phone)),
      phoneLink(phone, verified),
      barred && badge("barred"),
    ),
    quiet(
      [next ? `Next: ${formatDate(next.date)} at ${next.start}` : "Nothing booked", counted(visits, "visit"), note]
        .filter(Boolean)
        .join(" · "),
    ),
  );

/** @returns {Child[]} */
function matches() {
  const { reply } = search.found;
  if (!reply)
    return [
      quiet(
        search.isLongEnough()
          ? "Looking…"
          : "Type part of a name, the last four or more digits of a number, or a booking’s id.",
      ),
    ];
  if (!reply.ok) return [errorNotice(describeRefusal(reply))];
  const { total, customers } = reply;
  return [
    quiet(
      total > customers.length
        ? `${customers.length} of ${total}. Type more of the name.`
        : `${counted(total, "customer")}.`,
    ),
    h("ul", { className: "list" }, ...customers.map(customerLine)),
  ];
}

/** @type {View} */
export const customersView = {
  name: "Customers",
  requires: "customers",
  reload: search.reload,
  enter: search.reload,
  draw: () => [
    h(
      "div",
      { className: "page" },
      controlsFor(draft, () => search.setQuery(draft.query)).input("Name, number or booking", "query", {
        type: "search",
        maxLength: limits().search_length,
      }),
      ...matches(),
    ),
  ],
};
