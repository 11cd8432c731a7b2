// The form with which the owner erases a customer. It first shows what would go.

import { h } from "../lib/dom.js";
import { errorNotice, quiet } from "../lib/elements.js";
import { submitButton } from "../lib/fields.js";
import { openPanel, panelSaver } from "../lib/panel.js";
import { reader } from "../lib/reader.js";
import { describeRefusal } from "../lib/refusals.js";
import { counted, listed } from "../lib/words.js";

/** @type {(record: CustomerRecord) => void} */
export function openErasure({ customer_id, name, phone, barred, shares_number_with: others }) {
  const fields = customer_id ? { customer_id } : { customer_phone: phone };
  const who = name || phone;
  const dryRun = reader("erase");
  // The panels under this one show the customer who is now gone.
  const saving = panelSaver(() => panel, { closesAll: true });

  /** @type {(counts: Result<"erase">) => Child[]} */
  const preview = ({ erased, cancelled, notes, messages, customers = [] }) => [
    h("p", {}, `This erases the record of ${listed(customers) || phone} for good. It cannot be undone.`),
    h(
      "ul",
      {},
      h(
        "li",
        {},
        `The name, number and notes are taken off ${counted(erased, "booking")}. The takings stay in the report.`,
      ),
      cancelled > 0 && h("li", {}, h("strong", {}, `${counted(cancelled, "upcoming booking")} will be cancelled.`)),
      notes > 0 && h("li", {}, "What staff have noted will go."),
      messages > 0 && h("li", {}, `${counted(messages, "message")} will go.`),
      barred && others.length === 0 && h("li", {}, "The number will no longer be barred."),
    ),
    others.length > 0 && quiet(`On the same number, ${listed(others.map((it) => it.name))} will not be erased.`),
  ];

  /** @type {Panel} */
  const panel = {
    title: () => `Erase ${who}?`,
    reload: () => saving.isBusy || dryRun.read({ ...fields, dry_run: true }),
    body() {
      if (!dryRun.reply) return [quiet("Looking for what would go…")];
      return dryRun.reply.ok ? preview(dryRun.reply) : [errorNotice(describeRefusal(dryRun.reply))];
    },
    outcome: () => saving.outcome(),
    buttons: () => [submitButton("Erase for good", saving.isBusy || !dryRun.reply?.ok, "danger")],
    submit: () =>
      dryRun.reply?.ok &&
      saving.send({
        action: "erase",
        fields,
        subject: `Erasing ${who}`,
        progress: ({ erased }) => `So far, ${counted(erased, "booking")} erased.`,
        describe: ({ cancelled }) =>
          `${who} is erased${cancelled ? `, with ${counted(cancelled, "booking")} cancelled` : ""}.`,
      }),
  };
  openPanel(panel);
}
