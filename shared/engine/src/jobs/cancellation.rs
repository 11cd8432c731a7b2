//! Cancelling as staff: one booking and, if they ask, the later bookings of its series.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::lifecycle::{Cancellation, Command, Grouping, Whose};
use slotkeeper_store::bookings;

use super::series::{self, Occurrence};
use super::{Batch, Job, PreviousReply, Tally};
use crate::booking::steps;
use crate::{CallContext, Failure};

pub struct CancelBookings<'a> {
    pub booking_id: &'a str,
    pub if_revision: Option<u32>,
    pub reason: Option<&'a str>,
    pub message: Option<&'a str>,
    pub whose: Option<Whose>,
    pub rest_of_series: bool,
    /// Limits `rest_of_series` to these bookings.
    pub only: Option<Vec<BookingId>>,
}

/// The field of the reply that each round adds to.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct CancellationResults {
    /// The later bookings of the series.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    cancelled: Vec<Occurrence>,
}

impl CancelBookings<'_> {
    /// The active bookings that follow `first` in its series and are to be cancelled with it, in order. The flag says
    /// whether those are all that follow it.
    async fn later_bookings(
        &self,
        context: &CallContext<'_>,
        first: &Booking,
    ) -> Result<(Vec<BookingId>, bool), Failure> {
        if !self.rest_of_series {
            return Ok((vec![], false));
        }
        let mut later = series::of_its_customer(context, first, first.plan.start()).await?;
        later.retain(|it| it.id != first.id && it.status.is_active());
        let all = later.len();
        later.retain(|it| {
            context.call.caller.reaches(it) && self.only.as_ref().is_none_or(|only| only.contains(&it.id))
        });
        let are_all = later.len() == all;
        Ok((later.into_iter().map(|booking| booking.id).collect(), are_all))
    }
}

impl Job for CancelBookings<'_> {
    type Position = PreviousReply;
    /// With the booking that was named.
    type Outcome = (Booking, CancellationResults);

    async fn next_batch(
        self,
        context: &mut CallContext<'_>,
        from: Option<PreviousReply>,
        _: &mut Tally,
    ) -> Result<Batch<Self::Outcome, PreviousReply>, Failure> {
        let now = context.now;
        let previous = PreviousReply::read(from.as_ref(), context.store);
        let (previous, named) = futures::try_join!(previous, context.booking(self.booking_id, |_| true))?;
        let mut results: CancellationResults = previous.unwrap_or_default();
        // The first round has changed the booking's revision, so only that round checks it.
        if from.is_none() {
            named.check_revision(self.if_revision)?;
        }

        let Self { reason, message, whose, rest_of_series: ends_series, .. } = self;
        let cancel = |grouping| Command::Cancel(Cancellation { reason, message, grouping, whose, ends_series });
        let (ids, are_all) = self.later_bookings(context, &named).await?;
        let grouping = match (ids.is_empty(), are_all) {
            (true, _) => Grouping::Alone,
            (false, true) => Grouping::FirstOfSeries,
            (false, false) => Grouping::All,
        };
        let first = steps::change(context, &named, cancel(grouping)).await?;

        let mut stored = bookings::by_ids(context.store, &ids).await?;
        let later: Vec<_> = ids.iter().filter_map(|id| stored.remove(id)).filter(|it| it.status.is_active()).collect();
        // One event has the words for them all: that of the first that has not started. If some later dates stand, each has its own.
        let mut is_told = from.is_some() || (first.step().is_some() && !named.has_started(now));
        let command = |booking: &Booking| {
            let grouping = if is_told { Grouping::Further } else { Grouping::FirstOfSeries };
            is_told |= !booking.has_started(now);
            cancel(if are_all { grouping } else { Grouping::All })
        };
        let saved = steps::change_while_room(context, &later, command).await?;
        results.cancelled.extend(saved.iter().map(|decided| Occurrence::of(decided.booking())));

        let next = (saved.len() < later.len()).then(|| PreviousReply::of_this_round(context));
        Ok(Batch { outcome: (first.booking().clone(), results), next })
    }
}
