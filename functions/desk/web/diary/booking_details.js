// The panel that shows one booking, with a button for each thing that can be done with it.

import { customerLink, duplicateNotice, noteNotice } from "../customers/customer_notices.js";
import { openMerge } from "../customers/merging.js";
import { fetchBooking, watchBooking } from "../lib/bookings.js";
import { formatDateWithYear } from "../lib/dates.js";
import { h } from "../lib/dom.js";
import { badge, button, definitions, linkButton, phoneLink } from "../lib/elements.js";
import { openers, openPanel, panelSaver } from "../lib/panel.js";
import { may, redraw } from "../lib/state.js";
import { customerName, customerOf, describePayment, describeRequest, shownStatus } from "../lib/words.js";
import { depositNotice, moneyTerms, paymentList, refundNotice } from "../money/booking_money.js";
import { payForm, refundForm } from "../money/payment_forms.js";
import { confirmLabel, statusChange } from "./booking_changes.js";
import { cancelForm, changedElsewhereNotice, editForm, moveForm } from "./booking_forms.js";
import { describeTexts, toldChange, untoldNotice } from "./booking_texts.js";
import { describeSeries, openExtendForm } from "./series.js";

/** @type {(booking: Booking) => string} */
function describeTimes({ date, start, end, minutes }) {
  const [from, to] = [start, end].map((time) => Number(time.slice(0, 2)) * 60 + Number(time.slice(3)));
  const clocks = (from + minutes - to) % 1440 ? ", as the clocks change" : "";
  return `${formatDateWithYear(date)}, ${start} to ${end} (${minutes} minutes${clocks})`;
}

/** @type {(booking: Booking) => Child[]} */
const customerNotices = ({ customer_id: id, customer_note, possible_duplicates = [] }) => [
  noteNotice("Customer’s note", customer_note),
  ...possible_duplicates.map((other) => duplicateNotice(other, !!id && (() => openMerge(other.customer_id, id)))),
];

/** @type {(booking: Booking, series?: Api.SeriesSummary) => HTMLElement} */
const repeats = (booking, series) =>
  h(
    "div",
    { className: "stack" },
    series ? describeSeries(series) : "Part of a standing appointment",
    series && may("extend") && !booking.visit && button("Extend…", () => openExtendForm(booking)),
  );

/** @type {(booking: Booking, more: Partial<Result<"booking">>) => Child} */
function detailList(booking, { texts, series }) {
  const { pending_request: request } = booking;
  const customer = customerOf(booking);
  const given = [
    customer.name !== customerName(booking) && customerName(booking),
    customer.phone !== booking.phone && (booking.phone ?? "no number"),
  ];
  /** @type {(it: {start: string, service: string, staff: string, staff_id: string}) => string} */
  const describePart = ({ start, service, staff, staff_id }) => {
    const mark = booking.part_marks?.[staff_id];
    return `${start} ${service} with ${staff}${mark ? ` (${mark === "no_show" ? "no-show" : mark})` : ""}`;
  };
  return definitions([
    ["When", describeTimes(booking)],
    ["Where", booking.place],
    ["What", (booking.segments ?? [booking]).map(describePart).join("\n")],
    ["Visit", booking.visit && `Your part of ${booking.visit}. The front desk takes the payment and makes changes.`],
    [
      "Customer",
      customer.customer_id &&
        h("span", {}, customerLink(customer), booking.name_verified === false && " (name not verified)"),
    ],
    ["Phone", phoneLink(customer.phone, booking.verified)],
    ["Booked as", given.filter(Boolean).join(", ")],
    ["Price", `${booking.price}, ${describePayment(booking)}`],
    ...moneyTerms(booking),
    ["Status", h("span", {}, badge(shownStatus(booking)), " ", booking.late && badge("late"))],
    [
      "Booking",
      h(
        "span",
        {},
        h("code", {}, booking.id),
        " ",
        may("audit") && linkButton("History", () => openers.history(booking.id)),
      ),
    ],
    ["Uses", booking.resources?.join(", ")],
    ["Repeats", booking.series_id && repeats(booking, series)],
    ["Coming", booking.attending && "The customer pressed “I'll be there”."],
    [
      "Waiting",
      request &&
        `A request to ${describeRequest(request, booking)}. Moving, cancelling or closing the booking ends it.`,
    ],
    ["Notes", booking.notes],
    ["Last text", texts && customer.phone && describeTexts(texts)],
  ]);
}

/**
 * `page` is the page of the diary that the booking's card is on.
 * @type {(booking: Booking, page?: Api.DayLayout) => void}
 */
export function showBooking(booking, page) {
  const watched = watchBooking(booking);
  const saving = panelSaver(() => panel);
  /** @type {(can: Api.Can) => boolean} */
  const can = (it) => watched.current().can.includes(it) && !saving.isBusy;
  /** @type {(status: Api.Status) => () => unknown} */
  const marking = (status) => () => saving.send(statusChange(watched, status));
  /**
   * Opens a form. The user has seen the booking in this panel, so the form starts from that revision.
   * @type {(make: () => {panel: Panel}) => () => void}
   */
  const opening = (make) => () => {
    watched.accept();
    openPanel(make().panel);
  };
  /**
   * What only a read of this one booking gives.
   * @type {Partial<Result<"booking">>}
   */
  let more = {};
  const mayMarkTold = () => may("mark_told") && !watched.current().visit && !saving.isBusy;
  /** @type {Panel} */
  const panel = {
    title: () => customerName(watched.current()),
    async reload() {
      const reply = await fetchBooking(booking.id);
      if (reply.ok) more = reply;
      redraw();
    },
    body: () => [
      more.texts?.untold &&
        untoldNotice(watched.current(), more.texts.untold, mayMarkTold() && (() => saving.send(toldChange(watched)))),
      ...customerNotices(watched.current()),
      depositNotice(watched.current()),
      refundNotice(watched.current()),
      detailList(watched.current(), more),
      paymentList(watched.current(), can("refund") && opening(() => refundForm(watched))),
    ],
    outcome: () => [changedElsewhereNotice(watched), ...saving.outcome()],
    // Every button is always drawn, enabled or not, so that none moves under the pointer.
    buttons: () => [
      button("Move…", can("move") && opening(() => moveForm(watched, { page }))),
      button("Payment…", can("pay") && opening(() => payForm(watched))),
      // Saving the form would cut the notes short, so it waits for the whole booking to be fetched.
      button("Edit…", can("edit") && !watched.current().notes_truncated && opening(() => editForm(watched))),
      button("Completed", can("complete") && marking("completed")),
      button("No-show", can("no_show") && marking("no_show")),
      button("Cancel…", can("cancel") && opening(() => cancelForm(watched)), { className: "danger" }),
      button(confirmLabel(watched.current()), can("confirm") && marking("confirmed")),
      button("Decline", can("reject") && marking("rejected")),
      button("Restore", can("restore") && marking("confirmed")),
    ],
  };
  openPanel(panel);
}
