//! The lines that assistants add to a customer's note: the errand, and what must be true of each.

use futures::join;
use serde_json::{Value, json};

use super::callers::Town;
use super::revision::text;
use super::rules::broken;
use crate::shop::{Shop, with};

pub const TOOL: &str = "add_customer_note";

impl Town {
    /// The owner's assistant sends one line twice, as after a lost reply, while a professional's adds another.
    pub async fn add_note_lines(&self, customer_id: &Value) {
        let add = async |key: &Shop, words: &str| {
            self.wire.delay(60).await;
            self.tool(key, TOOL, json!({"customerId": customer_id, "note": words})).await
        };
        let (repeated, other) = (self.unique(), self.unique());
        join!(add(&self.owner, &repeated), add(&self.owner, &repeated), add(&self.professionals[0], &other));
    }
}

/// The parts that were joined to make a note.
pub fn parts(note: &Value) -> impl Iterator<Item = &str> {
    text(note).lines().flat_map(|line| line.split(" / "))
}

/// The rules that a commit of [`TOOL`] broke, in changing a customer's record from `old` to `new`.
pub fn broken_by_a_line(old: &Value, new: &Value) -> Vec<&'static str> {
    let added = text(&new["note"]).strip_prefix(text(&old["note"])).map(|rest| rest.trim_start_matches('\n'));
    let without_note = |record: &Value| with(record.clone(), json!({"note": null}));
    broken([
        ("a line took the place of part of a note", added.is_none()),
        ("a line was added twice", added.is_some_and(|line| parts(&old["note"]).any(|part| part == line))),
        ("a line changed more than the note", without_note(old) != without_note(new)),
    ])
}
