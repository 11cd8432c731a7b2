// The words for what becomes of a booking's deposit, credit and payments.

import { formatTimestamp } from "../lib/dates.js";
import { isZero } from "../lib/money.js";

/** The method of whatever came or goes back through Stripe. */
export const STRIPE = "stripe";

/**
 * What a cancellation of the booking would keep or give back.
 * @type {(booking: Booking) => string}
 */
export const stakeOf = ({ pack, deposit }) => (pack ? "the credit" : deposit ? "the deposit" : "what was paid");

/** @type {(booking: Booking) => string} */
export function describeHold({ pay_by, deposit_due }) {
  if (!pay_by) return `${deposit_due} of the deposit was not paid in time.`;
  const deposit = deposit_due ? `a deposit of ${deposit_due}` : "the deposit on the first of its dates";
  return `Held until ${formatTimestamp(pay_by)}, for ${deposit}.`;
}

/** @type {(entry: Api.MoneyEntry) => string} */
const describeRefund = ({ amount, method }) =>
  method === STRIPE ? `${amount} goes back through Stripe.` : `${amount} is given back.`;

/**
 * Says what a change did with the money or the credit. It starts with a space, unless there is nothing to say.
 * @type {(was: Booking, is: Booking) => string}
 */
export function describeSettlement(was, is) {
  if (is.refund_undecided) return ` Waiting asks whether you keep ${stakeOf(is)}.`;
  /** @type {(booking: Booking) => Api.MoneyEntry[]} */
  const refunds = ({ payments = [] }) => payments.filter(({ type }) => type === "refund");
  const hasEnded = was.status !== is.status && ["cancelled", "rejected", "no_show"].includes(is.status);
  const keepsMoney = !!is.deposit && is.amounts.refundable !== is.amounts.refund_owed;
  const sentences = [
    ...refunds(is).slice(refunds(was).length).map(describeRefund),
    was.pack && !is.pack && "The credit is back in the pack.",
    hasEnded && (is.pack || keepsMoney) && `You keep ${stakeOf(is)}.`,
    hasEnded && !isZero(was.amounts.refundable) && !is.payments && "The deposit passes to the next date.",
    is.refund_owed && `You owe a refund of ${is.refund_owed}.`,
  ];
  return sentences.map((it) => (it ? ` ${it}` : "")).join("");
}
