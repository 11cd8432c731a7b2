// Finding a customer, and their record.

import { newBooking } from "../diary/new_booking.js";
import { h } from "../lib/dom.js";
import { badge, button, link, notice, problem, quiet, ring } from "../lib/elements.js";
import { fields, submit } from "../lib/fields.js";
import { links, open, panelSaver } from "../lib/panel.js";
import { reading } from "../lib/state.js";
import { counted, dated, paidBriefly, plain, spoken } from "../lib/words.js";
import { customerSearch } from "./customer_search.js";

/** @type {(booking: Booking) => HTMLElement} */
const line = (booking) =>
  h(
    "li",
    { key: booking.id },
    link(`${dated(booking.date)} at ${booking.start}`, () => links.booking(booking), { id: `visit-${booking.id}` }),
    " ",
    booking.status !== "confirmed" && badge(booking.status),
    " ",
    booking.payment_status === "captured" && badge("captured", paidBriefly(booking)),
    quiet(`${booking.service} with ${booking.staff}, ${booking.price}`),
    booking.notes && h("blockquote", {}, booking.notes),
  );

/** @type {(name: string, phone: string, record: Result<"customer">) => void} */
function editRecord(name, phone, { note, barred, texts }) {
  const was = { note, barred, texts };
  const who = { customer_name: name, customer_phone: phone };
  const draft = { ...was };
  const saving = panelSaver(() => panel);
  const stored = reading("customer");
  const { area, check } = fields(draft, saving.forget);
  const storedNote = () => (stored.reply?.ok ? stored.reply.note : note);
  /**
   * Only what differs is sent, so that nothing which a colleague changed meanwhile is put back.
   * @type {(from: typeof was, to: typeof was) => Change<"set_customer">}
   */
  const set = (from, to) => ({
    action: "set_customer",
    fields: {
      ...who,
      ...Object.fromEntries(Object.entries(to).filter(([key, it]) => it !== Reflect.get(from, key))),
      ...(to.note !== from.note && { if_note: from.note }),
    },
    about: `${name || phone}’s record`,
    said: () =>
      `${name || phone}’s record is saved${to.barred === from.barred ? "" : `, and the number is ${to.barred ? "barred" : "no longer barred"}`}.`,
  });
  /** @type {Panel} */
  const panel = {
    title: () => name || phone,
    follow: () => stored.read(who),
    body: () => [
      area("Note, which the customer never sees", "note", 2000),
      check("Barred: agents will not book this number", "barred"),
      check("Gets texts", "texts"),
      storedNote() !== note && notice(`Someone else has changed the note to “${storedNote()}”.`),
    ],
    outcome: () => saving.outcome(),
    buttons: () => [submit("Save", saving.isBusy)],
    async submit() {
      await saving.send({ ...set(was, { ...draft }), undo: () => set(draft, was) });
      if (saving.refusal()?.error === "stale_request" && (await stored.read(who))) was.note = storedNote();
    },
  };
  open(panel);
}

/** @type {(name: string, phone: string | null) => void} */
export function showCustomer(name, phone) {
  const record = reading("customer");
  open({
    title: () => name || (phone ?? ""),
    stays: true,
    follow: () => record.read({ customer_name: name, customer_phone: phone }),
    body() {
      if (!record.reply) return [quiet("Looking…")];
      if (!record.reply.ok) return [problem(plain(record.reply.message))];
      const { upcoming, history, note, shared_note, barred, texts, visits, no_shows, truncated } = record.reply;
      return [
        h(
          "p",
          {},
          ring(phone),
          ` · ${counted(visits, "visit")}, ${counted(no_shows, "no-show")} `,
          barred && badge("barred"),
          " ",
          !texts && badge("no_texts"),
        ),
        h("h3", {}, "Next"),
        upcoming.length
          ? h("ul", { key: "next", className: "list" }, ...upcoming.map(line))
          : quiet("Nothing is booked."),
        (note || shared_note) && notice([shared_note, note].filter(Boolean).join(" / ")),
        h("h3", {}, "History"),
        history.length ? h("ul", { key: "history", className: "list" }, ...history.map(line)) : quiet("Nothing yet."),
        truncated && quiet("There are more than are shown."),
      ];
    },
    buttons() {
      const { reply } = record;
      return [
        button("Book…", () => newBooking({ name, phone: phone ?? "" }), { className: "primary" }),
        button("Note and barring…", !!phone && reply?.ok && (() => editRecord(name, phone, reply))),
      ];
    },
  });
}

const draft = { query: "" };
const search = customerSearch();

/** @type {(customer: Api.CustomerView) => HTMLElement} */
const match = ({ name, phone, verified, barred, note, visits, next_booking: next }) =>
  h(
    "li",
    { key: `${name} ${phone}` },
    h(
      "div",
      { className: "row" },
      link(name || "No name", () => showCustomer(name, phone)),
      ring(phone, verified),
      barred && badge("barred"),
    ),
    quiet(
      [next ? `Next: ${spoken(next.date)} at ${next.start}` : "Nothing booked", counted(visits, "visit"), note]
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
        search.isEnough()
          ? "Looking…"
          : "Type part of a name, the last four or more digits of a number, or a booking’s id.",
      ),
    ];
  if (!reply.ok) return [problem(plain(reply.message))];
  const { total, customers } = reply;
  return [
    quiet(
      total > customers.length
        ? `${customers.length} of ${total}. Type more of the name.`
        : `${counted(total, "customer")}.`,
    ),
    h("ul", { className: "list" }, ...customers.map(match)),
  ];
}

/** @type {View} */
export const customers = {
  name: "Customers",
  needs: "customers",
  follow: search.again,
  enter: search.again,
  draw: () => [
    h(
      "div",
      { className: "page" },
      fields(draft, () => search.type(draft.query)).input("Name, number or booking", "query", {
        type: "search",
        maxLength: 100,
      }),
      ...matches(),
    ),
  ],
};
