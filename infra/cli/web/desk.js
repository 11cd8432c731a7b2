// The front desk: the diary, what waits, customers and the log.

import { staff } from "./api.js";
import { calendar } from "./calendar.js";
import { customerView } from "./customers.js";
import { button, fill, h, problem, slot, spoken } from "./dom.js";
import { blockedTime, blockTime, bookingDetails, classDetails, walkIn } from "./forms.js";
import { logView } from "./log.js";
import { waitingCount, waitingList } from "./waiting.js";

const REFRESH_MS = 10_000;

/** @type {import("./forms.js").Desk | undefined} */
let desk;
/** Empty to follow today, across midnight too. */
let date = "";
let latestRequest = 0;

const waiting = waitingList(refresh);
const log = logView();
const customers = customerView((booking) => desk && bookingDetails(desk, booking));
const picker = h("input", { type: "date", ariaLabel: "Date", onchange: () => picker.value && go(picker.value) });

/** @type {Record<string, HTMLElement>} */
const views = { Diary: slot("diary"), Customers: customers.element, Log: log.element };
const tabs = Object.keys(views).map((name) => button(name, () => show(name)));

/** @type {(name: string, booking?: string) => void} */
function show(name, booking) {
  for (const tab of tabs) tab.ariaCurrent = tab.textContent === name ? "page" : null;
  for (const [other, view] of Object.entries(views)) view.hidden = other !== name;
  if (name === "Log") log.open(booking);
}

async function refresh() {
  const request = ++latestRequest;
  /** @type {Reply<Sheet>} */
  const sheet = await staff("day", { date });
  // A slow answer must not replace a later one.
  if (request !== latestRequest) return;
  slot("day").ariaBusy = null;
  slot("day").classList.toggle("stale", !sheet.ok);
  fill(slot("trouble"), !sheet.ok && problem(`${sheet.message} What is shown may be out of date.`));
  if (sheet.ok) draw(sheet);
  else if (!desk) fill(slot("day"));
}

/** @type {(sheet: Sheet) => void} */
function draw(sheet) {
  const afterChange = async () => void (await Promise.all([refresh(), customers.reload()]));
  /** @type {import("./forms.js").Desk} */
  const current = { sheet, refresh: afterChange, showLog: (booking) => show("Log", booking) };
  const isNewDay = desk?.sheet.date !== sheet.date;
  desk = current;
  const count = waitingCount(sheet.pending);
  document.title = `${count ? `(${count}) ` : ""}${sheet.business} · Slotkeeper`;
  fill(slot("business"), sheet.business);
  fill(slot("count"), count > 0 && h("span", { className: "badge request" }, String(count)));
  fill(slot("date"), spoken(sheet.date, { weekday: "long", day: "numeric", month: "long" }));
  if (document.activeElement !== picker) picker.value = sheet.date;
  waiting.show(sheet.pending);
  const drawn = calendar(sheet, {
    onBooking: (booking) => bookingDetails(current, booking),
    onBlock: (column, block) => blockedTime(current, column, block),
    onClass: (column, session, attending) => classDetails(current, column, session, attending),
    onFree: (column, time) => walkIn(current, column.staff_id, time),
  });
  fill(slot("day"), drawn);
  const anchor = isNewDay && (drawn.querySelector(".now") ?? drawn.querySelector(".card"));
  if (anchor instanceof HTMLElement) slot("day").scrollTop = anchor.offsetTop - 150;
}

/** @type {(to: string) => void} */
function go(to) {
  date = to === desk?.sheet.today ? "" : to;
  slot("day").ariaBusy = "true";
  refresh();
}

/** @type {(days: number) => void} */
function step(days) {
  const from = date || desk?.sheet.today;
  if (from) go(new Date(Date.parse(from) + days * 86_400_000).toISOString().slice(0, 10));
}

fill(slot("tabs"), ...tabs);
fill(slot("waiting"), waiting.element);
fill(
  slot("days"),
  button("‹", () => step(-1), { ariaLabel: "Previous day" }),
  button("Today", () => go("")),
  button("›", () => step(1), { ariaLabel: "Next day" }),
  picker,
);
fill(
  slot("actions"),
  button("Block time", () => desk && blockTime(desk)),
  button("Walk-in", () => desk && walkIn(desk), { className: "primary" }),
);
slot("views").append(customers.element, log.element);
show("Diary");
refresh();
// Each refresh is a logged call, so a page that no one can see makes none.
const refreshIfSeen = () => document.hidden || refresh();
setInterval(refreshIfSeen, REFRESH_MS);
document.addEventListener("visibilitychange", refreshIfSeen);
