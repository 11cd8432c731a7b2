// The words in which the desk describes bookings and customers.

import { formatDate } from "./dates.js";
import { isFromPrice, isZero } from "./money.js";
import { atPlace } from "./places.js";

/** @type {Record<string, string>} */
const CODE_LABELS = {
  pending_confirmation: "unconfirmed",
  hold: "deposit due",
  no_show: "no-show",
  captured: "paid",
  none: "not paid",
};

/** @type {Choice[]} */
export const LANGUAGES = [
  ["en", "English"],
  ["pt", "Portuguese"],
  ["es", "Spanish"],
];

/**
 * The label for a code on the wire. For example, `pending_confirmation` is "unconfirmed".
 * @type {(code: string) => string}
 */
export const codeLabel = (code) => CODE_LABELS[code] ?? code.replaceAll("_", " ");

/** @type {(text: string) => string} */
export const capitalised = (text) => text.replace(/^\w/, (it) => it.toUpperCase());

/** @type {(count: number, thing: string) => string} */
export const counted = (count, thing) => `${count} ${thing}${count === 1 ? "" : "s"}`;

/** @type {(names: string[]) => string} */
export const listed = (names) => new Intl.ListFormat("en-GB").format(names);

/** @type {(names: string[]) => string} */
export const oneOf = (names) => new Intl.ListFormat("en-GB", { type: "disjunction" }).format(names);

/** @type {(booking: Booking) => string} */
export const customerName = (booking) => booking.customer ?? "";

/**
 * A booking's customer as their record now is, which may differ from what the booking was given.
 * @type {(booking: Booking) => {customer_id?: string, name: string, phone: string | null}}
 */
export const customerOf = (booking) => ({
  customer_id: booking.customer_id,
  name: booking.current_name ?? customerName(booking),
  phone: booking.current_phone ?? booking.phone,
});

/**
 * Says that staff have a note on the booking's customer, or on someone who may be the same person.
 * @type {(booking: Booking) => string | undefined}
 */
export function noteLabel({ customer_note, possible_duplicates }) {
  if (customer_note) return "customer has a note";
  return possible_duplicates?.some(({ note }) => note) ? "possible duplicate has a note" : undefined;
}

/** @type {(booking: Booking) => string} */
export const describeStart = ({ date, start }) => `${formatDate(date)} at ${start}`;

/** @type {(booking: Booking) => string} */
export const describeVisit = (booking) => `${booking.service} with ${booking.staff}${atPlace(booking)}`;

/** @type {(booking: Booking) => string} */
export const describeBooking = (booking) => `${describeVisit(booking)}, ${describeStart(booking)}`;

/**
 * What a request asks for, such as "cancel" or "move to Fri 15 Jan at 10:00, at Moema". It names only what would change.
 * @type {(request: Pick<Api.RequestView, `new_${"date" | "time" | "staff" | "place" | "service" | "price"}`>, booking: Booking) => string}
 */
export function describeRequest({ new_date, new_time, new_staff, new_place, new_service, new_price = "" }, booking) {
  if (!new_date) return "cancel";
  const more = [
    new_staff !== booking.staff && ` with ${new_staff}`,
    new_place && new_place !== booking.place && `, at ${new_place}`,
    new_service !== booking.service && `, as ${new_service}`,
    new_price !== booking.price && `, ${isFromPrice(new_price) ? "priced" : "for"} ${new_price}`,
  ];
  return `move to ${formatDate(new_date)} at ${new_time}${more.filter(Boolean).join("")}`;
}

/**
 * A booking's status, which is "hold" while it waits for a deposit and not for staff.
 * @type {(booking: Booking) => string}
 */
export const shownStatus = ({ status, pay_by }) => (pay_by ? "hold" : status);

/** @type {(booking: Booking) => string} */
export function describePayment({ payment_status, paid, pack, amounts: { refundable, currency } }) {
  if (pack) return `paid with a credit${isZero(refundable) ? "" : ` and ${refundable} ${currency}`}`;
  if (payment_status !== "captured") return codeLabel(payment_status);
  // A professional's part has nothing `paid` if all that the visit has is a credit for a colleague's service.
  return paid ? `paid ${paid}` : codeLabel("none");
}

/**
 * "paid" or "not paid", with the amount if it is not the price, and the price if some of it is still to pay.
 * @type {(booking: Booking) => string}
 */
export function paymentLabel(booking) {
  const { payment_status, paid, price, pack, amounts } = booking;
  if (payment_status !== "captured" || (paid === price && !pack)) return codeLabel(payment_status);
  if (!paid || isZero(amounts.balance)) return describePayment(booking);
  return pack ? "part paid" : `paid ${amounts.paid} of ${price}`;
}

/**
 * Says how a booking has changed. It is empty if nothing that the desk shows has changed.
 * @type {(was: Booking, is: Booking) => string}
 */
export function describeDifference(was, is) {
  /** @type {((booking: Booking) => string)[]} */
  const aspects = [
    describeBooking,
    customerName,
    (it) => it.phone ?? "no number",
    (it) => `${it.minutes} minutes`,
    (it) => it.price,
    (it) => (it.pay_by ? "held for a deposit" : codeLabel(it.status)),
    describePayment,
    (it) => (it.refund_owed ? `owed a refund of ${it.refund_owed}` : "owed no refund"),
    (it) => (it.notes ? `noted “${it.notes}”` : "without notes"),
    (it) => (it.pending_request ? `asked to ${describeRequest(it.pending_request, it)}` : "without a request"),
  ];
  const changed = aspects.filter((aspect) => aspect(was) !== aspect(is));
  const both = [was, is].map((booking) => changed.map((aspect) => aspect(booking)).join("; "));
  return changed.length ? `It was ${both[0]}. It is now ${both[1]}.` : "";
}
