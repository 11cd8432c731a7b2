//! Writes every customer as CSV, or all that is held on one as JSON.

use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};
use slotkeeper_engine::Reply;

use super::{Sheet, create, plain_cell};
use crate::backend::{Backend, accepted};
use crate::printing::tables::text;
use crate::printing::terminal;

/// `import` does not read the visits, no-shows, last visit and next booking.
const COLUMNS: &[(&str, &str)] = &[
    ("customer_name", "name"),
    ("customer_phone", "phone"),
    ("other_phones", "other_phones"),
    ("spare_phones", "spare_phones"),
    ("other_names", "other_names"),
    ("email", "email"),
    ("language", "language"),
    ("notes", "note"),
    ("shared_note", "shared_note"),
    ("barred", "barred"),
    ("no_texts", "opted_out"),
    ("name_verified", "verified"),
    ("customer_id", "customer_id"),
    ("visits", "visits"),
    ("no_shows", "no_shows"),
    ("last_visit", "last_visit"),
    ("next_booking", "next_booking"),
    ("pays_deposits", "deposit"),
    ("pack_balances", "packs"),
];

fn cell(customer: &Value, field: &str) -> String {
    match &customer[field] {
        // On a number that has a shared note, `note` is both notes together.
        _ if field == "note" && customer["shared_note"].is_string() => plain_cell(&customer["own_note"]),
        Value::String(rule) if field == "deposit" => plain_cell(&(rule == "always").into()),
        Value::Array(packs) if field == "packs" => {
            let line = |it: &Value| format!("{}: {} left until {}", text(&it["name"]), it["left"], text(&it["until"]));
            plain_cell(&packs.iter().map(line).collect::<Vec<_>>().join("\n").into())
        }
        Value::Array(each) => {
            let lines = each.iter().filter_map(Value::as_str).map(terminal::cell);
            plain_cell(&lines.collect::<Vec<_>>().join("\n").into())
        }
        Value::Object(booking) => plain_cell(&booking["date"]),
        other => plain_cell(other),
    }
}

pub async fn all(backend: &Backend, file: Option<&Path>) -> Result<()> {
    Sheet { action: "customers", title: "Customers", columns: COLUMNS, cell }.write(backend, json!({}), file).await
}

pub async fn one(backend: &Backend, id: &str, file: Option<&Path>) -> Result<()> {
    let mut held = Value::Null;
    let add = |page: &Reply| {
        match (held["bookings"].as_array_mut(), page.0["bookings"].as_array()) {
            (Some(bookings), more) => bookings.extend(more.into_iter().flatten().cloned()),
            (None, _) => held = page.0.clone(),
        }
        Ok(())
    };
    accepted(backend.pages(json!({"action": "export_customer", "customer_id": id}), add).await?)?;
    if let Some(fields) = held.as_object_mut() {
        fields.retain(|name, _| !["ok", "cursor"].contains(&name.as_str()));
    }
    let Some(file) = file else { return terminal::json(&held) };
    create(file, &format!("{held:#}\n"))?;
    if backend.options.json {
        return terminal::json(&json!({"ok": true, "bookings": held["bookings"].as_array().map(Vec::len)}));
    }
    terminal::say(&format!("All that is held on {id} is written to {}.", file.display()))
}
