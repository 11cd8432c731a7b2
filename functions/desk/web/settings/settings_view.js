// Changing the business file: see what it would clash with, and then save it over the version that was seen.

import { h } from "../lib/dom.js";
import { button, notice, problem, quiet, ring, row } from "../lib/elements.js";
import { submit } from "../lib/fields.js";
import { open, panelSaver } from "../lib/panel.js";
import { reading, redraw, state } from "../lib/state.js";
import { amount, capitalised, counted, plain, visit, whose } from "../lib/words.js";
import { differences, settingName } from "./differences.js";
import { DAYS, facts, hours, services, staff } from "./editors.js";

/** @typedef {import("./editors.js").BusinessFile} BusinessFile */

const SECTIONS = { Hours: hours, Staff: staff, Services: services, Facts: facts };
const stored = reading("config");
/** @type {keyof typeof SECTIONS} */
let section = "Hours";
/** The file that is being edited, with the text and revision that it began as. @type {{file: BusinessFile, was: string, revision: number} | undefined} */
let draft;

/** @type {(typed: string) => string[]} */
const stretches = (typed) =>
  typed
    .split(/[,;]/)
    .map((it) => it.trim())
    .filter(Boolean);

/**
 * What was typed, in the file's own forms, and without anyone's own price for a service that they no longer offer.
 * @type {(file: BusinessFile) => BusinessFile}
 */
function tidied(file) {
  /** @type {BusinessFile} */
  const tidy = JSON.parse(JSON.stringify(file), (key, value) => {
    if (typeof value !== "string") return value;
    if (key in DAYS) return value.trim() ? stretches(value) : undefined;
    if (/^\d{4}-/.test(key)) return stretches(value);
    if (key === "minutes" || key === "cleanup_minutes") return value ? Number(value) : undefined;
    return key === "price" ? amount(value, state.sheet?.decimals) : value;
  });
  for (const { services, overrides } of tidy.staff) {
    for (const id of Object.keys(overrides ?? {})) if (!services.includes(id)) delete overrides[id];
  }
  return tidy;
}

const isChanged = () => !!draft && JSON.stringify(tidied(draft.file)) !== draft.was;
addEventListener("beforeunload", (event) => isChanged() && event.preventDefault());

/** Keeps what is being edited. */
async function load() {
  if (!(await stored.read({})) || !stored.reply?.ok || isChanged()) return;
  const file = /** @type {BusinessFile} */ (structuredClone(stored.reply.config));
  draft = { file, was: JSON.stringify(tidied(file)), revision: stored.reply.revision };
  redraw();
}

/** A date such as 31 April leaves its field without a value, and would otherwise pass for none. */
function isReadable() {
  const wrong = document.querySelector(".page input:invalid");
  wrong?.closest("details")?.setAttribute("open", "");
  return !(wrong instanceof HTMLInputElement) || wrong.reportValidity();
}

function discard() {
  draft = undefined;
  load();
}

/**
 * A mistake, with its place in the words of these pages.
 * @type {(refusal: Refusal, file: BusinessFile) => string}
 */
function mistake({ message, path }, file) {
  if (!path?.length) return message;
  /** @type {any} */
  let part = file;
  const steps = path.map((step) => {
    part = part?.[step];
    return /^\d+$/.test(step) ? part?.name : settingName(step);
  });
  return `${capitalised(steps.filter(Boolean).join(", "))}: ${message.slice(message.indexOf(": ") + 2)}`;
}

/** @type {(file: BusinessFile, was: BusinessFile, if_revision: number) => void} */
function review(file, was, if_revision) {
  const fields = { config: file, if_revision };
  const tried = reading("apply");
  const saving = panelSaver(() => panel, { after: discard });
  /** @type {Panel} */
  const panel = {
    title: () => "Save the settings?",
    follow: () => saving.isBusy || tried.read({ ...fields, dry_run: true }),
    body() {
      const { reply } = tried;
      if (!reply) return [quiet("Checking the diary…")];
      if (!reply.ok) return [problem(mistake(reply, file))];
      const changed = differences(was, file).map((it) => h("li", {}, it));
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
      const lines = reply.conflicting.map(({ booking, why }) =>
        h(
          "li",
          { key: booking.id },
          h("strong", {}, whose(booking)),
          " ",
          ring(booking.phone, booking.verified),
          quiet(visit(booking)),
          quiet(plain(why)),
        ),
      );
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
    buttons: () => [submit("Save", saving.isBusy || !tried.reply?.ok)],
    submit: () =>
      tried.reply?.ok &&
      saving.send({ action: "apply", fields, about: "Saving the settings", said: () => "The settings are saved." }),
  };
  open(panel);
}

/** @type {View} */
export const settings = {
  name: "Settings",
  needs: "apply",
  enter: load,
  follow: load,
  draw() {
    if (stored.reply?.ok === false && !draft) return [problem(stored.reply.message)];
    if (!draft) return [quiet("Loading…")];
    const { file, was, revision } = draft;
    const tabs = /** @type {(keyof typeof SECTIONS)[]} */ (Object.keys(SECTIONS)).map((name) => {
      const choose = () => {
        if (isReadable()) section = name;
        redraw();
      };
      return button(name, choose, { ariaPressed: String(name === section) });
    });
    const buttons = [
      button("Discard", isChanged() && discard),
      button(
        "Review and save…",
        isChanged() && (() => isReadable() && review(tidied(file), JSON.parse(was), revision)),
        { className: "primary" },
      ),
    ];
    const isOvertaken = stored.reply?.ok && stored.reply.revision !== revision;
    return [
      h("div", { key: "tabs", className: "bar" }, row(...tabs, h("div", { className: "row end" }, ...buttons))),
      h("div", { key: section, className: "page" }, ...SECTIONS[section](file)),
      isOvertaken && problem("Someone else has changed the settings meanwhile. Discard yours to see theirs."),
    ];
  },
};
