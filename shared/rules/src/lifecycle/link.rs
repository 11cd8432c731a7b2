//! Putting a booking under its customer's id and main number, after a merge, a change of number or the upgrade.

use super::transition::Draft;
use super::{Lifecycle, Step, Transition};
use crate::booking::Booking;
use crate::customer::identity::CustomerRef;

/// No rule can refuse this, since the customer is the same person as before.
pub(super) fn link(lifecycle: &Lifecycle, booking: &Booking, customer: &CustomerRef) -> Transition {
    let mut draft = Draft::of(booking, lifecycle.actor);
    let new = &mut draft.booking;
    new.customer.id = Some(customer.id.clone());
    new.customer.phone = customer.phone.clone();
    if booking.customer.id.is_none() {
        new.customer.is_named_by_a_stranger = booking.is_verified() && !booking.has_trusted_name();
        // An import takes any change for one that staff made, so the upgrade must not count as one.
        return draft.finish(Step::Linked, None).at_revision_of(booking);
    }
    if booking.customer.phone != customer.phone {
        let given = booking.customer.phone_as_given().filter(|given| Some(*given) != customer.phone.as_ref());
        new.customer.given_phone = given.filter(|_| !booking.is_upcoming(lifecycle.now)).cloned();
        new.party = None;
    }
    draft.finish(Step::Linked, None)
}
