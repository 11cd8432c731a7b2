//! Columns that go unread, though a booking or a client would be wrong without them.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Result, bail};
use slotkeeper_rules::base::country::Country;
use slotkeeper_rules::base::name::words;
use slotkeeper_rules::base::phone::PhoneLookup;
use slotkeeper_rules::base::status::Status;
use slotkeeper_rules::business::Business;
use slotkeeper_rules::business::lookup::Naming;

use super::grid::{Grid, Line};
use super::headings::Kind;
use super::phones::{self, PHONE_COLUMNS};
use super::words::{List, WORDS, keyword};
use super::{formula, standing, surnames, times};

/// How many different values of each column are looked at.
const MAX_VALUES: usize = 200;
/// A longer cell is no name, status or pair of phone numbers.
const MAX_BYTES: usize = 100;
const MIN_PHONE_DIGITS: usize = 7;

/// What an unread column holds.
struct Sample<'a> {
    heading: &'a str,
    /// How many cells have each value.
    values: HashMap<String, usize>,
}

impl<'a> Sample<'a> {
    /// Goes through all of `lines`, since a column may be empty until far down the file.
    fn of_each(grid: &'a Grid, lines: impl Iterator<Item = Line<'a>>) -> Vec<Self> {
        let mut samples: BTreeMap<usize, Self> =
            grid.unread().map(|(position, heading)| (position, Self { heading, values: HashMap::new() })).collect();
        if samples.is_empty() {
            return vec![];
        }
        for line in lines {
            for (position, cell) in line.filled() {
                if let Some(sample) = samples.get_mut(&position) {
                    sample.add(&cell[..cell.floor_char_boundary(MAX_BYTES)]);
                }
            }
        }
        samples.into_values().filter(|sample| !sample.values.is_empty()).collect()
    }

    fn add(&mut self, cell: &str) {
        if let Some(count) = self.values.get_mut(cell) {
            *count += 1;
        } else if self.values.len() < MAX_VALUES && !WORDS.words.nothing.has(cell) {
            self.values.insert(cell.into(), 1);
        }
    }

    fn any(&self, is_one: impl Fn(&str) -> bool) -> bool {
        self.values.keys().any(|value| is_one(value))
    }

    fn mostly(&self, is_one: impl Fn(&str) -> bool) -> bool {
        let fitting: usize = self.values.iter().filter(|(value, _)| is_one(value)).map(|(_, count)| count).sum();
        2 * fitting > self.values.values().sum()
    }

    fn holds_phones(&self, country: Country) -> bool {
        let read = |cell: &str| -> Option<PhoneLookup> {
            let has_digits = cell.chars().filter(|c| c.is_numeric()).count() >= MIN_PHONE_DIGITS;
            if !has_digits || times::has_a_date(cell) {
                return None;
            }
            Some(phones::first_number(&formula::unguard(cell), |it| phones::written(it, country))?.lookup)
        };
        let heading_has = |list: &List| words(self.heading).iter().any(|word| list.has(word));
        if WORDS.words.phones.is_in(&keyword(self.heading)) || heading_has(&WORDS.words.short_for_phone) {
            return self.any(|cell| read(cell).is_some());
        }
        if heading_has(&WORDS.words.faxes) {
            return false;
        }
        // An id or a tax number often has as many digits as a phone number. It is written bare or with dots, though, or is
        // seldom a number that could be dialled.
        let may_be_an_id = heading_has(&WORDS.words.ids);
        let is_laid_out = |cell: &str| cell.contains(['+', '(']) || (cell.contains([' ', '-']) && !cell.contains('.'));
        self.mostly(|cell| read(cell).is_some_and(|it| !may_be_an_id || (is_laid_out(cell) && !it.is_doubtful)))
    }

    /// One cell that says "No show" is enough, whatever words the others use. A note such as "Cancelled twice" is not.
    fn has_a_lost_visit(&self) -> bool {
        self.any(|cell| WORDS.exact_status(cell).is_some_and(|it| it.is_called_off() || it == Status::NoShow))
    }

    /// The column that would read it, if its heading is a status, as in "Archived at", and it marks some line as that.
    fn column_of_its_marks(&self) -> Option<&'static str> {
        let mut status = words(self.heading);
        status.retain(|word| !WORDS.words.around_a_status.has(word));
        // "Date rescheduled" says when an appointment was moved to the time that its row has.
        if WORDS.words.rescheduled.has(&status.concat()) {
            return None;
        }
        let column = match WORDS.exact_status(&status.concat())? {
            Status::NoShow => "no_show",
            Status::Cancelled | Status::Rejected => "deleted",
            _ => return None,
        };
        self.any(|cell| WORDS.flag(cell) == Some(true) || times::has_a_date(cell)).then_some(column)
    }

    fn question(&self, kind: Kind, what: &str, column: &str) -> Result<()> {
        let heading = self.heading;
        let option = kind.option();
        bail!(
            "the column {heading:?} seems to hold {what}. If it does, add {option} {column}={heading:?}, and otherwise {option} {column}="
        )
    }
}

/// Asks about a column of phone numbers, if it has one for a line that would otherwise have none.
pub fn check_phones(grid: &Grid, kind: Kind, country: Country) -> Result<()> {
    if PHONE_COLUMNS.iter().any(|column| grid.is_declined(column)) {
        return Ok(());
    }
    let free = PHONE_COLUMNS.into_iter().find(|column| !grid.is_settled(column));
    let Some(column) = free.or(PHONE_COLUMNS.into_iter().last().filter(|column| !grid.is_named(column))) else {
        return Ok(());
    };
    let without_one = grid.lines().filter(|line| PHONE_COLUMNS.iter().all(|column| line.get(column).is_none()));
    match Sample::of_each(grid, without_one).iter().find(|sample| sample.holds_phones(country)) {
        Some(sample) => sample.question(kind, "customers' phone numbers", column),
        None => Ok(()),
    }
}

/// Asks about a column that seems to hold the staff, the status or the length, where no other does and the user has
/// not said.
pub fn check_diary(grid: &Grid, business: &Business) -> Result<()> {
    let is_staff =
        |cell: &str| business.member_by(Naming::Whole, cell).is_ok() || surnames::member(business, cell).is_some();
    for sample in Sample::of_each(grid, grid.lines()) {
        if !grid.is_settled("staff") && business.staff.len() > 1 && sample.mostly(is_staff) {
            return sample.question(Kind::Diary, "the staff", "staff");
        }
        if !grid.is_settled("status") && (sample.mostly(|it| WORDS.stated(it).is_some()) || sample.has_a_lost_visit()) {
            return sample.question(Kind::Diary, "the status", "status");
        }
        let has_length = grid.is_settled("minutes") || grid.is_settled("end");
        if !has_length && WORDS.words.lengths.is_in(&keyword(sample.heading)) {
            return sample.question(Kind::Diary, "the length", "minutes");
        }
    }
    check_second_status(grid)?;
    check_phones(grid, Kind::Diary, business.country)
}

/// Asks about a column that says how a visit ended, where the status that is read says that it still stands.
fn check_second_status(grid: &Grid) -> Result<()> {
    if grid.is_declined("status") {
        return Ok(());
    }
    let stands = |line: &Line| standing::status(line, true, true).is_ok_and(|it| it.is_none_or(Status::is_active));
    let has_ended = |cell: &str| WORDS.exact_status(cell).is_some_and(|it| !it.is_active());
    for sample in Sample::of_each(grid, grid.lines().filter(stands)) {
        if !grid.is_named("label") && (sample.has_a_lost_visit() || sample.mostly(has_ended)) {
            return sample.question(Kind::Diary, "how each visit ended", "label");
        }
        if let Some(column) = sample.column_of_its_marks().filter(|column| !grid.is_named(column)) {
            return sample.question(Kind::Diary, "a mark for each visit that does not stand", column);
        }
    }
    Ok(())
}
