//! Finds the table in a file: its sheet, its separator, its header and its lines.

use std::cmp::Reverse;

use anyhow::{Context, Result, bail, ensure};
use csv::StringRecord;
use slotkeeper_rules::base::country::Country;

use super::delimited::{self, SEPARATORS, align_quotes, records};
use super::headings::{ColumnSearch, FileKind, Header, PHONE_COLUMNS};
use super::limits::{MAX_CELL_BYTES, MAX_COLUMNS, MAX_LINES};
use super::line::Line;
use super::not_a_table;
use super::workbook::{self, Sheet};
use crate::values::words::{WORDS, keyword};

/// The header must be among this many rows. A title or an export's details may come before it.
const HEADER_WITHIN: usize = 50;

/// The table of one file.
pub struct Grid {
    /// The table as CSV. It is parsed again for each pass, which takes far less memory than keeping its cells.
    text: String,
    separator: u8,
    is_workbook: bool,
    /// The sheet or the encoding that the text came from, in words.
    source: String,
    pub(crate) header: Header,
}

impl Grid {
    /// Reads a CSV file or a workbook. `sheet` names the sheet to read, and `country` suggests a CSV file's encoding.
    ///
    /// `read_workbook` must give what [`workbook::sheets`] does. That function can take any amount of memory, so a program
    /// that has other work to protect runs it in a process of its own.
    pub fn read(
        bytes: Vec<u8>,
        sheet: Option<&str>,
        search: ColumnSearch,
        country: Country,
        read_workbook: impl FnOnce(&[u8]) -> Result<Vec<Sheet>>,
    ) -> Result<Self> {
        let is_workbook = workbook::is_workbook(&bytes);
        let (text, separator, source) = if is_workbook {
            let sheets = read_workbook(&bytes)?;
            let others =
                if sheets.len() > 1 { format!(", and no other of its {}", sheets.len()) } else { String::new() };
            let Sheet { name, csv } = choose_sheet(sheets, sheet, search)?;
            (csv, b',', format!("sheet {name:?}{others}"))
        } else {
            let (text, encoding) = delimited::decode(&bytes, country);
            drop(bytes);
            not_a_table::check_text(&text)?;
            let separator = choose_separator(&text, search).context("it is empty")?;
            (align_quotes(&text, separator.into())?, separator, format!("in {}", encoding.name()))
        };
        let (_, headings) = likeliest_header(&text, separator, search).context("it is empty")?;
        let mut grid = Self { header: search.header(headings)?, text, separator, is_workbook, source };
        grid.check_limits()?;
        if grid.status_is_an_address() {
            grid.header.ignore("status");
        }
        Ok(grid)
    }

    /// Says where the table was found, and which headings are read as which columns.
    pub fn explanation(&self) -> String {
        format!("{}\n{}", self.source, self.header.explanation())
    }

    /// The lines below the header, less those that are empty or repeat it.
    pub(crate) fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        let headings = &self.header.headings;
        let rows = records(&self.text, self.separator).skip_while(move |row| row != headings);
        let rows = rows.filter(move |row| row != headings && !is_empty(row));
        rows.map(|cells| Line::new(self.line_number(&cells), cells, &self.header, self.is_workbook))
    }

    /// The number by which the user can find a row: its row in a workbook, or its first line in a text file.
    fn line_number(&self, row: &StringRecord) -> u64 {
        let Some(position) = row.position() else { return 0 };
        if self.is_workbook {
            return position.record() + 1;
        }
        // The reader's position is before any blank lines that it skipped to reach the row.
        let blank_lines = self.text.bytes().skip(position.byte() as usize).take_while(|byte| *byte == b'\n').count();
        position.line() + blank_lines as u64
    }

    fn check_limits(&self) -> Result<()> {
        for (count, Line { number, cells, .. }) in self.lines().enumerate() {
            ensure!(count < MAX_LINES, "it is over the limit of {MAX_LINES} rows; split it");
            ensure!(cells.len() <= MAX_COLUMNS, "line {number} is over the limit of {MAX_COLUMNS} cells");
            ensure!(
                cells.iter().all(|cell| cell.len() <= MAX_CELL_BYTES),
                "line {number} has a cell over the limit of {MAX_CELL_BYTES} bytes"
            );
        }
        Ok(())
    }

    /// A column headed "State" may be the appointment's status, or stand beside "City" as part of the customer's address.
    fn status_is_an_address(&self) -> bool {
        self.header.heading_of("status").is_some_and(|heading| WORDS.words.regions.has(heading))
            && !self.header.is_named("status")
            && self.header.headings.iter().any(|heading| WORDS.words.addresses.is_in(&keyword(heading)))
            && self.lines().all(|line| line.raw("status").is_none_or(|cell| WORDS.stated(cell).is_none()))
    }
}

fn is_empty(row: &StringRecord) -> bool {
    row.iter().all(str::is_empty)
}

/// The row that has the most known headings, and how many it has.
fn likeliest_header(text: &str, separator: u8, search: ColumnSearch) -> Option<(usize, StringRecord)> {
    let rows = records(text, separator).take(HEADER_WITHIN).filter(|row| !is_empty(row));
    rows.map(|row| (search.find(&row).len(), row)).min_by_key(|(known, row)| (Reverse(*known), row.len() < 2))
}

/// The separator that gives the most known headings.
fn choose_separator(text: &str, search: ColumnSearch) -> Option<u8> {
    let headers =
        SEPARATORS.iter().filter_map(|separator| Some((likeliest_header(text, *separator, search)?, *separator)));
    headers.min_by_key(|((known, row), _)| Reverse((*known, row.len() > 1))).map(|(_, separator)| separator)
}

/// The sheet called `name`, or else the only one that has the required columns. If none has them, the longest sheet is
/// chosen, so that the user is told which headings it lacks.
fn choose_sheet(mut sheets: Vec<Sheet>, name: Option<&str>, search: ColumnSearch) -> Result<Sheet> {
    let names = |sheets: &[Sheet]| sheets.iter().map(|it| format!("{:?}", it.name)).collect::<Vec<_>>().join(", ");
    if let Some(name) = name {
        let found = sheets.iter().position(|sheet| sheet.name.to_lowercase() == name.to_lowercase());
        let found = found.with_context(|| format!("it has no sheet {name:?}, but: {}", names(&sheets)))?;
        return Ok(sheets.swap_remove(found));
    }
    let has_columns = |sheet: &Sheet, search: ColumnSearch| {
        likeliest_header(&sheet.csv, b',', search).is_some_and(|(_, row)| search.lacks(&search.find(&row)).is_empty())
    };
    let wants_diary = search.kind == FileKind::Diary;
    // A diary has names and numbers too, so it would otherwise pass for a client list.
    let is_diary = |sheet: &Sheet| has_columns(sheet, ColumnSearch { kind: FileKind::Diary, named: &[] });
    let (mut fitting, others): (Vec<_>, Vec<_>) =
        sheets.into_iter().partition(|sheet| has_columns(sheet, search) && (wants_diary || !is_diary(sheet)));
    // A sheet of the staff's names and email addresses could pass for a client list too.
    let has_phones = |sheet: &Sheet| {
        let found = likeliest_header(&sheet.csv, b',', search).map(|(_, row)| search.find(&row)).unwrap_or_default();
        PHONE_COLUMNS.iter().any(|column| found.contains_key(column))
    };
    if !wants_diary && fitting.iter().any(has_phones) {
        fitting.retain(has_phones);
    }
    if fitting.len() > 1 {
        let how = if wants_diary { "Import each with --sheet NAME" } else { "Save each as a file of its own" };
        bail!("several of its sheets could be meant: {}. {how}", names(&fitting));
    }
    fitting.pop().or(others.into_iter().max_by_key(|sheet| sheet.csv.len())).context("it is empty")
}
