// The diary: a day or one person's week, and the ways into it.

import { entered, h } from "../lib/dom.js";
import { button, link, notice, options, quiet } from "../lib/elements.js";
import { team } from "../lib/fields.js";
import { open } from "../lib/panel.js";
import { go, pin, redraw, shownDate, state, today } from "../lib/state.js";
import { toast } from "../lib/toasts.js";
import { after, spoken, whose } from "../lib/words.js";
import { blockTime, showBlock } from "./blocks.js";
import { move, visitOf } from "./booking_changes.js";
import { showBooking } from "./booking_details.js";
import { moveForm } from "./booking_forms.js";
import { showClass } from "./classes.js";
import { drag, ghost } from "./dragging.js";
import { calendar } from "./grid.js";
import { findAndBook, newBooking } from "./new_booking.js";
import { aboutTheClocks, isRepeated, timeAt, whenAt } from "./timeline.js";

/** @type {import("./grid.js").Handlers} */
const handlers = {
  onBooking: ({ page }, booking) => showBooking(booking, page),
  onBlock: showBlock,
  onClass: showClass,
  onFree({ page, column }, place) {
    if (isRepeated(page, place)) toast(aboutTheClocks(page));
    else newBooking({ ...whenAt(page, place), staff: column.staff_id });
  },
  onGrab(event, from, part, booking) {
    if (!booking.can.includes("move")) return;
    const held = pin(booking);
    drag(event, from, part, ({ page, column }, start) => {
      const { services, staff } = visitOf(booking);
      const to = {
        ...whenAt(page, start),
        services,
        staff: staff.split(" + ").with(part.segment, column.staff_id).join(" + "),
      };
      if (booking.pending_request) return open(moveForm(held, to).panel);
      // Otherwise the form shows only if the move is refused.
      const { saving } = moveForm(held, to, true);
      toast(`Moving ${whose(booking)}…`);
      saving.send(move(held, to));
    });
  },
};

function toolbar() {
  const { week, staff } = state;
  const date = shownDate();
  const days = week ? 7 : 1;
  const person = staff || (week ? team()[0]?.[0] : "");
  const unit = week ? "week" : "day";
  const typing = document.activeElement;
  const year = date.slice(0, 4) === today().slice(0, 4) ? undefined : "numeric";
  const title = spoken((week && !state.isLoading && state.sheet?.pages[0].date) || date, {
    weekday: "long",
    day: "numeric",
    month: "long",
    year,
  });
  /** @type {Choice[]} */
  const people = week ? team() : [["", "Everyone"], ...team()];
  return h(
    "div",
    { className: "toolbar" },
    h(
      "div",
      { className: "row repeats" },
      button("‹", () => go({ date: after(date, -days) }), { ariaLabel: `Previous ${unit}` }),
      button("Today", () => go({ date: "" })),
      button("›", () => go({ date: after(date, days) }), { ariaLabel: `Next ${unit}` }),
      // A year that is still being typed is no date to go to.
      h("input", {
        id: "go-to",
        type: "date",
        ariaLabel: "Go to",
        onchange: (it) => /^[12]\d{3}-/.test(entered(it)) && go({ date: entered(it) }),
        onblur: redraw,
        value: typing instanceof HTMLInputElement && typing.id === "go-to" ? typing.value : date,
      }),
    ),
    h(
      "div",
      { className: "row" },
      team().length > 1 &&
        h(
          "select",
          { ariaLabel: "Whose diary", onchange: (it) => go({ staff: entered(it) }) },
          ...options(people, person),
        ),
      button("Week", () => go({ week: !week }), { ariaPressed: String(week) }),
    ),
    h(
      "div",
      { className: "row heading" },
      h("h2", { ariaLive: "polite" }, week ? `The week of ${title}` : title),

      button("Block time", blockTime),
      button("Find a time", findAndBook),
      button("New booking", () => newBooking({ staff: person }), { className: "primary" }),
    ),
  );
}

/** @type {(pages: Api.Page[]) => Child[]} */
function remarks(pages) {
  const page = pages[0];
  const clocks = pages.map(aboutTheClocks).find(Boolean);
  const starts = timeAt(page, page.during[0]);
  const night =
    pages.length === 1 &&
    starts !== "00:00" &&
    link(`The night until ${starts} is on the page before`, () => go({ date: after(page.date, -1) }));
  return [clocks && notice(clocks), night];
}

/** What was last scrolled for, and where the calendar then began. */
let scrolled = { to: "", first: 0 };

/** A new page opens at the present or its first card. After that, an earlier hour that is added moves nothing. */
export function keepInView() {
  const sheet = document.getElementById("day");
  const drawn = document.querySelector("#day .calendar");
  if (!sheet || !(drawn instanceof HTMLElement) || state.isLoading) {
    if (!sheet) scrolled.to = "";
    return;
  }
  const [first, scale] = ["--first", "--scale"].map((name) => Number(drawn.style.getPropertyValue(name)));
  const to = JSON.stringify([shownDate(), state.week, state.staff]);
  if (to !== scrolled.to) {
    const anchors = [...drawn.querySelectorAll(drawn.querySelector(".now") ? ".now" : ".card")];
    const tops = anchors.map((it) => (it instanceof HTMLElement ? it.offsetTop : 0));
    const column = state.week && drawn.querySelector(`[id^="track-${shownDate()}"]`);
    if (column) column.scrollIntoView({ inline: "nearest" });
    sheet.scrollTop = tops.length ? Math.min(...tops) - 110 : 0;
  } else if (first !== scrolled.first) sheet.scrollTop += (scrolled.first - first) * scale;
  scrolled = { to, first };
}

/** @type {View} */
export const diary = {
  name: "Diary",
  needs: "day",
  draw: () => [
    toolbar(),
    ...(state.sheet ? remarks(state.sheet.pages) : []),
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
      state.sheet ? calendar(state.sheet, handlers, ghost()) : quiet("Loading the diary…"),
    ),
  ],
};
