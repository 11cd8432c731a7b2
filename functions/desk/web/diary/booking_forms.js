// The forms that change one booking.

import { h } from "../lib/dom.js";
import { button, notice, pair, quiet } from "../lib/elements.js";
import { fields, submit, visitFields, whenFields } from "../lib/fields.js";
import { back, open, panelSaver } from "../lib/panel.js";
import { fetchBooking, fixed, redraw, state } from "../lib/state.js";
import { amount, amountsOf, counted, difference, payment, visit, when, whose } from "../lib/words.js";
import { AS_UNDO, move, pay, restore, visitOf } from "./booking_changes.js";
import { finder } from "./free_times.js";

/** @type {(held: Pin) => Child} */
export function changedMeanwhile(held) {
  const changed = difference(held.seen(), held.now());
  return changed && notice(`This booking has just been changed. ${changed}`);
}

/**
 * @param {Pin} held
 * @param {string} title
 * @param {(saving: ReturnType<typeof panelSaver>) => Omit<Panel, "title">} make
 */
function form(held, title, make, isUnopened = false) {
  const saving = panelSaver(() => panel, { isUnopened });
  const own = make(saving);
  /** @type {Panel} */
  const panel = {
    ...own,
    title: () => `${title}: ${whose(held.now())}`,
    follow: () => fetchBooking(held.now().id),
    body: () => [h("p", { key: "now", className: "quiet" }, `Now ${visit(held.now())}.`), ...own.body()],
    outcome: () => [changedMeanwhile(held), ...(own.outcome ?? saving.outcome)()],
  };
  return { panel, saving };
}

/** @type {(held: Pin, draft: {message: string}, onChange?: () => void) => Child} */
const message = (held, draft, onChange) =>
  held.now().phone &&
  fields(draft, onChange).input("Add to the customer's text (optional)", "message", { maxLength: 300 });

/** @type {(held: Pin, to: Partial<import("../lib/fields.js").When & import("../lib/fields.js").Visit>, isUnopened?: boolean) => ReturnType<typeof form>} */
export function moveForm(held, to, isUnopened) {
  const draft = { date: held.seen().date, time: held.seen().start, ...visitOf(held.seen()), message: "", ...to };
  return form(
    held,
    "Move",
    (saving) => {
      /** @type {(more: object) => void} */
      function take(more) {
        Object.assign(draft, more, { page: undefined });
        saving.forget();
        redraw();
      }
      /** @type {(choice: object) => void} */
      function choose(choice) {
        take(choice);
        back();
      }
      return {
        body: () => [
          h("div", { key: "when" }, ...whenFields(draft, saving.forget)),
          ...visitFields(draft, "The same", saving.forget),
          message(held, draft, saving.forget),
          held.now().pending_request &&
            h("p", { key: "request", className: "quiet" }, "This ends the request that waits."),
        ],
        outcome: () =>
          saving.outcome(({ date, time, staff_id }) =>
            take({ date, time, ...(draft.services.length === 1 && { staff: staff_id }) }),
          ),
        buttons: () => [
          submit("Move", saving.isBusy),
          button("Find a time…", () => open(finder(draft, choose, held.now()))),
        ],
        submit: () => saving.send(move(held, draft)),
      };
    },
    isUnopened,
  );
}

/** @type {(held: Pin) => ReturnType<typeof form>} */
export function cancelForm(held) {
  const draft = { reason: "", message: "", rest: false };
  const { input, check } = fields(draft);
  return form(held, "Cancel", (saving) => ({
    body: () => [
      input("Reason, for the notes (optional)", "reason", { autofocus: true }),
      message(held, draft),
      held.now().series_id && check("And all later ones", "rest"),
    ],
    buttons: () => [submit("Cancel it", saving.isBusy, "danger")],
    submit() {
      const was = held.seen();
      saving.send({
        action: "cancel",
        fields: { booking_id: was.id, reason: draft.reason, message: draft.message, rest_of_series: draft.rest },
        pin: held,
        about: `Cancelling ${whose(was)}`,
        progress: ({ cancelled = [] }) => `This one and ${counted(cancelled.length, "later one")} are cancelled.`,
        said: ({ booking, cancelled }) =>
          `${whose(booking)}, ${when(booking)}, is cancelled${cancelled ? `, with ${counted(cancelled.length, "later one")}` : ""}.`,
        undo: ({ booking, cancelled }) => !cancelled && restore(was, booking),
      });
    },
  }));
}

/** @type {(held: Pin) => ReturnType<typeof form>} */
export function payForm(held) {
  const { paid, price } = amountsOf(held.seen());
  const draft = { paid, price };
  return form(held, "Payment", (saving) => {
    let followsPrice = held.seen().payment_status === "none";
    const { input } = fields(draft, (name) => {
      followsPrice &&= name === "price";
      if (followsPrice) draft.paid = draft.price;
      saving.forget();
    });
    const newPrice = () => draft.price !== price && { price: amount(draft.price, state.sheet?.decimals) };
    return {
      body: () => [
        quiet(`The price is ${held.now().price}, ${payment(held.now())}.`),
        pair(
          input(`Received in all, in ${state.sheet?.currency}`, "paid", {
            required: true,
            inputMode: "decimal",
            autofocus: true,
          }),
          held.now().can.includes("edit") && input("Price", "price", { required: true, inputMode: "decimal" }),
        ),
      ],
      buttons: () => [
        submit("Mark paid", saving.isBusy),
        button("Mark not paid", () => saving.send(pay(held, { payment_status: "none", ...newPrice() }))),
      ],
      submit: () => saving.send(pay(held, { paid: amount(draft.paid, state.sheet?.decimals), ...newPrice() })),
    };
  });
}

/** @type {(booking: Booking) => {name: string, phone: string, minutes: string, notes: string}} */
const detailsOf = (it) => ({
  name: whose(it),
  phone: it.phone ?? "",
  minutes: String(it.minutes),
  notes: it.notes ?? "",
});

/**
 * Only what differs is sent, so that a name and number that were not looked at are not vouched for.
 * @type {(held: Pin, from: ReturnType<typeof detailsOf>, to: ReturnType<typeof detailsOf>, was?: Booking) => Change<"edit">}
 */
const edit = (held, from, to, was = held.seen()) => ({
  action: "edit",
  fields: {
    booking_id: was.id,
    ...(to.name !== from.name && { customer_name: to.name }),
    ...(to.phone !== from.phone && { customer_phone: to.phone, no_phone: !to.phone.trim() }),
    ...(to.minutes !== from.minutes && { minutes: Number(to.minutes) }),
    ...(to.notes !== from.notes && { notes: to.notes }),
  },
  pin: held,
  anyway: "Save anyway",
  about: `Correcting ${from.name}’s booking`,
  said: ({ booking }) => `${whose(booking)}, ${when(booking)}, is corrected.`,
  undo: ({ booking }) => ({
    ...edit(fixed(booking), detailsOf(booking), detailsOf(was)),
    ...AS_UNDO,
  }),
});

/** @type {(held: Pin) => ReturnType<typeof form>} */
export function editForm(held) {
  const from = detailsOf(held.seen());
  const draft = detailsOf(held.seen());
  return form(held, "Details", (saving) => {
    const { input, area } = fields(draft, saving.forget);
    return {
      body: () => [
        pair(input("Name", "name", { required: true, maxLength: 100 }), input("Phone", "phone", { type: "tel" })),
        input("Minutes", "minutes", { type: "number", required: true, min: "1", max: "1440" }),
        area("Notes", "notes", 10_000),
      ],
      buttons: () => [submit("Save", saving.isBusy)],
      submit: () =>
        JSON.stringify(from) === JSON.stringify(draft) ? back() : saving.send(edit(held, from, { ...draft })),
    };
  });
}
