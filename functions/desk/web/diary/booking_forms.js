// The forms that change one booking.

import { openCorrectedRecord } from "../customers/customer_form.js";
import { fetchBooking, frozenBooking } from "../lib/bookings.js";
import { h } from "../lib/dom.js";
import { button, notice, pair } from "../lib/elements.js";
import { controlsFor, submitButton } from "../lib/fields.js";
import { checkOpenForm, closeTopPanel, openers, openPanel, panelSaver } from "../lib/panel.js";
import { placeById } from "../lib/places.js";
import { limits, may, redraw } from "../lib/state.js";
import { counted, customerName, customerOf, describeBooking, describeDifference, describeStart } from "../lib/words.js";
import { describeSettlement, stakeOf } from "../money/money_words.js";
import { AS_UNDO, moveChange, seriesMoveChange, servicesOf, undoStatusChange } from "./booking_changes.js";
import { notesFields, placeField, rightPlaceButton, serviceFields, timeFields } from "./booking_fields.js";
import { freeTimesPanel } from "./free_times.js";

/** @type {(watched: WatchedBooking) => Child} */
export function changedElsewhereNotice(watched) {
  const changed = describeDifference(watched.seen(), watched.current());
  return changed && notice(`This booking has just been changed. ${changed}`);
}

/**
 * Wraps a form's own content with the booking's title, its present state and a warning if it changes elsewhere.
 * @param {WatchedBooking} watched
 * @param {string} title
 * @param {(saving: ReturnType<typeof panelSaver>) => Omit<Panel, "title">} make
 */
export function bookingForm(watched, title, make, opensOnFailure = false) {
  const saving = panelSaver(() => panel, { opensOnFailure });
  const content = make(saving);
  /** @type {Panel} */
  const panel = {
    ...content,
    title: () => `${title}: ${customerName(watched.current())}`,
    reload: () => fetchBooking(watched.current().id),
    body: () => [
      h("p", { key: "now", className: "quiet" }, `Now ${describeBooking(watched.current())}.`),
      ...content.body(),
    ],
    outcome: () => [changedElsewhereNotice(watched), ...(content.outcome ?? saving.outcome)()],
  };
  return { panel, saving };
}

/** @type {(watched: WatchedBooking, draft: {message: string}, onChange?: () => void) => Child} */
const messageField = (watched, draft, onChange) =>
  customerOf(watched.current()).phone &&
  controlsFor(draft, onChange).input("Add to the customer's text (optional)", "message", {
    maxLength: limits().message_length,
  });

/** @type {(booking: Booking, placeId: string) => Child} */
function newPlaceNotice(booking, placeId) {
  const place = placeById(placeId);
  if (!place || !booking.place || place.id === booking.place_id) return false;
  const text = `This changes the place, from ${booking.place} to ${place.name}.`;
  return h("p", { key: "new place", className: "notice", role: "status" }, text);
}

/** @type {(watched: WatchedBooking, to: Partial<import("./booking_fields.js").TimeDraft & import("./booking_fields.js").ServicesDraft>, how?: {opensOnFailure?: boolean, remark?: string}) => ReturnType<typeof bookingForm>} */
export function moveForm(watched, to, { opensOnFailure, remark } = {}) {
  const draft = {
    date: watched.seen().date,
    time: watched.seen().start,
    ...servicesOf(watched.seen()),
    place: placeById(watched.seen().place_id)?.id ?? "",
    message: "",
    ...to,
  };
  const isInASeries = !!watched.seen().series_id;
  return bookingForm(
    watched,
    "Move",
    (saving) => {
      /** @type {(more: object) => void} */
      function updateDraft(more) {
        Object.assign(draft, more, { page: undefined });
        saving.clearRefusal();
        redraw();
      }
      /** @type {(choice: object) => void} */
      function choose(choice) {
        updateDraft(choice);
        closeTopPanel();
      }
      const moveTheRest = () => checkOpenForm() && saving.send(seriesMoveChange(watched, draft));
      return {
        body: () => [
          remark && notice(remark),
          h("div", { key: "when" }, ...timeFields(draft, saving.clearRefusal)),
          ...serviceFields(draft, "The same", saving.clearRefusal),
          placeField(draft, saving.clearRefusal),
          newPlaceNotice(watched.current(), draft.place),
          messageField(watched, draft, saving.clearRefusal),
          watched.current().pending_request &&
            h("p", { key: "request", className: "quiet" }, "This ends the request that waits."),
        ],
        outcome: () => [
          ...saving.outcome(
            ({ date, time, staff_id, place_id: place = "" }) =>
              updateDraft({ date, time, place, ...(draft.services.length === 1 && { staff: staff_id }) }),
            rightPlaceButton(saving.refusal(), updateDraft),
          ),
          isInASeries &&
            h("p", { key: "series" }, "This is a standing appointment. Move this one, or all later ones too?"),
        ],
        buttons: () => [
          submitButton(isInASeries ? "Only this one" : "Move", saving.isBusy),
          isInASeries && button("This and all later", !saving.isBusy && moveTheRest),
          button("Find a time…", () => openPanel(freeTimesPanel(draft, choose, watched.current()))),
        ],
        submit: () => saving.send(moveChange(watched, draft)),
      };
    },
    opensOnFailure,
  );
}

/** @type {(watched: WatchedBooking) => ReturnType<typeof bookingForm>} */
export function cancelForm(watched) {
  const draft = { reason: "", message: "", rest: false };
  const { input, checkbox } = controlsFor(draft);
  /** A later date of the series may raise the question, although this one does not. */
  let wasAsked = false;
  const asksWhose = () => wasAsked || watched.current().asks_whose;
  return bookingForm(watched, "Cancel", (saving) => {
    /** @type {(whose?: Fields<"cancel">["whose"]) => Promise<void>} */
    async function cancel(whose) {
      const was = watched.seen();
      await saving.send({
        action: "cancel",
        fields: { booking_id: was.id, reason: draft.reason, message: draft.message, rest_of_series: draft.rest, whose },
        watched,
        subject: `Cancelling ${customerName(was)}`,
        progress: ({ cancelled = [] }) => `This one and ${counted(cancelled.length, "later one")} are cancelled.`,
        describe: ({ booking, cancelled }) =>
          `${customerName(booking)}, ${describeStart(booking)}, is cancelled${cancelled ? `, with ${counted(cancelled.length, "later one")}` : ""}.${describeSettlement(was, booking)}`,
        undo: ({ booking, cancelled }) => !cancelled && undoStatusChange(was, booking),
      });
      wasAsked ||= saving.refusal()?.reason === "whose_cancellation";
      redraw();
    }
    /** @type {(label: string, whose: Fields<"cancel">["whose"]) => HTMLElement} */
    const answer = (label, whose) => button(label, !saving.isBusy && (() => cancel(whose)), { className: "danger" });
    const question = () =>
      `To cancel this late, say whose cancellation it is. If it is the customer’s, you keep ${stakeOf(watched.current())}. If it is ours, that goes back.`;
    return {
      body: () => [
        input("Reason, for the notes (optional)", "reason", { autofocus: true }),
        messageField(watched, draft),
        watched.current().series_id && checkbox("And all later ones", "rest"),
      ],
      outcome: () => [...saving.outcome(), asksWhose() && !saving.refusal() && h("p", { key: "whose" }, question())],
      buttons: () =>
        asksWhose()
          ? [answer("The customer’s", "customer"), answer("Ours", "business")]
          : [submitButton("Cancel it", saving.isBusy, "danger")],
      submit: () => asksWhose() || cancel(),
    };
  });
}

/** @type {(booking: Booking) => {name: string, phone: string, minutes: string, notes: string}} */
const detailsOf = (it) => ({
  name: customerOf(it).name,
  phone: customerOf(it).phone ?? "",
  minutes: String(it.minutes),
  notes: it.notes ?? "",
});

/**
 * Only the fields that differ are sent. Sending a name or number would vouch for it, although staff may not have
 * looked.
 * @type {(watched: WatchedBooking, from: ReturnType<typeof detailsOf>, to: ReturnType<typeof detailsOf>, was?: Booking) => Change<"edit">}
 */
const editChange = (watched, from, to, was = watched.seen()) => ({
  action: "edit",
  fields: {
    booking_id: was.id,
    ...(to.name !== from.name && { customer_name: to.name }),
    ...(to.phone !== from.phone && { customer_phone: to.phone, no_phone: !to.phone.trim() }),
    ...(to.minutes !== from.minutes && { minutes: Number(to.minutes) }),
    ...(to.notes !== from.notes && { notes: to.notes }),
  },
  watched,
  overrideLabel: "Save anyway",
  subject: `Correcting ${from.name}’s booking`,
  describe: ({ booking }) => `${customerName(booking)}, ${describeStart(booking)}, is corrected.`,
  undo: ({ booking }) => ({
    ...editChange(frozenBooking(booking), detailsOf(booking), detailsOf(was)),
    ...AS_UNDO,
  }),
  link: ({ warnings }) =>
    may("customer") &&
    warnings.some(({ code }) => code === "other_customer") && [
      `Open ${from.name}’s record`,
      () => openers.customer(customerOf(was)),
    ],
});

/**
 * Says that a new name or number here is for one booking, before it is saved, and offers the record instead.
 * @type {(booking: Booking, draft: ReturnType<typeof detailsOf>) => Child}
 */
function oneBookingNotice(booking, { name, phone }) {
  const customer = customerOf(booking);
  const id = customer.customer_id;
  if (!id || (name === customer.name && phone === (customer.phone ?? ""))) return false;
  const mayChangeRecord = may("set_customer");
  return h(
    "div",
    { key: "one booking", className: "notice stack", role: "status" },
    `Saving here may give this booking to another customer. If ${customer.name} has a new name or number, `,
    mayChangeRecord ? "change their record, so that their note and other bookings go with it." : "tell the front desk.",
    mayChangeRecord && button("Change their record…", () => openCorrectedRecord(id, { name, phone })),
  );
}

/** @type {(watched: WatchedBooking) => ReturnType<typeof bookingForm>} */
export function editForm(watched) {
  const from = detailsOf(watched.seen());
  const draft = detailsOf(watched.seen());
  return bookingForm(watched, "Details", (saving) => {
    const { input } = controlsFor(draft, saving.clearRefusal);
    return {
      body: () => [
        pair(
          input("Name", "name", { required: true, maxLength: limits().name_length }),
          input("Phone", "phone", { type: "tel" }),
        ),
        input("Minutes", "minutes", { type: "number", required: true, min: "1", max: String(limits().visit_minutes) }),
        ...notesFields("Notes", draft, servicesOf(watched.seen()).services, limits().notes_length, saving.clearRefusal),
        oneBookingNotice(watched.seen(), draft),
      ],
      buttons: () => [submitButton("Save", saving.isBusy)],
      submit: () =>
        JSON.stringify(from) === JSON.stringify(draft)
          ? closeTopPanel()
          : saving.send(editChange(watched, from, { ...draft })),
    };
  });
}
