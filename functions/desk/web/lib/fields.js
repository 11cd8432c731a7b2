// Form controls that store what is entered in a draft object, and are drawn again from that draft.

import { h } from "./dom.js";
import { field, options } from "./elements.js";
import { redraw, state } from "./state.js";

/**
 * Gives the controls for one draft. For example, `controlsFor(draft).input("Name", "name")` edits `draft.name`.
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
    /**
     * A list with one item on each line, and a hint that says what the list is for.
     * @type {(label: string, name: keyof Draft, hint: string) => HTMLElement}
     */
    lines(label, name, hint) {
      const rows = draft[name].split("\n").length;
      const control = field(label, h("textarea", { rows, oninput: storeIn(name), value: draft[name] }));
      control.append(h("small", { className: "quiet" }, hint));
      return control;
    },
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

/**
 * The staff whose diaries the user can reach. With `serviceId`, only those who offer that service.
 * @type {(serviceId?: string) => Choice[]}
 */
export function staffChoices(serviceId) {
  const qualified = state.diary?.services.find(({ id }) => id === serviceId)?.staff;
  return (state.diary?.team ?? [])
    .filter(({ id }) => qualified?.includes(id) ?? true)
    .map(({ id, name }) => [id, name]);
}
