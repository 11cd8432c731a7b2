//! Turns each sheet of a workbook into CSV, in which every date, time and number is written in one way.

use std::io::{Cursor, Read};

use anyhow::{Context, Result, bail, ensure};
use calamine::{Data, Ods, OdsError, Range, Reader, SheetVisible, Xls, XlsError, XlsOptions, Xlsx};
use chrono::{DurationRound, NaiveTime, TimeDelta};
use zip::ZipArchive;

use super::limits::{MAX_COLUMNS, MAX_FILE_MIB};
use super::not_a_table;
use crate::values::times;

const MAX_UNPACKED_MIB: u64 = 256;
/// The most cells in an .xls file, counted from the first cell of each sheet to its last, empty or not.
const MAX_CELLS: u64 = 10_000_000;
const ZIP: &[u8] = b"PK\x03\x04";
const COMPOUND_FILE: &[u8] = b"\xD0\xCF\x11\xE0";

pub struct Sheet {
    pub name: String,
    pub csv: String,
}

pub(super) fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(ZIP) || bytes.starts_with(COMPOUND_FILE)
}

/// The sheets that are not hidden.
///
/// This can take any amount of memory. A workbook can store a string, a formula, a row or a whole sheet once and use it many
/// times, and calamine makes every copy before it returns. So a file of a megabyte can need gigabytes.
pub fn sheets(bytes: &[u8]) -> Result<Vec<Sheet>> {
    const UNREADABLE: &str = "it cannot be read as a workbook. If it has a password, save a copy without one";
    let file = Cursor::new(bytes);
    let mut writer = CsvWriter::default();
    if bytes.starts_with(COMPOUND_FILE) {
        let mut options = XlsOptions::default();
        options.max_cells = MAX_CELLS as usize;
        let mut book = match Xls::new_with_options(file, options) {
            Err(XlsError::CellLimitExceeded { .. }) => bail!(too_large()),
            other => other.context(UNREADABLE)?,
        };
        return visible(&book)
            .into_iter()
            .map(|name| Ok(Sheet { csv: writer.sheet(&book.worksheet_range(&name)?)?, name }))
            .collect();
    }
    let mut zip = ZipArchive::new(file.clone()).context(UNREADABLE)?;
    for n in 0..zip.len() {
        not_a_table::check_zip_part(zip.by_index_raw(n).context(UNREADABLE)?.name_raw())?;
    }
    check_unpacked(&mut zip)?;
    if zip.by_name("content.xml").is_ok() {
        let mut book = match Ods::new(file) {
            Err(OdsError::CellLimitExceeded { .. }) => bail!(too_large()),
            other => other.context(UNREADABLE)?,
        };
        return visible(&book)
            .into_iter()
            .map(|name| Ok(Sheet { csv: writer.sheet(&book.worksheet_range(&name)?)?, name }))
            .collect();
    }
    let mut book = Xlsx::new(file).context(UNREADABLE)?;
    let names = visible(&book);
    let sheet = |name: String| {
        let mut cells = book.worksheet_cells_reader(&name)?;
        while let Some(cell) = cells.next_cell()? {
            writer.put(cell.get_position(), &cell.get_value().clone().into())?;
        }
        Ok(Sheet { name, csv: writer.finish() })
    };
    names.into_iter().map(sheet).collect()
}

fn visible<'a>(book: &impl Reader<Cursor<&'a [u8]>>) -> Vec<String> {
    let is_shown =
        |it: &&calamine::Sheet| it.visible == SheetVisible::Visible && it.typ == calamine::SheetType::WorkSheet;
    book.sheets_metadata().iter().filter(is_shown).map(|it| it.name.clone()).collect()
}

fn too_large() -> String {
    format!("it unpacks to over the limit of {MAX_UNPACKED_MIB} MiB or {MAX_CELLS} cells; split it")
}

/// Checks the unpacked size that the zip file states, and then the real one, since the stated size may be false.
fn check_unpacked(zip: &mut ZipArchive<Cursor<&[u8]>>) -> Result<()> {
    let mut left = MAX_UNPACKED_MIB << 20;
    ensure!(zip.decompressed_size().is_none_or(|stated| stated <= left.into()), too_large());
    for n in 0..zip.len() {
        let size =
            std::io::copy(&mut zip.by_index(n)?.take(left + 1), &mut std::io::sink()).context("it is damaged")?;
        left = left.checked_sub(size).with_context(too_large)?;
    }
    Ok(())
}

/// Writes one sheet after another, a cell at a time, and keeps their total size within the limit.
#[derive(Default)]
struct CsvWriter {
    sheet: String,
    /// The row and column of the last cell that was written.
    at: (u32, u32),
    /// The size of the sheets that are finished.
    bytes: usize,
}

impl CsvWriter {
    fn sheet(&mut self, range: &Range<Data>) -> Result<String> {
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, cell) in range.used_cells() {
            self.put((top + row as u32, left + column as u32), cell)?;
        }
        Ok(self.finish())
    }

    fn put(&mut self, (row, column): (u32, u32), cell: &Data) -> Result<()> {
        let cell = written(cell);
        if cell.is_empty() {
            return Ok(());
        }
        ensure!(u64::from(row) < MAX_CELLS && (column as usize) < MAX_COLUMNS, too_large());
        if (row, column) < self.at || ((row, column) == self.at && !self.sheet.is_empty()) {
            bail!("its cells are out of order. Open it in a spreadsheet, and save it again");
        }
        // Each row ends with an empty cell, so that even an empty one is counted.
        self.sheet += &",\n".repeat((row - self.at.0) as usize);
        self.sheet += &",".repeat((column - if row > self.at.0 { 0 } else { self.at.1 }) as usize);
        self.sheet += &format!("\"{}\"", cell.replace('"', "\"\""));
        self.at = (row, column);
        ensure!(
            self.bytes + self.sheet.len() <= 2 * (MAX_FILE_MIB << 20) as usize,
            "it holds over the limit of {} MiB of text; split it",
            2 * MAX_FILE_MIB
        );
        Ok(())
    }

    fn finish(&mut self) -> String {
        self.bytes += self.sheet.len();
        self.at = (0, 0);
        std::mem::take(&mut self.sheet) + ",\n"
    }
}

/// The cell as text. A time is given no leading zero, as whoever typed 2:30 may have meant the afternoon.
fn written(cell: &Data) -> String {
    let clock = |minutes: i64| format!("{}:{:02}", minutes / 60, minutes % 60);
    match cell {
        Data::DateTime(time) if time.is_duration() || time.as_f64() <= 1.0 => {
            clock((time.as_f64() * 1440.0).round() as i64)
        }
        Data::DateTime(time) => match time.as_datetime().and_then(|it| it.duration_round(TimeDelta::minutes(1)).ok()) {
            Some(at) if at.time() == NaiveTime::MIN => at.date().to_string(),
            Some(at) => at.format("%Y-%m-%d %-H:%M").to_string(),
            None => time.as_f64().to_string(),
        },
        Data::DurationIso(text) => times::length(text).map_or_else(|| text.clone(), |minutes| clock(minutes.into())),
        Data::Float(number) => {
            // Rounding drops the error that a formula leaves in the last places. A number with exactly three decimals gets a
            // fourth, or 1.250 could be read as a thousand and more.
            let text = ((number * 1e6).round() / 1e6).to_string();
            let text = if number.fract() == 0.0 { number.to_string() } else { text };
            if text.split_once('.').is_some_and(|(_, decimals)| decimals.len() == 3) { text + "0" } else { text }
        }
        other => other.to_string().replace("\r\n", "\n").replace('\r', "\n"),
    }
}
