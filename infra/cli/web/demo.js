// The demo: a scene or the console on one side, and the live diary and log on the other.

import { post, staff } from "../../../functions/desk/web/api.js";
import { calendar } from "../../../functions/desk/web/calendar.js";
import { button, fill, h, problem, slot, spoken } from "../../../functions/desk/web/dom.js";
import { entryTable, verify } from "../../../functions/desk/web/log.js";
import { waitingCount, waitingList } from "../../../functions/desk/web/waiting.js";
import { toolConsole } from "./console.js";
import { BOOKED, SCENES, THURSDAY } from "./scenes.js";
import { stage } from "./stage.js";

const CONSOLE = "Call a tool by hand";
const waiting = waitingList(refresh);
const check = () => verify(slot("verified"));
let [date, playing, finished] = [THURSDAY, new AbortController(), Promise.resolve()];

/** @type {(to?: string) => Promise<void>} */
async function refresh(to = date) {
  date = to;
  /** @type {[Reply<Sheet>, Reply<{entries: Entry[]}>]} */
  const [sheet, log] = await Promise.all([staff("day", { date }), staff("audit", { newest_first: true })]);
  fill(slot("day"), sheet.ok ? calendar(sheet) : problem(sheet.message));
  // The page's own reads are logged too, and would crowd out the story.
  const told = log.ok ? log.entries.filter(({ tool }) => !["day", "audit"].includes(tool)) : [];
  fill(slot("log"), log.ok ? entryTable(told, true) : problem(log.message));
  if (!sheet.ok) return;
  fill(slot("date"), `The diary, ${spoken(date, { weekday: "long", day: "numeric", month: "long" })}`);
  waiting.show(sheet.pending);
  slot("waiting").hidden = waitingCount(sheet.pending) + sheet.pending.allowances_reached.length === 0;
}

/** @returns {Promise<Record<string, string>>} The new salon's keys. */
async function reset() {
  /** @type {Reply<{keys: Record<string, string>}>} */
  const salon = await post("/reset", {});
  if (!salon.ok) throw new Error(salon.message);
  for (const [service, date, time, who, customer_name, customer_phone] of BOOKED) {
    await staff("book", { service, date, time, staff: who, customer_name, customer_phone });
  }
  fill(slot("verified"));
  await refresh(THURSDAY);
  return salon.keys;
}

/** @type {(title: string, signal: AbortSignal) => Promise<void>} */
async function play(title, signal) {
  const chat = slot("chat");
  const hurried = () => slot("hurry").matches(":checked");
  try {
    signal.throwIfAborted();
    const keys = await reset();
    if (title === CONSOLE) fill(chat, toolConsole(keys, refresh));
    else await SCENES[title]?.(stage({ chat, key: keys.customer, signal, hurried, refresh, verify: check }));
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
fill(slot("waiting"), waiting.element);
fill(slot("verify"), h("span", {}, button("Verify", check)));
queue("");
