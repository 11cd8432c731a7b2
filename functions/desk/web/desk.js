// The front desk: the diary, what waits, customers and the log.

import { invitation, staff } from "./api.js";
import { calendar } from "./calendar.js";
import { customerView } from "./customers.js";
import { button, fill, h, problem, slot, spoken } from "./dom.js";
import { blockedTime, blockTime, bookingDetails, classDetails, walkIn } from "./forms.js";
import { invited, signedOut } from "./gate.js";
import { logView } from "./log.js";
import { accountView, peopleView } from "./people.js";
import { waitingCount, waitingList } from "./waiting.js";

const LOOK_MS = 10_000;
/** Once no one has touched the page for a while, it looks this much less often. */
const [IDLE_AFTER_MS, IDLE_LOOK_MS] = [300_000, 30_000];

/** @type {import("./forms.js").Desk | undefined} */
let desk;
/** Empty to follow today, across midnight too. */
let date = "";
let latestRequest = 0;
/** @type {Latest | undefined} */
let latest;
let [lookedAt, touchedAt, isSignedOut] = [0, Date.now(), false];

const waiting = waitingList(refresh, new URLSearchParams(location.search).get("show") ?? "");
const log = logView();
const customers = customerView((booking) => desk && bookingDetails(desk, booking));
const picker = h("input", { type: "date", ariaLabel: "Date", onchange: () => picker.value && go(picker.value) });

/** @type {Record<string, {element: HTMLElement, open?: (booking?: string) => unknown}>} */
const views = { Diary: { element: slot("diary") } };

/** @type {(name: string, booking?: string) => void} */
function show(name, booking) {
  for (const tab of slot("tabs").children) tab.ariaCurrent = tab.textContent === name ? "page" : null;
  for (const [other, view] of Object.entries(views)) view.element.hidden = other !== name;
  views[name].open?.(booking);
}

/** @type {(latest: Latest) => void} */
function furnish({ may, you }) {
  // The page then keeps to this business, whichever others the device signs in to.
  if (you) history.replaceState(null, "", `?business=${you.business}`);
  if (may.includes("bookings")) views.Customers = customers;
  if (may.includes("audit")) views.Log = log;
  if (may.includes("people"))
    views.People = peopleView(() => desk?.sheet.columns.map((it) => [it.staff_id, it.name]) ?? [], you);
  if (you) views.Account = accountView(you);
  fill(slot("tabs"), ...Object.keys(views).map((name) => button(name, () => show(name))));
  slot("views").append(...Object.values(views).map(({ element }) => element));
  show("Diary");
}

/** @type {(refusal: Refusal) => void} */
function trouble({ error, message }) {
  isSignedOut = error === "signed_out";
  if (isSignedOut) return signedOut();
  slot("day").ariaBusy = null;
  slot("day").classList.add("stale");
  fill(slot("trouble"), problem(`${message} What is shown may be out of date.`));
}

/** Asks whether anything has changed, which is not logged, and reads the day only if it has. */
async function look() {
  lookedAt = Date.now();
  /** @type {Reply<Latest>} */
  const reply = await staff("latest");
  if (isSignedOut) return;
  if (!reply.ok) return trouble(reply);
  const before = latest;
  latest = reply;
  if (!before) furnish(reply);
  const isCurrent = before?.changes === reply.changes && before.today === reply.today && !slot("day").matches(".stale");
  if (!isCurrent || !desk) await refresh();
  else if (reply.time_now !== desk.sheet.time_now) draw({ ...desk.sheet, time_now: reply.time_now });
}

async function refresh() {
  const request = ++latestRequest;
  /** @type {Reply<Sheet>} */
  const sheet = await staff("day", { date }, Date.now() - touchedAt > IDLE_AFTER_MS);
  // A slow answer must not replace a later one.
  if (request !== latestRequest || isSignedOut) return;
  if (!sheet.ok) return trouble(sheet);
  slot("day").ariaBusy = null;
  slot("day").classList.remove("stale");
  fill(slot("trouble"));
  draw(sheet);
}

/** @type {(sheet: Sheet) => void} */
function draw(sheet) {
  const afterChange = async () => void (await Promise.all([refresh(), customers.reload()]));
  /** @type {import("./forms.js").Desk} */
  const current = {
    sheet,
    refresh: afterChange,
    showLog: latest?.may.includes("audit") ? (booking) => show("Log", booking) : undefined,
  };
  const isNewDay = desk?.sheet.date !== sheet.date;
  desk = current;
  const count = waitingCount(sheet.pending);
  document.title = `${count ? `(${count}) ` : ""}${sheet.business} · Slotkeeper`;
  fill(slot("business"), sheet.business);
  fill(slot("count"), count > 0 && h("span", { className: "badge request" }, String(count)));
  fill(slot("date"), spoken(sheet.date, { weekday: "long", day: "numeric", month: "long" }));
  if (document.activeElement !== picker) picker.value = sheet.date;
  waiting.show(sheet.pending, latest?.may.includes("approve"));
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

function lookIfDue() {
  const pause = Date.now() - touchedAt > IDLE_AFTER_MS ? IDLE_LOOK_MS : LOOK_MS;
  if (!document.hidden && !isSignedOut && Math.abs(Date.now() - lookedAt) > pause - LOOK_MS / 2) look();
}

if (invitation) invited(invitation);
else {
  look();
  setInterval(lookIfDue, LOOK_MS);
  for (const event of ["pointerdown", "keydown", "visibilitychange"]) {
    document.addEventListener(event, () => {
      touchedAt = Date.now();
      if (event === "visibilitychange") lookIfDue();
    });
  }
}
