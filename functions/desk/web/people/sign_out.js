// The form that signs a device or an assistant out. It first lists the sign-ins that were added from that device.

import { formatTimestamp } from "../lib/dates.js";
import { h } from "../lib/dom.js";
import { button, errorNotice, quiet, row } from "../lib/elements.js";
import { submitButton } from "../lib/fields.js";
import { openPanel, panelSaver } from "../lib/panel.js";
import { reader } from "../lib/reader.js";
import { redraw } from "../lib/state.js";
import { counted } from "../lib/words.js";

/**
 * `what` names the sign-in in the title, such as "this device" or "Ana’s iPhone".
 * @type {(sign_in_id: string, what: string, warning: string | false) => void}
 */
export function openSignOutForm(sign_in_id, what, warning) {
  const dryRun = reader("sign_out");
  const saving = panelSaver(() => panel);
  /**
   * The ids of the added sign-ins that the user has unticked, which stay signed in.
   * @type {Set<string>}
   */
  let kept = new Set();
  const added = () => (dryRun.reply?.ok ? dryRun.reply.also_ended : []);

  /** @type {(ids: Iterable<string>) => void} */
  function keep(ids) {
    kept = new Set(ids);
    saving.clearRefusal();
    redraw();
  }

  /** @type {(it: Api.AddedSignIn) => HTMLElement} */
  function choice({ sign_in_id: id, name, person, since }) {
    const onchange = () => keep(kept.has(id) ? [...kept].filter((it) => it !== id) : [...kept, id]);
    return h(
      "label",
      { key: id, className: "check choice" },
      h("input", { type: "checkbox", checked: !kept.has(id), onchange }),
      h("span", {}, `${person}’s ${name}`, h("small", { className: "quiet" }, ` added ${formatTimestamp(since)}`)),
    );
  }

  function choices() {
    const ids = added().map((it) => it.sign_in_id);
    const isAnyTicked = ids.some((id) => !kept.has(id));
    const owner = dryRun.reply?.ok && dryRun.reply.person;
    const isAnyoneElses = added().some((it) => it.person !== owner);
    const all = button(isAnyTicked ? "Untick all" : "Tick all", () => keep(isAnyTicked ? ids : []), { key: "all" });
    return [
      h("p", {}, "These were added from it, and will be signed out too. Untick any that you know and want to keep."),
      h("div", { role: "group", ariaLabel: "Also sign out" }, ...added().map(choice)),
      isAnyoneElses && quiet("Anyone who is left with no device will need a new invitation."),
      ids.length > 2 && row(all),
    ];
  }

  /** @type {Panel} */
  const panel = {
    title: () => `Sign out ${what}?`,
    reload: () => saving.isBusy || dryRun.read({ sign_in_id, dry_run: true }),
    body() {
      if (!dryRun.reply) return [quiet("Looking for what it added…")];
      if (!dryRun.reply.ok) return [errorNotice(dryRun.reply.message)];
      return [
        warning && errorNotice(warning),
        ...(added().length ? choices() : [quiet("Nothing else is signed out.")]),
      ];
    },
    outcome: () => saving.outcome(),
    buttons: () => [submitButton("Sign out", saving.isBusy || !dryRun.reply?.ok, "danger")],
    submit() {
      if (!dryRun.reply?.ok) return;
      saving.send({
        action: "sign_out",
        fields: { sign_in_id, keep: added().flatMap((it) => (kept.has(it.sign_in_id) ? [it.sign_in_id] : [])) },
        subject: `Signing out ${what}`,
        describe: ({ name, person, also_ended: others }) =>
          `${person}’s ${name} is signed out${others.length ? `, with ${counted(others.length, "other")} that it added` : ""}.`,
      });
    },
  };
  openPanel(panel);
}
