// Merging two customers: choosing the other, choosing which to keep, and seeing the result before it is made.

import { h } from "../lib/dom.js";
import { definitions, errorNotice, quiet } from "../lib/elements.js";
import { submitButton } from "../lib/fields.js";
import { openPanel, panelSaver } from "../lib/panel.js";
import { reader } from "../lib/reader.js";
import { describeRefusal } from "../lib/refusals.js";
import { counted, describeBooking, listed } from "../lib/words.js";
import { customerList } from "./customer_list.js";

/** Two standing appointments can overlap on every date, and the first few dates show that. */
const MAX_OVERLAPS = 6;

/** @type {(customer: {customer_id: string, name: string}, onMerged?: (keptId: string) => void) => void} */
export function chooseAndMerge({ customer_id: id, name }, onMerged) {
  const list = customerList(
    (other) => other.customer_id && openMerge(id, other.customer_id, onMerged),
    (other) => !!other.customer_id && other.customer_id !== id,
  );
  openPanel({
    title: () => `Merge ${name} with…`,
    reload: list.reload,
    body: () => [list.field({ autofocus: true }), ...list.results()],
  });
}

/** @type {(ids: string[], records: CustomerRecord[]) => HTMLElement} */
function overlapNotice(ids, records) {
  const shown = records
    .flatMap((it) => it.upcoming)
    .filter(({ id }) => ids.includes(id))
    .toSorted((a, b) => `${a.date} ${a.start}`.localeCompare(`${b.date} ${b.start}`))
    .slice(0, MAX_OVERLAPS);
  return h(
    "div",
    { key: "overlaps", className: "notice bad" },
    "These bookings overlap, so they may be for two people. A merge cancels none of them.",
    h(
      "ul",
      {},
      ...shown.map((booking) => h("li", { key: booking.id }, describeBooking(booking))),
      ids.length > shown.length && h("li", {}, `And ${ids.length - shown.length} more.`),
    ),
  );
}

/** @type {(dryRun: Result<"merge_customers">, records: CustomerRecord[]) => Child[]} */
function preview({ customer, bookings, upcoming, overlaps }, records) {
  const lostNumber = records.find((it) => it.phone && it.phone !== customer.phone)?.phone;
  const keptNumber = records.find((it) => it.phone === customer.phone);
  const alsoBarred = (customer.barred && !keptNumber?.barred && keptNumber?.shares_number_with) || [];
  const others = alsoBarred.filter((it) => !records.some((record) => record.customer_id === it.customer_id));
  return [
    overlaps.length > 0 && overlapNotice(overlaps, records),
    h("h3", {}, "After the merge"),
    definitions([
      ["Name", customer.name],
      ["Other names", customer.other_names?.join("\n")],
      ["Phone", customer.phone ?? "No number"],
      ["May act for them", customer.other_phones.join("\n")],
      ["Spare numbers", customer.spare_phones?.join("\n")],
      ["Email", customer.email],
      ["Note", customer.note],
      ["Barred", customer.barred && `The bar stops ${listed([customer.name, ...others.map((it) => it.name)])}.`],
      ["Texts", customer.opted_out && "Gets no texts"],
      ["Bookings", `${counted(bookings, "booking")} will move to this record, with ${upcoming} still to come.`],
    ]),
    lostNumber &&
      quiet(
        `A caller from ${lostNumber} will no longer reach these bookings, unless you then let that number act for them.`,
      ),
  ];
}

/**
 * The first customer is the one who is kept, until the user chooses the other.
 * @type {(firstId: string, secondId: string, onMerged?: (keptId: string) => void) => void}
 */
export function openMerge(firstId, secondId, onMerged) {
  let fields = { keep: firstId, merge: secondId };
  const saving = panelSaver(() => panel, { onSaved: () => onMerged?.(fields.keep) });
  const both = [firstId, secondId].map((customer_id) => ({ customer_id, stored: reader("customer") }));
  const dryRun = reader("merge_customers");
  const loadPreview = () => dryRun.read({ ...fields, dry_run: true });
  const records = () => both.flatMap(({ stored: { reply } }) => (reply?.ok ? [reply] : []));
  const isReady = () => !!dryRun.reply?.ok && records().length === both.length;

  /** @type {(record: CustomerRecord) => HTMLElement} */
  function choice({ customer_id, name, phone, visits, upcoming }) {
    const checked = customer_id === fields.keep;
    function onchange() {
      fields = { keep: fields.merge, merge: fields.keep };
      saving.clearRefusal();
      dryRun.clear();
      loadPreview();
    }
    const about = `${phone ?? "No number"} · ${counted(visits, "visit")} · ${upcoming.length} booked`;
    return h(
      "label",
      { key: customer_id, className: "check choice" },
      h("input", { type: "radio", name: "keep", checked, disabled: saving.isBusy, onchange }),
      h("span", {}, name, h("small", { className: "quiet" }, ` ${about}`)),
    );
  }

  /** @type {Panel} */
  const panel = {
    title: () => "Merge two customers",
    reload() {
      if (saving.isBusy) return;
      for (const { customer_id, stored } of both) stored.read({ customer_id });
      loadPreview();
    },
    body() {
      const refusal = [...both.map(({ stored }) => stored.reply), dryRun.reply].find((it) => it?.ok === false);
      return [
        records().length === both.length &&
          h("fieldset", {}, h("legend", {}, "Keep the name and number of"), ...records().map(choice)),
        refusal ? errorNotice(describeRefusal(refusal)) : !isReady() && quiet("Looking…"),
        ...(isReady() && dryRun.reply?.ok ? preview(dryRun.reply, records()) : []),
      ];
    },
    outcome: () => [quiet("A merge cannot be undone."), ...saving.outcome()],
    buttons: () => [submitButton("Merge", saving.isBusy || !isReady())],
    submit: () =>
      isReady() &&
      saving.send({
        action: "merge_customers",
        fields,
        subject: `Merging ${listed(records().map((it) => it.name))}`,
        progress: () => "The records are joined, and the bookings are being moved.",
        describe: ({ customer }) => `The two are now one customer, ${customer.name}.`,
      }),
  };
  openPanel(panel);
}
