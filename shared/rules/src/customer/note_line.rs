//! The dated lines that an assistant adds to a customer's note.

use chrono::NaiveDate;
use unicode_normalization::UnicodeNormalization;

use crate::base::limits::MAX_CUSTOMER_NOTE;
use crate::base::refusal::{BadInput, Refusal};
use crate::customer::record::Customer;

/// One line, such as "2027-01-11 (assistant): 6N, 20 vol".
///
/// An assistant reads what customers wrote, so staff must be able to tell its words from their own. That is why the line says who
/// added it, and why it has no line break, after which its words would look like anyone's.
pub struct NoteLine(String);

impl NoteLine {
    pub fn new(date: NaiveDate, typed: &str) -> Result<Self, Refusal> {
        let is_a_gap = |it: char| it.is_whitespace() || it.is_control();
        let words: Vec<&str> = typed.split(is_a_gap).filter(|word| !word.is_empty()).collect();
        if words.is_empty() {
            return Err(BadInput::WrongValue { argument: "note".into(), why: "it has no words".into() }.into());
        }
        Ok(Self(format!("{date} (assistant): {}", words.join(" ").nfc())))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// A merge or an import may have joined more to the end of the line since.
    fn is_in(&self, note: &str) -> bool {
        note.lines().any(|line| format!(" / {line} / ").contains(&format!(" / {} / ", self.0)))
    }
}

impl Customer {
    /// Adds `line` to the end of her note unless that has it already, and gives whether it was added.
    ///
    /// She does not become `is_noted`, so a client list that is imported later still brings her note and bar.
    pub fn add_to_note(&mut self, line: &NoteLine) -> Result<bool, Refusal> {
        if line.is_in(&self.note) {
            return Ok(false);
        }
        let note = if self.note.is_empty() { line.0.clone() } else { format!("{}\n{}", self.note, line.0) };
        if note.chars().count() > MAX_CUSTOMER_NOTE {
            return Err(BadInput::CustomerNoteFull { max: MAX_CUSTOMER_NOTE }.into());
        }
        self.note = note;
        Ok(true)
    }
}
