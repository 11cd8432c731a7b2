// Between a place on a page and the clock. A place is a count of real minutes, with noon at 720.

import { after, spoken } from "../lib/words.js";

const NOON = 720;
const DAY = 1440;

/** @type {(minute: number) => string} */
export const clock = (minute) =>
  [Math.floor((minute + DAY) / 60) % 24, (minute + DAY) % 60].map((part) => String(part).padStart(2, "0")).join(":");

/**
 * Minutes on the clock after the page's midnight.
 * @type {(page: Api.Page, place: number) => number}
 */
function wall({ clock_change: change }, place) {
  if (!change || place >= change.at === NOON >= change.at) return place;
  return place + (change.at > NOON ? change.minutes : -change.minutes);
}

/** @type {(page: Api.Page, place: number) => string} */
export const timeAt = (page, place) => clock(wall(page, place));

/** @type {(page: Api.Page, place: number) => {date: string, time: string, page: Api.Page}} */
export const whenAt = (page, place) => ({
  date: after(page.date, Math.floor(wall(page, place) / DAY)),
  time: timeAt(page, place),
  page,
});

/**
 * Whether the clocks show this time for the second time. Nothing can start then, as a time means its first.
 * @type {(page: Api.Page, place: number) => boolean}
 */
export const isRepeated = ({ clock_change: change }, place) =>
  !!change && change.at <= place && place < change.at - change.minutes;

/** @type {(page: Api.Page, time: string) => boolean} */
export function isInTheNight(page, time) {
  const [hour, minute] = time.split(":").map(Number);
  return DAY + hour * 60 + minute < wall(page, page.during[1]);
}

/** @type {(page: Api.Page, stamp: string) => number} */
export const placeOf = (page, stamp) => NOON + Math.floor((Date.parse(stamp) - Date.parse(page.noon)) / 60_000);

/** @type {(page: Api.Page) => string} */
export function aboutTheClocks(page) {
  if (!page.clock_change) return "";
  const { at, minutes } = page.clock_change;
  const from = clock(wall(page, at - 1) + 1);
  const { date, time } = whenAt(page, at);
  const result = minutes < 0 ? "come twice, and a booking can start only in the first" : "do not come";
  const [first, last] = minutes < 0 ? [time, from] : [from, time];
  return `On ${spoken(date)} the clocks go ${minutes < 0 ? "back" : "forward"} at ${from}. The times from ${first} to ${last} ${result}.`;
}
