// Taking time out of the diary, and giving it back.

import { h } from "../lib/dom.js";
import { link, pair, quiet, ring } from "../lib/elements.js";
import { fields, submit, team, whenFields } from "../lib/fields.js";
import { links, open, panelSaver } from "../lib/panel.js";
import { may, pageOf, shownDate, state } from "../lib/state.js";
import { spoken, visit, whose } from "../lib/words.js";
import { timeAt } from "./timeline.js";

/** @type {(block_id: string, name: string) => AnyChange} */
const lift = (block_id, name) => ({
  action: "unblock",
  fields: { block_id },
  about: "Unblocking",
  said: () => `The time is free again for ${name}.`,
});

export function blockTime() {
  const page = pageOf(shownDate());
  const draft = {
    staff: state.staff || team()[0]?.[0],
    date: shownDate(),
    page,
    time: "",
    end: "",
    until: "",
    reason: "",
  };
  const saving = panelSaver(() => panel);
  const { input, select } = fields(draft, saving.forget);
  /** @type {Choice[]} */
  const people = may("session") ? [...team(), ["", "Everyone"]] : team();
  /** @type {Panel} */
  const panel = {
    title: () => "Block time",
    body: () => [
      select("Who", "staff", people),
      h("div", { key: "when" }, ...whenFields(draft, saving.forget, ["From (optional)", false])),
      pair(
        input("Each day until (optional)", "until", { type: "date" }),
        input("To (optional)", "end", { type: "time" }),
      ),
      input("Reason (optional)", "reason", { maxLength: 200 }),
    ],
    outcome: () => saving.outcome(),
    buttons: () => [submit("Block", saving.isBusy)],
    submit() {
      const { staff, date, time: start, end, until, reason } = draft;
      const name = (staff && people.find(([id]) => id === staff)?.[1]) || "everyone";
      saving.send({
        action: "block",
        fields: { staff: staff || undefined, date, start, end, until, reason, if_new: true },
        about: "Blocking time",
        said: () =>
          `${spoken(date)}${until && ` to ${spoken(until)}`}${start && ` from ${start}`}${end && ` until ${end}`} is blocked for ${name}.`,
        undo: ({ block_id }) => lift(block_id, name),
      });
    },
  };
  open(panel);
}

/** @type {(track: import("./grid.js").Track, block: Api.Unavailable) => void} */
export function showBlock({ page, column }, { id, during: [from, to], everyone, dates, reason }) {
  const saving = panelSaver(() => panel);
  const name = everyone ? "everyone" : column.name;
  function inside() {
    const columns = pageOf(page.date)?.columns ?? [];
    const items = columns
      .filter((it) => everyone || it.staff_id === column.staff_id)
      .flatMap((it) => [...it.parts, ...it.classes]);
    const ids = items
      .filter(({ during }) => during[0] < to && from < during[1])
      .flatMap((it) => ("booking_id" in it ? [it.booking_id] : it.booking_ids));
    return [...new Set(ids)].flatMap((it) => state.sheet?.bookings[it] ?? []);
  }
  /** @type {Panel} */
  const panel = {
    title: () => "Blocked time",
    body: () => [
      quiet(
        `For ${name}, ${to - from >= page.during[1] - page.during[0] ? "all day" : `${timeAt(page, from)} to ${timeAt(page, to)}`}.`,
      ),
      dates && quiet(`It is one block, from ${spoken(dates[0])} to ${spoken(dates[1])}.`),
      h("p", {}, id ? reason : "Their own calendar is busy then."),
      inside().length > 0 && h("h3", {}, "Booked in that time"),
      ...inside().map((it) =>
        h(
          "div",
          { key: it.id },
          link(whose(it), () => links.booking(it)),
          " ",
          ring(it.phone, it.verified),
          quiet(visit(it)),
        ),
      ),
    ],
    outcome: () => saving.outcome(),
    buttons: () => [id && (!everyone || may("session")) && submit("Unblock", saving.isBusy)],
    submit: () => id && saving.send(lift(id, name)),
  };
  open(panel);
}
