// One session of a class: its list, and having it covered or called off.

import { h } from "../lib/dom.js";
import { badge, button, link, quiet, ring } from "../lib/elements.js";
import { fields, submit, team } from "../lib/fields.js";
import { links, open, panelSaver } from "../lib/panel.js";
import { may, pageOf, state } from "../lib/state.js";
import { counted, paidBriefly, spoken, whose } from "../lib/words.js";
import { seats } from "./grid.js";
import { newBooking } from "./new_booking.js";
import { whenAt } from "./timeline.js";

/** @typedef {{service: string, date: string, time: string, teacher: string}} Meeting */

/** @type {(name: string, meeting: Meeting, cancel: boolean) => void} */
function arrange(name, meeting, cancel) {
  const others = team(meeting.service).filter(([id]) => id !== meeting.teacher);
  const draft = { staff: others[0]?.[0] ?? "", reason: "", message: "" };
  const saving = panelSaver(() => panel);
  const { input, select } = fields(draft, saving.forget);
  /** @type {(result: Result<"session">) => string} */
  const pupils = ({ moved, cancelled }) =>
    cancel ? `${counted(cancelled, "seat")} cancelled.` : `${counted(moved, "pupil")} moved over.`;
  /** @type {Panel} */
  const panel = {
    title: () => `${cancel ? "Call off" : "Cover"} ${name}`,
    body: () => [
      cancel ? quiet("Every seat is cancelled, and each pupil is told.") : select("Taught by", "staff", others),
      input("Reason, for the notes (optional)", "reason"),
      input("Add to the pupils' text (optional)", "message", { maxLength: 300 }),
    ],
    outcome: () => saving.outcome(),
    buttons: () => [cancel ? submit("Call it off", saving.isBusy, "danger") : submit("Cover it", saving.isBusy)],
    submit: () =>
      saving.send({
        action: "session",
        fields: { ...meeting, ...draft, ...(cancel && { staff: null, cancel }) },
        about: panel.title(),
        progress: pupils,
        said: (reply) =>
          `${name} ${cancel ? "is called off" : `is taught by ${others.find(([id]) => id === draft.staff)?.[1]}`}. ${pupils(reply)}`,
      }),
  };
  open(panel);
}

/** @type {(track: import("./grid.js").Track, session: Api.Class) => void} */
export function showClass({ page, column }, { service, service_id, during }) {
  const { date, time } = whenAt(page, during[0]);
  const name = `${service}, ${spoken(date)} at ${time}`;
  const meeting = { service: service_id, date, time, teacher: column.staff_id };
  /** As it now is, whoever teaches it. */
  function now() {
    const columns = pageOf(page.date)?.columns ?? [];
    const all = columns.flatMap((teacher) => teacher.classes.map((session) => ({ teacher, session })));
    const same = all.filter(({ session }) => session.service_id === service_id && session.during[0] === during[0]);
    return same.find(({ teacher }) => teacher.staff_id === meeting.teacher) ?? same[0];
  }
  /** @type {(booking: Booking) => HTMLElement} */
  const pupil = (booking) =>
    h(
      "li",
      { key: booking.id },
      h(
        "div",
        { className: "row" },
        link(whose(booking), () => links.booking(booking), { id: `pupil-${booking.id}` }),
        ring(booking.phone, booking.verified),
        h(
          "span",
          { className: "end" },
          booking.status !== "confirmed" && badge(booking.status),
          " ",
          badge(booking.payment_status, paidBriefly(booking)),
        ),
      ),
    );
  open({
    title: () => name,
    stays: true,
    body() {
      const found = now();
      const sheet = state.sheet;
      if (!found || !sheet) return [quiet("This session is no longer here.")];
      const pupils = found.session.booking_ids
        .map((id) => sheet.bookings[id])
        .toSorted((a, b) => whose(a).localeCompare(whose(b)));
      return [quiet(`With ${found.teacher.name}. ${seats(found.session, sheet)}.`), h("ol", {}, ...pupils.map(pupil))];
    },
    buttons() {
      const found = now();
      const current = { ...meeting, teacher: found?.teacher.staff_id };
      const mayArrange = found?.session.seats && may("session");
      return [
        button(
          "Add someone",
          found && (() => newBooking({ date, time, page, services: [service_id], staff: current.teacher })),
        ),
        button("Cover…", !!mayArrange && team(service_id).length > 1 && (() => arrange(name, current, false))),
        button("Call off…", !!mayArrange && (() => arrange(name, current, true)), { className: "danger" }),
      ];
    },
  });
}
