//! The bookings that a new file or a block was found to be in conflict with.
//!
//! They are only where to look. Each is judged again when it is read, so nothing has to take one off when it is mended.

use chrono::TimeDelta;
use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::base::time::{Dates, Instant};
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::conflict::Conflict;
use slotkeeper_rules::business::Business;
use slotkeeper_rules::scheduling::availability::{Availability, Terms, days_needed};

use crate::item::Item;
use crate::unit_of_work::Write;
use crate::{Fault, Needs, Shelf, UnitOfWork};

/// So that an item stays far below DynamoDB's 400 KB.
const IDS_PER_ITEM: usize = 10_000;

/// A booking, with the conflicts that staff have neither chosen nor dismissed.
pub type InConflict = (Booking, Vec<Conflict>);

impl UnitOfWork<'_> {
    /// In place of what was noted under the same `cause`.
    pub fn note_conflicts(&mut self, cause: &str, found: &[InConflict]) -> Result<(), Fault> {
        for (n, found) in found.chunks(IDS_PER_ITEM).enumerate() {
            let ids: Vec<&BookingId> = found.iter().map(|(booking, _)| &booking.id).collect();
            let last: Option<Instant> = found.iter().map(|(booking, _)| booking.plan.start()).max();
            let write = Write::put(&ids, last.map(|last| last + TimeDelta::days(1)))?;
            self.writes.items.insert(Shelf::Conflicts.at(format!("{cause}#{n}")), write);
        }
        Ok(())
    }

    /// Of those that were noted and are `wanted`, the ones that are still in conflict, by start.
    pub async fn conflicts(
        &mut self,
        business: &Business,
        wanted: impl Fn(&BookingId) -> bool,
    ) -> Result<Vec<InConflict>, Fault> {
        let items = self.store.query(self.store.shelf(Shelf::Conflicts), usize::MAX).await?;
        let mut ids = items.iter().map(Item::value).collect::<Result<Vec<Vec<BookingId>>, _>>()?.concat();
        ids.retain(wanted);
        let bookings = self.store.bookings(&ids).await?.into_values().map(|stored| stored.value).collect();
        self.judge(business, bookings).await
    }

    /// Those of `bookings` that are in conflict under `business`, by start.
    pub async fn judge(&mut self, business: &Business, mut bookings: Vec<Booking>) -> Result<Vec<InConflict>, Fault> {
        bookings.retain(|booking| booking.is_upcoming(self.now));
        bookings.sort_by_key(|booking| booking.plan.start());
        let days = bookings.iter().map(|it| days_needed(business, Dates::single(business.zone.date(it.plan.start()))));
        self.load(Needs { days: days.collect(), ..Needs::default() }).await?;
        let given = Availability { business, diary: self.diary(), now: self.now, terms: Terms::Staff };
        let judged = bookings.into_iter().map(|booking| (given.open_conflicts(&booking), booking));
        Ok(judged.filter(|(open, _)| !open.is_empty()).map(|(open, booking)| (booking, open)).collect())
    }
}
