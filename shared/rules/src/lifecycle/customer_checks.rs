//! What a customer's standing means for a booking: a refusal, a warning for staff or, where the caller is unverified and
//! must learn nothing, something for staff to look at.

use super::{Actor, Lifecycle};
use crate::base::id::BookingId;
use crate::base::refusal::Refusal;
use crate::booking::Booking;
use crate::booking::plan::Plan;
use crate::booking::verification::{Doubt, Verification};
use crate::customer::CustomerState;
use crate::customer::limits::CustomerLimits;
use crate::customer::prerequisites::{self, Prerequisites};
use crate::scheduling::query::SlotQuery;

const STRANGER: Actor = Actor::Customer(Verification::Unverified);

/// Refuses a barred number, and holds `query` to what its services need first, unless staff have `waived` that.
pub(super) fn admit<'b>(
    lifecycle: &Lifecycle<'b, '_>,
    mut query: SlotQuery<'b>,
    id: &BookingId,
    waived: bool,
) -> Result<SlotQuery<'b>, Refusal> {
    lifecycle.customer.check_not_barred(lifecycle.actor)?;
    if ![Actor::Staff, STRANGER].contains(&lifecycle.actor) && !waived {
        let services = query.legs().iter().map(|leg| &leg.service.id);
        query.prerequisites =
            Prerequisites::of(lifecycle.business, services, id, lifecycle.customer.record, lifecycle.now);
    }
    Ok(query)
}

/// Whether the business has yet to accept what this actor books.
pub(super) fn must_wait(lifecycle: &Lifecycle, query: &SlotQuery) -> bool {
    lifecycle.actor != Actor::Staff
        && (query.needs_confirmation() || (lifecycle.actor == STRANGER && query.has_prerequisites()))
}

/// Why staff should look at `plan`, if an unverified caller wants it.
pub(super) fn doubt(lifecycle: &Lifecycle, limits: Option<&CustomerLimits>, plan: &Plan) -> Option<Doubt> {
    let limits = limits.filter(|_| lifecycle.actor == STRANGER)?;
    lifecycle
        .customer
        .is_barred
        .then_some(Doubt::Barred)
        .or_else(|| limits.doubt(lifecycle.business, plan.during(), lifecycle.now))
}

pub(super) fn check_prerequisites(lifecycle: &Lifecycle, id: &BookingId, plan: &Plan) -> Result<(), Refusal> {
    prerequisites::check_plan(lifecycle.business, plan, id, lifecycle.customer.record, lifecycle.now)
}

/// What staff set aside by booking `plan` for this customer.
pub(super) fn warnings_about_customer(lifecycle: &Lifecycle, id: &BookingId, plan: &Plan) -> Vec<Refusal> {
    let barred = lifecycle.customer.is_barred.then_some(Refusal::Barred);
    barred.into_iter().chain(check_prerequisites(lifecycle, id, plan).err()).collect()
}

/// Refuses to put `booking` over another of its customer's, or on a phone that can hold no more.
pub(super) fn check_customer_free(lifecycle: &Lifecycle, booking: &Booking) -> Result<(), Refusal> {
    let Some(limits) = lifecycle.limits(&booking.id, &booking.customer, booking.counts_as()) else { return Ok(()) };
    limits.free_until(booking.plan.during(), true)?;
    limits.check_room()
}

impl CustomerState<'_> {
    pub fn check_not_barred(&self, actor: Actor) -> Result<(), Refusal> {
        match actor {
            Actor::Customer(Verification::Verified) if self.is_barred => Err(Refusal::AskStaff),
            Actor::Owner if self.is_barred => Err(Refusal::Barred),
            _ => Ok(()),
        }
    }
}
