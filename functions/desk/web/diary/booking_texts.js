// What a booking's customer has been texted, and saying that staff have told them instead.

import { formatTimestamp } from "../lib/dates.js";
import { h } from "../lib/dom.js";
import { button } from "../lib/elements.js";
import { customerName, customerOf } from "../lib/words.js";

/** @typedef {Result<"booking">["texts"]} Texts */

const OUTCOMES = {
  sent: "There is no word yet that it arrived.",
  delivered: "It arrived.",
  undelivered: "It did not arrive.",
  printed: "It was only printed, because Twilio is not connected.",
};

export const TOLD_LABEL = "I have told them";

/**
 * Why one text failed, without the address of Twilio's page about it, which is no help to whoever must ring.
 * @type {(why: string) => string}
 */
export const plainReason = (why) => why.replace(/; see twilio\.com\S+/, ".");

/** @type {(phone: string | null | undefined) => Child} */
export const ringButton = (phone) => phone && h("a", { href: `tel:${phone}`, className: "ring primary" }, "Ring");

/** @type {(booking: Booking) => string} */
export function describeUntold({ status }) {
  if (status === "cancelled") return "has not been told that this booking is cancelled";
  if (status === "rejected") return "has not been told that this booking is declined";
  return "has not been told how this booking now stands";
}

/** @type {(watched: WatchedBooking) => Change<"mark_told">} */
export const toldChange = (watched) => ({
  action: "mark_told",
  fields: { booking_id: watched.seen().id },
  watched,
  subject: `Noting that ${customerName(watched.seen())} was told`,
  describe: ({ booking }) => `${customerName(booking)} has been told.`,
});

/**
 * Asks staff to ring a customer whom a text did not reach. Without `onTold`, the button is disabled.
 * @type {(booking: Booking, why: string, onTold: (() => unknown) | false) => HTMLElement}
 */
export const untoldNotice = (booking, why, onTold) =>
  h(
    "div",
    { key: "untold", className: "notice bad stack" },
    h("p", {}, h("strong", {}, `${customerName(booking)} ${describeUntold(booking)}.`), ` ${plainReason(why)}`),
    h("div", { className: "row" }, ringButton(customerOf(booking).phone), button(TOLD_LABEL, onTold)),
  );

/**
 * The last text and what became of it, and whether another is still to go.
 * @type {(texts: Texts) => HTMLElement}
 */
export const describeTexts = ({ last, waiting }) =>
  h(
    "div",
    { className: "stack" },
    waiting && h("p", {}, h("strong", {}, "A text about the latest change has not gone yet.")),
    !last && !waiting && h("p", {}, "None has been sent."),
    last && h("p", {}, `${formatTimestamp(last.at)}. ${OUTCOMES[last.outcome]} ${plainReason(last.error ?? "")}`),
    last && h("blockquote", {}, last.words),
  );
