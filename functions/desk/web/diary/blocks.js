// The panels that block time in the diary, and that show and lift a block.

import { formatDate } from "../lib/dates.js";
import { h } from "../lib/dom.js";
import { linkButton, pair, phoneLink, quiet } from "../lib/elements.js";
import { controlsFor, staffChoices, submitButton } from "../lib/fields.js";
import { openers, openPanel, panelSaver } from "../lib/panel.js";
import { limits, may, pageOf, shownDate, state } from "../lib/state.js";
import { customerName, describeBooking } from "../lib/words.js";
import { timeFields } from "./booking_fields.js";
import { timeAt } from "./timeline.js";

/** @type {(block_id: string, name: string) => AnyChange} */
export const unblockChange = (block_id, name) => ({
  action: "unblock",
  fields: { block_id },
  subject: "Unblocking",
  describe: () => `The time is free again for ${name}.`,
});

export function openBlockForm() {
  const page = pageOf(shownDate());
  const draft = {
    staff: state.staff || staffChoices()[0]?.[0],
    date: shownDate(),
    page,
    time: "",
    end: "",
    until: "",
    reason: "",
  };
  const saving = panelSaver(() => panel);
  const { input, select } = controlsFor(draft, saving.clearRefusal);
  /** @type {Choice[]} */
  const staffOptions = may("session") ? [...staffChoices(), ["", "Everyone"]] : staffChoices();
  /** @type {Panel} */
  const panel = {
    title: () => "Block time",
    body: () => [
      select("Who", "staff", staffOptions),
      h("div", { key: "when" }, ...timeFields(draft, saving.clearRefusal, ["From (optional)", false])),
      pair(
        input("Each day until (optional)", "until", { type: "date" }),
        input("To (optional)", "end", { type: "time" }),
      ),
      input("Reason (optional)", "reason", { maxLength: limits().block_reason_length }),
    ],
    outcome: () => saving.outcome(),
    buttons: () => [submitButton("Block", saving.isBusy)],
    submit() {
      const { staff, date, time: start, end, until, reason } = draft;
      const name = (staff && staffOptions.find(([id]) => id === staff)?.[1]) || "everyone";
      saving.send({
        action: "block",
        fields: { staff: staff || undefined, date, start, end, until, reason, if_new: true },
        subject: "Blocking time",
        describe: () =>
          `${formatDate(date)}${until && ` to ${formatDate(until)}`}${start && ` from ${start}`}${end && ` until ${end}`} is blocked for ${name}.`,
        undo: ({ block_id }) => unblockChange(block_id, name),
      });
    },
  };
  openPanel(panel);
}

/** @type {(track: import("./grid.js").Track, block: Api.Unavailable) => void} */
export function showBlock({ page, column }, { id, during: [from, to], everyone, dates, reason }) {
  const saving = panelSaver(() => panel);
  const name = everyone ? "everyone" : column.name;
  function bookingsInside() {
    const columns = pageOf(page.date)?.columns ?? [];
    const items = columns
      .filter((it) => everyone || it.staff_id === column.staff_id)
      .flatMap((it) => [...it.parts, ...it.classes]);
    const ids = items
      .filter(({ during }) => during[0] < to && from < during[1])
      .flatMap((it) => ("booking_id" in it ? [it.booking_id] : it.booking_ids));
    return [...new Set(ids)].flatMap((it) => state.diary?.bookings[it] ?? []);
  }
  /** @type {Panel} */
  const panel = {
    title: () => "Blocked time",
    body: () => [
      quiet(
        `For ${name}, ${to - from >= page.during[1] - page.during[0] ? "all day" : `${timeAt(page, from)} to ${timeAt(page, to)}`}.`,
      ),
      dates && quiet(`It is one block, from ${formatDate(dates[0])} to ${formatDate(dates[1])}.`),
      h("p", {}, id ? reason : "Their own calendar is busy then."),
      bookingsInside().length > 0 && h("h3", {}, "Booked in that time"),
      ...bookingsInside().map((it) =>
        h(
          "div",
          { key: it.id },
          linkButton(customerName(it), () => openers.booking(it)),
          " ",
          phoneLink(it.phone, it.verified),
          quiet(describeBooking(it)),
        ),
      ),
    ],
    outcome: () => saving.outcome(),
    buttons: () => [id && (!everyone || may("session")) && submitButton("Unblock", saving.isBusy)],
    submit: () => id && saving.send(unblockChange(id, name)),
  };
  openPanel(panel);
}
