//! Finding the table in a file: its sheet, its separator, its header and its rows.

use std::cmp::Reverse;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use csv::StringRecord;
use slotkeeper_rules::base::country::Country;

use super::delimited::{self, SEPARATORS, align_quotes, records};
use super::headings::{Columns, Kind, MAX_COLUMNS, Sought};
use super::words::{WORDS, keyword};
use super::{contained, not_a_table, workbook};
use crate::output::complain;
use crate::text::file_bytes;

pub const MAX_MIB: u64 = 32;
const MAX_ROWS: usize = 200_000;
/// How far down a title or an export's details may push the header.
const HEADER_WITHIN: usize = 50;
/// Longer than any notes that can be stored.
const MAX_CELL_BYTES: usize = 150_000;

/// The row that has the most of what is sought, with how much.
fn header(text: &str, separator: u8, sought: Sought) -> Option<(usize, StringRecord)> {
    let rows = records(text, separator).take(HEADER_WITHIN).filter(|row| row.iter().any(|cell| !cell.is_empty()));
    rows.map(|row| (sought.find(&row).len(), row)).min_by_key(|(known, row)| (Reverse(*known), row.len() < 2))
}

/// The one called `name`, or else the only one that has what is sought.
fn choose(mut sheets: Vec<(String, String)>, name: Option<&str>, sought: Sought) -> Result<(String, String)> {
    let names =
        |sheets: &[(String, String)]| sheets.iter().map(|(name, _)| format!("{name:?}")).collect::<Vec<_>>().join(", ");
    let has = |text: &str, sought: Sought| {
        header(text, b',', sought).is_some_and(|(_, row)| sought.lacks(&sought.find(&row)).is_empty())
    };
    if let Some(name) = name {
        let found = sheets.iter().position(|(it, _)| it.to_lowercase() == name.to_lowercase());
        return Ok(
            sheets.swap_remove(found.with_context(|| format!("it has no sheet {name:?}, but: {}", names(&sheets)))?)
        );
    }
    let is_diary = |text: &str| has(text, Sought { kind: Kind::Diary, named: &[] });
    let (mut fitting, others): (Vec<_>, Vec<_>) =
        sheets.into_iter().partition(|(_, text)| has(text, sought) && (sought.kind == Kind::Diary || !is_diary(text)));
    if fitting.len() > 1 {
        let how =
            if sought.kind == Kind::Diary { "Import each with --sheet NAME" } else { "Save each as a file of its own" };
        bail!("several of its sheets could be meant: {}. {how}", names(&fitting));
    }
    fitting.pop().or(others.into_iter().max_by_key(|(_, text)| text.len())).context("it is empty")
}

pub struct Grid {
    text: String,
    separator: u8,
    /// A workbook's rows are counted, whatever line breaks are in them.
    is_workbook: bool,
    headings: StringRecord,
    columns: Columns,
    /// Those for which the user gave a heading, or none.
    named: Vec<&'static str>,
}

pub struct Line<'a> {
    pub number: u64,
    cells: StringRecord,
    grid: &'a Grid,
}

impl Grid {
    /// Says on standard error how it was read.
    pub fn open(file: &Path, sheet: Option<&str>, sought: Sought, country: Country) -> Result<Self> {
        let (bytes, name) = (file_bytes(file, MAX_MIB)?, file.display());
        let (grid, how) = Self::read(bytes, sheet, sought, country).with_context(|| format!("cannot import {name}"))?;
        complain(&format!("{name}, {how}\n{}", grid.columns.explained(&grid.headings)));
        Ok(grid)
    }

    fn read(bytes: Vec<u8>, sheet: Option<&str>, sought: Sought, country: Country) -> Result<(Self, String)> {
        let is_workbook = workbook::is_one(&bytes);
        let (text, separator, how) = if is_workbook {
            let sheets = contained::sheets(&bytes)?;
            let of = if sheets.len() > 1 { format!(", and no other of its {}", sheets.len()) } else { String::new() };
            let (name, text) = choose(sheets, sheet, sought)?;
            (text, b',', format!("sheet {name:?}{of}"))
        } else {
            let (text, encoding) = delimited::decode(&bytes, country);
            drop(bytes);
            not_a_table::check_text(&text)?;
            let found = SEPARATORS.iter().filter_map(|it| Some((header(&text, *it, sought)?, *it)));
            let (_, separator) =
                found.min_by_key(|((known, row), _)| Reverse((*known, row.len() > 1))).context("it is empty")?;
            (align_quotes(&text, separator.into())?, separator, format!("in {}", encoding.name()))
        };
        let (_, headings) = header(&text, separator, sought).context("it is empty")?;
        let mut grid =
            Self { columns: sought.columns(&headings)?, named: sought.names(), text, separator, is_workbook, headings };
        for (n, Line { number, cells, .. }) in grid.lines().enumerate() {
            ensure!(n < MAX_ROWS, "it is over the limit of {MAX_ROWS} rows; split it");
            ensure!(cells.len() <= MAX_COLUMNS, "line {number} is over the limit of {MAX_COLUMNS} cells");
            ensure!(
                cells.iter().all(|it| it.len() <= MAX_CELL_BYTES),
                "line {number} has a cell over the limit of {MAX_CELL_BYTES} bytes"
            );
        }
        if grid.status_is_an_address() {
            grid.columns.0.remove("status");
        }
        Ok((grid, how))
    }

    /// "State" may be the appointment's, or stand beside "City" as part of the customer's address.
    fn status_is_an_address(&self) -> bool {
        self.columns.0.get("status").is_some_and(|n| WORDS.words.regions.has(&self.headings[*n]))
            && !self.is_named("status")
            && self.headings.iter().any(|heading| WORDS.words.addresses.is_in(&keyword(heading)))
            && self.lines().all(|line| line.raw("status").is_none_or(|cell| WORDS.stated(cell).is_none()))
    }

    /// Whether its heading is the column's own name.
    pub fn has_own(&self, column: &str) -> bool {
        self.columns.0.get(column).is_some_and(|n| keyword(&self.headings[*n]) == keyword(column))
    }

    /// Whether it is read, or the user has said that it is not to be.
    pub fn is_settled(&self, column: &str) -> bool {
        self.columns.0.contains_key(column) || self.is_named(column)
    }

    /// Whether the user gave its heading, or said that it is not to be read.
    pub fn is_named(&self, column: &str) -> bool {
        self.named.contains(&column)
    }

    /// Whether the user said that it is not to be read.
    pub fn is_declined(&self, column: &str) -> bool {
        self.is_named(column) && !self.columns.0.contains_key(column)
    }

    /// The headings that are not read, with their positions.
    pub fn unread(&self) -> impl Iterator<Item = (usize, &str)> {
        self.headings
            .iter()
            .enumerate()
            .filter(|(n, heading)| !heading.is_empty() && !self.columns.0.values().any(|it| it == n))
    }

    /// The rows below the header, less those that are empty or repeat it.
    pub fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        let rows = records(&self.text, self.separator).skip_while(|row| *row != self.headings);
        let rows = rows.filter(|row| *row != self.headings && row.iter().any(|cell| !cell.is_empty()));
        rows.map(|cells| {
            // The reader's position is before any blank lines that it skipped to reach the row.
            let (line, record, byte) =
                cells.position().map_or((0, 0, 0), |it| (it.line(), it.record(), it.byte() as usize));
            let blank = self.text.bytes().skip(byte).take_while(|byte| *byte == b'\n').count();
            Line { number: if self.is_workbook { record + 1 } else { line + blank as u64 }, cells, grid: self }
        })
    }
}

impl Line<'_> {
    /// `None` if the cell is empty or the file has no such column.
    pub fn raw(&self, column: &str) -> Option<&str> {
        self.cells.get(*self.grid.columns.0.get(column)?).filter(|cell| !cell.is_empty())
    }

    /// The cells that are not empty, with their positions.
    pub fn filled(&self) -> impl Iterator<Item = (usize, &str)> {
        self.cells.iter().enumerate().filter(|(_, cell)| !cell.is_empty())
    }

    /// Whether the user chose the heading that `column` is read from.
    pub fn is_named(&self, column: &str) -> bool {
        self.grid.is_named(column)
    }

    /// Refuses a line in which a separator inside an unquoted value has pushed cells past the last heading.
    pub fn check_width(&self) -> Result<(), String> {
        let headings = &self.grid.headings;
        let width = (0..headings.len()).rfind(|position| !headings[*position].is_empty()).map_or(0, |last| last + 1);
        if !self.grid.is_workbook && self.cells.iter().skip(width).any(|cell| !cell.is_empty()) {
            return Err(
                "It has more cells than the header. Put a value that holds the separator in quotation marks.".into()
            );
        }
        Ok(())
    }
}
