//! What the holder of a number says of a booking made under it: that they will be there, or that it is not theirs.

use chrono::TimeDelta;
use rand::Rng;

use super::transition::Draft;
use super::{Cancellation, Lifecycle, Step, Transition};
use crate::base::refusal::Refusal;
use crate::base::time::Instant;
use crate::booking::Booking;
use crate::booking::verification::Verification;

/// Inside the late window, this long after the first text. Later, it would be a way round that window.
const TIME_TO_DISOWN: TimeDelta = TimeDelta::hours(2);

impl Lifecycle<'_, '_> {
    /// Any doubt stays, for staff to settle.
    pub(super) fn attend(&self, booking: &Booking) -> Result<Transition, Refusal> {
        if !booking.status.is_active() {
            return Err(Refusal::NoLongerActive { status: booking.status });
        }
        self.check_not_started(booking)?;
        self.limits(&booking.id, &booking.customer, Verification::Verified)
            .map_or(Ok(()), |limits| limits.check_room())?;
        let mut draft = Draft::of(booking, self.actor);
        (draft.booking.attending, draft.booking.verification) = (Some(booking.plan.start()), Verification::Verified);
        Ok(draft.finish(Step::Attending, None))
    }

    pub fn may_disown(&self, booking: &Booking, first_told: Instant) -> bool {
        booking.counts_as() == Verification::Unverified
            && booking.is_upcoming(self.now)
            && (!self.is_late(booking) || self.now - first_told <= TIME_TO_DISOWN)
    }

    /// Where it is too late for that, it is a cancellation like any other.
    pub(super) fn disown(
        &self,
        booking: &Booking,
        first_told: Instant,
        rng: &mut impl Rng,
    ) -> Result<Transition, Refusal> {
        if !self.may_disown(booking, first_told) {
            return self.cancel(booking, Cancellation::default(), rng);
        }
        let mut draft = Draft::of(booking, self.actor);
        self.call_off(&mut draft)?;
        Ok(draft.finish(Step::Cancelled, None))
    }
}
