// The state that every view is drawn from.

import { isDate } from "./dates.js";

/** The page is idle once no one has touched it for this long. */
const IDLE_AFTER_MS = 300_000;

/**
 * The part of the state that is kept in the address, so that a reload or a bookmark restores it. An empty date means
 * today.
 */
export const readRoute = () => {
  const query = new URLSearchParams(location.search);
  const date = query.get("date") ?? "";
  return {
    view: query.get("view") ?? "diary",
    date: isDate(date) ? date : "",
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
  /** True while `diary` is not yet that of the date, week and person in the address. */
  isLoading: true,
  connectionProblem: "",
  isSignedOut: false,
  touchedAt: Date.now(),
};

/** The page sets these: `draw` draws everything, and `reload` reads again what the open view and panel show. */
export const hooks = { draw() {}, reload() {} };
let isDrawQueued = false;

/** Draws the page once the running code has finished, however many times it is called until then. */
export function redraw() {
  if (isDrawQueued) return;
  isDrawQueued = true;
  queueMicrotask(() => {
    isDrawQueued = false;
    hooks.draw();
  });
}

/**
 * Whether the user's role allows an action.
 * @type {(action: Action) => boolean}
 */
export const may = (action) => state.latest?.may.includes(action) ?? false;
/** The server's limits on what the forms send. No form is drawn until `latest` has been read. */
export const limits = () => /** @type {Latest} */ (state.latest).limits;
export const today = () => state.latest?.today ?? "";
export const shownDate = () => state.date || today();
/** @type {(date: string) => Api.DayLayout | undefined} */
export const pageOf = (date) => state.diary?.pages.find((page) => page.date === date);
export const isIdle = () => Date.now() - state.touchedAt > IDLE_AFTER_MS;
