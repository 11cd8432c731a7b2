// Between a place on a page and the clock. A place is a count of real minutes, with noon at 720.

import { addDays, formatDate } from "../lib/dates.js";

const NOON = 720;
const DAY = 1440;

/** @type {(minute: number) => string} */
export const formatMinute = (minute) =>
  [Math.floor((minute + DAY) / 60) % 24, (minute + DAY) % 60].map((part) => String(part).padStart(2, "0")).join(":");

/**
 * Minutes on the clock after the page's midnight.
 * @type {(page: Api.Page, place: number) => number}
 */
function wallMinute({ clock_change: change }, offset) {
  if (!change || offset >= change.at === NOON >= change.at) return offset;
  return offset + (change.at > NOON ? change.minutes : -change.minutes);
}

/** @type {(page: Api.Page, place: number) => string} */
export const timeAt = (page, offset) => formatMinute(wallMinute(page, offset));

/** @type {(page: Api.Page, place: number) => {date: string, time: string, page: Api.Page}} */
export const dateAndTimeAt = (page, offset) => ({
  date: addDays(page.date, Math.floor(wallMinute(page, offset) / DAY)),
  time: timeAt(page, offset),
  page,
});

/**
 * Whether the clocks show this time for the second time. Nothing can start then, as a time means its first.
 * @type {(page: Api.Page, place: number) => boolean}
 */
export const isRepeated = ({ clock_change: change }, offset) =>
  !!change && change.at <= offset && offset < change.at - change.minutes;

/** @type {(page: Api.Page, time: string) => boolean} */
export function isAfterMidnight(page, time) {
  const [hour, minute] = time.split(":").map(Number);
  return DAY + hour * 60 + minute < wallMinute(page, page.during[1]);
}

/** @type {(page: Api.Page, stamp: string) => number} */
export const offsetOf = (page, stamp) => NOON + Math.floor((Date.parse(stamp) - Date.parse(page.noon)) / 60_000);

/** @type {(page: Api.Page) => string} */
export function describeClockChange(page) {
  if (!page.clock_change) return "";
  const { at, minutes } = page.clock_change;
  const from = formatMinute(wallMinute(page, at - 1) + 1);
  const { date, time } = dateAndTimeAt(page, at);
  const result = minutes < 0 ? "come twice, and a booking can start only in the first" : "do not come";
  const [first, last] = minutes < 0 ? [time, from] : [from, time];
  return `On ${formatDate(date)} the clocks go ${minutes < 0 ? "back" : "forward"} at ${from}. The times from ${first} to ${last} ${result}.`;
}
