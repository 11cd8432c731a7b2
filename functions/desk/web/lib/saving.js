// Sends a change to the server. It follows cursors to the end, retries without doing anything twice, and reports the
// outcome.

import { pause, postAction } from "./api.js";
import { fetchBooking, remember } from "./bookings.js";
import { formatDate } from "./dates.js";
import { h } from "./dom.js";
import { button, errorNotice, notice } from "./elements.js";
import { atPlace } from "./places.js";
import { describeClash, describeRefusal, describeWarning } from "./refusals.js";
import { redraw, state } from "./state.js";
import { reloadAll, SLOW_MS } from "./sync.js";
import { customerName, describeDifference, describeStart } from "./words.js";

const RETRY_PAUSES_MS = [500, 2000];
const MAX_NOTES = 5;
const OUTCOME_UNKNOWN =
  "No answer came, so it may or may not have been done. Trying again is safe: it will not be done twice.";

/**
 * @typedef {object} ChangeReply The fields that the reply to any change may have.
 * @property {string} [cursor]
 * @property {Booking} [booking]
 * @property {Api.Warning[]} [warnings]
 * @property {(Api.Clash | Api.LeftDate)[]} [clashes]
 * @property {Api.Flagged[]} [conflicting]
 */

let savesInProgress = 0;
addEventListener("beforeunload", (event) => savesInProgress && event.preventDefault());

/**
 * What the user should know besides the success: rules set aside, dates not booked or not moved, and bookings now in
 * conflict. It leaves out the warnings whose messages are `known`.
 * @type {(reply: ChangeReply, known: string[]) => string[]}
 */
function notesOf({ warnings: all = [], clashes = [], conflicting = [] }, known) {
  const warnings = all.filter(({ message }) => !known.includes(message));
  const notes = [
    ...warnings.map(describeWarning),
    ...clashes.map(describeClash),
    ...conflicting.map(
      ({ booking }) =>
        `${customerName(booking)} is booked on ${describeStart(booking)}. That was kept, and waits for you.`,
    ),
  ];
  const rest = clashes.slice(Math.max(0, MAX_NOTES - warnings.length));
  const dates = rest.map((it) => formatDate("stays_on" in it ? it.stays_on : it.date)).join(", ");
  const more = rest.length ? `Nor were ${dates}.` : `And ${notes.length - MAX_NOTES} more.`;
  return notes.length > MAX_NOTES ? [...notes.slice(0, MAX_NOTES), more] : notes;
}

/**
 * Retries while the server is unavailable. The payload's idempotency key makes a retry harmless, and gets it the lost
 * reply.
 * @type {(payload: object) => Promise<Reply<ChangeReply>>}
 */
async function sendWithRetries(payload) {
  /** @type {Reply<ChangeReply>} */
  let reply = await postAction(payload);
  for (const milliseconds of RETRY_PAUSES_MS) {
    if (!reply.ok && reply.error === "unavailable") reply = await pause(milliseconds).then(() => postAction(payload));
  }
  return reply;
}

/** @type {(refusal: Refusal, watched?: WatchedBooking, seen?: Booking) => Promise<string>} */
async function explain(refusal, watched, seen) {
  if (refusal.error === "unavailable") return OUTCOME_UNKNOWN;
  if (refusal.error !== "stale_request" || !watched || !seen) return describeRefusal(refusal);
  await fetchBooking(seen.id);
  watched.accept();
  return `${customerName(seen)}’s booking has changed, so nothing was done. ${describeDifference(seen, watched.current())}`.trim();
}

/**
 * Makes the object through which one form or card sends its changes, and which draws their progress or refusal.
 * @param {(done: Confirmation, reply: object) => unknown} onDone
 * @param {(why: string) => unknown} [onFailure]
 */
export function saver(onDone, onFailure) {
  /**
   * A retry must send exactly the same payload. The idempotency key is kept until something is known to be done, even
   * if the user edits the form, so that at most one try can take effect.
   * @type {{text: string, key: string, progress: string, cursor?: string, revision?: number}}
   */
  let attempt = { text: "", key: "", progress: "" };
  let isSlow = false;
  /** @type {(Refusal & {resend: (override: boolean) => unknown, overrideLabel?: string}) | undefined} */
  let refusal;

  /** @type {(change: AnyChange, isOverride?: boolean) => Promise<void>} */
  async function send(anyChange, isOverride = false) {
    if (self.isBusy) return;
    const change = /** @type {Change<any>} */ (anyChange);
    const { action, fields, watched, overrideLabel } = change;
    const seen = change.watched?.seen();
    const payload = { action, ...fields, ...(overrideLabel && { strict: !isOverride }) };
    if (attempt.text !== JSON.stringify(payload)) {
      attempt = {
        text: JSON.stringify(payload),
        key: attempt.key || crypto.randomUUID(),
        revision: seen?.revision,
        progress: "",
      };
    }
    // The rules that the user has just chosen to set aside need no note afterwards.
    const setAside = isOverride && refusal?.reason === "strict" ? refusal.details.rules.map((it) => it.message) : [];
    self.isBusy = true;
    refusal = undefined;
    savesInProgress += 1;
    const timer = setTimeout(() => {
      isSlow = true;
      redraw();
    }, SLOW_MS);
    let reply;
    do {
      redraw();
      reply = await sendWithRetries({
        if_revision: attempt.revision,
        ...payload,
        cursor: attempt.cursor,
        idempotency_key: attempt.key,
      });
      if (reply.ok) Object.assign(attempt, { cursor: reply.cursor, progress: change.progress?.(reply) ?? "" });
    } while (reply.ok && reply.cursor);
    clearTimeout(timer);

    if (reply.ok) {
      if (reply.booking) remember(reply.booking, true);
      onDone(
        {
          text: change.describe(reply),
          notes: notesOf(reply, setAside),
          undo: change.undo?.(reply),
          link: change.link?.(reply),
        },
        reply,
      );
    } else {
      state.isSignedOut ||= reply.error === "signed_out";
      const message = `${attempt.progress} ${await explain(reply, watched, seen)}`.trim();
      refusal = { ...reply, message, overrideLabel, resend: (override) => send(anyChange, override || isOverride) };
      onFailure?.(
        `${change.subject}: ${reply.error === "unavailable" || attempt.progress ? "" : "not done. "}${message}`,
      );
    }
    if (refusal?.error !== "unavailable")
      Object.assign(attempt, { text: "" }, (reply.ok || attempt.cursor) && { key: "" });
    self.isBusy = false;
    isSlow = false;
    savesInProgress -= 1;
    redraw();
    const next = reply.ok && change.next?.(reply);
    await (next ? send(next) : reloadAll());
  }

  const self = {
    isBusy: false,
    send,
    refusal: () => refusal,
    /** Call this when the form is edited. `unavailable` stays, because the change may have been made all the same. */
    clearRefusal() {
      if (refusal?.error !== "unavailable") refusal = undefined;
    },
    /**
     * A `remedy` is a button of the form's own that answers the refusal.
     * @type {(pick?: (alternative: Api.Alternative) => unknown, remedy?: Child) => Child[]}
     */
    outcome(pick, remedy) {
      if (self.isBusy)
        return [notice(`${isSlow ? "Slotkeeper is slow to answer. Still saving…" : "Saving…"} ${attempt.progress}`)];
      if (!refusal) return [];
      const { message, error, overridable, overrideLabel, resend, alternatives = [] } = refusal;
      const others = pick
        ? alternatives.map((it) =>
            button(`${formatDate(it.date)} ${it.time} with ${it.staff}${atPlace(it)}`, () => pick(it)),
          )
        : [];
      const choices = [
        remedy,
        overridable && overrideLabel && button(overrideLabel, () => resend(true), { className: "danger" }),
        error === "unavailable" && button("Try again", () => resend(false)),
        ...others,
      ];
      return [
        errorNotice(message),
        choices.some(Boolean) &&
          h("div", { key: "choices", className: "row settling" }, others.length > 0 && "Free instead:", ...choices),
      ];
    },
  };
  return self;
}
