// The desk's own sentences for refusals.

import { capitalised } from "./words.js";

/** @type {Record<string, string>} */
const FIELDS = {
  customer_name: "the name",
  customer_phone: "the phone number",
  new_date: "the date",
  new_time: "the time",
  extra_services: "the further services",
  paid: "the amount",
  staff: "the person",
  start: "the start",
  until: "the last day",
  from: "the first day",
  to: "the last day",
  after: "the earliest time",
  before: "the latest time",
  weekdays: "the days chosen",
  repeat: "a standing appointment",
  every_weeks: "weeks apart",
  count: "times in all",
  query: "the search",
  minutes: "the length",
  ...Object.fromEntries(
    "date time end name note notes price reason message service".split(" ").map((it) => [it, `the ${it}`]),
  ),
};

/**
 * A refusal's message, without the names of a payload's fields or the id of a block.
 * @type {(message: string) => string}
 */
export const plain = (message) =>
  capitalised(
    message.replace(/, as BL-\w+/g, "").replace(/(?:The argument )?"(\w+)"/g, (quoted, name) => FIELDS[name] ?? quoted),
  );
