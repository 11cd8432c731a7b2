//! How a customer's bar, limits and history affect a booking.
//!
//! An agent is refused, and staff are warned. An unverified caller must learn nothing about the number, so their
//! booking is accepted and marked for staff to look at.

use super::{Actor, Lifecycle};
use crate::base::id::BookingId;
use crate::base::refusal::Refusal;
use crate::booking::Booking;
use crate::booking::plan::Plan;
use crate::booking::verification::{Doubt, Verification};
use crate::business::{Service, Staff};
use crate::customer::CustomerState;
use crate::customer::limits::CustomerLimits;
use crate::customer::prerequisites::{self, Prerequisites};
use crate::scheduling::query::SlotQuery;
use crate::scheduling::selling::{self, SeenBy};

/// What a booking that is being changed has already, and may keep.
#[derive(Clone, Copy, Default)]
pub(super) struct Kept<'a> {
    plan: Option<&'a Plan>,
    /// The business has accepted that plan for this customer.
    is_accepted: bool,
    /// Staff have set its prerequisites aside.
    is_waived: bool,
}

impl<'a> Kept<'a> {
    /// `is_for_another` says that the booking is going to another customer, who has none of this one's privileges.
    pub fn of(booking: &'a Booking, is_for_another: bool) -> Self {
        let is_accepted = booking.needs_no_staff() && !is_for_another;
        Self { plan: Some(&booking.plan), is_accepted, is_waived: booking.waived && !is_for_another }
    }

    fn seen_by(self, lifecycle: &Lifecycle) -> SeenBy {
        let history = lifecycle.customer.bookings().filter(|_| lifecycle.actor != Actor::STRANGER);
        SeenBy::of(history, lifecycle.now).and_booked_with(self.plan.filter(|_| self.is_accepted))
    }
}

/// Refuses a barred number, and what an agent may not sell to this customer. Otherwise narrows `query` to the staff who will see
/// her, and to the times that her prerequisites allow.
pub(super) fn admit<'b>(
    lifecycle: &Lifecycle<'b, '_>,
    query: SlotQuery<'b>,
    id: &BookingId,
    kept: Kept,
) -> Result<SlotQuery<'b>, Refusal> {
    if lifecycle.actor != Actor::Staff {
        query.check_for_sale(kept.plan)?;
    }
    lifecycle.customer.check_not_barred(lifecycle.actor)?;
    // Staff who name no one are also given someone who will see her.
    let (mut query, unseen) = query.with_those_who_will_see(&kept.seen_by(lifecycle));
    if !lifecycle.actor.is_held_to_history() {
        return Ok(query);
    }
    unseen.map_or(Ok(()), Err)?;
    if !(kept.is_waived && kept.plan.is_some_and(|plan| query.has_services_of(plan))) {
        let history = lifecycle.customer.bookings();
        query.prerequisites =
            Prerequisites::of(lifecycle.business, query.service_ids(), Some(id), history, lifecycle.now);
    }
    Ok(query)
}

/// Refuses an agent's call that has no notes, if a service that is new to the booking asks for some.
pub(super) fn check_answered(
    lifecycle: &Lifecycle,
    query: &SlotQuery,
    kept: Kept,
    has_notes: bool,
) -> Result<(), Refusal> {
    let unanswered = selling::unanswered(&query.service_list(), kept.plan);
    unanswered.filter(|_| !has_notes && lifecycle.actor != Actor::Staff).map_or(Ok(()), Err)
}

fn services_of<'b>(lifecycle: &Lifecycle<'b, '_>, plan: &Plan) -> Vec<&'b Service> {
    plan.segments().filter_map(|it| lifecycle.business.service_by_id(&it.service_id)).collect()
}

/// Refuses `plan` if it has someone who will not see the customer.
pub(super) fn check_seen(lifecycle: &Lifecycle, plan: &Plan, kept: Kept) -> Result<(), Refusal> {
    let seen_by = kept.seen_by(lifecycle);
    let mut staff = plan.segments().filter_map(|it| lifecycle.business.member_by_id(&it.staff_id));
    let unseen = staff.find(|staff: &&Staff| !seen_by.will_see(staff));
    unseen.map_or(Ok(()), |staff| Err(Refusal::NoNewCustomers { staff: staff.name.clone() }))
}

/// Whether `plan` must wait for the business to confirm it. A stranger's waits wherever her history would have decided.
pub(super) fn must_wait(lifecycle: &Lifecycle, plan: &Plan, kept: Kept) -> bool {
    let services = services_of(lifecycle, plan);
    let goes_by_history = services.iter().any(|it| it.requires.is_some()) || check_seen(lifecycle, plan, kept).is_err();
    (lifecycle.actor != Actor::Staff && services.iter().any(|it| it.needs_confirmation))
        || (lifecycle.actor == Actor::STRANGER && goes_by_history)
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

/// What staff set aside by giving `booking` its plan, of the rules about its customer and about what is sold.
pub(super) fn warnings_about_customer(lifecycle: &Lifecycle, booking: &Booking, kept: Kept) -> Vec<Refusal> {
    let Booking { id, plan, customer, .. } = booking;
    let services = services_of(lifecycle, plan);
    let mut warnings = selling::not_for_sale(&services, kept.plan);
    // Such a service is there for staff to book.
    warnings.retain(|warning| !matches!(warning, Refusal::StaffOnly { .. }));
    warnings.extend(selling::unanswered(&services, kept.plan).filter(|_| customer.notes.is_empty()));
    warnings.extend(lifecycle.customer.is_barred.then_some(Refusal::Barred));
    warnings.extend(check_seen(lifecycle, plan, kept).err());
    warnings.extend(check_prerequisites(lifecycle, id, plan).err());
    warnings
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
