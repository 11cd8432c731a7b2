//! When a customer's change must wait for staff, and what they then decide.

use chrono::TimeDelta;
use rand::Rng;

use super::transition::Draft;
use super::{EventKind, Lifecycle, Refused, Step, Transition};
use crate::base::id::RequestId;
use crate::base::refusal::Refusal;
use crate::base::status::Status;
use crate::base::time::minutes;
use crate::booking::request::{Asks, Request};
use crate::booking::{Booking, By};
use crate::scheduling::availability::RuleSet;
use crate::scheduling::moving::NewServices;
use crate::scheduling::query::SlotQuery;

impl<'b> Lifecycle<'b, '_> {
    /// Whether this is a customer, and so close to the appointment that a change is late.
    pub fn is_late(&self, booking: &Booking) -> bool {
        let rules = &self.business.rules;
        // An imported booking was made earlier than its record was.
        let is_in_grace = rules.grace_minutes > 0
            && booking.origin.is_none()
            && self.now - booking.created_at <= minutes(rules.grace_minutes);
        let is_close = booking.plan.start() - self.now < TimeDelta::hours(rules.free_change_hours.into());
        self.actor.by() == By::Customer && is_close && !is_in_grace
    }

    pub(super) fn check_not_started(&self, booking: &Booking) -> Result<(), Refusal> {
        if self.actor.by() == By::Customer && booking.has_started(self.now) {
            Err(Refusal::AlreadyStarted)
        } else {
            Ok(())
        }
    }

    pub(super) fn request(&self, asks: Asks, rng: &mut impl Rng) -> Request {
        Request { id: RequestId::random(rng), asked_at: self.now, asks }
    }

    /// Every rule runs again. Agreeing to a move is the only yes that it needs.
    pub(super) fn approve(&self, booking: &Booking, id: &RequestId) -> Result<Transition, Refused<'b>> {
        let Request { asked_at, asks, .. } = waiting(booking, id)?;
        let (mut draft, reason) = (Draft::of(booking, self.actor), booking.customer.request_reason.as_deref());
        draft.end_request(EventKind::Approved)?;
        match asks {
            Asks::Cancel => {
                self.call_off(&mut draft)?;
                draft.booking.customer.add_own_note(reason);
            }
            Asks::Reschedule { to, verification } => {
                let mut query = SlotQuery::moving(self.business, &booking.id, to, NewServices::default(), None)?;
                query.keeps_start = Some(booking.plan.promised);
                let limits = self.limits(&booking.id, &booking.customer, *verification);
                let mut plan =
                    self.place(query, to.promised, RuleSet::OnBehalf { asked_at: *asked_at }, &booking.id, limits)?;
                plan.keep_prices(to);
                draft.warnings = self.against_the_customer(&booking.id, &plan);
                self.move_to(&mut draft, plan, Some(*verification));
                if booking.status == Status::PendingConfirmation {
                    self.confirm(&mut draft, false)?;
                }
            }
        }
        Ok(draft.finish(Step::Approved, reason))
    }

    pub(super) fn dismiss(&self, booking: &Booking) -> Transition {
        let mut draft = Draft::of(booking, self.actor);
        draft.booking.doubt = None;
        draft.booking.waived |= self.check_prerequisites(&booking.id, &booking.plan).is_err();
        draft.booking.accepted.extend(self.availability(RuleSet::Staff).open_conflicts(booking));
        draft.finish(Step::Dismissed, None)
    }

    pub(super) fn reject(&self, booking: &Booking, id: &RequestId) -> Result<Transition, Refusal> {
        waiting(booking, id)?;
        let mut draft = Draft::of(booking, self.actor);
        draft.end_request(EventKind::Rejected)?;
        Ok(draft.finish(Step::Declined, None))
    }
}

fn waiting<'a>(booking: &'a Booking, id: &RequestId) -> Result<&'a Request, Refusal> {
    booking.request.as_ref().filter(|request| request.id == *id).ok_or(Refusal::StaleRequest)
}
