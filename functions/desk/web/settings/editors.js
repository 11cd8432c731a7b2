// The editors for the business file. Each changes its own part of the draft in place, and leaves the rest alone.

import { h } from "../lib/dom.js";
import { button, linkButton, notice, pair, quiet, row } from "../lib/elements.js";
import { controlsFor } from "../lib/fields.js";
import { limits, redraw, state, today } from "../lib/state.js";

/**
 * @typedef {Record<string, string[] | string | undefined>} Week Hours by day. A day that has been edited is one text until it is saved.
 * @typedef {{id: string, name: string, minutes: number | string, price: number | string, [more: string]: any}} Service
 * @typedef {{id: string, name: string, services: string[], hours?: Week, rota?: {starts: string, weeks: Week[]}, time_off?: string[], [more: string]: any}} Staff
 * @typedef {{name: string, hours: Week, closed?: string[], services: Service[], staff: Staff[], [more: string]: any}} BusinessFile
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

/** @type {(change: () => unknown) => () => void} */
const thenRedraw = (change) => () => {
  change();
  redraw();
};

/** @type {(hours: Week[string]) => Week[string]} */
const hoursAsText = (hours) => (Array.isArray(hours) ? hours.join(", ") : hours);

/** @type {(title: string, hours: Week, emptyLabel: string) => HTMLElement} */
function weekEditor(title, hours, emptyLabel) {
  const shown = Object.fromEntries(Object.entries(hours).map(([day, it]) => [day, hoursAsText(it)]));
  const { input } = controlsFor(shown, (day) => Object.assign(hours, { [day]: shown[day] }));
  return h(
    "fieldset",
    { key: title, className: "week" },
    h("legend", {}, title),
    ...Object.entries(DAYS).map(([day, name]) => input(name, day, { placeholder: emptyLabel })),
  );
}

/** @type {(title: string, owner: Record<string, any>, name: "closed" | "time_off") => HTMLElement} */
function dateRangesEditor(title, owner, name) {
  /** @type {string[]} */
  const all = owner[name] ?? [];
  const lines = all.map((text, n) => {
    const [from, to = ""] = text.split("..").map((it) => it.trim());
    const span = { from, to };
    const { input } = controlsFor(span, () => all.splice(n, 1, span.to ? `${span.from}..${span.to}` : span.from));
    return h(
      "div",
      { className: "dates" },
      input("From", "from", { type: "date" }),
      input("To (optional)", "to", { type: "date" }),
      button(
        "✕",
        thenRedraw(() => all.splice(n, 1)),
        { ariaLabel: `Remove ${text}` },
      ),
    );
  });
  const add = thenRedraw(() => Object.assign(owner, { [name]: [...all, today()] }));
  return h("fieldset", { key: title }, h("legend", {}, title), ...lines, linkButton("Add dates", add));
}

/**
 * `emptyLabel` is shown for a date with no hours: "Closed" or "Off".
 * @type {(owner: Record<string, any>, emptyLabel: string) => HTMLElement}
 */
function specialHoursEditor(owner, emptyLabel) {
  const all = Object.entries(/** @type {Week} */ (owner.special_hours ?? {}));
  /** @type {(entries: typeof all) => unknown} */
  const keep = (entries) => Object.assign(owner, { special_hours: Object.fromEntries(entries) });
  const lines = all.map(([date, hours], n) => {
    const line = { date, hours: hoursAsText(hours) };
    // Ignore a date that another line has, as it would overwrite that line.
    const { input } = controlsFor(
      line,
      () => (line.date === date || !(line.date in owner.special_hours)) && keep(all.with(n, [line.date, line.hours])),
    );
    const remove = button(
      "✕",
      thenRedraw(() => keep(all.toSpliced(n, 1))),
      { ariaLabel: `Remove ${date}` },
    );
    return h(
      "div",
      { className: "dates" },
      input("On", "date", { type: "date", required: true }),
      input("Hours", "hours", { placeholder: emptyLabel }),
      remove,
    );
  });
  const add = thenRedraw(() => keep([...all, ["", ""]]));
  return h(
    "fieldset",
    { key: "special" },
    h("legend", {}, "Other hours on one date"),
    ...lines,
    linkButton("Add a date", add),
  );
}

/** @type {(file: BusinessFile) => Child[]} */
export function factsSection(file) {
  const { input, textArea } = controlsFor(file);
  return [
    input("Name", "name", { maxLength: limits().name_length }),
    input("Address", "address", { maxLength: limits().address_length }),
    input("Phone", "phone", { maxLength: limits().phone_length }),
    textArea("What agents tell callers: parking, access, policies", "about", limits().about_length),
  ];
}

/** @type {(file: BusinessFile) => Child[]} */
export const hoursSection = (file) => [
  quiet("Write a day like 09:00-12:30, 13:30-18:00."),
  weekEditor("Opening hours", file.hours, "Closed"),
  dateRangesEditor("Closed on", file, "closed"),
  specialHoursEditor(file, "Closed"),
];

const newNames = { Service: "", Person: "" };
/** The id of the service or person that was last added, whose entry is shown open. */
let lastAddedId = "";

/** @type {<T extends {id: string, name: string}>(kind: keyof typeof newNames, list: T[], rest: Omit<T, "id" | "name">) => HTMLElement} */
function addForm(kind, list, rest) {
  function add() {
    const name = newNames[kind].trim();
    const stem =
      name
        .normalize("NFD")
        .toLowerCase()
        .replace(/\p{M}/gu, "")
        .replace(/[^\p{L}\p{N}]+/gu, "-")
        .replace(/^-|-$/g, "")
        .slice(0, limits().id_length - "-999".length) || "new";
    lastAddedId = stem;
    for (let n = 2; list.some(({ id }) => id === lastAddedId); n++) lastAddedId = `${stem}-${n}`;
    list.push(/** @type {any} */ ({ id: lastAddedId, name, ...rest }));
    newNames[kind] = "";
  }
  /** @type {(event: Event) => void} */
  function onsubmit(event) {
    event.preventDefault();
    if (newNames[kind].trim()) thenRedraw(add)();
  }
  return h(
    "form",
    { key: "add", className: "toolbar", onsubmit },
    controlsFor(newNames).input(`A new ${kind.toLowerCase()}’s name`, kind, { maxLength: limits().name_length }),
    h("button", {}, "Add"),
  );
}

/** @type {(entry: {id: string, name: string}, remove: () => unknown, ...content: Child[]) => HTMLElement} */
const entry = ({ id, name }, remove, ...content) =>
  h(
    "details",
    { key: id, open: id === lastAddedId },
    h("summary", {}, name || id),
    h(
      "div",
      { className: "entry" },
      ...content,
      row(button(`Remove ${name}`, thenRedraw(remove), { className: "danger" })),
    ),
  );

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

/** @type {(file: BusinessFile) => Child[]} */
export const servicesSection = (file) => [
  ...file.services.map((service, n) => {
    const { input, textArea, checkbox } = controlsFor(service);
    function remove() {
      file.services.splice(n, 1);
      for (const person of file.staff) setOffered(person, service.id, false);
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
      own.length > 0 && quiet(`With a price or length of their own, which this does not change: ${own.join(", ")}.`),
      !file.staff.some((it) => it.services.includes(service.id)) && notice("No one offers it, so it cannot be booked."),
      textArea("Description", "description", limits().description_length),
      checkbox("We confirm each booking ourselves", "needs_confirmation"),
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
  if (rota)
    return [
      quiet(`Weeks take turns, from ${rota.starts}.`),
      ...rota.weeks.map((it, n) => weekEditor(`Week ${n + 1}`, it, "Off")),
    ];
  const box = { isTicked: !hours };
  if (hours) lastHours.set(person, hours);
  const toggle = () =>
    Object.assign(person, { hours: box.isTicked ? undefined : (lastHours.get(person) ?? structuredClone(file.hours)) });
  return [
    controlsFor(box, toggle).checkbox("Works whenever we are open", "isTicked"),
    hours && weekEditor("Hours", hours, "Off"),
  ];
}

/** @type {(file: BusinessFile) => Child[]} */
export const staffSection = (file) => [
  ...file.staff.map((person, n) =>
    entry(
      person,
      () => file.staff.splice(n, 1),
      controlsFor(person).input("Name", "name"),
      ...workingHours(file, person),
      dateRangesEditor("Leave", person, "time_off"),
      specialHoursEditor(person, "Off"),
      offerBoxes(
        "Services",
        file.services.map(({ id, name }) => [name, person, id]),
      ),
      controlsFor(person).textArea("Description", "description", limits().description_length),
    ),
  ),
  addForm("Person", file.staff, { services: [] }),
];
