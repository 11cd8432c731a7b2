//! Writes the diary as CSV that `import` reads back.

use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};
use slotkeeper_rules::base::parse::DIARY_DATES;

use super::{Sheet, plain_cell};
use crate::backend::Backend;

/// Each column, and the field of a booking that fills it. Services and staff go by id, which outlasts a new name.
/// The labels keep the names of the services and staff that the business no longer has.
const COLUMNS: &[(&str, &str)] = &[
    ("date", "date"),
    ("time", "start"),
    ("service", "service_id"),
    ("staff", "staff_id"),
    ("customer_name", "customer"),
    ("customer_phone", "phone"),
    ("id", "id"),
    ("status", "status"),
    ("price", "price"),
    ("payment_status", "payment_status"),
    ("notes", "notes"),
    ("minutes", "minutes"),
    ("series", "series_id"),
    ("cleanup_minutes", "cleanup_minutes"),
    ("phone_verified", "verified"),
    ("amount_paid", "paid"),
    ("service_label", "service"),
    ("staff_label", "staff"),
    ("current_name", "current_name"),
    ("place", "place"),
];
/// For a visit of several services, these hold a value for each.
const BY_SEGMENT: [&str; 6] = ["service", "staff", "service_id", "staff_id", "price", "minutes"];

fn cell(booking: &Value, field: &str) -> String {
    if let Some(segments) = booking["segments"].as_array().filter(|_| BY_SEGMENT.contains(&field)) {
        return segments.iter().map(|segment| cell(segment, field)).collect::<Vec<_>>().join(" + ");
    }
    match &booking[field] {
        Value::String(price) if field == "price" => price.rsplit(' ').nth(1).unwrap_or_default().into(),
        _ if field == "paid" => plain_cell(&booking["amounts"]["paid"]),
        Value::Array(each) => each.iter().map(Value::to_string).collect::<Vec<_>>().join(" + "),
        // Under the number that she has now, all of a customer's bookings come back as one person's.
        _ if field == "phone" && booking["current_phone"].is_string() => cell(booking, "current_phone"),
        // An import takes a verified number to vouch for the name too.
        _ if field == "verified" && booking["name_verified"] == false => cell(booking, "name_verified"),
        other => plain_cell(other),
    }
}

pub async fn between(backend: &Backend, from: Option<String>, to: Option<String>, file: Option<&Path>) -> Result<()> {
    let from = from.unwrap_or_else(|| DIARY_DATES.start().to_string());
    let sheet = Sheet { action: "bookings", title: "Bookings", columns: COLUMNS, cell };
    sheet.write(backend, json!({"from": from, "to": to}), file).await
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_that_a_stranger_wrote_is_unverified_though_the_number_was_vouched_for() {
        assert_eq!(cell(&json!({"verified": true, "name_verified": false}), "verified"), "no");
        assert_eq!(cell(&json!({"verified": true}), "verified"), "yes");
    }
}
