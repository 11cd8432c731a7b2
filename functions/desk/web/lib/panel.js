// The dialog at the side of the page, which shows the top one of a stack of panels. A panel's buttons are at the foot,
// so that a change in its content cannot move them.

import { h, update } from "./dom.js";
import { button } from "./elements.js";
import { saver } from "./saving.js";
import { redraw } from "./state.js";
import { clearSuccessToasts, confirmSaved, toast, toasts } from "./toasts.js";

const dialog = h("dialog", {
  onclose: () => dialog.open || closeAllPanels(),
  onkeydown(event) {
    if (event.key !== "Escape" || stack.length < 2) return;
    event.preventDefault();
    closeTopPanel();
  },
});
/**
 * The open panels, each with the element (or its id) that had the focus when the panel was opened.
 * @type {{panel: Panel, key: string, opener: string | Element | null}[]}
 */
let stack = [];
/**
 * The element, or its id, that gets the focus the next time the page is drawn.
 * @type {string | Element | null | undefined}
 */
let focusOn;
let drawnKey = "";

/** Opens the panels that link to one another. The page fills these in, because modules may not import in a circle. */
export const openers = {
  /** @type {(booking: Booking) => void} */
  booking() {},
  /** @type {(customer: CustomerKey) => void} */
  customer() {},
  /** @type {(bookingId: string) => void} */
  history() {},
};

/** @type {(panel: Panel) => void} */
export function openPanel(panel) {
  const focused = document.activeElement;
  stack.push({ panel, key: crypto.randomUUID(), opener: focused?.id || focused });
  clearSuccessToasts();
  panel.reload?.();
  redraw();
}

/** @type {(count: number) => void} */
function closeDownTo(count) {
  if (count < stack.length) focusOn = stack[count].opener;
  stack = stack.slice(0, count);
  stack.at(-1)?.panel.reload?.();
  redraw();
}

export const closeAllPanels = () => closeDownTo(0);
export const closeTopPanel = () => closeDownTo(stack.length - 1);
/** Points out an invalid field, and returns whether all are valid. The browser does this only for a submit button. */
export const checkOpenForm = () => dialog.querySelector("form")?.reportValidity();
export const reloadPanel = () => stack.at(-1)?.panel.reload?.();

/**
 * Makes a saver that closes `panel` on success. If the user has closed the panel meanwhile, a failure shows as a toast.
 * With `opensOnFailure` the panel starts closed, and a failure opens it unless another panel is open by then.
 * With `closesAll`, success also closes the panels that would stay open.
 * @type {(panel: () => Panel, how?: {onSaved?: (reply: object) => unknown, opensOnFailure?: boolean, closesAll?: boolean}) => ReturnType<typeof saver>}
 */
export function panelSaver(panel, { onSaved, opensOnFailure, closesAll } = {}) {
  const isShown = () => stack.at(-1)?.panel === panel();
  return saver(
    (done, reply) => {
      if (isShown()) closeDownTo(closesAll ? 0 : stack.findLastIndex((it) => it.panel.staysOpen) + 1);
      confirmSaved(done);
      onSaved?.(reply);
    },
    (why) => {
      if (opensOnFailure && stack.length === 0) openPanel(panel());
      if (isShown()) clearSuccessToasts();
      else toast(why, { isError: true, action: ["Open", () => openPanel(panel())] });
      opensOnFailure = false;
    },
  );
}

/** @type {(top: (typeof stack)[number]) => HTMLElement} */
function drawPanel({ panel, key }) {
  /** @type {(event: Event) => void} */
  const onsubmit = (event) => {
    event.preventDefault();
    panel.submit?.();
  };
  return h(
    "form",
    { key, className: "settling", onsubmit },
    h(
      "div",
      { className: "top" },
      stack.length > 1 && button("‹", closeTopPanel, { ariaLabel: "Back" }),
      h("h2", { id: "panel-title", tabIndex: -1 }, panel.title()),
      button("Close", closeAllPanels, { className: "end" }),
    ),
    h("div", { className: "body", tabIndex: 0, role: "group", ariaLabel: "Details" }, ...panel.body()),
    toasts(),
    h("div", { className: "outcome" }, ...(panel.outcome?.() ?? [])),
    h("div", { className: "buttons" }, ...(panel.buttons?.() ?? [])),
  );
}

/**
 * Draws `children` into `parent`, and the dialog over them. If the focused element goes, the focus moves to the panel's
 * title or the main area.
 * @type {(parent: HTMLElement, ...children: Child[]) => void}
 */
export function drawWithPanel(parent, ...children) {
  const before = document.activeElement;
  const top = stack.at(-1);
  update(parent, ...children, !top && toasts());
  update(dialog, top && drawPanel(top));
  dialog.ariaLabel = top?.panel.title() ?? null;
  if (top && !dialog.open) document.body.appendChild(dialog).showModal();
  if (!top && dialog.open) dialog.close();

  const isNew = top && top.key !== drawnKey && focusOn === undefined;
  const isLost = before !== document.body && document.activeElement === document.body;
  const wanted = isNew ? dialog.querySelector("[autofocus]") : (focusOn ?? (isLost && (before?.id || before)));
  drawnKey = top?.key ?? "";
  focusOn = undefined;
  if (wanted === false) return;
  const named = typeof wanted === "string" ? document.getElementById(wanted) : wanted;
  const fallback = top ? dialog.querySelector("h2") : document.querySelector("main");
  const target = named?.isConnected && named !== document.body ? named : fallback;
  if (target instanceof HTMLElement) target.focus({ preventScroll: !isNew });
}

// Ignore the second click of a double-click, which would land on whatever the first one brought up.
addEventListener(
  "click",
  (event) => {
    if (event.detail < 2 || (event.target instanceof Element && event.target.closest("label, .repeats"))) return;
    event.preventDefault();
    event.stopPropagation();
  },
  true,
);
