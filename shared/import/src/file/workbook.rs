//! Workbooks, as the CSV that their cells would make if every date, time and number were written in one way.

use std::io::{Cursor, Read};

use anyhow::{Context, Result, bail, ensure};
use calamine::{Data, Ods, OdsError, Range, Reader, SheetVisible, Xls, XlsError, XlsOptions, Xlsx};
use chrono::{DurationRound, NaiveTime, TimeDelta};
use zip::ZipArchive;

use super::grid::MAX_MIB;
use super::headings::MAX_COLUMNS;
use super::{not_a_table, times};

const MAX_UNPACKED_MIB: u64 = 256;
/// Of an .xls file, from the first cell of each sheet to its last, empty or not.
const MAX_CELLS: u64 = 10_000_000;
const ZIP: &[u8] = b"PK\x03\x04";
const COMPOUND_FILE: &[u8] = b"\xD0\xCF\x11\xE0";

/// A sheet's name, and its cells as CSV.
pub type Sheet = (String, String);

pub fn is_one(bytes: &[u8]) -> bool {
    bytes.starts_with(ZIP) || bytes.starts_with(COMPOUND_FILE)
}

/// The sheets that are not hidden. This can take any amount of memory, so it runs [in its own process](super::contained).
pub fn sheets(bytes: &[u8]) -> Result<Vec<Sheet>> {
    const UNREADABLE: &str = "it cannot be read as a workbook. If it has a password, save a copy without one";
    let (file, mut text) = (Cursor::new(bytes), Text::default());
    if bytes.starts_with(COMPOUND_FILE) {
        let mut options = XlsOptions::default();
        options.max_cells = MAX_CELLS as usize;
        let mut book = match Xls::new_with_options(file, options) {
            Err(XlsError::CellLimitExceeded { .. }) => bail!(too_large()),
            other => other.context(UNREADABLE)?,
        };
        return visible(&book)
            .into_iter()
            .map(|name| Ok((name.clone(), text.of(&book.worksheet_range(&name)?)?)))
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
            .map(|name| Ok((name.clone(), text.of(&book.worksheet_range(&name)?)?)))
            .collect();
    }
    let mut book = Xlsx::new(file).context(UNREADABLE)?;
    let names = visible(&book);
    let sheet = |name: String| {
        let mut cells = book.worksheet_cells_reader(&name)?;
        while let Some(cell) = cells.next_cell()? {
            text.put(cell.get_position(), &cell.get_value().clone().into())?;
        }
        Ok((name, text.finish()))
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

/// By what its parts say, and then by what they are.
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

/// One sheet after another, written a cell at a time.
#[derive(Default)]
struct Text {
    sheet: String,
    at: (u32, u32),
    /// Of the sheets before it.
    bytes: usize,
}

impl Text {
    fn of(&mut self, range: &Range<Data>) -> Result<String> {
        let (top, left) = range.start().unwrap_or_default();
        range
            .used_cells()
            .try_for_each(|(row, column, cell)| self.put((top + row as u32, left + column as u32), cell))?;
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
            self.bytes + self.sheet.len() <= 2 * (MAX_MIB << 20) as usize,
            "it holds over the limit of {} MiB of text; split it",
            2 * MAX_MIB
        );
        Ok(())
    }

    fn finish(&mut self) -> String {
        (self.bytes, self.at) = (self.bytes + self.sheet.len(), (0, 0));
        std::mem::take(&mut self.sheet) + ",\n"
    }
}

/// A time has no leading zero, as whoever typed 2:30 may have meant the afternoon.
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
            // What a formula leaves in the last places is no part of it, and three decimals would pass for thousands.
            let text = ((number * 1e6).round() / 1e6).to_string();
            let text = if number.fract() == 0.0 { number.to_string() } else { text };
            if text.split_once('.').is_some_and(|(_, decimals)| decimals.len() == 3) { text + "0" } else { text }
        }
        other => other.to_string().replace("\r\n", "\n").replace('\r', "\n"),
    }
}
