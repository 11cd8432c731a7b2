// The desk's own sentences for refusals.
//
// A refusal's `message` is written for agents and programs, so some name an argument such as "customer_name", or an id
// such as BK-7Q2M. Those get a sentence here, chosen by `reason`. Any other refusal is shown as the server wrote it.

import { formatDate } from "./dates.js";
import { limits, state } from "./state.js";
import { capitalised, listed, oneOf } from "./words.js";

/**
 * What the desk calls each argument that its forms send.
 * @type {Record<string, string>}
 */
const ARGUMENTS = {
  after: "the earliest time",
  amount: "the amount",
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
  left: "the number of credits",
  message: "the message",
  method: "the method",
  minutes: "the length",
  name: "the name",
  new_date: "the date",
  new_time: "the time",
  note: "the note",
  notes: "the notes",
  other_names: "one of the other names",
  other_phones: "one of the numbers that may act for them",
  paid: "the amount",
  place: "the place",
  price: "the price",
  query: "the search",
  reason: "the reason",
  refund: "the refund",
  repeat: "a standing appointment",
  service: "the service",
  spare_phones: "one of the spare numbers",
  staff: "the person",
  start: "the start",
  time: "the time",
  tip: "the tip",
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
  const isBusy = kind === "room" ? "is in use for" : "is busy with";
  if (kind === "travel") {
    const other = state.diary?.bookings[occupant?.booking_id ?? ""];
    const where = other?.place ? `${other.place}, for ${other.customer} at ${other.start}` : "another place";
    return `${name} needs ${obstacle.minutes} minutes to travel to or from ${where}.`;
  }
  if (!occupant) return `${name} ${isBusy} something else.`;
  const { booking_id, start, end } = occupant;
  const what = booking_id ? (state.diary?.bookings[booking_id]?.customer ?? "a booking") : "a class";
  return `${name} ${isBusy} ${what} from ${start} to ${end}.`;
}

/**
 * The desk's sentence for a refusal, if it has one. It starts in lower case if it starts with an argument.
 * @type {(refusal: Refusal | Api.BadInput | Api.Explanation) => string | undefined}
 */
function ownSentence(refusal) {
  switch (refusal.reason) {
    case "idempotency_key_reused":
      return "An earlier try had gone through after all, without what you have changed since. Close this, and look.";
    case "slot_taken":
      return ["That time is taken.", ...refusal.details.obstacles.map(describeObstacle)].join(" ");
    case "strict":
      return refusal.details.rules.map((rule) => ownSentence(rule) ?? rule.message).join(" ");

    case "unknown_place":
      return `That place is no longer in the settings. Choose ${oneOf(refusal.details.choices)}.`;
    case "place_needed":
      return `Their hours do not say where this would be. Choose the place: ${oneOf(refusal.details.choices)}.`;
    case "no_places":
      return "The settings no longer have any places. Close this, and start again.";
    case "add_on_alone":
      return `${refusal.details.service} is an add-on, which goes with another service.`;
    case "no_new_customers":
      return `${refusal.details.staff} takes no new customers, and has not seen this customer before.`;
    case "needs_notes":
      return `${refusal.details.service} needs an answer in the notes: ${refusal.details.ask}`;
    case "no_rhythm":
      return "These dates keep to no whole number of weeks. Say how many weeks apart the new ones are.";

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

    case "payment_is_fixed":
      return "That would alter a credit, a refund or what came through Stripe. Use Refund… in the booking to give one back.";
    case "pack_takes_no_amount":
      return "To spend a credit, clear the method and press Pack credit.";
    case "unknown_pack":
      return "That pack is no longer in the settings or the record. Close this, and start again.";
    case "customer_unsettled":
      return "A merge or a change of number was interrupted. Press Finish it in their record first.";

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
 * The name of the place at which a refused booking or move belongs, if the refusal gives one.
 * @type {(refusal: Refusal | Api.Explanation | undefined) => string | undefined}
 */
export function rightPlace(refusal) {
  if (refusal?.reason === "strict") return refusal.details.rules.map(rightPlace).find(Boolean);
  return refusal?.reason === "elsewhere" || refusal?.reason === "only_at" ? refusal.details.place : undefined;
}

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
 * A date of a series that was not booked or not moved. The server's sentence for a time that is taken gives an id.
 * @type {(clash: Api.Clash | Api.LeftDate) => string}
 */
export function describeClash(clash) {
  const why = clash.error === "slot_taken" ? "That time is taken." : clash.message;
  if (!("stays_on" in clash)) return `${formatDate(clash.date)} was not booked. ${why}`;
  const where = clash.date === clash.stays_on ? "" : ` to ${formatDate(clash.date)}`;
  return `${formatDate(clash.stays_on)} was not moved${where}. ${why}`;
}

/**
 * Why a booking is flagged for staff. The server's sentence for a block gives the block's id, which the desk never shows.
 * @type {(flagged: Api.Flagged) => string}
 */
export function describeFlag({ why, causes, booking }) {
  const sentences = causes?.map(({ cause, message }) => {
    if (typeof cause === "object") return "blocked" in cause ? "That time is blocked." : message;
    if (cause === "place_gone") return `${booking.place} is no longer one of your places.`;
    // The server does not say which of several people is meant.
    if (booking.segments?.some((it) => it.staff_id !== booking.staff_id)) return message;
    if (cause === "elsewhere") return `${booking.staff} works at another place then.`;
    return cause === "no_time_to_travel" ? `${booking.staff} has no time to travel to or from another place.` : message;
  });
  return capitalised(sentences?.join(" ") ?? why);
}
