//! What a customer's standing means for a booking: a refusal, a warning for staff or, where the caller is unverified and
//! must learn nothing, something for staff to look at.

use super::{Actor, Lifecycle};
use crate::base::id::BookingId;
use crate::base::refusal::Refusal;
use crate::booking::plan::Plan;
use crate::booking::verification::{Doubt, Verification};
use crate::customer::CustomerState;
use crate::customer::limits::CustomerLimits;
use crate::customer::prerequisites::{self, Prerequisites};
use crate::scheduling::query::SlotQuery;

const STRANGER: Actor = Actor::Customer(Verification::Unverified);

impl<'b> Lifecycle<'b, '_> {
    /// Refuses a barred number, and holds `query` to what its services need first, unless staff have `waived` that.
    pub(super) fn admit(
        &self,
        mut query: SlotQuery<'b>,
        id: &BookingId,
        waived: bool,
    ) -> Result<SlotQuery<'b>, Refusal> {
        self.customer.check_not_barred(self.actor)?;
        if ![Actor::Staff, STRANGER].contains(&self.actor) && !waived {
            let services = query.legs().iter().map(|leg| &leg.service.id);
            query.prerequisites = Prerequisites::of(self.business, services, id, self.customer.record, self.now);
        }
        Ok(query)
    }

    /// Whether the business has yet to accept what this actor books.
    pub(super) fn must_wait(&self, query: &SlotQuery) -> bool {
        self.actor != Actor::Staff
            && (query.needs_confirmation() || (self.actor == STRANGER && query.has_prerequisites()))
    }

    /// Why staff should look at `plan`, if an unverified caller wants it.
    pub(super) fn doubt(&self, limits: Option<&CustomerLimits>, plan: &Plan) -> Option<Doubt> {
        let limits = limits.filter(|_| self.actor == STRANGER)?;
        self.customer
            .is_barred
            .then_some(Doubt::Barred)
            .or_else(|| limits.doubt(self.business, plan.during(), self.now))
    }

    pub(super) fn check_prerequisites(&self, id: &BookingId, plan: &Plan) -> Result<(), Refusal> {
        prerequisites::check_plan(self.business, plan, id, self.customer.record, self.now)
    }

    /// What staff set aside by booking `plan` for this customer.
    pub(super) fn against_the_customer(&self, id: &BookingId, plan: &Plan) -> Vec<Refusal> {
        let barred = self.customer.is_barred.then_some(Refusal::Barred);
        barred.into_iter().chain(self.check_prerequisites(id, plan).err()).collect()
    }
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
