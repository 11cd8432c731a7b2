// What waits for a person: late changes, messages, bookings that are unconfirmed, doubtful or in conflict, and floods.

import { staff } from "./api.js";
import { button, fill, h, problem, quiet, spoken } from "./dom.js";
import { floodNotice } from "./flood.js";

/**
 * @typedef {object} Question
 * @property {string} id
 * @property {Booking} booking
 * @property {string} asks
 * @property {string} [reason]
 * @property {[string, string]} [answers] What yes and no are called.
 * @property {(yes: boolean) => Promise<Reply<Warned>>} decide
 */

/** @type {(pending: Sheet["pending"]) => Question[]} */
function questions({ requests, unconfirmed, doubtful, conflicts }) {
  /** @type {(booking: Booking, status: string) => Promise<Reply<Warned>>} */
  const mark = ({ id, revision }, status) => staff("set_status", { booking_id: id, status, if_revision: revision });
  /** @type {Question[]} */
  const late = requests.map(({ id, booking, reason, new_date, new_time, new_staff, new_price, new_service }) => {
    const service = new_service === booking.service ? "" : `, as ${new_service}`;
    const other = new_staff === booking.staff ? "" : ` with ${new_staff}`;
    const price = new_price === booking.price ? "" : `, for ${new_price}`;
    const asks = new_date
      ? `asks to move to ${spoken(new_date)} at ${new_time}${other}${service}${price}`
      : "asks to cancel";
    return { id, booking, asks, reason, decide: (yes) => staff(yes ? "approve" : "reject", { request_id: id }) };
  });
  /** @type {Question[]} */
  const held = unconfirmed.map((booking) => ({
    id: booking.id,
    booking,
    asks: "awaits confirmation",
    decide: (yes) => mark(booking, yes ? "confirmed" : "rejected"),
  }));
  /** @type {(kind: string, asks: string) => (flagged: Flagged) => Question} */
  const keepOrCancel =
    (kind, asks) =>
    ({ booking, why }) => ({
      id: `${kind}-${booking.id}`,
      booking,
      asks,
      reason: why,
      answers: ["Keep", "Cancel it"],
      decide: (yes) =>
        yes ? staff("dismiss", { id: booking.id, if_revision: booking.revision }) : mark(booking, "cancelled"),
    });
  const doubted = doubtful.map(keepOrCancel("doubt", "has a booking to check"));
  return [
    ...late,
    ...held,
    ...doubted,
    ...conflicts.map(keepOrCancel("conflict", "is booked at a time that no longer works")),
  ];
}

/** @type {(pending: Sheet["pending"]) => number} */
export const waitingCount = (pending) => questions(pending).length + pending.messages.length;

/**
 * @param {() => Promise<void>} refresh Called after a decision.
 * @param {string} [asked] The id that a link in a mail or a text came for.
 * @returns {{element: HTMLElement, show: (pending: Sheet["pending"], mayDecide?: boolean) => void}}
 */
export function waitingList(refresh, asked = "") {
  const element = h("div", { className: "waiting" });
  /** Why the last decision was refused, or what it set aside. It outlasts a refresh, and also the item itself if that went stale. */
  let refusal = { id: "", message: "" };
  let wasThere = !asked;

  /** @type {(question: Question) => HTMLElement} */
  function item({ id, booking, asks, reason, answers = ["Approve", "Reject"], decide }) {
    /** @type {(yes: boolean) => Promise<void>} */
    const answer = async (yes) => {
      const reply = await decide(yes);
      const warned = reply.ok && reply.warnings?.map(({ message }) => message).join(" ");
      if (!reply.ok) refusal = { id, message: reply.message };
      else
        refusal = warned
          ? { id, message: `${booking.customer} is confirmed, but: ${warned}` }
          : { id: "", message: "" };
      await refresh();
    };
    return h(
      "article",
      { ariaLabel: `${booking.customer} ${asks}`, className: id === asked ? "asked" : "" },
      h("p", {}, h("strong", {}, booking.customer), ` ${asks}`),
      quiet(`${booking.service} with ${booking.staff}, ${spoken(booking.date)} at ${booking.start}`),
      booking.phone && quiet(`${booking.phone}${booking.verified ? "" : " (not verified)"}`),
      reason && h("blockquote", {}, reason),
      refusal.id === id && problem(refusal.message),
      h(
        "div",
        { className: "row" },
        button(answers[0], () => answer(true), { id: `approve-${id}`, className: "primary" }),
        button(answers[1], () => answer(false), { id: `reject-${id}` }),
      ),
    );
  }

  /** @type {(message: Message) => HTMLElement} */
  function message({ id, at, text, customer, phone, verified, booking }) {
    const from = customer ?? booking?.customer ?? "Someone";
    const dismiss = async () => {
      const reply = await staff("dismiss", { id });
      refusal = reply.ok ? { id: "", message: "" } : { id, message: reply.message };
      await refresh();
    };
    return h(
      "article",
      { ariaLabel: `${from} left a message`, className: id === asked ? "asked" : "" },
      h("p", {}, h("strong", {}, from), ` left a message, ${spoken(at.slice(0, 10))} at ${at.slice(11, 16)}`),
      booking && quiet(`${booking.service} with ${booking.staff}, ${spoken(booking.date)} at ${booking.start}`),
      quiet(`${phone}${verified ? "" : " (not verified)"}`),
      h("blockquote", {}, text),
      h("div", { className: "row" }, button("Done", dismiss, { id: `dismiss-${id}` })),
    );
  }

  /** @type {(pending: Sheet["pending"], mayDecide?: boolean) => void} */
  function show(pending, mayDecide = true) {
    const open = questions(mayDecide ? pending : { ...pending, requests: [] });
    wasThere ||= [...open, ...pending.messages].some(({ id }) => id === asked);
    const isOrphan = refusal.id && !open.some(({ id }) => id === refusal.id);
    fill(
      element,
      !wasThere && h("p", { className: "notice" }, "What that link was about no longer waits."),
      isOrphan && problem(refusal.message),
      ...pending.allowances_reached.map((allowance) => floodNotice(allowance, refresh)),
      ...pending.calendars_failing.map(({ staff_id, read_at, last_error }) =>
        problem(
          `The calendar of ${staff_id} has not been readable since ${spoken(read_at.slice(0, 10))} at ${read_at.slice(11, 16)}: ${last_error}.`,
        ),
      ),
      pending.texts_capped && problem("Today's texts have reached their cap, so some customers are not being told."),
      ...pending.messages.map(message),
      ...open.map(item),
      waitingCount(pending) === 0 && quiet("Nothing is waiting."),
      pending.cursor && quiet("More appear as you decide these."),
    );
    if (isOrphan) refusal = { id: "", message: "" };
  }
  return { element, show };
}
