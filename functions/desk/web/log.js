// The audit log, and the check of it.

import { staff } from "./api.js";
import { badge, button, field, fill, h, options, problem, quiet, table, words } from "./dom.js";

/** @type {(entries: Entry[], brief?: boolean) => HTMLElement} */
export function entryTable(entries, brief = false) {
  if (entries.length === 0) return quiet("No entries.");
  const rows = entries.map((entry) => [
    h("time", {}, brief ? entry.local_time.slice(11) : entry.local_time),
    brief && entry.actor.startsWith("key:") ? "agent" : entry.actor,
    h("code", {}, entry.tool),
    h("span", {}, badge(entry.outcome), " ", entry.error ?? words(entry.change?.event ?? "")),
    ...(brief ? [] : [h("code", {}, entry.booking_id), `${entry.chain} ${entry.seq}`]),
  ]);
  return table(["When", "Who", "Called", "Outcome", ...(brief ? [] : ["Booking", "Entry"])], rows);
}

/**
 * Runs Verify to its end, saying in `status` how it goes.
 * @type {(status: HTMLElement) => Promise<Reply>}
 */
export async function verify(status) {
  fill(status, quiet("Checking…"));
  let cursor;
  for (;;) {
    /** @type {Reply<{entries: number, against: string | null, cursor?: string}>} */
    const reply = await staff("verify", { cursor });
    if (!reply.ok) {
      fill(status, problem(reply.message));
      return reply;
    }
    cursor = reply.cursor;
    const caveat = reply.against ? "" : " There is no checkpoint yet to hold it against.";
    const whole = `The log is whole, and the diary agrees with it. Entries: ${reply.entries}.${caveat}`;
    fill(status, cursor ? quiet(`Checked ${reply.entries} entries…`) : h("p", { className: "notice good" }, whole));
    if (!cursor) return reply;
  }
}

/** @returns {{element: HTMLElement, open: (booking?: string) => Promise<void>}} */
export function logView() {
  const booking = h("input", { type: "search", placeholder: "BK-…" });
  const kinds = options([
    ["changes", "Changes"],
    ["all", "Every call"],
  ]);
  const kind = h("select", { onchange: () => load() }, ...kinds);
  const [status, results] = [h("div", { role: "status" }), h("div", { className: "sheet" })];

  /** @type {(shown?: Entry[], cursor?: string) => Promise<void>} */
  async function load(shown = [], cursor = undefined) {
    if (!cursor) fill(results, quiet("Loading…"));
    const filter = { booking_id: booking.value, changes_only: kind.value === "changes" };
    /** @type {Reply<{entries: Entry[], cursor?: string}>} */
    const page = await staff("audit", { ...filter, newest_first: true, cursor });
    if (!page.ok) return fill(results, problem(page.message));
    const entries = [...shown, ...page.entries];
    const older = page.cursor && button("Show older", () => load(entries, page.cursor), { id: "older" });
    fill(results, entryTable(entries), older);
  }

  const form = h(
    "form",
    { className: "row toolbar" },
    field("Booking", booking),
    field("Show", kind),
    h("button", {}, "Filter"),
    button("Verify", () => verify(status), { className: "primary end" }),
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    load();
  };
  /** @type {(id?: string) => Promise<void>} */
  const open = (id = "") => {
    booking.value = id;
    kind.value = id ? "all" : "changes";
    return load();
  };
  return { element: h("div", { className: "view" }, form, status, results), open };
}
