// What waits for a person. A card keeps its place once it is answered, here or elsewhere, until the list is cleared.

import { mark, moveBack, restore } from "../diary/booking_changes.js";
import { changedMeanwhile } from "../diary/booking_forms.js";
import { h } from "../lib/dom.js";
import { button, link, notice, problem, quiet, ring } from "../lib/elements.js";
import { links } from "../lib/panel.js";
import { saver } from "../lib/saving.js";
import { may, pin, redraw, state, today } from "../lib/state.js";
import { plain, spoken, stamped, visit, when, whose } from "../lib/words.js";
import { floodNotice } from "./unverified_callers.js";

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
 * @property {string} [words]
 * @property {[string, (held: Pin) => AnyChange][]} answers
 * @typedef {{question: Question, held?: Pin, saving: ReturnType<typeof saver>, done?: Done, isGone: boolean}} Card
 */

/** @type {(id: string, booking: Booking, asks: string, words: string | undefined, answers: Question["answers"]) => Question} */
const about = (id, booking, asks, words, answers) => ({
  id,
  name: whose(booking),
  asks,
  phone: booking.phone,
  verified: booking.verified,
  booking,
  isPast: booking.date < today(),
  words,
  // A professional sees only their part of a shared visit, and these answers are for all of it.
  answers: booking.visit ? [] : answers,
});

/** @type {(request: Api.RequestView) => Question} */
function request({ id, booking, reason, new_date, new_time, new_staff, new_price, new_service }) {
  const more = [
    new_staff !== booking.staff && ` with ${new_staff}`,
    new_service !== booking.service && `, as ${new_service}`,
    new_price !== booking.price && `, for ${new_price}`,
  ];
  const asks = new_date
    ? `asks to move to ${spoken(new_date)} at ${new_time}${more.filter(Boolean).join("")}`
    : "asks to cancel";
  const common = { fields: { request_id: id }, about: `${whose(booking)}’s request` };
  /** @type {(held: Pin) => AnyChange} */
  const approve = (held) => {
    const was = held.now();
    return {
      ...common,
      action: "approve",
      said: ({ booking }) => `Approved: ${whose(booking)} is ${new_date ? `moved to ${when(booking)}` : "cancelled"}.`,
      undo: ({ booking }) => was.status === "confirmed" && (new_date ? moveBack(was, booking) : restore(was, booking)),
    };
  };
  /** @type {AnyChange} */
  const reject = {
    ...common,
    action: "reject",
    said: ({ booking }) => `Rejected: ${whose(booking)} keeps ${when(booking)}.`,
  };
  return about(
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
    about(`${kind}-${booking.id}`, booking, asks, plain(why), [
      [
        "Keep",
        (pin) => ({
          action: "dismiss",
          fields: { id: booking.id },
          pin,
          about: "Keeping it",
          said: () => `${whose(booking)}’s booking is kept.`,
        }),
      ],
      ["Cancel it", (held) => mark(held, "cancelled")],
    ]);

/** @type {(message: Api.MessageView) => Question} */
function message({ id, at, text, customer, phone, verified, booking }) {
  const name = customer ?? booking?.customer ?? "Someone";
  /** @type {AnyChange} */
  const dismiss = {
    action: "dismiss",
    fields: { id },
    about: `${name}’s message`,
    said: () => `${name}’s message is dealt with.`,
  };
  return {
    id,
    name,
    asks: `left a message, ${stamped(at)}`,
    phone,
    verified,
    booking,
    words: text,
    answers: [["Done", () => dismiss]],
  };
}

/** @type {(holiday: Api.HolidayView) => Question} */
function holiday({ id, staff_id, staff, date, until, repeats }) {
  const dates = date === until ? spoken(date) : `${spoken(date)} to ${spoken(until)}`;
  /** @type {AnyChange} */
  const block = {
    action: "block",
    fields: { staff: staff_id, date, until, if_new: true },
    about: "Blocking time",
    said: () => `${dates} is blocked for ${staff}.`,
    undo: ({ block_id }) => ({
      action: "unblock",
      fields: { block_id },
      about: "Unblocking",
      said: () => `The time is free again for ${staff}.`,
    }),
  };
  /** @type {AnyChange} */
  const dismiss = {
    action: "dismiss",
    fields: { id },
    about: "Dismissing it",
    said: () => `${staff} can still be booked then.`,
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
  if (!state.sheet) return [];
  const { requests, unconfirmed, messages, doubtful, conflicts, holidays } = state.sheet.pending;
  return [
    ...requests.map(request),
    ...messages.map(message),
    ...holidays.map(holiday),
    ...unconfirmed.map((it) =>
      about(it.id, it, "awaits confirmation", undefined, [
        ["Confirm", (held) => mark(held, "confirmed")],
        ["Decline", (held) => mark(held, "rejected")],
      ]),
    ),
    ...doubtful.map(keepOrCancel("doubt", "has a booking to check")),
    ...conflicts.map(keepOrCancel("conflict", "is booked at a time that no longer works")),
  ];
}

export const waitingCount = () => questions().length;

/** In the order in which they came. @type {Card[]} */
let cards = [];
/** The id that a link in a mail or a text came for. */
export const asked = new URLSearchParams(location.search).get("show") ?? "";
let wasFound = !asked;

export function clearAnswered() {
  cards = cards.filter(({ isGone, saving }) => !isGone || saving.isBusy);
  redraw();
}

function catchUp() {
  const open = new Map(questions().map((it) => [it.id, it]));
  // What has gone and waits again is a new question.
  for (const card of cards.filter(({ isGone }) => !isGone)) {
    const question = open.get(card.question.id);
    Object.assign(card, { question: question ?? card.question, isGone: !question });
    open.delete(card.question.id);
  }
  for (const question of open.values()) {
    /** @type {Card} */
    const card = {
      question,
      held: question.booking && pin(question.booking),
      saving: saver((done) => Object.assign(card, { done })),
      isGone: false,
    };
    cards[question.id === asked && !wasFound ? "unshift" : "push"](card);
    wasFound ||= question.id === asked;
  }
  if (Date.now() - state.touchedAt > CLEAR_AFTER_MS)
    cards = cards.filter(({ isGone, saving }) => !isGone || saving.refusal());
}

/** @type {(card: Card) => HTMLElement} */
function drawn({ question: { id, name, asks, phone, verified, note, words, answers }, held, saving, done, isGone }) {
  const booking = held?.now();
  const undo = done?.undo;
  const isOpen = !isGone && !done && !saving.isBusy;
  const isElsewhere = isGone && !done && !saving.isBusy;
  return h(
    "article",
    {
      key: id,
      ariaLabel: `${name} ${asks}`,
      className: `${id === asked ? "asked" : ""} ${isGone || done ? "answered" : ""}`,
    },
    h("p", {}, booking ? link(name, () => links.booking(booking)) : h("strong", {}, name), ` ${asks}`),
    held && quiet(visit(held.seen())),
    phone !== undefined && h("p", {}, ring(phone, verified)),
    note && quiet(note),
    words && h("blockquote", {}, words),
    h(
      "div",
      { className: "row answers" },
      ...answers.map(([label, change], n) =>
        button(label, isOpen && (() => saving.send(change(/** @type {Pin} */ (held)))), {
          className: n ? "" : "primary",
        }),
      ),
      (isElsewhere || !answers.length) && h("small", {}, isGone ? "No longer waits" : "For the front desk"),
    ),
    held && isOpen && changedMeanwhile(held),
    ...(done && !saving.isBusy ? [done.said, ...done.notes] : []).map(notice),
    ...saving.outcome(),
    undo && !saving.isBusy && button("Undo", () => saving.send(undo), { className: "settling" }),
  );
}

/** @returns {Child[]} */
export function waitingList() {
  if (!state.sheet) return [];
  catchUp();
  const { allowances_reached, calendars_failing, texts_capped, cursor } = state.sheet.pending;
  /** @type {(id: string) => string} */
  const nameOf = (id) => state.sheet?.team.find((it) => it.id === id)?.name ?? id;
  const past = cards.filter(({ question }) => question.isPast && question.id !== asked);
  return [
    h(
      "div",
      { key: "top", className: "row" },
      h("h2", {}, "Waiting for you"),
      button("Clear answered", cards.some(({ isGone }) => isGone) && clearAnswered, { className: "end link" }),
    ),
    !wasFound && notice("What that link was about no longer waits."),
    ...cards.filter((card) => !past.includes(card)).map(drawn),
    ...allowances_reached.map(floodNotice),
    ...calendars_failing.map((it) =>
      problem(
        `${nameOf(it.staff_id)}’s own calendar has not been readable since ${stamped(it.read_at)}: ${it.last_error}.`,
      ),
    ),
    texts_capped &&
      may("approve") &&
      problem("Today's texts have reached their cap, so some customers are not being told."),
    past.length > 0 && h("h3", { key: "past" }, "From earlier days"),
    ...past.map(drawn),
    waitingCount() === 0 && quiet("Nothing is waiting."),
    cursor && quiet("More appear as you answer these."),
  ];
}
