//! The bookings that are in conflict with a new business file, a block or a calendar. `suspects.rs` says how they are listed.

use std::collections::{BTreeMap, BTreeSet};

use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::base::time::{Dates, Instant, Interval};
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::conflict::Conflict;
use slotkeeper_rules::business::Business;
use slotkeeper_rules::calendars::calendar::Calendar;
use slotkeeper_rules::scheduling::availability::{Availability, RuleSet, days_needed};
use slotkeeper_rules::scheduling::conflicts;

use crate::records::bookings::read as bookings;
use crate::records::bookings::review::suspects::{self, Suspects};
use crate::{BusinessStore, Fault, Needs, Shelf, UnitOfWork};

/// A booking, with the conflicts that staff have neither chosen nor dismissed.
pub type InConflict = (Booking, Vec<Conflict>);

/// Lists the bookings that were `found` under `cause`, such as the id of the block that they conflict with.
pub fn note(work: &mut UnitOfWork<'_>, cause: &str, found: &[InConflict]) -> Result<(), Fault> {
    let listed = found.iter().map(|(booking, _)| (booking.id.clone(), booking.plan.start())).collect();
    suspects::put(&mut work.writes, Shelf::Conflicts, cause, listed)
}

/// Notes the upcoming bookings that a calendar's busy `times` overlap, and gives them.
pub async fn note_for_calendar(
    work: &mut UnitOfWork<'_>,
    calendar: &Calendar,
    times: &[Interval],
) -> Result<Vec<InConflict>, Fault> {
    let now = work.now;
    let mut found = vec![];
    let consider = |booking: Booking| {
        let is_covered = booking
            .plan
            .part_of(Some(&calendar.holder.staff))
            .any(|part| times.iter().any(|it| it.overlaps(part.during)));
        if is_covered && booking.is_upcoming(now) && !booking.accepted.contains(&Conflict::Away) {
            found.push((booking, vec![Conflict::Away]));
        }
    };
    bookings::walk_agenda(work.store, Interval { start: now, ..Calendar::span(now) }, consider).await?;
    note(work, calendar.id.as_str(), &found)?;
    Ok(found)
}

/// Empties the list of a cause that has ended, such as a block that is lifted. Otherwise its bookings would be judged again each
/// time that the conflicts are listed.
pub async fn forget(work: &mut UnitOfWork<'_>, cause: &str) -> Result<(), Fault> {
    suspects::clear(work, Shelf::Conflicts, cause).await
}

/// The bookings that have been noted. Any other is in no conflict, so its days need not be read.
pub async fn noted(store: BusinessStore<'_>, now: Instant) -> Result<BTreeSet<BookingId>, Fault> {
    Ok(Suspects::read(store, Shelf::Conflicts, now).await?.ids(|_| true).into_iter().cloned().collect())
}

/// Whether the booking has been noted, and is still in conflict.
pub async fn include(work: &mut UnitOfWork<'_>, business: &Business, booking: &Booking) -> Result<bool, Fault> {
    let is_noted = noted(work.store, work.now).await?.contains(&booking.id);
    Ok(is_noted && !judge(work, business, vec![booking.clone()]).await?.is_empty())
}

/// The earliest `limit` bookings that were noted, are `wanted`, and are still in conflict.
pub async fn list(
    work: &mut UnitOfWork<'_>,
    business: &Business,
    limit: usize,
    wanted: impl Fn(&Booking) -> bool,
) -> Result<Vec<InConflict>, Fault> {
    let mut suspects = Suspects::read(work.store, Shelf::Conflicts, work.now).await?;
    let mut found = BTreeMap::new();
    while let Some(ids) = suspects.next_batch(&found, limit) {
        let batch = bookings::by_ids(work.store, &ids).await?.into_values().map(|stored| stored.value);
        let judged = judge(work, business, batch.filter(&wanted).collect()).await?;
        found.extend(judged.into_iter().map(|it| (it.0.id.clone(), it)));
    }
    let mut found: Vec<InConflict> = found.into_values().collect();
    found.sort_by_key(|(booking, _)| booking.plan.start());
    found.truncate(limit);
    Ok(found)
}

/// Those of `bookings` that are upcoming and in conflict under `business`, by start.
pub async fn judge(
    work: &mut UnitOfWork<'_>,
    business: &Business,
    mut bookings: Vec<Booking>,
) -> Result<Vec<InConflict>, Fault> {
    bookings.retain(|booking| booking.is_upcoming(work.now));
    bookings.sort_by_key(|booking| booking.plan.start());
    let days = bookings.iter().map(|it| days_needed(business, Dates::single(business.zone.date(it.plan.start()))));
    work.load(Needs { days: days.collect(), ..Needs::default() }).await?;
    let availability = Availability { business, diary: work.diary(), now: work.now, rule_set: RuleSet::Staff };
    let in_conflict = |booking: Booking| {
        let open = conflicts::open(availability, &booking);
        (!open.is_empty()).then_some((booking, open))
    };
    Ok(bookings.into_iter().filter_map(in_conflict).collect())
}
