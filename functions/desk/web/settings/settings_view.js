// The Settings view: editing the business file, reviewing what that would change, and saving it over the revision that
// was read.

import { h } from "../lib/dom.js";
import { button, errorNotice, notice, phoneLink, quiet, row } from "../lib/elements.js";
import { submitButton } from "../lib/fields.js";
import { normaliseAmount } from "../lib/money.js";
import { openPanel, panelSaver } from "../lib/panel.js";
import { reader } from "../lib/reader.js";
import { describeFlag } from "../lib/refusals.js";
import { redraw, state } from "../lib/state.js";
import { counted, customerName, describeBooking } from "../lib/words.js";
import { DAYS, factsSection, hoursSection, servicesSection, staffSection } from "./editors.js";
import { describeMistake, describeSettingChange } from "./setting_names.js";

/** @typedef {import("./editors.js").BusinessFile} BusinessFile */

const SECTIONS = { Hours: hoursSection, Staff: staffSection, Services: servicesSection, Facts: factsSection };
const stored = reader("config");
/** @type {keyof typeof SECTIONS} */
let section = "Hours";
/**
 * The file that is being edited. `was` is its JSON before any edit, and `revision` is the one that was read.
 * @type {{file: BusinessFile, was: string, revision: number} | undefined}
 */
let draft;

/** @type {(typed: string) => string[]} */
const splitRanges = (typed) =>
  typed
    .split(/[,;]/)
    .map((it) => it.trim())
    .filter(Boolean);

/**
 * Converts what was typed to the file's own forms, and drops anyone's own price for a service that they no longer
 * offer.
 * @type {(file: BusinessFile) => BusinessFile}
 */
function toFileFormat(file) {
  /** @type {BusinessFile} */
  const tidy = JSON.parse(JSON.stringify(file), (key, value) => {
    if (typeof value !== "string") return value;
    if (key in DAYS) return value.trim() ? splitRanges(value) : undefined;
    if (/^\d{4}-/.test(key)) return splitRanges(value);
    if (key === "minutes" || key === "cleanup_minutes") return value ? Number(value) : undefined;
    return key === "price" ? normaliseAmount(value, state.diary?.decimals) : value;
  });
  for (const { services, overrides } of tidy.staff) {
    for (const id of Object.keys(overrides ?? {})) if (!services.includes(id)) delete overrides[id];
  }
  return tidy;
}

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
      const changed = (reply.changes ?? []).map((it) => h("li", {}, describeSettingChange(it)));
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
    const tabs = /** @type {(keyof typeof SECTIONS)[]} */ (Object.keys(SECTIONS)).map((name) => {
      const choose = () => {
        if (checkInputs()) section = name;
        redraw();
      };
      return button(name, choose, { ariaPressed: String(name === section) });
    });
    const buttons = [
      button("Discard", isChanged() && discard),
      button("Review and save…", isChanged() && (() => checkInputs() && openReview(toFileFormat(file), revision)), {
        className: "primary",
      }),
    ];
    const isChangedElsewhere = stored.reply?.ok && stored.reply.revision !== revision;
    return [
      h("div", { key: "tabs", className: "bar" }, row(...tabs, h("div", { className: "row end" }, ...buttons))),
      h("div", { key: section, className: "page" }, ...SECTIONS[section](file)),
      isChangedElsewhere &&
        errorNotice("Someone else has changed the settings meanwhile. Discard yours to see theirs."),
    ];
  },
};
