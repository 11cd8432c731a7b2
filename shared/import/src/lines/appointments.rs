//! Turning a sheet's lines into the rows that the staff function imports.

use slotkeeper_import::{Earlier, Row};
use slotkeeper_rules::base::time::{Instant, hh_mm, minute_of, minutes};
use slotkeeper_rules::business::Business;
use slotkeeper_rules::business::lookup::Naming;

use super::clients::ClientList;
use super::dates::Order;
use super::grid::{Grid, Line};
use super::phones::{Doubtful, Number};
use super::prices::{self, Mark};
use super::problems::BadRow;
use super::schedule::{Habits, Schedule};
use super::words::WORDS;
use super::{phones, repeats, standing, surnames, visits};
use crate::output::Progress;

const AMOUNTS: [&str; 4] = ["price", "amount_paid", "paid", "deposit_paid"];

/// With the line that it starts on.
pub type NumberedRow = (u64, Row);

/// What came of reading a file's lines.
#[derive(Default)]
pub struct Lines {
    /// In time order.
    pub rows: Vec<NumberedRow>,
    pub bad: Vec<BadRow>,
    /// The lines that are left out because they are no one's appointment, such as breaks.
    pub left_out: Vec<u64>,
    /// The upcoming lines that count as cancelled because they say "rescheduled" or "archived".
    pub set_aside: Vec<u64>,
    pub doubtful: Doubtful,
}

pub struct Reader<'a> {
    business: &'a Business,
    habits: Habits<'a>,
    mark: Option<Mark>,
    surnames_come_first: bool,
    clients: &'a ClientList,
    now: Instant,
}

impl<'a> Reader<'a> {
    pub fn of(
        grid: &Grid,
        business: &'a Business,
        clients: &'a ClientList,
        order: Option<Order>,
        mark: Option<Mark>,
        now: Instant,
    ) -> Self {
        let amounts = grid.lines().flat_map(|line| AMOUNTS.map(|column| line.raw(column).map(String::from))).flatten();
        Self {
            business,
            habits: Habits::of(grid, business, order),
            mark: mark.or_else(|| prices::mark_shown(amounts, business.currency)),
            surnames_come_first: surnames::come_first(grid, business),
            clients,
            now,
        }
    }

    pub fn read(&self, grid: &Grid) -> Lines {
        let mut read = Lines { rows: Vec::with_capacity(grid.lines().count()), ..Lines::default() };
        let mut progress = Progress::default();
        let today = self.business.zone.wall(self.now).date().to_string();
        for line in grid.lines().filter(|line| !line.is_totals()) {
            match self.row(&line) {
                Ok((row, number)) => {
                    read.doubtful.note(line.number, number.as_ref());
                    if *row.date >= *today && standing::is_set_aside(&line) {
                        read.set_aside.push(line.number);
                    }
                    read.rows.push((line.number, row));
                }
                Err(_) if standing::is_no_appointment(&line) => read.left_out.push(line.number),
                Err(message) => read.bad.push(BadRow::new(line.number, message)),
            }
            progress.show(&format!("Read {} lines", line.number));
        }
        repeats::refuse_and_number(&mut read.rows, self.business, &mut read.bad);
        visits::join(&mut read.rows, self.business);
        repeats::drop_shared_ids(&mut read.rows);
        repeats::count_namesakes(&mut read.rows);
        read.rows.sort_unstable_by(|(line, a), (other, b)| (&a.date, &a.time, line).cmp(&(&b.date, &b.time, other)));
        read
    }

    fn amount(&self, cell: &str) -> Result<String, String> {
        if WORDS.words.free.has(cell) { Ok("0".into()) } else { prices::read(cell, self.mark, self.business.currency) }
    }

    /// Other diaries put commas between a visit's services.
    fn service(&self, line: &Line) -> Result<Box<str>, String> {
        let (cell, is_known) = (line.raw("service").ok_or("It has no service.")?, |it: &str| {
            self.business.service_by(Naming::Whole, it).is_ok()
        });
        let parts: Vec<&str> = cell.split([',', ';', '\n']).map(str::trim).collect();
        let is_a_list = parts.len() > 1 && !is_known(cell) && parts.iter().all(|it| is_known(it));
        Ok(if is_a_list { parts.join(" + ") } else { super::formula::unguard(cell) }.into())
    }

    fn staff(&self, line: &Line) -> Option<Box<str>> {
        let cell = line.raw("staff")?;
        let name = super::formula::unguard(cell);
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

    /// The customer's name, and the number that the client list has for it. The list's own spelling is kept, so that
    /// the booking belongs to that client's record.
    fn customer(&self, line: &Line) -> Result<(String, Option<&str>), String> {
        let written = line.name()?;
        if let Some(phone) = self.clients.phone_of(&written) {
            return Ok((written, Some(phone)));
        }
        let listed = surnames::turned(&written).and_then(|name| self.clients.phone_of(&name));
        Ok((self.given_name_first(line, written), listed))
    }

    /// The line's row, and how its phone number was read.
    fn row(&self, line: &Line) -> Result<(Row, Option<Number>), String> {
        line.check_width()?;
        let (Schedule { start, written, length }, country) = (self.habits.schedule(line)?, self.business.country);
        let (name, listed) = self.customer(line)?;
        let number = line.phone(country)?;
        let phone: Option<Box<str>> = number.as_ref().map(|it| it.text.as_str().into());
        let listed = listed.filter(|_| phone.is_none());
        let (payment_status, paid) = standing::payment(line)?;
        let staff = self.staff(line);
        let begins = self.business.zone.reaching(start);
        let lasts: u32 =
            length.iter().flat_map(|it| it.split('+')).filter_map(|it| it.parse::<u16>().ok()).map(u32::from).sum();
        let price = line
            .get("price")
            .map(|cell| cell.split(" + ").map(|it| self.amount(it)).collect::<Result<Vec<_>, _>>())
            .transpose()?;
        let own = self.business.currency.code();
        if let Some(other) = line
            .get("currency")
            .filter(|it| it.len() == 3 && !it.eq_ignore_ascii_case(own) && (price.is_some() || paid.is_some()))
        {
            return Err(format!("Its amounts are in {other:?}, and not in {own}."));
        }
        let time: Box<str> = hh_mm(minute_of(start)).into();
        let earlier = Earlier {
            id: None,
            time: hh_mm(written.minute()).into(),
            customer_name: line.name_alone().into(),
            customer_phone: line
                .text("customer_phone")
                .and_then(|cell| phones::written(&cell, country))
                .map(|it| it.text.into()),
            staff: line.text("staff").filter(|cell| staff.as_ref().is_some_and(|read| read != cell)),
        };
        let is_read_anew = (&earlier.time, &*earlier.customer_name, &earlier.customer_phone) != (&time, &name, &phone)
            || earlier.staff.is_some();
        let row = Row {
            date: start.date().to_string().into(),
            time,
            service: self.service(line)?,
            staff,
            service_label: line.text("service_label"),
            staff_label: line.text("staff_label"),
            customer_name: name.into(),
            phone_is_listed: listed.is_some(),
            customer_phone: phone.or(listed.map(Box::from)),
            id: line.text("id"),
            status: standing::status(line, begins <= self.now, begins + minutes(lasts) <= self.now)?,
            price: price.map(|prices| prices.join("+").into()),
            payment_status,
            amount_paid: paid.map(|cell| self.amount(cell).map(Box::from)).transpose()?,
            notes: line.text("notes"),
            minutes: length.map(Box::from),
            cleanup_minutes: line.text("cleanup_minutes"),
            series: line.text("series"),
            phone_verified: line.flag("phone_verified")?,
            occurrence: 0,
            namesakes: None,
            joined: vec![],
            earlier: is_read_anew.then(|| earlier.into()),
        };
        row.check_lengths().map(|()| (row, number)).map_err(|refusal| refusal.to_string())
    }
}
