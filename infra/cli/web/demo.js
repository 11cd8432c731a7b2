// The demo: a scene or the console on one side, and the live diary and log on the other.

import { showCustomer } from "../../../functions/desk/web/customers/customer_record.js";
import { showBooking } from "../../../functions/desk/web/diary/booking_details.js";
import { grid } from "../../../functions/desk/web/diary/grid.js";
import { callAction, post } from "../../../functions/desk/web/lib/api.js";
import { formatDate } from "../../../functions/desk/web/lib/dates.js";
import { byId, h, replaceContent } from "../../../functions/desk/web/lib/dom.js";
import { button, errorNotice, quiet } from "../../../functions/desk/web/lib/elements.js";
import { closeAllPanels, drawWithPanel, openers, reloadPanel } from "../../../functions/desk/web/lib/panel.js";
import { reader } from "../../../functions/desk/web/lib/reader.js";
import { hooks, state } from "../../../functions/desk/web/lib/state.js";
import { poll, reloadDiary } from "../../../functions/desk/web/lib/sync.js";
import { entryTable, verification, verificationNotice, verify } from "../../../functions/desk/web/report/log_view.js";
import { clearAnswered, waitingList } from "../../../functions/desk/web/waiting/waiting_view.js";
import { toolConsole } from "./console.js";
import { BOOKED, SCENES, THURSDAY } from "./scenes.js";
import { stage } from "./stage.js";

const CONSOLE = "Call a tool by hand";
/** The log leaves out the page's own reads, which would crowd out the scene's entries. */
const OWN_READS = ["day", "audit", "booking"];
const log = reader("audit");
let playing = new AbortController();
let finished = Promise.resolve();

hooks.draw = () => {
  const { diary } = state;
  const { reply } = log;
  const cards = waitingList().filter((it) => it instanceof HTMLElement && it.localName === "article");
  const date = diary && `, ${formatDate(diary.pages[0].date, { weekday: "long", day: "numeric", month: "long" })}`;
  drawWithPanel(
    byId("live"),
    h(
      "section",
      { className: "panel", ariaLabel: "The diary" },
      h("h2", { id: "date" }, "The diary", date),
      cards.length > 0 && h("div", { id: "waiting", className: "waiting" }, ...cards),
      h("div", { id: "day", className: "sheet", tabIndex: 0 }, diary ? grid(diary) : quiet("Loading the diary…")),
    ),
    h(
      "section",
      { id: "log", className: "panel", ariaLabel: "The audit log" },
      h(
        "div",
        { className: "row" },
        h("h2", {}, "The audit log"),
        button("Verify", !verification.isBusy && verify, { className: "end" }),
      ),
      verificationNotice(),
      reply?.ok === false
        ? errorNotice(reply.message)
        : entryTable(
            (reply?.entries ?? []).filter(({ tool }) => !OWN_READS.includes(tool)),
            true,
          ),
    ),
  );
};
hooks.reload = () => {
  log.read({ newest_first: true });
  reloadPanel();
};
Object.assign(openers, { booking: showBooking, customer: showCustomer, history: closeAllPanels });

/** @type {(date?: string) => Promise<void>} */
async function showDay(date = state.date) {
  state.date = date;
  await Promise.all([reloadDiary(), log.read({ newest_first: true })]);
}

/** @returns {Promise<Record<string, string>>} The new salon's keys. */
async function reset() {
  /** @type {Reply<{keys: Record<string, string>}>} */
  const salon = await post("/reset", {});
  if (!salon.ok) throw new Error(salon.message);
  for (const [service, date, time, who, customer_name, customer_phone] of BOOKED) {
    await callAction("book", { service, date, time, staff: who, customer_name, customer_phone });
  }
  verification.text = "";
  state.date = THURSDAY;
  await poll();
  await showDay();
  clearAnswered();
  return salon.keys;
}

/** @type {(title: string, signal: AbortSignal) => Promise<void>} */
async function play(title, signal) {
  const chat = byId("chat");
  const hurried = () => byId("hurry").matches(":checked");
  try {
    signal.throwIfAborted();
    const keys = await reset();
    if (title === CONSOLE) replaceContent(chat, toolConsole(keys, showDay));
    else await SCENES[title]?.(stage({ chat, key: keys.customer, signal, hurried, refresh: showDay, verify }));
  } catch (error) {
    if (!signal.aborted) chat.append(errorNotice(error instanceof Error ? error.message : String(error)));
  }
}

/**
 * Plays a scene once the one before it has stopped, so that the old scene's last call does not land in the new salon.
 */
const queueScene = (/** @type {string} */ title) => {
  playing.abort();
  playing = new AbortController();
  const { signal } = playing;
  finished = finished.then(() => play(title, signal));
};

const choices = [...Object.keys(SCENES), CONSOLE].map((title) =>
  button(title, () => {
    for (const choice of choices) choice.ariaCurrent = choice.textContent === title ? "page" : null;
    replaceContent(byId("title"), title);
    replaceContent(byId("chat"));
    queueScene(title);
  }),
);
replaceContent(byId("scenes"), ...choices);
queueScene("");
