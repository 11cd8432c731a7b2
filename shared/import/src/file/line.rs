//! One line of a table, and the cells that a diary and a client list read in the same way.

use csv::StringRecord;
use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::base::name::{check_customer_name, fold};

use super::headings::{CLIENT_PHONE_COLUMNS, Header};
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

/// A cell that is not empty, under one of the several headings that a column may have.
pub struct Cell<'a> {
    pub heading: &'a str,
    /// What the line says of a phone number beside it, such as "Work Fax".
    pub label: Option<&'a str>,
    pub text: String,
}

impl Cell<'_> {
    /// The cell with its heading, as in "Allergies: latex".
    pub fn labelled(&self) -> String {
        format!("{}: {}", self.heading.trim_end_matches(':'), self.text)
    }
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
        self.raw(column).filter(|cell| !self.is_placeholder(cell))
    }

    fn is_placeholder(&self, cell: &str) -> bool {
        cell.len() <= MAX_PLACEHOLDER_BYTES && WORDS.words.nothing.has(cell) && !self.is_exported()
    }

    /// The cell under each heading of `column`, even if it is a placeholder.
    pub fn each_raw(&self, column: &str) -> impl Iterator<Item = Cell<'_>> {
        self.header.positions(column).iter().filter_map(|position| {
            let cell = self.cells.get(*position).filter(|cell| !cell.is_empty())?;
            let label = self.header.labels.get(position).and_then(|label| self.cells.get(*label));
            Some(Cell { heading: &self.header.headings[*position], label, text: unguard(cell) })
        })
    }

    /// As [`Self::text`], for each heading of `column`.
    pub fn each(&self, column: &str) -> impl Iterator<Item = Cell<'_>> {
        self.each_raw(column).filter(|cell| !self.is_placeholder(&cell.text))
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
        self.header.is_exported_client_list || self.raw("id").and_then(BookingId::parse).is_some()
    }

    /// Whether the line holds sums: it has a label such as "Total", and nothing else of a booking or a customer. A spreadsheet
    /// may have added up the phone numbers too.
    pub fn is_totals(&self) -> bool {
        let columns = ["id", "date", "time", "service", "staff", "customer_name", "first_name", "last_name"];
        let mut labels = columns.iter().filter_map(|column| self.raw(column));
        let mut phones = CLIENT_PHONE_COLUMNS.iter().filter_map(|column| self.raw(column));
        let Some(label) = labels.next().or_else(|| phones.next()).filter(|it| WORDS.words.totals.has(it)) else {
            return false;
        };
        let is_a_sum = |cell: &str| {
            let is_a_figure = cell.replace("E+", "").chars().all(|c| c.is_ascii_digit() || c == '.' || c == ',');
            is_a_figure && (cell == "0" || !WORDS.words.totals_or_names.has(label))
        };
        labels.next().is_none() && phones.all(is_a_sum) && self.raw("customer_id").is_none()
    }

    /// The customer's name from one cell, without the last name that another column may hold.
    pub fn name_alone(&self) -> String {
        self.raw("customer_name").or(self.raw("first_name")).map(unguard).unwrap_or_default()
    }

    /// The customer's first and last names. It fails if the line has neither.
    pub fn short_name(&self) -> Result<String, String> {
        let first = self.name_alone();
        let last = self.text("last_name").unwrap_or_default();
        // A heading such as "Client" may stand over whole names, or over first names only.
        let name =
            if last.is_empty() || has_name(&first, &last) { first } else { format!("{first} {last}").trim().into() };
        check_customer_name(&name).map(|()| name).map_err(|_| "It has no customer's name.".into())
    }

    /// As [`Self::short_name`], with the middle name before the last name.
    pub fn name(&self) -> Result<String, String> {
        let short = self.short_name()?;
        let middle = self.text("middle_name").filter(|middle| !has_name(&short, middle));
        // With no column of last names, the one name may be whole, and there is no telling where the middle name goes.
        let Some(middle) = middle.filter(|_| self.header.position("last_name").is_some()) else { return Ok(short) };
        let last = self.text("last_name").unwrap_or_default();
        let Some(first) = short.strip_suffix(&*last) else { return Ok(short) };
        Ok(format!("{} {middle} {last}", first.trim_end()).trim().into())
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

/// Whether `part` is one or more whole words of `name`.
fn has_name(name: &str, part: &str) -> bool {
    format!(" {} ", fold(name)).contains(&format!(" {} ", fold(part)))
}
