// Keeps `state` in step with the server and with the address bar.

import { postAction } from "./api.js";
import { remember } from "./bookings.js";
import { reader } from "./reader.js";
import { hooks, isIdle, readRoute, redraw, state, today } from "./state.js";

const POLL_MS = 10_000;
const IDLE_POLL_MS = 30_000;
export const SLOW_MS = 5000;
const SLOW = "Slotkeeper is slow to answer.";

/** @type {<T>(answer: Promise<T>) => Promise<T>} */
function warnIfSlow(answer) {
  const timer = setTimeout(() => {
    state.connectionProblem ||= SLOW;
    redraw();
  }, SLOW_MS);
  return answer.finally(() => clearTimeout(timer));
}

/** @type {(refusal?: Refusal) => void} */
function noteConnection(refusal) {
  state.connectionProblem = refusal?.message ?? "";
  state.isSignedOut ||= refusal?.error === "signed_out";
  redraw();
}

const day = reader("day");

export async function reloadDiary() {
  const isLatest = await warnIfSlow(day.read({ date: state.date, week: state.week, staff: state.staff }));
  if (!isLatest || !day.reply) return;
  if (!day.reply.ok) return noteConnection(day.reply);
  const { bookings, pending } = day.reply;
  state.diary = day.reply;
  state.isLoading = false;
  const { requests, doubtful, conflicts, untold, unconfirmed, series_ending } = pending;
  const flagged = [...requests, ...doubtful, ...conflicts, ...untold].map((it) => it.booking);
  for (const booking of [...Object.values(bookings), ...unconfirmed, ...series_ending, ...flagged]) remember(booking);
  noteConnection();
}

/** Reads again all that is shown. It is called after any change, whether made here or elsewhere. */
export function reloadAll() {
  hooks.reload();
  return reloadDiary();
}

/** @type {(to: Partial<ReturnType<typeof readRoute>>) => unknown} */
function showRoute(to) {
  const before = { ...state };
  Object.assign(state, to);
  redraw();
  if (before.date === state.date && before.staff === state.staff && before.week === state.week) return;
  state.isLoading = true;
  return reloadDiary();
}

/**
 * Goes to another view, date or person, and adds that to the browser's history.
 * @type {(to: Partial<ReturnType<typeof readRoute>>) => unknown}
 */
export function navigate(to) {
  const loaded = showRoute(to.date === today() ? { ...to, date: "" } : to);
  writeAddress("pushState");
  return loaded;
}

/** @type {(how: "pushState" | "replaceState") => void} */
export function writeAddress(how) {
  const { view, date, staff, week, latest } = state;
  // With the business in its address, the page stays with it even if the device signs in to another.
  const query = { business: latest?.you?.business, view: view !== "diary" && view, date, staff, week: week && "1" };
  const text = String(new URLSearchParams(Object.entries(query).flatMap(([name, it]) => (it ? [[name, it]] : []))));
  history[how](null, "", text ? `?${text}` : location.pathname);
}

let polledAt = 0;
let isPolling = false;

/**
 * Asks whether anything has changed, and reloads only if it has. Unlike a read of the diary, asking adds no log entry.
 */
export async function poll() {
  polledAt = Date.now();
  isPolling = true;
  const isBehind = !!state.connectionProblem;
  /** @type {Reply<Latest>} */
  const latest = await warnIfSlow(postAction({ action: "latest" }));
  isPolling = false;
  if (!latest.ok) return noteConnection(latest);
  const before = state.latest;
  state.latest = latest;
  const hasChanged = before?.changes !== latest.changes || before.texts !== latest.texts;
  if (isBehind || hasChanged || before.today !== latest.today) await reloadAll();
  else noteConnection();
}

export function startPolling() {
  function pollIfDue() {
    const isDue = Math.abs(Date.now() - polledAt) > (isIdle() ? IDLE_POLL_MS : POLL_MS) - POLL_MS / 2;
    if (isDue && !isPolling && !document.hidden && !state.isSignedOut) poll();
  }
  setInterval(pollIfDue, POLL_MS);
  addEventListener("popstate", () => showRoute(readRoute()));
  document.addEventListener("visibilitychange", pollIfDue);
  for (const event of ["pointerdown", "pointermove", "keydown"])
    addEventListener(event, () => Object.assign(state, { touchedAt: Date.now() }));
}
