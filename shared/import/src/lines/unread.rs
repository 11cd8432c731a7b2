//! Notices a column that is not read although a booking or a client would be wrong without it, and asks the user about it.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Result, bail, ensure};
use slotkeeper_rules::base::country::Country;
use slotkeeper_rules::base::name::words;
use slotkeeper_rules::base::phone::PhoneLookup;
use slotkeeper_rules::base::status::Status;
use slotkeeper_rules::business::Business;
use slotkeeper_rules::business::lookup::Naming;

use super::{phones, status, surnames};
use crate::file::{CLIENT_PHONE_COLUMNS, FileKind, Grid, Line, PHONE_COLUMNS, UNREAD};
use crate::values::words::{WORDS, WordList, keyword};
use crate::values::{formula, times};

/// How many different values of each column are looked at.
const MAX_VALUES: usize = 200;
/// A longer cell is no name, status or pair of phone numbers.
const MAX_BYTES: usize = 100;
const MIN_PHONE_DIGITS: usize = 7;

/// A sample of what an unread column holds.
struct UnreadColumn<'a> {
    heading: &'a str,
    /// How many cells have each value.
    values: HashMap<String, usize>,
}

impl<'a> UnreadColumn<'a> {
    /// Samples each unread column. It goes through all of `lines`, since a column may be empty until far down the file.
    fn of_each(grid: &'a Grid, lines: impl Iterator<Item = Line<'a>>) -> Vec<Self> {
        let mut columns: BTreeMap<usize, Self> = grid
            .header
            .open()
            .map(|(position, heading)| (position, Self { heading, values: HashMap::new() }))
            .collect();
        if columns.is_empty() {
            return vec![];
        }
        for line in lines {
            for (position, cell) in line.filled() {
                if let Some(unread) = columns.get_mut(&position) {
                    unread.add(&cell[..cell.floor_char_boundary(MAX_BYTES)]);
                }
            }
        }
        columns.into_values().filter(|unread| !unread.values.is_empty()).collect()
    }

    fn add(&mut self, cell: &str) {
        if let Some(count) = self.values.get_mut(cell) {
            *count += 1;
        } else if self.values.len() < MAX_VALUES && !self.is_placeholder(cell) {
            self.values.insert(cell.into(), 1);
        }
    }

    /// "None" is an empty cell, except under a heading such as "Notification type", where it is an answer.
    fn is_placeholder(&self, cell: &str) -> bool {
        let known = &WORDS.words;
        let asks_for_a_choice = || [&known.choices, &known.texting].iter().any(|it| it.is_in(&keyword(self.heading)));
        known.nothing.has(cell) && !(known.off.has(cell) && asks_for_a_choice())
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
            Some(
                phones::first_number(&formula::unguard(cell), |it| {
                    phones::as_written(phones::without_decimals(it), country)
                })?
                .lookup,
            )
        };
        let heading_has = |list: &WordList| list.has_a_word_of(self.heading);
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

    /// Whether some cell says that a visit did not take place.
    ///
    /// One cell that says "No show" is enough, whatever words the others use. A note such as "Cancelled twice" is not.
    fn has_a_lost_visit(&self) -> bool {
        self.any(|cell| WORDS.exact_status(cell).is_some_and(|it| it.is_called_off() || it == Status::NoShow))
    }

    /// If the heading is a status, as "Archived at" is, and some cell marks its line as that: the column to read it as.
    fn column_for_its_marks(&self) -> Option<&'static str> {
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

    /// Whether it seems to say who may be contacted, or how.
    fn holds_a_choice(&self, country: Country) -> bool {
        let known = &WORDS.words;
        let heading = keyword(self.heading);
        let is_an_answer = |cell: &str| {
            WORDS.flag(cell).is_some() || [&known.on, &known.off, &known.consents].iter().any(|it| it.has(cell))
        };
        self.any(|cell| known.refusals.has(cell))
            || ((known.choices.is_in(&heading) || known.marketing.is_in(&heading)) && !self.holds_phones(country))
            || (known.channels.is_in(&heading) && self.mostly(is_an_answer))
    }

    /// Whether its choice is about marketing or about email, neither of which Slotkeeper sends to customers.
    fn is_about_other_messages(&self) -> bool {
        let known = &WORDS.words;
        let heading = keyword(self.heading);
        known.marketing.is_in(&heading) || (known.mail.is_in(&heading) && !known.texting.is_in(&heading))
    }

    /// Whether it seems to mark some clients: a cell is one of `marks`, or the heading has one of `headings`.
    fn holds_marks(&self, headings: &WordList, marks: &WordList) -> bool {
        headings.is_in(&keyword(self.heading)) || self.any(|cell| marks.has(cell))
    }

    fn holds_an_alert(&self) -> bool {
        // A medical record's number is no alert.
        let says_something =
            |cell: &str| cell.contains(char::is_alphabetic) || WORDS.flag(cell).is_some() || times::has_a_date(cell);
        (WORDS.words.medical.is_in(&keyword(self.heading)) && self.any(says_something))
            || self.any(|cell| WORDS.words.allergies.starts_a_word_of(cell))
    }

    /// Fails with the question of whether this holds `what`, and with the option for either answer.
    fn question(&self, kind: FileKind, what: &str, column: &str) -> Result<()> {
        let heading = self.heading;
        let option = kind.option();
        bail!(
            "the column {heading:?} seems to hold {what}. If it does, add {option} {column}={heading:?}, and otherwise {option} {column}="
        )
    }
}

/// Asks about each column of a client list that seems to hold a refusal of texts, a death, a bar or a medical alert, and then as
/// [`check_phones`] does. It gives the headings of the choices that are only about marketing or email.
pub fn check_clients(grid: &Grid, country: Country) -> Result<Vec<String>> {
    let option = FileKind::Clients.option();
    let known = &WORDS.words;
    let mut questions = vec![];
    let mut other_choices = vec![];
    for unread in UnreadColumn::of_each(grid, grid.lines()) {
        let heading = unread.heading;
        let otherwise = format!("and otherwise {option} {UNREAD}={heading:?}");
        let holds_a_choice = unread.holds_a_choice(country);
        if holds_a_choice && unread.is_about_other_messages() {
            other_choices.push(heading.into());
        } else if holds_a_choice && !grid.header.is_declined("texts") && !grid.header.is_declined("no_texts") {
            questions.push(format!(
                "the column {heading:?} may say who refuses texts. If a yes there means that she takes them, add {option} texts={heading:?}. \
                 If it means that she refuses them, add {option} no_texts={heading:?}, {otherwise}"
            ));
        } else if unread.holds_marks(&known.deaths, &known.dead) && !grid.header.is_declined("deceased") {
            questions.push(format!(
                "the column {heading:?} may say who has died. To note that and stop their texts, add {option} deceased={heading:?}, {otherwise}"
            ));
        } else if unread.holds_marks(&known.bars, &known.barred) && !grid.header.is_declined("barred") {
            questions.push(format!(
                "the column {heading:?} may say who is barred. If a yes there means that she is, add {option} barred={heading:?}. \
                 If it means that she may book, add {option} may_book={heading:?}, {otherwise}"
            ));
        } else if unread.holds_an_alert() && !grid.header.is_declined("alert") {
            questions.push(format!(
                "the column {heading:?} may hold a medical alert. To put it in the clients' notes, add {option} alert={heading:?}, {otherwise}"
            ));
        }
    }
    ensure!(questions.is_empty(), "{}", questions.join("\n"));
    check_phones(grid, FileKind::Clients, country)?;
    Ok(other_choices)
}

/// Asks about a column of phone numbers, if it has a number for a line that would otherwise have none.
fn check_phones(grid: &Grid, kind: FileKind, country: Country) -> Result<()> {
    if PHONE_COLUMNS.iter().any(|column| grid.header.is_declined(column)) {
        return Ok(());
    }
    let free = PHONE_COLUMNS.into_iter().find(|column| !grid.header.is_settled(column));
    let Some(column) = free.or(PHONE_COLUMNS.into_iter().last().filter(|column| !grid.header.is_named(column))) else {
        return Ok(());
    };
    let without_one =
        grid.lines().filter(|line| CLIENT_PHONE_COLUMNS.iter().all(|column| line.each(column).next().is_none()));
    match UnreadColumn::of_each(grid, without_one).iter().find(|unread| unread.holds_phones(country)) {
        Some(unread) => unread.question(kind, "customers' phone numbers", column),
        None => Ok(()),
    }
}

/// Asks about a column that seems to hold the staff, the status or the length, where no other does and the user has
/// not said.
pub fn check_diary(grid: &Grid, business: &Business) -> Result<()> {
    let is_staff =
        |cell: &str| business.member_by(Naming::Whole, cell).is_ok() || surnames::member(business, cell).is_some();
    for unread in UnreadColumn::of_each(grid, grid.lines()) {
        if !grid.header.is_settled("staff") && business.staff.len() > 1 && unread.mostly(is_staff) {
            return unread.question(FileKind::Diary, "the staff", "staff");
        }
        if !grid.header.is_settled("status")
            && (unread.mostly(|it| WORDS.stated(it).is_some()) || unread.has_a_lost_visit())
        {
            return unread.question(FileKind::Diary, "the status", "status");
        }
        let has_length = grid.header.is_settled("minutes") || grid.header.is_settled("end");
        if !has_length && WORDS.words.lengths.is_in(&keyword(unread.heading)) {
            return unread.question(FileKind::Diary, "the length", "minutes");
        }
    }
    check_second_status(grid)?;
    check_phones(grid, FileKind::Diary, business.country)
}

/// Asks about a column that says how a visit ended, where the status that is read says that it still stands.
fn check_second_status(grid: &Grid) -> Result<()> {
    if grid.header.is_declined("status") {
        return Ok(());
    }
    let stands = |line: &Line| status::of_line(line, true, true).is_ok_and(|it| it.is_none_or(Status::is_active));
    let has_ended = |cell: &str| WORDS.exact_status(cell).is_some_and(|it| !it.is_active());
    for unread in UnreadColumn::of_each(grid, grid.lines().filter(stands)) {
        if !grid.header.is_named("label") && (unread.has_a_lost_visit() || unread.mostly(has_ended)) {
            return unread.question(FileKind::Diary, "how each visit ended", "label");
        }
        if let Some(column) = unread.column_for_its_marks().filter(|column| !grid.header.is_named(column)) {
            return unread.question(FileKind::Diary, "a mark for each visit that does not stand", column);
        }
    }
    Ok(())
}
