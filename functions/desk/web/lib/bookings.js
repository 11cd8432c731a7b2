// The latest known revision of each booking, so that no change is made to a booking that the user has not seen.

import { callAction } from "./api.js";
import { isIdle, redraw } from "./state.js";
import { describeDifference } from "./words.js";

/** @type {Map<string, Booking>} */
const bookings = new Map();
/** The revisions that this page's own changes made, each as "ID REVISION". */
const ownRevisions = new Set();

/**
 * Notes a booking from a reply, unless a later revision is known. `isOwn` says that this page made the revision.
 * @type {(booking: Booking, isOwn?: boolean) => void}
 */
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
 * Starts to watch a booking that the user is looking at. `seen()` catches up by itself only with this page's own
 * changes, and with changes that the desk does not show. Any other change must be shown to the user, and then accepted.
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
 * A watched booking that never catches up. An Undo uses it, so that it is refused if the booking has changed again.
 * @type {(booking: Booking) => WatchedBooking}
 */
export const frozenBooking = (booking) => ({ ...watchBooking(booking), seen: () => booking });
