//! The cells that a diary and a client list both have: nothing, a flag and a name.

use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::base::name::{check_customer_name, fold};

use super::formula::unguard;
use super::grid::Line;
use super::words::WORDS;

/// Longer than any word for nothing.
const SHORT: usize = 20;

impl Line<'_> {
    /// Whether Slotkeeper wrote it, and so it means exactly what it says.
    pub fn is_exported(&self) -> bool {
        self.raw("id").and_then(BookingId::parse).is_some()
    }

    /// `None` also for a word such as "n/a".
    pub fn get(&self, column: &str) -> Option<&str> {
        self.raw(column).filter(|cell| cell.len() > SHORT || !WORDS.words.nothing.has(cell) || self.is_exported())
    }

    pub fn text(&self, column: &str) -> Option<Box<str>> {
        self.get(column).map(|cell| unguard(cell).into())
    }

    pub fn flag(&self, column: &str) -> Result<Option<bool>, String> {
        let read = |cell| {
            WORDS
                .flag(cell)
                .ok_or_else(|| format!("{cell:?}, under {}, is neither yes nor no.", column.replace('_', " ")))
        };
        self.get(column).map(read).transpose()
    }

    /// A row of sums, with a label and nothing else of a booking or a person.
    pub fn is_totals(&self) -> bool {
        let columns =
            ["id", "date", "time", "service", "staff", "customer_name", "first_name", "last_name", "customer_phone"];
        let mut labels = columns.iter().filter_map(|column| self.raw(column));
        labels.next().is_some_and(|label| WORDS.words.totals.has(label)) && labels.next().is_none()
    }

    /// From one cell, with no last name added.
    pub fn name_alone(&self) -> String {
        self.raw("customer_name").or(self.raw("first_name")).map(unguard).unwrap_or_default()
    }

    pub fn name(&self) -> Result<String, String> {
        let (first, last) = (self.name_alone(), self.text("last_name").unwrap_or_default());
        // A heading such as "Client" may stand over first names too.
        let is_whole = last.is_empty() || format!(" {} ", fold(&first)).contains(&format!(" {} ", fold(&last)));
        let name = if is_whole { first } else { format!("{first} {last}").trim().into() };
        check_customer_name(&name).map(|()| name).map_err(|_| "It has no customer's name.".into())
    }
}
