// The Settings view: editing the business file, reviewing what that would change, and saving it over the revision that
// was read.

import { h } from "../lib/dom.js";
import { button, errorNotice, notice, phoneLink, quiet, row } from "../lib/elements.js";
import { submitButton } from "../lib/fields.js";
import { openPanel, panelSaver } from "../lib/panel.js";
import { reader } from "../lib/reader.js";
import { describeFlag } from "../lib/refusals.js";
import { redraw } from "../lib/state.js";
import { counted, customerName, describeBooking } from "../lib/words.js";
import { toFileFormat } from "./business_file.js";
import { factsSection, hoursSection, servicesSection, staffSection } from "./editors.js";
import { moneySection } from "./money_editor.js";
import { placesSection } from "./places_editor.js";
import { describeMistake, describeSettingChange } from "./setting_names.js";

/** @typedef {import("./business_file.js").BusinessFile} BusinessFile */

const SECTIONS = {
  Hours: hoursSection,
  Staff: staffSection,
  Services: servicesSection,
  Money: moneySection,
  Facts: factsSection,
  Places: placesSection,
};
const stored = reader("config");
/** @type {keyof typeof SECTIONS} */
let section = "Hours";
/**
 * The file that is being edited. `was` is its JSON before any edit, and `revision` is the one that was read.
 * @type {{file: BusinessFile, was: string, revision: number} | undefined}
 */
let draft;

const isChanged = () => !!draft && JSON.stringify(toFileFormat(draft.file)) !== draft.was;
addEventListener("beforeunload", (event) => isChanged() && event.preventDefault());

/** Reads the file in force. It replaces the draft only if the draft has no edits. */
async function load() {
  if (!(await stored.read({})) || !stored.reply?.ok || isChanged()) return;
  const file = /** @type {BusinessFile} */ (structuredClone(stored.reply.config));
  draft = { file, was: JSON.stringify(toFileFormat(file)), revision: stored.reply.revision };
  redraw();
}

/**
 * Points out an invalid input, and returns whether all are valid. A date such as 31 April has no value, and would be
 * saved as none.
 */
function checkInputs() {
  const wrong = document.querySelector(".page input:invalid");
  wrong?.closest("details")?.setAttribute("open", "");
  return !(wrong instanceof HTMLInputElement) || wrong.reportValidity();
}

/** @type {(name: typeof section) => void} */
function showSection(name) {
  if (checkInputs()) section = name;
  redraw();
}

function discard() {
  draft = undefined;
  load();
}

/** @type {(file: BusinessFile, if_revision: number) => void} */
function openReview(file, if_revision) {
  const fields = { config: file, if_revision };
  const dryRun = reader("apply");
  const saving = panelSaver(() => panel, { onSaved: discard });
  /** @type {Panel} */
  const panel = {
    title: () => "Save the settings?",
    reload: () => saving.isBusy || dryRun.read({ ...fields, dry_run: true }),
    body() {
      const { reply } = dryRun;
      if (!reply) return [quiet("Checking the diary…")];
      if (!reply.ok) return [errorNotice(describeMistake(reply, file))];
      const changed = (reply.changes ?? []).map((it) => h("li", {}, describeSettingChange(it, file)));
      const changes = changed.length
        ? h("ul", { key: "changes", className: "list" }, ...changed)
        : quiet("Nothing changes.");
      const warnings = reply.warnings.map(({ message }) => notice(message));
      if (reply.conflicts.length === 0)
        return [
          ...warnings,
          changes,
          quiet("No booking is affected. Agents go by the new settings from their next call."),
        ];
      const lines = reply.conflicting.map((flagged) => {
        const { booking } = flagged;
        return h(
          "li",
          { key: booking.id },
          h("strong", {}, customerName(booking)),
          " ",
          phoneLink(booking.phone, booking.verified),
          quiet(describeBooking(booking)),
          quiet(describeFlag(flagged)),
        );
      });
      return [
        ...warnings,
        notice(
          `${counted(reply.conflicts.length, "booking")} would no longer fit. Each is kept, and waits for you to move, cancel or keep it.`,
        ),
        h("ul", { className: "list" }, ...lines),
        h("h3", {}, "What changes"),
        changes,
      ];
    },
    outcome: () => saving.outcome(),
    buttons: () => [submitButton("Save", saving.isBusy || !dryRun.reply?.ok)],
    submit: () =>
      dryRun.reply?.ok &&
      saving.send({
        action: "apply",
        fields,
        subject: "Saving the settings",
        describe: () => "The settings are saved.",
      }),
  };
  openPanel(panel);
}

/** @type {View} */
export const settingsView = {
  name: "Settings",
  requires: "apply",
  enter: load,
  reload: load,
  draw() {
    if (stored.reply?.ok === false && !draft) return [errorNotice(stored.reply.message)];
    if (!draft) return [quiet("Loading…")];
    const { file, revision } = draft;
    // A business that has no places reaches that section by a link among its facts.
    const tabs = /** @type {(keyof typeof SECTIONS)[]} */ (Object.keys(SECTIONS))
      .filter((name) => name !== "Places" || name === section || file.places?.length)
      .map((name) => button(name, () => showSection(name), { ariaPressed: String(name === section) }));
    const buttons = [
      button("Discard", isChanged() && discard),
      button("Review and save…", isChanged() && (() => checkInputs() && openReview(toFileFormat(file), revision)), {
        className: "primary",
      }),
    ];
    const isChangedElsewhere = stored.reply?.ok && stored.reply.revision !== revision;
    return [
      h("div", { key: "tabs", className: "bar" }, row(...tabs, h("div", { className: "row end" }, ...buttons))),
      h("div", { key: section, className: "page" }, ...SECTIONS[section](file, () => showSection("Places"))),
      isChangedElsewhere &&
        errorNotice("Someone else has changed the settings meanwhile. Discard yours to see theirs."),
    ];
  },
};
