//! The life of a booking. Each step is written once, here, and every tool and action goes through it.
//!
//! A step takes a booking, an actor and a command, and gives the booking as it then is, with the events that happened.

mod actor;
mod amend;
mod create;
mod edit;
mod part;
mod request;
mod standing;
mod status;
#[cfg(test)]
mod tests;
mod transition;
mod vouching;

pub use actor::Actor;
pub use amend::Amendment;
pub use create::{ImportedRow, NewBooking, Source};
pub use edit::Correction;
pub use status::{Cancellation, Mark};
pub use transition::{Event, EventKind, Grouping, Step, Transition};

use chrono::{NaiveDate, NaiveDateTime};
use rand::Rng;

use crate::base::id::{BookingId, RequestId, StaffId};
use crate::base::refusal::Refusal;
use crate::base::status::Status;
use crate::base::time::Instant;
use crate::booking::Booking;
use crate::booking::conflict::Conflict;
use crate::booking::contact::Contact;
use crate::booking::diary::Diary;
use crate::booking::plan::Plan;
use crate::booking::request::Asks;
use crate::booking::verification::Verification;
use crate::business::{Business, Staff};
use crate::customer::CustomerState;
use crate::customer::identity::CustomerIdentity;
use crate::customer::limits::CustomerLimits;
use crate::scheduling::availability::{Availability, RuleSet};
use crate::scheduling::query::SlotQuery;

/// What is asked of a booking that exists.
#[derive(Clone, Copy, Debug)]
pub enum Command<'a> {
    /// To its own time, this withdraws a request.
    Amend(Amendment<'a>),
    Cancel(Cancellation<'a>),
    /// The customer says that they will be there.
    Attend,
    /// Whoever has the number says that they did not book it. They were `first_told` of it then.
    Disown {
        first_told: Instant,
    },
    Mark(Mark<'a>),
    /// A professional marks her own part of a visit that she shares. `Confirmed` takes her mark back.
    MarkPart {
        staff: &'a StaffId,
        status: Status,
        reason: Option<&'a str>,
    },
    Edit(Correction<'a>),
    /// A pupil goes with their session to its new teacher, whose time the session already holds.
    Follow {
        teacher: &'a Staff,
        reason: Option<&'a str>,
        message: Option<&'a str>,
    },
    Approve(&'a RequestId),
    Reject(&'a RequestId),
    /// Staff have looked at a booking that is doubtful or in conflict, and keep it.
    Dismiss,
    Erase,
}

impl Command<'_> {
    /// Whose standing the step goes by.
    pub fn person(&self, booking: &Booking) -> Option<CustomerIdentity> {
        match self {
            Self::Edit(correction) => CustomerIdentity::of(&correction.of(&booking.customer)),
            _ => CustomerIdentity::of(&booking.customer),
        }
    }

    /// The date whose diary the step goes by, if any.
    pub fn date(&self, booking: &Booking, business: &Business) -> Option<NaiveDate> {
        match (self, booking.request.as_ref().map(|request| &request.asks)) {
            (Self::Amend(amendment), _) => Some(amendment.date(booking)),
            (Self::Approve(_), Some(Asks::Reschedule { to, .. })) => Some(to.promised.date()),
            (Self::Dismiss | Self::Edit(_) | Self::MarkPart { .. }, _) => {
                Some(business.zone.date(booking.plan.start()))
            }
            (Self::Mark(mark), _) if mark.status.is_some_and(|status| status != booking.status) => {
                Some(business.zone.date(booking.plan.start()))
            }
            _ => None,
        }
    }
}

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
    pub fn apply(&self, booking: &Booking, command: Command, rng: &mut impl Rng) -> Result<Transition, Refused<'b>> {
        match command {
            Command::Amend(amendment) => self.amend(booking, amendment, rng),
            Command::Cancel(cancellation) => Ok(self.cancel(booking, cancellation, rng)?),
            Command::Attend => Ok(self.attend(booking)?),
            Command::Disown { first_told } => Ok(self.disown(booking, first_told, rng)?),
            Command::Mark(mark) => Ok(self.mark(booking, mark)?),
            Command::MarkPart { staff, status, reason } => Ok(self.mark_part(booking, staff, status, reason)?),
            Command::Edit(correction) => Ok(self.edit(booking, correction)?),
            Command::Follow { teacher, reason, message } => Ok(self.follow(booking, teacher, reason, message)?),
            Command::Approve(id) => self.approve(booking, id),
            Command::Reject(id) => Ok(self.reject(booking, id)?),
            Command::Dismiss => Ok(self.dismiss(booking)),
            Command::Erase => Ok(self.erase(booking, rng)?),
        }
    }

    fn availability(&self, terms: RuleSet) -> Availability<'_> {
        Availability { business: self.business, diary: self.diary, now: self.now, terms }
    }

    /// `None` for someone with no phone, who cannot be told from a namesake.
    fn limits(&self, id: &BookingId, contact: &Contact, verification: Verification) -> Option<CustomerLimits> {
        contact.phone.as_ref().map(|_| CustomerLimits::new(&contact.name, verification, self.customer.active, Some(id)))
    }

    /// The best way of doing `query` at `wall`, for the booking `id` and its `customer`.
    fn place(
        &self,
        mut query: SlotQuery<'b>,
        wall: NaiveDateTime,
        terms: RuleSet,
        id: &BookingId,
        customer: Option<CustomerLimits>,
    ) -> Result<Plan, Refused<'b>> {
        (query.own, query.customer) = (Some(id.clone()), customer);
        self.availability(terms).plan(&query, wall).map_err(|refusal| {
            let wanted = (!matches!(refusal, Refusal::UpcomingLimit { .. })).then(|| Box::new((query, wall)));
            Refused { refusal, wanted }
        })
    }

    /// The conflicts that staff choose by putting the booking `id` where `plan` says.
    fn chosen(&self, id: &BookingId, plan: &Plan) -> Vec<Conflict> {
        let is_chosen = self.actor == Actor::Staff && plan.start() > self.now;
        let conflicts = if is_chosen { self.availability(RuleSet::Staff).conflicts(id, plan) } else { vec![] };
        conflicts.into_iter().filter(Conflict::is_about_the_time).collect()
    }

    /// The rules that staff set aside by putting the booking `id` where `plan` says.
    fn warnings(&self, id: &BookingId, plan: &Plan, strict: bool) -> Result<Vec<Refusal>, Refusal> {
        if self.actor != Actor::Staff {
            return Ok(vec![]);
        }
        unless_strict(
            [self.availability(RuleSet::Staff).warnings(plan), self.against_the_customer(id, plan)].concat(),
            strict,
        )
    }
}

/// If staff asked to be `strict`, warnings are a refusal.
fn unless_strict(warnings: Vec<Refusal>, strict: bool) -> Result<Vec<Refusal>, Refusal> {
    if strict && !warnings.is_empty() { Err(Refusal::Strict { rules: warnings }) } else { Ok(warnings) }
}
