// The editors for the business's places, and for what is at each of them.

import { enteredValue, h } from "../lib/dom.js";
import { field, options, quiet } from "../lib/elements.js";
import { controlsFor } from "../lib/fields.js";
import { limits, redraw } from "../lib/state.js";
import { listed } from "../lib/words.js";
import { describeSession, joinStretch, splitStretch, stretchesOf } from "./business_file.js";
import { addForm, entry } from "./entries.js";
import { dateRangesEditor, weekEditor } from "./hours_editors.js";

/** @typedef {import("./business_file.js").BusinessFile} BusinessFile */
/** @typedef {import("./business_file.js").Place} Place */
/** @typedef {import("./business_file.js").Service} Service */
/** @typedef {import("./business_file.js").Staff} Staff */
/** @typedef {import("./business_file.js").Week} Week */

/** @type {(file: BusinessFile, noneLabel: string) => Choice[]} */
const placeChoices = ({ places = [] }, noneLabel) => [
  ["", noneLabel],
  ...places.map(({ id, name }) => /** @type {Choice} */ ([id, name])),
];

/** @type {(person: Staff) => Week[]} */
const usualWeeks = ({ hours, rota }) => rota?.weeks ?? (hours ? [hours] : []);

/** @type {(person: Staff) => Week[]} */
const allWeeks = (person) => [...usualWeeks(person), person.special_hours ?? {}];

/**
 * Gives each stretch of `weeks` the place that `choose` gives for its present one. An empty id is no place.
 * @type {(weeks: Week[], choose: (id: string) => string) => void}
 */
function setPlaces(weeks, choose) {
  for (const week of weeks) {
    for (const [day, hours] of Object.entries(week)) {
      const stretches = stretchesOf(hours).map(splitStretch);
      if (stretches.length)
        week[day] = stretches.map(({ times, place }) => joinStretch({ times, place: choose(place) }));
    }
  }
}

/**
 * A copy of the opening hours, for someone's own to start from. With several places, they are those of the first.
 * @type {(file: BusinessFile) => Week}
 */
export function usualHoursAt({ hours, places = [] }) {
  const copy = structuredClone(places[0]?.hours ?? hours);
  if (places.length > 1) setPlaces([copy], () => places[0].id);
  return copy;
}

/**
 * With a second place, everyone's hours must name one. So far they were all at the first, and there they stay.
 * @type {(file: BusinessFile, first: Place) => void}
 */
function keepEveryoneAt(file, first) {
  for (const person of file.staff) {
    if (!person.rota) person.hours ??= usualHoursAt(file);
    setPlaces(allWeeks(person), (id) => id || first.id);
  }
}

/** @type {(file: BusinessFile) => {place?: string}[]} */
const fixtures = ({ resources = [], services }) => [...resources, ...services.flatMap((it) => it.sessions ?? [])];

/**
 * The names of the people, resources and classes that are at a place.
 * @type {(file: BusinessFile, id: string) => string[]}
 */
function usersOf({ staff, resources = [], services }, id) {
  /** @type {(it: {place?: string}) => boolean} */
  const isThere = ({ place }) => place === id;
  /** @type {(person: Staff) => boolean} */
  const worksThere = (person) =>
    allWeeks(person).flatMap(Object.values).flatMap(stretchesOf).map(splitStretch).some(isThere);
  const classes = services.filter(({ sessions }) => sessions?.some(isThere));
  return [...staff.filter(worksThere), ...resources.filter(isThere), ...classes].map(({ name }) => name);
}

/**
 * Without its last place, a business keeps all that was there.
 * @type {(file: BusinessFile, place: Place) => void}
 */
function removePlace(file, place) {
  file.places = file.places?.filter((it) => it !== place);
  if (file.places?.length) return;
  file.places = undefined;
  setPlaces(file.staff.flatMap(allWeeks), () => "");
  for (const it of fixtures(file)) it.place = undefined;
}

/**
 * Each place's own hours, kept in case "Open at the business's hours" is ticked by mistake.
 * @type {WeakMap<Place, Week>}
 */
const lastHours = new WeakMap();

/** @type {(file: BusinessFile, place: Place) => HTMLElement} */
function placeEntry(file, place) {
  const { input } = controlsFor(place);
  const box = { isTicked: !place.hours };
  if (place.hours) lastHours.set(place, place.hours);
  const toggle = () =>
    Object.assign(place, { hours: box.isTicked ? undefined : (lastHours.get(place) ?? structuredClone(file.hours)) });
  const users = file.places?.length === 1 ? [] : usersOf(file, place.id);
  return entry(
    place,
    users.length === 0 && (() => removePlace(file, place)),
    input("Name", "name", { maxLength: limits().name_length }),
    input("Address", "address", { required: true, maxLength: limits().address_length }),
    input("Phone (optional)", "phone", { type: "tel", maxLength: limits().phone_length }),
    controlsFor(box, toggle).checkbox("Open at the business’s hours", "isTicked"),
    place.hours && weekEditor("Opening hours", place.hours, "Closed"),
    dateRangesEditor("Also closed on", place, "closed"),
    quiet(`Its id, which stays if you rename it, is ${place.id}.`),
    users.length > 0 && quiet(`To remove it, first give another place to ${listed(users)}.`),
  );
}

/** @type {(file: BusinessFile) => HTMLElement} */
function travelField(file) {
  const shown = { travel_minutes: file.rules?.travel_minutes };
  const { input } = controlsFor(shown, () => Object.assign(file, { rules: { ...file.rules, ...shown } }));
  return input("Minutes to travel between places", "travel_minutes", { type: "number", min: "0", placeholder: "0" });
}

/** @type {(file: BusinessFile) => Child[]} */
export function placesSection(file) {
  const { places = [], resources = [] } = file;
  const hasSeveral = places.length > 1;
  function onAdded() {
    file.places = places;
    if (places.length === 2) keepEveryoneAt(file, places[0]);
  }
  const resourceFields = resources.map((it) =>
    controlsFor(it).select(it.name, "place", placeChoices(file, "Any place")),
  );
  return [
    quiet(
      hasSeveral
        ? "Say who works where in each person’s hours, under Staff."
        : "Start with the place where everyone works now. Their hours stay there when you add a second.",
    ),
    ...places.map((place) => placeEntry(file, place)),
    addForm("Place", places, { address: "" }, onAdded),
    hasSeveral && travelField(file),
    hasSeveral &&
      resources.length > 0 &&
      h("fieldset", { key: "resources" }, h("legend", {}, "Where rooms and equipment are"), ...resourceFields),
  ];
}

/**
 * Puts all of someone's usual hours at one place, which spares choosing it for each day.
 * @type {(file: BusinessFile, person: Staff) => Child}
 */
export function allHoursAt(file, person) {
  /** @type {(event: Event) => void} */
  function onchange(event) {
    const id = enteredValue(event);
    if (id) setPlaces(usualWeeks(person), () => id);
    redraw();
  }
  const choices = options(placeChoices(file, "Choose a place"), "");
  return (file.places ?? []).length > 1 && field("Put all their usual hours at", h("select", { onchange }, ...choices));
}

/** @type {(file: BusinessFile, service: Service) => Child} */
export function sessionPlaces(file, { sessions = [] }) {
  if ((file.places ?? []).length < 2 || sessions.length === 0) return false;
  const choices = placeChoices(file, "Where the teacher works then");
  const fields = sessions.map((it) => controlsFor(it).select(describeSession(file, it), "place", choices));
  return h("fieldset", { key: "sessions" }, h("legend", {}, "Where its sessions are"), ...fields);
}
