// Building the page. Text only ever becomes text nodes, so nothing that a customer writes can become markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...present(children));
  return element;
}

/** @type {(children: Child[]) => (Node | string)[]} */
const present = (children) => children.flatMap((child) => (child ? [child] : []));

/**
 * Replaces what `parent` holds. The keyboard's focus stays on the element with the same id.
 * @type {(parent: Element, ...children: Child[]) => void}
 */
export function fill(parent, ...children) {
  const focused = parent.contains(document.activeElement) ? document.activeElement?.id : "";
  parent.replaceChildren(...present(children));
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

/** @type {(id: string) => HTMLElement} */
export function slot(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`The page has no #${id}`);
  return element;
}

/**
 * A button that ignores further presses until what it started is done.
 * @type {(label: string, action: () => unknown, properties?: Partial<HTMLButtonElement>) => HTMLButtonElement}
 */
export function button(label, action, properties = {}) {
  const element = h("button", { type: "button", ...properties }, label);
  element.onclick = async () => {
    if (element.ariaBusy) return;
    element.ariaBusy = "true";
    try {
      await action();
    } finally {
      element.ariaBusy = null;
    }
  };
  return element;
}

/** @type {(label: string, control: HTMLElement) => HTMLElement} */
export const field = (label, control) => h("label", { className: "field" }, h("span", {}, label), control);

/** @type {(choices: [string, string][], selected?: string) => HTMLOptionElement[]} */
export const options = (choices, selected) =>
  choices.map(([value, label]) => h("option", { value, selected: value === selected }, label));

/** @type {(text: string) => HTMLElement} */
export const quiet = (text) => h("p", { className: "quiet" }, text);

/** @type {(text: string) => HTMLElement} */
export const problem = (text) => h("p", { className: "notice bad", role: "alert" }, text);

/** @type {(code: string) => HTMLElement} */
export const badge = (code) => h("span", { className: `badge ${code}` }, words(code));

/** @type {Record<string, string>} */
const PLAINER = { pending_confirmation: "unconfirmed", no_show: "no-show", captured: "paid", none: "not paid" };

/** @type {(code: string) => string} */
export const words = (code) => PLAINER[code] ?? code.replaceAll("_", " ");

/** @type {(date: string, format?: Intl.DateTimeFormatOptions) => string} */
export const spoken = (date, format = { weekday: "short", day: "numeric", month: "short" }) =>
  new Date(`${date}T12:00Z`).toLocaleDateString("en-GB", { ...format, timeZone: "UTC" });

/** @type {(minute: number) => string} */
export const clock = (minute) =>
  [Math.floor(minute / 60), minute % 60].map((part) => String(part).padStart(2, "0")).join(":");

/** @type {(headings: string[], rows: Child[][]) => HTMLElement} */
export const table = (headings, rows) =>
  h(
    "table",
    {},
    h("thead", {}, h("tr", {}, ...headings.map((heading) => h("th", { scope: "col" }, heading)))),
    h("tbody", {}, ...rows.map((row) => h("tr", {}, ...row.map((cell) => h("td", {}, cell))))),
  );
