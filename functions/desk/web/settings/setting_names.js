// Says where in the business file a change or a mistake is, in the words of the Settings view.

import { placeById } from "../lib/places.js";
import { capitalised, codeLabel } from "../lib/words.js";
import { DAYS, DEPOSIT_FROM, describeSession, OFFERS } from "./business_file.js";

/** @typedef {import("./business_file.js").BusinessFile} BusinessFile */

/** @type {Record<string, string>} */
const NAMES = {
  ...DAYS,
  time_off: "leave",
  overrides: "own price or length",
  resources: "rooms and equipment",
  travel_minutes: "minutes to travel between places",
  new_customers: "takes new customers",
  offer: "agents may book it",
  price_from: "quoted as “from”",
  ask: "what to ask",
  deposit_from: "who pays a deposit",
  hold_minutes: "minutes to hold an unpaid booking",
  valid_days: "days that it lasts",
};
const SPECIAL_HOURS = { usual: "the usual hours", closed: "closed", off: "off" };

/** @type {(key: string) => string} */
const settingName = (key) => (Object.hasOwn(NAMES, key) ? NAMES[key] : codeLabel(key));

/**
 * `key` is the setting's own, and `placeName` gives the name for a place's id.
 * @type {(value: Api.SettingValue, key: string, placeName: (id: string) => string) => string}
 */
function describeValue(value, key, placeName) {
  if ("flag" in value) return value.flag ? "yes" : "no";
  if ("special_hours" in value) return SPECIAL_HOURS[value.special_hours];
  if ("list" in value) {
    /** @type {(item: string) => string} */
    const placed = (item) =>
      item.replace(/^([\d\s:-]+?)\s*@\s*(\S+)$/, (_, times, id) => `${times} at ${placeName(id)}`);
    return value.list.map(placed).join(", ").replaceAll("..", " to ") || "none";
  }
  if (key === "offer") return OFFERS[value.text || "alone"];
  if (key === "deposit_from") return DEPOSIT_FROM[value.text || "everyone"];
  if (key === "hold_minutes") return value.text || "the default";
  if (key === "place") return value.text ? placeName(value.text) : "not fixed";
  return value.text || "none";
}

/**
 * The words for each step of a path. The server counts a class's sessions from 1, and here each has its day and time.
 * @type {(path: Api.SettingChange["path"], file: BusinessFile) => string[]}
 */
function stepNames(path, file) {
  const names = path.map((step) => ("key" in step ? settingName(step.key) : step.name));
  const service = file.services.find(({ name }) => name === names[1]);
  const session = names[2] === "sessions" && service?.sessions?.[Number(names[3]) - 1];
  return session ? names.toSpliced(2, 2, describeSession(file, session)) : names;
}

/**
 * For example, "Staff, Ana Lima, hours, Friday: 09:00-20:00 → 09:00-12:00".
 * @type {(change: Api.SettingChange, file: BusinessFile) => string} `file` is the new one.
 */
export function describeSettingChange(change, file) {
  const setting = capitalised(stepNames(change.path, file).join(", "));
  if (change.kind === "added") return `${setting}: added`;
  if (change.kind === "removed")
    return `${setting}: removed${change.ends_sign_ins ? ", which also ends their own sign-ins and keys" : ""}`;
  const last = change.path.at(-1);
  /** @type {(id: string) => string} */
  const placeName = (id) => (file.places?.find((it) => it.id === id) ?? placeById(id))?.name ?? id;
  const key = last && "key" in last ? last.key : "";
  /** @type {(id: string) => string} */
  const serviceName = (id) => file.services.find((it) => it.id === id)?.name ?? id;
  const values = [change.before, change.after].map((it) =>
    describeValue(key === "services" && "list" in it ? { list: it.list.map(serviceName) } : it, key, placeName),
  );
  return `${setting}: ${values.join(" → ")}`;
}

/**
 * Says why `file` was refused. A mistake at `["staff", "0", "time_off"]` starts with "Staff, Ana Lima, leave".
 * @type {(refusal: Refusal, file: BusinessFile) => string}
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
