//! Reads a line's phone number, from whichever of its cells has one.

use std::collections::BTreeMap;

use serde::Serialize;
use slotkeeper_rules::base::country::Country;
use slotkeeper_rules::base::phone::PhoneLookup;

use crate::file::{Line, PHONE_COLUMNS};
use crate::problems::some_of;

const BETWEEN_NUMBERS: [&str; 11] = [" / ", ";", ",", "|", "\n", " ::: ", " or ", " ou ", " o ", " e ", " y "];
/// This is room for two numbers with only a space between them.
const MAX_BYTES_OF_TWO: usize = 50;
/// The rest of a cell that has more parts than this is not looked through.
const MAX_IN_A_CELL: usize = 20;

pub struct PhoneCell {
    /// The number as the row is to have it.
    pub text: String,
    pub lookup: PhoneLookup,
}

/// The numbers that were probably mistyped, as they were read, each with its lines.
#[derive(Default, Serialize)]
pub struct DoubtfulPhones(BTreeMap<String, Vec<u64>>);

impl DoubtfulPhones {
    pub(super) fn note(&mut self, line: u64, number: Option<&PhoneCell>) {
        if let Some(PhoneCell { lookup, .. }) = number.filter(|it| it.lookup.is_doubtful) {
            self.0.entry(lookup.phone.to_string()).or_default().push(line);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The first few numbers in the file, each with its first few lines.
    pub fn summary(&self) -> String {
        let mut numbers = Vec::from_iter(&self.0);
        numbers.sort_by_key(|(_, lines)| *lines);
        let summary = numbers.into_iter().map(|(number, lines)| {
            format!("{number} ({} {})", if lines.len() > 1 { "lines" } else { "line" }, some_of(lines.iter(), 3))
        });
        some_of(summary, 10)
    }
}

/// The line's number, if it has one. It fails if the cell holds something else.
pub fn of_line(line: &Line, country: Country) -> Result<Option<PhoneCell>, String> {
    let Some(cell) = PHONE_COLUMNS.iter().find_map(|column| line.text(column)) else { return Ok(None) };
    first_number(&cell, |text| with_code(text, line.get("country_code"), country))
        .map(Some)
        .ok_or_else(|| why_unusable(&cell))
}

pub fn why_unusable(cell: &str) -> String {
    if cell.to_uppercase().contains("E+") {
        format!(
            "A spreadsheet turned the phone number into {cell:?}, and lost digits. Format the column as text, and enter it again."
        )
    } else {
        format!("{cell:?} is not a whole phone number, with its area code.")
    }
}

/// Each number in `cell`, which is one of `line`, or else the text that stands in its place.
pub fn all_in<'a>(cell: &'a str, line: &Line, country: Country) -> Vec<Result<PhoneCell, &'a str>> {
    let read = |text: &str| with_code(text, line.get("country_code"), country);
    let mut numbers = vec![];
    let mut rest = cell;
    while !rest.is_empty() {
        let (number, after) = match split_first(rest, read) {
            Some((number, after)) => (Ok(number), after),
            None => {
                let (text, after) = at_a_separator(rest).unwrap_or((rest, ""));
                (Err(text.trim()), after)
            }
        };
        if !matches!(number, Err("")) {
            numbers.push(number);
        }
        rest = after.trim_start();
        if numbers.len() == MAX_IN_A_CELL && !rest.is_empty() {
            numbers.push(Err(rest));
            break;
        }
    }
    numbers
}

/// The text before the first separator of numbers, and the text after it.
fn at_a_separator(cell: &str) -> Option<(&str, &str)> {
    BETWEEN_NUMBERS.iter().filter_map(|it| cell.split_once(it)).min_by_key(|(before, _)| before.len())
}

/// The cell's number, or the first of its numbers.
pub fn first_number(cell: &str, read: impl Fn(&str) -> Option<PhoneCell>) -> Option<PhoneCell> {
    split_first(cell, read).map(|(number, _)| number)
}

/// The number that `cell` starts with, and what follows it. The whole cell is tried first, since one number may have a slash
/// in it, as in 030/1234567.
fn split_first(cell: &str, read: impl Fn(&str) -> Option<PhoneCell>) -> Option<(PhoneCell, &str)> {
    let mut splits = [Some((cell, "")), at_a_separator(cell), cell.split_once('/')].into_iter().flatten();
    // A space is usually inside a number, so it separates two numbers only if both sides are numbers.
    let before_a_space = || {
        let spaces = cell.match_indices(' ').filter(|_| cell.len() <= MAX_BYTES_OF_TWO);
        let mut halves = spaces.map(|(at, _)| (&cell[..at], cell[at..].trim_start_matches([' ', '-'])));
        halves.find_map(|(first, second)| Some((read(first).filter(|_| read(second).is_some())?, second)))
    };
    splits.find_map(|(first, rest)| Some((read(first)?, rest))).or_else(before_a_space)
}

/// Takes off the ".0" that digits gain when a program saves them as a number.
pub fn without_decimals(text: &str) -> &str {
    match text.trim().split_once(['.', ',']) {
        Some((whole, "0" | "00")) if whole.trim_start_matches('+').bytes().all(|it| it.is_ascii_digit()) => whole,
        _ => text,
    }
}

/// Reads `number` in the light of `code`, which is the line's country, as "55", "+55" or "BR".
fn with_code(number: &str, code: Option<&str>, country: Country) -> Option<PhoneCell> {
    let number = without_decimals(number);
    let code = code.filter(|_| !number.contains('+')).map(without_decimals).unwrap_or_default();
    let digits = |text: &str| text.replace(|c: char| !c.is_ascii_digit(), "");
    match digits(code).trim_start_matches('0') {
        "" if code.len() == 2
            && let Ok(theirs) = Country::try_from(code.to_owned()) =>
        {
            PhoneLookup::parse(number, theirs).ok().map(|lookup| PhoneCell { text: lookup.phone.to_string(), lookup })
        }
        "" => as_written(number, country),
        // The number may have the code already.
        code => as_written(&format!("+{code} {number}"), country)
            .or_else(|| as_written(&format!("+{number}"), country).filter(|_| digits(number).starts_with(code))),
    }
}

/// Reads one number. If the digits were read differently before, they are kept as they are written, so that the staff
/// function can find a booking that was imported under that reading.
pub fn as_written(cell: &str, country: Country) -> Option<PhoneCell> {
    let lookup = PhoneLookup::parse(cell, country).ok()?;
    Some(PhoneCell { text: if lookup.former.is_some() { cell.into() } else { lookup.phone.to_string() }, lookup })
}
