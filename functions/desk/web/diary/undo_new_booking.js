// Undoing a new booking. For a standing appointment, it cancels only the dates that the same press booked.

import { frozenBooking } from "../lib/bookings.js";
import { formatDate } from "../lib/dates.js";
import { counted, customerName } from "../lib/words.js";

/** The revision of a booking that has not changed since it was made. */
const UNCHANGED = 1;
/** The mistake was the desk's, so a credit that the booking spent goes back, however soon it starts. */
const WHOSE = "business";

/** @type {(reply: Result<"book">) => Api.Occurrence[]} */
export const newDates = ({ booked = [], existing = [] }) =>
  booked.filter(({ id }) => !existing.some((old) => old.id === id));

/** @type {(reply: Result<"book">) => AnyChange | false} */
export const undoNewBooking = (reply) => cancelNewDates(reply, !!reply.existing?.length);

/** @type {(reply: Result<"extend">) => AnyChange | false} */
export const undoExtension = (reply) => cancelNewDates(reply, true);

/** @type {(reply: Result<"book">, hasOlderDates: boolean) => AnyChange | false} */
function cancelNewDates(reply, hasOlderDates) {
  const { booking, existing = [] } = reply;
  const name = customerName(booking);
  const added = newDates(reply);
  // Name the bookings to cancel, because a colleague may extend the series before Undo is pressed.
  const only = added.map(({ id }) => id);
  if (!hasOlderDates) {
    return {
      action: "cancel",
      fields: { booking_id: booking.id, rest_of_series: !!booking.series_id, only, whose: WHOSE },
      watched: frozenBooking(booking),
      subject: `Cancelling ${name}`,
      describe: () => `${name} is no longer booked.`,
    };
  }

  const allDone = `${name} is no longer booked on the ${counted(added.length, "new date")}. The others stay.`;
  /**
   * A new date before an older booking of the series is cancelled by itself. The new dates after the last older booking
   * are cancelled together, so that the customer gets one text.
   * @type {(index: number) => AnyChange}
   */
  function cancelFrom(index) {
    const { id, date } = added[index];
    const isAfterTheOld = existing.every((old) => old.date < date);
    const isLast = isAfterTheOld || index === added.length - 1;
    return {
      action: "cancel",
      fields: { booking_id: id, rest_of_series: isAfterTheOld, only, whose: WHOSE, if_revision: UNCHANGED },
      subject: `Cancelling ${name} on ${formatDate(date)}`,
      describe: () => (isLast ? allDone : `${name} is no longer booked on ${formatDate(date)}.`),
      next: () => !isLast && cancelFrom(index + 1),
    };
  }
  return added.length > 0 && cancelFrom(0);
}
