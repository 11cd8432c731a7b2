// Dates, amounts and bookings, as people say them.

/** @type {Record<string, string>} */
const PLAINER = { pending_confirmation: "unconfirmed", no_show: "no-show", captured: "paid", none: "not paid" };

/** @type {(code: string) => string} */
export const words = (code) => PLAINER[code] ?? code.replaceAll("_", " ");

/** @type {(text: string) => string} */
export const capitalised = (text) => text.replace(/^\w/, (it) => it.toUpperCase());

/** @type {Map<string, Intl.DateTimeFormat>} */
const formats = new Map();

/** @type {Intl.DateTimeFormatOptions} */
const BRIEFLY = { weekday: "short", day: "numeric", month: "short" };

/** @type {(date: string, format?: Intl.DateTimeFormatOptions) => string} */
export function spoken(date, format = BRIEFLY) {
  const key = JSON.stringify(format);
  const made = formats.get(key) ?? new Intl.DateTimeFormat("en-GB", { ...format, timeZone: "UTC" });
  formats.set(key, made);
  return made.format(Date.parse(`${date}T12:00Z`));
}

/** @type {(date: string) => string} */
export const dated = (date) => `${spoken(date)} ${date.slice(0, 4)}`;

/** @type {(stamp: string) => string} */
export const stamped = (stamp) => `${spoken(stamp.slice(0, 10))} at ${stamp.slice(11, 16)}`;

/** @type {(date: string, days: number) => string} */
export const after = (date, days) => new Date(Date.parse(date) + days * 86_400_000).toISOString().slice(0, 10);

/** @type {(count: number, thing: string) => string} */
export const counted = (count, thing) => `${count} ${thing}${count === 1 ? "" : "s"}`;

/** @type {(booking: Booking) => string} */
export const whose = (booking) => booking.customer ?? "";

/** @type {(booking: Booking) => string} */
export const when = ({ date, start }) => `${spoken(date)} at ${start}`;

/** @type {(booking: Booking) => string} */
export const visit = (booking) => `${booking.service} with ${booking.staff}, ${when(booking)}`;

/** @type {(booking: Booking) => string} */
export const payment = ({ payment_status, paid, price }) =>
  payment_status === "captured" ? `paid ${paid ?? price}` : words(payment_status);

/**
 * Without their currency, as the server takes them.
 * @type {(booking: Booking) => {paid: string, price: string}}
 */
export const amountsOf = ({ paid, price }) => ({ paid: (paid ?? price).split(" ")[0], price: price.split(" ")[0] });

/**
 * In a word, unless what was paid is not the price.
 * @type {(booking: Booking) => string}
 */
export const paidBriefly = (it) => ((it.paid ?? it.price) === it.price ? words(it.payment_status) : payment(it));

/**
 * What has changed, or nothing if it is nothing that the desk shows.
 * @type {(was: Booking, is: Booking) => string}
 */
export function difference(was, is) {
  /** @type {((booking: Booking) => string)[]} */
  const aspects = [
    visit,
    whose,
    (it) => it.phone ?? "no number",
    (it) => `${it.minutes} minutes`,
    (it) => it.price,
    (it) => words(it.status),
    payment,
    (it) => (it.notes ? `noted “${it.notes}”` : "without notes"),
    ({ pending_request: it }) =>
      it
        ? `asked to ${it.new_date ? `move to ${spoken(it.new_date)} at ${it.new_time}` : "cancel"}`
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
export function amount(typed, decimals) {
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
