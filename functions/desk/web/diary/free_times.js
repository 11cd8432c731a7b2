// The panel that finds a free time, for a new booking or for a move.

import { formatDate } from "../lib/dates.js";
import { h } from "../lib/dom.js";
import { button, errorNotice, pair, quiet, row } from "../lib/elements.js";
import { controlsFor } from "../lib/fields.js";
import { atPlace } from "../lib/places.js";
import { reader } from "../lib/reader.js";
import { describeRefusal } from "../lib/refusals.js";
import { shownDate, today } from "../lib/state.js";
import { placeField, serviceFields } from "./booking_fields.js";

const WEEKDAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];

/**
 * @param {import("./booking_fields.js").ServicesDraft & {date?: string}} wanted
 * @param {(choice: {date: string, time: string, services: string[], staff: string, place: string}) => void} choose
 * @param {Booking} [moving]
 * @returns {Panel}
 */
export function freeTimesPanel(wanted, choose, moving) {
  const from = wanted.date ?? shownDate();
  const draft = {
    ...wanted,
    services: [...wanted.services],
    date: from > today() ? from : "",
    until: "",
    after: "",
    before: "",
  };
  /** @type {Record<string, boolean>} */
  const days = {};
  /** `range` finds which of several days have a free time, and `day` lists all the times of one. */
  const range = reader("find_slots");
  const day = reader("find_slots");
  let chosenDay = "";

  function query() {
    const {
      services: [service, ...extra_services],
      staff,
      place,
      after,
      before,
    } = draft;
    return {
      service,
      extra_services,
      staff,
      place: place || undefined,
      after,
      before,
      booking_id: moving?.id,
      detailed: true,
    };
  }

  async function search() {
    const weekdays = WEEKDAYS.filter((name) => days[name]);
    if (draft.until || weekdays.length) {
      if (!(await range.read({ ...query(), date: draft.date, until: draft.until, weekdays }))) return;
      const free = (range.reply?.ok && range.reply.days) || [];
      chosenDay = (free.find(({ date }) => date === chosenDay) ?? free[0])?.date ?? "";
      if (!chosenDay) return day.clear();
    } else {
      range.clear();
      chosenDay = draft.date;
    }
    await day.read({ ...query(), date: chosenDay });
  }

  /** Clears the old search's results at once, so that none of them can be chosen while the new search runs. */
  function searchAnew() {
    range.clear();
    day.clear();
    search();
  }

  /** @type {(label: string, offer: Api.Offer) => HTMLElement} */
  const offerButton = (label, offer) => {
    const { date, time, staff, staff_ids, place_id: place = "" } = offer;
    return button(
      label,
      () => choose({ date, time, services: [...draft.services], staff: staff_ids.join(" + "), place }),
      {
        ariaLabel: label === time ? `${time} with ${staff}${atPlace(offer)}` : null,
      },
    );
  };

  /** @type {(date: string) => void} */
  function showDay(date) {
    chosenDay = date;
    day.clear();
    day.read({ ...query(), date });
  }

  /** @returns {Child[]} */
  function results() {
    const first = range.reply ?? day.reply;
    if (!first) return [quiet("Looking…")];
    if (!first.ok) return [errorNotice(describeRefusal(first))];
    const offers = (day.reply?.ok && day.reply.offers) || [];
    /** @type {Map<string, typeof offers>} */
    const groups = new Map();
    for (const offer of offers) {
      const terms = `${offer.staff}${atPlace(offer)} · ${offer.minutes} min · ${offer.price}`;
      groups.set(terms, [...(groups.get(terms) ?? []), offer]);
    }
    const isAnother = chosenDay && offers[0] && offers[0].date !== chosenDay;
    return [
      !first.best && quiet("Nothing is free then."),
      isAnother && quiet(`Nothing is free on ${formatDate(chosenDay)}.`),
      first.best && h("h3", { key: "best" }, "Suggested"),
      ...(first.best ?? []).map((it) =>
        offerButton(
          `${formatDate(it.date)} ${it.time} · ${it.staff}${atPlace(it)} · ${it.minutes} min · ${it.price}`,
          it,
        ),
      ),
      first.days &&
        row(
          ...first.days.map(({ date }) =>
            button(formatDate(date), () => showDay(date), { ariaPressed: String(date === chosenDay) }),
          ),
        ),
      day.reply?.ok === false && errorNotice(describeRefusal(day.reply)),
      offers[0] && h("h3", { key: "all" }, `All free times, ${formatDate(offers[0].date)}`),
      ...[...groups].map(([key, times]) =>
        h(
          "div",
          { key, role: "group", ariaLabel: key },
          quiet(key),
          row(...times.map((it) => offerButton(it.time, it))),
        ),
      ),
    ];
  }

  const { input } = controlsFor(draft, searchAnew);
  const { checkbox } = controlsFor(days, searchAnew);
  return {
    title: () => (moving ? `A new time for ${moving.customer}` : "Find a time"),
    reload: search,
    body: () => [
      ...serviceFields(draft, moving ? "The same" : "Anyone", searchAnew),
      // A move that names no place stays at its own, so its search cannot cover them all.
      placeField(draft, searchAnew, moving ? undefined : "Any place"),
      h(
        "div",
        { key: "days", className: "fields" },
        input("From", "date", { type: "date", min: today() }),
        input("Until (optional)", "until", { type: "date" }),
      ),
      h(
        "div",
        { key: "weekdays", className: "row", role: "group", ariaLabel: "Only on" },
        ...WEEKDAYS.map((name) => checkbox(name, name)),
      ),
      pair(input("Not before", "after", { type: "time" }), input("Not after", "before", { type: "time" })),
      h("div", { key: "results", className: "results" }, ...results()),
    ],
  };
}
