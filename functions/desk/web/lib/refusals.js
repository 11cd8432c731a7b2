// The desk's own sentences for refusals.
//
// A refusal's `message` is written for agents and programs, so some name an argument such as "customer_name", or an id
// such as BK-7Q2M. Those get a sentence here, chosen by `reason`. Any other refusal is shown as the server wrote it.

import { limits, state } from "./state.js";
import { capitalised, listed } from "./words.js";

/**
 * What the desk calls each argument that its forms send.
 * @type {Record<string, string>}
 */
const ARGUMENTS = {
  after: "the earliest time",
  before: "the latest time",
  count: "times in all",
  customer_name: "the name",
  customer_phone: "the phone number",
  date: "the date",
  email: "the email address",
  end: "the end",
  every_weeks: "weeks apart",
  extra_services: "the further services",
  from: "the first day",
  message: "the message",
  minutes: "the length",
  name: "the name",
  new_date: "the date",
  new_time: "the time",
  note: "the note",
  notes: "the notes",
  other_names: "one of the other names",
  other_phones: "one of the numbers that may act for them",
  paid: "the amount",
  price: "the price",
  query: "the search",
  reason: "the reason",
  repeat: "a standing appointment",
  service: "the service",
  spare_phones: "one of the spare numbers",
  staff: "the person",
  start: "the start",
  time: "the time",
  to: "the last day",
  until: "the last day",
  weekdays: "the days chosen",
};

/** @type {(argument: string) => string} */
const named = (argument) => ARGUMENTS[argument] ?? `the argument "${argument}"`;

/** @type {(obstacle: Api.Obstacle) => string} */
function describeObstacle(obstacle) {
  if (obstacle.kind === "own_session") return `${obstacle.name} has a session of their own then.`;
  const { kind, name, occupant } = obstacle;
  const isBusy = kind === "staff" ? "is busy with" : "is in use for";
  if (!occupant) return `${name} ${isBusy} something else.`;
  const { booking_id, start, end } = occupant;
  const what = booking_id ? (state.diary?.bookings[booking_id]?.customer ?? "a booking") : "a class";
  return `${name} ${isBusy} ${what} from ${start} to ${end}.`;
}

/**
 * The desk's sentence for a refusal, if it has one. It starts in lower case if it starts with an argument.
 * @type {(refusal: Refusal | Api.BadInput) => string | undefined}
 */
function ownSentence(refusal) {
  switch (refusal.reason) {
    case "idempotency_key_reused":
      return "An earlier try had gone through after all, without what you have changed since. Close this, and look.";
    case "slot_taken":
      return ["That time is taken.", ...refusal.details.obstacles.map(describeObstacle)].join(" ");

    case "missing_argument":
      return `${named(refusal.details.argument)} is missing.`;
    case "too_long":
      return `${named(refusal.details.argument)} is longer than ${refusal.details.max} characters.`;
    case "not_a_whole_number":
      return `${named(refusal.details.argument)} must be a whole number.`;
    case "wrong_value":
    case "wrong_amount":
      return `${named(refusal.details.argument)} is wrong: ${refusal.details.why}.`;
    case "wrong_inside": {
      const cause = ownSentence(refusal.details.cause);
      return cause && `${named(refusal.details.argument)} is wrong. ${cause}`;
    }

    case "no_date_on_weekdays":
      return "None of the dates to search is one of the days chosen.";
    case "until_before_first_date":
      return `The last day (${refusal.details.until}) is before the first date to search (${refusal.details.first}).`;
    case "after_later_than_before":
      return "The earliest time is later than the latest time, so no time could match.";
    case "staff_count_differs":
      return `The person names ${refusal.details.people} people for ${refusal.details.services} service(s). Name one, or one for each.`;
    case "class_with_extras":
      return `${refusal.details.service} is a class, so it is booked without the further services.`;
    case "visit_too_large": {
      const { visit_minutes, visit_services, visit_uses } = limits();
      return `With the further services, a visit is limited to ${visit_minutes / 60} hours, ${visit_services} services, and ${visit_uses} services and resources together.`;
    }
    case "repeat_out_of_range":
      return `A standing appointment takes weeks apart from 1 to ${refusal.details.max_every_weeks}, and times in all from 1 to ${refusal.details.max_count}.`;

    case "nothing_to_edit":
      return "Give the name, the phone number, the length or the notes.";
    case "length_out_of_range":
      return `The length must be from ${refusal.details.min} to ${refusal.details.max} for this booking.`;
    case "notes_too_long":
      return `The notes would pass ${refusal.details.max} characters. Leave the reason out.`;
    case "until_out_of_range":
      return "The last day must be from the date to a year after it.";
    case "end_not_after_start":
      return "The end must be later than the start.";
    case "to_before_from":
      return `The last day (${refusal.details.to}) is before the first day (${refusal.details.from}).`;

    case "nothing_to_note":
    case "unclear_customer":
      return "Give the customer’s name.";
    case "bad_customer_email":
      return "The email address must be one address, such as ana@example.com.";
    case "same_customer":
      return "Another customer already has that name and number.";
    case "no_such_customer":
      return "This customer is no longer on file. They may have been merged with another, or erased.";
    case "merge_with_itself":
      return "These two are already one customer.";
    case "shared_number":
      return `${listed(refusal.details.names)} share that number. Erase each from their own record.`;
    default:
      return undefined;
  }
}

/** @type {(refusal: Refusal) => string} */
export const describeRefusal = (refusal) => capitalised(ownSentence(refusal) ?? refusal.message);

/**
 * The server's warnings about customers' records give ids, which the desk never shows.
 * @type {(warning: Api.Warning) => string}
 */
export const describeWarning = ({ code, message }) =>
  code === "other_customer"
    ? "It now belongs to another customer, without the note or history. For a new number, press Undo, and then change it in their record."
    : code === "records_merged"
      ? "The two records are now one customer, with both notes."
      : message;

/**
 * Why a booking is flagged for staff. The server's sentence for a block gives the block's id, which the desk never shows.
 * @type {(flagged: Api.Flagged) => string}
 */
export function describeFlag({ why, causes }) {
  const sentences = causes?.map(({ cause, message }) =>
    typeof cause === "object" && "blocked" in cause ? "That time is blocked." : message,
  );
  return capitalised(sentences?.join(" ") ?? why);
}
