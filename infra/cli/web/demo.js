// The demo: a scene or the console on one side, and the live diary and log on the other.

import { showCustomer } from "../../../functions/desk/web/customers/customers_view.js";
import { showBooking } from "../../../functions/desk/web/diary/booking_details.js";
import { calendar } from "../../../functions/desk/web/diary/grid.js";
import { post, staff } from "../../../functions/desk/web/lib/api.js";
import { fill, h, slot } from "../../../functions/desk/web/lib/dom.js";
import { button, problem, quiet } from "../../../functions/desk/web/lib/elements.js";
import { closeAll, drawWithPanel, followPanel, links } from "../../../functions/desk/web/lib/panel.js";
import { hooks, look, reading, refresh, state } from "../../../functions/desk/web/lib/state.js";
import { spoken } from "../../../functions/desk/web/lib/words.js";
import { checked, entryTable, verified, verify } from "../../../functions/desk/web/report/log_view.js";
import { clearAnswered, waitingList } from "../../../functions/desk/web/waiting/waiting_view.js";
import { toolConsole } from "./console.js";
import { BOOKED, SCENES, THURSDAY } from "./scenes.js";
import { stage } from "./stage.js";

const CONSOLE = "Call a tool by hand";
/** The page's own reads are logged too, and would crowd out the story. */
const OWN_READS = ["day", "audit", "booking"];
const log = reading("audit");
let playing = new AbortController();
let finished = Promise.resolve();

hooks.draw = () => {
  const { sheet } = state;
  const { reply } = log;
  const cards = waitingList().filter((it) => it instanceof HTMLElement && it.localName === "article");
  const date = sheet && `, ${spoken(sheet.pages[0].date, { weekday: "long", day: "numeric", month: "long" })}`;
  drawWithPanel(
    slot("live"),
    h(
      "section",
      { className: "panel", ariaLabel: "The diary" },
      h("h2", { id: "date" }, "The diary", date),
      cards.length > 0 && h("div", { id: "waiting", className: "waiting" }, ...cards),
      h("div", { id: "day", className: "sheet", tabIndex: 0 }, sheet ? calendar(sheet) : quiet("Loading the diary…")),
    ),
    h(
      "section",
      { id: "log", className: "panel", ariaLabel: "The audit log" },
      h(
        "div",
        { className: "row" },
        h("h2", {}, "The audit log"),
        button("Verify", !checked.isBusy && verify, { className: "end" }),
      ),
      verified(),
      reply?.ok === false
        ? problem(reply.message)
        : entryTable(
            (reply?.entries ?? []).filter(({ tool }) => !OWN_READS.includes(tool)),
            true,
          ),
    ),
  );
};
hooks.follow = () => {
  log.read({ newest_first: true });
  followPanel();
};
Object.assign(links, { booking: showBooking, customer: showCustomer, history: closeAll });

/** @type {(date?: string) => Promise<void>} */
async function show(date = state.date) {
  state.date = date;
  await Promise.all([refresh(), log.read({ newest_first: true })]);
}

/** @returns {Promise<Record<string, string>>} The new salon's keys. */
async function reset() {
  /** @type {Reply<{keys: Record<string, string>}>} */
  const salon = await post("/reset", {});
  if (!salon.ok) throw new Error(salon.message);
  for (const [service, date, time, who, customer_name, customer_phone] of BOOKED) {
    await staff("book", { service, date, time, staff: who, customer_name, customer_phone });
  }
  checked.text = "";
  state.date = THURSDAY;
  await look();
  await show();
  clearAnswered();
  return salon.keys;
}

/** @type {(title: string, signal: AbortSignal) => Promise<void>} */
async function play(title, signal) {
  const chat = slot("chat");
  const hurried = () => slot("hurry").matches(":checked");
  try {
    signal.throwIfAborted();
    const keys = await reset();
    if (title === CONSOLE) fill(chat, toolConsole(keys, show));
    else await SCENES[title]?.(stage({ chat, key: keys.customer, signal, hurried, refresh: show, verify }));
  } catch (error) {
    if (!signal.aborted) chat.append(problem(error instanceof Error ? error.message : String(error)));
  }
}

/** Lets the scene before it stop first, so that its last call does not land in the new salon. */
const queue = (/** @type {string} */ title) => {
  playing.abort();
  playing = new AbortController();
  const { signal } = playing;
  finished = finished.then(() => play(title, signal));
};

const choices = [...Object.keys(SCENES), CONSOLE].map((title) =>
  button(title, () => {
    for (const choice of choices) choice.ariaCurrent = choice.textContent === title ? "page" : null;
    fill(slot("title"), title);
    fill(slot("chat"));
    queue(title);
  }),
);
fill(slot("scenes"), ...choices);
queue("");
