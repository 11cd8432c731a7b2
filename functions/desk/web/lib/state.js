// All that the page knows, and keeping that up to date. Everything on the screen is drawn from here.

import { callAction, postAction } from "./api.js";
import { describeDifference } from "./words.js";

const POLL_MS = 10_000;
/** Once no one has touched the page for a while, it looks this much less often. */
const IDLE = { afterMs: 300_000, pollMs: 30_000 };
export const SLOW_MS = 5000;
const SLOW = "Slotkeeper is slow to answer.";

/** What the address holds, so that a reload or a bookmark comes back to it. An empty date follows today. */
const readRoute = () => {
  const query = new URLSearchParams(location.search);
  const date = query.get("date") ?? "";
  const isADate = /^\d{4}-\d\d-\d\d$/.test(date) && !Number.isNaN(Date.parse(date));
  return {
    view: query.get("view") ?? "diary",
    date: isADate ? date : "",
    staff: query.get("staff") ?? "",
    week: query.has("week"),
  };
};

export const state = {
  ...readRoute(),
  /** @type {Latest | undefined} */
  latest: undefined,
  /** @type {Diary | undefined} */
  diary: undefined,
  /** The sheet is not yet of the place that was asked for. */
  isLoading: true,
  connectionProblem: "",
  isSignedOut: false,
  touchedAt: Date.now(),
};

export const hooks = { draw() {}, reload() {} };
let isDrawQueued = false;

export function redraw() {
  if (isDrawQueued) return;
  isDrawQueued = true;
  queueMicrotask(() => {
    isDrawQueued = false;
    hooks.draw();
  });
}

/** @type {(action: Action) => boolean} */
export const may = (action) => state.latest?.may.includes(action) ?? false;
export const today = () => state.latest?.today ?? "";
export const shownDate = () => state.date || today();
/** @type {(date: string) => Api.Page | undefined} */
export const pageOf = (date) => state.diary?.pages.find((page) => page.date === date);
const isIdle = () => Date.now() - state.touchedAt > IDLE.afterMs;

/** @type {Map<string, Booking>} */
const bookings = new Map();
/** The revisions that this page has made. */
const ownRevisions = new Set();

/** @type {(booking: Booking, isOwn?: boolean) => void} */
export function remember(booking, isOwn = false) {
  if (booking.revision >= (bookings.get(booking.id)?.revision ?? 0)) bookings.set(booking.id, booking);
  if (isOwn) ownRevisions.add(`${booking.id} ${booking.revision}`);
}

/** @type {(id: string) => Promise<Reply<Result<"booking">>>} */
export async function fetchBooking(booking_id) {
  const reply = await callAction("booking", { booking_id }, isIdle());
  if (reply.ok) remember(reply.booking);
  redraw();
  return reply;
}

/**
 * What was seen moves on by itself only over this page's own changes, and over those that show nowhere.
 * @type {(booking: Booking) => WatchedBooking}
 */
export function watchBooking(booking) {
  let seen = booking;
  remember(booking);
  const now = () => bookings.get(seen.id) ?? seen;
  return {
    current: now,
    seen() {
      const { id, revision } = now();
      const isOwn = revision === seen.revision + 1 && ownRevisions.has(`${id} ${revision}`);
      if (isOwn || !describeDifference(seen, now())) seen = now();
      return seen;
    },
    accept() {
      seen = now();
    },
  };
}

/**
 * For an Undo, which is only for the booking just as the change left it.
 * @type {(booking: Booking) => WatchedBooking}
 */
export const frozenBooking = (booking) => ({ ...watchBooking(booking), seen: () => booking });

/**
 * Something that is read on request. A slow answer never replaces a later one.
 * @template {Action} A
 * @param {A} action
 */
export function reader(action) {
  let lastRequest = 0;
  const self = {
    /** @type {Reply<Result<A>> | undefined} */
    reply: undefined,
    isBusy: false,
    /** Forgets the answer, and any that is on its way. */
    clear() {
      lastRequest = lastRequest + 1;
      self.reply = undefined;
      self.isBusy = false;
    },
    /** @type {(fields: Fields<A>) => Promise<boolean>} False if it was overtaken. */
    async read(fields) {
      const request = ++lastRequest;
      self.isBusy = true;
      redraw();
      const reply = await callAction(action, fields, isIdle());
      if (request === lastRequest) {
        self.reply = reply;
        self.isBusy = false;
      }
      redraw();
      return request === lastRequest;
    },
  };
  return self;
}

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
  const flagged = [...pending.requests, ...pending.doubtful, ...pending.conflicts].map((it) => it.booking);
  for (const booking of [...Object.values(bookings), ...pending.unconfirmed, ...flagged]) remember(booking);
  noteConnection();
}

/** After any change, here or elsewhere. */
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

/** @type {(to: Partial<ReturnType<typeof readRoute>>) => unknown} */
export function navigate(to) {
  const loaded = showRoute(to.date === today() ? { ...to, date: "" } : to);
  writeAddress("pushState");
  return loaded;
}

/** @type {(how: "pushState" | "replaceState") => void} */
export function writeAddress(how) {
  const { view, date, staff, week, latest } = state;
  // The page then keeps to its business, whichever others the device signs in to.
  const query = { business: latest?.you?.business, view: view !== "diary" && view, date, staff, week: week && "1" };
  const text = String(new URLSearchParams(Object.entries(query).flatMap(([name, it]) => (it ? [[name, it]] : []))));
  history[how](null, "", text ? `?${text}` : location.pathname);
}

let polledAt = 0;
let isPolling = false;

/** Asks whether anything has changed, which is not logged, and reads again only if it has. */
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
  if (isBehind || before?.changes !== latest.changes || before.today !== latest.today) await reloadAll();
  else noteConnection();
}

export function startPolling() {
  function pollIfDue() {
    const isDue = Math.abs(Date.now() - polledAt) > (isIdle() ? IDLE.pollMs : POLL_MS) - POLL_MS / 2;
    if (isDue && !isPolling && !document.hidden && !state.isSignedOut) poll();
  }
  setInterval(pollIfDue, POLL_MS);
  addEventListener("popstate", () => showRoute(readRoute()));
  document.addEventListener("visibilitychange", pollIfDue);
  for (const event of ["pointerdown", "pointermove", "keydown"])
    addEventListener(event, () => Object.assign(state, { touchedAt: Date.now() }));
}
