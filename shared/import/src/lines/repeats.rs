//! Telling a sheet's rows apart: by their ids, or by who, what and when.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};

use slotkeeper_import::{Earlier, Row};
use slotkeeper_rules::base::name::fold;
use slotkeeper_rules::business::Business;
use slotkeeper_rules::business::lookup::Naming;

use super::problems::BadRow;
use super::rows::NumberedRow;

/// Refuses a row that repeats another, and numbers those that differ only in what became of them.
pub fn refuse_and_number(rows: &mut Vec<NumberedRow>, business: &Business, bad: &mut Vec<BadRow>) {
    let hasher = RandomState::new();
    let (mut lines, mut occurrences) = (HashMap::new(), HashMap::new());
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
        let (id, is_own) = (row.id.as_ref().map(|id| id.to_uppercase()), row.own_id().is_some());
        let whole = hasher
            .hash_one((id, (!is_own).then_some((content, row.status, row.payment_status, &row.price, &row.notes))));
        let first = *lines.entry(whole).or_insert(*line);
        if first != *line {
            bad.push(BadRow::new(
                *line,
                format!("It {} line {first}.", if is_own { "has the same id as" } else { "repeats" }),
            ));
            return false;
        }
        row.occurrence = *occurrences.entry(content).and_modify(|count| *count += 1).or_default();
        true
    });
}

/// An id that several rows share tells none apart, and is their series if they have different dates.
pub fn drop_shared_ids(rows: &mut [NumberedRow]) {
    let hasher = RandomState::new();
    let id_of = |row: &Row| row.id.as_ref().map(|id| hasher.hash_one(id.to_uppercase()));
    // By id: the date of its first row, whether it has others, and whether any has another date.
    let mut ids = HashMap::new();
    for (id, date) in rows
        .iter()
        .filter(|(_, row)| row.own_id().is_none())
        .filter_map(|(_, row)| Some((id_of(row)?, hasher.hash_one(&row.date))))
    {
        ids.entry(id)
            .and_modify(|(first, is_shared, is_series)| (*is_shared, *is_series) = (true, *is_series || *first != date))
            .or_insert((date, false, false));
    }
    for (_, row) in rows {
        if let Some((_, true, is_series)) = id_of(row).and_then(|id| ids.get(&id)) {
            row.series = row.series.take().or(row.id.clone().filter(|_| *is_series));
            drop_id(row);
        }
    }
}

/// Keeps the id only as one that an earlier import may have gone by.
pub fn drop_id(row: &mut Row) {
    let phone = row.customer_phone.clone().filter(|_| !row.phone_is_listed);
    let as_it_is = || Earlier {
        id: None,
        time: row.time.clone(),
        customer_name: row.customer_name.clone(),
        customer_phone: phone,
        staff: None,
    };
    row.earlier = Some(Earlier { id: row.id.take(), ..row.earlier.take().map_or_else(as_it_is, |it| *it) }.into());
}

pub fn count_namesakes(rows: &mut [NumberedRow]) {
    let hasher = RandomState::new();
    let who_and_when =
        |row: &Row| hasher.hash_one((&row.date, &row.time, fold(&row.customer_name), row.status().is_called_off()));
    let mut namesakes = HashMap::<u64, u32>::new();
    for line in rows.iter().flat_map(|(_, row)| row.lines()) {
        *namesakes.entry(who_and_when(line)).or_default() += 1;
    }
    let count = |row: &mut Row| row.namesakes = namesakes.get(&who_and_when(row)).copied();
    for (_, row) in rows {
        count(row);
        row.joined.iter_mut().for_each(count);
    }
}
