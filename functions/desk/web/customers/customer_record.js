// The panel that shows one customer's record, with a button for each thing that can be done with it.

import { openNewBooking } from "../diary/new_booking.js";
import { formatDateWithYear } from "../lib/dates.js";
import { h } from "../lib/dom.js";
import { badge, button, definitions, errorNotice, linkButton, phoneLink, quiet } from "../lib/elements.js";
import { openers, openPanel } from "../lib/panel.js";
import { reader } from "../lib/reader.js";
import { describeRefusal } from "../lib/refusals.js";
import { may } from "../lib/state.js";
import { saveWithoutForm } from "../lib/toasts.js";
import { counted, describeVisit, LANGUAGES, paymentLabel, shownStatus } from "../lib/words.js";
import { packList } from "../money/packs.js";
import { DEPOSIT_CHOICES, finishChange } from "./customer_changes.js";
import { openCustomerForm } from "./customer_form.js";
import { customerLink, duplicateNotice, noteNotice } from "./customer_notices.js";
import { openErasure } from "./erasing.js";
import { exportCustomer } from "./exporting.js";
import { chooseAndMerge, openMerge } from "./merging.js";

/** @type {(booking: Booking) => HTMLElement} */
const bookingLine = (booking) =>
  h(
    "li",
    { key: booking.id },
    linkButton(`${formatDateWithYear(booking.date)} at ${booking.start}`, () => openers.booking(booking), {
      id: `visit-${booking.id}`,
    }),
    " ",
    booking.status !== "confirmed" && badge(shownStatus(booking)),
    " ",
    booking.payment_status === "captured" && badge("captured", paymentLabel(booking)),
    quiet(`${describeVisit(booking)}, ${booking.price}`),
    booking.notes && h("blockquote", {}, booking.notes),
  );

/** @type {(items: HTMLElement[]) => Child} */
const stacked = (items) => items.length > 0 && h("div", { className: "stack" }, ...items);

/** @type {(record: CustomerRecord) => Child} */
const detailList = ({
  email,
  language,
  deposit,
  other_phones,
  spare_phones = [],
  other_names = [],
  shares_number_with,
}) =>
  definitions([
    ["Email", email && h("a", { href: `mailto:${encodeURIComponent(email).replace("%40", "@")}` }, email)],
    ["Language", LANGUAGES.find(([code]) => code === language)?.[1]],
    ["Deposits", DEPOSIT_CHOICES.find(([choice]) => choice === deposit)?.[1]],
    ["May act for them", stacked(other_phones.map((it) => phoneLink(it)))],
    ["Spare numbers", stacked(spare_phones.map((it) => phoneLink(it)))],
    ["Other names", other_names.join("\n")],
    ["Same number", stacked(shares_number_with.map(customerLink))],
  ]);

/** @type {(customer_id: string, name: string) => HTMLElement} */
const unfinishedNotice = (customer_id, name) =>
  h(
    "div",
    { key: "unfinished", className: "notice bad stack" },
    "A merge or a change of number was interrupted, so some bookings have not been moved yet.",
    button("Finish it", () => saveWithoutForm(finishChange({ customer_id, name }))),
  );

/** @type {(record: CustomerRecord, onMerged: (keptId: string) => void) => Child[]} */
function recordBody(record, onMerged) {
  const { customer_id: id, name, phone, verified, upcoming, history, barred, texts, visits, no_shows } = record;
  return [
    h(
      "p",
      {},
      phoneLink(phone, verified || !id),
      ` · ${counted(visits, "visit")}, ${counted(no_shows, "no-show")} `,
      barred && badge("barred"),
      " ",
      !texts && badge("no_texts"),
    ),
    id && record.unfinished && unfinishedNotice(id, name),
    noteNotice("About everyone on this number", record.shared_note),
    noteNotice("Note", record.note),
    ...record.possible_duplicates.map((other) =>
      duplicateNotice(other, !!id && (() => openMerge(other.customer_id, id, onMerged))),
    ),
    detailList(record),
    id && packList({ ...record, customer_id: id }),
    h("h3", {}, "Next"),
    upcoming.length
      ? h("ul", { key: "next", className: "list" }, ...upcoming.map(bookingLine))
      : quiet("Nothing is booked."),
    h("h3", {}, "History"),
    history.length
      ? h("ul", { key: "history", className: "list" }, ...history.map(bookingLine))
      : quiet("Nothing yet."),
    record.truncated && quiet("There are more than are shown."),
  ];
}

/**
 * Opens a customer by id. With no id, it opens a number on which no one is named.
 * @type {(customer: CustomerKey) => void}
 */
export function showCustomer({ customer_id, name, phone }) {
  const stored = reader("customer");
  const record = () => (stored.reply?.ok ? stored.reply : undefined);
  const reload = () => stored.read(customer_id ? { customer_id } : { customer_phone: phone });
  /**
   * Turns the panel to the record that this one has become, by a merge or by being given a name.
   * @type {(id: string) => void}
   */
  function follow(id) {
    customer_id = id;
    reload();
  }
  openPanel({
    title: () => (record()?.name ?? name) || (phone ?? "Customer"),
    staysOpen: true,
    reload,
    body() {
      if (!stored.reply) return [quiet("Looking…")];
      return stored.reply.ok ? recordBody(stored.reply, follow) : [errorNotice(describeRefusal(stored.reply))];
    },
    buttons() {
      const shown = record();
      const named = shown?.customer_id ? { ...shown, customer_id: shown.customer_id } : undefined;
      return [
        button("Book…", shown && (() => bookFor(shown)), { className: "primary" }),
        button("Edit…", shown && (() => openCustomerForm(shown, follow))),
        button("Merge…", named && (() => chooseAndMerge(named, follow))),
        may("export_customer") && button("Export", named && (() => exportCustomer(named))),
        may("erase") && button("Erase…", shown && (() => openErasure(shown)), { className: "danger" }),
      ];
    },
  });
}

/** @type {(record: CustomerRecord) => void} */
function bookFor({ name, phone, barred, note, shared_note }) {
  const known = { name, barred, note: [shared_note, note].filter(Boolean).join(" / ") };
  openNewBooking({ name, phone: phone ?? "" }, known);
}
