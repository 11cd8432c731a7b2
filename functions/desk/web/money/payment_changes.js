// The changes to a booking's payments, each with its confirmation and its Undo.

import { frozenBooking } from "../lib/bookings.js";
import { isFromPrice, isZero } from "../lib/money.js";
import { may } from "../lib/state.js";
import { customerName, describePayment, describeStart } from "../lib/words.js";
import { PACK, rememberMethod } from "./methods.js";
import { describeSettlement } from "./money_words.js";

/** @type {(booking: Booking) => string} */
const describePaid = (booking) => `${customerName(booking)}, ${describeStart(booking)}: ${describePayment(booking)}.`;

/**
 * Makes the list of payments say something else. It moves no money.
 * @type {(watched: WatchedBooking, fields: Omit<Fields<"set_status">, "booking_id">) => Change<"set_status">}
 */
export const correctionChange = (watched, fields) => ({
  action: "set_status",
  fields: { booking_id: watched.seen().id, ...fields },
  watched,
  subject: `Correcting ${customerName(watched.seen())}’s payment`,
  describe: ({ booking }) => describePaid(booking),
});

/** @type {(watched: WatchedBooking, fields: Omit<Fields<"refund">, "booking_id">) => Change<"refund">} */
export function refundChange(watched, fields) {
  const was = watched.seen();
  return {
    action: "refund",
    fields: { booking_id: was.id, ...fields },
    watched,
    subject: `${customerName(was)}’s refund`,
    describe: ({ booking }) => `${describePaid(booking)}${describeSettlement(was, booking)}`,
  };
}

/**
 * The change that takes a payment back, if one puts everything as it was.
 * @type {(was: Booking, is: Booking, paid: Omit<Fields<"pay">, "booking_id">) => AnyChange | false}
 */
function undoPayment(was, is, { method, tip, price }) {
  // Nothing makes a booking wait for its deposit again, or makes a final price a "from" price.
  if (was.deposit_due || (price && isFromPrice(was.price))) return false;
  const watched = frozenBooking(is);
  if (method === PACK) return may("refund") && was.payment_status === "none" && refundChange(watched, { method });
  const oldPrice = price ? { price: was.amounts.price } : {};
  if (was.payment_status === "none") return correctionChange(watched, { payment_status: "none", ...oldPrice });
  // A lower total leaves a tip where it is.
  const paid = was.amounts.paid ?? was.amounts.price;
  return was.payment_status === "captured" && !tip && correctionChange(watched, { paid, ...oldPrice });
}

/** @type {(watched: WatchedBooking, fields: Omit<Fields<"pay">, "booking_id"> & {method: string}) => Change<"pay">} */
export function payChange(watched, fields) {
  const was = watched.seen();
  return {
    action: "pay",
    fields: { booking_id: was.id, ...fields },
    watched,
    subject: `${customerName(was)}’s payment`,
    describe({ booking: is }) {
      rememberMethod(fields.method);
      const sentences = [
        describePaid(is),
        !isZero(is.amounts.balance) && !isFromPrice(is.price) && `${is.balance} is left to pay.`,
        was.status !== is.status && "The booking is confirmed.",
      ];
      return sentences.filter(Boolean).join(" ") + describeSettlement(was, is);
    },
    undo: ({ booking }) => undoPayment(was, booking, fields),
  };
}
