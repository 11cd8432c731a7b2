// The business file as Settings holds it while it is edited, and the way back to the file's own forms.

import { normaliseAmount } from "../lib/money.js";

/**
 * @typedef {Record<string, string[] | string | undefined>} Week Hours by day. A day that has been edited is one text until it is saved.
 * @typedef {{id: string, name: string, minutes: number | string, price: number | string, sessions?: Session[], [more: string]: any}} Service
 * @typedef {{id: string, name: string, services: string[], hours?: Week, rota?: {starts: string, weeks: Week[]}, special_hours?: Week, time_off?: string[], [more: string]: any}} Staff
 * @typedef {{id: string, name: string, address: string, phone?: string, hours?: Week, closed?: string[]}} Place
 * @typedef {{id: string, name: string, place?: string}} Resource
 * @typedef {{id: string, name: string, services: string[], count: number | string, price: number | string, valid_days: number | string}} Pack
 * @typedef {{day: keyof typeof DAYS, time: string, staff: string, place?: string}} Session
 * @typedef {{name: string, hours: Week, closed?: string[], places?: Place[], resources?: Resource[], packs?: Pack[], services: Service[], staff: Staff[], [more: string]: any}} BusinessFile
 */

export const DAYS = {
  mon: "Monday",
  tue: "Tuesday",
  wed: "Wednesday",
  thu: "Thursday",
  fri: "Friday",
  sat: "Saturday",
  sun: "Sunday",
};

/**
 * How agents may sell a service, by its `offer`.
 * @type {Record<string, string>}
 */
export const OFFERS = {
  alone: "by itself",
  add_on: "only with another service",
  staff_only: "never, as only staff book it",
};

/**
 * Who pays a deposit, by the rule `deposit_from`.
 * @type {Record<string, string>}
 */
export const DEPOSIT_FROM = {
  everyone: "everyone",
  new: "new customers, and recent no-shows",
};

/**
 * For example, "Wednesday 16:30 with Ana Lima".
 * @type {(file: BusinessFile, session: Session) => string}
 */
export const describeSession = (file, { day, time, staff }) =>
  `${DAYS[day] ?? day} ${time} with ${file.staff.find(({ id }) => id === staff)?.name ?? staff}`;

const NUMBERS = ["minutes", "cleanup_minutes", "travel_minutes", "hold_minutes", "count", "valid_days"];
const AMOUNTS = ["price", "deposit"];
/** These settings are left out of the file when they are empty. */
const OPTIONAL = ["ask", "place", "deposit", "how_to_pay"];

/** @type {(typed: string) => string[]} */
const splitRanges = (typed) =>
  typed
    .split(/[,;]/)
    .map((it) => it.trim())
    .filter(Boolean);

/** @type {(hours: Week[string]) => string[]} */
export const stretchesOf = (hours) => (typeof hours === "string" ? splitRanges(hours) : (hours ?? []));

/**
 * The two halves of a stretch such as "09:00-12:00 @north". A space that has just been typed stays in the `times`.
 * @type {(stretch: string) => {times: string, place: string}}
 */
export function splitStretch(stretch) {
  const [times, place = ""] = stretch.split(/ ?@/);
  return { times, place: place.trim() };
}

/** @type {(halves: ReturnType<typeof splitStretch>) => string} */
export const joinStretch = ({ times, place }) => (place ? `${times} @${place}` : times);

/**
 * A stretch whose times were left empty is dropped, and one in which several were typed becomes several at its place.
 * @type {(stretch: string) => string[]}
 */
function tidyStretch(stretch) {
  const { times, place } = splitStretch(stretch);
  const ranges = splitRanges(times);
  return ranges.length === 1 && ranges[0] === times ? [stretch] : ranges.map((it) => joinStretch({ times: it, place }));
}

/**
 * Converts what was typed to the file's own forms, and drops anyone's own price for a service that they no longer
 * offer.
 * @type {(file: BusinessFile) => BusinessFile}
 */
export function toFileFormat(file) {
  /** @type {BusinessFile} */
  const tidy = JSON.parse(JSON.stringify(file), (key, value) => {
    const isADay = key in DAYS || /^\d{4}-\d\d-\d\d$/.test(key);
    if (isADay && Array.isArray(value)) return value.flatMap(tidyStretch);
    if (typeof value !== "string") return value;
    if (key in DAYS) return value.trim() ? splitRanges(value) : undefined;
    if (/^\d{4}-/.test(key)) return splitRanges(value);
    if (NUMBERS.includes(key)) return value ? Number(value) : undefined;
    if (OPTIONAL.includes(key) && !value.trim()) return undefined;
    return AMOUNTS.includes(key) ? normaliseAmount(value) : value;
  });
  for (const { services, overrides } of tidy.staff) {
    for (const id of Object.keys(overrides ?? {})) if (!services.includes(id)) delete overrides[id];
  }
  if (tidy.packs?.length === 0) delete tidy.packs;
  return tidy;
}
