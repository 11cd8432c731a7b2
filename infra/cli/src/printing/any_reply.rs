//! Prints the reply of an action that has no wording of its own.

use serde_json::Value;

use super::tables::{BOOKINGS, render, table, text};

/// These fields are printed for every action alike, or not at all.
const PRINTED_ELSEWHERE: [&str; 4] = ["ok", "warnings", "problems", "cursor"];

/// Gives a line for each plain field, and a table for each object or list of objects.
pub fn describe(reply: &Value) -> String {
    let fields = reply.as_object().into_iter().flatten();
    let fields = fields.filter(|(name, value)| !PRINTED_ELSEWHERE.contains(&name.as_str()) && !value.is_null());
    let parts: Vec<String> = fields.map(|(name, value)| field(name, value)).collect();
    if parts.is_empty() { "Done.".into() } else { parts.join("\n") }
}

fn field(name: &str, value: &Value) -> String {
    let label = heading(name);
    let rows = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    match rows.first() {
        None => format!("{label}: none"),
        Some(Value::Object(_)) if ["booking", "bookings"].contains(&name) => table(rows, BOOKINGS, ""),
        Some(Value::Object(_)) => format!("{label}:\n{}", table_of_all_fields(rows)),
        Some(_) if *value == false => format!("{label}: no"),
        Some(_) => format!("{label}: {}", text(value)),
    }
}

/// "Key id" for `key_id`.
fn heading(name: &str) -> String {
    let mut letters = name.chars().map(|letter| if letter == '_' { ' ' } else { letter });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

fn table_of_all_fields(rows: &[Value]) -> String {
    let mut names = vec![];
    for (name, _) in rows.iter().filter_map(Value::as_object).flatten() {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    render(names.into_iter().map(|name| (heading(name), rows.iter().map(|row| text(&row[name])).collect())))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn plain_fields_are_lines_and_a_list_of_objects_is_a_table() {
        let reply = json!({
            "ok": true, "pack_id": "PK-1", "expired": false, "refunds": [], "note": null,
            "credits": [{"service": "Haircut"}, {"service": "Manicure", "visits_left": 2}],
        });
        let lines = [
            "Pack id: PK-1",
            "Expired: no",
            "Refunds: none",
            "Credits:",
            "Service   Visits left",
            "Haircut",
            "Manicure  2",
        ];
        assert_eq!(describe(&reply), lines.join("\n"));
    }

    #[test]
    fn a_reply_with_nothing_to_show_says_that_it_is_done() {
        assert_eq!(describe(&json!({"ok": true, "warnings": []})), "Done.");
    }
}
