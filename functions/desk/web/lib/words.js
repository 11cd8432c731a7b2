// Dates, amounts and bookings, as people say them.

/** @type {Record<string, string>} */
const CODE_LABELS = { pending_confirmation: "unconfirmed", no_show: "no-show", captured: "paid", none: "not paid" };

/** @type {(code: string) => string} */
export const codeLabel = (code) => CODE_LABELS[code] ?? code.replaceAll("_", " ");

/** @type {(text: string) => string} */
export const capitalised = (text) => text.replace(/^\w/, (it) => it.toUpperCase());

/** @type {Map<string, Intl.DateTimeFormat>} */
const formats = new Map();

/** @type {Intl.DateTimeFormatOptions} */
const SHORT_DATE = { weekday: "short", day: "numeric", month: "short" };

/** @type {(date: string, format?: Intl.DateTimeFormatOptions) => string} */
export function formatDate(date, format = SHORT_DATE) {
  const key = JSON.stringify(format);
  const formatter = formats.get(key) ?? new Intl.DateTimeFormat("en-GB", { ...format, timeZone: "UTC" });
  formats.set(key, formatter);
  return formatter.format(Date.parse(`${date}T12:00Z`));
}

/** @type {(date: string) => string} */
export const formatDateWithYear = (date) => `${formatDate(date)} ${date.slice(0, 4)}`;

/** @type {(stamp: string) => string} */
export const formatTimestamp = (stamp) => `${formatDate(stamp.slice(0, 10))} at ${stamp.slice(11, 16)}`;

/** @type {(date: string, days: number) => string} */
export const addDays = (date, days) => new Date(Date.parse(date) + days * 86_400_000).toISOString().slice(0, 10);

/** @type {(count: number, thing: string) => string} */
export const counted = (count, thing) => `${count} ${thing}${count === 1 ? "" : "s"}`;

/** @type {(booking: Booking) => string} */
export const customerName = (booking) => booking.customer ?? "";

/** @type {(booking: Booking) => string} */
export const describeStart = ({ date, start }) => `${formatDate(date)} at ${start}`;

/** @type {(booking: Booking) => string} */
export const describeBooking = (booking) => `${booking.service} with ${booking.staff}, ${describeStart(booking)}`;

/** @type {(booking: Booking) => string} */
export const describePayment = ({ payment_status, paid, price }) =>
  payment_status === "captured" ? `paid ${paid ?? price}` : codeLabel(payment_status);

/**
 * Without their currency, as the server takes them.
 * @type {(booking: Booking) => {paid: string, price: string}}
 */
export const amountsOf = ({ paid, price }) => ({ paid: (paid ?? price).split(" ")[0], price: price.split(" ")[0] });

/**
 * In a word, unless what was paid is not the price.
 * @type {(booking: Booking) => string}
 */
export const paymentLabel = (it) =>
  (it.paid ?? it.price) === it.price ? codeLabel(it.payment_status) : describePayment(it);

/**
 * What has changed, or nothing if it is nothing that the desk shows.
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
    (it) => codeLabel(it.status),
    describePayment,
    (it) => (it.notes ? `noted “${it.notes}”` : "without notes"),
    ({ pending_request: it }) =>
      it
        ? `asked to ${it.new_date ? `move to ${formatDate(it.new_date)} at ${it.new_time}` : "cancel"}`
        : "without a request",
  ];
  const changed = aspects.filter((aspect) => aspect(was) !== aspect(is));
  const both = [was, is].map((booking) => changed.map((aspect) => aspect(booking)).join("; "));
  return changed.length ? `It was ${both[0]}. It is now ${both[1]}.` : "";
}

/**
 * An amount as the server reads it. One that could be read two ways, such as 1,250, is left for it to refuse.
 * @type {(typed: string, decimals?: number) => string}
 */
export function normaliseAmount(typed, decimals) {
  const text = typed.replace(/\p{Sc}|^[A-Z]{1,3}|[A-Z]{3}$|\s/gu, "");
  if (decimals === 0 && /^\d{1,3}([.,]\d{3})+$/.test(text)) return text.replace(/\D/g, "");
  if (/^(\d+|\d{1,3}(\.\d{3})+),\d{1,2}$/.test(text)) return text.replaceAll(".", "").replace(",", ".");
  return /^\d{1,3}(,\d{3})+\.\d+$/.test(text) ? text.replaceAll(",", "") : text;
}

/** @type {Record<string, string>} */
const FIELDS = {
  customer_name: "the name",
  customer_phone: "the phone number",
  new_date: "the date",
  new_time: "the time",
  extra_services: "the further services",
  paid: "the amount",
  staff: "the person",
  start: "the start",
  until: "the last day",
  from: "the first day",
  to: "the last day",
  after: "the earliest time",
  before: "the latest time",
  weekdays: "the days chosen",
  repeat: "a standing appointment",
  every_weeks: "weeks apart",
  count: "times in all",
  query: "the search",
  minutes: "the length",
  ...Object.fromEntries(
    "date time end name note notes price reason message service".split(" ").map((it) => [it, `the ${it}`]),
  ),
};

/**
 * A refusal's message, without the names of a payload's fields or the id of a block.
 * @type {(message: string) => string}
 */
export const plain = (message) =>
  capitalised(
    message.replace(/, as BL-\w+/g, "").replace(/(?:The argument )?"(\w+)"/g, (quoted, name) => FIELDS[name] ?? quoted),
  );
