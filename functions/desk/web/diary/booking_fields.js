// The fields for a booking's services, staff, place, date, time and notes, which several forms share.

import { addDays, formatDate } from "../lib/dates.js";
import { h } from "../lib/dom.js";
import { button, linkButton, pair } from "../lib/elements.js";
import { controlsFor, staffChoices } from "../lib/fields.js";
import { hasSeveralPlaces, placeByName, placeChoices } from "../lib/places.js";
import { rightPlace } from "../lib/refusals.js";
import { limits, redraw, state } from "../lib/state.js";
import { isAfterMidnight } from "./timeline.js";

export const WHERE_THEY_WORK = "Where they work then";

/**
 * @typedef {{services: string[], staff: string, place?: string}} ServicesDraft
 *   `staff` may name one person for each service, as "ana + bia".
 */

/**
 * `noOneLabel` labels the choice of no particular person, such as "Anyone free".
 * @type {(draft: ServicesDraft, noOneLabel: string, onChange?: () => unknown) => Child[]}
 */
export function serviceFields(draft, noOneLabel, onChange) {
  /** @type {Choice[]} */
  const menu = (state.diary?.services ?? []).map(({ id, name }) => [id, name]);
  const changed = () => {
    draft.services = draft.services.filter(Boolean);
    if (!staffChoices(draft.services[0]).some(([id]) => id === draft.staff)) draft.staff = "";
    onChange?.();
    redraw();
  };
  const { select } = controlsFor(draft.services, changed);
  /** @type {(id: string) => Choice[]} */
  const offered = (id) => (menu.some(([it]) => it === id) ? menu : [[id, id], ...menu]);
  const names = draft.staff.split(" + ").map((id) => staffChoices().find(([it]) => it === id)?.[1] ?? id);
  /** @type {Choice[]} */
  const people = [["", noOneLabel], ...staffChoices(draft.services[0])];
  if (!people.some(([id]) => id === draft.staff)) people.push([draft.staff, names.join(" + ")]);
  const add = () => {
    draft.services.push(menu[0][0]);
    changed();
  };
  return [
    pair(
      select("Service", 0, offered(draft.services[0])),
      controlsFor(draft, onChange).select("With", "staff", people),
    ),
    ...draft.services.slice(1).map((id, n) => select("And then", n + 1, [["", "Nothing"], ...offered(id)])),
    draft.services.length < limits().visit_services && linkButton("Add a service", add),
  ];
}

/**
 * The choice of place, if there is one to make. `noneLabel` labels the choice of no particular place. Without it, that
 * choice is there only while the draft has no place.
 * @type {(draft: {place?: string}, onChange?: () => unknown, noneLabel?: string) => Child}
 */
export function placeField(draft, onChange, noneLabel) {
  /** @type {Choice[]} */
  const none = noneLabel || !draft.place ? [["", noneLabel ?? WHERE_THEY_WORK]] : [];
  return hasSeveralPlaces() && controlsFor(draft, onChange).select("Place", "place", [...none, ...placeChoices()]);
}

/**
 * A button that chooses the place to which a refusal points, if it points to one.
 * @type {(refusal: Refusal | undefined, choose: (change: {place: string}) => unknown) => Child}
 */
export function rightPlaceButton(refusal, choose) {
  const place = placeByName(rightPlace(refusal) ?? "");
  return place && button(`Change the place to ${place.name}`, () => choose({ place: place.id }));
}

/**
 * The notes, under what the `services` say must be found out.
 * @type {(label: string, draft: {notes: string}, services: string[], maxLength: number, onChange: () => unknown) => Child[]}
 */
export function notesFields(label, draft, services, maxLength, onChange) {
  const asks = new Set(services.flatMap((id) => state.diary?.services.find((it) => it.id === id)?.ask ?? []));
  return [
    asks.size > 0 &&
      h("p", { key: "ask", className: "notice", role: "status" }, `For the notes: ${[...asks].join(" ")}`),
    controlsFor(draft, onChange).textArea(asks.size ? "Notes" : label, "notes", maxLength),
  ];
}

/**
 * @typedef {{date: string, time: string, page?: Api.DayLayout}} TimeDraft
 *   `page` is the diary page that the form was opened from.
 */

/**
 * The date and time fields. If the draft's page runs past midnight, a time in the small hours moves the date on by a
 * day, and a hint says so.
 * @type {(draft: TimeDraft, onChange?: () => unknown, time?: [label: string, isRequired: boolean]) => Child[]}
 */
export function timeFields(draft, onChange, [label, required] = ["Time", true]) {
  const { input } = controlsFor(draft, (name) => {
    if (name === "date") draft.page = undefined;
    else if (draft.page) draft.date = addDays(draft.page.date, isAfterMidnight(draft.page, draft.time) ? 1 : 0);
    onChange?.();
  });
  const { page, date } = draft;
  const night = page && page.date !== date && `That is the night after ${formatDate(page.date)}.`;
  return [
    pair(input("Date", "date", { type: "date", required: true }), input(label, "time", { type: "time", required })),
    h("p", { key: "night", className: "quiet hint" }, night),
  ];
}
