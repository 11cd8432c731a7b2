// One day as a calendar, with a column for each staff member.

import { clock, h, quiet, words } from "./dom.js";

/**
 * @typedef {object} Handlers
 * @property {(booking: Booking) => void} [onBooking]
 * @property {(column: Column, block: Unavailable) => void} [onBlock]
 * @property {(column: Column, session: Class, attending: Booking[]) => void} [onClass]
 * @property {(column: Column, time: string) => void} [onFree]
 */

/** Cancelled and rejected bookings hold no time, and would only hide those that do. */
const GONE = ["cancelled", "rejected"];

/**
 * A no-show stays on the class's list, but gives up the seat.
 * @type {(attending: Booking[]) => number}
 */
export const seatsTaken = (attending) => attending.filter(({ status }) => status !== "no_show").length;

/** @type {<T extends HTMLElement>(element: T, during: Minutes) => T} */
function placed(element, [from, to]) {
  element.style.setProperty("--from", String(from));
  element.style.setProperty("--to", String(to));
  return element;
}

/**
 * Gives items that overlap a lane each, side by side.
 * @template {{during: Minutes}} T
 * @param {T[]} items
 * @returns {{item: T, lane: number, cluster: number[]}[]} A cluster holds the end of each of its lanes.
 */
function lanes(items) {
  /** @type {number[]} */
  let cluster = [];
  return items
    .toSorted((a, b) => a.during[0] - b.during[0])
    .map((item) => {
      const [from, to] = item.during;
      if (cluster.every((end) => end <= from)) cluster = [];
      const free = cluster.findIndex((end) => end <= from);
      const lane = free < 0 ? cluster.length : free;
      cluster[lane] = to;
      return { item, lane, cluster };
    });
}

/** @type {(part: Part, booking: Booking, handlers: Handlers) => HTMLElement} */
function card(part, booking, { onBooking }) {
  const [from, to] = part.during;
  const state = booking.pending_request ? "request" : booking.status;
  const marks = [
    state !== "confirmed" && words(state),
    booking.payment_status === "captured" && "paid",
    booking.attending && "coming",
  ];
  const detail = [part.service, ...marks.filter(Boolean)].join(" · ");
  const label = `${clock(from)} to ${clock(to)}, ${booking.customer}, ${detail}`;
  const element = h(
    "button",
    { type: "button", id: `card-${booking.id}-${from}`, title: label, ariaLabel: label, disabled: !onBooking },
    h("span", {}, h("time", {}, clock(from)), h("strong", {}, booking.customer)),
    to - from >= 25 && h("span", {}, detail),
  );
  element.className = `card ${state}`;
  element.onclick = () => onBooking?.(booking);
  return element;
}

/** @type {(session: Class, column: Column, sheet: Sheet, handlers: Handlers) => HTMLElement} */
function classCard(session, column, sheet, { onClass }) {
  const attending = session.booking_ids.map((id) => sheet.bookings[id]).filter(({ status }) => !GONE.includes(status));
  const element = h(
    "button",
    {
      type: "button",
      id: `class-${column.staff_id}-${session.during[0]}`,
      className: "card class",
      disabled: !onClass,
    },
    h("span", {}, h("time", {}, clock(session.during[0])), h("strong", {}, session.service)),
    h("span", {}, `${seatsTaken(attending)} of ${session.seats} seats`),
  );
  element.onclick = () => onClass?.(column, session, attending);
  return element;
}

/** @type {(column: Column, sheet: Sheet, firstMinute: number, minutes: number, handlers: Handlers) => HTMLElement} */
function track(column, sheet, firstMinute, minutes, handlers) {
  const element = h("div", { className: "track", role: "group", ariaLabel: column.name });
  const working = column.working.toSorted((a, b) => a[0] - b[0]);
  working.forEach((during, n) => {
    element.append(placed(h("div", { className: "working" }), during));
    const next = working[n + 1]?.[0];
    if (next > during[1]) element.append(placed(h("div", { className: "break" }, "Break"), [during[1], next]));
  });
  for (const block of column.blocks) {
    const [from, to] = [Math.max(block.during[0], firstMinute), Math.min(block.during[1], firstMinute + minutes)];
    const looks = {
      id: `block-${column.staff_id}-${block.id}-${from}`,
      className: "block",
      disabled: !handlers.onBlock,
    };
    const drawn = h("button", { type: "button", ...looks }, block.id ? (block.reason ?? "Blocked") : "Busy elsewhere");
    drawn.onclick = () => handlers.onBlock?.(column, block);
    if (from < to) element.append(placed(drawn, [from, to]));
  }
  const parts = column.parts.filter((part) => !GONE.includes(sheet.bookings[part.booking_id].status));
  for (const { item, lane, cluster } of lanes([...parts, ...column.classes])) {
    const isClass = "seats" in item;
    const main = isClass
      ? classCard(item, column, sheet, handlers)
      : card(item, sheet.bookings[item.booking_id], handlers);
    const cleanup =
      !isClass && item.cleanup ? placed(h("div", { className: "cleanup" }, "Clean-up"), item.cleanup) : null;
    const gap = !isClass && item.gap ? placed(h("div", { className: "gap" }, "Processing"), item.gap) : null;
    for (const drawn of [cleanup, gap, placed(main, item.during)]) {
      drawn?.style.setProperty("--lane", String(lane));
      drawn?.style.setProperty("--lanes", String(cluster.length));
      if (drawn) element.append(drawn);
    }
  }
  element.onclick = ({ target, clientY }) => {
    if (target instanceof Element && target.closest("button")) return;
    const { top, height } = element.getBoundingClientRect();
    handlers.onFree?.(column, clock(firstMinute + Math.floor((((clientY - top) / height) * minutes) / 15) * 15));
  };
  return element;
}

/** @type {(sheet: Sheet, handlers?: Handlers) => HTMLElement} */
export function calendar(sheet, handlers = {}) {
  const drawn = sheet.columns.flatMap(({ working, parts, classes }) => [
    ...classes.flatMap(({ during }) => during),
    ...working.flat(),
    ...parts.flatMap((part) => [...part.during, ...(part.cleanup ?? [])]),
  ]);
  if (drawn.length === 0) return h("div", { className: "empty" }, quiet("Closed, and nothing is booked."));

  const first = Math.floor(Math.min(...drawn) / 60);
  const count = Math.ceil(Math.max(...drawn) / 60) - first;
  const hours = Array.from({ length: count }, (_, n) => h("div", {}, clock((first + n) * 60)));
  const [hour, minute] = sheet.time_now.split(":").map(Number);
  const now = hour * 60 + minute;
  const showsNow = sheet.date === sheet.today && hour >= first && hour < first + count;
  const element = h(
    "div",
    { className: "calendar" },
    h("div", { className: "name corner" }),
    ...sheet.columns.map(({ name, working }) =>
      h("div", { className: "name", title: name }, name, working.length === 0 && h("small", {}, " off")),
    ),
    h("div", { className: "hours", ariaHidden: "true" }, ...hours),
    ...sheet.columns.map((column) => track(column, sheet, first * 60, count * 60, handlers)),
    showsNow && placed(h("div", { className: "now" }), [now, now]),
  );
  element.style.setProperty("--first", String(first * 60));
  element.style.setProperty("--columns", String(sheet.columns.length));
  return element;
}
