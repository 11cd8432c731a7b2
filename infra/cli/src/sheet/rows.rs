//! Turning a sheet's lines into the rows that the staff function imports.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};

use anyhow::{Result, bail};
use serde::Serialize;
use serde::de::DeserializeOwned;
use slotkeeper_actions::Row;
use slotkeeper_rules::base::name::fold;
use slotkeeper_rules::base::parse::Time;
use slotkeeper_rules::base::phone::PhoneLookup;
use slotkeeper_rules::business::Business;
use slotkeeper_rules::business::lookup::Naming;

use super::dates::{self, Order};
use super::formula::unguard;
use super::grid::{Grid, Line, REQUIRED, keyword};
use super::prices::{self, Mark};

const MOST_ROWS: usize = 200_000;

/// With the line that it starts on.
pub type NumberedRow = (u64, Row);

#[derive(Serialize)]
pub struct BadRow {
    pub line: u64,
    pub message: String,
}

/// The rows that could be read, in time order, and those that could not.
pub fn read(
    grid: &Grid,
    business: &Business,
    order: Option<Order>,
    mark: Option<Mark>,
) -> Result<(Vec<NumberedRow>, Vec<BadRow>)> {
    let count = grid.lines().count();
    if count > MOST_ROWS {
        bail!("it has {count} rows, and the limit is {MOST_ROWS}; split it");
    }
    let column = |name| grid.lines().filter_map(move |line| line.get(name).map(String::from));
    let order = order.or_else(|| dates::order_shown(column("date")));
    let mark = mark.or_else(|| prices::mark_shown(column("price").chain(column("amount_paid")), business.currency));

    let (mut rows, mut bad, mut repeats) = (Vec::with_capacity(count), vec![], Repeats::default());
    for line in grid.lines().filter(|line| !is_totals(line)) {
        match row(&line, business, order, mark).and_then(|row| repeats.tell_apart(row, line.number, business)) {
            Ok(row) => rows.push((line.number, row)),
            Err(message) => bad.push(BadRow { line: line.number, message }),
        }
    }
    rows.sort_unstable_by(|(line, a), (other, b)| (&a.date, &a.time, line).cmp(&(&b.date, &b.time, other)));
    Ok((rows, bad))
}

/// A row of sums, with a label and nothing else of a booking.
fn is_totals(line: &Line) -> bool {
    let labels: Vec<String> =
        REQUIRED.iter().chain(&["id"]).filter_map(|column| line.get(column)).map(keyword).collect();
    matches!(&labels[..], [label] if ["total", "totals", "grand_total", "sum"].contains(&label.as_str()))
}

fn row(line: &Line, business: &Business, order: Option<Order>, mark: Option<Mark>) -> Result<Row, String> {
    if line.overflows() {
        return Err(
            "It has more cells than the header. Put a value that holds the separator in quotation marks.".into()
        );
    }
    let text = |column| line.get(column).map(|cell| Box::<str>::from(unguard(cell)));
    let needed = |column| text(column).ok_or_else(|| format!("The cell for {column} is empty."));
    let each_price = |cell: &str| {
        cell.split(" + ").map(|it| prices::read(it, mark, business.currency)).collect::<Result<Vec<_>, _>>()
    };
    let price = line.get("price").map(each_price).transpose()?;
    let row = Row {
        date: dates::read(&needed("date")?, order)?.to_string().into(),
        time: time(&needed("time")?)?.into(),
        service: needed("service")?,
        staff: text("staff"),
        customer_name: needed("customer_name")?,
        customer_phone: text("customer_phone").map(|cell| phone(&cell, business).map(Box::from)).transpose()?,
        id: text("id"),
        status: line.get("status").map(|cell| choice("status", cell)).transpose()?,
        price: price.map(|prices| prices.join("+").into()),
        payment_status: line.get("payment_status").map(|cell| choice("payment status", cell)).transpose()?,
        amount_paid: line
            .get("amount_paid")
            .map(|cell| prices::read(cell, mark, business.currency).map(Box::from))
            .transpose()?,
        notes: text("notes"),
        minutes: text("minutes"),
        cleanup_minutes: text("cleanup_minutes"),
        series: text("series"),
        phone_verified: line.get("phone_verified").map(yes_or_no).transpose()?,
        occurrence: 0,
    };
    row.check_lengths().map(|()| row).map_err(|refusal| refusal.to_string())
}

/// As HH:MM, which sorts, with any offset kept for the staff function to judge.
fn time(cell: &str) -> Result<String, String> {
    if cell.starts_with("0.") || cell.starts_with("0,") {
        return Err(format!(
            "The time {cell:?} is a bare number. Format the column as times, and save the file again."
        ));
    }
    Time::parse(cell).map(|time| time.to_string()).map_err(|refusal| refusal.to_string())
}

fn phone(cell: &str, business: &Business) -> Result<String, String> {
    // The staff function needs the digits as they are to find a row that was imported under another reading of them.
    let written = |lookup: PhoneLookup| if lookup.former.is_some() { cell.into() } else { lookup.phone.to_string() };
    PhoneLookup::parse(cell, business.country).map(written).map_err(|_| {
        if cell.to_uppercase().contains("E+") {
            return format!(
                "A spreadsheet turned the phone number into {cell}, and lost digits. Format the column as text, and enter it again."
            );
        }
        format!("{cell:?} is not a whole phone number, with its area code.")
    })
}

fn yes_or_no(cell: &str) -> Result<bool, String> {
    match keyword(cell).as_str() {
        "yes" | "true" => Ok(true),
        "no" | "false" => Ok(false),
        _ => Err(format!("The cell for phone_verified, {cell:?}, is neither yes nor no.")),
    }
}

fn choice<T: DeserializeOwned>(what: &str, cell: &str) -> Result<T, String> {
    let word = keyword(cell);
    let others = [
        ("canceled", "cancelled"),
        ("noshow", "no_show"),
        ("paid", "captured"),
        ("unpaid", "none"),
        ("authorised", "authorized"),
    ];
    let word = others.iter().find(|(other, _)| *other == word).map_or(word.as_str(), |(_, word)| word);
    serde_json::from_value(word.into()).map_err(|error| format!("The {what} {cell:?} is wrong: {error}."))
}

/// What the rows so far were, by hash.
#[derive(Default)]
struct Repeats {
    hasher: RandomState,
    lines: HashMap<u64, u64>,
    occurrences: HashMap<u64, u32>,
}

impl Repeats {
    /// Refuses a row that repeats another, and numbers those that differ only in what became of them.
    fn tell_apart(&mut self, mut row: Row, line: u64, business: &Business) -> Result<Row, String> {
        let service = business
            .service_by(Naming::Whole, &row.service)
            .map(|it| it.id.to_string())
            .unwrap_or(row.service.to_string());
        let staff = row.staff.as_ref().map(|typed| {
            business.member_by(Naming::Whole, typed).map(|it| it.id.to_string()).unwrap_or(typed.to_string())
        });
        let content =
            self.hasher.hash_one((&row.date, &row.time, service, staff, fold(&row.customer_name), &row.customer_phone));
        let whole = match &row.id {
            Some(id) => self.hasher.hash_one(id.to_uppercase()),
            None => self
                .hasher
                .hash_one((content, format!("{:?}", (row.status, row.payment_status, &row.price, &row.notes)))),
        };
        if let Some(first) = self.lines.get(&whole) {
            return Err(format!(
                "It {} line {first}.",
                if row.id.is_some() { "has the same id as" } else { "repeats" }
            ));
        }
        self.lines.insert(whole, line);
        if row.id.is_none() {
            row.occurrence = *self.occurrences.entry(content).and_modify(|count| *count += 1).or_default();
        }
        Ok(row)
    }
}
