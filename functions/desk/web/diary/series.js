// A standing appointment as a whole: the words for it, and the form that adds dates to its end.

import { fetchBooking } from "../lib/bookings.js";
import { formatDateWithYear } from "../lib/dates.js";
import { errorNotice, pair, quiet } from "../lib/elements.js";
import { controlsFor, submitButton } from "../lib/fields.js";
import { openPanel, panelSaver } from "../lib/panel.js";
import { describeRefusal } from "../lib/refusals.js";
import { limits, redraw } from "../lib/state.js";
import { counted, customerName, describeVisit } from "../lib/words.js";
import { newDates, undoExtension } from "./undo_new_booking.js";

const USUAL_EXTENSION = 4;

/**
 * For example, "Every 2 weeks, 6 dates in all, 4 to come. The last is Wed 24 Mar 2027."
 * @type {(series: Api.SeriesSummary) => string}
 */
export function describeSeries({ every_weeks: weeks, count, upcoming, last_date }) {
  if (!last_date) return "Every date is cancelled.";
  const interval = weeks ? `Every ${weeks === 1 ? "week" : `${weeks} weeks`}, ` : "";
  return `${interval}${counted(count, "date")} in all, ${upcoming || "none"} to come. The last is ${formatDateWithYear(last_date)}.`;
}

/** @type {(booking: Booking, count: number, every_weeks: number) => Change<"extend">} */
const extendChange = (booking, count, every_weeks) => ({
  action: "extend",
  fields: { booking_id: booking.id, count, every_weeks },
  overrideLabel: "Extend anyway",
  subject: `Extending ${customerName(booking)}’s standing appointment`,
  progress: (reply) => `${newDates(reply).length} of ${count} are booked.`,
  describe(reply) {
    const added = newDates(reply).map(({ date }) => formatDateWithYear(date));
    const dates = added.length > 1 ? `, from ${added[0]} to ${added.at(-1)}` : added.map((it) => `, on ${it}`).join("");
    return `${customerName(booking)} has ${counted(added.length, "more date")}${dates}: ${describeVisit(reply.booking)}.`;
  },
  undo: undoExtension,
});

/** @type {(booking: Booking) => void} */
export function openExtendForm(booking) {
  const draft = { count: String(USUAL_EXTENSION), weeks: "" };
  const saving = panelSaver(() => panel);
  const { input } = controlsFor(draft, saving.clearRefusal);
  /** @type {Reply<Result<"booking">> | undefined} */
  let reply;
  /** @type {(max: number) => Properties<HTMLInputElement>} */
  const upTo = (max) => ({ type: "number", required: true, min: "1", max: String(max) });
  /** @type {Panel} */
  const panel = {
    title: () => `Extend: ${customerName(booking)}`,
    async reload() {
      reply = await fetchBooking(booking.id);
      if (reply.ok) draft.weeks ||= String(reply.series?.every_weeks ?? "");
      redraw();
    },
    body() {
      if (!reply) return [quiet("Looking…")];
      if (!reply.ok) return [errorNotice(describeRefusal(reply))];
      return [
        quiet(`${describeVisit(reply.booking)}. `, reply.series && describeSeries(reply.series)),
        pair(
          input("Dates to add", "count", upTo(limits().repeat_count)),
          input("Weeks apart", "weeks", upTo(limits().repeat_weeks)),
        ),
        quiet("The new dates keep the usual day, time and person. One that is not free is left out, and listed."),
      ];
    },
    outcome: () => saving.outcome(),
    buttons: () => [submitButton("Extend", saving.isBusy || !reply?.ok)],
    submit: () => reply?.ok && saving.send(extendChange(booking, Number(draft.count), Number(draft.weeks))),
  };
  openPanel(panel);
}
