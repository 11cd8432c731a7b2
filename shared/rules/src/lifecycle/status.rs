//! Cancelling, confirming, marking and erasing a booking.

use rand::Rng;

use super::transition::Draft;
use super::{Actor, EventKind, Grouping, Lifecycle, Step, Transition};
use crate::base::id::BookingId;
use crate::base::limits::MAX_NOTES;
use crate::base::money::Money;
use crate::base::refusal::{BadInput, Refusal};
use crate::base::status::{Payment, Status};
use crate::booking::Booking;
use crate::booking::contact::Contact;
use crate::booking::plan::Plan;
use crate::booking::request::Asks;
use crate::business::LateCancel;
use crate::scheduling::availability::RuleSet;

/// What the business records of a booking. Whatever is left out stays as it is.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mark<'a> {
    pub status: Option<Status>,
    pub payment: Option<Payment>,
    pub price: Option<Money>,
    /// What was really received. Unless `payment` says otherwise, it is captured.
    pub paid: Option<Money>,
    /// It is added to the notes.
    pub reason: Option<&'a str>,
    /// Whether a rule that staff are free of refuses a confirmation all the same.
    pub strict: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Cancellation<'a> {
    /// It is added to the notes.
    pub reason: Option<&'a str>,
    /// From staff, for the customer.
    pub message: Option<&'a str>,
    pub among: Grouping,
}

impl Lifecycle<'_, '_> {
    pub(super) fn cancel(
        &self,
        booking: &Booking,
        Cancellation { reason, message, among }: Cancellation,
        rng: &mut impl Rng,
    ) -> Result<Transition, Refusal> {
        let mut draft = Draft::of(booking, self.actor);
        draft.message = message;
        if booking.status == Status::Cancelled {
            return Ok(draft.finish(Step::Cancelled, None));
        }
        self.check_not_started(booking)?;
        // Notes that are merely full never stand in a cancellation's way.
        check_notes(&booking.customer, reason)?;
        let is_late = self.is_late(booking) && booking.status.is_active();
        if is_late && self.business.rules.late_cancel == LateCancel::Ask {
            if booking.request.as_ref().is_none_or(|request| request.asks != Asks::Cancel) {
                draft.ask(self.request(Asks::Cancel, rng), reason)?;
            }
            return Ok(draft.finish(Step::Requested, reason));
        }
        self.call_off(&mut draft)?;
        draft.booking.late = is_late;
        match self.actor {
            Actor::Customer(_) => draft.booking.customer.add_own_note(reason),
            Actor::Owner | Actor::Staff => draft.booking.customer.add_note(reason),
        }
        Ok(draft.finish(Step::Cancelled, reason).among(among))
    }

    pub(super) fn mark(&self, booking: &Booking, mark: Mark) -> Result<Transition, Refusal> {
        let (mut draft, status) = (Draft::of(booking, self.actor), mark.status.filter(|it| *it != booking.status));
        match status {
            // An assistant repeats the status to record a payment. Staff repeat it to overrule the marks of single parts.
            None if mark.status.is_some() && self.actor == Actor::Staff => draft.booking.part_marks.clear(),
            None => {}
            Some(Status::Cancelled) => self.call_off(&mut draft)?,
            Some(Status::Confirmed) => self.confirm(&mut draft, mark.strict)?,
            Some(status) => self.close(&mut draft, status)?,
        }
        draft.booking.payment = mark.payment.or(mark.paid.map(|_| Payment::Captured)).unwrap_or(booking.payment);
        draft.booking.paid = mark.paid.or(booking.paid).filter(|_| mark.payment != Some(Payment::None));
        if status.is_none() && draft.booking.payment != booking.payment {
            draft.happened(EventKind::StatusChanged);
        }
        draft.set_price(mark.price);
        let note = draft.add_note(mark.reason, draft.has_events())?;
        Ok(draft.finish(if status == Some(Status::Cancelled) { Step::Cancelled } else { Step::Marked }, note))
    }

    /// Takes away the customer, and cancels the booking if it is still to come. What was charged stays.
    pub(super) fn erase(&self, booking: &Booking, rng: &mut impl Rng) -> Result<Transition, Refusal> {
        let mut draft = Draft::of(booking, self.actor);
        draft.end_request(EventKind::Superseded)?;
        if booking.is_upcoming(self.now) {
            self.call_off(&mut draft)?;
        }
        draft.booking.customer = Contact::new(Contact::ERASED, None, rng);
        draft.booking.origin.iter_mut().for_each(String::clear);
        Ok(draft.finish(Step::Erased, None))
    }

    pub(super) fn call_off(&self, draft: &mut Draft) -> Result<(), Refusal> {
        draft.booking.status.check_change(Status::Cancelled, false)?;
        draft.end_request(EventKind::Superseded)?;
        draft.booking.status = Status::Cancelled;
        draft.happened(EventKind::Cancelled);
        Ok(())
    }

    /// Accepts a booking that waits. For staff, it also undoes any other status, if the time is still free.
    pub(super) fn confirm(&self, draft: &mut Draft, strict: bool) -> Result<(), Refusal> {
        let booking = &mut draft.booking;
        if self.actor == Actor::Staff && !booking.status.is_active() {
            self.check_customer_free(booking)?;
            self.availability(RuleSet::Staff).check_free(&booking.plan, &booking.id)?;
            booking.accepted = self.chosen(&booking.id, &booking.plan);
        } else {
            booking.status.check_change(Status::Confirmed, false)?;
        }
        // Only staff set these aside, and an unverified caller's booking has not been held to them yet.
        if self.actor == Actor::Owner {
            self.customer.check_not_barred(self.actor)?;
            self.check_prerequisites(&booking.id, &booking.plan)
                .or_else(|lacks| if booking.waived { Ok(()) } else { Err(lacks) })?;
        }
        (booking.status, booking.late, booking.keeps_seat) = (Status::Confirmed, false, false);
        // Those marks closed the visit, so it could not be open with them.
        if booking.is_marked_by_everyone() {
            booking.part_marks.clear();
        }
        draft.warnings = self.warnings(&booking.id, &booking.plan, strict)?;
        draft.happened(EventKind::StatusChanged);
        Ok(())
    }

    /// Refuses to put `booking` over another of its customer's, or on a phone that can hold no more.
    pub(super) fn check_customer_free(&self, booking: &Booking) -> Result<(), Refusal> {
        let Some(limits) = self.limits(&booking.id, &booking.customer, booking.counts_as()) else { return Ok(()) };
        limits.free_until(booking.plan.during(), true)?;
        limits.check_room()
    }

    /// As completed, a no-show or rejected.
    pub(super) fn close(&self, draft: &mut Draft, status: Status) -> Result<(), Refusal> {
        draft.booking.status.check_change(status, draft.booking.has_started(self.now))?;
        draft.end_request(EventKind::Superseded)?;
        let booking = &mut draft.booking;
        // A no-show who turns up after all may find that the seat has gone.
        let has_seat =
            booking.plan.first().seat && (booking.status.is_active() || self.has_free_seat(&booking.plan, &booking.id));
        (booking.status, booking.keeps_seat) = (status, status == Status::Completed && has_seat);
        draft.happened(EventKind::StatusChanged);
        Ok(())
    }

    pub(super) fn has_free_seat(&self, plan: &Plan, id: &BookingId) -> bool {
        plan.first().seat && self.availability(RuleSet::Staff).check_free(plan, id).is_ok()
    }
}

impl Draft<'_> {
    /// Adds the `reason` for a mark to the notes, and gives it if it did. A repeated call, which `is_news` no longer, does not
    /// repeat its note.
    pub(super) fn add_note<'r>(&mut self, reason: Option<&'r str>, is_news: bool) -> Result<Option<&'r str>, Refusal> {
        let note = reason.filter(|note| is_news || !self.booking.customer.has_note(note));
        self.booking.customer.add_note(note);
        check_notes(&self.booking.customer, note).map(|()| note)
    }
}

/// Refuses a `reason` if the notes are past their limit.
fn check_notes(customer: &Contact, reason: Option<&str>) -> Result<(), Refusal> {
    if reason.is_some() && customer.notes.chars().count() > MAX_NOTES {
        return Err(BadInput::NotesTooLong { max: MAX_NOTES }.into());
    }
    Ok(())
}
