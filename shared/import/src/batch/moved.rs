//! Finds the rows that seem to be an imported booking, or one service of it, that has since changed in the other diary.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use chrono::{NaiveDate, NaiveDateTime};
use serde::Serialize;
use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::base::name::fold;

use crate::wire::result::{RowOutcome, RowResult, VisitPart};
use crate::wire::row::{Numbered, Row};

/// A new row, and the booking that it may have moved from.
#[derive(Serialize)]
pub struct MovedRow {
    pub line: u64,
    pub booking_id: BookingId,
    /// The date and time at which the diary has the booking.
    pub date: NaiveDate,
    pub time: String,
}

fn start(row: &Row) -> Option<NaiveDateTime> {
    NaiveDateTime::parse_from_str(&format!("{} {}", row.date, row.time), "%Y-%m-%d %H:%M").ok()
}

/// A booking may have moved only if the file no longer has a row at its time. Each such booking is paired with the
/// nearest of its customer's new rows for that service.
///
/// `results` has the staff function's result for each of `rows`.
pub fn find(rows: &[Numbered<Row>], results: &[RowResult]) -> Vec<MovedRow> {
    let new: Vec<_> = rows.iter().zip(results).filter(|(_, result)| result.lookalikes.is_some()).collect();
    if new.is_empty() {
        return vec![];
    }
    let in_file: HashSet<_> =
        rows.iter().flat_map(|(_, row)| row.lines()).map(|row| (fold(&row.customer_name), start(row))).collect();
    // By customer and service: the starts and lines of the new rows, and the bookings that have gone from the file.
    let mut groups = HashMap::<_, (BTreeSet<_>, BTreeMap<_, _>)>::new();
    for ((line, row), result) in new {
        let name = fold(&row.customer_name);
        let (starts, gone) = groups.entry((name.clone(), &row.customer_phone, fold(&row.service))).or_default();
        starts.extend(start(row).map(|start| (start, *line)));
        let missing =
            result.lookalikes.iter().flatten().filter(|it| !in_file.contains(&(name.clone(), Some(it.imported_at))));
        gone.extend(missing.map(|it| (&it.id, it)));
    }

    let mut moved = vec![];
    for (mut starts, gone) in groups.into_values() {
        let mut gone: Vec<_> = gone.into_values().collect();
        // The booking that is closest to a new row chooses first.
        gone.sort_by_cached_key(|it| {
            nearest(&starts, it.starts_at, |_| true).map(|(start, _)| (start - it.starts_at).abs())
        });
        for booking in gone {
            let Some((start, line)) = nearest(&starts, booking.starts_at, |_| true) else { break };
            starts.remove(&(start, line));
            let time = booking.starts_at.format("%H:%M").to_string();
            moved.push(MovedRow { line, booking_id: booking.id.clone(), date: booking.starts_at.date(), time });
        }
    }
    moved.sort_by_key(|it| it.line);
    moved
}

/// Refuses each new row that is a service of an imported visit with another time, person or status. Adding it would book
/// that service twice, and the visit cannot simply be cancelled, since its other services may stand.
///
/// A service has left its visit if the file has some row of that visit, but no row keeps the service. The customer's nearest
/// new row for that service, on any date, is then taken to be it. A visit of which the file has no row is left out of this,
/// since the file may just cover other dates.
pub fn refuse_changed_parts(rows: &[Numbered<Row>], results: &mut [RowResult]) {
    let kept: BTreeSet<_> = results.iter().flat_map(|result| &result.kept_parts).collect();
    // Each service that has left its visit, with a row of that visit, which says who the customer is.
    let mut lost = BTreeMap::new();
    for ((_, row), result) in rows.iter().zip(&*results) {
        for part in result.other_parts.iter().filter(|part| !kept.contains(part)) {
            lost.entry(part.clone()).or_insert(row);
        }
    }
    if lost.is_empty() {
        return;
    }
    // By customer's name and service: the starts and positions of the new rows that are not paired yet.
    let mut unpaired = HashMap::<_, BTreeSet<_>>::new();
    for (index, ((_, row), result)) in rows.iter().zip(&*results).enumerate() {
        for service in &result.absent_services {
            let starts = unpaired.entry((fold(&row.customer_name), service.clone())).or_default();
            starts.extend(start(row).map(|start| (start, index)));
        }
    }

    let group_of = |part: &VisitPart, row: &Row| (fold(&row.customer_name), part.service_id.clone());
    let nearest_to = |part: &VisitPart, row: &Row, starts: &BTreeSet<_>| {
        nearest(starts, part.imported_at, |index: usize| may_share_a_phone(row, &rows[index].1))
    };
    let mut lost = Vec::from_iter(lost);
    // The service that is closest to a new row chooses first.
    lost.sort_by_cached_key(|(part, row)| {
        let (start, _) = nearest_to(part, row, unpaired.get(&group_of(part, row))?)?;
        Some((start - part.imported_at).abs())
    });
    for (part, row) in lost {
        let Some(starts) = unpaired.get_mut(&group_of(&part, row)) else { continue };
        let Some((start, index)) = nearest_to(&part, row, starts) else { continue };
        starts.remove(&(start, index));
        let message = format!(
            "This is already in the diary with other details, as the service on {} of the visit {}. An import changes nothing.",
            part.imported_at.format("%Y-%m-%d %H:%M"),
            part.booking_id
        );
        results[index] = RowResult { message: Some(message), ..RowResult::of(RowOutcome::Refused) };
    }
}

fn may_share_a_phone(one: &Row, other: &Row) -> bool {
    one.customer_phone.is_none() || other.customer_phone.is_none() || one.customer_phone == other.customer_phone
}

/// The start that is nearest `to`, of those whose row `fits`. Each start is with its row's line or position.
fn nearest<T: Copy + Ord + Default>(
    starts: &BTreeSet<(NaiveDateTime, T)>,
    to: NaiveDateTime,
    fits: impl Fn(T) -> bool,
) -> Option<(NaiveDateTime, T)> {
    let before = starts.range(..(to, T::default())).rfind(|(_, row)| fits(*row));
    let after = starts.range((to, T::default())..).find(|(_, row)| fits(*row));
    before.into_iter().chain(after).copied().min_by_key(|(start, _)| (*start - to).abs())
}
