//! Turning a sheet's lines into the rows that the staff function imports.

use slotkeeper_actions::{Earlier, Row};
use slotkeeper_rules::base::time::{Instant, hh_mm, minute_of};
use slotkeeper_rules::business::Business;
use slotkeeper_rules::business::lookup::Naming;

use super::clients::ClientList;
use super::dates::Order;
use super::grid::{Grid, Line};
use super::prices::{self, Mark};
use super::problems::BadRow;
use super::schedule::{Habits, Schedule};
use super::words::WORDS;
use super::{cells, repeats, standing};
use crate::output::Progress;

const AMOUNTS: [&str; 4] = ["price", "amount_paid", "paid", "deposit_paid"];

/// With the line that it starts on.
pub type NumberedRow = (u64, Row);

pub struct Reader<'a> {
    business: &'a Business,
    habits: Habits<'a>,
    mark: Option<Mark>,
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
            clients,
            now,
        }
    }

    /// The rows that could be read, in time order, and those that could not.
    pub fn read(&self, grid: &Grid) -> (Vec<NumberedRow>, Vec<BadRow>) {
        let (mut rows, mut bad, mut progress) = (Vec::with_capacity(grid.lines().count()), vec![], Progress::default());
        for line in grid.lines().filter(|line| !line.is_totals()) {
            match self.row(&line) {
                Ok(row) => rows.push((line.number, row)),
                Err(message) => bad.push(BadRow::new(line.number, message)),
            }
            progress.show(&format!("Read {} lines", line.number));
        }
        repeats::tell_apart(&mut rows, self.business, &mut bad);
        rows.sort_unstable_by(|(line, a), (other, b)| (&a.date, &a.time, line).cmp(&(&b.date, &b.time, other)));
        (rows, bad)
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
        let is_someone = |cell: &&str| line.is_exported() || self.business.member_by(Naming::Whole, cell).is_ok();
        let cell =
            line.raw("staff").filter(is_someone).or(line.get("staff").filter(|cell| !WORDS.words.anyone.has(cell)));
        cell.map(|cell| super::formula::unguard(cell).into())
    }

    fn row(&self, line: &Line) -> Result<Row, String> {
        line.check_width()?;
        let (Schedule { start, written, length }, country) = (self.habits.schedule(line)?, self.business.country);
        let (name, phone, (payment_status, paid)) = (line.name()?, line.phone(country)?, standing::payment(line)?);
        let listed = self.clients.phone_of(&name).filter(|_| phone.is_none());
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
            customer_phone: line.text("customer_phone").and_then(|cell| cells::written(&cell, country)).map(Box::from),
        };
        let is_read_anew = (&earlier.time, &*earlier.customer_name, &earlier.customer_phone) != (&time, &name, &phone);
        let row = Row {
            date: start.date().to_string().into(),
            time,
            service: self.service(line)?,
            staff: self.staff(line),
            service_label: line.text("service_label"),
            staff_label: line.text("staff_label"),
            customer_name: name.into(),
            phone_is_listed: listed.is_some(),
            customer_phone: phone.or(listed.map(Box::from)),
            id: line.text("id"),
            status: standing::status(line, self.business.zone.reaching(start) <= self.now)?,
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
            earlier: is_read_anew.then(|| earlier.into()),
        };
        row.check_lengths().map(|()| row).map_err(|refusal| refusal.to_string())
    }
}
