// Late changes and unconfirmed bookings, each with Approve and Reject.

import { staff } from "./api.js";
import { button, fill, h, problem, quiet, spoken } from "./dom.js";

/**
 * @param {() => Promise<void>} refresh Called after a decision.
 * @returns {{element: HTMLElement, show: (pending: Sheet["pending"]) => void}}
 */
export function waitingList(refresh) {
  const element = h("div", { className: "waiting" });
  /** Why the last decision was refused, or what it set aside. It outlasts a refresh, and also the item itself if that went stale. */
  let refusal = { id: "", message: "" };

  /** @type {(id: string, booking: Booking, asks: string, decide: (yes: boolean) => Promise<Reply<Warned>>, reason?: string) => HTMLElement} */
  function item(id, booking, asks, decide, reason) {
    /** @type {(yes: boolean) => Promise<void>} */
    const answer = async (yes) => {
      const reply = await decide(yes);
      const warned = reply.ok && reply.warnings?.map(({ message }) => message).join(" ");
      if (!reply.ok) refusal = { id, message: reply.message };
      else
        refusal = warned
          ? { id, message: `${booking.customer} is confirmed, but: ${warned}` }
          : { id: "", message: "" };
      await refresh();
    };
    return h(
      "article",
      { ariaLabel: `${booking.customer} ${asks}` },
      h("p", {}, h("strong", {}, booking.customer), ` ${asks}`),
      quiet(`${booking.service} with ${booking.staff}, ${spoken(booking.date)} at ${booking.start}`),
      booking.phone && quiet(booking.phone),
      reason && h("blockquote", {}, reason),
      refusal.id === id && problem(refusal.message),
      h(
        "div",
        { className: "row" },
        button("Approve", () => answer(true), { id: `approve-${id}`, className: "primary" }),
        button("Reject", () => answer(false), { id: `reject-${id}` }),
      ),
    );
  }

  /** @type {(pending: Sheet["pending"]) => void} */
  function show({ requests, unconfirmed, cursor }) {
    const late = requests.map(({ id, booking, reason, new_date, new_time, new_staff, new_price }) => {
      const other = new_staff === booking.staff ? "" : ` with ${new_staff}`;
      const price = new_price === booking.price ? "" : `, for ${new_price}`;
      const asks = new_date ? `asks to move to ${spoken(new_date)} at ${new_time}${other}${price}` : "asks to cancel";
      return item(id, booking, asks, (yes) => staff(yes ? "approve" : "reject", { request_id: id }), reason);
    });
    const held = unconfirmed.map((booking) =>
      item(booking.id, booking, "awaits confirmation", (yes) =>
        staff("set_status", {
          booking_id: booking.id,
          status: yes ? "confirmed" : "rejected",
          if_revision: booking.revision,
        }),
      ),
    );
    const isOrphan = refusal.id && ![...requests, ...unconfirmed].some(({ id }) => id === refusal.id);
    const isEmpty = late.length + held.length === 0;
    fill(
      element,
      isOrphan && problem(refusal.message),
      ...late,
      ...held,
      isEmpty && quiet("Nothing is waiting."),
      cursor && quiet("More appear as you decide these."),
    );
    if (isOrphan) refusal = { id: "", message: "" };
  }
  return { element, show };
}
