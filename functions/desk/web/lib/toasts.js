// Saying what was done, or was not, with Undo where there is one.

import { h } from "./dom.js";
import { button } from "./elements.js";
import { saver } from "./saving.js";
import { redraw, state } from "./state.js";

/** How long plain good news stays. Anything else stays until it is dismissed. */
const LASTS_MS = 20_000;

/** @typedef {{key: string, text: string, notes: string[], isBad?: boolean, offer?: [string, () => unknown]}} Toast */

/** @type {Toast[]} */
let shown = [];

/** @type {(toast: Toast) => boolean} */
const stays = (it) => !!it.isBad || it.notes.length > 0;

export function clearGoodNews() {
  shown = shown.filter(stays);
}

/** @type {(toast: Toast) => void} */
function dismiss(toast) {
  shown = shown.filter((it) => it !== toast);
  redraw();
}

/** @type {(text: string, more?: Partial<Toast>) => void} */
export function toast(text, more = {}) {
  const made = { key: crypto.randomUUID(), text, notes: [], ...more };
  shown = [made, ...shown.filter(stays)];
  if (!stays(made)) setTimeout(() => dismiss(made), LASTS_MS);
  redraw();
}

/** @type {(done: Done) => void} */
export const sayDone = ({ said, notes, undo }) =>
  toast(said, { notes, offer: undo ? ["Undo", () => saveAlone(undo)] : undefined });

/**
 * For a change that has no form of its own.
 * @type {(change: AnyChange) => Promise<void>}
 */
function saveAlone(change) {
  const saving = saver(sayDone, (why) => {
    const again = saving.refusal()?.error === "unavailable" && (() => saving.send(change));
    toast(why, { isBad: true, offer: again ? ["Try again", again] : undefined });
  });
  return saving.send(change);
}

export function toasts() {
  /** @type {(toast: Toast) => HTMLElement} */
  function one(it) {
    const { key, text, notes, isBad, offer } = it;
    const take = () => {
      dismiss(it);
      offer?.[1]();
    };
    return h(
      "div",
      { key, className: `toast settling ${isBad ? "bad" : ""}` },
      h(
        "div",
        { role: isBad || notes.length ? "alert" : "status" },
        h("p", {}, text),
        ...notes.map((note) => h("p", { className: "note" }, note)),
      ),
      offer && button(offer[0], take),
      button("✕", () => dismiss(it), { ariaLabel: "Dismiss" }),
    );
  }
  const trouble =
    state.trouble &&
    h(
      "div",
      { key: "trouble", className: "toast bad", role: "alert" },
      `${state.trouble} What is shown may be out of date.`,
    );
  return h("section", { id: "toasts", ariaLabel: "Notices" }, ...shown.map(one), trouble);
}
