// Where each person is on a page of the diary, and the diary as it is seen from one place.

import { hasSeveralPlaces, placeById } from "../lib/places.js";
import { state } from "../lib/state.js";
import { timeAt } from "./timeline.js";

/**
 * @typedef {Api.Column & {elsewhere?: Api.Shift[]}} Column
 *   In the diary of one place, `elsewhere` has the times that the person spends at the others.
 */

/** @type {(id: string) => string} */
export const placeName = (id) => placeById(id)?.name ?? id;

/**
 * The id of the place at which a column's person works at `offset`, if they work then.
 * @type {(column: Api.Column, offset: number) => string | undefined}
 */
export const placeAt = ({ places = [] }, offset) =>
  places.find(({ during }) => during[0] <= offset && offset < during[1])?.place_id;

/**
 * The shifts with which a person starts at a place: their first, and each that follows one at another place.
 * @type {(column: Api.Column) => Api.Shift[]}
 */
export const arrivals = ({ places = [] }) =>
  hasSeveralPlaces() ? places.filter((it, n) => it.place_id !== places[n - 1]?.place_id) : [];

/**
 * For example, "Santana, Moema from 14:00".
 * @type {(page: Api.DayLayout, column: Api.Column) => string}
 */
export const describeWhereabouts = (page, column) =>
  arrivals(column)
    .map(({ place_id, during }, n) => `${placeName(place_id)}${n ? ` from ${timeAt(page, during[0])}` : ""}`)
    .join(", ");

/**
 * A session that is off the timetable is where its pupils are booked.
 * @type {(diary: Diary, item: Api.Card | Api.Class) => string | undefined}
 */
export const placeOfItem = ({ bookings }, item) =>
  "booking_id" in item
    ? bookings[item.booking_id].place_id
    : (item.place_id ?? bookings[item.booking_ids[0]]?.place_id);

/** @type {(diary: Diary, column: Api.Column, id: string) => Column} */
function columnAt(diary, column, id) {
  const shifts = column.places ?? [];
  /**
   * A booking with no place, or at one that is gone, shows at every place, so that it cannot be overlooked.
   * @type {(item: Api.Card | Api.Class) => boolean}
   */
  const isHere = (item) => (placeById(placeOfItem(diary, item))?.id ?? id) === id;
  // Someone may be booked at another place outside their hours there, and that time must not look free.
  const errands = [...column.parts, ...column.classes]
    .filter((item) => !isHere(item))
    .map((item) => ({ during: item.during, place_id: placeOfItem(diary, item) ?? "" }))
    .filter(({ during, place_id }) => [during[0], during[1] - 1].some((at) => placeAt(column, at) !== place_id));
  return {
    ...column,
    working: shifts.filter((it) => it.place_id === id).map((it) => it.during),
    parts: column.parts.filter(isHere),
    classes: column.classes.filter(isHere),
    elsewhere: [...shifts.filter((it) => it.place_id !== id), ...errands],
  };
}

/**
 * The diary with only what happens at one place. Those who are not there that day have no column, unless the diary is
 * one person's.
 * @type {(diary: Diary, id: string) => Diary}
 */
export function diaryAt(diary, id) {
  /** @type {(column: Column) => boolean} */
  const isShown = ({ working, parts, classes }) =>
    diary.pages.length > 1 || !!state.staff || working.length + parts.length + classes.length > 0;
  const pages = diary.pages.map((page) => ({
    ...page,
    columns: page.columns.map((column) => columnAt(diary, column, id)).filter(isShown),
  }));
  return { ...diary, pages };
}
