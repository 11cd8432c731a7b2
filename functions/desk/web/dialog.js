// A modal dialog whose buttons are staff actions.

import { staff } from "./api.js";
import { button, fill, h, problem, quiet, spoken } from "./dom.js";

/**
 * @param {string} title
 * @param {() => unknown} after Called once the diary is known to have changed.
 */
export function dialog(title, after) {
  const [form, outcome] = [h("form"), h("div", { className: "outcome" })];
  const close = () => element.close();
  form.onsubmit = (event) => event.preventDefault();
  const element = h("dialog", { ariaLabel: title, onclose: () => element.remove() }, form);
  /** The same for a repeat of the same action, so that a second press after a lost reply does nothing twice. */
  const opened = crypto.randomUUID();

  /** @type {(action: string, fields: object) => Promise<void>} */
  async function act(action, fields) {
    const idempotency_key = `${opened} ${action} ${JSON.stringify(fields).slice(0, 800)}`;
    /** @type {Reply<Warned & {conflicting?: Flagged[], clashes?: {date: string, message: string}[]}>} */
    const reply = await staff(action, { ...fields, idempotency_key });
    if (!reply.ok) {
      const free = reply.alternatives?.map(({ date, time, staff }) => `${spoken(date)} ${time} with ${staff}`);
      fill(outcome, problem(reply.message), free?.[0] && quiet(`Free nearby: ${free.join("; ")}.`));
      // What is behind the dialog is out of date too.
      if (reply.error === "stale_request") await after();
      return;
    }
    /** @type {(flagged: Flagged) => string} */
    const inTheWay = ({ booking: { customer, phone, start } }) =>
      `${customer}${phone ? `, ${phone},` : ""} is booked at ${start}. That was kept, and waits for you.`;
    const kept = reply.conflicting?.map(inTheWay) ?? [];
    const missed = reply.clashes?.map(({ date, message }) => `${spoken(date)} was not booked. ${message}`) ?? [];
    const warned = reply.warnings?.map(({ message }) => message) ?? [];
    const notices = [...warned, ...kept, ...missed].map((text) => h("p", { className: "notice", role: "alert" }, text));
    if (notices.length) show(["Done, but:", ...notices], []);
    else close();
    await after();
  }

  /** @type {(body: Child[], buttons: Child[]) => void} */
  function show(body, buttons) {
    const row = h("div", { className: "row" }, ...buttons, button("Close", close, { className: "end" }));
    fill(outcome);
    fill(form, h("h2", {}, title), ...body, outcome, row);
    if (!element.open) document.body.appendChild(element).showModal();
    else form.querySelector("button")?.focus();
  }

  /**
   * Shows a form whose named controls, through `fields`, make the fields of `action`.
   * @type {(controls: Child[], label: string, action: string, fields?: (entered: Record<string, FormDataEntryValue>) => object) => void}
   */
  function ask(controls, label, action, fields) {
    const submit = h("button", { className: "primary" }, label);
    form.onsubmit = async (event) => {
      event.preventDefault();
      if (submit.ariaBusy) return;
      submit.ariaBusy = "true";
      const entered = Object.fromEntries(new FormData(form));
      await act(action, fields?.(entered) ?? entered);
      submit.ariaBusy = null;
    };
    show([h("div", { className: "fields" }, ...controls)], [submit]);
    /** @type {HTMLElement | null} */ (form.querySelector("input, select"))?.focus();
  }
  return { act, show, ask, close };
}
