// Finding a free time, for a new booking or for a move.

import { h } from "../lib/dom.js";
import { button, pair, problem, quiet, row } from "../lib/elements.js";
import { fields, visitFields } from "../lib/fields.js";
import { reading, shownDate, today } from "../lib/state.js";
import { plain, spoken } from "../lib/words.js";

const WEEKDAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];

/**
 * @param {import("../lib/fields.js").Visit & {date?: string}} visit
 * @param {(choice: {date: string, time: string, services: string[], staff: string}) => void} choose
 * @param {Booking} [moving]
 * @returns {Panel}
 */
export function finder(visit, choose, moving) {
  const from = visit.date ?? shownDate();
  const draft = {
    ...visit,
    services: [...visit.services],
    date: from > today() ? from : "",
    until: "",
    after: "",
    before: "",
  };
  /** @type {Record<string, boolean>} */
  const days = {};
  /** Several days at a glance, and all the times of one. */
  const range = reading("find_slots");
  const day = reading("find_slots");
  let chosenDay = "";

  function query() {
    const {
      services: [service, ...extra_services],
      staff,
      after,
      before,
    } = draft;
    return { service, extra_services, staff, after, before, booking_id: moving?.id, detailed: true };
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

  /** Answers to the old question go at once, so that none can be pressed. */
  function searchAnew() {
    range.clear();
    day.clear();
    search();
  }

  /** @type {(label: string, offer: Api.Offer) => HTMLElement} */
  const offered = (label, { date, time, staff, staff_ids }) =>
    button(label, () => choose({ date, time, services: [...draft.services], staff: staff_ids.join(" + ") }), {
      ariaLabel: label === time ? `${time} with ${staff}` : null,
    });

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
    if (!first.ok) return [problem(plain(first.message))];
    const offers = (day.reply?.ok && day.reply.offers) || [];
    /** @type {Map<string, typeof offers>} */
    const groups = new Map();
    for (const offer of offers) {
      const terms = `${offer.staff} · ${offer.minutes} min · ${offer.price}`;
      groups.set(terms, [...(groups.get(terms) ?? []), offer]);
    }
    const isAnother = chosenDay && offers[0] && offers[0].date !== chosenDay;
    return [
      !first.best && quiet("Nothing is free then."),
      isAnother && quiet(`Nothing is free on ${spoken(chosenDay)}.`),
      first.best && h("h3", { key: "best" }, "Suggested"),
      ...(first.best ?? []).map((it) =>
        offered(`${spoken(it.date)} ${it.time} · ${it.staff} · ${it.minutes} min · ${it.price}`, it),
      ),
      first.days &&
        row(
          ...first.days.map(({ date }) =>
            button(spoken(date), () => showDay(date), { ariaPressed: String(date === chosenDay) }),
          ),
        ),
      day.reply?.ok === false && problem(plain(day.reply.message)),
      offers[0] && h("h3", { key: "all" }, `All free times, ${spoken(offers[0].date)}`),
      ...[...groups].map(([key, times]) =>
        h("div", { key, role: "group", ariaLabel: key }, quiet(key), row(...times.map((it) => offered(it.time, it)))),
      ),
    ];
  }

  const { input } = fields(draft, searchAnew);
  const { check } = fields(days, searchAnew);
  return {
    title: () => (moving ? `A new time for ${moving.customer}` : "Find a time"),
    follow: search,
    body: () => [
      ...visitFields(draft, moving ? "The same" : "Anyone", searchAnew),
      h(
        "div",
        { key: "days", className: "fields" },
        input("From", "date", { type: "date", min: today() }),
        input("Until (optional)", "until", { type: "date" }),
      ),
      h(
        "div",
        { key: "weekdays", className: "row", role: "group", ariaLabel: "Only on" },
        ...WEEKDAYS.map((name) => check(name, name)),
      ),
      pair(input("Not before", "after", { type: "time" }), input("Not after", "before", { type: "time" })),
      h("div", { key: "results", className: "results" }, ...results()),
    ],
  };
}
