// Controls that keep what is entered in a draft, from which they are drawn again.

import { isAfterMidnight } from "../diary/timeline.js";
import { h } from "./dom.js";
import { field, linkButton, options, pair } from "./elements.js";
import { redraw, state } from "./state.js";
import { addDays, formatDate } from "./words.js";

const MAX_SERVICES = 8;

/**
 * @template {Record<string, any>} Draft
 * @param {Draft} draft
 * @param {(name: keyof Draft) => unknown} [onChange]
 */
export function controlsFor(draft, onChange) {
  /** @type {(name: keyof Draft, read?: "value" | "checked") => (event: Event) => void} */
  const storeIn =
    (name, read = "value") =>
    ({ currentTarget }) => {
      Object.assign(draft, { [name]: Reflect.get(currentTarget ?? {}, read) });
      onChange?.(name);
      redraw();
    };
  return {
    /** @type {(label: string, name: keyof Draft, properties?: Properties<HTMLInputElement>) => HTMLElement} */
    input: (label, name, properties = {}) =>
      field(
        label,
        h("input", { autocomplete: "off", oninput: storeIn(name), ...properties, value: String(draft[name] ?? "") }),
      ),
    /** @type {(label: string, name: keyof Draft, maxLength: number) => HTMLElement} */
    textArea: (label, name, maxLength) =>
      field(label, h("textarea", { rows: 3, maxLength, oninput: storeIn(name), value: draft[name] ?? "" })),
    /** @type {(label: string, name: keyof Draft, choices: Choice[]) => HTMLElement} */
    select: (label, name, choices) =>
      field(label, h("select", { onchange: storeIn(name) }, ...options(choices, draft[name]))),
    /** @type {(label: string, name: keyof Draft) => HTMLElement} */
    checkbox: (label, name) =>
      h(
        "label",
        { key: label, className: "check" },
        h("input", { type: "checkbox", onchange: storeIn(name, "checked"), checked: !!draft[name] }),
        label,
      ),
  };
}

/** @type {(label: string, isBusy: boolean, className?: string) => HTMLElement} */
export const submitButton = (label, isBusy, className = "primary") =>
  h("button", { key: label, className, ariaDisabled: String(isBusy) }, label);

/** @type {(serviceId?: string) => Choice[]} */
export function staffChoices(serviceId) {
  const qualified = state.diary?.services.find(({ id }) => id === serviceId)?.staff;
  return (state.diary?.team ?? [])
    .filter(({ id }) => qualified?.includes(id) ?? true)
    .map(({ id, name }) => [id, name]);
}

/** @typedef {{services: string[], staff: string}} ServicesDraft `staff` may name one person for each service, as "ana + bia". */

/**
 * `none` is what no one's being chosen is called.
 * @type {(draft: ServicesDraft, none: string, onChange?: () => unknown) => Child[]}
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
    draft.services.length < MAX_SERVICES && linkButton("Add a service", add),
  ];
}

/** @typedef {{date: string, time: string, page?: Api.Page}} TimeDraft `page` is the one that it was begun from. */

/**
 * On a page whose night runs past midnight, a time of that night goes with the next date, in plain view.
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
