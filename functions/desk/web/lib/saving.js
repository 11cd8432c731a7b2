// Making a change: once, to its end, and with a true account of how it went.

import { ask, pause } from "./api.js";
import { h } from "./dom.js";
import { button, notice, problem } from "./elements.js";
import { catchUp, fetchBooking, learn, redraw, SLOW_MS, state } from "./state.js";
import { difference, plain, spoken, when, whose } from "./words.js";

const RETRY_PAUSES_MS = [500, 2000];
const MAX_NOTES = 5;
const OVERTAKEN =
  "An earlier try had gone through after all, without what you have changed since. Close this, and look.";
const UNSURE = "No answer came, so it may or may not have been done. Trying again is safe: it will not be done twice.";

/**
 * @typedef {object} Common What any change's reply may have.
 * @property {string} [cursor]
 * @property {Booking} [booking]
 * @property {Api.Warning[]} [warnings]
 * @property {Api.Clash[]} [clashes]
 * @property {Api.Flagged[]} [conflicting]
 */

let underWay = 0;
addEventListener("beforeunload", (event) => underWay && event.preventDefault());

/** @type {(reply: Common) => string[]} */
function notesOf({ warnings = [], clashes = [], conflicting = [] }) {
  const notes = [
    ...warnings.map(({ message }) => message),
    ...clashes.map(({ date, message }) => `${spoken(date)} was not booked. ${message}`),
    ...conflicting.map(
      ({ booking }) => `${whose(booking)} is booked on ${when(booking)}. That was kept, and waits for you.`,
    ),
  ];
  const rest = clashes.slice(Math.max(0, MAX_NOTES - warnings.length)).map(({ date }) => spoken(date));
  const more = rest.length ? `Nor were ${rest.join(", ")}.` : `And ${notes.length - MAX_NOTES} more.`;
  return notes.length > MAX_NOTES ? [...notes.slice(0, MAX_NOTES), more] : notes;
}

/**
 * The same key makes a repeat harmless, and gets the reply that was lost.
 * @type {(payload: object) => Promise<Reply<Common>>}
 */
async function persist(payload) {
  /** @type {Reply<Common>} */
  let reply = await ask(payload);
  for (const milliseconds of RETRY_PAUSES_MS) {
    if (!reply.ok && reply.error === "unavailable") reply = await pause(milliseconds).then(() => ask(payload));
  }
  return reply;
}

/** @type {(refusal: Refusal, pin?: Pin, seen?: Booking) => Promise<string>} */
async function explain({ error, message }, pin, seen) {
  if (error === "unavailable") return UNSURE;
  if (message.includes("idempotency_key")) return OVERTAKEN;
  if (error === "slot_taken")
    return message.replace(/BK-\w+/g, (id) => state.sheet?.bookings[id]?.customer ?? "a booking");
  if (error !== "stale_request" || !pin || !seen) return plain(message);
  await fetchBooking(seen.id);
  pin.accept();
  return `${whose(seen)}’s booking has changed, so nothing was done. ${difference(seen, pin.now())}`.trim();
}

/**
 * @param {(done: Done, reply: object) => unknown} onDone
 * @param {(why: string) => unknown} [onFailure]
 */
export function saver(onDone, onFailure) {
  /**
   * A repeat must ask exactly the same. The key lasts until something is known to be done, so that only one try can be.
   * @type {{text: string, key: string, progress: string, cursor?: string, revision?: number}}
   */
  let attempt = { text: "", key: "", progress: "" };
  let isSlow = false;
  /** @type {(Refusal & {again: (anyway: boolean) => unknown, anyway?: string}) | undefined} */
  let refusal;

  /** @type {(change: AnyChange, isAnyway?: boolean) => Promise<void>} */
  async function send(any, isAnyway = false) {
    if (it.isBusy) return;
    const change = /** @type {Change<any>} */ (any);
    const { action, fields, pin, anyway } = change;
    const seen = change.pin?.seen();
    const asked = { action, ...fields, ...(anyway && { strict: !isAnyway }) };
    if (attempt.text !== JSON.stringify(asked)) {
      attempt = {
        text: JSON.stringify(asked),
        key: attempt.key || crypto.randomUUID(),
        revision: seen?.revision,
        progress: "",
      };
    }
    const agreed = (isAnyway && refusal?.message) || "";
    it.isBusy = true;
    refusal = undefined;
    underWay = underWay + 1;
    const timer = setTimeout(() => {
      isSlow = true;
      redraw();
    }, SLOW_MS);
    let reply;
    do {
      redraw();
      reply = await persist({
        if_revision: attempt.revision,
        ...asked,
        cursor: attempt.cursor,
        idempotency_key: attempt.key,
      });
      if (reply.ok) Object.assign(attempt, { cursor: reply.cursor, progress: change.progress?.(reply) ?? "" });
    } while (reply.ok && reply.cursor);
    clearTimeout(timer);

    if (reply.ok) {
      if (reply.booking) learn(reply.booking, true);
      onDone(
        {
          said: change.said(reply),
          notes: notesOf(reply).filter((note) => !agreed.includes(note)),
          undo: change.undo?.(reply),
        },
        reply,
      );
    } else {
      state.isSignedOut ||= reply.error === "signed_out";
      const message = `${attempt.progress} ${await explain(reply, pin, seen)}`.trim();
      refusal = { ...reply, message, anyway, again: (anyway) => send(any, anyway || isAnyway) };
      onFailure?.(
        `${change.about}: ${reply.error === "unavailable" || attempt.progress ? "" : "not done. "}${message}`,
      );
    }
    if (refusal?.error !== "unavailable")
      Object.assign(attempt, { text: "" }, (reply.ok || attempt.cursor) && { key: "" });
    it.isBusy = false;
    isSlow = false;
    underWay = underWay - 1;
    redraw();
    const next = reply.ok && change.next?.(reply);
    await (next ? send(next) : catchUp());
  }

  const it = {
    isBusy: false,
    send,
    refusal: () => refusal,
    /** A refusal is about what was asked, and goes once that is changed. A doubt stays. */
    forget() {
      if (refusal?.error !== "unavailable") refusal = undefined;
    },
    /** @type {(pick?: (alternative: Api.Alternative) => unknown) => Child[]} */
    outcome(pick) {
      if (it.isBusy)
        return [notice(`${isSlow ? "Slotkeeper is slow to answer. Still saving…" : "Saving…"} ${attempt.progress}`)];
      if (!refusal) return [];
      const { message, error, overridable, anyway, again, alternatives = [] } = refusal;
      const others = pick
        ? alternatives.map((it) => button(`${spoken(it.date)} ${it.time} with ${it.staff}`, () => pick(it)))
        : [];
      const choices = [
        overridable && anyway && button(anyway, () => again(true), { className: "danger" }),
        error === "unavailable" && button("Try again", () => again(false)),
        ...others,
      ];
      return [
        problem(message),
        choices.some(Boolean) &&
          h("div", { key: "choices", className: "row settling" }, others.length > 0 && "Free instead:", ...choices),
      ];
    },
  };
  return it;
}
