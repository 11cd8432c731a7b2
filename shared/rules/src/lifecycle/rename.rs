//! An agent's correction of whom a booking is for. It is part of a move, and is judged as a booking for that person would be.

use super::customer_checks::Kept;
use super::transition::Draft;
use super::{Actor, EventKind, Lifecycle, customer_checks, deposits};
use crate::base::refusal::Refusal;
use crate::booking::contact::Contact;
use crate::booking::verification::Verification;
use crate::booking::{Booking, By};
use crate::customer::identity::CustomerRef;

#[derive(Clone, Copy, Debug)]
pub struct NewName<'a> {
    pub name: &'a str,
    /// The customer whom the name leads to.
    pub customer: &'a CustomerRef,
}

impl NewName<'_> {
    pub(super) fn on(self, contact: &Contact) -> Contact {
        let mut contact = contact.clone();
        contact.rename(self.name);
        contact.id = Some(self.customer.id.clone());
        contact.phone.clone_from(&self.customer.phone);
        contact
    }
}

/// Whether the new name makes `old` a booking for someone else. For a stranger any other name does, so that the answer tells
/// nothing of the number's records.
pub(super) fn is_for_another(lifecycle: &Lifecycle, old: &Booking, new: NewName) -> bool {
    if lifecycle.actor == Actor::STRANGER {
        !old.customer.is_called(new.name)
    } else {
        old.customer.id.as_ref() != Some(&new.customer.id)
    }
}

/// `old` under its new name, with nothing checked yet.
pub(super) fn renamed(lifecycle: &Lifecycle, old: &Booking, new: NewName) -> Booking {
    let mut booking = old.clone();
    booking.customer = new.on(&old.customer);
    booking.customer.wrote_name |= lifecycle.actor.by() == By::Customer;
    if lifecycle.actor == Actor::Customer(Verification::Verified) {
        // She has now vouched for the name as well as the number.
        booking.verification = Verification::Verified;
        booking.through = None;
        booking.adopted = false;
        booking.doubt = None;
    }
    if booking.customer.id != old.customer.id {
        booking.series = None;
    }
    if booking.customer.phone != old.customer.phone {
        booking.party = None;
        booking.attending = None;
    }
    booking.waived &= !is_for_another(lifecycle, old, new);
    booking
}

/// Judges the renamed booking at the time that it has. If it is now for someone else, and its service has to be accepted, it waits
/// for that again.
pub(super) fn check_in_place(lifecycle: &Lifecycle, draft: &mut Draft, is_for_another: bool) -> Result<(), Refusal> {
    let booking = &mut draft.booking;
    lifecycle.customer.check_not_barred(lifecycle.actor)?;
    if is_for_another && lifecycle.actor.is_held_to_history() {
        customer_checks::check_seen(lifecycle, &booking.plan, Kept::default())?;
        customer_checks::check_prerequisites(lifecycle, &booking.id, &booking.plan)?;
    }
    let verification = lifecycle.actor.verification().unwrap_or(booking.counts_as());
    let limits = lifecycle.limits(&booking.id, &booking.customer, verification);
    if let Some(limits) = &limits {
        limits.free_until(booking.plan.during(), lifecycle.actor == Actor::Owner)?;
        limits.check_limits(lifecycle.business, booking.plan.start(), lifecycle.now)?;
        limits.check_room()?;
    }
    booking.doubt = customer_checks::doubt(lifecycle, limits.as_ref(), &booking.plan).or(booking.doubt);
    if is_for_another
        && booking.needs_no_staff()
        && customer_checks::must_wait(lifecycle, &booking.plan, Kept::default())
    {
        deposits::set_needs_staff(booking, true);
        draft.happened(EventKind::Rescheduled);
    }
    Ok(())
}
