// The small elements that every view is made of.

import { h } from "./dom.js";
import { codeLabel } from "./words.js";

/**
 * A button without an action is disabled, but keeps its place and can keep the focus.
 * @type {(label: string, action: (() => unknown) | false | undefined, properties?: Properties<HTMLButtonElement>) => HTMLButtonElement}
 */
export const button = (label, action, properties = {}) =>
  h(
    "button",
    {
      type: "button",
      key: label,
      ariaDisabled: String(!action),
      onclick: () => typeof action === "function" && action(),
      ...properties,
    },
    label,
  );

/** @type {(label: string, action: () => unknown, properties?: Properties<HTMLButtonElement>) => HTMLButtonElement} */
export const linkButton = (label, action, properties = {}) =>
  button(label, action, { className: "link", ...properties });

/** @type {(label: string, control: HTMLElement, className?: string) => HTMLElement} */
export const field = (label, control, className = "") =>
  h("label", { className: `field ${className}`, key: label }, h("span", {}, label), control);

/** @type {(choices: Choice[], selected?: string) => HTMLOptionElement[]} */
export const options = (choices, selected) =>
  choices.map(([value, label]) => h("option", { key: value, value, selected: value === selected }, label));

/** @type {(...children: Child[]) => HTMLElement} */
export const row = (...children) => h("div", { className: "row" }, ...children);

/**
 * Two form fields side by side.
 * @type {(...children: Child[]) => HTMLElement}
 */
export const pair = (...children) => h("div", { className: "fields" }, ...children);

/**
 * A paragraph of secondary text.
 * @type {(...text: Child[]) => HTMLElement}
 */
export const quiet = (...text) => h("p", { className: "quiet" }, ...text);

/** @type {(text: string) => HTMLElement} */
export const notice = (text) => h("p", { key: "notice", className: "notice", role: "status" }, text);

/** @type {(text: string) => HTMLElement} */
export const errorNotice = (text) => h("p", { key: "problem", className: "notice bad", role: "alert" }, text);

/** @type {(code: string, text?: string) => HTMLElement} */
export const badge = (code, text = codeLabel(code)) => h("span", { className: `badge ${code}` }, text);

/**
 * The mark of a customer who has a note. It goes before the name, where a narrow card cannot cut it off.
 * @type {(label: string | undefined) => Child}
 */
export const noteMark = (label) => label && h("span", { className: "note-mark", role: "img", ariaLabel: label });

/** @type {(phone: string | null, isVerified?: boolean) => HTMLElement} */
export const phoneLink = (phone, isVerified = true) =>
  h("span", {}, phone ? h("a", { href: `tel:${phone}` }, phone) : "No number", !isVerified && " (not verified)");

/**
 * A list of terms and their values. It leaves out a term that has no value.
 * @type {(entries: [term: string, value: Child][]) => Child}
 */
export function definitions(entries) {
  const items = entries.flatMap(([key, value]) => (value ? [h("dt", { key }, key), h("dd", { key }, value)] : []));
  return items.length > 0 && h("dl", {}, ...items);
}

/** @type {(label: string, headings: string[], rows: Child[][]) => HTMLElement} */
export const table = (label, headings, rows) =>
  h(
    "div",
    { key: label, className: "sheet", role: "region", ariaLabel: label, tabIndex: 0 },
    h(
      "table",
      {},
      h("thead", {}, h("tr", {}, ...headings.map((heading) => h("th", { scope: "col" }, heading)))),
      h("tbody", {}, ...rows.map((cells) => h("tr", {}, ...cells.map((cell) => h("td", {}, cell))))),
    ),
  );
