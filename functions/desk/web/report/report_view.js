// The Report view: revenue, takings, and how full each day is.

import { addDays, formatDate } from "../lib/dates.js";
import { h } from "../lib/dom.js";
import { button, errorNotice, pair, quiet, row, table } from "../lib/elements.js";
import { controlsFor } from "../lib/fields.js";
import { formatMoney } from "../lib/money.js";
import { hasSeveralPlaces } from "../lib/places.js";
import { reader } from "../lib/reader.js";
import { describeRefusal } from "../lib/refusals.js";
import { limits, state, today } from "../lib/state.js";
import { capitalised } from "../lib/words.js";

const draft = { from: "", to: "" };
const byDate = reader("report");
const byStaff = reader("report");
const byService = reader("report");
const byPlace = reader("report");

/** @type {(date: string, months: number) => {from: string, to: string}} */
function month(date, months) {
  const first = (/** @type {number} */ n) =>
    new Date(Date.UTC(Number(date.slice(0, 4)), Number(date.slice(5, 7)) - 1 + n)).toISOString().slice(0, 10);
  return { from: first(months), to: addDays(first(months + 1), -1) };
}

/** @returns {Record<string, typeof draft>} */
function presetRanges() {
  const monday = addDays(today(), -((new Date(today()).getUTCDay() + 6) % 7));
  const year = today().slice(0, 4);
  return {
    "This week": { from: monday, to: addDays(monday, 6) },
    "This month": month(today(), 0),
    "Last month": month(today(), -1),
    "This year": { from: `${year}-01-01`, to: `${year}-12-31` },
  };
}

/** @type {(span?: typeof draft) => Promise<void>} */
async function load(span = draft) {
  const { from, to } = Object.assign(draft, span);
  if (!/^[12]/.test(from) || !/^[12]/.test(to)) return;
  for (const it of [byDate, byStaff, byService, byPlace]) it.clear();
  const per = addDays(from, limits().daily_report_days) > to ? "day" : "month";
  // The reports are read in turn, because the endpoint's throttle lets in few requests at once.
  if (!(await byDate.read({ from, to, per })) || !(await byStaff.read({ from, to, per: "staff" }))) return;
  if (!(await byService.read({ from, to, per: "service" }))) return;
  // A link may open this view before the diary, which lists the places, has been read.
  if (!state.diary || hasSeveralPlaces()) byPlace.read({ from, to, per: "place" });
}

/** @type {(figures: Api.Figures) => number} */
const bookedShare = ({ bookedMinutes, openMinutes }) => (openMinutes ? bookedMinutes / openMinutes : 0);
/** @type {(figures: Api.Figures) => string} */
const fullness = (figures) => (figures.openMinutes ? `${Math.round(bookedShare(figures) * 100)}%` : "–");
/** @type {(name: string, isShort?: boolean) => string} */
const periodLabel = (name, isShort) =>
  name.length > 7
    ? formatDate(name, isShort ? { day: "numeric" } : undefined)
    : formatDate(`${name}-01`, isShort ? { month: "narrow" } : { month: "long", year: "numeric" });

/** @type {(title: string, rows: Api.Row[], value: (row: Api.Row) => number, label: (row: Api.Row) => string, top: [number, string]) => HTMLElement} */
function chart(title, rows, value, label, [most, mostLabel]) {
  const every = Math.ceil(rows.length / 16);
  const bars = rows.map((it, n) => {
    const said = `${periodLabel(it.name)}: ${label(it)}`;
    return h(
      "div",
      { key: it.name, role: "img", title: said, ariaLabel: said },
      h("i", { vars: { share: Math.min(value(it) / (most || 1), 1) } }),
      h("small", {}, n % every === 0 && periodLabel(it.name, true)),
    );
  });
  return h(
    "figure",
    { key: title },
    h(
      "figcaption",
      { className: "row" },
      h("h2", {}, title),
      h("small", { className: "quiet end" }, `The top line is ${mostLabel}`),
    ),
    h("div", { className: "bars" }, ...bars),
  );
}

/** @type {(title: string, found: typeof byDate, name?: (text: string) => string) => Child} */
const figuresTable = (title, { reply }, name = String) =>
  reply?.ok &&
  table(
    `By ${title.toLowerCase()}`,
    [title, "Revenue", "Bookings", "No-shows", "Full"],
    reply.rows.map((it) => [
      name(it.name),
      formatMoney(it.revenueCents),
      String(it.bookings - it.cancelled),
      String(it.noShows),
      fullness(it),
    ]),
  );

/** @type {(byMethod: Record<string, number>) => Child[]} */
function takingsTable(byMethod) {
  const methods = Object.entries(byMethod);
  if (methods.length === 0) return [];
  const rows = methods.map(([method, it]) => [capitalised(method), formatMoney(it)]);
  const sum = methods.reduce((sum, [, it]) => sum + it, 0);
  return [
    table("By method", ["Method", "Takings"], [...rows, ["In all", formatMoney(sum)]]),
    quiet("Takings are payments, tips and packs sold, less refunds. A deposit counts on the day of its appointment."),
  ];
}

/** @returns {Child[]} */
function results() {
  const { reply } = byDate;
  if (!reply) return [quiet("Counting…")];
  if (!reply.ok) return [errorNotice(describeRefusal(reply))];
  const { total, rows, takingsCents, packsSoldCents } = reply;
  const extras = {
    "Deposits kept": total.depositsKeptCents,
    Refunds: total.refundsCents,
    Tips: total.tipsCents,
    "Packs sold": packsSoldCents,
  };
  const most = Math.max(0, ...rows.map((it) => it.revenueCents));
  const tiles = {
    Revenue: formatMoney(total.revenueCents),
    Bookings: total.bookings - total.cancelled,
    Full: fullness(total),
    "No-shows": total.noShows,
    Cancelled: total.cancelled,
    ...Object.fromEntries(Object.entries(extras).flatMap(([name, it]) => (it ? [[name, formatMoney(it)]] : []))),
  };
  return [
    h(
      "dl",
      { className: "tiles" },
      ...Object.entries(tiles).map(([name, it]) => h("div", {}, h("dt", {}, name), h("dd", {}, String(it)))),
    ),
    quiet("Revenue is payments less refunds, and credits spent, by the day of the appointment. It has no tips."),
    ...takingsTable(takingsCents),
    chart(
      "Revenue",
      rows,
      (it) => it.revenueCents,
      (it) => formatMoney(it.revenueCents),
      [most, formatMoney(most)],
    ),
    chart("How full", rows, bookedShare, fullness, [1, "100%"]),
    hasSeveralPlaces() && figuresTable("Place", byPlace),
    figuresTable("Person", byStaff),
    figuresTable("Service", byService),
    figuresTable("Date", byDate, (name) => periodLabel(name)),
  ];
}

/** @type {View} */
export const reportView = {
  name: "Report",
  requires: "report",
  enter: () => load(draft.from ? draft : month(today(), 0)),
  draw() {
    const { input } = controlsFor(draft, () => load());
    const choices = Object.entries(presetRanges()).map(([name, span]) =>
      button(name, () => load(span), { ariaPressed: String(span.from === draft.from && span.to === draft.to) }),
    );
    return [
      h(
        "div",
        { className: "page wide" },
        h(
          "div",
          { className: "toolbar" },
          row(...choices),
          pair(input("From", "from", { type: "date" }), input("To", "to", { type: "date" })),
        ),
        ...results(),
      ),
    ];
  },
};
