//! What the holder of a phone number says about a booking under it: that they will be there, or that it is not theirs.

use chrono::TimeDelta;
use rand::Rng;

use super::settling::{self, Settlement};
use super::transition::Draft;
use super::{Cancellation, Lifecycle, Step, Transition, status};
use crate::base::refusal::Refusal;
use crate::base::time::Instant;
use crate::booking::Booking;
use crate::booking::verification::Verification;
use crate::business::Business;

/// Inside the late window, a booking can be disowned for only this long after the first text about it. Otherwise
/// disowning would be a way round that window.
const TIME_TO_DISOWN: TimeDelta = TimeDelta::hours(2);

/// When [`TIME_TO_DISOWN`] runs out. Quiet hours do not count toward it, because she may be asleep.
pub(super) fn last_moment_to_disown(business: &Business, first_texted_at: Instant) -> Instant {
    let quiet_around = |instant| business.rules.quiet_hours.around(instant, &business.zone);
    let end = quiet_around(first_texted_at).map_or(first_texted_at, |quiet| quiet.end) + TIME_TO_DISOWN;
    quiet_around(end).filter(|quiet| quiet.start < end).map_or(end, |quiet| end + quiet.length())
}

/// Records that the customer will be there, which vouches for the number and not for the name. Any doubt stays for staff to
/// settle.
pub(super) fn attend(lifecycle: &Lifecycle, booking: &Booking) -> Result<Transition, Refusal> {
    if !booking.status.is_active() {
        return Err(Refusal::NoLongerActive { status: booking.status });
    }
    lifecycle.check_not_started(booking)?;
    lifecycle
        .limits(&booking.id, &booking.customer, Verification::Verified)
        .map_or(Ok(()), |limits| limits.check_room())?;
    let mut draft = Draft::of(booking, lifecycle.actor);
    draft.booking.attending = Some(booking.plan.start());
    draft.booking.customer.is_named_by_a_stranger = !booking.has_trusted_name();
    draft.booking.verification = Verification::Verified;
    Ok(draft.finish(Step::Attending, None))
}

/// Cancels a booking that the holder of the number did not make. If it is too late to disown it, this is an ordinary
/// cancellation. Fails for a booking that someone has paid for.
pub(super) fn disown(
    lifecycle: &Lifecycle,
    booking: &Booking,
    first_texted_at: Instant,
    rng: &mut impl Rng,
) -> Result<Transition, Refusal> {
    if booking.bill.has_stake() && booking.status.is_active() {
        return Err(Refusal::PaidIsNotDisowned);
    }
    if !lifecycle.may_disown(booking, first_texted_at) {
        return status::cancel(lifecycle, booking, Cancellation::default(), rng);
    }
    let mut draft = Draft::of(booking, lifecycle.actor);
    settling::call_off(lifecycle, &mut draft, Settlement::GiveBack)?;
    Ok(draft.finish(Step::Cancelled, None))
}
