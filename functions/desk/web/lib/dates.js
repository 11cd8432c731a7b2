// Formatting and adding to dates. A date is always text such as 2027-01-13, in the business's time zone.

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

/** @type {(text: string) => boolean} */
export const isDate = (text) => /^\d{4}-\d\d-\d\d$/.test(text) && !Number.isNaN(Date.parse(text));
