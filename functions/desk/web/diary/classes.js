// The panels for one session of a class: its pupils, having it covered or called off, and putting on another.

import { formatDate } from "../lib/dates.js";
import { h } from "../lib/dom.js";
import { badge, button, linkButton, noteMark, phoneLink, quiet } from "../lib/elements.js";
import { controlsFor, staffChoices, submitButton } from "../lib/fields.js";
import { openers, openPanel, panelSaver } from "../lib/panel.js";
import { placeById } from "../lib/places.js";
import { limits, may, pageOf, state } from "../lib/state.js";
import { counted, customerName, customerOf, noteLabel, paymentLabel, shownStatus } from "../lib/words.js";
import { placeField, timeFields, WHERE_THEY_WORK } from "./booking_fields.js";
import { describeSeats } from "./grid.js";
import { openNewBooking } from "./new_booking.js";
import { dateAndTimeAt } from "./timeline.js";
import { placeOfItem } from "./whereabouts.js";

/** @typedef {{service: string, date: string, time: string, teacher: string}} SessionKey */

/** @type {(name: string, sessionKey: SessionKey, cancel: boolean) => void} */
function openSessionForm(name, sessionKey, cancel) {
  const others = staffChoices(sessionKey.service).filter(([id]) => id !== sessionKey.teacher);
  const draft = { staff: others[0]?.[0] ?? "", reason: "", message: "" };
  const saving = panelSaver(() => panel);
  const { input, select } = controlsFor(draft, saving.clearRefusal);
  /** @type {(result: Result<"session">) => string} */
  const describePupils = ({ moved, cancelled }) =>
    cancel ? `${counted(cancelled, "seat")} cancelled.` : `${counted(moved, "pupil")} moved over.`;
  /** @type {Panel} */
  const panel = {
    title: () => `${cancel ? "Call off" : "Cover"} ${name}`,
    body: () => [
      cancel
        ? quiet("Every seat is cancelled, and each pupil is told. Deposits and credits go back.")
        : select("Taught by", "staff", others),
      input("Reason, for the notes (optional)", "reason"),
      input("Add to the pupils' text (optional)", "message", { maxLength: limits().message_length }),
    ],
    outcome: () => saving.outcome(),
    buttons: () => [
      cancel ? submitButton("Call it off", saving.isBusy, "danger") : submitButton("Cover it", saving.isBusy),
    ],
    submit: () =>
      saving.send({
        action: "session",
        fields: { ...sessionKey, ...draft, ...(cancel && { staff: null, cancel }) },
        subject: panel.title(),
        progress: describePupils,
        describe: (reply) =>
          `${name} ${cancel ? "is called off" : `is taught by ${others.find(([id]) => id === draft.staff)?.[1]}`}. ${describePupils(reply)}`,
      }),
  };
  openPanel(panel);
}

/** @type {(name: string, like: SessionKey) => void} */
function openExtraSessionForm(name, { service, date, teacher }) {
  const draft = { date, time: "", staff: teacher, place: "" };
  const saving = panelSaver(() => panel);
  /** @type {Panel} */
  const panel = {
    title: () => `Another session of ${name}`,
    body: () => [
      h("div", { key: "when" }, ...timeFields(draft, saving.clearRefusal)),
      controlsFor(draft, saving.clearRefusal).select("Taught by", "staff", staffChoices(service)),
      placeField(draft, saving.clearRefusal, WHERE_THEY_WORK),
    ],
    outcome: () => saving.outcome(),
    buttons: () => [submitButton("Add it", saving.isBusy)],
    submit() {
      const { date, time, staff } = draft;
      const place = placeById(draft.place);
      saving.send({
        action: "session",
        fields: { service, date, time, staff, place: place?.id, add: true },
        subject: panel.title(),
        describe: () => `${name} has a session on ${formatDate(date)} at ${time}${place ? `, at ${place.name}` : ""}.`,
      });
    },
  };
  openPanel(panel);
}

/** @type {(track: import("./grid.js").Track, session: Api.Class) => void} */
export function showClass({ page, column }, { service, service_id, during }) {
  const { date, time } = dateAndTimeAt(page, during[0]);
  const name = `${service}, ${formatDate(date)} at ${time}`;
  const sessionKey = { service: service_id, date, time, teacher: column.staff_id };
  /** The session as it now is. It may have moved to another teacher's column since the panel was opened. */
  function currentSession() {
    const columns = pageOf(page.date)?.columns ?? [];
    const all = columns.flatMap((teacher) => teacher.classes.map((session) => ({ teacher, session })));
    const same = all.filter(({ session }) => session.service_id === service_id && session.during[0] === during[0]);
    return same.find(({ teacher }) => teacher.staff_id === sessionKey.teacher) ?? same[0];
  }
  /** @type {(booking: Booking) => HTMLElement} */
  const pupil = (booking) =>
    h(
      "li",
      { key: booking.id },
      h(
        "div",
        { className: "row" },
        noteMark(noteLabel(booking)),
        linkButton(customerName(booking), () => openers.booking(booking), { id: `pupil-${booking.id}` }),
        phoneLink(customerOf(booking).phone, booking.verified),
        h(
          "span",
          { className: "end" },
          booking.status !== "confirmed" && badge(shownStatus(booking)),
          " ",
          badge(booking.payment_status, paymentLabel(booking)),
        ),
      ),
    );
  openPanel({
    title: () => name,
    staysOpen: true,
    body() {
      const found = currentSession();
      const diary = state.diary;
      if (!found || !diary) return [quiet("This session is no longer here.")];
      const pupils = found.session.booking_ids
        .map((id) => diary.bookings[id])
        .toSorted((a, b) => customerName(a).localeCompare(customerName(b)));
      const place = placeById(placeOfItem(diary, found.session));
      return [
        quiet(`With ${found.teacher.name}${place ? ` at ${place.name}` : ""}. ${describeSeats(found.session)}.`),
        h("ol", {}, ...pupils.map(pupil)),
        !!found.session.seats &&
          may("session") &&
          linkButton("Put on another session…", () =>
            openExtraSessionForm(service, { ...sessionKey, teacher: found.teacher.staff_id }),
          ),
      ];
    },
    buttons() {
      const found = currentSession();
      const current = { ...sessionKey, teacher: found?.teacher.staff_id };
      const place = placeById(found && state.diary && placeOfItem(state.diary, found.session))?.id ?? "";
      const mayArrange = found?.session.seats && may("session");
      return [
        button(
          "Add someone",
          found && (() => openNewBooking({ date, time, page, services: [service_id], staff: current.teacher, place })),
        ),
        button(
          "Cover…",
          !!mayArrange && staffChoices(service_id).length > 1 && (() => openSessionForm(name, current, false)),
        ),
        button("Call off…", !!mayArrange && (() => openSessionForm(name, current, true)), { className: "danger" }),
      ];
    },
  });
}
