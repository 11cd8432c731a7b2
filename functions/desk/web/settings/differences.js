// What differs between two business files, in the words of the settings' pages.

import { capitalised, codeLabel } from "../lib/words.js";
import { DAYS } from "./editors.js";

/** @typedef {import("./editors.js").BusinessFile} BusinessFile */

/** @type {Record<string, string>} */
const NAMES = { ...DAYS, time_off: "leave", overrides: "own price or length" };

/** @type {(key: string) => string} */
export const settingName = (key) => (Object.hasOwn(NAMES, key) ? NAMES[key] : codeLabel(key));

/** @type {(value: unknown) => string} */
function said(value) {
  if (typeof value === "boolean") return value ? "yes" : "no";
  return (Array.isArray(value) ? value.join(", ").replaceAll("..", " to ") : String(value ?? "")) || "none";
}

/** @type {(value: any) => boolean} */
const hasEntries = (value) => typeof value?.[0] === "object";

/**
 * An entry that is added is listed with all that it has.
 * @type {(was: any, is: any, path: string[]) => string[]}
 */
function compared(was, is, path) {
  const place = capitalised(path.join(", "));
  if (was?.id && !is)
    return [`${place}: removed${was.services ? ", which also ends their own sign-ins and keys" : ""}`];
  if (is?.id && !was) return [`${place}: added`, ...compared({ id: is.id, name: is.name }, is, path)];
  if ([was, is].some(hasEntries)) {
    /** @type {Map<string, any>[]} */
    const [old, now] = [was, is].map((list) => new Map([...(list ?? [])].map((it, n) => [it.id ?? String(n + 1), it])));
    return [...new Map([...old, ...now])].flatMap(([id, it]) =>
      compared(old.get(id), now.get(id), [...path, it.name ?? id]),
    );
  }
  if ([was, is].some((it) => it?.constructor === Object)) {
    return Object.keys({ ...was, ...is }).flatMap((key) =>
      compared(was?.[key], is?.[key], [...path, settingName(key)]),
    );
  }
  // A box that the file does not mention is unticked.
  const [before, after] = [was, is].map((it) => said(typeof (was ?? is) === "boolean" ? !!it : it));
  return before === after ? [] : [`${place}: ${before} → ${after}`];
}

/**
 * A date with no special hours has the usual ones, and a date with an empty list has none.
 * @type {(owner: Record<string, any>, other: Record<string, any> | undefined, emptyLabel: string) => Record<string, string>}
 */
function specialHours(owner, other, none) {
  const dates = Object.keys({ ...other?.special_hours, ...owner.special_hours });
  /** @type {(hours?: string[]) => string} */
  const meant = (hours) => (hours ? [hours].flat().join(", ") || none : "the usual hours");
  return Object.fromEntries(dates.map((date) => [date, meant(owner.special_hours?.[date])]));
}

/**
 * The file with what it leaves unsaid written out, wherever the `other` file says it. For example, someone with no
 * hours of her own has the business's, so the days that she loses show once she is given her own.
 * @type {(file: BusinessFile, other: BusinessFile, nameOf: (serviceId: string) => string) => object}
 */
function speltOut(file, other, nameOf) {
  const staff = file.staff.map((person) => {
    const twin = other.staff.find(({ id }) => id === person.id);
    const { hours, ...rest } = person;
    return {
      ...rest,
      works_whenever_we_are_open: !hours && !person.rota,
      hours: hours ?? (twin?.hours && file.hours),
      special_hours: specialHours(person, twin, "off"),
      services: person.services.map(nameOf),
      overrides: Object.fromEntries(Object.entries(person.overrides ?? {}).map(([id, it]) => [nameOf(id), it])),
    };
  });
  return { ...file, special_hours: specialHours(file, other, "closed"), staff };
}

/** @type {(was: BusinessFile, is: BusinessFile) => string[]} */
export function differences(was, is) {
  /** @type {(id: string) => string} */
  const nameOf = (id) => [...is.services, ...was.services].find((it) => it.id === id)?.name ?? id;
  return compared(speltOut(was, is, nameOf), speltOut(is, was, nameOf), []);
}
