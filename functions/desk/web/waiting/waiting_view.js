// The list of what waits for staff. An answered card keeps its place until the list is cleared, so that no card moves
// under the pointer.

import { customerLink } from "../customers/customer_notices.js";
import { changedElsewhereNotice } from "../diary/booking_forms.js";
import { ringButton } from "../diary/booking_texts.js";
import { watchBooking } from "../lib/bookings.js";
import { formatTimestamp } from "../lib/dates.js";
import { h } from "../lib/dom.js";
import { button, errorNotice, linkButton, notice, phoneLink, quiet } from "../lib/elements.js";
import { openers } from "../lib/panel.js";
import { saver } from "../lib/saving.js";
import { may, redraw, state } from "../lib/state.js";
import { describeBooking } from "../lib/words.js";
import { questions } from "./questions.js";
import { allowanceNotice } from "./unverified_callers.js";

/** Answered cards are cleared automatically once no one has touched the page for this long. */
const CLEAR_AFTER_MS = 60_000;
/** The id of the one notice that comes before the cards. */
const TEXTS_FAILING = "texts-failing";

/**
 * @typedef {object} QuestionCard
 * @property {import("./questions.js").Question} question
 * @property {WatchedBooking} [watched]
 * @property {ReturnType<typeof saver>} saving
 * @property {Confirmation} [done] Set once the question has been answered on this page.
 * @property {boolean} isGone The server no longer lists the question.
 */

/** Failing texts count as one, so that they are noticed from any view. */
export const waitingCount = () => questions().length + Number(!!state.diary?.pending.texts_failing);

/**
 * The cards, in the order in which their questions first appeared.
 * @type {QuestionCard[]}
 */
let cards = [];
/** The id of the question or notice that a link points to, from a mail, a text or an assistant. It goes first, and is highlighted. */
export const linkedId = new URLSearchParams(location.search).get("show") ?? "";
let wasFound = !linkedId;

export function clearAnswered() {
  cards = cards.filter(({ isGone, saving }) => !isGone || saving.isBusy);
  redraw();
}

/** @type {(question: import("./questions.js").Question) => string} */
const identity = ({ id, stage = "" }) => `${id} ${stage}`;

/** Brings `cards` up to date with the questions that the server lists. */
function updateCards() {
  const open = new Map(questions().map((it) => [identity(it), it]));
  // A card that is gone is never revived. If its question waits again, it gets a new card.
  for (const card of cards.filter(({ isGone }) => !isGone)) {
    const question = open.get(identity(card.question));
    Object.assign(card, { question: question ?? card.question, isGone: !question });
    open.delete(identity(card.question));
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

/** @type {(customer: Api.BriefCustomer) => HTMLElement} */
const customerLines = (customer) =>
  h(
    "div",
    { key: customer.customer_id },
    h("p", {}, customerLink(customer), " · ", phoneLink(customer.phone)),
    customer.note && h("p", { className: "quiet one-line" }, customer.note),
  );

/** @type {(card: QuestionCard) => HTMLElement} */
function drawCard({
  question: { id, name, asks, phone, ringBack, mustRing, verified, note, customers = [], quote, answers },
  watched,
  saving,
  done,
  isGone,
}) {
  const booking = watched?.current();
  const undo = done?.undo;
  const isOpen = !isGone && !done && !saving.isBusy;
  const isElsewhere = isGone && !done && !saving.isBusy;
  /** @type {(answer: (typeof answers)[number][1]) => void} */
  function give(answer) {
    const change = answer(/** @type {WatchedBooking} */ (watched));
    if (change) saving.send(change);
  }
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
    ringBack && h("p", {}, "Ring back on ", phoneLink(ringBack)),
    ...customers.map(customerLines),
    note && quiet(note),
    quote && h("blockquote", {}, quote),
    h(
      "div",
      { className: "row answers" },
      mustRing && !isElsewhere && ringButton(phone),
      ...answers.map(([label, answer], n) =>
        button(label, isOpen && (() => give(answer)), {
          className: n || mustRing ? "" : "primary",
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

/**
 * The notices that are no questions, each with the id by which a link points to it.
 * @type {(diary: Diary) => [id: string, notice: HTMLElement][]}
 */
function notices({ pending, team }) {
  const { allowances_reached, calendars_failing, texts_capped, texts_failing } = pending;
  /** @type {[string, HTMLElement][]} */
  const found = [];
  if (texts_failing) {
    const text = `Texts to customers have been failing since ${formatTimestamp(texts_failing.since)}, so ring anyone whose booking you change. ${texts_failing.why}`;
    found.push([TEXTS_FAILING, errorNotice(text)]);
  }
  for (const allowance of allowances_reached) found.push([`allowance-${allowance.key_id}`, allowanceNotice(allowance)]);
  for (const { calendar_id, staff_id, read_at, last_error } of calendars_failing) {
    const name = team.find((it) => it.id === staff_id)?.name ?? staff_id;
    const text = `${name}’s own calendar has not been readable since ${formatTimestamp(read_at)}: ${last_error}.`;
    found.push([`calendar-${calendar_id}`, errorNotice(text)]);
  }
  if (texts_capped && may("approve"))
    found.push([
      "texts-capped",
      errorNotice("Today's texts have reached their cap, so some customers are not being told."),
    ]);
  return found;
}

/** @returns {Child[]} */
export function waitingList() {
  if (!state.diary) return [];
  updateCards();
  const { cursor } = state.diary.pending;
  const all = notices(state.diary);
  const linked = all.find(([id]) => id === linkedId)?.[1];
  wasFound ||= !!linked;
  const others = all.filter(([id]) => id !== linkedId);
  const past = cards.filter(({ question }) => question.isPast && question.id !== linkedId);
  return [
    h(
      "div",
      { key: "top", className: "row" },
      h("h2", {}, "Waiting for you"),
      button("Clear answered", cards.some(({ isGone }) => isGone) && clearAnswered, { className: "end link" }),
    ),
    !wasFound && notice(`What that link was about no longer waits${cursor ? ", or comes after all of these" : ""}.`),
    linked && h("div", { key: "linked", className: "asked" }, linked),
    others.find(([id]) => id === TEXTS_FAILING)?.[1],
    ...cards.filter((card) => !past.includes(card)).map(drawCard),
    ...others.filter(([id]) => id !== TEXTS_FAILING).map(([, it]) => it),
    past.length > 0 && h("h3", { key: "past" }, "From earlier days"),
    ...past.map(drawCard),
    waitingCount() === 0 && quiet("Nothing is waiting."),
    cursor && quiet("More appear as you answer these."),
  ];
}

/** @type {View} */
export const waitingView = {
  name: "Waiting",
  requires: "day",
  draw: () => [h("div", { className: "page waiting" }, ...waitingList())],
};
