// The form that a link from the owner's assistant opens, filled in from the address's fragment.
//
// Anyone can write such a link. So only the fields that are named here are read, none of them is a price, a message to
// the customer or an override, and nothing is sent until the user submits the form.

import { formFragment } from "../lib/api.js";
import { fetchBooking, watchBooking } from "../lib/bookings.js";
import { isDate } from "../lib/dates.js";
import { openers, openPanel } from "../lib/panel.js";
import { placeById } from "../lib/places.js";
import { describeRefusal } from "../lib/refusals.js";
import { limits, may, state } from "../lib/state.js";
import { navigate, writeAddress } from "../lib/sync.js";
import { toast } from "../lib/toasts.js";
import { counted } from "../lib/words.js";
import { moveForm } from "./booking_forms.js";
import { openNewBooking } from "./new_booking.js";

const FROM_A_LINK = "A link filled this in, and nothing has been done yet. Check it first.";

// The tab keeps the fields while the device signs in, which loads the page again. They are kept for their own business.
const storageKey = `form ${new URLSearchParams(location.search).get("business")}`;
if (formFragment) sessionStorage.setItem(storageKey, formFragment);
let unopened = sessionStorage.getItem(storageKey);

/**
 * The ids in a list, unless one of them is not among those `known`.
 * @type {(list: string | null, known: {id: string}[]) => string[] | undefined}
 */
function knownIds(list, known) {
  const ids = list?.split(",");
  const fits = ids && ids.length <= limits().visit_services && ids.every((id) => known.some((it) => it.id === id));
  return fits ? ids : undefined;
}

/** @type {(typed: string | null, max: number) => string} */
const countUpTo = (typed, max) => (/^[1-9]\d*$/.test(typed ?? "") && Number(typed) <= max ? String(typed) : "1");

/**
 * The fields that both forms have. A date or time that cannot be read is left blank, so that it must be entered.
 * @type {(fields: URLSearchParams, diary: Diary) => {date: string, time: string, page: undefined, services?: string[], staff?: string, place?: string}}
 */
function visitIn(fields, diary) {
  const [date, time] = [fields.get("date") ?? "", fields.get("time") ?? ""];
  const services = knownIds(fields.get("services"), diary.services);
  const staff = knownIds(fields.get("staff"), diary.team)?.join(" + ");
  const place = placeById(fields.get("place"))?.id;
  return {
    date: isDate(date) ? date : "",
    time: /^([01]\d|2[0-3]):[0-5]\d$/.test(time) ? time : "",
    page: undefined,
    // Whoever had the old services may not offer the new ones.
    ...(services && { services, staff: "" }),
    ...(staff && { staff }),
    ...(place && { place }),
  };
}

/** @type {(fields: URLSearchParams, visit: ReturnType<typeof visitIn>) => void} */
function openBooking(fields, visit) {
  /** @type {(name: string, max: number) => string} */
  const text = (name, max) => [...(fields.get(name) ?? "")].slice(0, max).join("");
  const others = /^[1-9]$/.test(fields.get("others") ?? "") ? Number(fields.get("others")) : 0;
  const party = others ? ` It leaves out ${counted(others, "companion")}, whom you must book separately.` : "";
  const prefilled = {
    // The place that this device shows is no part of what the link asks for.
    place: "",
    ...visit,
    name: text("name", limits().name_length),
    phone: text("phone", limits().name_length),
    notes: text("notes", limits().new_notes_length),
    count: countUpTo(fields.get("count"), limits().repeat_count),
    weeks: countUpTo(fields.get("weeks"), limits().repeat_weeks),
  };
  openNewBooking(prefilled, undefined, FROM_A_LINK + party);
}

/** @type {(id: string, visit: ReturnType<typeof visitIn>) => Promise<void>} */
async function openMove(id, visit) {
  const reply = await fetchBooking(id);
  if (!reply.ok) return toast(describeRefusal(reply), { isError: true });
  if (reply.booking.can.includes("move"))
    return openPanel(moveForm(watchBooking(reply.booking), visit, { remark: FROM_A_LINK }).panel);
  openers.booking(reply.booking);
  toast("That link is for moving this booking, which you cannot do as it stands.", { isError: true });
}

/** Opens the link's form once, as soon as the diary has been read, and takes its fields out of the address. */
export function openLinkedForm() {
  if (!unopened || !state.diary) return;
  const fields = new URLSearchParams(unopened);
  unopened = null;
  sessionStorage.removeItem(storageKey);
  writeAddress("replaceState");
  const visit = visitIn(fields, state.diary);
  if (visit.date) navigate({ date: visit.date });
  if (fields.get("form") === "book" && may("book")) openBooking(fields, visit);
  if (fields.get("form") === "move") openMove(fields.get("booking") ?? "", visit);
}
