// Says where in the business file a change or a mistake is, in the words of the Settings view.

import { capitalised, codeLabel } from "../lib/words.js";
import { DAYS } from "./editors.js";

/** @type {Record<string, string>} */
const NAMES = { ...DAYS, time_off: "leave", overrides: "own price or length" };
const SPECIAL_HOURS = { usual: "the usual hours", closed: "closed", off: "off" };

/** @type {(key: string) => string} */
const settingName = (key) => (Object.hasOwn(NAMES, key) ? NAMES[key] : codeLabel(key));

/** @type {(value: Api.SettingValue) => string} */
function describeValue(value) {
  if ("flag" in value) return value.flag ? "yes" : "no";
  if ("special_hours" in value) return SPECIAL_HOURS[value.special_hours];
  return ("list" in value ? value.list.join(", ").replaceAll("..", " to ") : value.text) || "none";
}

/**
 * For example, "Staff, Ana Lima, hours, Friday: 09:00-20:00 → 09:00-12:00".
 * @type {(change: Api.SettingChange) => string}
 */
export function describeSettingChange(change) {
  const place = capitalised(change.path.map((step) => ("key" in step ? settingName(step.key) : step.name)).join(", "));
  if (change.kind === "added") return `${place}: added`;
  if (change.kind === "removed")
    return `${place}: removed${change.ends_sign_ins ? ", which also ends their own sign-ins and keys" : ""}`;
  return `${place}: ${describeValue(change.before)} → ${describeValue(change.after)}`;
}

/**
 * Says why `file` was refused. A mistake at `["staff", "0", "time_off"]` starts with "Staff, Ana Lima, leave".
 * @type {(refusal: Refusal, file: import("./editors.js").BusinessFile) => string}
 */
export function describeMistake(refusal, file) {
  if (refusal.reason !== "bad_config" || refusal.details.path.length === 0) return refusal.message;
  /** @type {any} */
  let part = file;
  const steps = refusal.details.path.map((step) => {
    part = part?.[step];
    return /^\d+$/.test(step) ? part?.name : settingName(step);
  });
  return `${capitalised(steps.filter(Boolean).join(", "))}: ${refusal.details.message}.`;
}
