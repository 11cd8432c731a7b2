//! Writes the diary as CSV that `import` reads back.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::{Value, json};
use slotkeeper_engine::Reply;
use slotkeeper_import::values::formula::guard;
use slotkeeper_rules::base::parse::DIARY_DATES;

use crate::backend::{Backend, accepted};
use crate::printing::terminal::{self, Progress};

/// Each column, and the field of a booking that fills it. Services and staff go by id, which outlasts a new name.
/// The labels keep the names of the services and staff that the business no longer has.
const COLUMNS: [(&str, &str); 18] = [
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
];
/// For a visit of several services, these hold a value for each.
const BY_SEGMENT: [&str; 6] = ["service", "staff", "service_id", "staff_id", "price", "minutes"];

fn cell(booking: &Value, field: &str) -> String {
    if let Some(segments) = booking["segments"].as_array().filter(|_| BY_SEGMENT.contains(&field)) {
        return segments.iter().map(|segment| cell(segment, field)).collect::<Vec<_>>().join(" + ");
    }
    match &booking[field] {
        Value::String(price) if ["price", "paid"].contains(&field) => {
            price.split(' ').next().unwrap_or_default().into()
        }
        Value::String(text) => guard(&terminal::lines(text)),
        Value::Array(each) => each.iter().map(Value::to_string).collect::<Vec<_>>().join(" + "),
        Value::Bool(flag) => if *flag { "yes" } else { "no" }.into(),
        Value::Null => String::new(),
        other => other.to_string(),
    }
}

/// Writes a new file, whole or not at all, that only its owner can read.
fn create(file: &Path, text: &str) -> std::io::Result<()> {
    let mut whole = tempfile::NamedTempFile::new_in(std::path::absolute(file)?.parent().unwrap_or(file))?;
    // Without the byte-order mark, Excel misreads accents.
    write!(whole.as_file_mut(), "\u{feff}{text}")?;
    whole.as_file().sync_all()?;
    Ok(whole.persist_noclobber(file).map(drop)?)
}

pub async fn export(backend: &Backend, file: Option<&Path>, from: Option<String>, to: Option<String>) -> Result<()> {
    let mut sheet = csv::Writer::from_writer(vec![]);
    let mut count = 0;
    let mut progress = Progress::default();
    sheet.write_record(COLUMNS.map(|(column, _)| column))?;
    let add = |page: &Reply| {
        for booking in page.0["bookings"].as_array().into_iter().flatten() {
            sheet.write_record(COLUMNS.map(|(_, field)| cell(booking, field)))?;
            count += 1;
        }
        progress.show(&format!("Read {count} bookings"));
        Ok(())
    };
    let from = from.unwrap_or_else(|| DIARY_DATES.start().to_string());
    accepted(backend.pages(json!({"action": "bookings", "from": from, "to": to}), add).await?)?;

    // Nothing is written until all is read, so a failure leaves no half of a diary that looks whole.
    let text = String::from_utf8(sheet.into_inner()?)?;
    let Some(file) = file else { return terminal::exactly(text.trim_end_matches('\n')) };
    create(file, &text).with_context(|| format!("cannot create {}", file.display()))?;
    if backend.options.json {
        return terminal::json(&json!({"ok": true, "bookings": count}));
    }
    terminal::say(&format!("Bookings written to {}: {count}.", file.display()))
}
