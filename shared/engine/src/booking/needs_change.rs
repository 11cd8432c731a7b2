//! Which bookings cannot go ahead as they are, as when their person has left or is blocked.

use std::collections::BTreeSet;

use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::conflict::Conflict;
use slotkeeper_store::{BusinessStore, InConflict, conflicts};

use crate::{CallContext, Failure};

/// The bookings that may be in conflict. Read it in the same round trip as the bookings themselves.
pub struct Suspected(BTreeSet<BookingId>);

impl Suspected {
    pub async fn read(store: BusinessStore<'_>, now: Instant) -> Result<Self, Failure> {
        Ok(Self(conflicts::noted(store, now).await?))
    }

    /// Finds which of `bookings` need a change, for [`CallContext::needs_change`]. It takes a round trip only if one of them is
    /// suspected.
    pub async fn judge<'b>(
        &self,
        context: &mut CallContext<'_>,
        bookings: impl IntoIterator<Item = &'b Booking>,
    ) -> Result<(), Failure> {
        let suspects: Vec<Booking> = bookings.into_iter().filter(|it| self.0.contains(&it.id)).cloned().collect();
        let found = conflicts::judge(&mut context.work, context.business, suspects).await?;
        context.note_conflicts(&found);
        Ok(())
    }
}

impl CallContext<'_> {
    /// For bookings whose conflicts the call has found in another way than [`Suspected::judge`].
    pub fn note_conflicts(&mut self, found: &[InConflict]) {
        let found = found.iter().filter(|(_, conflicts)| conflicts.iter().any(Conflict::needs_a_change));
        self.to_change.extend(found.map(|(booking, _)| booking.id.clone()));
    }

    /// Whether this call has found that `booking` cannot go ahead as it is.
    pub fn needs_change(&self, booking: &Booking) -> bool {
        self.to_change.contains(&booking.id)
    }
}
