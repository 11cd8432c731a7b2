// The editors for the business file. Each changes its own part of the draft in place, and leaves the rest alone.

import { h } from "../lib/dom.js";
import { linkButton, notice, pair, quiet, row } from "../lib/elements.js";
import { controlsFor } from "../lib/fields.js";
import { limits, state } from "../lib/state.js";
import { capitalised } from "../lib/words.js";
import { OFFERS } from "./business_file.js";
import { addForm, entry } from "./entries.js";
import { dateRangesEditor, specialHoursEditor, weekEditor } from "./hours_editors.js";
import { setCovered } from "./money_editor.js";
import { allHoursAt, sessionPlaces, usualHoursAt } from "./places_editor.js";

/** @typedef {import("./business_file.js").BusinessFile} BusinessFile */
/** @typedef {import("./business_file.js").Service} Service */
/** @typedef {import("./business_file.js").Staff} Staff */
/** @typedef {import("./business_file.js").Week} Week */

/** @type {(file: BusinessFile, showPlaces: () => unknown) => Child[]} */
export function factsSection(file, showPlaces) {
  const { input, textArea } = controlsFor(file);
  return [
    input("Name", "name", { maxLength: limits().name_length }),
    input("Address", "address", { maxLength: limits().address_length }),
    input("Phone", "phone", { maxLength: limits().phone_length }),
    textArea("What agents tell callers: parking, access, policies", "about", limits().about_length),
    !file.places?.length && linkButton("We work at more than one place", showPlaces),
  ];
}

/** @type {(file: BusinessFile) => Child[]} */
export const hoursSection = (file) => [
  quiet("Write a day like 09:00-12:30, 13:30-18:00."),
  weekEditor("Opening hours", file.hours, "Closed"),
  dateRangesEditor("Closed on", file, "closed"),
  specialHoursEditor(file, "Closed"),
];

/**
 * Each person's services as they were before any box was ticked or unticked.
 * @type {WeakMap<Staff, string[]>}
 */
const originalServices = new WeakMap();

/**
 * Unticking a service and ticking it again changes nothing. It goes back to its place in the list, and the person's own
 * price for it stays in the draft until the file is saved without that service.
 * @type {(person: Staff, serviceId: string, offers: boolean) => void}
 */
function setOffered(person, serviceId, offers) {
  const first = originalServices.get(person) ?? person.services;
  originalServices.set(person, first);
  const offered = [...person.services.filter((id) => id !== serviceId), ...(offers ? [serviceId] : [])];
  person.services = [...new Set([...first.filter((id) => offered.includes(id)), ...offered])];
}

/** @type {(title: string, choices: [name: string, person: Staff, serviceId: string][]) => HTMLElement} */
function offerBoxes(title, choices) {
  const boxes = choices.map(([name, person, id]) => {
    const box = { isTicked: person.services.includes(id) };
    return controlsFor(box, () => setOffered(person, id, box.isTicked)).checkbox(name, "isTicked");
  });
  return h("fieldset", { key: title }, h("legend", {}, title), row(...boxes));
}

/**
 * What agents may sell of a service. A setting that goes back to its default leaves the file.
 * @type {(service: Service) => Child[]}
 */
function sellingFields(service) {
  const shown = { offer: service.offer ?? "alone" };
  const keep = () => Object.assign(service, { offer: shown.offer === "alone" ? undefined : shown.offer });
  /** @type {Choice[]} */
  const offers = Object.entries(OFFERS).map(([offer, words]) => [offer, capitalised(words)]);
  return [
    controlsFor(shown, keep).select("Agents may book it", "offer", offers),
    controlsFor(service).input("What to ask when booking it (optional)", "ask", {
      maxLength: limits().description_length,
      placeholder: "Date of birth and insurer.",
    }),
  ];
}

/** @type {(file: BusinessFile) => Child[]} */
export const servicesSection = (file) => [
  ...file.services.map((service, n) => {
    const { input, textArea, checkbox } = controlsFor(service);
    function remove() {
      file.services.splice(n, 1);
      for (const person of file.staff) setOffered(person, service.id, false);
      for (const pack of file.packs ?? []) setCovered(pack, service.id, false);
    }
    const own = file.staff
      .filter((it) => it.services.includes(service.id) && it.overrides?.[service.id])
      .map((it) => it.name);
    return entry(
      service,
      remove,
      pair(input("Name", "name"), input(`Price, in ${state.diary?.currency}`, "price", { inputMode: "decimal" })),
      pair(
        input("Minutes", "minutes", { type: "number", min: "1" }),
        input("Clean-up minutes", "cleanup_minutes", { type: "number", min: "0" }),
      ),
      checkbox("Quote it as “from”, since it may cost more", "price_from"),
      own.length > 0 && quiet(`With a price or length of their own, which this does not change: ${own.join(", ")}.`),
      !file.staff.some((it) => it.services.includes(service.id)) && notice("No one offers it, so it cannot be booked."),
      input("Deposit, as an amount or a percentage (optional)", "deposit", { placeholder: "50, or 30%" }),
      textArea("Description", "description", limits().description_length),
      checkbox("We confirm each booking ourselves", "needs_confirmation"),
      ...sellingFields(service),
      sessionPlaces(file, service),
      offerBoxes(
        "Offered by",
        file.staff.map((person) => [person.name, person, service.id]),
      ),
    );
  }),
  addForm("Service", file.services, { minutes: 60, price: "" }),
];

/**
 * Each person's own hours, kept in case "Works whenever we are open" is ticked by mistake.
 * @type {WeakMap<Staff, Week>}
 */
const lastHours = new WeakMap();

/** @type {(file: BusinessFile, person: Staff) => Child[]} */
function workingHours(file, person) {
  const { rota, hours } = person;
  const { places = [] } = file;
  if (rota)
    return [
      quiet(`Weeks take turns, from ${rota.starts}.`),
      allHoursAt(file, person),
      ...rota.weeks.map((it, n) => weekEditor(`Week ${n + 1}`, it, "Off", places)),
    ];
  const box = { isTicked: !hours };
  if (hours) lastHours.set(person, hours);
  const toggle = () =>
    Object.assign(person, { hours: box.isTicked ? undefined : (lastHours.get(person) ?? usualHoursAt(file)) });
  return [
    // With several places, only hours of their own can say where someone works.
    (places.length < 2 || !hours) && controlsFor(box, toggle).checkbox("Works whenever we are open", "isTicked"),
    hours && allHoursAt(file, person),
    hours && weekEditor("Hours", hours, "Off", places),
  ];
}

/** @type {(person: Staff) => HTMLElement} */
function newCustomersBox(person) {
  const box = { isTicked: person.new_customers ?? true };
  const keep = () => Object.assign(person, { new_customers: box.isTicked ? undefined : false });
  return controlsFor(box, keep).checkbox("Takes new customers", "isTicked");
}

/** @type {(file: BusinessFile) => Child[]} */
export const staffSection = (file) => [
  ...file.staff.map((person, n) =>
    entry(
      person,
      () => file.staff.splice(n, 1),
      controlsFor(person).input("Name", "name"),
      newCustomersBox(person),
      ...workingHours(file, person),
      dateRangesEditor("Leave", person, "time_off"),
      specialHoursEditor(person, "Off", file.places),
      offerBoxes(
        "Services",
        file.services.map(({ id, name }) => [name, person, id]),
      ),
      controlsFor(person).textArea("Description", "description", limits().description_length),
    ),
  ),
  addForm("Person", file.staff, { services: [], ...((file.places ?? []).length > 1 && { hours: {} }) }),
];
