//! The bookings that a new file, a block or a calendar was found to be in conflict with. `suspects.rs` says how they are kept.

use std::collections::{BTreeMap, BTreeSet};

use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::base::time::Dates;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::conflict::Conflict;
use slotkeeper_rules::business::Business;
use slotkeeper_rules::scheduling::availability::{Availability, RuleSet, days_needed};

use crate::{Fault, Needs, Shelf, UnitOfWork};

/// A booking, with the conflicts that staff have neither chosen nor dismissed.
pub type InConflict = (Booking, Vec<Conflict>);

impl UnitOfWork<'_> {
    pub fn note_conflicts(&mut self, cause: &str, found: &[InConflict]) -> Result<(), Fault> {
        self.note_suspects(cause, found.iter().map(|(booking, _)| booking))
    }

    pub(crate) fn note_suspects<'b>(
        &mut self,
        cause: &str,
        bookings: impl Iterator<Item = &'b Booking>,
    ) -> Result<(), Fault> {
        self.writes.list(Shelf::Conflicts, cause, bookings.map(|it| (it.id.clone(), it.plan.start())).collect())
    }

    /// For a cause that has ended, such as a block that is lifted. Otherwise each look at the diary would judge its bookings again.
    pub async fn forget_conflicts(&mut self, cause: &str) -> Result<(), Fault> {
        self.empty_list(Shelf::Conflicts, cause).await
    }

    /// The bookings that have been noted for a cause that is `wanted`.
    pub(crate) async fn noted(&self, wanted: impl Fn(&str) -> bool) -> Result<BTreeSet<BookingId>, Fault> {
        Ok(self.store.suspects(Shelf::Conflicts, self.now).await?.ids(wanted).cloned().collect())
    }

    /// Whether the booking has been noted, and is still in conflict.
    pub async fn is_in_conflict(&mut self, business: &Business, booking: &Booking) -> Result<bool, Fault> {
        let is_noted = self.noted(|_| true).await?.contains(&booking.id);
        Ok(is_noted && !self.judge(business, vec![booking.clone()]).await?.is_empty())
    }

    /// Of the bookings that were noted and are `wanted`, the earliest `most` that are still in conflict.
    pub async fn conflicts(
        &mut self,
        business: &Business,
        most: usize,
        wanted: impl Fn(&Booking) -> bool,
    ) -> Result<Vec<InConflict>, Fault> {
        let mut suspects = self.store.suspects(Shelf::Conflicts, self.now).await?;
        let mut found = BTreeMap::new();
        while let Some(ids) = suspects.next(&found, most) {
            let bookings = self.store.bookings(&ids).await?.into_values().map(|stored| stored.value);
            let judged = self.judge(business, bookings.filter(&wanted).collect()).await?;
            found.extend(judged.into_iter().map(|it| (it.0.id.clone(), it)));
        }
        let mut found: Vec<InConflict> = found.into_values().collect();
        found.sort_by_key(|(booking, _)| booking.plan.start());
        found.truncate(most);
        Ok(found)
    }

    /// Those of `bookings` that are in conflict under `business`, by start.
    pub async fn judge(&mut self, business: &Business, mut bookings: Vec<Booking>) -> Result<Vec<InConflict>, Fault> {
        bookings.retain(|booking| booking.is_upcoming(self.now));
        bookings.sort_by_key(|booking| booking.plan.start());
        let days = bookings.iter().map(|it| days_needed(business, Dates::single(business.zone.date(it.plan.start()))));
        self.load(Needs { days: days.collect(), ..Needs::default() }).await?;
        let given = Availability { business, diary: self.diary(), now: self.now, terms: RuleSet::Staff };
        let judged = bookings.into_iter().map(|booking| (given.open_conflicts(&booking), booking));
        Ok(judged.filter(|(open, _)| !open.is_empty()).map(|(open, booking)| (booking, open)).collect())
    }
}
