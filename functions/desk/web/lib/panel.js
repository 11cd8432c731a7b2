// The dialog at the side. Its buttons stand at the foot, where nothing that it shows can move them.

import { h, update } from "./dom.js";
import { button } from "./elements.js";
import { saver } from "./saving.js";
import { redraw } from "./state.js";
import { clearGoodNews, sayDone, toast, toasts } from "./toasts.js";

const dialog = h("dialog", {
  onclose: () => dialog.open || closeAll(),
  onkeydown(event) {
    if (event.key !== "Escape" || stack.length < 2) return;
    event.preventDefault();
    back();
  },
});
/** Each with what had the focus when it was opened. @type {{panel: Panel, key: string, opener: string | Element | null}[]} */
let stack = [];
/** Where the focus goes at the next drawing. @type {string | Element | null | undefined} */
let focusOn;
let drawnKey = "";

/** How the panels reach one another, as modules may not import in a circle. */
export const links = {
  /** @type {(booking: Booking) => void} */
  booking() {},
  /** @type {(name: string, phone: string | null) => void} */
  customer() {},
  /** @type {(bookingId: string) => void} */
  history() {},
};

/** @type {(panel: Panel) => void} */
export function open(panel) {
  const focused = document.activeElement;
  stack.push({ panel, key: crypto.randomUUID(), opener: focused?.id || focused });
  clearGoodNews();
  panel.follow?.();
  redraw();
}

/** @type {(count: number) => void} */
function keepOnly(count) {
  if (count < stack.length) focusOn = stack[count].opener;
  stack = stack.slice(0, count);
  stack.at(-1)?.panel.follow?.();
  redraw();
}

export const closeAll = () => keepOnly(0);
export const back = () => keepOnly(stack.length - 1);
export const followPanel = () => stack.at(-1)?.panel.follow?.();

/**
 * Saves for a panel, which then closes. If it has been closed meanwhile, a failure is said all the same.
 * One that `isUnopened` opens for a failure, unless another is open by then.
 * @type {(panel: () => Panel, how?: {after?: (reply: object) => unknown, isUnopened?: boolean}) => ReturnType<typeof saver>}
 */
export function panelSaver(panel, { after, isUnopened } = {}) {
  const isShown = () => stack.at(-1)?.panel === panel();
  return saver(
    (done, reply) => {
      if (isShown()) keepOnly(stack.findLastIndex((it) => it.panel.stays) + 1);
      sayDone(done);
      after?.(reply);
    },
    (why) => {
      if (isUnopened && stack.length === 0) open(panel());
      if (isShown()) clearGoodNews();
      else toast(why, { isBad: true, offer: ["Open", () => open(panel())] });
      isUnopened = false;
    },
  );
}

/** @type {(top: (typeof stack)[number]) => HTMLElement} */
function drawn({ panel, key }) {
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
      stack.length > 1 && button("‹", back, { ariaLabel: "Back" }),
      h("h2", { id: "panel-title", tabIndex: -1 }, panel.title()),
      button("Close", closeAll, { className: "end" }),
    ),
    h("div", { className: "body", tabIndex: 0, role: "group", ariaLabel: "Details" }, ...panel.body()),
    toasts(),
    h("div", { className: "outcome" }, ...(panel.outcome?.() ?? [])),
    h("div", { className: "buttons" }, ...(panel.buttons?.() ?? [])),
  );
}

/**
 * Draws `children` into `parent`, and the dialog over them. The focus never drops to the page.
 * @type {(parent: HTMLElement, ...children: Child[]) => void}
 */
export function drawWithPanel(parent, ...children) {
  const before = document.activeElement;
  const top = stack.at(-1);
  update(parent, ...children, !top && toasts());
  update(dialog, top && drawn(top));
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

// The second press of a double-click would land on whatever the first one brought.
addEventListener(
  "click",
  (event) => {
    if (event.detail < 2 || (event.target instanceof Element && event.target.closest("label, .repeats"))) return;
    event.preventDefault();
    event.stopPropagation();
  },
  true,
);
