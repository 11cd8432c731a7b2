//! One line of a table, and the cells that a diary and a client list read in the same way.

use csv::StringRecord;
use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::base::name::{check_customer_name, fold};

use super::headings::Header;
use crate::values::formula::unguard;
use crate::values::words::WORDS;

/// This is longer than "n/a" or any other word for an empty cell, so a longer cell need not be looked up.
const MAX_PLACEHOLDER_BYTES: usize = 20;

pub struct Line<'a> {
    /// The number by which the user can find the line in the file.
    pub number: u64,
    pub(super) cells: StringRecord,
    pub header: &'a Header,
    is_from_workbook: bool,
}

impl<'a> Line<'a> {
    pub(super) fn new(number: u64, cells: StringRecord, header: &'a Header, is_from_workbook: bool) -> Self {
        Self { number, cells, header, is_from_workbook }
    }

    /// The cell as it is written. `None` if it is empty, or the file has no such column.
    pub fn raw(&self, column: &str) -> Option<&str> {
        self.cells.get(self.header.position(column)?).filter(|cell| !cell.is_empty())
    }

    /// As [`Self::raw`], but a placeholder such as "n/a" counts as empty too.
    pub fn get(&self, column: &str) -> Option<&str> {
        let is_placeholder = |cell: &str| cell.len() <= MAX_PLACEHOLDER_BYTES && WORDS.words.nothing.has(cell);
        self.raw(column).filter(|cell| !is_placeholder(cell) || self.is_exported())
    }

    /// As [`Self::get`], without the apostrophe that keeps a spreadsheet from running the text as a formula.
    pub fn text(&self, column: &str) -> Option<Box<str>> {
        self.get(column).map(|cell| unguard(cell).into())
    }

    /// Reads a cell that holds a yes or a no, and fails if it holds anything else.
    pub fn flag(&self, column: &str) -> Result<Option<bool>, String> {
        let Some(cell) = self.get(column) else { return Ok(None) };
        let neither = || format!("{cell:?}, under {}, is neither yes nor no.", column.replace('_', " "));
        WORDS.flag(cell).map(Some).ok_or_else(neither)
    }

    /// The cells that are not empty, with their positions.
    pub fn filled(&self) -> impl Iterator<Item = (usize, &str)> {
        self.cells.iter().enumerate().filter(|(_, cell)| !cell.is_empty())
    }

    /// Whether Slotkeeper exported the line, in which case each cell means exactly what it says.
    pub fn is_exported(&self) -> bool {
        self.raw("id").and_then(BookingId::parse).is_some()
    }

    /// Whether the line holds sums: it has a label such as "Total", and nothing else of a booking or a customer.
    pub fn is_totals(&self) -> bool {
        let columns =
            ["id", "date", "time", "service", "staff", "customer_name", "first_name", "last_name", "customer_phone"];
        let mut labels = columns.iter().filter_map(|column| self.raw(column));
        labels.next().is_some_and(|label| WORDS.words.totals.has(label)) && labels.next().is_none()
    }

    /// The customer's name from one cell, without the last name that another column may hold.
    pub fn name_alone(&self) -> String {
        self.raw("customer_name").or(self.raw("first_name")).map(unguard).unwrap_or_default()
    }

    /// The customer's whole name. It fails if the line has none.
    pub fn name(&self) -> Result<String, String> {
        let first = self.name_alone();
        let last = self.text("last_name").unwrap_or_default();
        // A heading such as "Client" may stand over whole names, or over first names only.
        let is_whole = last.is_empty() || format!(" {} ", fold(&first)).contains(&format!(" {} ", fold(&last)));
        let name = if is_whole { first } else { format!("{first} {last}").trim().into() };
        check_customer_name(&name).map(|()| name).map_err(|_| "It has no customer's name.".into())
    }

    /// Refuses a line in which a separator inside an unquoted value has pushed cells past the last heading.
    pub fn check_width(&self) -> Result<(), String> {
        if !self.is_from_workbook && self.cells.iter().skip(self.header.width()).any(|cell| !cell.is_empty()) {
            return Err(
                "It has more cells than the header. Put a value that holds the separator in quotation marks.".into()
            );
        }
        Ok(())
    }
}
