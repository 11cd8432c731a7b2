//! Joins the rows of one visit, since some diaries write a row for each of its services and give them one id.

use std::collections::HashMap;

use chrono::{NaiveTime, TimeDelta};
use slotkeeper_rules::base::limits::{MAX_SEGMENTS, MAX_USES};
use slotkeeper_rules::base::money::{Amount, Money};
use slotkeeper_rules::base::name::fold;
use slotkeeper_rules::base::status::PaymentStatus;
use slotkeeper_rules::base::time::minutes;
use slotkeeper_rules::business::Business;
use slotkeeper_rules::business::lookup::Naming;

use super::repeats;
use crate::wire::row::{Numbered, Row};

/// One person's next service may start this many minutes later, as when a diary rounds starts to the quarter hour.
const MAX_WAIT_MINUTES: u32 = 15;

/// A row of one service, with the business's usual length and price where it gives none.
struct ServiceRow<'a> {
    /// Its position among all the rows.
    index: usize,
    row: &'a Row,
    /// The service and the staff member go by their ids where the business has them, because a name may have a `+` in it.
    service: String,
    staff: Option<String>,
    start: NaiveTime,
    length: TimeDelta,
    cleanup: TimeDelta,
    price: Money,
    /// How many people and rooms it keeps busy.
    uses: usize,
}

fn money(text: &str, business: &Business) -> Option<Money> {
    Money::parse(&Amount::Text(text.into()), business.currency).ok()
}

impl<'a> ServiceRow<'a> {
    /// `None` for a row that cannot be part of a longer visit, such as a seat in a class.
    fn of(index: usize, row: &'a Row, business: &Business) -> Option<Self> {
        let service = business.service_by(Naming::Whole, &row.service).ok();
        let member = row.staff.as_ref().and_then(|it| business.member_by(Naming::Whole, it).ok());
        let service_name = service.map_or_else(|| row.service.to_string(), |it| it.id.to_string());
        let staff = member.map(|it| it.id.to_string()).or(row.staff.as_deref().map(String::from));
        let has_several = service_name.contains('+') || staff.as_ref().is_some_and(|it| it.contains('+'));
        if has_several || service.is_some_and(|it| it.class.is_some()) {
            return None;
        }
        let (length, price) = match (service, member) {
            (Some(service), Some(member)) => member.length_and_price(service),
            (Some(service), None) => (service.length, service.price),
            (None, _) => (minutes(business.rules.slot_minutes), Money { minor: 0, currency: business.currency }),
        };
        let cleanup = service.map(|it| it.cleanup).unwrap_or_default();
        let stated_or = |cell: Option<&str>, usual| cell.map_or(Some(usual), |it| it.parse().ok().map(minutes));
        Some(Self {
            index,
            row,
            service: service_name,
            staff,
            start: NaiveTime::parse_from_str(&row.time, "%H:%M").ok()?,
            length: stated_or(row.minutes.as_deref(), length)?,
            cleanup: stated_or(row.cleanup_minutes.as_deref(), cleanup)?,
            price: row.price.as_ref().map_or(Some(price), |it| money(it, business))?,
            uses: 1 + service.map_or(0, |it| it.needs.len()),
        })
    }

    /// Whether `next` starts when this ends, or so soon after that no one else could be seen in between.
    fn leads_to(&self, next: &Self) -> bool {
        let wait = next.start - self.start - self.length;
        let is_one_person = self.staff == next.staff;
        let longest_wait = if is_one_person { self.cleanup.max(minutes(MAX_WAIT_MINUTES)) } else { self.cleanup };
        // With no length in the file, a person's next service shows when this one ended.
        let may_be_shorter = is_one_person && self.row.minutes.is_none();
        self.staff.is_some() == next.staff.is_some()
            && next.start > self.start
            && wait <= longest_wait
            && (wait >= TimeDelta::zero() || may_be_shorter)
    }

    /// What was paid for this service, in minor units. `None` if the amount cannot be read.
    fn received(&self, business: &Business) -> Option<u64> {
        match &self.row.amount_paid {
            Some(amount) => money(amount, business).map(|it| it.minor),
            None if self.row.payment_status == Some(PaymentStatus::Captured) => Some(self.price.minor),
            None => Some(0),
        }
    }
}

/// Replaces each run of rows that follow one another, and that have one id, date, customer, status and place, with one row.
/// That row keeps the line of the first service.
pub fn join(rows: &mut Vec<Numbered<Row>>, business: &Business) {
    let mut groups = HashMap::<_, Vec<usize>>::new();
    for (index, (_, row)) in rows.iter().enumerate().filter(|(_, (_, row))| row.exported_id().is_none()) {
        let Some(id) = &row.id else { continue };
        // A visit can be partly paid, but not partly refunded or partly authorized.
        let payment = row.payment_status.filter(|it| matches!(it, PaymentStatus::Authorized | PaymentStatus::Refunded));
        let key = (id.to_uppercase(), &row.date, fold(&row.customer_name), row.status(), payment, &row.place);
        groups.entry(key).or_default().push(index);
    }
    let mut joined = vec![];
    let mut is_later_part = vec![false; rows.len()];
    for group in groups.into_values().filter(|group| group.len() > 1) {
        let parts = group.into_iter().filter_map(|index| ServiceRow::of(index, &rows[index].1, business));
        for visit in runs(parts.collect()).into_iter().filter(|visit| visit.len() > 1) {
            let Some(row) = as_one_row(&visit, business) else { continue };
            joined.push((visit[0].index, row));
            for part in &visit[1..] {
                is_later_part[part.index] = true;
            }
        }
    }
    for (index, row) in joined {
        rows[index].1 = row;
    }
    let mut is_later_part = is_later_part.into_iter();
    rows.retain(|_| is_later_part.next() == Some(false));
}

/// Splits the rows of one id, date and customer into runs, in each of which every service leads to the next.
fn runs(mut parts: Vec<ServiceRow>) -> Vec<Vec<ServiceRow>> {
    parts.sort_by_key(|part| (part.start, part.index));
    let mut visits: Vec<Vec<ServiceRow>> = vec![];
    for part in parts {
        let takes_it = |visit: &&mut Vec<ServiceRow>| {
            let has_another_phone = |it: &ServiceRow| {
                it.row.customer_phone.as_ref().zip(part.row.customer_phone.as_ref()).is_some_and(|(a, b)| a != b)
            };
            visit.len() < MAX_SEGMENTS
                && visit.iter().map(|it| it.uses).sum::<usize>() + part.uses <= MAX_USES
                && visit.last().is_some_and(|last| last.leads_to(&part))
                && !visit.iter().any(has_another_phone)
        };
        // A service that is done at the same time as another, such as nails during a colour, starts a run of its own.
        match visits.iter_mut().rev().take(MAX_SEGMENTS).find(takes_it) {
            Some(visit) => visit.push(part),
            None => visits.push(vec![part]),
        }
    }
    visits
}

/// The row as it would be imported if it were not joined. Its notes are left out, since they tell no booking apart.
fn as_a_line(row: &Row) -> Row {
    let mut line = Row { notes: None, ..row.clone() };
    repeats::drop_id(&mut line);
    line
}

/// Joins a run into one row. It gives `None` if an amount cannot be read. The rows then stay apart, so that the bad one is refused on its own line.
fn as_one_row(visit: &[ServiceRow], business: &Business) -> Option<Row> {
    let each = |value: &dyn Fn(usize, &ServiceRow) -> String| -> Box<str> {
        visit.iter().enumerate().map(|(n, part)| value(n, part)).collect::<Vec<_>>().join(" + ").into()
    };
    // A visit's services are back to back, so a wait counts toward the service before it, in place of its clean-up.
    let length = |n: usize, part: &ServiceRow| visit.get(n + 1).map_or(part.length, |next| next.start - part.start);
    let cleanup = |n: usize, part: &ServiceRow| {
        (part.length + part.cleanup - length(n, part)).clamp(TimeDelta::zero(), part.cleanup)
    };

    let first = visit[0].row;
    let rows = || visit.iter().map(|part| part.row);
    let mut notes: Vec<&str> = rows().filter_map(|row| row.notes.as_deref()).collect();
    notes.dedup();
    let mut row = Row {
        service: each(&|_, part| part.service.clone()),
        staff: first.staff.is_some().then(|| each(&|_, part| part.staff.clone().unwrap_or_default())),
        minutes: Some(each(&|n, part| length(n, part).num_minutes().to_string())),
        cleanup_minutes: Some(each(&|n, part| cleanup(n, part).num_minutes().to_string())),
        price: rows().any(|row| row.price.is_some()).then(|| each(&|_, part| part.price.decimal())),
        notes: (!notes.is_empty()).then(|| notes.join("\n").into()),
        customer_phone: rows().find_map(|row| row.customer_phone.clone()),
        service_label: None,
        staff_label: None,
        joined: rows().map(as_a_line).collect(),
        ..first.clone()
    };
    if rows().any(|row| row.amount_paid.is_some() || row.payment_status != first.payment_status) {
        let minor = visit.iter().map(|part| part.received(business)).sum::<Option<u64>>()?;
        row.amount_paid = Some(Money { minor, currency: business.currency }.decimal().into());
        row.payment_status = rows().find_map(|row| row.payment_status.filter(|it| *it != PaymentStatus::None));
    }
    Some(row)
}
