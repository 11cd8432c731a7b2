// The latest known revision of each booking, so that no change is made to a booking that the user has not seen.

import { callAction } from "./api.js";
import { isIdle, redraw } from "./state.js";
import { describeDifference } from "./words.js";

/** @type {Map<string, Booking>} */
const bookings = new Map();
/** The revisions that this page has made. */
const ownRevisions = new Set();

/** @type {(booking: Booking, isOwn?: boolean) => void} */
export function remember(booking, isOwn = false) {
  if (booking.revision >= (bookings.get(booking.id)?.revision ?? 0)) bookings.set(booking.id, booking);
  if (isOwn) ownRevisions.add(`${booking.id} ${booking.revision}`);
}

/** @type {(id: string) => Promise<Reply<Result<"booking">>>} */
export async function fetchBooking(booking_id) {
  const reply = await callAction("booking", { booking_id }, isIdle());
  if (reply.ok) remember(reply.booking);
  redraw();
  return reply;
}

/**
 * What was seen moves on by itself only over this page's own changes, and over those that show nowhere.
 * @type {(booking: Booking) => WatchedBooking}
 */
export function watchBooking(booking) {
  let seen = booking;
  remember(booking);
  const now = () => bookings.get(seen.id) ?? seen;
  return {
    current: now,
    seen() {
      const { id, revision } = now();
      const isOwn = revision === seen.revision + 1 && ownRevisions.has(`${id} ${revision}`);
      if (isOwn || !describeDifference(seen, now())) seen = now();
      return seen;
    },
    accept() {
      seen = now();
    },
  };
}

/**
 * For an Undo, which is only for the booking just as the change left it.
 * @type {(booking: Booking) => WatchedBooking}
 */
export const frozenBooking = (booking) => ({ ...watchBooking(booking), seen: () => booking });
