// What waits for a person. A card keeps its place once it is answered, here or elsewhere, until the list is cleared.

import { statusChange, undoMove, undoStatusChange } from "../diary/booking_changes.js";
import { changedElsewhereNotice } from "../diary/booking_forms.js";
import { h } from "../lib/dom.js";
import { button, errorNotice, linkButton, notice, phoneLink, quiet } from "../lib/elements.js";
import { openers } from "../lib/panel.js";
import { saver } from "../lib/saving.js";
import { may, redraw, state, today, watchBooking } from "../lib/state.js";
import { customerName, describeBooking, describeStart, formatDate, formatTimestamp, plain } from "../lib/words.js";
import { allowanceNotice } from "./unverified_callers.js";

/** Answered cards go by themselves only when no one has touched the page for this long. */
const CLEAR_AFTER_MS = 60_000;

/**
 * @typedef {object} Question
 * @property {string} id
 * @property {string} name
 * @property {string} asks
 * @property {string | null} [phone]
 * @property {string} [note]
 * @property {boolean} [isPast] Its booking was on an earlier day, so it can wait until the rest is answered.
 * @property {boolean} [verified]
 * @property {Booking} [booking]
 * @property {string} [quote]
 * @property {[string, (held: WatchedBooking) => AnyChange][]} answers
 * @typedef {{question: Question, watched?: WatchedBooking, saving: ReturnType<typeof saver>, done?: Confirmation, isGone: boolean}} QuestionCard
 */

/** @type {(id: string, booking: Booking, asks: string, words: string | undefined, answers: Question["answers"]) => Question} */
const bookingQuestion = (id, booking, asks, quote, answers) => ({
  id,
  name: customerName(booking),
  asks,
  phone: booking.phone,
  verified: booking.verified,
  booking,
  isPast: booking.date < today(),
  quote,
  // A professional sees only their part of a shared visit, and these answers are for all of it.
  answers: booking.visit ? [] : answers,
});

/** @type {(request: Api.RequestView) => Question} */
function requestQuestion({ id, booking, reason, new_date, new_time, new_staff, new_price, new_service }) {
  const more = [
    new_staff !== booking.staff && ` with ${new_staff}`,
    new_service !== booking.service && `, as ${new_service}`,
    new_price !== booking.price && `, for ${new_price}`,
  ];
  const asks = new_date
    ? `asks to move to ${formatDate(new_date)} at ${new_time}${more.filter(Boolean).join("")}`
    : "asks to cancel";
  const common = { fields: { request_id: id }, subject: `${customerName(booking)}’s request` };
  /** @type {(held: WatchedBooking) => AnyChange} */
  const approve = (watched) => {
    const was = watched.current();
    return {
      ...common,
      action: "approve",
      describe: ({ booking }) =>
        `Approved: ${customerName(booking)} is ${new_date ? `moved to ${describeStart(booking)}` : "cancelled"}.`,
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
  return bookingQuestion(
    id,
    booking,
    asks,
    reason,
    may("approve")
      ? [
          ["Approve", approve],
          ["Reject", () => reject],
        ]
      : [],
  );
}

/** @type {(kind: string, asks: string) => (flagged: Api.Flagged) => Question} */
const keepOrCancel =
  (kind, asks) =>
  ({ booking, why }) =>
    bookingQuestion(`${kind}-${booking.id}`, booking, asks, plain(why), [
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
      ["Cancel it", (watched) => statusChange(watched, "cancelled")],
    ]);

/** @type {(message: Api.MessageView) => Question} */
function messageQuestion({ id, at, text, customer, phone, verified, booking }) {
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
    verified,
    booking,
    quote: text,
    answers: [["Done", () => dismiss]],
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
    undo: ({ block_id }) => ({
      action: "unblock",
      fields: { block_id },
      subject: "Unblocking",
      describe: () => `The time is free again for ${staff}.`,
    }),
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

/** @returns {Question[]} */
function questions() {
  if (!state.diary) return [];
  const { requests, unconfirmed, messages, doubtful, conflicts, holidays } = state.diary.pending;
  return [
    ...requests.map(requestQuestion),
    ...messages.map(messageQuestion),
    ...holidays.map(holidayQuestion),
    ...unconfirmed.map((it) =>
      bookingQuestion(it.id, it, "awaits confirmation", undefined, [
        ["Confirm", (watched) => statusChange(watched, "confirmed")],
        ["Decline", (watched) => statusChange(watched, "rejected")],
      ]),
    ),
    ...doubtful.map(keepOrCancel("doubt", "has a booking to check")),
    ...conflicts.map(keepOrCancel("conflict", "is booked at a time that no longer works")),
  ];
}

export const waitingCount = () => questions().length;

/** In the order in which they came. @type {QuestionCard[]} */
let cards = [];
/** The id that a link in a mail or a text came for. */
export const linkedId = new URLSearchParams(location.search).get("show") ?? "";
let wasFound = !linkedId;

export function clearAnswered() {
  cards = cards.filter(({ isGone, saving }) => !isGone || saving.isBusy);
  redraw();
}

function updateCards() {
  const open = new Map(questions().map((it) => [it.id, it]));
  // What has gone and waits again is a new question.
  for (const card of cards.filter(({ isGone }) => !isGone)) {
    const question = open.get(card.question.id);
    Object.assign(card, { question: question ?? card.question, isGone: !question });
    open.delete(card.question.id);
  }
  for (const question of open.values()) {
    /** @type {QuestionCard} */
    const card = {
      question,
      watched: question.booking && watchBooking(question.booking),
      saving: saver((done) => Object.assign(card, { done })),
      isGone: false,
    };
    cards[question.id === linkedId && !wasFound ? "unshift" : "push"](card);
    wasFound ||= question.id === linkedId;
  }
  if (Date.now() - state.touchedAt > CLEAR_AFTER_MS)
    cards = cards.filter(({ isGone, saving }) => !isGone || saving.refusal());
}

/** @type {(card: QuestionCard) => HTMLElement} */
function drawCard({
  question: { id, name, asks, phone, verified, note, quote, answers },
  watched,
  saving,
  done,
  isGone,
}) {
  const booking = watched?.current();
  const undo = done?.undo;
  const isOpen = !isGone && !done && !saving.isBusy;
  const isElsewhere = isGone && !done && !saving.isBusy;
  return h(
    "article",
    {
      key: id,
      ariaLabel: `${name} ${asks}`,
      className: `${id === linkedId ? "asked" : ""} ${isGone || done ? "answered" : ""}`,
    },
    h("p", {}, booking ? linkButton(name, () => openers.booking(booking)) : h("strong", {}, name), ` ${asks}`),
    watched && quiet(describeBooking(watched.seen())),
    phone !== undefined && h("p", {}, phoneLink(phone, verified)),
    note && quiet(note),
    quote && h("blockquote", {}, quote),
    h(
      "div",
      { className: "row answers" },
      ...answers.map(([label, change], n) =>
        button(label, isOpen && (() => saving.send(change(/** @type {WatchedBooking} */ (watched)))), {
          className: n ? "" : "primary",
        }),
      ),
      (isElsewhere || !answers.length) && h("small", {}, isGone ? "No longer waits" : "For the front desk"),
    ),
    watched && isOpen && changedElsewhereNotice(watched),
    ...(done && !saving.isBusy ? [done.text, ...done.notes] : []).map(notice),
    ...saving.outcome(),
    undo && !saving.isBusy && button("Undo", () => saving.send(undo), { className: "settling" }),
  );
}

/** @returns {Child[]} */
export function waitingList() {
  if (!state.diary) return [];
  updateCards();
  const { allowances_reached, calendars_failing, texts_capped, cursor } = state.diary.pending;
  /** @type {(id: string) => string} */
  const nameOf = (id) => state.diary?.team.find((it) => it.id === id)?.name ?? id;
  const past = cards.filter(({ question }) => question.isPast && question.id !== linkedId);
  return [
    h(
      "div",
      { key: "top", className: "row" },
      h("h2", {}, "Waiting for you"),
      button("Clear answered", cards.some(({ isGone }) => isGone) && clearAnswered, { className: "end link" }),
    ),
    !wasFound && notice("What that link was about no longer waits."),
    ...cards.filter((card) => !past.includes(card)).map(drawCard),
    ...allowances_reached.map(allowanceNotice),
    ...calendars_failing.map((it) =>
      errorNotice(
        `${nameOf(it.staff_id)}’s own calendar has not been readable since ${formatTimestamp(it.read_at)}: ${it.last_error}.`,
      ),
    ),
    texts_capped &&
      may("approve") &&
      errorNotice("Today's texts have reached their cap, so some customers are not being told."),
    past.length > 0 && h("h3", { key: "past" }, "From earlier days"),
    ...past.map(drawCard),
    waitingCount() === 0 && quiet("Nothing is waiting."),
    cursor && quiet("More appear as you answer these."),
  ];
}
