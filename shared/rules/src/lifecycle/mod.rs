//! The life of a booking. Each step is written once, in this folder, and every tool and action goes through it.
//!
//! [`Lifecycle::create`] makes a booking, and [`Lifecycle::apply`] applies a [`Command`] to one. Both return a
//! [`Transition`]: the booking as it then is, with the events that happened. Each step is a function in one of the
//! modules below. What several steps share is a method of [`Lifecycle`].

mod actor;
mod amend;
mod command;
mod create;
mod credits;
mod customer_checks;
mod decide;
mod deposits;
mod edit;
mod link;
mod mark_part;
mod payments;
mod refunds;
mod rename;
mod settling;
mod stated_payments;
mod status;
#[cfg(test)]
mod tests;
mod transition;
mod vouching;

pub use actor::Actor;
pub use amend::Amendment;
pub use command::Command;
pub use create::{ImportedRow, NewBooking, Source};
pub use deposits::Invoicing;
pub use edit::Correction;
pub use payments::{CardPayment, Paying};
pub use refunds::{RefundNews, Refunding};
pub use rename::NewName;
pub use settling::Whose;
pub use status::{Cancellation, Mark};
pub use transition::{Event, EventKind, Grouping, Step, Transition};

use chrono::NaiveDateTime;
use rand::Rng;

use self::customer_checks::Kept;
use crate::base::id::{BookingId, PlaceId, RequestId};
use crate::base::refusal::Refusal;
use crate::base::time::{Instant, minute_of};
use crate::booking::conflict::Conflict;
use crate::booking::contact::Contact;
use crate::booking::diary::Diary;
use crate::booking::plan::Plan;
use crate::booking::request::{Asks, ChangeRequest};
use crate::booking::verification::Verification;
use crate::booking::{Booking, By};
use crate::business::Business;
use crate::customer::CustomerState;
use crate::customer::limits::CustomerLimits;
use crate::scheduling::availability::{Availability, RuleSet};
use crate::scheduling::moving::NewServices;
use crate::scheduling::query::SlotQuery;
use crate::scheduling::{conflicts, obstacles, planner, search, warnings};

/// A step that was refused.
#[derive(Debug)]
pub struct Refused<'b> {
    pub refusal: Refusal,
    /// The query and time that were refused, if it is worth offering alternatives.
    pub wanted: Option<Box<(SlotQuery<'b>, NaiveDateTime)>>,
}

impl From<Refusal> for Refused<'_> {
    fn from(refusal: Refusal) -> Self {
        Self { refusal, wanted: None }
    }
}

/// Everything that a step depends on, apart from the booking itself.
#[derive(Clone, Copy)]
pub struct Lifecycle<'b, 'd> {
    pub business: &'b Business,
    pub diary: &'d Diary,
    pub now: Instant,
    pub actor: Actor,
    /// Who takes the step, as the log names them.
    pub author: &'d str,
    pub customer: CustomerState<'d>,
    /// Whether the booking's series has a later date that can take over its deposit.
    pub has_next_date: bool,
}

impl<'b> Lifecycle<'b, '_> {
    /// Makes a booking. Fails with the first scheduling rule that the actor is held to and that it breaks.
    pub fn create(&self, new: NewBooking<'b>) -> Result<Transition, Refused<'b>> {
        create::create(self, new)
    }

    /// Applies `command` to `booking`. If the booking is already as asked, the transition has no step.
    pub fn apply(&self, booking: &Booking, command: Command, rng: &mut impl Rng) -> Result<Transition, Refused<'b>> {
        match command {
            Command::Amend(amendment) => amend::amend(self, booking, amendment, rng),
            Command::Cancel(cancellation) => Ok(status::cancel(self, booking, cancellation, rng)?),
            Command::Attend => Ok(vouching::attend(self, booking)?),
            Command::Disown { first_texted_at } => Ok(vouching::disown(self, booking, first_texted_at, rng)?),
            Command::Mark(mark) => Ok(status::mark(self, booking, mark)?),
            Command::MarkPart { staff, status, reason } => {
                Ok(mark_part::mark_part(self, booking, staff, status, reason)?)
            }
            Command::Edit(correction) => Ok(edit::edit(self, booking, correction)?),
            Command::Follow { teacher, reason, message } => Ok(amend::follow(self, booking, teacher, reason, message)?),
            Command::Approve(id) => decide::approve(self, booking, id, rng),
            Command::Reject(id) => Ok(decide::reject(self, booking, id)?),
            Command::Dismiss => Ok(decide::dismiss(self, booking)),
            Command::MarkTold => Ok(decide::mark_told(self, booking)),
            Command::Link(customer) => Ok(link::link(self, booking, customer)),
            Command::Pay(paying) => Ok(payments::pay(self, booking, paying)?),
            Command::Refund(refunding) => Ok(refunds::refund(self, booking, refunding)?),
            Command::Receive(card) => Ok(payments::receive(self, booking, card)),
            Command::Release => Ok(payments::release(self, booking)),
            Command::Lapse { to_staff, grouping } => Ok(settling::lapse(self, booking, to_staff, grouping)?),
            Command::Inherit(passed) => Ok(settling::inherit(self, booking, passed)),
            Command::FollowRefund { key, news } => Ok(refunds::follow(self, booking, key, news)),
            Command::Erase => Ok(status::erase(self, booking, rng)?),
        }
    }

    /// The query for the times that `booking` could move to, with the same services. Its staff stay, unless `staff` names
    /// another.
    pub fn query_to_move(&self, booking: &Booking, staff: Option<&str>) -> Result<SlotQuery<'b>, Refusal> {
        let query = SlotQuery::moving(self.business, &booking.id, &booking.plan, NewServices::default(), staff, None)?;
        let mut query = customer_checks::admit(self, query, &booking.id, Kept::of(booking, false))?;
        query.customer =
            self.limits(&booking.id, &booking.customer, self.actor.verification().unwrap_or(booking.counts_as()));
        Ok(query)
    }

    /// The query for other times that have room for `first` and that many `companions`.
    pub fn party_query(&self, first: &NewBooking<'b>, companions: usize) -> Result<SlotQuery<'b>, Refusal> {
        let mut query = customer_checks::admit(self, first.query.clone(), &first.id, Kept::default())?;
        let verification = self.actor.verification().unwrap_or(Verification::Verified);
        query.customer = self.limits(&first.id, &first.customer, verification);
        query.companions = companions;
        Ok(query)
    }

    /// A place that has room for `first` and that many `companions` at her time, and by preference the one that she was shown.
    pub fn place_for_party(&self, first: &NewBooking<'b>, companions: usize) -> Option<PlaceId> {
        let query = self.party_query(first, companions).ok().filter(|_| self.business.places.len() > 1)?;
        let then = minute_of(first.wall)..=minute_of(first.wall);
        let slots = search::slots(self.availability(self.actor.rule_set()), &query, first.wall.date(), &then).ok()?;
        let shown =
            if let Source::Single { shown: Some(plan), .. } = &first.source { plan.place.as_ref() } else { None };
        slots.into_iter().filter_map(|slot| slot.place).min_by_key(|place| shown.is_none_or(|shown| shown.id != *place))
    }

    /// Whether a change by this actor is late: they are a customer, and the booking is in its late window. An unpaid hold is not
    /// yet a promise, so no change to it is late.
    pub fn is_late(&self, booking: &Booking) -> bool {
        self.actor.by() == By::Customer
            && booking.is_in_late_window(self.business, self.now)
            && !booking.bill.is_an_unpaid_hold()
    }

    /// Whether the holder of the number may cancel this unverified booking at once, by saying that it is not theirs.
    pub fn may_disown(&self, booking: &Booking, first_texted_at: Instant) -> bool {
        booking.rests_on_a_strangers_word(self.now)
            && (!self.is_late(booking) || self.now <= vouching::last_moment_to_disown(self.business, first_texted_at))
    }

    fn availability(&self, rule_set: RuleSet) -> Availability<'_> {
        Availability { business: self.business, diary: self.diary, now: self.now, rule_set }
    }

    /// The limits on the booking `id`. Returns `None` for a customer with no phone, who cannot be told from a namesake.
    fn limits(&self, id: &BookingId, contact: &Contact, verification: Verification) -> Option<CustomerLimits> {
        contact.phone.as_ref()?;
        let limits =
            CustomerLimits::new(contact.id.as_ref(), &contact.name, verification, self.customer.active, Some(id));
        Some(if self.customer.is_by_proxy { limits.for_a_proxy() } else { limits })
    }

    /// Makes the best plan for `query` at `wall`, for the booking `id` and its `customer`.
    fn plan_at(
        &self,
        mut query: SlotQuery<'b>,
        wall: NaiveDateTime,
        rule_set: RuleSet,
        id: &BookingId,
        customer: Option<CustomerLimits>,
    ) -> Result<Plan, Refused<'b>> {
        query.own = Some(id.clone());
        query.customer = customer;
        planner::plan(self.availability(rule_set), &query, wall).map_err(|refusal| {
            let wanted = (!matches!(refusal, Refusal::UpcomingLimit { .. })).then(|| Box::new((query, wall)));
            Refused { refusal, wanted }
        })
    }

    /// The conflicts that staff accept by giving the booking `id` this `plan`, such as being outside the hours. Other
    /// actors accept none.
    fn accepted_conflicts(&self, id: &BookingId, plan: &Plan) -> Vec<Conflict> {
        let is_chosen = self.actor == Actor::Staff && plan.start() > self.now;
        let conflicts = if is_chosen { conflicts::all(self.availability(RuleSet::Staff), id, plan) } else { vec![] };
        conflicts.into_iter().filter(Conflict::is_about_the_time).collect()
    }

    /// The rules that staff set aside by giving `booking` its plan. If they asked to be `strict`, any such rule is a refusal.
    fn warnings(&self, booking: &Booking, kept: Kept, strict: bool) -> Result<Vec<Refusal>, Refusal> {
        if self.actor != Actor::Staff {
            return Ok(vec![]);
        }
        let of_the_time = warnings::for_plan(self.availability(RuleSet::Staff), &booking.plan);
        unless_strict([of_the_time, customer_checks::warnings_about_customer(self, booking, kept)].concat(), strict)
    }

    fn check_not_started(&self, booking: &Booking) -> Result<(), Refusal> {
        if self.actor.by() == By::Customer && booking.has_started(self.now) {
            Err(Refusal::AlreadyStarted)
        } else {
            Ok(())
        }
    }

    fn request(&self, asks: Asks, rng: &mut impl Rng) -> ChangeRequest {
        ChangeRequest { id: RequestId::random(rng), asked_at: self.now, asks }
    }

    fn has_free_seat(&self, plan: &Plan, id: &BookingId) -> bool {
        plan.first().seat && obstacles::check_free(self.availability(RuleSet::Staff), plan, id).is_ok()
    }
}

/// Returns `warnings` or, if staff asked to be `strict` and there are any, refuses with them.
fn unless_strict(warnings: Vec<Refusal>, strict: bool) -> Result<Vec<Refusal>, Refusal> {
    if strict && !warnings.is_empty() { Err(Refusal::Strict { rules: warnings }) } else { Ok(warnings) }
}
