// Signing a device or an assistant out, after showing what it added.

import { h } from "../lib/dom.js";
import { button, problem, quiet, row } from "../lib/elements.js";
import { submit } from "../lib/fields.js";
import { open, panelSaver } from "../lib/panel.js";
import { reading, redraw } from "../lib/state.js";
import { counted, stamped } from "../lib/words.js";

/**
 * `what` is how the title names it.
 * @type {(sign_in_id: string, what: string, warning: string | false) => void}
 */
export function signOut(sign_in_id, what, warning) {
  const tried = reading("sign_out");
  const saving = panelSaver(() => panel);
  /** The ids of those that were unticked. @type {Set<string>} */
  let kept = new Set();
  const added = () => (tried.reply?.ok ? tried.reply.also_ended : []);

  /** @type {(ids: Iterable<string>) => void} */
  function keep(ids) {
    kept = new Set(ids);
    saving.forget();
    redraw();
  }

  /** @type {(it: Api.AddedSignIn) => HTMLElement} */
  function choice({ sign_in_id: id, name, person, since }) {
    const onchange = () => keep(kept.has(id) ? [...kept].filter((it) => it !== id) : [...kept, id]);
    return h(
      "label",
      { key: id, className: "check choice" },
      h("input", { type: "checkbox", checked: !kept.has(id), onchange }),
      h("span", {}, `${person}’s ${name}`, h("small", { className: "quiet" }, ` added ${stamped(since)}`)),
    );
  }

  function choices() {
    const ids = added().map((it) => it.sign_in_id);
    const isAnyTicked = ids.some((id) => !kept.has(id));
    const owner = tried.reply?.ok && tried.reply.person;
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
    follow: () => saving.isBusy || tried.read({ sign_in_id, dry_run: true }),
    body() {
      if (!tried.reply) return [quiet("Looking for what it added…")];
      if (!tried.reply.ok) return [problem(tried.reply.message)];
      return [warning && problem(warning), ...(added().length ? choices() : [quiet("Nothing else is signed out.")])];
    },
    outcome: () => saving.outcome(),
    buttons: () => [submit("Sign out", saving.isBusy || !tried.reply?.ok, "danger")],
    submit() {
      if (!tried.reply?.ok) return;
      saving.send({
        action: "sign_out",
        fields: { sign_in_id, keep: added().flatMap((it) => (kept.has(it.sign_in_id) ? [it.sign_in_id] : [])) },
        about: `Signing out ${what}`,
        said: ({ name, person, also_ended: others }) =>
          `${person}’s ${name} is signed out${others.length ? `, with ${counted(others.length, "other")} that it added` : ""}.`,
      });
    },
  };
  open(panel);
}
