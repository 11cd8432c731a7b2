// All that the page knows, and keeping that up to date. Everything on the screen is drawn from here.

import { ask, staff } from "./api.js";
import { difference } from "./words.js";

const LOOK_MS = 10_000;
/** Once no one has touched the page for a while, it looks this much less often. */
const IDLE = { afterMs: 300_000, lookMs: 30_000 };
export const SLOW_MS = 5000;
const SLOW = "Slotkeeper is slow to answer.";

/** What the address holds, so that a reload or a bookmark comes back to it. An empty date follows today. */
const place = () => {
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
  ...place(),
  /** @type {Latest | undefined} */
  latest: undefined,
  /** @type {Sheet | undefined} */
  sheet: undefined,
  /** The sheet is not yet of the place that was asked for. */
  isLoading: true,
  trouble: "",
  isSignedOut: false,
  touchedAt: Date.now(),
};

export const hooks = { draw() {}, follow() {} };
let isDue = false;

export function redraw() {
  if (isDue) return;
  isDue = true;
  queueMicrotask(() => {
    isDue = false;
    hooks.draw();
  });
}

/** @type {(action: Action) => boolean} */
export const may = (action) => state.latest?.may.includes(action) ?? false;
export const today = () => state.latest?.today ?? "";
export const shownDate = () => state.date || today();
/** @type {(date: string) => Api.Page | undefined} */
export const pageOf = (date) => state.sheet?.pages.find((page) => page.date === date);
const isIdle = () => Date.now() - state.touchedAt > IDLE.afterMs;

/** @type {Map<string, Booking>} */
const bookings = new Map();
/** The revisions that this page has made. */
const ownRevisions = new Set();

/** @type {(booking: Booking, isOwn?: boolean) => void} */
export function learn(booking, isOwn = false) {
  if (booking.revision >= (bookings.get(booking.id)?.revision ?? 0)) bookings.set(booking.id, booking);
  if (isOwn) ownRevisions.add(`${booking.id} ${booking.revision}`);
}

/** @type {(id: string) => Promise<Reply<Result<"booking">>>} */
export async function fetchBooking(booking_id) {
  const reply = await staff("booking", { booking_id }, isIdle());
  if (reply.ok) learn(reply.booking);
  redraw();
  return reply;
}

/**
 * What was seen moves on by itself only over this page's own changes, and over those that show nowhere.
 * @type {(booking: Booking) => Pin}
 */
export function pin(booking) {
  let seen = booking;
  learn(booking);
  const now = () => bookings.get(seen.id) ?? seen;
  return {
    now,
    seen() {
      const { id, revision } = now();
      const isOwn = revision === seen.revision + 1 && ownRevisions.has(`${id} ${revision}`);
      if (isOwn || !difference(seen, now())) seen = now();
      return seen;
    },
    accept() {
      seen = now();
    },
  };
}

/**
 * For an Undo, which is only for the booking just as the change left it.
 * @type {(booking: Booking) => Pin}
 */
export const fixed = (booking) => ({ ...pin(booking), seen: () => booking });

/**
 * Something that is read on request. A slow answer never replaces a later one.
 * @template {Action} A
 * @param {A} action
 */
export function reading(action) {
  let asked = 0;
  const it = {
    /** @type {Reply<Result<A>> | undefined} */
    reply: undefined,
    isBusy: false,
    /** Forgets the answer, and any that is on its way. */
    clear() {
      asked = asked + 1;
      it.reply = undefined;
      it.isBusy = false;
    },
    /** @type {(fields: Fields<A>) => Promise<boolean>} False if it was overtaken. */
    async read(fields) {
      const own = ++asked;
      it.isBusy = true;
      redraw();
      const reply = await staff(action, fields, isIdle());
      if (own === asked) {
        it.reply = reply;
        it.isBusy = false;
      }
      redraw();
      return own === asked;
    },
  };
  return it;
}

/** @type {<T>(answer: Promise<T>) => Promise<T>} */
function watched(answer) {
  const timer = setTimeout(() => {
    state.trouble ||= SLOW;
    redraw();
  }, SLOW_MS);
  return answer.finally(() => clearTimeout(timer));
}

/** @type {(refusal?: Refusal) => void} */
function settle(refusal) {
  state.trouble = refusal?.message ?? "";
  state.isSignedOut ||= refusal?.error === "signed_out";
  redraw();
}

const day = reading("day");

export async function refresh() {
  const isLatest = await watched(day.read({ date: state.date, week: state.week, staff: state.staff }));
  if (!isLatest || !day.reply) return;
  if (!day.reply.ok) return settle(day.reply);
  const { bookings, pending } = day.reply;
  state.sheet = day.reply;
  state.isLoading = false;
  const flagged = [...pending.requests, ...pending.doubtful, ...pending.conflicts].map((it) => it.booking);
  for (const booking of [...Object.values(bookings), ...pending.unconfirmed, ...flagged]) learn(booking);
  settle();
}

/** After any change, here or elsewhere. */
export function catchUp() {
  hooks.follow();
  return refresh();
}

/** @type {(to: Partial<ReturnType<typeof place>>) => unknown} */
function arrive(to) {
  const before = { ...state };
  Object.assign(state, to);
  redraw();
  if (before.date === state.date && before.staff === state.staff && before.week === state.week) return;
  state.isLoading = true;
  return refresh();
}

/** @type {(to: Partial<ReturnType<typeof place>>) => unknown} */
export function go(to) {
  const arrived = arrive(to.date === today() ? { ...to, date: "" } : to);
  writeAddress("pushState");
  return arrived;
}

/** @type {(how: "pushState" | "replaceState") => void} */
export function writeAddress(how) {
  const { view, date, staff, week, latest } = state;
  // The page then keeps to its business, whichever others the device signs in to.
  const query = { business: latest?.you?.business, view: view !== "diary" && view, date, staff, week: week && "1" };
  const text = String(new URLSearchParams(Object.entries(query).flatMap(([name, it]) => (it ? [[name, it]] : []))));
  history[how](null, "", text ? `?${text}` : location.pathname);
}

let lookedAt = 0;
let isLooking = false;

/** Asks whether anything has changed, which is not logged, and reads again only if it has. */
export async function look() {
  lookedAt = Date.now();
  isLooking = true;
  const isBehind = !!state.trouble;
  /** @type {Reply<Latest>} */
  const latest = await watched(ask({ action: "latest" }));
  isLooking = false;
  if (!latest.ok) return settle(latest);
  const before = state.latest;
  state.latest = latest;
  if (isBehind || before?.changes !== latest.changes || before.today !== latest.today) await catchUp();
  else settle();
}

export function keepLooking() {
  function lookIfDue() {
    const isDue = Math.abs(Date.now() - lookedAt) > (isIdle() ? IDLE.lookMs : LOOK_MS) - LOOK_MS / 2;
    if (isDue && !isLooking && !document.hidden && !state.isSignedOut) look();
  }
  setInterval(lookIfDue, LOOK_MS);
  addEventListener("popstate", () => arrive(place()));
  document.addEventListener("visibilitychange", lookIfDue);
  for (const event of ["pointerdown", "pointermove", "keydown"])
    addEventListener(event, () => Object.assign(state, { touchedAt: Date.now() }));
}
