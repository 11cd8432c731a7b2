// The business's places, and the one to which this device has narrowed the diary.

import { redraw, state } from "./state.js";

const places = () => state.diary?.places ?? [];

/** With one place or none there is nothing to choose, so the desk does not ask. */
export const hasSeveralPlaces = () => places().length > 1;

/** @returns {Choice[]} */
export const placeChoices = () => places().map(({ id, name }) => [id, name]);

/**
 * The place with this id, unless it has left the settings.
 * @type {(id: string | null | undefined) => Api.Place | undefined}
 */
export const placeById = (id) => places().find((it) => it.id === id);

/** @type {(name: string) => Api.Place | undefined} */
export const placeByName = (name) => places().find((it) => it.name === name);

/**
 * Words such as " at Moema". They are empty for no place, and for the business's only one.
 * @type {(it: {place?: string, place_id?: string}) => string}
 */
export const atPlace = ({ place, place_id }) =>
  place && (hasSeveralPlaces() || !placeById(place_id)) ? ` at ${place}` : "";

const storageKey = () => `place ${state.latest?.you?.business ?? ""}`;
/**
 * It is read from storage only once, so that two tabs can show two places.
 * @type {string | undefined}
 */
let chosen;

/** The id of the place that the diary shows. It is empty for all of them. */
export function shownPlace() {
  if (!hasSeveralPlaces()) return "";
  chosen ??= localStorage.getItem(storageKey()) ?? "";
  return placeById(chosen)?.id ?? "";
}

/** @type {(id: string) => void} */
export function showPlace(id) {
  chosen = id;
  redraw();
  localStorage.setItem(storageKey(), id);
}
