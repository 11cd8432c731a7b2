// The Diary view: its toolbar, and what a click or a drag on the grid does.

import { watchBooking } from "../lib/bookings.js";
import { addDays, formatDate } from "../lib/dates.js";
import { enteredValue, h } from "../lib/dom.js";
import { button, linkButton, notice, options, quiet } from "../lib/elements.js";
import { staffChoices } from "../lib/fields.js";
import { openPanel } from "../lib/panel.js";
import { hasSeveralPlaces, placeChoices, shownPlace, showPlace } from "../lib/places.js";
import { redraw, shownDate, state, today } from "../lib/state.js";
import { navigate } from "../lib/sync.js";
import { toast } from "../lib/toasts.js";
import { customerName } from "../lib/words.js";
import { openBlockForm, showBlock } from "./blocks.js";
import { moveChange, servicesOf } from "./booking_changes.js";
import { showBooking } from "./booking_details.js";
import { moveForm } from "./booking_forms.js";
import { showClass } from "./classes.js";
import { drag, ghost } from "./dragging.js";
import { grid } from "./grid.js";
import { findAndBook, openNewBooking } from "./new_booking.js";
import { dateAndTimeAt, describeClockChange, isRepeated, timeAt } from "./timeline.js";
import { diaryAt, placeAt, placeName } from "./whereabouts.js";

/** @type {import("./grid.js").Handlers} */
const handlers = {
  onBooking: ({ page }, booking) => showBooking(booking, page),
  onBlock: showBlock,
  onClass: showClass,
  onFree({ page, column }, offset) {
    if (isRepeated(page, offset)) toast(describeClockChange(page));
    else
      openNewBooking({
        ...dateAndTimeAt(page, offset),
        staff: column.staff_id,
        place: placeAt(column, offset) ?? shownPlace(),
      });
  },
  onGrab(event, from, part, booking) {
    if (!booking.can.includes("move")) return;
    const watched = watchBooking(booking);
    drag(event, from, part, ({ page, column }, start) => {
      const { services, staff } = servicesOf(booking);
      const to = {
        ...dateAndTimeAt(page, start),
        services,
        staff: staff.split(" + ").with(part.segment, column.staff_id).join(" + "),
      };
      const place = hasSeveralPlaces() && placeAt(column, start + part.during[0] - part.booking_start);
      if (place && place !== booking.place_id) {
        const remark = `${column.name} works at ${placeName(place)} then.`;
        return openPanel(moveForm(watched, { ...to, place }, { remark }).panel);
      }
      if (booking.pending_request || booking.series_id) return openPanel(moveForm(watched, to).panel);
      // With nothing to ask, the booking is moved at once, and the form opens only if the move is refused.
      const { saving } = moveForm(watched, to, { opensOnFailure: true });
      toast(`Moving ${customerName(booking)}…`);
      saving.send(moveChange(watched, to));
    });
  },
};

function toolbar() {
  const { week, staff } = state;
  const date = shownDate();
  const days = week ? 7 : 1;
  const person = staff || (week ? staffChoices()[0]?.[0] : "");
  const unit = week ? "week" : "day";
  const typing = document.activeElement;
  const year = date.slice(0, 4) === today().slice(0, 4) ? undefined : "numeric";
  const title = formatDate((week && !state.isLoading && state.diary?.pages[0].date) || date, {
    weekday: "long",
    day: "numeric",
    month: "long",
    year,
  });
  /** @type {Choice[]} */
  const people = week ? staffChoices() : [["", "Everyone"], ...staffChoices()];
  return h(
    "div",
    { className: "toolbar" },
    h(
      "div",
      { className: "row repeats" },
      button("‹", () => navigate({ date: addDays(date, -days) }), { ariaLabel: `Previous ${unit}` }),
      button("Today", () => navigate({ date: "" })),
      button("›", () => navigate({ date: addDays(date, days) }), { ariaLabel: `Next ${unit}` }),
      // Wait while the year is still being typed, as in 0020-01-13.
      h("input", {
        id: "go-to",
        type: "date",
        ariaLabel: "Go to",
        onchange: (it) => /^[12]\d{3}-/.test(enteredValue(it)) && navigate({ date: enteredValue(it) }),
        onblur: redraw,
        value: typing instanceof HTMLInputElement && typing.id === "go-to" ? typing.value : date,
      }),
    ),
    h(
      "div",
      { className: "row" },
      hasSeveralPlaces() &&
        h(
          "select",
          { key: "place", ariaLabel: "Which place", onchange: (it) => showPlace(enteredValue(it)) },
          ...options([["", "All places"], ...placeChoices()], shownPlace()),
        ),
      staffChoices().length > 1 &&
        h(
          "select",
          { ariaLabel: "Whose diary", onchange: (it) => navigate({ staff: enteredValue(it) }) },
          ...options(people, person),
        ),
      button("Week", () => navigate({ week: !week }), { ariaPressed: String(week) }),
    ),
    h(
      "div",
      { className: "row heading" },
      h("h2", { ariaLive: "polite" }, week ? `The week of ${title}` : title),

      button("Block time", openBlockForm),
      button("Find a time", findAndBook),
      button("New booking", () => openNewBooking({ staff: person }), { className: "primary" }),
    ),
  );
}

/** @type {(pages: Api.DayLayout[]) => Child[]} */
function pageNotices(pages) {
  const page = pages[0];
  const clocks = pages.map(describeClockChange).find(Boolean);
  const starts = timeAt(page, page.during[0]);
  const night =
    pages.length === 1 &&
    starts !== "00:00" &&
    linkButton(`The night until ${starts} is on the page before`, () => navigate({ date: addDays(page.date, -1) }));
  return [clocks && notice(clocks), night];
}

/** The route that the grid was last scrolled for, and the offset at which the grid then began. */
let scrolled = { to: "", first: 0 };

/**
 * Scrolls a newly shown page to the present time or its first card. If the grid later gains an earlier hour, it scrolls
 * by as much, so that nothing on the screen moves.
 */
export function scrollDiary() {
  const scroller = document.getElementById("day");
  const gridElement = document.querySelector("#day .calendar");
  if (!scroller || !(gridElement instanceof HTMLElement) || state.isLoading) {
    if (!scroller) scrolled.to = "";
    return;
  }
  const [first, scale] = ["--first", "--scale"].map((name) => Number(gridElement.style.getPropertyValue(name)));
  const to = JSON.stringify([shownDate(), state.week, state.staff, shownPlace()]);
  if (to !== scrolled.to) {
    const anchors = [...gridElement.querySelectorAll(gridElement.querySelector(".now") ? ".now" : ".card")];
    const tops = anchors.map((it) => (it instanceof HTMLElement ? it.offsetTop : 0));
    const column = state.week && gridElement.querySelector(`[id^="track-${shownDate()}"]`);
    if (column) column.scrollIntoView({ inline: "nearest" });
    scroller.scrollTop = tops.length ? Math.min(...tops) - 110 : 0;
  } else if (first !== scrolled.first) scroller.scrollTop += (scrolled.first - first) * scale;
  scrolled = { to, first };
}

/** @type {(diary: Diary) => HTMLElement} */
function shownGrid(diary) {
  const place = shownPlace();
  if (!place) return grid(diary, handlers, ghost());
  return grid(
    diaryAt(diary, place),
    handlers,
    ghost(),
    `No hours at ${placeName(place)}, and nothing is booked there.`,
  );
}

/** @type {View} */
export const diaryView = {
  name: "Diary",
  requires: "day",
  draw: () => [
    toolbar(),
    ...(state.diary ? pageNotices(state.diary.pages) : []),
    h(
      "div",
      {
        id: "day",
        className: "sheet",
        role: "region",
        ariaLabel: "Calendar. The arrow keys go from card to card",
        tabIndex: 0,
        ariaBusy: String(state.isLoading),
      },
      state.diary ? shownGrid(state.diary) : quiet("Loading the diary…"),
    ),
  ],
};
