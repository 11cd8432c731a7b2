// What staff do from the diary: seat a walk-in, block time, and change a booking.

import { seatsTaken } from "./calendar.js";
import { dialog } from "./dialog.js";
import { badge, button, clock, field, fill, h, options, quiet, spoken } from "./dom.js";

/** @typedef {{sheet: Sheet, refresh: () => Promise<void>, showLog?: (booking: string) => void}} Desk */

/** @type {(label: string, name: string, properties?: Partial<HTMLInputElement>) => HTMLElement} */
const input = (label, name, properties = {}) =>
  field(label, h("input", { name, required: true, autocomplete: "off", ...properties }));

/** @type {(sheet: Sheet, service?: string) => [string, string][]} */
function staffChoices(sheet, service) {
  const able = sheet.services.filter(({ id }) => !service || id === service).flatMap(({ staff }) => staff);
  return sheet.columns.filter(({ staff_id }) => able.includes(staff_id)).map(({ staff_id, name }) => [staff_id, name]);
}

/** @type {(desk: Desk, staffId?: string, time?: string, serviceId?: string) => void} */
export function walkIn({ sheet, refresh }, staffId = "", time = sheet.time_now, serviceId = "") {
  const usual = serviceId || sheet.services.find(({ staff }) => staff.includes(staffId))?.id;
  /** @type {[string, string][]} */
  const menu = sheet.services.map(({ id, name }) => [id, name]);
  const services = options(menu, usual);
  const [service, staff] = [h("select", { name: "service" }, ...services), h("select", { name: "staff" })];
  const offer = () =>
    fill(staff, ...options([["", "Anyone free"], ...staffChoices(sheet, service.value)], staff.value || staffId));
  service.onchange = offer;
  offer();
  /** @type {HTMLSelectElement[]} */
  const extras = [];
  const addService = () => {
    const extra = h("select", {}, ...options([["", "Nothing"], ...menu]));
    extras.push(extra);
    another.before(field("And then", extra));
    extra.focus();
  };
  const another = button("Add a service", addService, { className: "link" });
  const controls = [
    input("Name", "customer_name", { maxLength: 100 }),
    input("Phone (optional)", "customer_phone", { type: "tel", required: false }),
    field("Service", service),
    field("With", staff),
    input("Date", "date", { type: "date", value: sheet.date }),
    input("Time", "time", { type: "time", value: time }),
    input("Times in all", "count", { type: "number", min: "1", max: "104", value: "1" }),
    input("Weeks apart", "every_weeks", { type: "number", min: "1", max: "52", value: "1" }),
    another,
  ];
  dialog("Book a walk-in", refresh).ask(controls, "Book", "book", ({ count, every_weeks, ...entered }) => ({
    ...entered,
    extra_services: extras.map(({ value }) => value),
    repeat: count === "1" ? null : { count, every_weeks },
  }));
}

/** @type {(desk: Desk) => void} */
export function blockTime({ sheet, refresh }) {
  const controls = [
    field(
      "Who",
      h(
        "select",
        { name: "staff" },
        ...options(staffChoices(sheet)),
        sheet.columns.length > 1 && h("option", { value: "" }, "Everyone"),
      ),
    ),
    input("Date", "date", { type: "date", value: sheet.date }),
    input("From (optional)", "start", { type: "time", required: false }),
    input("To (optional)", "end", { type: "time", required: false }),
    input("Each day until (optional)", "until", { type: "date", required: false }),
    input("Reason (optional)", "reason", { maxLength: 200, required: false }),
  ];
  dialog("Block time", refresh).ask(controls, "Block", "block");
}

/** @type {(desk: Desk, column: Column, block: Unavailable) => void} */
export function blockedTime({ refresh }, column, { id, during: [from, to], everyone, dates, reason }) {
  const { show, act } = dialog("Blocked time", refresh);
  const lift = button("Unblock", () => act("unblock", { block_id: id }), { className: "primary" });
  const facts = [
    `${everyone ? "Everyone" : column.name}, ${clock(from)} to ${clock(to)}`,
    dates && `It is one block, from ${spoken(dates[0])} to ${spoken(dates[1])}.`,
    id ? reason : "Their own calendar is busy then.",
  ];
  show(
    facts.map((fact) => fact && quiet(fact)),
    [id && lift],
  );
}

/** @type {(desk: Desk, column: Column, session: Class, attending: Booking[]) => void} */
export function classDetails(desk, column, { service, service_id, during, seats }, attending) {
  const { show, close } = dialog(`${service}, ${clock(during[0])}`, desk.refresh);
  /** @type {(next: () => void) => () => void} */
  const instead = (next) => () => {
    close();
    next();
  };
  const people = attending.map((booking) =>
    h(
      "p",
      {},
      button(
        booking.customer,
        instead(() => bookingDetails(desk, booking)),
        { className: "link" },
      ),
      " ",
      badge(booking.status),
    ),
  );
  const add = instead(() => walkIn(desk, column.staff_id, clock(during[0]), service_id));
  show(
    [quiet(`With ${column.name}. ${seatsTaken(attending)} of ${seats} seats are taken.`), ...people],
    [seatsTaken(attending) < seats && button("Add someone", add, { className: "primary" })],
  );
}

/** @type {(desk: Desk, booking: Booking) => void} */
export function bookingDetails({ sheet, refresh, showLog }, booking) {
  const { show, ask, act, close } = dialog(booking.customer, refresh);
  const which = { booking_id: booking.id, if_revision: booking.revision };
  /** @type {(label: string, status: string) => HTMLElement} */
  const mark = (label, status) => button(label, () => act("set_status", { ...which, status }));

  const message = () =>
    booking.phone && input("Add to the customer's text (optional)", "message", { required: false, maxLength: 300 });
  const move = () => {
    const staff = options([["", "The same"], ...staffChoices(sheet, booking.service_id)]);
    const controls = [
      input("Date", "new_date", { type: "date", value: booking.date }),
      input("Time", "new_time", { type: "time", value: booking.start }),
      field("With", h("select", { name: "staff" }, ...staff)),
      message(),
    ];
    ask(controls, "Move", "move", (entered) => ({ ...which, ...entered }));
  };
  const cancel = () => {
    const scopes = options([
      ["false", "Only this one"],
      ["true", "This and all later ones"],
    ]);
    const scope = booking.series_id && field("Which", h("select", { name: "rest_of_series" }, ...scopes));
    const reason = input("Reason (optional)", "reason", { required: false });
    ask([reason, message(), scope], "Cancel it", "cancel", (entered) => ({ ...which, ...entered }));
  };
  const pay = () => {
    const [amount, currency] = (booking.paid ?? booking.price).split(" ");
    const received = input(`Received in all, in ${currency}`, "paid", { value: amount, inputMode: "decimal" });
    ask([received], "Mark paid", "set_status", ({ paid }) => ({ ...which, paid }));
  };
  const history = () => {
    close();
    showLog?.(booking.id);
  };

  const { status } = booking;
  const isActive = ["confirmed", "pending_confirmation"].includes(status);
  const hasStarted = `${booking.date} ${booking.start}` <= `${sheet.today} ${sheet.time_now}`;
  /** @type {[string, Child][]} */
  const facts = [
    ["What", (booking.segments ?? [booking]).map((it) => `${it.start} ${it.service} with ${it.staff}`).join("\n")],
    ["Uses", booking.resources?.join(", ")],
    ["Repeats", booking.series_id && "Part of a standing appointment"],
    ["When", `${spoken(booking.date)}, ${booking.start} to ${booking.end}`],
    ["Phone", booking.phone && h("span", {}, booking.phone, " ", !booking.verified && badge("unverified"))],
    ["Price", h("span", {}, booking.price, " ", badge(booking.payment_status ?? "none"))],
    ["Received", booking.paid],
    ["Status", h("span", {}, badge(status), " ", booking.late && badge("late"))],
    ["Coming", booking.attending && "The customer pressed “I'll be there”."],
    [
      "Waiting",
      booking.pending_request &&
        `A request to ${booking.pending_request.type}. Moving, cancelling or closing the booking ends it.`,
    ],
    ["Notes", booking.notes],
    [
      "Booking",
      h("span", {}, h("code", {}, booking.id), " ", showLog && button("History", history, { className: "link" })),
    ],
  ];
  const rows = facts.flatMap(([name, value]) => (value ? [h("dt", {}, name), h("dd", {}, value)] : []));
  show(
    [h("dl", {}, ...rows)],
    [
      status === "pending_confirmation" && mark("Confirm", "confirmed"),
      hasStarted && ["confirmed", "no_show"].includes(status) && mark("Completed", "completed"),
      hasStarted && ["confirmed", "completed"].includes(status) && mark("No-show", "no_show"),
      !isActive && mark("Undo", "confirmed"),
      button("Paid…", pay),
      isActive && button("Move…", move),
      isActive && button("Cancel booking…", cancel, { className: "danger" }),
    ],
  );
}
