// Converts between offsets on a page of the diary and times on the clock. An offset counts real minutes, with noon at
// 720. It equals the minutes after midnight, except on the far side of a clock change from noon.

import { addDays, formatDate } from "../lib/dates.js";

const NOON = 720;
const DAY = 1440;

/** @type {(minute: number) => string} */
export const formatMinute = (minute) =>
  [Math.floor((minute + DAY) / 60) % 24, (minute + DAY) % 60].map((part) => String(part).padStart(2, "0")).join(":");

/**
 * The time on the clock at `offset`, in minutes after the page's midnight. It is 1440 or more on the next date.
 * @type {(page: Api.DayLayout, offset: number) => number}
 */
function wallMinute({ clock_change: change }, offset) {
  if (!change || offset >= change.at === NOON >= change.at) return offset;
  return offset + (change.at > NOON ? change.minutes : -change.minutes);
}

/** @type {(page: Api.DayLayout, offset: number) => string} */
export const timeAt = (page, offset) => formatMinute(wallMinute(page, offset));

/** @type {(page: Api.DayLayout, offset: number) => {date: string, time: string, page: Api.DayLayout}} */
export const dateAndTimeAt = (page, offset) => ({
  date: addDays(page.date, Math.floor(wallMinute(page, offset) / DAY)),
  time: timeAt(page, offset),
  page,
});

/**
 * Whether `offset` is in the hour that repeats when the clocks go back. No booking can start then, because a time such
 * as 01:30 always means its first occurrence.
 * @type {(page: Api.DayLayout, offset: number) => boolean}
 */
export const isRepeated = ({ clock_change: change }, offset) =>
  !!change && change.at <= offset && offset < change.at - change.minutes;

/**
 * Whether `time` is in the small hours that end this page, and so is on the next date.
 * @type {(page: Api.DayLayout, time: string) => boolean}
 */
export function isAfterMidnight(page, time) {
  const [hour, minute] = time.split(":").map(Number);
  return DAY + hour * 60 + minute < wallMinute(page, page.during[1]);
}

/** @type {(page: Api.DayLayout, stamp: string) => number} */
export const offsetOf = (page, stamp) => NOON + Math.floor((Date.parse(stamp) - Date.parse(page.noon)) / 60_000);

/** @type {(page: Api.DayLayout) => string} */
export function describeClockChange(page) {
  if (!page.clock_change) return "";
  const { at, minutes } = page.clock_change;
  const from = formatMinute(wallMinute(page, at - 1) + 1);
  const { date, time } = dateAndTimeAt(page, at);
  const result = minutes < 0 ? "come twice, and a booking can start only in the first" : "do not come";
  const [first, last] = minutes < 0 ? [time, from] : [from, time];
  return `On ${formatDate(date)} the clocks go ${minutes < 0 ? "back" : "forward"} at ${from}. The times from ${first} to ${last} ${result}.`;
}
