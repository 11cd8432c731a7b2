// The Log view: the audit log's entries, and verifying the log.

import { callAction } from "../lib/api.js";
import { fetchBooking } from "../lib/bookings.js";
import { formatDateWithYear, formatTimestamp } from "../lib/dates.js";
import { h } from "../lib/dom.js";
import { badge, button, errorNotice, linkButton, table } from "../lib/elements.js";
import { controlsFor } from "../lib/fields.js";
import { closeAllPanels, openers } from "../lib/panel.js";
import { reader } from "../lib/reader.js";
import { describeRefusal } from "../lib/refusals.js";
import { redraw, state } from "../lib/state.js";
import { navigate, poll } from "../lib/sync.js";
import { toast } from "../lib/toasts.js";

/** @type {(id: string) => Promise<void>} */
async function openBooking(id) {
  const reply = await fetchBooking(id);
  if (reply.ok) openers.booking(reply.booking);
  else toast(reply.message, { isError: true });
}

/** @type {(entry: Api.EntryView) => Child} */
const describeEntry = ({ what, tool, error }) =>
  what ?? h("span", {}, h("code", {}, tool), " ", error ? badge("refused") : "changed nothing", error && ` ${error}`);

/** @type {(entries: Api.EntryView[], isBrief?: boolean) => HTMLElement} */
export function entryTable(entries, isBrief = false) {
  const rows = entries.map((entry) => {
    const { local_time, who, booking_id: id } = entry;
    const cells = [
      h(
        "time",
        {},
        isBrief ? local_time.slice(11) : `${formatDateWithYear(local_time.slice(0, 10))}, ${local_time.slice(11, 16)}`,
      ),
      who,
      describeEntry(entry),
    ];
    return isBrief ? cells : [...cells, id && linkButton(id, () => openBooking(id))];
  });
  return table("Entries", ["When", "Who", "What", ...(isBrief ? [] : ["Booking"])], rows);
}

export const verification = { text: "", isGood: true, isBusy: false };

/**
 * Verifies the whole log, following the cursor, and shows the result.
 * @returns {Promise<Reply>}
 */
export async function verify() {
  Object.assign(verification, { text: "Checking…", isGood: true, isBusy: true });
  /** @type {Reply<Result<"verify">> | undefined} */
  let reply;
  do {
    redraw();
    reply = await callAction("verify", { cursor: reply?.ok ? reply.cursor : null });
    if (reply.ok) verification.text = `Checked ${reply.entries} entries…`;
  } while (reply.ok && reply.cursor);
  await poll();
  const caveat = reply.ok && !reply.against ? " There is no checkpoint yet to hold it against." : "";
  const found = reply.ok
    ? `The log is whole, and the diary agrees with it. Entries: ${reply.entries}.${caveat}`
    : reply.message;
  Object.assign(verification, {
    text: `${formatTimestamp(state.latest?.now ?? "")}: ${found}`,
    isGood: reply.ok,
    isBusy: false,
  });
  redraw();
  return reply;
}

export const verificationNotice = () =>
  verification.text &&
  h(
    "p",
    { id: "verified", role: "status", className: `notice ${verification.isGood ? "good" : "bad"}` },
    verification.text,
  );

const draft = { booking: "", shows: "changes" };
const entriesPage = reader("audit");
/** @type {Api.EntryView[]} */
let earlierPages = [];

/** @type {(cursor?: string) => unknown} */
function load(cursor) {
  earlierPages = cursor && entriesPage.reply?.ok ? [...earlierPages, ...entriesPage.reply.entries] : [];
  entriesPage.clear();
  return entriesPage.read({
    booking_id: draft.booking,
    changes_only: draft.shows === "changes",
    newest_first: true,
    cursor,
  });
}

/** @type {(id: string) => void} */
export function showHistory(id) {
  draft.booking = id;
  closeAllPanels();
  if (state.view === "log") load();
  else navigate({ view: "log" });
}

/** @type {View} */
export const logView = {
  name: "Log",
  requires: "audit",
  enter: () => load(),
  draw() {
    const { input, select } = controlsFor(draft, (name) => (name === "shows" || !draft.booking) && load());
    const { reply } = entriesPage;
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
        button("Verify", !verification.isBusy && verify, { className: "primary end" }),
      ),
      verificationNotice(),
      reply?.ok === false
        ? errorNotice(describeRefusal(reply))
        : entryTable([...earlierPages, ...(reply?.entries ?? [])]),
      button("Show older", reply?.ok && !!reply.cursor && (() => load(reply.cursor))),
    ];
  },
};
