// The changes to one booking that several views make, each with its confirmation and its Undo.

import { frozenBooking } from "../lib/bookings.js";
import { customerName, describeBooking, describePayment, describeStart } from "../lib/words.js";

/** @type {Partial<Record<Api.Status, string>>} */
const MARKED = {
  confirmed: "is confirmed",
  completed: "is marked completed",
  no_show: "is marked a no-show",
  cancelled: "is cancelled",
  rejected: "is declined",
};

/** Spread over a change to make it an Undo, which asks about no rule and has no Undo of its own. */
export const AS_UNDO = { overrideLabel: undefined, undo: undefined };

/** @type {(booking: Booking) => {services: string[], staff: string}} */
export function servicesOf(booking) {
  const parts = booking.segments ?? [booking];
  return { services: parts.map((it) => it.service_id), staff: parts.map((it) => it.staff_id).join(" + ") };
}

/**
 * The entry of a booking's `can` that leads back to each status.
 * @type {Partial<Record<Api.Status, Api.Can>>}
 */
const STEP_BACK_TO = { confirmed: "restore", completed: "complete", no_show: "no_show" };

/**
 * The change back to the booking's earlier status, if the server allows it. Restoring a booking is itself an undoing,
 * so it gets no Undo.
 * @type {(was: Booking, is: Booking) => AnyChange | false}
 */
export function undoStatusChange(was, is) {
  const canGoBack = is.status !== "confirmed" && is.can.some((step) => step === STEP_BACK_TO[was.status]);
  return canGoBack && { ...statusChange(frozenBooking(is), was.status), ...AS_UNDO };
}

/** @type {(watched: WatchedBooking, status: Api.Status) => Change<"set_status">} */
export function statusChange(watched, status) {
  const was = watched.seen();
  return {
    action: "set_status",
    fields: { booking_id: was.id, status },
    watched,
    overrideLabel: "Confirm anyway",
    subject: `Marking ${customerName(was)}’s booking`,
    describe: ({ booking }) => `${customerName(booking)}, ${describeStart(booking)}, ${MARKED[status]}.`,
    undo: ({ booking }) => undoStatusChange(was, booking),
  };
}

/** @typedef {{date: string, time: string, services: string[], staff: string, message?: string, price?: string}} Move */

/** @type {(was: Booking, is: Booking) => Change<"move">} */
export function undoMove(was, is) {
  const price = was.price === is.price ? undefined : was.amounts.price;
  return {
    ...moveChange(frozenBooking(is), { date: was.date, time: was.start, ...servicesOf(was), price }),
    ...AS_UNDO,
    // A move to another person or service resets the length, so restore any length that staff had set by hand.
    next: ({ booking }) =>
      booking.minutes !== was.minutes && {
        action: "edit",
        fields: { booking_id: was.id, minutes: was.minutes },
        watched: frozenBooking(booking),
        subject: `Giving ${customerName(was)} back ${was.minutes} minutes`,
        describe: () => `${customerName(was)} is back at ${describeBooking(was)}, for ${was.minutes} minutes.`,
      },
  };
}

/** @type {(watched: WatchedBooking, to: Move) => Change<"move">} */
export function moveChange(watched, { date, time, services, staff, message, price }) {
  const was = watched.seen();
  const [service, ...extra_services] = services;
  const old = servicesOf(was);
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
    watched,
    overrideLabel: "Move anyway",
    subject: `Moving ${customerName(was)}`,
    describe({ booking: is }) {
      const terms = is.minutes === was.minutes && is.price === was.price ? "" : `: ${is.minutes} minutes, ${is.price}`;
      return `${customerName(is)} is moved to ${describeBooking(is)}${terms}.`;
    },
    undo: ({ booking }) => undoMove(was, booking),
  };
}

/** @type {(watched: WatchedBooking, fields: Omit<Fields<"set_status">, "booking_id">) => Change<"set_status">} */
export function paymentChange(watched, fields) {
  const was = watched.seen();
  const { price, paid = price } = was.amounts;
  const before = {
    payment_status: was.payment_status,
    ...(was.payment_status !== "none" && { paid }),
    ...("price" in fields && { price }),
  };
  return {
    action: "set_status",
    fields: { booking_id: was.id, ...fields },
    watched,
    subject: `${customerName(was)}’s payment`,
    describe: ({ booking }) => `${customerName(booking)}, ${describeStart(booking)}: ${describePayment(booking)}.`,
    undo: ({ booking }) => ({ ...paymentChange(frozenBooking(booking), before), ...AS_UNDO }),
  };
}
