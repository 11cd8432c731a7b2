// Turns each thing that waits for staff into a question, with the answers that can be given to it.

import { finishChange } from "../customers/customer_changes.js";
import { openMerge } from "../customers/merging.js";
import { unblockChange } from "../diary/blocks.js";
import { confirmLabel, statusChange, undoMove, undoStatusChange } from "../diary/booking_changes.js";
import { cancelForm } from "../diary/booking_forms.js";
import { describeUntold, plainReason, TOLD_LABEL, toldChange } from "../diary/booking_texts.js";
import { openExtendForm } from "../diary/series.js";
import { formatDate, formatTimestamp } from "../lib/dates.js";
import { openers, openPanel } from "../lib/panel.js";
import { describeFlag } from "../lib/refusals.js";
import { may, state, today } from "../lib/state.js";
import { customerName, customerOf, describeRequest, describeStart } from "../lib/words.js";
import { describeHold, describeSettlement, stakeOf } from "../money/money_words.js";
import { refundForm } from "../money/payment_forms.js";

/**
 * @typedef {object} Question
 * @property {string} id
 * @property {string} [stage] Tells apart the questions that follow one another under one id.
 * @property {string} name
 * @property {string} asks
 * @property {string | null} [phone]
 * @property {string} [ringBack] The number on which the caller asked to be rung.
 * @property {boolean} [mustRing] Ringing `phone` comes before any answer, so it has the first button.
 * @property {string} [note]
 * @property {Api.BriefCustomer[]} [customers] The records that the question is about.
 * @property {boolean} [isPast] The booking was on an earlier day, so the question is listed after the others.
 * @property {boolean} [verified]
 * @property {Booking} [booking]
 * @property {string} [quote]
 * @property {[string, (watched: WatchedBooking) => AnyChange | void][]} answers Each gives a change to send, or opens a form.
 */

/** @type {(id: string, booking: Booking, asks: string, quote: string | undefined, answers: Question["answers"]) => Question} */
const bookingQuestion = (id, booking, asks, quote, answers) => ({
  id,
  name: customerName(booking),
  asks,
  phone: customerOf(booking).phone,
  verified: booking.verified,
  booking,
  isPast: booking.date < today(),
  quote,
  // A professional sees only their part of a shared visit, and these answers are for all of it.
  answers: booking.visit ? [] : answers,
});

/** @type {(request: Api.RequestView) => Question} */
function requestQuestion(request) {
  const { id, booking, reason, new_date } = request;
  const asks = `asks to ${describeRequest(request, booking)}`;
  const common = { fields: { request_id: id }, subject: `${customerName(booking)}’s request` };
  /** @type {(watched: WatchedBooking) => AnyChange} */
  const approve = (watched) => {
    const was = watched.current();
    return {
      ...common,
      action: "approve",
      describe: ({ booking }) =>
        `Approved: ${customerName(booking)} is ${new_date ? `moved to ${describeStart(booking)}` : "cancelled"}.${describeSettlement(was, booking)}`,
      undo: ({ booking }) =>
        was.status === "confirmed" && (new_date ? undoMove(was, booking) : undoStatusChange(was, booking)),
    };
  };
  /** @type {AnyChange} */
  const reject = {
    ...common,
    action: "reject",
    describe: ({ booking }) => `Rejected: ${customerName(booking)} keeps ${describeStart(booking)}.`,
  };
  /** @type {Question["answers"]} */
  const answers = [
    ["Approve", approve],
    ["Reject", () => reject],
  ];
  return {
    ...bookingQuestion(id, booking, asks, reason, may("approve") ? answers : []),
    note: !new_date && booking.asks_whose ? `If you approve, you keep ${stakeOf(booking)}.` : undefined,
  };
}

/** @type {(kind: string, asks: string) => (flagged: Api.Flagged) => Question} */
const keepOrCancel = (kind, asks) => (flagged) => {
  const { booking } = flagged;
  return bookingQuestion(`${kind}-${booking.id}`, booking, asks, describeFlag(flagged), [
    [
      "Keep",
      (watched) => ({
        action: "dismiss",
        fields: { id: booking.id },
        watched,
        subject: "Keeping it",
        describe: () => `${customerName(booking)}’s booking is kept.`,
      }),
    ],
    booking.asks_whose
      ? ["Cancel…", (watched) => openPanel(cancelForm(watched).panel)]
      : ["Cancel it", (watched) => statusChange(watched, "cancelled")],
  ]);
};

/** @type {(booking: Booking) => Question} */
const unconfirmedQuestion = (booking) => ({
  ...bookingQuestion(booking.id, booking, "awaits confirmation", undefined, [
    [confirmLabel(booking), (watched) => statusChange(watched, "confirmed")],
    ["Decline", (watched) => statusChange(watched, "rejected")],
  ]),
  note: booking.deposit_due && describeHold(booking),
});

/** @type {(flagged: Api.Flagged) => Question} */
function moneyQuestion({ booking, why }) {
  const { id, refund_owed, refund_undecided } = booking;
  /** @type {(watched: WatchedBooking) => AnyChange} */
  const keep = (watched) => ({
    action: "dismiss",
    fields: { id },
    watched,
    subject: "Keeping it",
    describe: () =>
      `You keep ${refund_undecided ? stakeOf(booking) : refund_owed}. To change that, press Refund… in the booking.`,
  });
  /** @type {Question["answers"]} */
  const answers = [
    ["Refund…", (watched) => openPanel(refundForm(watched).panel)],
    ["Keep it", keep],
  ];
  const owed = refund_undecided ? "may be owed a refund" : refund_owed && "is owed a refund";
  const asks = owed || "has money that is stuck at Stripe";
  return {
    ...bookingQuestion(
      `money-${id}`,
      booking,
      asks,
      undefined,
      owed ? answers : [["Open", () => openers.booking(booking)]],
    ),
    // Keeping a deposit leaves owed whatever was paid beyond it.
    stage: asks,
    note: why,
  };
}

/** @type {(untold: Diary["pending"]["untold"][number]) => Question} */
const untoldQuestion = ({ booking, why }) => ({
  ...bookingQuestion(`untold-${booking.id}`, booking, describeUntold(booking), undefined, [[TOLD_LABEL, toldChange]]),
  note: plainReason(why),
  mustRing: true,
});

/** @type {(last: Booking) => Question} */
function seriesQuestion(last) {
  /** @type {AnyChange} */
  const dismiss = {
    action: "dismiss",
    fields: { id: last.series_id ?? "" },
    subject: "Letting it end",
    describe: () => `${customerName(last)}’s standing appointment ends on ${formatDate(last.date)}.`,
  };
  const asks = `has a standing appointment that ends on ${formatDate(last.date)}`;
  return bookingQuestion(`series-${last.id}`, last, asks, undefined, [
    ["Extend…", () => openExtendForm(last)],
    ["Let it end", () => dismiss],
  ]);
}

/** @type {(message: Api.MessageView) => Question} */
function messageQuestion({ id, at, text, customer, phone, ring_back, verified, booking }) {
  const name = customer ?? booking?.customer ?? "Someone";
  /** @type {AnyChange} */
  const dismiss = {
    action: "dismiss",
    fields: { id },
    subject: `${name}’s message`,
    describe: () => `${name}’s message is dealt with.`,
  };
  return {
    id,
    name,
    asks: `left a message, ${formatTimestamp(at)}`,
    phone,
    ringBack: ring_back,
    verified,
    booking,
    quote: text,
    // A professional sees the messages about their own bookings, and the front desk answers them.
    answers: may("approve") ? [["Done", () => dismiss]] : [],
  };
}

/** @type {(holiday: Api.HolidayView) => Question} */
function holidayQuestion({ id, staff_id, staff, date, until, repeats }) {
  const dates = date === until ? formatDate(date) : `${formatDate(date)} to ${formatDate(until)}`;
  /** @type {AnyChange} */
  const block = {
    action: "block",
    fields: { staff: staff_id, date, until, if_new: true },
    subject: "Blocking time",
    describe: () => `${dates} is blocked for ${staff}.`,
    undo: ({ block_id }) => unblockChange(block_id, staff),
  };
  /** @type {AnyChange} */
  const dismiss = {
    action: "dismiss",
    fields: { id },
    subject: "Dismissing it",
    describe: () => `${staff} can still be booked then.`,
  };
  return {
    // The occurrences of a repeating event share an id, and each gets a card of its own.
    id: `${id}-${until}`,
    name: staff,
    asks: `may be away, ${dates}`,
    note: `Their own calendar has ${repeats ? "a repeating" : "an"} event then, but marks it as free. Customers can book those days until you block them.`,
    answers: [
      ["Block", () => block],
      [repeats ? "Dismiss all" : "Dismiss", () => dismiss],
    ],
  };
}

/** @type {(pair: Diary["pending"]["possible_duplicates"][number]) => Question} */
function duplicateQuestion({ id, customer, other }) {
  /** @type {AnyChange} */
  const dismiss = {
    action: "dismiss",
    fields: { id },
    subject: "Keeping them apart",
    describe: () => `${customer.name} and ${other.name} stay two customers.`,
  };
  return {
    id: `${id}-${other.customer_id}`,
    name: customer.name,
    asks: `may be the same person as ${other.name}`,
    customers: [customer, other],
    answers: may("merge_customers")
      ? [
          ["Merge…", () => openMerge(other.customer_id, customer.customer_id)],
          ["Two people", () => dismiss],
        ]
      : [],
  };
}

/** @type {(customer: Api.BriefCustomer) => Question} */
const unfinishedQuestion = (customer) => ({
  id: `unfinished-${customer.customer_id}`,
  name: customer.name,
  asks: "has a merge or a change of number that was interrupted",
  note: "Some of their bookings have not been moved yet.",
  customers: [customer],
  answers: may("set_customer") ? [["Finish it", () => finishChange(customer)]] : [],
});

/** @returns {Question[]} */
export function questions() {
  if (!state.diary) return [];
  const { requests, unconfirmed, messages, doubtful, conflicts, holidays } = state.diary.pending;
  const { untold, money, series_ending, possible_duplicates, unfinished_customers } = state.diary.pending;
  return [
    ...untold.map(untoldQuestion),
    ...requests.map(requestQuestion),
    ...messages.map(messageQuestion),
    ...holidays.map(holidayQuestion),
    ...unconfirmed.map(unconfirmedQuestion),
    ...money.map(moneyQuestion),
    ...doubtful.map(keepOrCancel("doubt", "has a booking to check")),
    ...conflicts.map(keepOrCancel("conflict", "is booked at a time that no longer works")),
    ...series_ending.map(seriesQuestion),
    ...unfinished_customers.map(unfinishedQuestion),
    ...possible_duplicates.map(duplicateQuestion),
  ];
}
