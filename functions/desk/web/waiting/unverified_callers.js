// When unverified callers have used up a day's allowance: the notice, and the panel that lists and cancels what they
// booked.

import { h } from "../lib/dom.js";
import { button, errorNotice, phoneLink, quiet, row, table } from "../lib/elements.js";
import { controlsFor, submitButton } from "../lib/fields.js";
import { openPanel, panelSaver } from "../lib/panel.js";
import { reader } from "../lib/reader.js";
import { describeRefusal } from "../lib/refusals.js";
import { counted, customerName, describeStart } from "../lib/words.js";

/** @type {(tally: Result<"cancel_unverified">) => string} */
const describeTally = ({ cancelled, waitlist_removed, messages_dismissed }) =>
  `${counted(cancelled, "booking")}, ${counted(waitlist_removed, "place")} on the waitlist and ${counted(messages_dismissed, "message")}`;

/** @type {(allowance: Api.AllowanceView) => void} */
function openReview({ key_id, at }) {
  const draft = { from: "00:00" };
  const found = reader("cancel_unverified");
  const saving = panelSaver(() => panel);
  const selection = () => ({ key_id, since: `${at.slice(0, 10)} ${draft.from || "00:00"}` });
  const loadPreview = () => found.read({ ...selection(), dry_run: true });
  /** @type {Panel} */
  const panel = {
    title: () => "Booked by unverified callers",
    reload: loadPreview,
    body: () => [
      controlsFor(draft, loadPreview).input("Made today, from", "from", { type: "time" }),
      found.reply?.ok === false && errorNotice(describeRefusal(found.reply)),
      found.reply?.ok && quiet(`${describeTally(found.reply)} still stand. Real customers may be among them.`),
      found.reply?.ok &&
        table(
          "Their bookings",
          ["When", "Name", "Phone"],
          (found.reply.bookings ?? []).map((it) => [describeStart(it), customerName(it), phoneLink(it.phone)]),
        ),
    ],
    outcome: () => saving.outcome(),
    buttons: () => [submitButton("Cancel them all", saving.isBusy || found.isBusy, "danger")],
    submit: () =>
      found.isBusy ||
      saving.send({
        action: "cancel_unverified",
        fields: selection(),
        subject: "Clearing them",
        progress: (it) => `So far: ${describeTally(it)}.`,
        describe: (it) => `Cancelled ${describeTally(it)}.`,
      }),
  };
  openPanel(panel);
}

/** @type {(allowance: Api.AllowanceView) => HTMLElement} */
export function allowanceNotice(allowance) {
  const { key_id, per_day, at } = allowance;
  return h(
    "article",
    { key: key_id, ariaLabel: "Unverified callers have reached their limit" },
    h("p", {}, h("strong", {}, "Unverified callers"), ` reached today’s limit of ${per_day} at ${at.slice(11, 16)}`),
    quiet(
      `Through ${key_id === "public" ? "the public address" : key_id}. Until tomorrow they are asked to contact you directly.`,
    ),
    row(button("See what they booked", () => openReview(allowance))),
  );
}
