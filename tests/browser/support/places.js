// A salon with two places, for the desk's tests.

import { salon, withAClassAt } from "./desk.js";

export const PLACES = [
  { id: "north", name: "Santana", address: "Rua Alfa 1" },
  { id: "south", name: "Moema", address: "Rua Beta 2", phone: "+55 11 3555-0200" },
];

/**
 * On Wednesdays Ana works at Santana until 15:00, and at Moema from 15:30. On Fridays she is at Moema. Bia is always at
 * Moema. The basin, and so the colour, is at Santana.
 */
export function twoPlaces(t, now = undefined) {
  const made = salon(t, now);
  made.edit(({ rules, resources, staff: [ana, bia] }) => ({
    places: PLACES,
    hours: { wed: ["09:00-19:00"], thu: ["09:00-19:00"], fri: ["09:00-19:00"] },
    special_hours: {},
    rules: { ...rules, travel_minutes: 30 },
    resources: resources.map((it) => ({ ...it, place: "north" })),
    staff: [
      { ...ana, hours: { wed: ["09:00-15:00 @north", "15:30-19:00 @south"], fri: ["09:00-19:00 @south"] } },
      { ...bia, hours: { wed: ["09:00-19:00 @south"], fri: ["09:00-19:00 @south"] } },
    ],
  }));
  return made;
}

/** An edit that adds a class, which Ana teaches at Moema on Wednesdays at 18:00. */
export const withAClassAtMoema = withAClassAt({ time: "18:00", place: "south" });
