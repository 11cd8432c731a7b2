// Making a booking.

import { customerSearch } from "../customers/customer_search.js";
import { h } from "../lib/dom.js";
import { button, pair, quiet } from "../lib/elements.js";
import { fields, submit, visitFields, whenFields } from "../lib/fields.js";
import { back, open, panelSaver } from "../lib/panel.js";
import { may, pageOf, redraw, shownDate, state } from "../lib/state.js";
import { counted, visit, whose } from "../lib/words.js";
import { finder } from "./free_times.js";
import { newDates, unbook } from "./undo_new_booking.js";

/** @typedef {Partial<import("../lib/fields.js").When & import("../lib/fields.js").Visit & {name: string, phone: string}>} Begun */

/** @type {(staff?: string) => string[]} */
const usualService = (staff = "") => {
  const services = state.sheet?.services ?? [];
  return [(services.find((it) => it.staff.includes(staff)) ?? services[0])?.id ?? ""];
};

/**
 * While customers are offered, what was typed is likely only the start of one's name.
 * @type {(event: KeyboardEvent) => void}
 */
function toMatches(event) {
  const first = document.querySelector(".matches > button");
  if (!["Enter", "ArrowDown"].includes(event.key) || !(first instanceof HTMLElement)) return;
  event.preventDefault();
  first.focus();
}

/** @type {(begun?: Begun) => void} */
export function newBooking(begun = {}) {
  const now = { date: shownDate(), time: "", page: pageOf(shownDate()) };
  if (!state.date && state.latest) {
    now.date = state.latest.now.slice(0, 10);
    now.time = state.latest.now.slice(11, 16);
  }
  const draft = {
    name: "",
    phone: "",
    services: usualService(begun.staff),
    staff: "",
    notes: "",
    count: "1",
    weeks: "1",
    ...now,
    ...begun,
  };
  const saving = panelSaver(() => panel);
  const search = customerSearch();
  const { input, area } = fields(draft, (name) => {
    saving.forget();
    if (may("customers") && (name === "name" || name === "phone")) search.type(draft[name]);
  });
  /** @type {Api.CustomerView | undefined} */
  let known;

  /** @type {(more: Begun) => void} */
  function take(more) {
    Object.assign(draft, more);
    saving.forget();
    redraw();
  }

  function matches() {
    /** @type {(customer: Api.CustomerView) => void} */
    const choose = (customer) => {
      known = customer;
      search.type("");
      take({ name: customer.name, phone: customer.phone ?? "" });
    };
    const found = search.found.reply?.ok ? search.found.reply.customers.filter(({ name }) => name) : [];
    const about =
      known?.name === draft.name && [known.barred && "This number is barred.", known.note].filter(Boolean).join(" ");
    const choices = found.map((it) => button(`${it.name}${it.phone ? `, ${it.phone}` : ""}`, () => choose(it)));
    return h(
      "div",
      { key: "matches", className: "matches", role: "group", ariaLabel: "Customers who match" },
      ...choices,
      !found.length && quiet(about),
    );
  }

  function book() {
    const {
      name,
      phone,
      services: [service, ...extra_services],
      staff,
      date,
      time,
      notes,
    } = draft;
    const repeat = draft.count === "1" ? null : { count: Number(draft.count), every_weeks: Number(draft.weeks) };
    saving.send({
      action: "book",
      fields: { customer_name: name, customer_phone: phone, service, extra_services, staff, date, time, notes, repeat },
      anyway: "Book anyway",
      about: `Booking ${name}`,
      progress: ({ booked }) => (booked ? `${booked.length} of ${repeat?.count} are booked.` : ""),
      said(reply) {
        const { booking, booked } = reply;
        const already = (booked?.length ?? 0) - newDates(reply).length;
        const dates = booked && `${counted(booked.length, "date")} of ${repeat?.count}`;
        const series = dates ? ` ${dates}${already ? `, of which ${already} had been booked before` : ""}.` : "";
        return `${whose(booking)} is booked: ${visit(booking)}.${series}`;
      },
      undo: unbook,
    });
  }

  const find = () =>
    open(
      finder(draft, (choice) => {
        take({ ...choice, page: undefined });
        back();
      }),
    );

  /** @type {Panel} */
  const panel = {
    title: () => "New booking",
    body: () => [
      pair(
        input("Name", "name", { required: true, maxLength: 100, autofocus: true, onkeydown: toMatches }),
        input("Phone (optional)", "phone", { type: "tel", onkeydown: toMatches }),
      ),
      may("customers") && matches(),
      ...visitFields(draft, "Anyone free", saving.forget),
      h("div", { key: "when" }, ...whenFields(draft, saving.forget)),
      area("Notes (optional)", "notes", 1000),
      h(
        "div",
        { key: "repeat", className: "fields" },
        input("Times in all", "count", { type: "number", required: true, min: "1", max: "104" }),
        input("Weeks apart", "weeks", { type: "number", required: true, min: "1", max: "52" }),
      ),
    ],
    outcome: () =>
      saving.outcome(({ date, time, staff_id }) =>
        take({ date, time, page: undefined, staff: draft.services.length > 1 ? draft.staff : staff_id }),
      ),
    buttons: () => [submit("Book", saving.isBusy), button("Find a time…", find)],
    submit: book,
  };
  open(panel);
}

export const findAndBook = () =>
  open(
    finder({ services: usualService(state.staff), staff: state.staff }, (choice) =>
      newBooking({ ...choice, page: undefined }),
    ),
  );
