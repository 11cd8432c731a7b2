//! Moving, cancelling and marking a booking, and when that must wait for staff.

use chrono::{NaiveDateTime, TimeDelta};
use rand::Rng;

use crate::base::id::RequestId;
use crate::base::limits::MOST_NOTES;
use crate::base::refusal::Refusal;
use crate::base::status::{Payment, Status};
use crate::base::time::{Instant, Zone};
use crate::booking::Booking;
use crate::booking::contact::Contact;
use crate::booking::plan::Plan;
use crate::booking::request::{Asks, Request};
use crate::booking::verification::Verification;
use crate::business::Rules;
use crate::scheduling::query::SlotQuery;

impl Booking {
    /// Whether a customer's change comes so close to the appointment that staff must agree to it.
    pub fn is_late_to_change(&self, rules: &Rules, now: Instant) -> bool {
        self.plan.start() - now < TimeDelta::hours(rules.free_change_hours.into())
    }

    pub fn check_active(&self) -> Result<(), Refusal> {
        if self.status.is_active() { Ok(()) } else { Err(Refusal::NoLongerActive(self.status)) }
    }

    pub fn check_not_started(&self, now: Instant) -> Result<(), Refusal> {
        if self.has_started(now) { Err(Refusal::AlreadyStarted) } else { Ok(()) }
    }

    /// Whether the booking is already where a move would put it.
    pub fn is_at(&self, query: &SlotQuery, wall: NaiveDateTime, zone: &Zone) -> bool {
        self.plan.promised == wall && zone.wall(self.plan.start()) == wall && query.admits(&self.plan)
    }

    /// The waiting request, if it is for this very move.
    pub fn request_to_move(&self, query: &SlotQuery, wall: NaiveDateTime) -> Option<&Request> {
        let same = |to: &Plan| to.promised == wall && query.admits(to);
        self.request.as_ref().filter(|request| matches!(&request.asks, Asks::Reschedule { to, .. } if same(to)))
    }

    /// The booking as it is, with a request that replaces any other.
    pub fn asking(&self, id: RequestId, asks: Asks, reason: Option<&str>, now: Instant) -> Self {
        let mut booking = self.revised();
        booking.request = Some(Request { id, asked_at: now, asks });
        booking.customer.request_reason = reason.map(String::from);
        booking
    }

    pub fn moved(&self, plan: Plan, now: Instant) -> Self {
        Self { plan, moved_at: Some(now), ..self.revised() }
    }

    /// Moved at the customer's wish. A service that needs confirmation needs it again.
    pub fn rescheduled(&self, query: &SlotQuery, plan: Plan, verification: Verification, now: Instant) -> Self {
        let status = if query.needs_confirmation() { Status::PendingConfirmation } else { self.status };
        Self { verification: self.verification.moved_by(verification), status, ..self.moved(plan, now) }
    }

    /// Fails unless the booking is active.
    pub fn cancelled(&self, reason: Option<&str>) -> Result<Self, Refusal> {
        self.status.check_change(Status::Cancelled, false)?;
        let mut booking = Self { status: Status::Cancelled, ..self.revised() };
        booking.customer.add_note(reason);
        Ok(booking)
    }

    /// With a new status, payment status or note, or `None` if it has them already.
    pub fn marked(
        &self,
        status: Status,
        payment: Payment,
        note: Option<&str>,
        now: Instant,
    ) -> Result<Option<Self>, Refusal> {
        self.status.check_change(status, self.has_started(now))?;
        let mut booking = Self { status, payment, ..self.revised() };
        if (status, payment) == (self.status, self.payment) {
            if note.is_none_or(|note| self.customer.has_note(note)) {
                return Ok(None);
            }
            // A note alone changes nothing that a waiting request is about.
            booking = Self { changes: booking.changes, ..self.clone() };
        }
        booking.customer.add_note(note);
        if note.is_some() && booking.customer.notes.chars().count() > MOST_NOTES {
            let message = format!("The notes would pass {MOST_NOTES} characters. Leave \"reason\" out.");
            return Err(Refusal::BadInput(message));
        }
        Ok(Some(booking))
    }

    /// Without the customer, and cancelled if it is still to come. What was charged stays.
    pub fn erased(&self, now: Instant, rng: &mut impl Rng) -> Self {
        let status = if self.is_upcoming(now) { Status::Cancelled } else { self.status };
        Self { status, customer: Contact::new(Contact::ERASED, None, rng), ..self.revised() }
    }
}
