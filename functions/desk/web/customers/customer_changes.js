// The changes to a customer's record, each with its confirmation and its Undo.

import { counted, listed } from "../lib/words.js";

/** @typedef {ReturnType<typeof draftOf>} CustomerDraft */

const LISTS = /** @type {const} */ (["other_phones", "spare_phones", "other_names"]);

/** @type {Choice[]} */
export const DEPOSIT_CHOICES = [
  ["always", "Always asked"],
  ["never", "Never asked"],
];

/**
 * A record as its form holds it, with each list as lines of text. With no record, it is a new customer's.
 * @param {CustomerRecord} [record]
 */
export const draftOf = (record) => ({
  name: record?.name ?? "",
  phone: record?.phone ?? "",
  note: record?.note ?? "",
  shared_note: record?.shared_note ?? "",
  barred: record?.barred ?? false,
  texts: record?.texts ?? true,
  email: record?.email ?? "",
  language: String(record?.language ?? ""),
  deposit: record?.deposit ?? "",
  other_phones: record?.other_phones.join("\n") ?? "",
  spare_phones: record?.spare_phones?.join("\n") ?? "",
  other_names: record?.other_names?.join("\n") ?? "",
});

/** @type {(text: string) => string[]} */
const linesOf = (text) => text.split("\n").flatMap((line) => line.trim() || []);

/**
 * Only the fields that differ are sent, so that nothing a colleague has changed meanwhile is overwritten.
 * @type {(from: CustomerDraft, to: CustomerDraft) => Fields<"set_customer">}
 */
function changedFields(from, to) {
  const phone = to.phone.trim();
  return {
    ...(to.name !== from.name && { customer_name: to.name }),
    ...(phone !== from.phone && (phone ? { customer_phone: phone } : { no_phone: true })),
    ...(to.note !== from.note && { note: to.note }),
    ...(phone === from.phone && to.shared_note !== from.shared_note && { shared_note: to.shared_note }),
    ...(phone && to.barred !== from.barred && { barred: to.barred }),
    ...(to.texts !== from.texts && { texts: to.texts }),
    ...(to.email !== from.email && { email: to.email }),
    ...(to.language !== from.language && { language: to.language }),
    ...(to.deposit !== from.deposit && { deposit: to.deposit }),
    ...Object.fromEntries(LISTS.filter((list) => to[list] !== from[list]).map((list) => [list, linesOf(to[list])])),
  };
}

/** @type {(from: CustomerDraft, to: CustomerDraft) => boolean} */
export const isUnchanged = (from, to) => Object.keys(changedFields(from, to)).length === 0;

/** @type {(wasBarred: boolean, reply: Result<"set_customer">) => string} */
function describeBar(wasBarred, { barred, customers }) {
  if (barred === wasBarred) return "";
  const names = customers.flatMap(({ name }) => name || []);
  return ` The number is ${barred ? "barred" : "no longer barred"}${names.length > 1 ? `, for ${listed(names)}` : ""}.`;
}

/** @type {(reply: Result<"set_customer">) => string} */
const describeMoved = ({ moved }) => (moved ? ` ${counted(moved, "booking")} went with it.` : "");

/** @type {(draft: CustomerDraft) => Change<"set_customer">} */
export const additionChange = (draft) => ({
  action: "set_customer",
  fields: { ...changedFields(draftOf(), { ...draft, texts: true }), new: true },
  subject: `Adding ${draft.name}`,
  describe: (reply) => `${draft.name} is added.${describeBar(false, reply)}`,
  // Without an id, a refusal of texts would be for everyone on the number.
  next: (reply) =>
    !draft.texts && {
      action: "set_customer",
      fields: { customer_id: reply.customer_id, texts: false },
      subject: `Turning off ${draft.name}’s texts`,
      describe: () => `${draft.name} is added, and gets no texts.${describeBar(false, reply)}`,
    },
});

/**
 * With no `customer_id`, the change is to a number on which no one is named.
 * @type {(customer_id: string | undefined, from: CustomerDraft, to: CustomerDraft) => Change<"set_customer">}
 */
export function recordChange(customer_id, from, to) {
  const changed = changedFields(from, to);
  const hasNewNumber = "customer_phone" in changed || "no_phone" in changed;
  const whose = `${to.name || to.phone}’s record`;
  return {
    action: "set_customer",
    fields: {
      ...(customer_id ? { customer_id } : { customer_phone: from.phone }),
      ...changed,
      ...("note" in changed && { if_note: from.note }),
    },
    subject: whose,
    progress: ({ moved }) =>
      `The record is saved${moved ? `, and so far ${counted(moved, "booking")} went with it` : ""}.`,
    describe: (reply) =>
      `${whose} is saved${hasNewNumber ? `, with ${to.phone.trim() ? "the new" : "no"} number.${describeMoved(reply)}` : "."}${describeBar(from.barred, reply)}`,
    // A new number takes the bar with it, so giving back the old number would not put everything back.
    undo: () => !hasNewNumber && { ...recordChange(customer_id, to, from), undo: undefined },
  };
}

/**
 * Finishes a merge or a change of number that was interrupted.
 * @type {(customer: {customer_id: string, name: string}) => Change<"set_customer">}
 */
export const finishChange = ({ customer_id, name }) => ({
  action: "set_customer",
  fields: { customer_id },
  subject: `Finishing ${name}’s record`,
  describe: () => `All of ${name}’s bookings are now with their record.`,
});
