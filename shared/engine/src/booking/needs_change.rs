//! Which bookings cannot go ahead as they are, as when their person has left or is blocked.

use std::collections::BTreeSet;

use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::conflict::Conflict;
use slotkeeper_rules::lifecycle::Actor;
use slotkeeper_store::{InConflict, conflicts, prerequisites};

use crate::{CallContext, Failure};

/// The bookings that may be in conflict, or lack what they need first. Read it in the same round trip as the bookings themselves.
pub struct Suspected {
    in_conflict: BTreeSet<BookingId>,
    lacking: BTreeSet<BookingId>,
}

impl Suspected {
    pub fn read<'a>(context: &CallContext<'a>) -> impl Future<Output = Result<Self, Failure>> + use<'a> {
        let CallContext { store, business, now, .. } = *context;
        // Whether a booking has what it needs would tell a stranger of its customer's other bookings.
        let is_a_stranger = context.actor() == Actor::STRANGER;
        async move {
            let lacking = async {
                if is_a_stranger { Ok(BTreeSet::new()) } else { prerequisites::noted(store, business, now).await }
            };
            let (in_conflict, lacking) = futures::try_join!(conflicts::noted(store, now), lacking)?;
            Ok(Self { in_conflict, lacking })
        }
    }

    /// Finds which of `bookings` need a change, for [`CallContext::needs_change`]. It takes a round trip only if one of them is
    /// suspected.
    pub async fn judge<'b>(
        &self,
        context: &mut CallContext<'_>,
        bookings: impl IntoIterator<Item = &'b Booking>,
    ) -> Result<(), Failure> {
        let bookings: Vec<&Booking> = bookings.into_iter().collect();
        let among =
            |ids: &BTreeSet<BookingId>| bookings.iter().copied().filter(|it| ids.contains(&it.id)).collect::<Vec<_>>();
        let (found, lacking) = futures::try_join!(
            conflicts::judge(
                &mut context.work,
                context.business,
                among(&self.in_conflict).into_iter().cloned().collect()
            ),
            prerequisites::judge(context.store, context.business, among(&self.lacking), context.now),
        )?;
        context.note_conflicts(&found);
        context.to_change.extend(lacking.into_iter().map(|(booking, _)| booking.id));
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
