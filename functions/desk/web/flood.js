// An allowance for unverified callers is used up: seeing what they booked, and clearing it.

import { staff } from "./api.js";
import { dialog } from "./dialog.js";
import { button, field, fill, h, problem, quiet, spoken, table } from "./dom.js";

/** @typedef {Reply<{cancelled: number, waitlist_removed: number, messages_dismissed: number, bookings?: Booking[], cursor?: string}>} Cleared */

/** @type {(allowance: Allowance, refresh: () => Promise<void>) => void} */
function review({ key_id, at }, refresh) {
  const { show } = dialog("Booked by unverified callers", refresh);
  const from = h("input", { type: "time", value: "00:00", onchange: look });
  const found = h("div", {}, quiet("Looking…"));

  async function look() {
    const meant = { key_id, since: `${at.slice(0, 10)} ${from.value || "00:00"}` };
    /** @type {Cleared} */
    const reply = await staff("cancel_unverified", { ...meant, dry_run: true });
    if (!reply.ok) return fill(found, problem(reply.message));
    if (reply.cancelled + reply.waitlist_removed + reply.messages_dismissed === 0)
      return fill(found, quiet("Nothing from that time still stands."));
    const rows = reply.bookings?.map((it) => [`${spoken(it.date)}, ${it.start}`, it.customer, it.phone]) ?? [];
    fill(
      found,
      quiet(
        `Bookings: ${reply.cancelled}. Waitlist entries: ${reply.waitlist_removed}. Messages: ${reply.messages_dismissed}. Real customers may be among them.`,
      ),
      button("Cancel them all", () => clear(meant), { className: "danger" }),
      table(["When", "Name", "Phone"], rows),
    );
  }

  /** @type {(meant: object, cursor?: string) => Promise<void>} */
  async function clear(meant, cursor) {
    /** @type {Cleared} */
    const reply = await staff("cancel_unverified", { ...meant, cursor });
    if (reply.ok && reply.cursor) return clear(meant, reply.cursor);
    fill(found, reply.ok ? quiet(`Cancelled: ${reply.cancelled}.`) : problem(reply.message));
    await refresh();
  }

  show([field("Made today, from", from), found], []);
  look();
}

/** @type {(allowance: Allowance, refresh: () => Promise<void>) => HTMLElement} */
export function floodNotice(allowance, refresh) {
  const { key_id, per_day, at } = allowance;
  const door = key_id === "public" ? "the public address" : key_id;
  return h(
    "article",
    { ariaLabel: "Unverified callers have reached their limit" },
    h("p", {}, h("strong", {}, "Unverified callers"), ` reached today’s limit of ${per_day} at ${at.slice(11, 16)}`),
    quiet(`Through ${door}. Until tomorrow they are asked to contact you directly.`),
    h(
      "div",
      { className: "row" },
      button("See what they booked", () => review(allowance, refresh), { id: `flood-${key_id}` }),
    ),
  );
}
