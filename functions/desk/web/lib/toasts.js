// Toasts, which say what was or was not done, and offer Undo where there is one.

import { h } from "./dom.js";
import { button, linkButton } from "./elements.js";
import { saver } from "./saving.js";
import { redraw, state } from "./state.js";

/** How long a plain success stays. An error, or a success with notes, stays until it is dismissed. */
const SUCCESS_MS = 20_000;

/** @typedef {{key: string, text: string, notes: string[], isError?: boolean, link?: Link | false, action?: [string, () => unknown]}} Toast */

/** @type {Toast[]} */
let shown = [];

/** @type {(toast: Toast) => boolean} */
const staysUntilDismissed = (it) => !!it.isError || it.notes.length > 0;

export function clearSuccessToasts() {
  shown = shown.filter(staysUntilDismissed);
}

/** @type {(toast: Toast) => void} */
function dismiss(toast) {
  shown = shown.filter((it) => it !== toast);
  redraw();
}

/** @type {(text: string, more?: Partial<Toast>) => void} */
export function toast(text, more = {}) {
  const added = { key: crypto.randomUUID(), text, notes: [], ...more };
  shown = [added, ...shown.filter(staysUntilDismissed)];
  if (!staysUntilDismissed(added)) setTimeout(() => dismiss(added), SUCCESS_MS);
  redraw();
}

/** @type {(done: Confirmation) => void} */
export const confirmSaved = ({ text, notes, undo, link }) =>
  toast(text, { notes, link, action: undo ? ["Undo", () => saveWithoutForm(undo)] : undefined });

/**
 * Sends a change that has no form to show its outcome in, such as an Undo.
 * @type {(change: AnyChange) => Promise<void>}
 */
export function saveWithoutForm(change) {
  const saving = saver(confirmSaved, (why) => {
    const again = saving.refusal()?.error === "unavailable" && (() => saving.send(change));
    toast(why, { isError: true, action: again ? ["Try again", again] : undefined });
  });
  return saving.send(change);
}

export function toasts() {
  /** @type {(toast: Toast) => HTMLElement} */
  function drawToast(it) {
    const { key, text, notes, isError, link, action } = it;
    const act = () => {
      dismiss(it);
      action?.[1]();
    };
    return h(
      "div",
      { key, className: `toast settling ${isError ? "bad" : ""}` },
      h(
        "div",
        { role: isError || notes.length ? "alert" : "status" },
        h("p", {}, text),
        ...notes.map((note) => h("p", { className: "note" }, note)),
        link && linkButton(...link),
      ),
      action && button(action[0], act),
      button("✕", () => dismiss(it), { ariaLabel: "Dismiss" }),
    );
  }
  const trouble =
    state.connectionProblem &&
    h(
      "div",
      { key: "trouble", className: "toast bad", role: "alert" },
      `${state.connectionProblem} What is shown may be out of date.`,
    );
  return h("section", { id: "toasts", ariaLabel: "Notices" }, ...shown.map(drawToast), trouble);
}
