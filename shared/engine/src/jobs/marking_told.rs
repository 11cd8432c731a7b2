//! Recording that staff have told a customer themselves, for a booking and all that are listed with it.

use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::lifecycle::Command;

use super::{Batch, Job, Tally};
use crate::booking::steps;
use crate::pending::untold;
use crate::{CallContext, Failure};

pub struct MarkTold<'a> {
    pub booking_id: &'a str,
    pub if_revision: Option<u32>,
}

impl Job for MarkTold<'_> {
    type Position = ();
    /// The booking that was named.
    type Outcome = Booking;

    async fn next_batch(
        self,
        context: &mut CallContext<'_>,
        _: Option<()>,
        _: &mut Tally,
    ) -> Result<Batch<Booking, ()>, Failure> {
        let store = context.store;
        let listed = async { Ok(untold::read(store).await?) };
        let ((status, owed), named) = futures::try_join!(listed, context.booking(self.booking_id, |_| true))?;
        named.check_revision(self.if_revision)?;
        let calls = untold::calls(context, &status, &owed).await?.into_iter();
        let mut bookings =
            calls.map(|it| it.bookings).find(|all| all.iter().any(|it| it.id == named.id)).unwrap_or_default();
        // The booking that was named goes last, since it is what leads to the others.
        bookings.retain(|it| it.id != named.id);
        bookings.push(named.clone());
        let saved = steps::change_while_room(context, &bookings, |_| Command::MarkTold).await?;
        Ok(match saved.get(bookings.len() - 1) {
            Some(decided) => Batch { outcome: decided.booking().clone(), next: None },
            None => Batch { outcome: named.value, next: Some(()) },
        })
    }
}
