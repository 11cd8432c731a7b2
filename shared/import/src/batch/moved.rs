//! Finds the rows that seem to be an imported booking, or one service of it, that has since changed in the other diary.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use chrono::{NaiveDate, NaiveDateTime};
use serde::Serialize;
use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::base::name::fold;

use crate::wire::result::{RowOutcome, RowResult};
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
        gone.sort_by_cached_key(|it| nearest(&starts, it.starts_at).map(|(start, _)| (start - it.starts_at).abs()));
        for booking in gone {
            let Some((start, line)) = nearest(&starts, booking.starts_at) else { break };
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
/// A service has left its visit if no row keeps it. The nearest new row for that service is then taken to be it, provided
/// that the row is on the visit's date or the file keeps some of the visit. Otherwise the file may just cover other dates.
pub fn refuse_changed_parts(rows: &[Numbered<Row>], results: &mut [RowResult]) {
    let kept: BTreeSet<_> = results.iter().flat_map(|it| &it.kept_parts).collect();
    let kept_visits: BTreeSet<_> = kept.iter().map(|part| &part.booking_id).collect();
    let mut pairs = vec![];
    for (index, ((_, row), result)) in rows.iter().zip(&*results).enumerate() {
        let Some(start) = start(row) else { continue };
        for part in result.like_parts.iter().filter(|part| !kept.contains(part)) {
            if kept_visits.contains(&part.booking_id) || part.imported_at.date() == start.date() {
                pairs.push(((start - part.imported_at).abs(), index, part.clone()));
            }
        }
    }
    pairs.sort();
    let mut paired = BTreeSet::new();
    for (_, index, part) in pairs {
        // A row of one line is paired once. Refusing it, below, empties its `like_parts`.
        let result = &mut results[index];
        let is_full = result.like_parts.is_empty() && rows[index].1.joined.is_empty();
        if is_full || !paired.insert(part.clone()) {
            continue;
        }
        let (id, when) = (part.booking_id, part.imported_at.format("%Y-%m-%d %H:%M"));
        let message = format!(
            "This is already in the diary with other details, as the service on {when} of the visit {id}. An import changes nothing."
        );
        *result = RowResult { message: Some(message), ..RowResult::of(RowOutcome::Refused) };
    }
}

fn nearest(starts: &BTreeSet<(NaiveDateTime, u64)>, to: NaiveDateTime) -> Option<(NaiveDateTime, u64)> {
    let either_side = [starts.range(..(to, 0)).next_back(), starts.range((to, 0)..).next()];
    either_side.into_iter().flatten().copied().min_by_key(|(start, _)| (*start - to).abs())
}
