// What a booking's details say about its money: a deposit that is due, a refund that is owed, and the payments.

import { formatTimestamp } from "../lib/dates.js";
import { h } from "../lib/dom.js";
import { button, quiet, row } from "../lib/elements.js";
import { isFromPrice, isZero } from "../lib/money.js";
import { shareButtons } from "../lib/sharing.js";
import { capitalised } from "../lib/words.js";
import { describeHold, stakeOf } from "./money_words.js";

/** @type {(booking: Booking) => Child} */
export function depositNotice(booking) {
  const { pay_by, deposit_due, pay_url, how_to_pay, can } = booking;
  return (
    (pay_by || deposit_due) &&
    h(
      "div",
      { key: "deposit", className: "notice hold stack" },
      h("strong", {}, describeHold(booking)),
      how_to_pay && h("p", {}, `How to pay: ${how_to_pay}`),
      pay_url && h("code", {}, pay_url),
      pay_url && row(...shareButtons(pay_url)),
      deposit_due && can.includes("confirm") && h("p", {}, "Waiving the deposit confirms the booking without it."),
    )
  );
}

/** @type {(booking: Booking) => Child} */
export function refundNotice(booking) {
  const text = booking.refund_undecided
    ? `It is not yet decided whether you keep ${stakeOf(booking)}.`
    : booking.refund_owed && `A refund of ${booking.refund_owed} is owed.`;
  return text && h("p", { key: "refund", className: "notice" }, text);
}

/** @type {(booking: Booking) => [term: string, value: Child][]} */
export const moneyTerms = ({ price, payment_status, amounts, balance, deposit, pack }) => [
  [
    "Left to pay",
    payment_status === "captured" && !isZero(amounts.balance) && `${isFromPrice(price) ? "from " : ""}${balance}`,
  ],
  ["Deposit", deposit],
  ["Pack", pack],
];

/** @type {Record<Api.MoneyEntry["type"], string>} */
const DONE = { payment: "paid", authorization: "authorised", refund: "refunded" };

/** @type {(entry: Api.MoneyEntry) => HTMLElement} */
const entryLine = ({ type, amount, tip, method, at, by, under_way, failure }) =>
  h(
    "li",
    {},
    h("strong", {}, `${amount} ${failure ? "not " : ""}${DONE[type]}`),
    tip && `, and a tip of ${tip}`,
    quiet([capitalised(method), formatTimestamp(at), by].filter(Boolean).join(" · ")),
    under_way && quiet("Stripe has yet to take it."),
    failure && quiet(`Stripe could not make it: ${failure}`),
  );

/** @type {(booking: Booking, refund: (() => void) | false) => Child} */
export function paymentList({ payments = [], can }, refund) {
  const mayRefund = can.includes("refund");
  return (
    (payments.length > 0 || mayRefund) &&
    h(
      "div",
      { key: "payments" },
      row(h("h3", {}, "Payments"), mayRefund && button("Refund…", refund, { className: "end" })),
      payments.length > 0 && h("ul", { className: "list" }, ...payments.map(entryLine)),
    )
  );
}
