//! How a customer's bar, limits and prerequisites affect a booking.
//!
//! An agent is refused, and staff are warned. An unverified caller must learn nothing about the number, so their
//! booking is accepted and marked for staff to look at.

use super::{Actor, Lifecycle};
use crate::base::id::BookingId;
use crate::base::refusal::Refusal;
use crate::booking::Booking;
use crate::booking::plan::Plan;
use crate::booking::verification::{Doubt, Verification};
use crate::business::Service;
use crate::customer::CustomerState;
use crate::customer::limits::CustomerLimits;
use crate::customer::prerequisites::{self, Prerequisites};
use crate::scheduling::query::SlotQuery;

/// Refuses a barred number. Otherwise adds the services' prerequisites to `query`, unless the actor is not held to them
/// or staff have `waived` them.
pub(super) fn admit<'b>(
    lifecycle: &Lifecycle<'b, '_>,
    mut query: SlotQuery<'b>,
    id: &BookingId,
    waived: bool,
) -> Result<SlotQuery<'b>, Refusal> {
    lifecycle.customer.check_not_barred(lifecycle.actor)?;
    if lifecycle.actor.is_held_to_prerequisites() && !waived {
        let history = lifecycle.customer.bookings();
        query.prerequisites =
            Prerequisites::of(lifecycle.business, query.service_ids(), Some(id), history, lifecycle.now);
    }
    Ok(query)
}

/// Whether what this actor books must wait for the business to confirm it.
pub(super) fn must_wait<'s>(lifecycle: &Lifecycle, mut services: impl Iterator<Item = &'s Service>) -> bool {
    let is_a_stranger = lifecycle.actor == Actor::STRANGER;
    lifecycle.actor != Actor::Staff
        && services.any(|it| it.needs_confirmation || (is_a_stranger && it.requires.is_some()))
}

/// Why staff should look at `plan`, if it is an unverified caller who wants it.
pub(super) fn doubt(lifecycle: &Lifecycle, limits: Option<&CustomerLimits>, plan: &Plan) -> Option<Doubt> {
    let limits = limits.filter(|_| lifecycle.actor == Actor::STRANGER)?;
    lifecycle
        .customer
        .is_barred
        .then_some(Doubt::Barred)
        .or_else(|| limits.doubt(lifecycle.business, plan.during(), lifecycle.now))
}

pub(super) fn check_prerequisites(lifecycle: &Lifecycle, id: &BookingId, plan: &Plan) -> Result<(), Refusal> {
    prerequisites::check_plan(lifecycle.business, plan, id, lifecycle.customer.bookings(), lifecycle.now)
}

/// The bar and the prerequisites that staff set aside by booking `plan` for this customer.
pub(super) fn warnings_about_customer(lifecycle: &Lifecycle, id: &BookingId, plan: &Plan) -> Vec<Refusal> {
    let barred = lifecycle.customer.is_barred.then_some(Refusal::Barred);
    barred.into_iter().chain(check_prerequisites(lifecycle, id, plan).err()).collect()
}

/// Refuses if `booking` overlaps another of its customer's, or if their phone's list of bookings is full.
pub(super) fn check_customer_free(lifecycle: &Lifecycle, booking: &Booking) -> Result<(), Refusal> {
    let Some(limits) = lifecycle.limits(&booking.id, &booking.customer, booking.counts_as()) else { return Ok(()) };
    limits.free_until(booking.plan.during(), true)?;
    limits.check_room()
}

impl CustomerState<'_> {
    /// Refuses a verified customer, or the owner's assistant, if the number is barred. Staff and unverified callers are
    /// not refused.
    pub fn check_not_barred(&self, actor: Actor) -> Result<(), Refusal> {
        match actor {
            Actor::Customer(Verification::Verified) if self.is_barred => Err(Refusal::AskStaff),
            Actor::Owner if self.is_barred => Err(Refusal::Barred),
            _ => Ok(()),
        }
    }
}
