// All that the page knows, and keeping that up to date. Everything on the screen is drawn from here.

/** Once no one has touched the page for a while, it looks this much less often. */
export const IDLE = { afterMs: 300_000, pollMs: 30_000 };

/** What the address holds, so that a reload or a bookmark comes back to it. An empty date follows today. */
export const readRoute = () => {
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
export const isIdle = () => Date.now() - state.touchedAt > IDLE.afterMs;
