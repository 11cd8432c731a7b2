// An allowance for unverified callers is used up: seeing what they booked, and clearing it.

import { h } from "../lib/dom.js";
import { button, problem, quiet, ring, row, table } from "../lib/elements.js";
import { fields, submit } from "../lib/fields.js";
import { open, panelSaver } from "../lib/panel.js";
import { reading } from "../lib/state.js";
import { counted, plain, when, whose } from "../lib/words.js";

/** @type {(tally: Result<"cancel_unverified">) => string} */
const tally = ({ cancelled, waitlist_removed, messages_dismissed }) =>
  `${counted(cancelled, "booking")}, ${counted(waitlist_removed, "place")} on the waitlist and ${counted(messages_dismissed, "message")}`;

/** @type {(allowance: Api.AllowanceView) => void} */
function review({ key_id, at }) {
  const draft = { from: "00:00" };
  const found = reading("cancel_unverified");
  const saving = panelSaver(() => panel);
  const meant = () => ({ key_id, since: `${at.slice(0, 10)} ${draft.from || "00:00"}` });
  const look = () => found.read({ ...meant(), dry_run: true });
  /** @type {Panel} */
  const panel = {
    title: () => "Booked by unverified callers",
    follow: look,
    body: () => [
      fields(draft, look).input("Made today, from", "from", { type: "time" }),
      found.reply?.ok === false && problem(plain(found.reply.message)),
      found.reply?.ok && quiet(`${tally(found.reply)} still stand. Real customers may be among them.`),
      found.reply?.ok &&
        table(
          "Their bookings",
          ["When", "Name", "Phone"],
          (found.reply.bookings ?? []).map((it) => [when(it), whose(it), ring(it.phone)]),
        ),
    ],
    outcome: () => saving.outcome(),
    buttons: () => [submit("Cancel them all", saving.isBusy || found.isBusy, "danger")],
    submit: () =>
      found.isBusy ||
      saving.send({
        action: "cancel_unverified",
        fields: meant(),
        about: "Clearing them",
        progress: (it) => `So far: ${tally(it)}.`,
        said: (it) => `Cancelled ${tally(it)}.`,
      }),
  };
  open(panel);
}

/** @type {(allowance: Api.AllowanceView) => HTMLElement} */
export function floodNotice(allowance) {
  const { key_id, per_day, at } = allowance;
  return h(
    "article",
    { key: key_id, ariaLabel: "Unverified callers have reached their limit" },
    h("p", {}, h("strong", {}, "Unverified callers"), ` reached today’s limit of ${per_day} at ${at.slice(11, 16)}`),
    quiet(
      `Through ${key_id === "public" ? "the public address" : key_id}. Until tomorrow they are asked to contact you directly.`,
    ),
    row(button("See what they booked", () => review(allowance))),
  );
}
