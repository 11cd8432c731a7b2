// Looking up a customer by phone.

import { staff } from "./api.js";
import { badge, button, field, fill, h, problem, quiet, spoken, table } from "./dom.js";

/**
 * @param {(booking: Booking) => void} onBooking
 * @returns {{element: HTMLElement, reload: () => Promise<void>}}
 */
export function customerView(onBooking) {
  const phone = h("input", { type: "tel", required: true, autocomplete: "off" });
  const results = h("div", { className: "sheet" }, quiet("Enter a phone number to see its bookings."));
  let searched = "";

  async function reload() {
    /** @type {Booking[]} */
    const bookings = [];
    let cursor;
    if (!searched) return;
    do {
      /** @type {Reply<{bookings: Booking[], cursor?: string}>} */
      const page = await staff("bookings", { customer_phone: searched, cursor });
      if (!page.ok) return fill(results, problem(page.message));
      bookings.push(...page.bookings);
      cursor = page.cursor;
    } while (cursor);
    const rows = bookings
      .toReversed()
      .map((booking) => [
        `${spoken(booking.date, { dateStyle: "medium" })}, ${booking.start}`,
        button(booking.customer, () => onBooking(booking), { id: `row-${booking.id}`, className: "link" }),
        booking.service,
        booking.staff,
        booking.price,
        h(
          "span",
          {},
          badge(booking.status),
          " ",
          booking.late && badge("late"),
          " ",
          !booking.verified && badge("unverified"),
          " ",
          booking.payment_status === "captured" && badge("captured"),
        ),
      ]);
    const headings = ["When", "Customer", "Service", "With", "Price", "Status"];
    fill(results, rows.length ? table(headings, rows) : quiet("That number has no bookings."));
  }

  const submit = h("button", { className: "primary" }, "Look up");
  const form = h("form", { className: "row toolbar" }, field("Phone number", phone), submit);
  form.onsubmit = (event) => {
    event.preventDefault();
    searched = phone.value.trim();
    fill(results, quiet("Looking…"));
    reload();
  };
  return { element: h("div", { className: "view" }, form, results), reload };
}
