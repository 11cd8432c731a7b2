// The diary's grid: a column for each person of a day, or for each day of one person's week.

import { formatDate } from "../lib/dates.js";
import { h } from "../lib/dom.js";
import { noteMark, quiet } from "../lib/elements.js";
import { hasSeveralPlaces } from "../lib/places.js";
import { state } from "../lib/state.js";
import { codeLabel, customerName, noteLabel, paymentLabel, shownStatus } from "../lib/words.js";
import { formatMinute, isRepeated, offsetOf, timeAt } from "./timeline.js";
import { arrivals, describeWhereabouts, placeAt, placeName } from "./whereabouts.js";

/** These three sizes are in pixels. */
const CARD_MIN_HEIGHT = 22;
const TWO_LINE_HEIGHT = 38;
const LANE_MIN_WIDTH = 132;
const PIXELS_A_MINUTE = { min: 1.5, max: 2.4 };

/**
 * @typedef {{page: Api.DayLayout, column: import("./whereabouts.js").Column, id: string}} Track
 * @typedef {{track: string, during: Minutes, label: string}} Ghost Where a dragged card would land.
 * @typedef {object} Handlers
 * @property {(track: Track, booking: Booking) => void} [onBooking]
 * @property {(track: Track, block: Api.Unavailable) => void} [onBlock]
 * @property {(track: Track, session: Api.Class) => void} [onClass]
 * @property {(track: Track, offset: number) => void} [onFree]
 * @property {(event: PointerEvent, track: Track, part: Api.Card, booking: Booking) => void} [onGrab]
 * @typedef {{during: Minutes, draw: (vars: Record<string, number>, tabIndex: number) => Child[]}} Item
 */

/**
 * A track is one column of one page: one person's day.
 * @type {(diary: Diary) => Track[]}
 */
export const tracksOf = (diary) =>
  diary.pages.flatMap((page) =>
    page.columns.map((column) => ({ page, column, id: `track-${page.date}-${column.staff_id}` })),
  );

/**
 * The offset on a track that is at the height `y` of the screen.
 * @type {(track: Element, y: number) => number}
 */
export function offsetAt(track, y) {
  const [first, minute] = ["--first", "--scale"].map((name) => Number(getComputedStyle(track).getPropertyValue(name)));
  return first + (y - track.getBoundingClientRect().top) / minute;
}

/** A click or a drag picks a start that is a multiple of this many minutes. */
export const snapMinutes = () => Math.min(state.diary?.slot_minutes ?? 15, 15);

/** @type {(session: Api.Class) => string} */
export const describeSeats = ({ taken, seats }) =>
  seats === null ? `${taken} booked, off the timetable` : `${taken} of ${seats} seats`;

/** @type {(className: string, [from, to]: Minutes, text?: Child, vars?: Record<string, number>) => HTMLElement} */
const shade = (className, [from, to], text, vars) =>
  h("div", { key: `${className} ${from}`, className, vars: { from, to, ...vars } }, text);

/**
 * Puts items that would cover one another side by side, in lanes. `ends` has one entry for each lane of an item's
 * group.
 * @type {(items: Item[], shortest: number) => {item: Item, lane: number, ends: number[]}[]}
 */
function assignLanes(items, shortest) {
  /** @type {number[]} */
  let ends = [];
  return items
    .toSorted((a, b) => a.during[0] - b.during[0])
    .map((item) => {
      const [from, to] = item.during;
      if (ends.every((end) => end <= from)) ends = [];
      const free = ends.findIndex((end) => end <= from);
      const lane = free < 0 ? ends.length : free;
      ends[lane] = Math.max(to, from + shortest);
      return { item, lane, ends };
    });
}

/** @type {(track: Track, diary: Diary, range: Minutes, scale: number, handlers: Handlers) => Item[]} */
function itemsOf(track, diary, range, scale, { onBooking, onBlock, onClass, onGrab }) {
  const { page, column } = track;
  /** @type {(during: Minutes, name: string, detail: string, properties: Properties<HTMLButtonElement>, note?: string) => Item} */
  const card = ([from, to], name, detail, properties, note) => ({
    during: [from, to],
    draw(vars, tabIndex) {
      const title = `${name}, ${timeAt(page, from)} to ${timeAt(page, to)}, ${detail}${note ? `, ${note}` : ""}`;
      const first = h(
        "span",
        { className: "first" },
        h("strong", {}, noteMark(note), name),
        h("time", {}, timeAt(page, from)),
      );
      const second = (to - from) * scale >= TWO_LINE_HEIGHT && detail;
      const all = {
        type: /** @type {const} */ ("button"),
        title,
        tabIndex,
        vars: { from, to, ...vars },
        disabled: !onBooking,
      };
      return [h("button", { ...all, ...properties }, h("span", { className: "label" }, first, second))];
    },
  });
  /**
   * A card names its place if the column's heading leaves any doubt of it.
   * @type {(id: string | undefined, offset: number) => boolean}
   */
  const namesPlace = (id, offset) =>
    hasSeveralPlaces() && (id !== placeAt(column, offset) || (!column.elsewhere && arrivals(column).length > 1));
  /** @type {(part: Api.Card) => Item} */
  function bookingItem(part) {
    const booking = diary.bookings[part.booking_id];
    const status = booking.pending_request ? "request" : (part.mark ?? shownStatus(booking));
    const marks = [
      namesPlace(booking.place_id, part.during[0]) && booking.place,
      status !== "confirmed" && codeLabel(status),
      booking.payment_status === "captured" && paymentLabel(booking),
      booking.attending && "coming",
      booking.notes && "note",
    ];
    const { during, draw } = card(
      part.during,
      customerName(booking),
      [part.service, ...marks.filter(Boolean)].join(" · "),
      {
        id: `card-${booking.id}-${part.during[0] - part.booking_start}`,
        className: `card ${status}`,
        onclick: () => onBooking?.(track, booking),
        onpointerdown: (event) => onGrab?.(event, track, part, booking),
      },
      noteLabel(booking),
    );
    return {
      during,
      draw: (vars, tabIndex) => [
        part.cleanup && shade("cleanup", part.cleanup, "Clean-up", vars),
        part.gap && shade("gap", part.gap, "Processing", vars),
        ...draw(vars, tabIndex),
      ],
    };
  }
  const blocks = column.blocks.flatMap((block) => {
    const from = Math.max(block.during[0], range[0]);
    const to = Math.min(block.during[1], range[1]);
    const name = block.id ? (block.reason ?? "Blocked") : "Busy elsewhere";
    const id = `block-${track.id}-${block.id}-${from}`;
    return from < to
      ? [card([from, to], name, "not bookable", { id, className: "block", onclick: () => onBlock?.(track, block) })]
      : [];
  });
  /** @type {(session: Api.Class) => string} */
  const where = ({ place_id: id, during }) => (id && namesPlace(id, during[0]) ? ` · ${placeName(id)}` : "");
  const classes = column.classes.map((it) =>
    card(it.during, it.service, describeSeats(it) + where(it), {
      id: `class-${track.id}-${it.service_id}-${it.during[0]}`,
      className: "card class",
      onclick: () => onClass?.(track, it),
    }),
  );
  return [...blocks, ...classes, ...column.parts.map(bookingItem)];
}

/**
 * The working time and the breaks in it. With several places, it also shows where that time is worked.
 * @type {(column: Track["column"], range: Minutes) => Child[]}
 */
function hoursShades(column, [first, last]) {
  const { working, elsewhere } = column;
  const shades = working.flatMap((during, n) => {
    const next = working[n + 1]?.[0];
    const isAway = elsewhere?.some((it) => it.during[0] < next && during[1] < it.during[1]);
    return [shade("working", during), next > during[1] && !isAway && shade("break", [during[1], next], "Break")];
  });
  const named = elsewhere ?? (arrivals(column).length > 1 ? (column.places ?? []) : []);
  const places = named.map(({ place_id, during }) => {
    const [from, to] = [Math.max(during[0], first), Math.min(during[1], last)];
    const label = h("div", { className: "label" }, `At ${placeName(place_id)}`);
    return from < to && shade(elsewhere ? "elsewhere" : "shift", [from, to], label);
  });
  return [...shades, ...places];
}

/** @type {(track: Track, name: string) => HTMLElement} */
function heading({ page, column }, name) {
  const where = describeWhereabouts(page, column);
  if (where) return h("div", { className: "name placed", title: `${name}: ${where}` }, name, h("small", {}, where));
  return h("div", { className: "name", title: name }, name, column.working.length === 0 && h("small", {}, " off"));
}

/**
 * Tab goes from column to column. Up and Down move within a column, and Left and Right go to the nearest card in the
 * next.
 * @type {(event: KeyboardEvent) => void}
 */
function moveFocus(event) {
  const { target, key } = event;
  if (!(target instanceof HTMLButtonElement) || !key.startsWith("Arrow") || !target.parentElement?.matches(".track"))
    return;
  event.preventDefault();
  const by = ["ArrowUp", "ArrowLeft"].includes(key) ? -1 : 1;
  const columns = [...document.querySelectorAll(".track")]
    .map((it) => [...it.querySelectorAll("button")])
    .filter((it) => it.length);
  const n = columns.findIndex((it) => it.includes(target));
  /** @type {(card: HTMLElement) => number} */
  const distance = (card) => Math.abs(card.offsetTop - target.offsetTop);
  if (["ArrowUp", "ArrowDown"].includes(key)) columns[n][columns[n].indexOf(target) + by]?.focus();
  else columns[n + by]?.toSorted((a, b) => distance(a) - distance(b))[0].focus();
}

/** @type {(diary: Diary, handlers?: Handlers, ghost?: Ghost, whenEmpty?: string) => HTMLElement} */
export function grid(diary, handlers = {}, ghost = undefined, whenEmpty = "Closed, and nothing is booked.") {
  const tracks = tracksOf(diary);
  const isWeek = diary.pages.length > 1;
  const edges = tracks.flatMap(({ column: { working, parts, classes } }) => [
    ...working.flat(),
    ...[...classes, ...parts].flatMap(({ during }) => during),
    ...parts.flatMap(({ cleanup }) => cleanup ?? []),
  ]);
  if (edges.length === 0) return h("div", { key: "empty", className: "empty" }, quiet(whenEmpty));
  const first = Math.floor(Math.min(...edges) / 60) * 60;
  const last = Math.ceil(Math.max(...edges) / 60) * 60;
  // The scale follows the shortest service on offer, and not the day's bookings, so that a new booking moves no other
  // card.
  const scale = Math.min(Math.max(CARD_MIN_HEIGHT / diary.shortest_minutes, PIXELS_A_MINUTE.min), PIXELS_A_MINUTE.max);

  /** @type {(track: Track) => HTMLElement} */
  function drawTrack(track) {
    const { page, column, id } = track;
    const placed = assignLanes(
      itemsOf(track, diary, [first, last], scale, handlers),
      Math.floor(CARD_MIN_HEIGHT / scale),
    );
    const name = isWeek ? formatDate(page.date) : column.name;
    const now = offsetOf(page, state.latest?.now ?? "");
    /** @type {(event: MouseEvent) => void} */
    function onclick({ target, currentTarget, clientY }) {
      if (!(currentTarget instanceof Element) || (target instanceof Element && target.closest("button"))) return;
      handlers.onFree?.(track, Math.floor(offsetAt(currentTarget, clientY) / snapMinutes()) * snapMinutes());
    }
    return h(
      "div",
      {
        key: id,
        className: "column",
        vars: { width: LANE_MIN_WIDTH * Math.max(1.15, ...placed.map(({ ends }) => ends.length)) },
      },
      heading(track, name),
      h(
        "div",
        { id, className: "track", role: "group", ariaLabel: name, onclick },
        ...hoursShades(column, [first, last]),
        ...column.blocks.map(({ during }) => shade("blocked", [Math.max(during[0], first), Math.min(during[1], last)])),
        ...placed.flatMap(({ item, lane, ends }, n) => item.draw({ lane, lanes: ends.length }, n ? -1 : 0)),
        first <= now && now < last && page.date === state.latest?.today && shade("now", [now, now]),
        ghost?.track === id &&
          h(
            "div",
            { key: "ghost", className: "ghost", vars: { from: ghost.during[0], to: ghost.during[1] } },
            ghost.label,
          ),
      ),
    );
  }
  const hours = Array.from({ length: (last - first) / 60 }, (_, n) => {
    const page = diary.pages[0];
    const offset = first + n * 60;
    return h(
      "div",
      {},
      isWeek ? formatMinute(offset) : timeAt(page, offset),
      !isWeek && isRepeated(page, offset) && h("small", {}, "again"),
    );
  });
  return h(
    "div",
    { key: "calendar", className: "calendar", vars: { first, last, scale }, onkeydown: moveFocus },
    h("div", { className: "hours", ariaHidden: "true" }, h("div", { className: "name" }), ...hours),
    ...tracks.map(drawTrack),
  );
}
