// The panels that show and edit one customer's record.

import { openNewBooking } from "../diary/new_booking.js";
import { formatDateWithYear } from "../lib/dates.js";
import { h } from "../lib/dom.js";
import { badge, button, errorNotice, linkButton, notice, phoneLink, quiet } from "../lib/elements.js";
import { controlsFor, submitButton } from "../lib/fields.js";
import { openers, openPanel, panelSaver } from "../lib/panel.js";
import { reader } from "../lib/reader.js";
import { describeRefusal } from "../lib/refusals.js";
import { limits } from "../lib/state.js";
import { counted, paymentLabel } from "../lib/words.js";

/** @type {(booking: Booking) => HTMLElement} */
const bookingLine = (booking) =>
  h(
    "li",
    { key: booking.id },
    linkButton(`${formatDateWithYear(booking.date)} at ${booking.start}`, () => openers.booking(booking), {
      id: `visit-${booking.id}`,
    }),
    " ",
    booking.status !== "confirmed" && badge(booking.status),
    " ",
    booking.payment_status === "captured" && badge("captured", paymentLabel(booking)),
    quiet(`${booking.service} with ${booking.staff}, ${booking.price}`),
    booking.notes && h("blockquote", {}, booking.notes),
  );

/** @type {(name: string, phone: string, record: Result<"customer">) => void} */
function openRecordForm(name, phone, { note, barred, texts }) {
  const was = { note, barred, texts };
  const who = { customer_name: name, customer_phone: phone };
  const draft = { ...was };
  const saving = panelSaver(() => panel);
  const stored = reader("customer");
  const { textArea, checkbox } = controlsFor(draft, saving.clearRefusal);
  const storedNote = () => (stored.reply?.ok ? stored.reply.note : note);
  /**
   * Only the fields that differ are sent, so that nothing a colleague has changed meanwhile is overwritten.
   * @type {(from: typeof was, to: typeof was) => Change<"set_customer">}
   */
  const recordChange = (from, to) => ({
    action: "set_customer",
    fields: {
      ...who,
      ...Object.fromEntries(Object.entries(to).filter(([key, it]) => it !== Reflect.get(from, key))),
      ...(to.note !== from.note && { if_note: from.note }),
    },
    subject: `${name || phone}’s record`,
    describe: () =>
      `${name || phone}’s record is saved${to.barred === from.barred ? "" : `, and the number is ${to.barred ? "barred" : "no longer barred"}`}.`,
  });
  /** @type {Panel} */
  const panel = {
    title: () => name || phone,
    reload: () => stored.read(who),
    body: () => [
      textArea("Note, which the customer never sees", "note", limits().customer_note_length),
      checkbox("Barred: agents will not book this number", "barred"),
      checkbox("Gets texts", "texts"),
      storedNote() !== note && notice(`Someone else has changed the note to “${storedNote()}”.`),
    ],
    outcome: () => saving.outcome(),
    buttons: () => [submitButton("Save", saving.isBusy)],
    async submit() {
      await saving.send({ ...recordChange(was, { ...draft }), undo: () => recordChange(draft, was) });
      if (saving.refusal()?.reason === "stale_note" && (await stored.read(who))) was.note = storedNote();
    },
  };
  openPanel(panel);
}

/** @type {(name: string, phone: string | null) => void} */
export function showCustomer(name, phone) {
  const record = reader("customer");
  openPanel({
    title: () => name || (phone ?? ""),
    staysOpen: true,
    reload: () => record.read({ customer_name: name, customer_phone: phone }),
    body() {
      if (!record.reply) return [quiet("Looking…")];
      if (!record.reply.ok) return [errorNotice(describeRefusal(record.reply))];
      const { upcoming, history, note, shared_note, barred, texts, visits, no_shows, truncated } = record.reply;
      return [
        h(
          "p",
          {},
          phoneLink(phone),
          ` · ${counted(visits, "visit")}, ${counted(no_shows, "no-show")} `,
          barred && badge("barred"),
          " ",
          !texts && badge("no_texts"),
        ),
        h("h3", {}, "Next"),
        upcoming.length
          ? h("ul", { key: "next", className: "list" }, ...upcoming.map(bookingLine))
          : quiet("Nothing is booked."),
        (note || shared_note) && notice([shared_note, note].filter(Boolean).join(" / ")),
        h("h3", {}, "History"),
        history.length
          ? h("ul", { key: "history", className: "list" }, ...history.map(bookingLine))
          : quiet("Nothing yet."),
        truncated && quiet("There are more than are shown."),
      ];
    },
    buttons() {
      const { reply } = record;
      return [
        button("Book…", () => openNewBooking({ name, phone: phone ?? "" }), { className: "primary" }),
        button("Note and barring…", !!phone && reply?.ok && (() => openRecordForm(name, phone, reply))),
      ];
    },
  });
}
