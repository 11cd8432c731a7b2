//! Tells a file's rows apart: by their ids, or by who, what and when.
//!
//! Rows are compared by their hashes, which take far less memory than copies of 200,000 rows would.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};

use slotkeeper_rules::base::name::fold;
use slotkeeper_rules::business::Business;
use slotkeeper_rules::business::lookup::Naming;

use crate::problems::BadRow;
use crate::wire::row::{EarlierReading, Numbered, Row};

/// Refuses a row that repeats another. Rows for the same customer, service, staff and time that differ in anything else,
/// such as their status, are each given an `occurrence`.
pub fn refuse_and_number(rows: &mut Vec<Numbered<Row>>, business: &Business, bad: &mut Vec<BadRow>) {
    let hasher = RandomState::new();
    let mut first_lines = HashMap::new();
    let mut occurrences = HashMap::new();
    rows.retain_mut(|(line, row)| {
        let service = business
            .service_by(Naming::Whole, &row.service)
            .map_or_else(|_| fold(&row.service), |it| it.id.to_string());
        let staff = row
            .staff
            .as_ref()
            .map(|typed| business.member_by(Naming::Whole, typed).map_or_else(|_| fold(typed), |it| it.id.to_string()));
        let content =
            hasher.hash_one((&row.date, &row.time, service, staff, fold(&row.customer_name), &row.customer_phone));
        // An id that Slotkeeper gave is unique, so two rows that have it are the same booking whatever else they say.
        let is_exported = row.exported_id().is_some();
        let details = (!is_exported).then_some((content, row.status, row.payment_status, &row.price, &row.notes));
        let whole = hasher.hash_one((row.id.as_ref().map(|id| id.to_uppercase()), details));
        let first = *first_lines.entry(whole).or_insert(*line);
        if first != *line {
            let how = if is_exported { "has the same id as" } else { "repeats" };
            bad.push(BadRow::new(*line, format!("It {how} line {first}.")));
            return false;
        }
        row.occurrence = *occurrences.entry(content).and_modify(|count| *count += 1).or_default();
        true
    });
}

/// Where Ana Dias and Ana Paula Dias come at one time, the booking of "Ana Dias" is not an earlier reading of the other's line.
pub fn drop_earlier_names_of_others(rows: &mut [Numbered<Row>]) {
    if rows.iter().all(|(_, row)| row.earlier_name.is_none()) {
        return;
    }
    let hasher = RandomState::new();
    let who_and_when = |row: &Row, name: &str| hasher.hash_one((&row.date, &row.time, fold(name)));
    let taken: HashSet<u64> = rows.iter().map(|(_, row)| who_and_when(row, &row.customer_name)).collect();
    for (_, row) in rows.iter_mut().filter(|(_, row)| row.exported_id().is_none()) {
        if row.earlier_name.as_ref().is_some_and(|name| taken.contains(&who_and_when(row, name))) {
            row.earlier_name = None;
        }
    }
}

/// How the file uses one of the other diary's ids.
struct IdUse {
    /// The hash of the date of the first row that has the id.
    first_date: u64,
    is_shared: bool,
    has_several_dates: bool,
}

/// Drops each id that several rows share, since it tells none of them apart. If those rows have different dates, the id
/// becomes their series.
pub fn drop_shared_ids(rows: &mut [Numbered<Row>]) {
    let hasher = RandomState::new();
    let id_of = |row: &Row| row.id.as_ref().map(|id| hasher.hash_one(id.to_uppercase()));
    let mut uses = HashMap::<u64, IdUse>::new();
    for (_, row) in rows.iter().filter(|(_, row)| row.exported_id().is_none()) {
        let Some(id) = id_of(row) else { continue };
        let date = hasher.hash_one(&row.date);
        if let Some(used) = uses.get_mut(&id) {
            used.is_shared = true;
            used.has_several_dates |= used.first_date != date;
        } else {
            uses.insert(id, IdUse { first_date: date, is_shared: false, has_several_dates: false });
        }
    }
    for (_, row) in rows {
        let Some(used) = id_of(row).and_then(|id| uses.get(&id)).filter(|used| used.is_shared) else { continue };
        if used.has_several_dates && row.series.is_none() {
            row.series = row.id.clone();
        }
        drop_id(row);
    }
}

/// Moves the row's id to its earlier reading, since an import that did not find the id shared may have gone by it.
pub fn drop_id(row: &mut Row) {
    let mut earlier = row.earlier.take().unwrap_or_else(|| {
        Box::new(EarlierReading {
            time: row.time.clone(),
            customer_name: row.customer_name.clone(),
            customer_phone: row.written_phone().map(Box::from),
            ..EarlierReading::default()
        })
    });
    earlier.id = row.id.take();
    row.earlier = Some(earlier);
}

/// Fills in each row's [`Row::namesakes`].
pub fn count_namesakes(rows: &mut [Numbered<Row>]) {
    let hasher = RandomState::new();
    let who_and_when =
        |row: &Row| hasher.hash_one((&row.date, &row.time, fold(&row.customer_name), row.status().is_called_off()));
    let mut namesakes = HashMap::<u64, u32>::new();
    for line in rows.iter().flat_map(|(_, row)| row.lines()) {
        *namesakes.entry(who_and_when(line)).or_default() += 1;
    }
    for (_, row) in rows {
        row.namesakes = namesakes.get(&who_and_when(row)).copied();
        for line in &mut row.joined {
            line.namesakes = namesakes.get(&who_and_when(line)).copied();
        }
    }
}
