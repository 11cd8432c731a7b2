//! Finding the rows that look like a booking which was imported before, and has since moved in the other diary.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use chrono::{NaiveDate, NaiveDateTime};
use serde::Serialize;
use slotkeeper_actions::{Row, RowResult};
use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::base::name::fold;

use super::rows::NumberedRow;

#[derive(Serialize)]
pub struct Moved {
    pub line: u64,
    pub booking_id: BookingId,
    /// Where the diary has the booking.
    pub date: NaiveDate,
    pub time: String,
}

fn start(row: &Row) -> Option<NaiveDateTime> {
    NaiveDateTime::parse_from_str(&format!("{} {}", row.date, row.time), "%Y-%m-%d %H:%M").ok()
}

/// A booking may have moved only if the file no longer has a row at its time. Each such booking is paired with the
/// nearest of its customer's new rows for that service.
///
/// `new` has the index of each row that is not in the diary and has lookalikes there, with the staff function's result.
pub fn find(rows: &[NumberedRow], new: &[(usize, RowResult)]) -> Vec<Moved> {
    if new.is_empty() {
        return vec![];
    }
    let in_file: HashSet<_> = rows.iter().map(|(_, row)| (fold(&row.customer_name), start(row))).collect();
    // By customer and service: the starts and lines of the new rows, and the bookings that have gone from the file.
    let mut groups = HashMap::<_, (BTreeSet<_>, BTreeMap<_, _>)>::new();
    for (index, result) in new {
        let (line, row) = &rows[*index];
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
            moved.push(Moved { line, booking_id: booking.id.clone(), date: booking.starts_at.date(), time });
        }
    }
    moved.sort_by_key(|it| it.line);
    moved
}

fn nearest(starts: &BTreeSet<(NaiveDateTime, u64)>, to: NaiveDateTime) -> Option<(NaiveDateTime, u64)> {
    let either_side = [starts.range(..(to, 0)).next_back(), starts.range((to, 0)..).next()];
    either_side.into_iter().flatten().copied().min_by_key(|(start, _)| (*start - to).abs())
}
