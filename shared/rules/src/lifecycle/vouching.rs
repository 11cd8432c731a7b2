//! What the holder of a phone number says about a booking under it: that they will be there, or that it is not theirs.

use rand::Rng;

use super::transition::Draft;
use super::{Cancellation, Lifecycle, Step, Transition, status};
use crate::base::refusal::Refusal;
use crate::base::time::Instant;
use crate::booking::Booking;
use crate::booking::verification::Verification;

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
/// cancellation.
pub(super) fn disown(
    lifecycle: &Lifecycle,
    booking: &Booking,
    first_texted_at: Instant,
    rng: &mut impl Rng,
) -> Result<Transition, Refusal> {
    if !lifecycle.may_disown(booking, first_texted_at) {
        return status::cancel(lifecycle, booking, Cancellation::default(), rng);
    }
    let mut draft = Draft::of(booking, lifecycle.actor);
    draft.call_off()?;
    Ok(draft.finish(Step::Cancelled, None))
}
