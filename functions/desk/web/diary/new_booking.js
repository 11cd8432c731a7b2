// The form for a new booking.

import { customerSearch } from "../customers/customer_search.js";
import { h } from "../lib/dom.js";
import { button, notice, pair, quiet } from "../lib/elements.js";
import { controlsFor, submitButton } from "../lib/fields.js";
import { closeTopPanel, openers, openPanel, panelSaver } from "../lib/panel.js";
import { shownPlace } from "../lib/places.js";
import { limits, may, pageOf, redraw, shownDate, state } from "../lib/state.js";
import { counted, customerName, describeBooking } from "../lib/words.js";
import { describeHold } from "../money/money_words.js";
import {
  notesFields,
  placeField,
  rightPlaceButton,
  serviceFields,
  timeFields,
  WHERE_THEY_WORK,
} from "./booking_fields.js";
import { freeTimesPanel } from "./free_times.js";
import { newDates, undoNewBooking } from "./undo_new_booking.js";

/** @typedef {Partial<import("./booking_fields.js").TimeDraft & import("./booking_fields.js").ServicesDraft & {name: string, phone: string, notes: string, count: string, weeks: string}>} Prefilled */

/** @type {(staff?: string) => string[]} */
const usualService = (staff = "") => {
  const services = state.diary?.services ?? [];
  return [(services.find((it) => it.staff.includes(staff)) ?? services[0])?.id ?? ""];
};

/**
 * The deposits that these services ask for, such as "30% + 20.00 BRL". It is empty if none does.
 * @type {(services: string[]) => string}
 */
const depositOn = (services) =>
  services.flatMap((id) => state.diary?.services.find((it) => it.id === id)?.deposit ?? []).join(" + ");

/** @type {(booking: Booking) => string} */
const describeTerms = (booking) =>
  `${booking.pack ? ` It spends a credit of ${booking.pack}.` : ""}${booking.pay_by ? ` ${describeHold(booking)}` : ""}`;

/**
 * Enter and Down go to the first matching customer, if any are shown, as what was typed is probably only part of a
 * name.
 * @type {(event: KeyboardEvent) => void}
 */
function focusFirstMatch(event) {
  const first = document.querySelector(".matches > button");
  if (!["Enter", "ArrowDown"].includes(event.key) || !(first instanceof HTMLElement)) return;
  event.preventDefault();
  first.focus();
}

/**
 * `chosenCustomer` is the known customer whose name is filled in. The form shows their note and bar. A `remark` is
 * shown above the fields.
 * @type {(prefilled?: Prefilled, chosenCustomer?: Pick<Api.CustomerView, "name" | "barred" | "note">, remark?: string) => void}
 */
export function openNewBooking(prefilled = {}, chosenCustomer = undefined, remark = "") {
  const start = { date: shownDate(), time: "", page: pageOf(shownDate()) };
  if (!state.date && state.latest) {
    start.date = state.latest.now.slice(0, 10);
    start.time = state.latest.now.slice(11, 16);
  }
  const draft = {
    name: "",
    phone: "",
    services: usualService(prefilled.staff),
    staff: "",
    place: shownPlace(),
    notes: "",
    deposit: false,
    count: "1",
    weeks: "1",
    ...start,
    ...prefilled,
  };
  const saving = panelSaver(() => panel);
  const search = customerSearch();
  const { input, checkbox } = controlsFor(draft, (name) => {
    saving.clearRefusal();
    if (may("customers") && (name === "name" || name === "phone")) search.setQuery(draft[name]);
  });

  /** @type {(more: Prefilled) => void} */
  function updateDraft(more) {
    Object.assign(draft, more);
    saving.clearRefusal();
    redraw();
  }

  function matches() {
    /** @type {(customer: Api.CustomerView) => void} */
    const choose = (customer) => {
      chosenCustomer = customer;
      search.setQuery("");
      updateDraft({ name: customer.name, phone: customer.phone ?? "" });
    };
    const found = search.customers().filter(({ name }) => name);
    const remarks =
      chosenCustomer?.name === draft.name &&
      [chosenCustomer.barred && "This number is barred.", chosenCustomer.note].filter(Boolean).join(" ");
    const choices = found.map((it) => button(`${it.name}${it.phone ? `, ${it.phone}` : ""}`, () => choose(it)));
    return h(
      "div",
      { key: "matches", className: "matches", role: "group", ariaLabel: "Customers who match" },
      ...choices,
      !found.length && quiet(remarks),
    );
  }

  function book() {
    const {
      name,
      phone,
      services: [service, ...extra_services],
      staff,
      date,
      time,
      notes,
    } = draft;
    const repeat = draft.count === "1" ? null : { count: Number(draft.count), every_weeks: Number(draft.weeks) };
    const place = draft.place || undefined;
    saving.send({
      action: "book",
      fields: {
        customer_name: name,
        customer_phone: phone,
        service,
        extra_services,
        staff,
        place,
        date,
        time,
        notes,
        repeat,
        deposit: draft.deposit && !!depositOn(draft.services),
      },
      overrideLabel: "Book anyway",
      subject: `Booking ${name}`,
      progress: ({ booked }) => (booked ? `${booked.length} of ${repeat?.count} are booked.` : ""),
      describe(reply) {
        const { booking, booked } = reply;
        const already = (booked?.length ?? 0) - newDates(reply).length;
        const dates = booked && `${counted(booked.length, "date")} of ${repeat?.count}`;
        const series = dates ? ` ${dates}${already ? `, of which ${already} had been booked before` : ""}.` : "";
        return `${customerName(booking)} is booked: ${describeBooking(booking)}.${series}${describeTerms(booking)}`;
      },
      link: ({ booking }) =>
        !!(booking.pay_url ?? booking.how_to_pay) && ["How to pay", () => openers.booking(booking)],
      undo: undoNewBooking,
    });
  }

  const find = () =>
    openPanel(
      freeTimesPanel(draft, (choice) => {
        updateDraft({ ...choice, page: undefined });
        closeTopPanel();
      }),
    );

  /** @type {Panel} */
  const panel = {
    title: () => "New booking",
    body: () => [
      remark && notice(remark),
      pair(
        input("Name", "name", {
          required: true,
          maxLength: limits().name_length,
          autofocus: true,
          onkeydown: focusFirstMatch,
        }),
        input("Phone (optional)", "phone", { type: "tel", onkeydown: focusFirstMatch }),
      ),
      may("customers") && matches(),
      ...serviceFields(draft, "Anyone free", saving.clearRefusal),
      placeField(draft, saving.clearRefusal, WHERE_THEY_WORK),
      h("div", { key: "when" }, ...timeFields(draft, saving.clearRefusal)),
      ...notesFields("Notes (optional)", draft, draft.services, limits().new_notes_length, saving.clearRefusal),
      depositOn(draft.services) && checkbox(`Ask for the deposit (${depositOn(draft.services)})`, "deposit"),
      h(
        "div",
        { key: "repeat", className: "fields" },
        input("Times in all", "count", {
          type: "number",
          required: true,
          min: "1",
          max: String(limits().repeat_count),
        }),
        input("Weeks apart", "weeks", { type: "number", required: true, min: "1", max: String(limits().repeat_weeks) }),
      ),
    ],
    outcome: () =>
      saving.outcome(
        ({ date, time, staff_id, place_id: place = "" }) =>
          updateDraft({
            date,
            time,
            place,
            page: undefined,
            staff: draft.services.length > 1 ? draft.staff : staff_id,
          }),
        rightPlaceButton(saving.refusal(), updateDraft),
      ),
    buttons: () => [submitButton("Book", saving.isBusy), button("Find a time…", find)],
    submit: book,
  };
  openPanel(panel);
}

export const findAndBook = () =>
  openPanel(
    freeTimesPanel({ services: usualService(state.staff), staff: state.staff, place: shownPlace() }, (choice) =>
      openNewBooking({ ...choice, page: undefined }),
    ),
  );
