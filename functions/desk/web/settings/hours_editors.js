// The editors for hours and dates. Those that are given several places ask at which each stretch is worked.

import { enteredValue, h } from "../lib/dom.js";
import { button, linkButton, options } from "../lib/elements.js";
import { controlsFor } from "../lib/fields.js";
import { today } from "../lib/state.js";
import { DAYS, joinStretch, splitStretch, stretchesOf } from "./business_file.js";
import { thenRedraw } from "./entries.js";

/** @typedef {import("./business_file.js").Place} Place */
/** @typedef {import("./business_file.js").Week} Week */

/** @type {(hours: Week[string]) => Week[string]} */
const hoursAsText = (hours) => (Array.isArray(hours) ? hours.join(", ") : hours);

/**
 * One day's stretches, each on a line with its place. `name` is the day's, and `keep` is given the stretches after each
 * edit.
 * @type {(name: string, hours: Week[string], places: Place[], keep: (stretches: string[]) => unknown) => HTMLElement}
 */
function placedDay(name, hours, places, keep) {
  const all = stretchesOf(hours);
  /** @type {Choice[]} */
  const choices = places.map((it) => [it.id, it.name]);
  const lines = all.map(splitStretch).map((stretch, n) => {
    /** @type {(half: keyof typeof stretch) => (event: Event) => void} */
    const store = (half) => (event) =>
      thenRedraw(() =>
        keep(all.with(n, joinStretch({ ...stretch, [half]: enteredValue(event).replaceAll("@", "") }))),
      )();
    const label = n ? `${name}, part ${n + 1}` : name;
    /** @type {Choice[]} */
    const unchosen = places.some(({ id }) => id === stretch.place) ? [] : [[stretch.place, "Choose a place"]];
    return h(
      "div",
      { className: "dates stretch" },
      h("input", {
        ariaLabel: `${label}, hours`,
        placeholder: "09:00-18:00",
        autocomplete: "off",
        oninput: store("times"),
        value: stretch.times,
      }),
      h(
        "select",
        { ariaLabel: `${label}, place`, onchange: store("place") },
        ...options([...unchosen, ...choices], stretch.place),
      ),
      button(
        "✕",
        thenRedraw(() => keep(all.toSpliced(n, 1))),
        { ariaLabel: `Remove the hours of ${label}` },
      ),
    );
  });
  const place = splitStretch(all.at(-1) ?? "").place || places[0].id;
  const add = thenRedraw(() => keep([...all, joinStretch({ times: "", place })]));
  return h(
    "div",
    { key: "day", className: "day" },
    h(
      "div",
      { className: "row" },
      h("span", { className: "quiet" }, all.length ? name : `${name}: off`),
      linkButton("Add hours", add, { className: "link end", ariaLabel: `Add hours on ${name}` }),
    ),
    ...lines,
  );
}

/** @type {(title: string, hours: Week, emptyLabel: string, places?: Place[]) => HTMLElement} */
export function weekEditor(title, hours, emptyLabel, places = []) {
  /** @type {(day: string) => (stretches: string[]) => unknown} */
  const keep = (day) => (stretches) => Object.assign(hours, { [day]: stretches.length ? stretches : undefined });
  const shown = Object.fromEntries(Object.entries(hours).map(([day, it]) => [day, hoursAsText(it)]));
  const { input } = controlsFor(shown, (day) => Object.assign(hours, { [day]: shown[day] }));
  return h(
    "fieldset",
    { key: title, className: "week" },
    h("legend", {}, title),
    ...Object.entries(DAYS).map(([day, name]) =>
      places.length > 1
        ? placedDay(name, hours[day], places, keep(day))
        : input(name, day, { placeholder: emptyLabel }),
    ),
  );
}

/** @type {(title: string, owner: Record<string, any>, name: "closed" | "time_off") => HTMLElement} */
export function dateRangesEditor(title, owner, name) {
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
 * @type {(owner: Record<string, any>, emptyLabel: string, places?: Place[]) => HTMLElement}
 */
export function specialHoursEditor(owner, emptyLabel, places = []) {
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
    const on = input("On", "date", { type: "date", required: true });
    if (places.length > 1) {
      const day = placedDay("That day", hours, places, (stretches) => keep(all.with(n, [date, stretches])));
      return h("div", { className: "day" }, h("div", { className: "dates" }, on, remove), day);
    }
    return h("div", { className: "dates" }, on, input("Hours", "hours", { placeholder: emptyLabel }), remove);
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
