// The changes to one booking that several views make, each with its confirmation and its Undo.

import { frozenBooking } from "../lib/bookings.js";
import { formatDate } from "../lib/dates.js";
import { isFromPrice } from "../lib/money.js";
import { counted, customerName, describeBooking, describeStart } from "../lib/words.js";
import { describeSettlement } from "../money/money_words.js";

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

/**
 * Confirming a booking lets its customer off any deposit that is due, so the button says that.
 * @type {(booking: Booking) => string}
 */
export const confirmLabel = ({ deposit_due }) => (deposit_due ? "Waive deposit" : "Confirm");

/** @type {(watched: WatchedBooking, status: Api.Status) => Change<"set_status">} */
export function statusChange(watched, status) {
  const was = watched.seen();
  return {
    action: "set_status",
    fields: { booking_id: was.id, status },
    watched,
    overrideLabel: "Confirm anyway",
    subject: `Marking ${customerName(was)}’s booking`,
    describe({ booking }) {
      const waived = status === "confirmed" && was.deposit_due ? ` The deposit of ${was.deposit_due} is waived.` : "";
      return `${customerName(booking)}, ${describeStart(booking)}, ${MARKED[status]}.${waived}${describeSettlement(was, booking)}`;
    },
    undo: ({ booking }) => undoStatusChange(was, booking),
  };
}

/** @typedef {{date: string, time: string, services: string[], staff: string, place?: string, message?: string, price?: string}} Move */

/** @type {(was: Booking, is: Booking) => Change<"move">} */
export function undoMove(was, is) {
  // Sending a "from" price would make it final, so the service's own comes back instead.
  const price = was.price === is.price || isFromPrice(was.price) ? undefined : was.amounts.price;
  return {
    ...moveChange(frozenBooking(is), {
      date: was.date,
      time: was.start,
      ...servicesOf(was),
      place: was.place_id,
      price,
    }),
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
export function moveChange(watched, { date, time, services, staff, place, message, price }) {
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
      ...(place && place !== was.place_id && { place }),
    },
    watched,
    overrideLabel: "Move anyway",
    subject: `Moving ${customerName(was)}`,
    describe({ booking: is }) {
      const terms = is.minutes === was.minutes && is.price === was.price ? "" : `: ${is.minutes} minutes, ${is.price}`;
      return `${customerName(is)} is moved to ${describeBooking(is)}${terms}.${describeSettlement(was, is)}`;
    },
    undo: ({ booking }) => undoMove(was, booking),
  };
}

/**
 * Moves a booking and the later ones of its series. Each of those may have had a time or person of its own, which moving
 * them back together would not restore, so there is an Undo only if no other was moved.
 * @type {(watched: WatchedBooking, to: Move) => Change<"move">}
 */
export function seriesMoveChange(watched, to) {
  const was = watched.seen();
  const one = moveChange(watched, to);
  /** @type {(reply: Result<"move">) => Api.Occurrence[]} */
  const later = ({ moved = [] }) => moved.filter(({ id }) => id !== was.id);
  /** @type {(reply: Result<"move">) => boolean} */
  const hasMoved = ({ moved = [] }) => moved.some(({ id }) => id === was.id);
  return {
    ...one,
    fields: { ...one.fields, rest_of_series: true },
    progress: ({ moved = [] }) => `So far, ${counted(moved.length, "date")} moved.`,
    describe(reply) {
      const first = hasMoved(reply) ? one.describe(reply) : `${customerName(was)} keeps ${describeStart(was)}.`;
      const last = later(reply).at(-1);
      const others = last
        ? `${counted(later(reply).length, "later one")} moved, up to ${formatDate(last.date)}.`
        : "No later one was moved.";
      return `${first} ${others}`;
    },
    undo: (reply) => hasMoved(reply) && later(reply).length === 0 && one.undo?.(reply),
  };
}
