//! The life of a booking. Each step is written once, here, and every tool and action goes through it.
//!
//! A step takes a booking, an actor and a command, and gives the booking as it then is, with the events that happened.

mod actor;
mod amend;
mod command;
mod create;
mod customer_checks;
mod decide;
mod edit;
mod mark_part;
mod status;
#[cfg(test)]
mod tests;
mod transition;
mod vouching;

pub use actor::Actor;
pub use amend::Amendment;
pub use command::Command;
pub use create::{ImportedRow, NewBooking, Source};
pub use edit::Correction;
pub use status::{Cancellation, Mark};
pub use transition::{Event, EventKind, Grouping, Step, Transition};

use chrono::{NaiveDateTime, TimeDelta};
use rand::Rng;

use crate::base::id::{BookingId, RequestId};
use crate::base::refusal::Refusal;
use crate::base::time::{Instant, minutes};
use crate::booking::conflict::Conflict;
use crate::booking::contact::Contact;
use crate::booking::diary::Diary;
use crate::booking::plan::Plan;
use crate::booking::request::{Asks, Request};
use crate::booking::verification::Verification;
use crate::booking::{Booking, By};
use crate::business::Business;
use crate::customer::CustomerState;
use crate::customer::limits::CustomerLimits;
use crate::scheduling::availability::{Availability, RuleSet};
use crate::scheduling::moving::NewServices;
use crate::scheduling::query::SlotQuery;
use crate::scheduling::{conflicts, obstacles, planner, warnings};

/// Inside the late window, this long after the first text. Later, it would be a way round that window.
const TIME_TO_DISOWN: TimeDelta = TimeDelta::hours(2);

/// A step that was refused.
#[derive(Debug)]
pub struct Refused<'b> {
    pub refusal: Refusal,
    /// What was wanted, where another time might do.
    pub wanted: Option<Box<(SlotQuery<'b>, NaiveDateTime)>>,
}

impl From<Refusal> for Refused<'_> {
    fn from(refusal: Refusal) -> Self {
        Self { refusal, wanted: None }
    }
}

/// All that a step goes by.
#[derive(Clone, Copy)]
pub struct Lifecycle<'b, 'd> {
    pub business: &'b Business,
    pub diary: &'d Diary,
    pub now: Instant,
    pub actor: Actor,
    pub customer: CustomerState<'d>,
}

impl<'b> Lifecycle<'b, '_> {
    pub fn create(&self, new: NewBooking<'b>) -> Result<Transition, Refused<'b>> {
        create::create(self, new)
    }

    pub fn apply(&self, booking: &Booking, command: Command, rng: &mut impl Rng) -> Result<Transition, Refused<'b>> {
        match command {
            Command::Amend(amendment) => amend::amend(self, booking, amendment, rng),
            Command::Cancel(cancellation) => Ok(status::cancel(self, booking, cancellation, rng)?),
            Command::Attend => Ok(vouching::attend(self, booking)?),
            Command::Disown { first_told } => Ok(vouching::disown(self, booking, first_told, rng)?),
            Command::Mark(mark) => Ok(status::mark(self, booking, mark)?),
            Command::MarkPart { staff, status, reason } => {
                Ok(mark_part::mark_part(self, booking, staff, status, reason)?)
            }
            Command::Edit(correction) => Ok(edit::edit(self, booking, correction)?),
            Command::Follow { teacher, reason, message } => Ok(amend::follow(self, booking, teacher, reason, message)?),
            Command::Approve(id) => decide::approve(self, booking, id),
            Command::Reject(id) => Ok(decide::reject(self, booking, id)?),
            Command::Dismiss => Ok(decide::dismiss(self, booking)),
            Command::Erase => Ok(status::erase(self, booking, rng)?),
        }
    }

    /// What to search for, to find the times that `booking` could move to as it is.
    pub fn query_to_move(&self, booking: &Booking) -> Result<SlotQuery<'b>, Refusal> {
        let query = SlotQuery::moving(self.business, &booking.id, &booking.plan, NewServices::default(), None)?;
        let mut query = customer_checks::admit(self, query, &booking.id, booking.waived)?;
        query.customer =
            self.limits(&booking.id, &booking.customer, self.actor.verification().unwrap_or(booking.counts_as()));
        Ok(query)
    }

    /// What to search for, to find other times for `first` and their `companions`.
    pub fn party_query(&self, first: &NewBooking<'b>, companions: usize) -> Result<SlotQuery<'b>, Refusal> {
        let mut query = customer_checks::admit(self, first.query.clone(), &first.id, false)?;
        let verification = self.actor.verification().unwrap_or(Verification::Verified);
        query.customer = self.limits(&first.id, &first.customer, verification);
        query.companions = companions;
        Ok(query)
    }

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

    pub fn may_disown(&self, booking: &Booking, first_told: Instant) -> bool {
        booking.counts_as() == Verification::Unverified
            && booking.is_upcoming(self.now)
            && (!self.is_late(booking) || self.now - first_told <= TIME_TO_DISOWN)
    }

    fn availability(&self, terms: RuleSet) -> Availability<'_> {
        Availability { business: self.business, diary: self.diary, now: self.now, terms }
    }

    /// `None` for someone with no phone, who cannot be told from a namesake.
    fn limits(&self, id: &BookingId, contact: &Contact, verification: Verification) -> Option<CustomerLimits> {
        contact.phone.as_ref().map(|_| CustomerLimits::new(&contact.name, verification, self.customer.active, Some(id)))
    }

    /// The best way of doing `query` at `wall`, for the booking `id` and its `customer`.
    fn plan_at(
        &self,
        mut query: SlotQuery<'b>,
        wall: NaiveDateTime,
        terms: RuleSet,
        id: &BookingId,
        customer: Option<CustomerLimits>,
    ) -> Result<Plan, Refused<'b>> {
        query.own = Some(id.clone());
        query.customer = customer;
        planner::plan(self.availability(terms), &query, wall).map_err(|refusal| {
            let wanted = (!matches!(refusal, Refusal::UpcomingLimit { .. })).then(|| Box::new((query, wall)));
            Refused { refusal, wanted }
        })
    }

    /// The conflicts that staff choose by putting the booking `id` where `plan` says.
    fn accepted_conflicts(&self, id: &BookingId, plan: &Plan) -> Vec<Conflict> {
        let is_chosen = self.actor == Actor::Staff && plan.start() > self.now;
        let conflicts = if is_chosen { conflicts::all(self.availability(RuleSet::Staff), id, plan) } else { vec![] };
        conflicts.into_iter().filter(Conflict::is_about_the_time).collect()
    }

    /// The rules that staff set aside by putting the booking `id` where `plan` says.
    fn warnings(&self, id: &BookingId, plan: &Plan, strict: bool) -> Result<Vec<Refusal>, Refusal> {
        if self.actor != Actor::Staff {
            return Ok(vec![]);
        }
        unless_strict(
            [
                warnings::for_plan(self.availability(RuleSet::Staff), plan),
                customer_checks::warnings_about_customer(self, id, plan),
            ]
            .concat(),
            strict,
        )
    }

    fn check_not_started(&self, booking: &Booking) -> Result<(), Refusal> {
        if self.actor.by() == By::Customer && booking.has_started(self.now) {
            Err(Refusal::AlreadyStarted)
        } else {
            Ok(())
        }
    }

    fn request(&self, asks: Asks, rng: &mut impl Rng) -> Request {
        Request { id: RequestId::random(rng), asked_at: self.now, asks }
    }

    fn has_free_seat(&self, plan: &Plan, id: &BookingId) -> bool {
        plan.first().seat && obstacles::check_free(self.availability(RuleSet::Staff), plan, id).is_ok()
    }
}

/// If staff asked to be `strict`, warnings are a refusal.
fn unless_strict(warnings: Vec<Refusal>, strict: bool) -> Result<Vec<Refusal>, Refusal> {
    if strict && !warnings.is_empty() { Err(Refusal::Strict { rules: warnings }) } else { Ok(warnings) }
}
