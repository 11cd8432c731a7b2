// The audit log, and the check of it.

import { staff } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { badge, button, link, problem, table } from "../lib/elements.js";
import { fields } from "../lib/fields.js";
import { closeAll, links } from "../lib/panel.js";
import { fetchBooking, go, look, reading, redraw, state } from "../lib/state.js";
import { toast } from "../lib/toasts.js";
import { dated, plain, stamped } from "../lib/words.js";

/** @type {(id: string) => Promise<void>} */
async function openBooking(id) {
  const reply = await fetchBooking(id);
  if (reply.ok) links.booking(reply.booking);
  else toast(reply.message, { isBad: true });
}

/** @type {(entry: Api.EntryView) => Child} */
const happened = ({ what, tool, error }) =>
  what ?? h("span", {}, h("code", {}, tool), " ", error ? badge("refused") : "changed nothing", error && ` ${error}`);

/** @type {(entries: Api.EntryView[], isBrief?: boolean) => HTMLElement} */
export function entryTable(entries, isBrief = false) {
  const rows = entries.map((entry) => {
    const { local_time, who, booking_id: id } = entry;
    const cells = [
      h("time", {}, isBrief ? local_time.slice(11) : `${dated(local_time.slice(0, 10))}, ${local_time.slice(11, 16)}`),
      who,
      happened(entry),
    ];
    return isBrief ? cells : [...cells, id && link(id, () => openBooking(id))];
  });
  return table("Entries", ["When", "Who", "What", ...(isBrief ? [] : ["Booking"])], rows);
}

export const checked = { text: "", isGood: true, isBusy: false };

/** Runs Verify to its end. @returns {Promise<Reply>} */
export async function verify() {
  Object.assign(checked, { text: "Checking…", isGood: true, isBusy: true });
  /** @type {Reply<Result<"verify">> | undefined} */
  let reply;
  do {
    redraw();
    reply = await staff("verify", { cursor: reply?.ok ? reply.cursor : null });
    if (reply.ok) checked.text = `Checked ${reply.entries} entries…`;
  } while (reply.ok && reply.cursor);
  await look();
  const caveat = reply.ok && !reply.against ? " There is no checkpoint yet to hold it against." : "";
  const found = reply.ok
    ? `The log is whole, and the diary agrees with it. Entries: ${reply.entries}.${caveat}`
    : reply.message;
  Object.assign(checked, { text: `${stamped(state.latest?.now ?? "")}: ${found}`, isGood: reply.ok, isBusy: false });
  redraw();
  return reply;
}

export const verified = () =>
  checked.text &&
  h("p", { id: "verified", role: "status", className: `notice ${checked.isGood ? "good" : "bad"}` }, checked.text);

const draft = { booking: "", shows: "changes" };
const page = reading("audit");
/** @type {Api.EntryView[]} */
let newer = [];

/** @type {(cursor?: string) => unknown} */
function load(cursor) {
  newer = cursor && page.reply?.ok ? [...newer, ...page.reply.entries] : [];
  page.clear();
  return page.read({ booking_id: draft.booking, changes_only: draft.shows === "changes", newest_first: true, cursor });
}

/** @type {(id: string) => void} */
export function showHistory(id) {
  draft.booking = id;
  closeAll();
  if (state.view === "log") load();
  else go({ view: "log" });
}

/** @type {View} */
export const log = {
  name: "Log",
  needs: "audit",
  enter: () => load(),
  draw() {
    const { input, select } = fields(draft, (name) => (name === "shows" || !draft.booking) && load());
    const { reply } = page;
    /** @type {(event: Event) => void} */
    const onsubmit = (event) => {
      event.preventDefault();
      load();
    };
    return [
      h(
        "form",
        { className: "toolbar", onsubmit },
        input("Booking", "booking", { type: "search", placeholder: "BK-…" }),
        select("Show", "shows", [
          ["changes", "Changes"],
          ["all", "Every call"],
        ]),
        h("button", {}, "Filter"),
        button("Verify", !checked.isBusy && verify, { className: "primary end" }),
      ),
      verified(),
      reply?.ok === false ? problem(plain(reply.message)) : entryTable([...newer, ...(reply?.entries ?? [])]),
      button("Show older", reply?.ok && !!reply.cursor && (() => load(reply.cursor))),
    ];
  },
};
