// The changes to one booking that several places make, each with its words and its undoing.

import { fixed } from "../lib/state.js";
import { amountsOf, payment, visit, when, whose } from "../lib/words.js";

/** @type {Partial<Record<Api.Status, string>>} */
const MARKED = {
  confirmed: "is confirmed",
  completed: "is marked completed",
  no_show: "is marked a no-show",
  cancelled: "is cancelled",
  rejected: "is declined",
};

/** Makes a change an Undo: it asks about no rule, and has no Undo of its own. */
export const AS_UNDO = { anyway: undefined, undo: undefined };

/** @type {(booking: Booking) => {services: string[], staff: string}} */
export function visitOf(booking) {
  const parts = booking.segments ?? [booking];
  return { services: parts.map((it) => it.service_id), staff: parts.map((it) => it.staff_id).join(" + ") };
}

/**
 * Back to the status that it had, where there is a way.
 * @type {(was: Booking, is: Booking) => AnyChange | false}
 */
export const restore = (was, is) =>
  ["confirmed", "completed", "no_show"].includes(was.status) &&
  (was.status === "confirmed" || is.status !== "confirmed") && {
    ...mark(fixed(is), was.status),
    ...AS_UNDO,
  };

/** @type {(held: Pin, status: Api.Status) => Change<"set_status">} */
export function mark(held, status) {
  const was = held.seen();
  return {
    action: "set_status",
    fields: { booking_id: was.id, status },
    pin: held,
    anyway: "Confirm anyway",
    about: `Marking ${whose(was)}’s booking`,
    said: ({ booking }) => `${whose(booking)}, ${when(booking)}, ${MARKED[status]}.`,
    undo: ({ booking }) => restore(was, booking),
  };
}

/** @typedef {{date: string, time: string, services: string[], staff: string, message?: string, price?: string}} Move */

/** @type {(was: Booking, is: Booking) => Change<"move">} */
export function moveBack(was, is) {
  const price = was.price === is.price ? undefined : amountsOf(was).price;
  return {
    ...move(fixed(is), { date: was.date, time: was.start, ...visitOf(was), price }),
    ...AS_UNDO,
    // Another person or service brings their own length, and it may have had one of its own.
    next: ({ booking }) =>
      booking.minutes !== was.minutes && {
        action: "edit",
        fields: { booking_id: was.id, minutes: was.minutes },
        pin: fixed(booking),
        about: `Giving ${whose(was)} back ${was.minutes} minutes`,
        said: () => `${whose(was)} is back at ${visit(was)}, for ${was.minutes} minutes.`,
      },
  };
}

/** @type {(held: Pin, to: Move) => Change<"move">} */
export function move(held, { date, time, services, staff, message, price }) {
  const was = held.seen();
  const [service, ...extra_services] = services;
  const old = visitOf(was);
  const keepsServices = String(services) === String(old.services);
  return {
    action: "move",
    fields: {
      booking_id: was.id,
      new_date: date,
      new_time: time,
      message,
      price,
      ...(!keepsServices && { service, extra_services }),
      ...((staff !== old.staff || !keepsServices) && { staff }),
    },
    pin: held,
    anyway: "Move anyway",
    about: `Moving ${whose(was)}`,
    said({ booking: is }) {
      const terms = is.minutes === was.minutes && is.price === was.price ? "" : `: ${is.minutes} minutes, ${is.price}`;
      return `${whose(is)} is moved to ${visit(is)}${terms}.`;
    },
    undo: ({ booking }) => moveBack(was, booking),
  };
}

/** @type {(held: Pin, fields: Omit<Fields<"set_status">, "booking_id">) => Change<"set_status">} */
export function pay(held, fields) {
  const was = held.seen();
  const { paid, price } = amountsOf(was);
  const before = {
    payment_status: was.payment_status,
    ...(was.payment_status !== "none" && { paid }),
    ...("price" in fields && { price }),
  };
  return {
    action: "set_status",
    fields: { booking_id: was.id, ...fields },
    pin: held,
    about: `${whose(was)}’s payment`,
    said: ({ booking }) => `${whose(booking)}, ${when(booking)}: ${payment(booking)}.`,
    undo: ({ booking }) => ({ ...pay(fixed(booking), before), ...AS_UNDO }),
  };
}
