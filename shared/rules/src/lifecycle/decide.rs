//! What staff decide about a waiting request, or about a booking that is doubtful, in conflict or untold.

use rand::Rng;

use super::customer_checks::Kept;
use super::settling::{self, Settlement};
use super::transition::Draft;
use super::{Actor, EventKind, Lifecycle, Refused, Step, Transition, amend, customer_checks, deposits, status};
use crate::base::id::RequestId;
use crate::base::refusal::Refusal;
use crate::base::status::Status;
use crate::booking::Booking;
use crate::booking::bill::LateMove;
use crate::booking::request::{Asks, ChangeRequest};
use crate::scheduling::availability::RuleSet;
use crate::scheduling::conflicts;
use crate::scheduling::moving::NewServices;
use crate::scheduling::query::SlotQuery;

/// Carries out a request. A move is checked against every rule again, with notice counted from when the customer asked.
/// Approving a move also confirms a booking that was pending.
///
/// Fails if the request no longer waits, or if its time is no longer free.
pub(super) fn approve<'b>(
    lifecycle: &Lifecycle<'b, '_>,
    booking: &Booking,
    id: &RequestId,
    rng: &mut impl Rng,
) -> Result<Transition, Refused<'b>> {
    let ChangeRequest { asked_at, asks, .. } = waiting(booking, id)?;
    let mut draft = Draft::of(booking, lifecycle.actor);
    let reason = booking.customer.request_reason.as_deref();
    draft.end_request(EventKind::Approved)?;
    match asks {
        Asks::Cancel => {
            settling::call_off(lifecycle, &mut draft, Settlement::Keep)?;
            draft.booking.late = true;
            draft.booking.customer.add_own_note(reason);
        }
        Asks::Reschedule { to, verification } => {
            let mut query = SlotQuery::moving(lifecycle.business, &booking.id, to, NewServices::default(), None, None)?
                .with_its_staff()?;
            query.keeps_start = Some(booking.plan.promised);
            let limits = lifecycle.limits(&booking.id, &booking.customer, *verification);
            let mut plan = lifecycle.plan_at(
                query,
                to.promised,
                RuleSet::OnBehalf { asked_at: *asked_at },
                &booking.id,
                limits,
            )?;
            plan.keep_prices(to);
            amend::move_to(lifecycle, &mut draft, plan, Some(*verification));
            draft.warnings =
                customer_checks::warnings_about_customer(lifecycle, &draft.booking, Kept::of(booking, false));
            if booking.bill.invoice.is_some() {
                deposits::set_needs_staff(&mut draft.booking, false);
            } else if booking.status == Status::PendingConfirmation {
                status::confirm(lifecycle, &mut draft, false)?;
            }
            deposits::judge_change(lifecycle, &mut draft, Actor::Customer(*verification), false, rng);
            if draft.booking.plan.start() != booking.plan.start() && booking.bill.has_stake() {
                draft.booking.bill.late_move = Some(LateMove::ByTheCustomer);
            }
        }
    }
    Ok(draft.finish(Step::Approved, reason))
}

/// Keeps the booking as it is, accepting its doubt, its conflicts and any missing prerequisite. If it has none of those, this keeps
/// the money that it waits for staff to give back.
pub(super) fn dismiss(lifecycle: &Lifecycle, booking: &Booking) -> Transition {
    let mut draft = Draft::of(booking, lifecycle.actor);
    draft.booking.doubt = None;
    draft.booking.waived |= customer_checks::check_prerequisites(lifecycle, &booking.id, &booking.plan).is_err();
    draft.booking.accepted.extend(conflicts::open(lifecycle.availability(RuleSet::Staff), booking));
    if booking.bill.waits_for_staff() && (!booking.status.is_active() || draft.booking == *booking) {
        draft.booking.bill.refund_owed = 0;
        if std::mem::take(&mut draft.booking.bill.is_undecided) {
            draft.booking.late = true;
            settling::settle(lifecycle, &mut draft, Settlement::Keep);
        }
    }
    draft.finish(Step::Dismissed, None)
}

/// Records that staff have told the customer. Doing so twice in a row changes nothing.
pub(super) fn mark_told(lifecycle: &Lifecycle, booking: &Booking) -> Transition {
    let mut draft = Draft::of(booking, lifecycle.actor);
    if booking.marked_told != Some(booking.revision()) {
        draft.booking.marked_told = Some(booking.revision() + 1);
    }
    draft.finish(Step::MarkedTold, None)
}

pub(super) fn reject(lifecycle: &Lifecycle, booking: &Booking, id: &RequestId) -> Result<Transition, Refusal> {
    waiting(booking, id)?;
    let mut draft = Draft::of(booking, lifecycle.actor);
    draft.end_request(EventKind::Rejected)?;
    Ok(draft.finish(Step::Declined, None))
}

fn waiting<'a>(booking: &'a Booking, id: &RequestId) -> Result<&'a ChangeRequest, Refusal> {
    booking.request.as_ref().filter(|request| request.id == *id).ok_or(Refusal::StaleRequest)
}
