// The lists of Settings, whose entries are services, people, places or packs: opening an entry, adding one and removing one.

import { h } from "../lib/dom.js";
import { button, row } from "../lib/elements.js";
import { controlsFor } from "../lib/fields.js";
import { limits, redraw } from "../lib/state.js";

/** @type {(change: () => unknown) => () => void} */
export const thenRedraw = (change) => () => {
  change();
  redraw();
};

const newNames = { Service: "", Person: "", Place: "", Pack: "" };
/** The id of the entry that was last added, which is shown open. */
let lastAddedId = "";

/** @type {<T extends {id: string, name: string}>(kind: keyof typeof newNames, list: T[], rest: Omit<T, "id" | "name">, onAdded?: () => unknown) => HTMLElement} */
export function addForm(kind, list, rest, onAdded) {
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
    onAdded?.();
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

/**
 * Without `remove`, the entry's button for that is disabled.
 * @type {(entry: {id: string, name: string}, remove: (() => unknown) | false, ...content: Child[]) => HTMLElement}
 */
export const entry = ({ id, name }, remove, ...content) =>
  h(
    "details",
    { key: id, open: id === lastAddedId },
    h("summary", {}, name || id),
    h(
      "div",
      { className: "entry" },
      ...content,
      row(button(`Remove ${name}`, remove && thenRedraw(remove), { className: "danger" })),
    ),
  );
