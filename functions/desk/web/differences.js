// What differs between two business files, in the words of the settings' pages.

import { DAYS } from "./editors.js";
import { capitalised, words } from "./words.js";

/** @type {(key: string) => string} */
export const settingName = (key) => Reflect.get(DAYS, key) ?? words(key).replace("time off", "leave");

/** @type {(value: unknown) => string} */
const said = (value) =>
  (Array.isArray(value) ? value.join(", ").replaceAll("..", " to ") : String(value ?? "")) || "none";

/** @type {(value: any) => boolean} */
const hasEntries = (value) => typeof value?.[0] === "object";

/** @type {(was: any, is: any, path?: string[]) => string[]} */
export function differences(was, is, path = []) {
  const place = capitalised(path.join(", "));
  if (!was !== !is && (was || is).id) return [`${place}: ${is ? "added" : "removed"}`];
  if ([was, is].some(hasEntries)) {
    /** @type {Map<string, any>[]} */
    const [old, now] = [was, is].map((list) => new Map([...(list ?? [])].map((it, n) => [it.id ?? String(n + 1), it])));
    return [...new Map([...old, ...now])].flatMap(([id, it]) =>
      differences(old.get(id), now.get(id), [...path, it.name ?? id]),
    );
  }
  if ([was, is].some((it) => it?.constructor === Object)) {
    return Object.keys({ ...was, ...is }).flatMap((key) =>
      differences(was?.[key], is?.[key], [...path, settingName(key)]),
    );
  }
  return said(was) === said(is) ? [] : [`${place}: ${said(was)} → ${said(is)}`];
}
