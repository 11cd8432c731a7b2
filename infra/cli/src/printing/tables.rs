//! The tables that replies are shown in.

use comfy_table::{Table, presets};
use serde_json::Value;

use super::terminal::cell;

/// A heading, and the JSON pointers of the fields that fill its column, with spaces between them.
pub type Column = (&'static str, &'static [&'static str]);

pub const BOOKINGS: &[Column] = &[
    ("Id", &["/id"]),
    ("Date", &["/date"]),
    ("Start", &["/start"]),
    ("End", &["/end"]),
    ("Service", &["/service"]),
    ("Staff", &["/staff"]),
    ("Place", &["/place"]),
    ("Customer", &["/customer"]),
    ("Phone", &["/phone", "/verified"]),
    ("Price", &["/price"]),
    ("Status", &["/status", "/pending_request/id"]),
    ("Late", &["/late"]),
    ("Will be there", &["/attending"]),
    ("Payment", &["/payment_status", "/paid"]),
    ("Deposit due", &["/deposit_due"]),
    ("Pack", &["/pack"]),
    ("Revision", &["/revision"]),
    ("Notes", &["/notes"]),
];
pub const REQUESTS: &[Column] = &[
    ("Request", &["/id"]),
    ("Asks to", &["/type", "/new_date", "/new_time", "/new_service", "/new_staff", "/new_place", "/new_price"]),
    ("Booking", &["/booking/id"]),
    ("Now at", &["/booking/date", "/booking/start"]),
    ("Service", &["/booking/service"]),
    ("Staff", &["/booking/staff"]),
    ("Place", &["/booking/place"]),
    ("Customer", &["/booking/customer"]),
    ("Phone", &["/booking/phone", "/booking/verified"]),
    ("Reason", &["/reason"]),
];
pub const FLAGGED: &[Column] = &[
    ("Id", &["/booking/id"]),
    ("At", &["/booking/date", "/booking/start"]),
    ("Service", &["/booking/service"]),
    ("Staff", &["/booking/staff"]),
    ("Place", &["/booking/place"]),
    ("Customer", &["/booking/customer"]),
    ("Phone", &["/booking/phone"]),
    ("Why", &["/why"]),
];
pub const UNTOLD: &[Column] = &[
    ("Id", &["/booking/id"]),
    ("Customer", &["/booking/customer"]),
    ("Phone", &["/booking/phone", "/booking/verified"]),
    ("It is now", &["/booking/status", "/booking/date", "/booking/start"]),
    ("Service", &["/booking/service"]),
    ("Staff", &["/booking/staff"]),
    ("Place", &["/booking/place"]),
    ("Why", &["/why"]),
];
pub const WAITLIST: &[Column] = &[
    ("Date", &["/date"]),
    ("From", &["/after"]),
    ("To", &["/before"]),
    ("Service", &["/service_id", "/extra_services"]),
    ("Staff", &["/staff_id"]),
    ("Place", &["/place_id"]),
    ("Customer", &["/customer"]),
    ("Phone", &["/phone", "/verified"]),
    ("Joined", &["/joined_at"]),
];
pub const REPORT: &[Column] = &[
    ("", &["/name"]),
    ("Bookings", &["/bookings"]),
    ("Completed", &["/completed"]),
    ("No-shows", &["/noShows"]),
    ("Cancelled", &["/cancelled"]),
    ("Minutes booked", &["/bookedMinutes"]),
    ("Minutes open", &["/openMinutes"]),
    ("Revenue", &["/revenue"]),
    ("Deposits kept", &["/depositsKept"]),
    ("Refunds", &["/refunds"]),
    ("Tips", &["/tips"]),
];
pub const TAKINGS: &[Column] = &[("Taken by", &["/method"]), ("Amount", &["/amount"])];
pub const PAYMENTS: &[Column] = &[
    ("At", &["/at"]),
    ("Money", &["/type", "/amount"]),
    ("Tip", &["/tip"]),
    ("Method", &["/method"]),
    ("By", &["/by"]),
    ("Under way", &["/under_way"]),
    ("Failed", &["/failure"]),
];
pub const PACKS: &[Column] =
    &[("Pack", &["/name"]), ("Id", &["/id"]), ("Credits left", &["/left"]), ("Until", &["/until"])];
pub const MESSAGES: &[Column] = &[
    ("Id", &["/id"]),
    ("At", &["/at"]),
    ("From", &["/customer", "/phone", "/verified"]),
    ("About", &["/booking/id", "/booking/customer", "/booking/date", "/booking/start"]),
    ("Ring back", &["/ring_back"]),
    ("Message", &["/text"]),
];
pub const SUGGESTED: &[Column] =
    &[("Suggested", &["/weekday", "/date", "/time"]), ("Staff", &["/staff"]), ("Place", &["/place"])];
pub const SLOTS: &[Column] =
    &[("Staff", &["/staff"]), ("Place", &["/place"]), ("Seats", &["/seats_left"]), ("Free at", &["/times"])];
pub const FREE_DAYS: &[Column] = &[("Day", &["/weekday", "/date"]), ("First", &["/first"]), ("Last", &["/last"])];
pub const KEYS: &[Column] = &[
    ("Id", &["/key_id"]),
    ("Role", &["/role", "/staff"]),
    ("Name", &["/name"]),
    ("Calls a minute", &["/calls_per_minute"]),
    ("Unverified a day", &["/unverified_per_day"]),
    ("Needs caller", &["/require_caller"]),
    ("Made", &["/created_at"]),
    ("Revoked", &["/revoked"]),
];
pub const PEOPLE: &[Column] = &[
    ("Id", &["/person_id"]),
    ("Name", &["/name"]),
    ("Role", &["/role", "/staff"]),
    ("Invited until", &["/invited_until"]),
    ("Devices", &["/devices"]),
    ("Assistants", &["/assistants"]),
];
pub const BLOCKS: &[Column] = &[
    ("Id", &["/block_id"]),
    ("Staff", &["/staff_id"]),
    ("Date", &["/date"]),
    ("Until", &["/until"]),
    ("Start", &["/start"]),
    ("End", &["/end"]),
    ("Reason", &["/reason"]),
];
pub const CALENDARS: &[Column] = &[
    ("Id", &["/calendar_id"]),
    ("Staff", &["/staff_id"]),
    ("Last read", &["/read_at"]),
    ("Minutes ago", &["/age_minutes"]),
    ("Last error", &["/last_error"]),
];
pub const HOLIDAYS: &[Column] = &[
    ("Id", &["/id"]),
    ("Staff", &["/staff_id"]),
    ("Date", &["/date"]),
    ("Until", &["/until"]),
    ("Repeats", &["/repeats"]),
];
pub const ENTRIES: &[Column] = &[
    ("At", &["/local_time"]),
    ("Entry", &["/chain", "/seq"]),
    ("Who", &["/actor"]),
    ("Called", &["/tool"]),
    ("Outcome", &["/outcome", "/error"]),
    ("Change", &["/what"]),
    ("About", &["/booking_id", "/request_id", "/phone"]),
];
pub const WEBHOOKS: &[Column] = &[
    ("Id", &["/webhook_id"]),
    ("Sends to", &["/url", "/address", "/phone"]),
    ("Texts from", &["/from"]),
    ("Links", &["/links"]),
    ("Everything", &["/everything"]),
    ("Confirmed", &["/confirmed"]),
    ("Held", &["/held"]),
    ("Failing since", &["/failing_since"]),
    ("Last error", &["/last_error"]),
];
pub const FAILED: &[Column] =
    &[("Given up on", &["/type", "/about", "/id"]), ("Of", &["/at"]), ("For", &["/webhook_id"]), ("Why", &["/error"])];
pub const DROPPED: &[Column] =
    &[("Dropped", &["/type", "/about"]), ("Of", &["/at"]), ("For", &["/webhook_id"]), ("Why", &["/error"])];
pub const FEEDS: &[Column] =
    &[("Id", &["/feed_id"]), ("Staff", &["/staff"]), ("Shows names", &["/customer_names"]), ("Revoked", &["/revoked"])];
pub const BOOKED: &[Column] = &[("Booked", &["/date"]), ("Id", &["/id"])];
pub const CANCELLED: &[Column] = &[("Cancelled", &["/date"]), ("Id", &["/id"])];
pub const CLASHES: &[Column] = &[("Not booked", &["/date"]), ("Why", &["/message"])];
pub const MOVED: &[Column] = &[("Moved to", &["/date"]), ("Id", &["/id"])];
pub const NOT_MOVED: &[Column] =
    &[("Stays on", &["/stays_on"]), ("Id", &["/id"]), ("Not moved to", &["/date"]), ("Why", &["/message"])];
pub const SERIES_ENDING: &[Column] = &[
    ("Series", &["/series_id"]),
    ("Last booking", &["/id"]),
    ("At", &["/weekday", "/date", "/start"]),
    ("Service", &["/service"]),
    ("Staff", &["/staff"]),
    ("Customer", &["/customer"]),
    ("Phone", &["/phone"]),
];
pub const ALTERNATIVES: &[Column] =
    &[("Free instead", &["/weekday", "/date", "/time"]), ("Staff", &["/staff"]), ("Place", &["/place"])];

/// A value as it is shown in a cell or a sentence. False and null are shown as nothing.
pub fn text(value: &Value) -> String {
    match value {
        Value::Null | Value::Bool(false) => String::new(),
        Value::Bool(true) => "yes".into(),
        Value::String(text) => cell(text),
        Value::Array(items) => items.iter().map(text).collect::<Vec<_>>().join(", "),
        Value::Object(fields) if fields.contains_key("name") => text(&fields["name"]),
        other => other.to_string(),
    }
}

/// The items of a list, which a reply may have left out.
pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// The table of `rows`, or the text `when_empty` if there are none.
pub fn table(rows: &[Value], columns: &[Column], when_empty: &str) -> String {
    let fill = |row: &Value, fields: &[&str]| {
        let shown = |field: &&str| match row.pointer(field)? {
            verified if field.ends_with("/verified") => (verified == false).then(|| "(unverified)".into()),
            Value::Null if *field == "/staff_id" && row["block_id"].is_string() => Some("everyone".into()),
            Value::Bool(false) if *field == "/confirmed" => Some("not yet".into()),
            value => Some(text(value)),
        };
        fields.iter().filter_map(shown).collect::<Vec<_>>().join(" ").trim().to_owned()
    };
    if rows.is_empty() {
        return when_empty.into();
    }
    render(
        columns
            .iter()
            .map(|(heading, fields)| (heading.to_string(), rows.iter().map(|row| fill(row, fields)).collect())),
    )
}

/// Lays out columns, each a heading and its cells, and leaves out those that are empty throughout.
pub fn render(columns: impl Iterator<Item = (String, Vec<String>)>) -> String {
    let (headings, columns): (Vec<_>, Vec<_>) =
        columns.filter(|(_, cells)| cells.iter().any(|cell| !cell.is_empty())).unzip();
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(headings);
    for row in 0..columns.first().map_or(0, Vec::len) {
        table.add_row(columns.iter().map(|cells| &cells[row]));
    }
    for column in table.column_iter_mut() {
        column.set_padding((0, 2));
    }
    table.trim_fmt()
}
