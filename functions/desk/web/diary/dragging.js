// Dragging a card to another time or person. On a touch screen the card must be held first, or the finger scrolls.

import { byId } from "../lib/dom.js";
import { redraw, state } from "../lib/state.js";
import { offsetAt, snapMinutes, tracksOf } from "./grid.js";
import { dateAndTimeAt, isRepeated } from "./timeline.js";

const HOLD_MS = 400;
/** How many pixels a press may move and still be a click. */
const CLICK_TOLERANCE = 6;
/** A drag scrolls the grid when it is within this many pixels of an edge. */
const SCROLL_EDGE = 48;

/** @typedef {import("./grid.js").Track} Track */

/** @type {import("./grid.js").Ghost | undefined} */
let currentGhost;
let isDragging = false;
export const ghost = () => currentGhost;

addEventListener("touchmove", (event) => isDragging && event.preventDefault(), { passive: false });

/** @type {(grab: PointerEvent, from: Track, part: Api.Card, onDrop: (to: Track, start: number) => void) => void} */
export function drag(grab, from, part, onDrop) {
  if (grab.button !== 0 || !grab.isPrimary) return;
  const scroller = byId("day");
  const listening = new AbortController();
  const isFinger = grab.pointerType === "touch";
  const grabbedMinute = offsetAt(byId(from.id), grab.clientY) - part.booking_start;
  let { clientX: x, clientY: y } = grab;
  /** @type {[Track, number] | undefined} */
  let landing;
  let hasMoved = false;

  function updateGhost() {
    const box = scroller.getBoundingClientRect();
    const under = document.elementFromPoint(x, y)?.closest(".track");
    /** @type {(at: number, low: number, high: number) => number} */
    const scrollSpeed = (at, low, high) =>
      (Math.max(0, at - high + SCROLL_EDGE) - Math.max(0, low + 2 * SCROLL_EDGE - at)) / 4;
    if (hasMoved) scroller.scrollBy(scrollSpeed(x, box.left, box.right), scrollSpeed(y, box.top, box.bottom));
    const track = state.diary && tracksOf(state.diary).find(({ id }) => id === under?.id);
    const start = under ? Math.round((offsetAt(under, y) - grabbedMinute) / snapMinutes()) * snapMinutes() : 0;
    landing = track && hasMoved && !isRepeated(track.page, start) ? [track, start] : undefined;
    const [to, at] = landing ?? [from, part.booking_start];
    /** @type {Minutes} */
    const during = [part.during[0] + at - part.booking_start, part.during[1] + at - part.booking_start];
    if (currentGhost?.track === to.id && currentGhost.during[0] === during[0]) return;
    currentGhost = { track: to.id, during, label: dateAndTimeAt(to.page, during[0]).time };
    redraw();
  }
  let timer = 0;
  function begin() {
    isDragging = true;
    updateGhost();
    timer = setInterval(updateGhost, 30);
  }
  function end() {
    listening.abort();
    clearInterval(timer);
    isDragging = false;
    currentGhost = undefined;
    redraw();
  }
  /** Releasing a dragged card also fires a click, which must not open the booking. */
  function swallowClick() {
    const signal = AbortSignal.timeout(50);
    addEventListener("click", (event) => event.stopPropagation(), { capture: true, once: true, signal });
  }

  const { signal } = listening;
  if (isFinger) timer = setTimeout(begin, HOLD_MS);
  addEventListener(
    "pointermove",
    (event) => {
      x = event.clientX;
      y = event.clientY;
      hasMoved ||= Math.hypot(x - grab.clientX, y - grab.clientY) > CLICK_TOLERANCE;
      if (isDragging) updateGhost();
      else if (hasMoved) (isFinger ? end : begin)();
    },
    { signal },
  );
  addEventListener(
    "pointerup",
    () => {
      const wasDragging = isDragging;
      end();
      if (wasDragging) swallowClick();
      if (landing && (landing[0].id !== from.id || landing[1] !== part.booking_start)) onDrop(...landing);
    },
    { signal },
  );
  addEventListener("pointercancel", end, { signal });
  addEventListener("contextmenu", (event) => isFinger && event.preventDefault(), { signal });
  addEventListener(
    "keydown",
    ({ key }) => {
      if (key !== "Escape") return;
      if (isDragging) addEventListener("pointerup", swallowClick, { once: true });
      end();
    },
    { signal },
  );
}
