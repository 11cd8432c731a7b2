// Downloads all that is held on one customer, as a JSON file.

import { callAction } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { describeRefusal } from "../lib/refusals.js";
import { toast } from "../lib/toasts.js";

/** A browser may start to read the file some time after the link is pressed. */
const KEEP_FILE_MS = 60_000;

/** @type {(customer_id: string) => Promise<Reply<Result<"export_customer">>>} */
async function readEveryPage(customer_id) {
  const whole = await callAction("export_customer", { customer_id });
  while (whole.ok && whole.cursor) {
    const page = await callAction("export_customer", { customer_id, cursor: whole.cursor });
    if (!page.ok) return page;
    whole.bookings.push(...page.bookings);
    whole.cursor = page.cursor;
  }
  return whole;
}

/** @type {(customer: {customer_id: string, name: string}) => Promise<void>} */
export async function exportCustomer({ customer_id, name }) {
  toast(`Exporting ${name}…`);
  const reply = await readEveryPage(customer_id);
  if (!reply.ok) return toast(`Exporting ${name}: not done. ${describeRefusal(reply)}`, { isError: true });
  const { ok: _, ...held } = reply;
  const href = URL.createObjectURL(new Blob([`${JSON.stringify(held, null, 2)}\n`], { type: "application/json" }));
  const download = `${customer_id}.json`;
  h("a", { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_FILE_MS);
  toast(`All that is held on ${name} is in ${download}, among your downloads.`);
}
