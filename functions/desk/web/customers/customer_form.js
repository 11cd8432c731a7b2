// The form that adds a customer, or changes their record.

import { callAction } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { button, notice, pair, quiet, row } from "../lib/elements.js";
import { controlsFor, submitButton } from "../lib/fields.js";
import { closeTopPanel, openers, openPanel, panelSaver } from "../lib/panel.js";
import { reader } from "../lib/reader.js";
import { describeRefusal } from "../lib/refusals.js";
import { limits } from "../lib/state.js";
import { toast } from "../lib/toasts.js";
import { LANGUAGES, listed } from "../lib/words.js";
import { additionChange, DEPOSIT_CHOICES, draftOf, isUnchanged, recordChange } from "./customer_changes.js";
import { DEBOUNCE_MS } from "./customer_search.js";
import { openMerge } from "./merging.js";

/** @typedef {import("./customer_changes.js").CustomerDraft} CustomerDraft */

/**
 * Keeps track of who else is on the number that the form holds, which may not be the record's own.
 * @param {CustomerDraft} draft
 * @param {CustomerRecord} [record]
 */
function numberUsers(draft, record) {
  const typed = reader("customer");
  let timer = 0;
  const isOwn = () => draft.phone.trim() === (record?.phone ?? "");
  return {
    lookUp() {
      typed.clear();
      clearTimeout(timer);
      if (!isOwn() && draft.phone.trim())
        timer = setTimeout(() => typed.read({ customer_phone: draft.phone }), DEBOUNCE_MS);
    },
    /** @returns {string[]} */
    names() {
      const number = isOwn() ? record : typed.reply?.ok && typed.reply;
      const everyone = number ? [number, ...number.shares_number_with] : [];
      return everyone.filter((it) => it.customer_id && it.customer_id !== record?.customer_id).map((it) => it.name);
    },
  };
}

/** @type {(draft: CustomerDraft, others: string[]) => Child} */
function barNotice({ name, phone, barred }, others) {
  const names = [name.trim(), ...others].filter(Boolean);
  if (!barred || !phone.trim() || names.length === 0) return false;
  return h(
    "p",
    { key: "bar", className: "notice", role: "status" },
    `The bar is on the number, so it stops ${listed(names)}.`,
  );
}

/** @type {(oldPhone: string, newPhone: string) => Child} */
function newNumberNotice(oldPhone, newPhone) {
  if (!oldPhone || oldPhone === newPhone) return false;
  const text = newPhone
    ? "The new number takes this customer’s bookings, note and any bar."
    : "With no number, this customer gets no texts, and can reach their bookings only through staff.";
  const old = `${oldPhone} will no longer reach their bookings, and nor will links that were sent to it.`;
  return h("p", { key: "number", className: "notice", role: "status" }, `${text} ${old}`);
}

/** @type {(controls: ReturnType<typeof controlsFor<CustomerDraft>>) => Child[]} */
function furtherFields({ input, select, lines }) {
  return [
    input("Email", "email", { inputMode: "email" }),
    select("Language", "language", [["", "The business’s own"], ...LANGUAGES]),
    select("Deposits, when they book through an agent", "deposit", [
      ["", "By the business’s rule"],
      ...DEPOSIT_CHOICES,
    ]),
    lines(
      "Numbers that may act for them",
      "other_phones",
      "A carer’s or a work phone, one on each line. A caller from it can see, book, move and cancel this customer’s bookings.",
    ),
    lines("Spare numbers", "spare_phones", "One on each line. These are only for staff to search for and ring."),
    lines(
      "Other names",
      "other_names",
      "One on each line. A booking in such a name, on this number, is this customer’s.",
    ),
  ];
}

/**
 * With no record, the form adds a customer. `follow` is told the id under which the record goes on after a merge.
 * @type {(record?: CustomerRecord, follow?: (id: string) => void, prefilled?: Partial<CustomerDraft>) => void}
 */
export function openCustomerForm(record, follow, prefilled) {
  const id = record?.customer_id;
  const isOnlyANumber = !!record && !id;
  const was = draftOf(record);
  const draft = { ...was, ...prefilled };
  const saving = panelSaver(() => panel);
  const stored = reader("customer");
  const users = numberUsers(draft, record);
  const controls = controlsFor(draft, (name) => {
    saving.clearRefusal();
    if (name === "phone") users.lookUp();
  });
  const { input, textArea, checkbox } = controls;
  const reload = () => record && stored.read(id ? { customer_id: id } : { customer_phone: record.phone });
  const storedNote = () => draftOf(stored.reply?.ok ? stored.reply : record).note;

  /** @returns {Child[]} */
  const nameAndNumber = () => [
    pair(
      input("Name", "name", { required: true, maxLength: limits().name_length, autofocus: !record }),
      input("Phone (optional)", "phone", { type: "tel" }),
    ),
    newNumberNotice(was.phone, draft.phone.trim()),
    users.names().length > 0 && quiet(`Also on this number: ${listed(users.names())}.`),
  ];

  /** The way on from a name and number that are another customer's. */
  function sameCustomerChoice() {
    const refusal = saving.refusal();
    if (refusal?.reason !== "same_customer") return false;
    const { customer_id } = refusal.details;
    function openInstead() {
      closeTopPanel();
      openers.customer({ customer_id, name: draft.name });
    }
    return row(
      id
        ? button("Merge the two…", () => openMerge(customer_id, id, follow))
        : button("Open their record", openInstead),
    );
  }

  /** @type {Panel} */
  const panel = {
    title: () => (record ? `Edit: ${record.name || record.phone}` : "New customer"),
    reload,
    body: () => [
      ...(isOnlyANumber ? [] : nameAndNumber()),
      textArea("Note, which the customer never sees", "note", limits().customer_note_length),
      storedNote() !== draftOf(record).note && notice(`Someone else has changed the note to “${storedNote()}”.`),
      was.shared_note &&
        draft.phone.trim() === was.phone &&
        textArea("About everyone on this number", "shared_note", limits().customer_note_length),
      checkbox("Gets texts", "texts"),
      draft.phone.trim() && checkbox("Barred: agents will not book this number", "barred"),
      barNotice(draft, users.names()),
      ...(isOnlyANumber ? [] : furtherFields(controls)),
    ],
    outcome: () => [...saving.outcome(), sameCustomerChoice()],
    buttons: () => [submitButton(record ? "Save" : "Add", saving.isBusy)],
    async submit() {
      if (!record) return saving.send(additionChange({ ...draft }));
      if (isUnchanged(was, draft)) return closeTopPanel();
      await saving.send(recordChange(id, { ...was }, { ...draft }));
      if (saving.refusal()?.reason === "stale_note" && (await reload())) was.note = storedNote();
    },
  };
  users.lookUp();
  openPanel(panel);
}

/**
 * Opens a customer's form with a name and number that were typed elsewhere.
 * @type {(customer_id: string, prefilled: Pick<CustomerDraft, "name" | "phone">) => Promise<void>}
 */
export async function openCorrectedRecord(customer_id, prefilled) {
  const reply = await callAction("customer", { customer_id });
  if (reply.ok) openCustomerForm(reply, undefined, prefilled);
  else toast(describeRefusal(reply), { isError: true });
}
