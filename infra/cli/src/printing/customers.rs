//! Prints the replies about customers, with the ids that `set-customer`, `merge-customers` and `erase` take.

use serde_json::Value;

use super::tables::{BOOKINGS, Column, PACKS, list, table, text};

const CUSTOMERS: &[Column] = &[
    ("Id", &["/customer_id"]),
    ("Name", &["/name"]),
    ("Phone", &["/phone", "/verified"]),
    ("Other phones", &["/other_phones"]),
    ("Spare phones", &["/spare_phones"]),
    ("Also called", &["/other_names"]),
    ("Email", &["/email"]),
    ("Language", &["/language"]),
    ("Barred", &["/barred"]),
    ("No texts", &["/opted_out"]),
    ("Visits", &["/visits"]),
    ("No-shows", &["/no_shows"]),
    ("Last visit", &["/last_visit/date"]),
    ("Next booking", &["/next_booking/date", "/next_booking/start", "/next_booking/id"]),
    ("Note", &["/note"]),
];
const IN_BRIEF: &[Column] =
    &[("Id", &["/customer_id"]), ("Name", &["/name"]), ("Phone", &["/phone"]), ("Note", &["/note"])];
const PAIRS: &[Column] = &[
    ("Id", &["/id"]),
    ("Phone", &["/customer/phone"]),
    ("Customer", &["/customer/customer_id", "/customer/name"]),
    ("Note", &["/customer/note"]),
    ("May be", &["/other/customer_id", "/other/name"]),
    ("Their note", &["/other/note"]),
];
const OVERLAPS: &[Column] =
    &[("Date", &["/date"]), ("Booking", &["/start", "/booking_id"]), ("Overlaps", &["/other_start", "/other_id"])];

/// A table under its title. `None` if it has no rows.
fn titled(title: &str, rows: &Value, columns: &[Column]) -> Option<String> {
    (!list(rows).is_empty()).then(|| format!("{title}\n{}", table(list(rows), columns, "")))
}

/// A line such as "Email: carla@example.com". `None` if there is no value.
fn labelled(label: &str, value: &Value) -> Option<String> {
    let value = text(value);
    (!value.is_empty()).then(|| format!("{label}: {value}"))
}

fn paragraphs(parts: impl IntoIterator<Item = Option<String>>) -> String {
    parts.into_iter().flatten().filter(|it| !it.is_empty()).collect::<Vec<_>>().join("\n\n")
}

pub fn listing(reply: &Value) -> String {
    let customers = list(&reply["customers"]);
    let total = &reply["total"];
    let shown = table(customers, CUSTOMERS, "No one matches.");
    if total.as_u64().is_some_and(|total| total > customers.len() as u64) {
        format!("{shown}\nThese are {} of {total}. Give more of the name.", customers.len())
    } else {
        shown
    }
}

pub fn one(reply: &Value) -> String {
    let fields = [
        ("Id", "customer_id"),
        ("Name", "name"),
        ("Also called", "other_names"),
        ("Phone", "phone"),
        ("Other phones, which may act for this customer", "other_phones"),
        ("Spare phones", "spare_phones"),
        ("Email", "email"),
        ("Language", "language"),
        ("Pays deposits", "deposit"),
        ("Note on the number", "shared_note"),
        ("Note", "note"),
    ];
    let states = [
        ("barred", true, "Barred."),
        ("texts", false, "Gets no texts."),
        ("verified", false, "Only an unverified caller has given this name."),
    ];
    let mut lines: Vec<String> = fields.iter().filter_map(|(label, field)| labelled(label, &reply[field])).collect();
    lines.extend(states.iter().filter(|(field, value, _)| reply[field] == *value).map(|(.., state)| state.to_string()));
    if reply["unfinished"] == true {
        let id = text(&reply["customer_id"]);
        lines.push(format!(
            "A merge or a change of number was interrupted. To finish it: slotkeeper set-customer --customer {id}"
        ));
    }
    paragraphs([
        Some(lines.join("\n")),
        titled("Packs (set-pack CUSTOMER ID adjusts one)", &reply["packs"], PACKS),
        titled("On the same number", &reply["shares_number_with"], IN_BRIEF),
        titled("May be the same person (merge-customers KEEP MERGE)", &reply["possible_duplicates"], IN_BRIEF),
        Some(table(&[list(&reply["upcoming"]), list(&reply["history"])].concat(), BOOKINGS, "No bookings.")),
    ])
}

pub fn changed(reply: &Value) -> String {
    let moved = labelled("Bookings taken to the new number", &reply["moved"]).filter(|_| reply["moved"] != 0);
    paragraphs([Some(table(list(&reply["customers"]), CUSTOMERS, "Done.")), moved])
}

pub fn merged(reply: &Value) -> String {
    let verb =
        if reply["dry_run"] == true { "Nothing is changed yet. Bookings that would be" } else { "Merged. Bookings" };
    paragraphs([
        Some(format!("{verb} brought over: {}. Of those, upcoming: {}.", reply["bookings"], reply["upcoming"])),
        Some(table(std::slice::from_ref(&reply["customer"]), CUSTOMERS, "")),
        titled("These bookings overlap, so move or cancel one of each pair", &reply["overlap_pairs"], OVERLAPS),
    ])
}

pub fn erased(reply: &Value) -> String {
    let [erased, cancelled, notes, messages] =
        ["erased", "cancelled", "notes", "messages"].map(|name| text(&reply[name]));
    if reply["customers"].is_array() {
        let who = labelled("This would erase", &reply["customers"]).map(|who| format!(" {who}.")).unwrap_or_default();
        return format!(
            "Nothing is erased yet.{who}\nBookings: {erased}. Of those, upcoming and to be cancelled: {cancelled}. Notes: {notes}. Messages: {messages}."
        );
    }
    let records = text(&reply["records"]);
    let kept = if reply["records"] == 0 {
        ""
    } else {
        "\nA number that another customer still has keeps its shared note and any bar."
    };
    format!(
        "Customers erased: {records}. Bookings erased: {erased}. Of those, upcoming and cancelled: {cancelled}. Notes: {notes}. Messages: {messages}.{kept}"
    )
}

/// Who a booking's customer is, what is noted on her, and who else she may be.
pub fn of_booking(booking: &Value) -> String {
    let fields = [
        ("Customer", "customer_id"),
        ("Now called", "current_name"),
        ("Now on", "current_phone"),
        ("Customer's note", "customer_note"),
    ];
    let mut lines: Vec<String> = fields.iter().filter_map(|(label, field)| labelled(label, &booking[field])).collect();
    if booking["name_verified"] == false {
        lines.push("An unverified caller wrote the name on this booking.".into());
    }
    paragraphs([Some(lines.join("\n")), titled("May be the same person as", &booking["possible_duplicates"], IN_BRIEF)])
}

/// The lists of `pending` that are about customers' records. An empty one is left out.
pub fn pending(reply: &Value) -> impl Iterator<Item = String> {
    let pairs = "Possibly one person (merge-customers KEEP MERGE, or dismiss ID if they are two)";
    let unfinished = "An interrupted merge or change of number (set-customer --customer ID finishes it)";
    [titled(pairs, &reply["possible_duplicates"], PAIRS), titled(unfinished, &reply["unfinished_customers"], IN_BRIEF)]
        .into_iter()
        .flatten()
}
