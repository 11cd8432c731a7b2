//! Finding the table in a CSV file as people save it: its separator, its header and its rows.

use anyhow::{Context, Result, bail, ensure};
use csv::StringRecord;
use slotkeeper_rules::base::name::fold;

use crate::text::line_of;

const SEPARATORS: [u8; 4] = *b",;\t|";
/// How far down a title or an export's details may push the header.
const HEADER_WITHIN: usize = 50;
/// Longer than any notes that can be stored.
const MOST_CELL_BYTES: usize = 50_000;
/// As many as a spreadsheet has.
const MOST_COLUMNS: usize = 16_384;
/// Longer than any heading, status or other word that is looked for.
const MOST_KEYWORD_BYTES: usize = 200;

pub const REQUIRED: [&str; 6] = ["date", "time", "service", "staff", "customer_name", "customer_phone"];
const OPTIONAL: [&str; 10] = [
    "id",
    "status",
    "price",
    "payment_status",
    "notes",
    "minutes",
    "series",
    "cleanup_minutes",
    "phone_verified",
    "amount_paid",
];
const OTHER_NAMES: [(&str, &str); 12] = [
    ("start", "time"),
    ("start_time", "time"),
    ("professional", "staff"),
    ("customer", "customer_name"),
    ("client", "customer_name"),
    ("client_name", "customer_name"),
    ("name", "customer_name"),
    ("phone", "customer_phone"),
    ("client_phone", "customer_phone"),
    ("booking_id", "id"),
    ("payment", "payment_status"),
    ("note", "notes"),
];

/// Lower case, with `_` between words.
pub fn keyword(text: &str) -> String {
    let text = &text[..text.floor_char_boundary(MOST_KEYWORD_BYTES)];
    fold(&text.replace(|c: char| !c.is_alphanumeric() && c.is_ascii(), " ")).replace(' ', "_")
}

/// The column that each heading stands for. Another name for a column counts only where its own is absent.
fn columns(headings: &StringRecord) -> Vec<Option<&'static str>> {
    let squeezed: Vec<String> = headings.iter().take(MOST_COLUMNS).map(|it| keyword(it).replace('_', "")).collect();
    let is = |name: &str, heading: &str| name.bytes().filter(|byte| *byte != b'_').eq(heading.bytes());
    let own = |heading: &String| REQUIRED.into_iter().chain(OPTIONAL).find(|name| is(name, heading));
    let named: Vec<&str> = squeezed.iter().filter_map(own).collect();
    let other = |heading: &str| OTHER_NAMES.iter().find(|(it, name)| is(it, heading) && !named.contains(name));
    squeezed.iter().map(|heading| own(heading).or_else(|| other(heading).map(|(_, name)| *name))).collect()
}

fn check_size(row: &StringRecord) -> Result<()> {
    let line = row.position().map_or(0, csv::Position::line);
    ensure!(row.len() <= MOST_COLUMNS, "line {line} is over the limit of {MOST_COLUMNS} cells");
    ensure!(
        row.iter().all(|it| it.len() <= MOST_CELL_BYTES),
        "line {line} has a cell over the limit of {MOST_CELL_BYTES} bytes"
    );
    Ok(())
}

fn records(text: &str, separator: u8) -> impl Iterator<Item = StringRecord> {
    let mut reader = csv::ReaderBuilder::new();
    reader.delimiter(separator).has_headers(false).flexible(true).trim(csv::Trim::All);
    // Reading text from memory, with rows of any length, cannot fail.
    reader.from_reader(text.as_bytes()).into_records().flatten()
}

pub struct Grid {
    text: String,
    separator: u8,
    headings: StringRecord,
    columns: Vec<Option<&'static str>>,
}

pub struct Line<'a> {
    pub number: u64,
    cells: StringRecord,
    grid: &'a Grid,
}

impl Grid {
    pub fn read(text: String) -> Result<Self> {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let header = |text: &str, separator: u8| {
            let known = |(n, row): (usize, StringRecord)| (columns(&row).iter().flatten().count(), usize::MAX - n, row);
            let rows = records(text, separator).take(HEADER_WITHIN).enumerate().map(known);
            rows.max_by_key(|(known, earliness, _)| (*known, *earliness)).map(|(known, _, row)| (known, row))
        };
        let found = SEPARATORS.iter().rev().filter_map(|separator| Some((header(&text, *separator)?.0, *separator)));
        let (_, separator) = found.max_by_key(|(known, _)| *known).context("it is empty")?;
        let text = align_quotes(&text, separator.into())?;
        records(&text, separator).try_for_each(|row| check_size(&row))?;
        let (_, headings) = header(&text, separator).context("it is empty")?;

        let columns = columns(&headings);
        let missing: Vec<&str> = REQUIRED.into_iter().filter(|name| !columns.contains(&Some(name))).collect();
        if !missing.is_empty() {
            bail!("its header row lacks the columns: {}", missing.join(", "));
        }
        if let Some(twice) =
            columns.iter().flatten().find(|name| columns.iter().flatten().filter(|it| it == name).count() > 1)
        {
            bail!("its header row has two columns for {twice}");
        }
        Ok(Self { text, separator, headings, columns })
    }

    /// The headings of columns that are not read.
    pub fn ignored(&self) -> Vec<&str> {
        let unknown =
            self.headings.iter().zip(&self.columns).filter(|(heading, it)| it.is_none() && !heading.is_empty());
        unknown.map(|(heading, _)| heading).collect()
    }

    /// The rows below the header, less those that are empty or repeat it.
    pub fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        let rows = records(&self.text, self.separator).skip_while(|row| *row != self.headings);
        let rows = rows.filter(|row| *row != self.headings && row.iter().any(|cell| !cell.is_empty()));
        rows.map(|cells| {
            // The reader's position is before any blank lines that it skipped to reach the row.
            let (line, byte) = cells.position().map_or((0, 0), |it| (it.line(), it.byte() as usize));
            let blank = self.text.bytes().skip(byte).take_while(|byte| *byte == b'\n').count();
            Line { number: line + blank as u64, cells, grid: self }
        })
    }
}

impl Line<'_> {
    /// `None` if the cell is empty or the file has no such column.
    pub fn get(&self, column: &str) -> Option<&str> {
        let position = self.grid.columns.iter().position(|name| *name == Some(column))?;
        self.cells.get(position).filter(|cell| !cell.is_empty())
    }

    /// Whether a separator inside an unquoted value has pushed cells past the last heading.
    pub fn overflows(&self) -> bool {
        let headings = &self.grid.headings;
        let width = (0..headings.len()).rfind(|position| !headings[*position].is_empty()).map_or(0, |last| last + 1);
        self.cells.iter().skip(width).any(|cell| !cell.is_empty())
    }
}

/// Drops the spaces before a quoted value, which would otherwise not count as quoted, and refuses a stray quote,
/// which would otherwise swallow the rows after it.
fn align_quotes(text: &str, separator: char) -> Result<String> {
    let (mut aligned, mut rest) = (String::with_capacity(text.len()), text);
    while !rest.is_empty() {
        let mut quoted = 0;
        if rest.trim_start_matches(' ').starts_with('"') {
            rest = rest.trim_start_matches(' ');
            let closed = quoted_length(rest).filter(|length| {
                let after = rest[*length..].trim_start_matches(' ');
                after.is_empty() || after.starts_with([separator, '\n']) || !rest[..*length].contains('\n')
            });
            let line = || line_of(text, text.len() - rest.len());
            quoted = closed.with_context(|| format!("on line {}, a quotation mark is never closed", line()))?;
        }
        let end = rest[quoted..].find([separator, '\n']).map_or(rest.len(), |end| quoted + end + 1);
        aligned.push_str(&rest[..end]);
        rest = &rest[end..];
    }
    Ok(aligned)
}

/// The length of the quoted value that `text` starts with, quotes included.
fn quoted_length(text: &str) -> Option<usize> {
    let mut length = 0;
    while text[length..].starts_with('"') {
        length += text[length + 1..].find('"')? + 2;
    }
    Some(length)
}
