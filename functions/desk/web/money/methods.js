// How money was paid. Each method is a button that sends its form, so that naming one takes no further press.

import { button } from "../lib/elements.js";
import { controlsFor, submitButton } from "../lib/fields.js";
import { checkOpenForm } from "../lib/panel.js";
import { capitalised } from "../lib/words.js";

/** The method that spends a credit of a pack. */
export const PACK = "pack";
const USUAL = ["cash", "card"];
const STORAGE_KEY = "payment methods";
const MAX_REMEMBERED = 3;

/** The methods that were last typed on this device. */
const remembered = () => localStorage.getItem(STORAGE_KEY)?.split(",") ?? [];

/**
 * Gives a method a button on this device. Call it once the server has accepted the method.
 * @type {(method: string) => void}
 */
export function rememberMethod(method) {
  if ([PACK, ...USUAL, ...remembered()].includes(method)) return;
  localStorage.setItem(STORAGE_KEY, [...remembered(), method].slice(-MAX_REMEMBERED).join(","));
}

/**
 * The field and the buttons with which a form is sent. A method that is typed takes the place of the buttons.
 * @param {{isBusy: boolean, clearRefusal(): void}} saving
 * @param {(method: string) => unknown} send
 */
export function methodChoice(saving, send) {
  const draft = { method: "" };
  const typed = () => draft.method.trim().toLowerCase();
  /** @type {(method: string) => HTMLElement} */
  const methodButton = (method) =>
    button(capitalised(method), !saving.isBusy && (() => checkOpenForm() && send(method)), { className: "primary" });
  return {
    field: () => controlsFor(draft, saving.clearRefusal).input("Another method, such as Pix (optional)", "method"),
    buttons: () =>
      typed() ? [submitButton(`Paid by ${typed()}`, saving.isBusy)] : [...USUAL, ...remembered()].map(methodButton),
    submit: () => typed() && send(typed()),
  };
}
