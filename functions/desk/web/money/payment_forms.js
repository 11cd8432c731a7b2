// The forms that take a payment for a booking, correct its payments, and give them back.

import { servicesOf } from "../diary/booking_changes.js";
import { bookingForm } from "../diary/booking_forms.js";
import { button, linkButton, pair, quiet } from "../lib/elements.js";
import { controlsFor, submitButton } from "../lib/fields.js";
import { isFromPrice, isZero, normaliseAmount } from "../lib/money.js";
import { closeTopPanel, openPanel } from "../lib/panel.js";
import { redraw, state } from "../lib/state.js";
import { describePayment } from "../lib/words.js";
import { methodChoice, PACK } from "./methods.js";
import { STRIPE } from "./money_words.js";
import { correctionChange, payChange, refundChange } from "./payment_changes.js";

/** @type {(booking: Booking) => HTMLElement} */
const priceLine = (booking) => quiet(`The price is ${booking.price}, ${describePayment(booking)}.`);

/**
 * A "from" price is not what is owed, so no field starts with it.
 * @type {(booking: Booking) => string}
 */
const finalPrice = ({ price, amounts }) => (isFromPrice(price) ? "" : amounts.price);

/** @type {(booking: Booking, draft: {price: string}, onChange: () => unknown) => Child} */
function priceField(booking, draft, onChange) {
  const required = !isFromPrice(booking.price);
  const { input } = controlsFor(draft, onChange);
  return (
    booking.can.includes("edit") &&
    input(required ? "Price" : "Final price (optional)", "price", { required, inputMode: "decimal" })
  );
}

/** @type {(was: Booking, draft: {price: string}) => {price?: string}} */
const changedPrice = (was, { price }) => (price === finalPrice(was) ? {} : { price: normaliseAmount(price) });

/**
 * What would be left to pay if the price were the one that was `typed`. It is empty if nothing would be.
 * @type {(booking: Booking, typed: string) => string}
 */
function balanceAt({ amounts: { price, balance, refundable } }, typed) {
  const covered = Math.max(Number(price) - Number(balance), Number(refundable));
  const left = Number(normaliseAmount(typed)) - covered;
  return left > 0 ? left.toFixed(state.diary?.decimals) : "";
}

/** @type {(booking: Booking) => boolean} */
const mayTakeACredit = (booking) =>
  !isZero(booking.amounts.balance) &&
  !!state.diary?.packs?.some((pack) => servicesOf(booking).services.some((id) => pack.services.includes(id)));

/** @type {(watched: WatchedBooking) => ReturnType<typeof bookingForm>} */
export function payForm(watched) {
  const was = watched.seen();
  const price = finalPrice(was);
  const balance = balanceAt(was, price);
  const isForDeposit = !!was.deposit_due;
  const offered = isForDeposit ? was.amounts.deposit_due : balance;
  const draft = { amount: offered, tip: "", price };
  return bookingForm(watched, "Payment", (saving) => {
    let followsPrice = !isForDeposit;
    const { input } = controlsFor(draft, (name) => {
      followsPrice &&= name !== "amount";
      saving.clearRefusal();
    });
    function onPrice() {
      if (followsPrice) draft.amount = balanceAt(was, draft.price);
      saving.clearRefusal();
    }
    function takeItAll() {
      followsPrice = true;
      onPrice();
      redraw();
    }
    const methods = methodChoice(saving, (method) => {
      const tip = normaliseAmount(draft.tip) || undefined;
      const amount = normaliseAmount(draft.amount) || "0";
      saving.send(payChange(watched, { method, amount, tip, ...changedPrice(was, draft) }));
    });
    const spendCredit = () => saving.send(payChange(watched, { method: PACK }));
    return {
      body: () => [
        priceLine(watched.current()),
        isForDeposit &&
          quiet(
            `${was.deposit_due} is due as a deposit. `,
            balance && linkButton(`Take all ${was.balance}`, takeItAll),
          ),
        pair(
          input(`Received now, in ${was.amounts.currency}`, "amount", {
            required: !draft.tip && draft.price === price,
            inputMode: "decimal",
            // A phone's keyboard would cover the methods.
            autofocus: !offered,
          }),
          input("Tip (optional)", "tip", { inputMode: "decimal" }),
        ),
        priceField(was, draft, onPrice),
        methods.field(),
        linkButton("Correct a mistake…", () => openPanel(correctionForm(watched).panel)),
      ],
      buttons: () => [
        ...methods.buttons(),
        mayTakeACredit(was) && button("Pack credit", !saving.isBusy && spendCredit),
      ],
      submit: methods.submit,
    };
  });
}

/** @type {(watched: WatchedBooking) => ReturnType<typeof bookingForm>} */
function correctionForm(watched) {
  const was = watched.seen();
  const paid = was.payment_status === "captured" ? (was.amounts.paid ?? was.amounts.price) : "";
  const draft = { paid, price: finalPrice(was) };
  return bookingForm(watched, "Correct", (saving) => {
    const { input } = controlsFor(draft, saving.clearRefusal);
    const removeAll = () =>
      saving.send(correctionChange(watched, { payment_status: "none", ...changedPrice(was, draft) }));
    return {
      body: () => [
        priceLine(watched.current()),
        pair(
          input(`Received in all, in ${was.amounts.currency}`, "paid", { required: !!paid, inputMode: "decimal" }),
          priceField(was, draft, saving.clearRefusal),
        ),
        quiet(
          "This changes the record, and moves no money. For a wrong method or tip, mark it not paid and take it again.",
        ),
      ],
      buttons: () => [
        submitButton("Correct it", saving.isBusy),
        button("Mark not paid", !!was.payments && !saving.isBusy && removeAll),
      ],
      submit() {
        const fields = {
          ...(draft.paid !== paid && { paid: normaliseAmount(draft.paid) }),
          ...changedPrice(was, draft),
        };
        return Object.keys(fields).length ? saving.send(correctionChange(watched, fields)) : closeTopPanel();
      },
    };
  });
}

/** @type {(watched: WatchedBooking) => ReturnType<typeof bookingForm>} */
export function refundForm(watched) {
  const was = watched.seen();
  const { refundable, refund_owed, currency } = was.amounts;
  const hasMoney = !isZero(refundable);
  const draft = { amount: was.refund_owed && !was.refund_undecided ? refund_owed : refundable, method: "" };
  const offered = draft.amount;
  // With no amount, the server settles what is owed. If nothing is, it gives back all the money and any credit.
  const takesCredit = () => !!was.pack && draft.amount === offered && (!was.refund_owed || was.refund_undecided);
  const isThroughStripe = () => !draft.method.trim() && was.payments?.some(({ method }) => method === STRIPE);
  return bookingForm(watched, "Refund", (saving) => {
    const { input } = controlsFor(draft, saving.clearRefusal);
    const returnCredit = () => saving.send(refundChange(watched, { method: PACK }));
    return {
      body: () => [
        priceLine(watched.current()),
        hasMoney && input(`Give back, in ${currency}`, "amount", { required: true, inputMode: "decimal" }),
        hasMoney && input("Method, if not as it was paid (optional)", "method"),
        hasMoney &&
          quiet(
            isThroughStripe()
              ? "What came through Stripe goes back by itself. Give any other money back yourself."
              : "Give the money back yourself. This only records it.",
            " A refund has no Undo.",
          ),
        takesCredit() && quiet(`The credit goes back to ${was.pack}.`),
      ],
      buttons: () => [
        submitButton("Give it back", saving.isBusy, "danger"),
        hasMoney && was.pack && button("Only the credit", !saving.isBusy && returnCredit),
      ],
      submit() {
        const amount = takesCredit() ? undefined : normaliseAmount(draft.amount);
        saving.send(refundChange(watched, { amount, method: draft.method.trim() || undefined }));
      },
    };
  });
}
