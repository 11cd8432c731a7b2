//! Turns the lines of a diary into the rows that the `import` action takes.

use std::collections::BTreeSet;

use slotkeeper_rules::base::time::{Instant, hh_mm, minute_of, minutes};
use slotkeeper_rules::business::Business;
use slotkeeper_rules::business::lookup::Naming;

use super::clients::ClientList;
use super::phones::{self, DoubtfulPhones, PhoneCell};
use super::timing::{Timing, TimingReader};
use super::{repeats, status, surnames, unread, visits};
use crate::file::{Grid, Line};
use crate::problems::BadRow;
use crate::values::dates::DateOrder;
use crate::values::formula::unguard;
use crate::values::prices::{self, DecimalMark};
use crate::values::words::WORDS;
use crate::wire::row::{EarlierReading, Numbered, Row};

const AMOUNT_COLUMNS: [&str; 4] = ["price", "amount_paid", "paid", "deposit_paid"];

/// How the user says that the file writes dates and prices. What is left out is worked out from the file, if it can be.
#[derive(Clone, Copy, Default)]
pub struct Notation {
    pub dates: Option<DateOrder>,
    pub decimals: Option<DecimalMark>,
}

/// What came of reading a diary's lines.
#[derive(Default)]
pub struct Appointments {
    /// The rows, in time order.
    pub rows: Vec<Numbered<Row>>,
    pub bad: Vec<BadRow>,
    pub notes: AppointmentNotes,
}

/// What the user should be warned of, in lines that are not bad.
#[derive(Default)]
pub struct AppointmentNotes {
    /// The lines that are left out because they are no one's appointment, such as breaks.
    pub left_out: Vec<u64>,
    /// The upcoming lines that count as cancelled because they say "rescheduled" or "archived".
    pub set_aside: Vec<u64>,
    pub doubtful_phones: DoubtfulPhones,
    /// The names of the rows that are left with no number, because several clients have the name.
    pub shared_names: BTreeSet<String>,
}

impl Appointments {
    /// A line that has no phone number takes its customer's from `clients`. `progress` is given a sentence after each line.
    ///
    /// It fails, with a question for the user, if a column that is not read seems to hold something that bookings need.
    pub fn read(
        grid: &Grid,
        business: &Business,
        clients: &ClientList,
        notation: Notation,
        now: Instant,
        mut progress: impl FnMut(&str),
    ) -> anyhow::Result<Self> {
        unread::check_diary(grid, business)?;
        let reader = RowReader::new(grid, business, clients, notation, now);
        let mut rows = Vec::with_capacity(grid.lines().count());
        let mut bad = vec![];
        let mut notes = AppointmentNotes::default();
        let today = business.zone.wall(now).date().to_string();
        for line in grid.lines().filter(|line| !line.is_totals()) {
            match reader.row(&line) {
                Ok((row, phone)) => {
                    notes.doubtful_phones.note(line.number, phone.as_ref());
                    if *row.date >= *today && status::is_set_aside(&line) {
                        notes.set_aside.push(line.number);
                    }
                    if row.customer_phone.is_none() && clients.numbers.is_shared(&row.customer_name) {
                        notes.shared_names.insert(row.customer_name.to_string());
                    }
                    rows.push((line.number, row));
                }
                Err(_) if status::is_no_appointment(&line) => notes.left_out.push(line.number),
                Err(message) => bad.push(BadRow::new(line.number, message)),
            }
            progress(&format!("Read {} lines", line.number));
        }
        repeats::refuse_and_number(&mut rows, business, &mut bad);
        repeats::drop_earlier_names_of_others(&mut rows);
        visits::join(&mut rows, business);
        repeats::drop_shared_ids(&mut rows);
        repeats::count_namesakes(&mut rows);
        rows.sort_unstable_by(|(line, a), (other, b)| (&a.date, &a.time, line).cmp(&(&b.date, &b.time, other)));
        Ok(Self { rows, bad, notes })
    }
}

/// Reads one line at a time, by the conventions that the file as a whole shows.
struct RowReader<'a> {
    business: &'a Business,
    timing: TimingReader<'a>,
    decimals: Option<DecimalMark>,
    surnames_come_first: bool,
    clients: &'a ClientList,
    now: Instant,
}

impl<'a> RowReader<'a> {
    fn new(grid: &Grid, business: &'a Business, clients: &'a ClientList, notation: Notation, now: Instant) -> Self {
        let amounts =
            grid.lines().flat_map(|line| AMOUNT_COLUMNS.map(|column| line.raw(column).map(String::from))).flatten();
        Self {
            business,
            timing: TimingReader::new(grid, business, notation.dates),
            decimals: notation.decimals.or_else(|| prices::mark_shown(amounts, business.currency)),
            surnames_come_first: surnames::come_first(grid, business),
            clients,
            now,
        }
    }

    /// The line's row, and how its phone number was read.
    fn row(&self, line: &Line) -> Result<(Row, Option<PhoneCell>), String> {
        line.check_width()?;
        let timing = self.timing.read(line)?;
        let (name, earlier_name) = self.customer(line)?;
        let listed_phone = self.clients.numbers.of(&name);
        let phone = phones::of_line(line, self.business.country)?;
        let written_phone = phone.as_ref().map(|it| it.text.as_str());
        let (payment_status, paid) = status::payment(line)?;
        let price = self.price(line)?;
        if price.is_some() || paid.is_some() {
            self.check_currency(line)?;
        }
        let starts = self.business.zone.reaching(timing.start);
        let ends = starts + minutes(timing.total_minutes());
        let mut row = Row {
            date: timing.start.date().to_string().into(),
            time: hh_mm(minute_of(timing.start)).into(),
            service: self.service(line)?,
            staff: self.staff(line),
            place: line.text("place").filter(|_| !self.business.places.is_empty()),
            service_label: line.text("service_label"),
            staff_label: line.text("staff_label"),
            customer_name: name.into(),
            earlier_name: earlier_name.map(Box::from),
            phone_is_listed: written_phone.is_none() && listed_phone.is_some(),
            customer_phone: written_phone.or(listed_phone).map(Box::from),
            id: line.text("id"),
            status: status::of_line(line, starts <= self.now, ends <= self.now)?,
            price,
            payment_status,
            amount_paid: paid.map(|cell| self.amount(cell).map(Box::from)).transpose()?,
            notes: line.text("notes"),
            minutes: timing.joined_lengths(),
            cleanup_minutes: line.text("cleanup_minutes"),
            series: line.text("series"),
            phone_verified: line.flag("phone_verified")?,
            ..Row::default()
        };
        row.earlier = self.earlier_reading(line, &timing, &row).map(Box::new);
        row.check_lengths().map_err(|refusal| refusal.to_string())?;
        Ok((row, phone))
    }

    /// The line as the first release's importer read it, which took each cell literally. `None` if `row` says the same.
    fn earlier_reading(&self, line: &Line, timing: &Timing, row: &Row) -> Option<EarlierReading> {
        let phone = line.text("customer_phone").and_then(|cell| phones::as_written(&cell, self.business.country));
        let earlier = EarlierReading {
            id: None,
            time: hh_mm(timing.written.minute()).into(),
            customer_name: line.name_alone().into(),
            customer_phone: phone.map(|it| it.text.into()),
            staff: line.text("staff").filter(|cell| row.staff.as_ref().is_some_and(|read| read != cell)),
        };
        let differs = earlier.time != row.time
            || earlier.customer_name != row.customer_name
            || earlier.customer_phone.as_deref() != row.written_phone()
            || earlier.staff.is_some();
        differs.then_some(earlier)
    }

    fn amount(&self, cell: &str) -> Result<String, String> {
        if WORDS.words.free.has(cell) {
            Ok("0".into())
        } else {
            prices::read(cell, self.decimals, self.business.currency)
        }
    }

    /// The price of the visit, or of each of its services with `+` between them.
    fn price(&self, line: &Line) -> Result<Option<Box<str>>, String> {
        let Some(cell) = line.get("price") else { return Ok(None) };
        let prices = cell.split(" + ").map(|it| self.amount(it)).collect::<Result<Vec<_>, _>>()?;
        Ok(Some(prices.join("+").into()))
    }

    fn check_currency(&self, line: &Line) -> Result<(), String> {
        let own = self.business.currency.code();
        match line.get("currency").filter(|code| code.len() == 3 && !code.eq_ignore_ascii_case(own)) {
            Some(other) => Err(format!("Its amounts are in {other:?}, and not in {own}.")),
            None => Ok(()),
        }
    }

    /// Other diaries put commas between a visit's services, where a row has `+`.
    fn service(&self, line: &Line) -> Result<Box<str>, String> {
        let cell = line.raw("service").ok_or("It has no service.")?;
        let is_known = |name: &str| self.business.service_by(Naming::Whole, name).is_ok();
        let parts: Vec<&str> = cell.split([',', ';', '\n']).map(str::trim).collect();
        let is_a_list = parts.len() > 1 && !is_known(cell) && parts.iter().all(|part| is_known(part));
        Ok(if is_a_list { parts.join(" + ") } else { unguard(cell) }.into())
    }

    /// `None` if the line names no one, or has a word such as "anyone".
    fn staff(&self, line: &Line) -> Option<Box<str>> {
        let cell = line.raw("staff")?;
        let name = unguard(cell);
        if line.is_exported() || self.business.member_by(Naming::Whole, cell).is_ok() {
            return Some(name.into());
        }
        if let Some(member) = surnames::member(self.business, cell) {
            return Some(member.name.as_str().into());
        }
        let is_someone = line.get("staff").is_some() && !WORDS.words.anyone.has(cell);
        is_someone.then(|| self.given_name_first(line, name).into())
    }

    fn given_name_first(&self, line: &Line, name: String) -> String {
        if self.surnames_come_first && !line.is_exported() { surnames::turned(&name).unwrap_or(name) } else { name }
    }

    /// The customer's name, and the row's [`Row::earlier_name`]. Where the client list knows her only without her middle
    /// name, so does the booking, which then belongs to that client's record.
    fn customer(&self, line: &Line) -> Result<(String, Option<String>), String> {
        let whole = self.given_name_first(line, line.name()?);
        if let Some(current) = line.text("current_name").filter(|_| line.is_exported()) {
            return Ok((current.into(), Some(whole)));
        }
        if line.raw("middle_name").is_none() {
            return Ok((whole, None));
        }
        let short = self.given_name_first(line, line.short_name()?);
        let listed = &self.clients.numbers;
        let name = if listed.has(&short) && !listed.has(&whole) { short.clone() } else { whole };
        let short = Some(short).filter(|short| *short != name);
        Ok((name, short))
    }
}
