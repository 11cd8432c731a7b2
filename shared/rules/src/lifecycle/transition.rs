//! The result of a step, and the draft from which a step builds it.

use serde::{Deserialize, Serialize};

use super::Actor;
use crate::base::limits::MAX_NOTES;
use crate::base::money::Money;
use crate::base::refusal::{BadInput, Refusal};
use crate::base::status::Status;
use crate::booking::bill::PassedDeposit;
use crate::booking::contact::Contact;
use crate::booking::request::{Asks, ChangeRequest};
use crate::booking::{Booking, By};

/// What a step did to its booking, as the log names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Booked,
    Imported,
    Rescheduled,
    Cancelled,
    Marked,
    PartMarked,
    Edited,
    Requested,
    Withdrawn,
    Approved,
    Declined,
    Dismissed,
    MarkedTold,
    Attending,
    Linked,
    Paid,
    Refunded,
    Released,
    Lapsed,
    Overdue,
    DepositPassed,
    RefundFollowed,
    RefundFailed,
    Erased,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EventKind {
    Created,
    Rescheduled,
    Cancelled,
    /// The booking's status or its payment status changed.
    StatusChanged,
    Requested,
    // The four ways in which a request ends.
    Approved,
    Rejected,
    Withdrawn,
    Superseded,
}

impl EventKind {
    pub fn ends_a_request(self) -> bool {
        matches!(self, Self::Approved | Self::Rejected | Self::Withdrawn | Self::Superseded)
    }
}

/// Something that happened to a booking. It holds nothing personal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    pub kind: EventKind,
    /// The request that was made, ended or carried out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub request: Option<ChangeRequest>,
    #[serde(rename = "among", default, skip_serializing_if = "Grouping::is_alone")]
    pub grouping: Grouping,
}

/// Whether the same call made the same change to other bookings. This lets a party's or a series' events share one webhook's words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Grouping {
    #[default]
    Alone,
    FirstOfParty,
    FirstOfSeries,
    /// The change applies to everyone concerned, such as a session's pupils, and so also to the rest of any party.
    All,
    /// Staff are clearing a flood of unverified bookings.
    Flood,
    /// A later booking of a party or series. The words about the first one cover it.
    Further,
}

impl Grouping {
    fn is_alone(&self) -> bool {
        *self == Self::Alone
    }
}

/// A booking as a step left it. Only the lifecycle can make one, and the store takes a booking in no other form.
#[derive(Clone, Debug)]
pub struct Transition {
    booking: Booking,
    step: Option<Step>,
    by: By,
    events: Vec<Event>,
    warnings: Vec<Refusal>,
    passed: Option<PassedDeposit>,
}

impl Transition {
    pub(super) fn creating(mut booking: Booking, step: Step, actor: Actor, warnings: Vec<Refusal>) -> Self {
        booking.waived |= waives(&warnings);
        // An import only records what happened elsewhere, so it has no event.
        let created = (step == Step::Booked).then_some(Event {
            kind: EventKind::Created,
            request: None,
            grouping: Grouping::Alone,
        });
        Self { booking, step: Some(step), by: actor.by(), events: Vec::from_iter(created), warnings, passed: None }
    }

    pub(super) fn with_grouping(mut self, grouping: Grouping) -> Self {
        for event in &mut self.events {
            event.grouping = grouping;
        }
        self
    }

    pub(super) fn at_revision_of(mut self, before: &Booking) -> Self {
        self.booking.changes = before.changes;
        self
    }

    pub(super) fn made_by(self, by: By) -> Self {
        Self { by, ..self }
    }

    /// The deposit that the same transaction must give to the next date of the booking's series.
    pub fn passed_deposit(&self) -> Option<&PassedDeposit> {
        self.passed.as_ref()
    }

    pub fn booking(&self) -> &Booking {
        &self.booking
    }

    /// What was done. `None` if the booking was already as asked.
    pub fn step(&self) -> Option<Step> {
        self.step
    }

    pub fn by(&self) -> By {
        self.by
    }

    /// The events, in the order in which they happened.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// The rules that staff set aside.
    pub fn warnings(&self) -> &[Refusal] {
        &self.warnings
    }
}

/// Whether the warnings include a missing prerequisite. Staff who go ahead despite one have waived it, and are not
/// asked again.
fn waives(warnings: &[Refusal]) -> bool {
    warnings.iter().any(|warning| matches!(warning, Refusal::NeedsFirst { .. }))
}

/// A step in progress: a copy of the booking that is being changed, and the events so far.
pub(super) struct Draft<'a> {
    pub before: &'a Booking,
    actor: Actor,
    events: Vec<Event>,
    pub booking: Booking,
    pub warnings: Vec<Refusal>,
    /// What staff want the customer to be told.
    pub message: Option<&'a str>,
    pub passed: Option<PassedDeposit>,
}

impl<'a> Draft<'a> {
    pub fn of(before: &'a Booking, actor: Actor) -> Self {
        Self { before, actor, events: vec![], booking: before.clone(), warnings: vec![], message: None, passed: None }
    }

    pub fn has_events(&self) -> bool {
        !self.events.is_empty()
    }

    pub fn has_event(&self, kind: EventKind) -> bool {
        self.events.iter().any(|event| event.kind == kind)
    }

    /// States an event if the payment status has changed, or the wait for a deposit has ended, and no other event says so.
    pub fn note_payment_status(&mut self) {
        let state = |booking: &Booking| {
            (
                booking.bill.status(),
                booking.bill.open_invoice().is_some(),
                booking.status,
                booking.bill.waits_for_staff(),
            )
        };
        let is_said = self.has_event(EventKind::StatusChanged) || self.has_event(EventKind::Cancelled);
        if state(&self.booking) != state(self.before) && !is_said {
            self.happened(EventKind::StatusChanged);
        }
    }

    /// States an event. If it follows an approval, it carries the request that was approved.
    pub fn happened(&mut self, kind: EventKind) {
        let approved = self.events.iter().find(|event| event.kind == EventKind::Approved);
        self.events.push(Event {
            kind,
            request: approved.and_then(|event| event.request.clone()),
            grouping: Grouping::Alone,
        });
    }

    /// Makes `request` the booking's waiting request, superseding any other.
    pub fn ask(&mut self, request: ChangeRequest, reason: Option<&str>) -> Result<(), Refusal> {
        self.end_request(EventKind::Superseded)?;
        self.events.push(Event {
            kind: EventKind::Requested,
            request: Some(request.clone()),
            grouping: Grouping::Alone,
        });
        self.booking.request = Some(request);
        self.booking.customer.request_reason = reason.map(String::from);
        Ok(())
    }

    /// Ends the waiting request, if there is one, and states the event. Every request ends here, so none ends
    /// unannounced.
    ///
    /// Fails for the owner's assistant, which may not decide a request.
    pub fn end_request(&mut self, how: EventKind) -> Result<(), Refusal> {
        let Some(request) = self.booking.request.take() else { return Ok(()) };
        if self.actor == Actor::Owner {
            return Err(Refusal::RequestWaits);
        }
        self.booking.customer.request_reason = None;
        self.events.push(Event { kind: how, request: Some(request), grouping: Grouping::Alone });
        Ok(())
    }

    /// Sets the booking's final price. A waiting move gets the same price, unless the customer agreed to a different one for
    /// that move.
    pub fn set_price(&mut self, price: Option<Money>) {
        let old = self.booking.plan.price();
        let Some(price) = price else { return };
        self.booking.plan.settle_price(price);
        let charge = self.booking.charge();
        self.booking.bill.follow_price(charge);
        if let Some(ChangeRequest { asks: Asks::Reschedule { to, .. }, .. }) = &mut self.booking.request
            && to.price() == old
        {
            to.settle_price(price);
        }
    }

    /// Ends the step. If the booking has changed, its revision goes up by one.
    pub fn finish(self, step: Step, reason: Option<&str>) -> Transition {
        let Self { before, actor, events, mut booking, warnings, message, passed } = self;
        booking.waived |= waives(&warnings);
        let step = (booking != *before).then_some(step);
        if step.is_some() {
            booking.changes += 1;
            if !events.is_empty() {
                booking.customer.keep_words(booking.revision(), reason, message.filter(|_| actor == Actor::Staff));
            }
        }
        Transition { booking, step, by: actor.by(), events, warnings, passed }
    }

    /// Cancels the booking, and leaves its money to [`super::settling::call_off`].
    pub fn call_off(&mut self) -> Result<(), Refusal> {
        check_status_change(self.booking.status, Status::Cancelled, false)?;
        self.end_request(EventKind::Superseded)?;
        self.booking.status = Status::Cancelled;
        self.happened(EventKind::Cancelled);
        Ok(())
    }

    /// Adds a mark's `reason` to the notes, and returns it if it was added. When a call is repeated and changes nothing
    /// else, `is_news` is false, and the note is not added twice.
    pub fn add_note<'r>(&mut self, reason: Option<&'r str>, is_news: bool) -> Result<Option<&'r str>, Refusal> {
        let note = reason.filter(|note| is_news || !self.booking.customer.has_note(note));
        self.booking.customer.add_note(note);
        check_notes(&self.booking.customer, note).map(|()| note)
    }
}

/// Refuses a `reason` if the notes are past their limit.
pub(super) fn check_notes(customer: &Contact, reason: Option<&str>) -> Result<(), Refusal> {
    if reason.is_some() && customer.notes.chars().count() > MAX_NOTES {
        return Err(BadInput::NotesTooLong { max: MAX_NOTES }.into());
    }
    Ok(())
}

/// Refuses a change of status that is not allowed, or that is allowed only once the booking has started.
pub(super) fn check_status_change(from: Status, to: Status, has_started: bool) -> Result<(), Refusal> {
    if from.may_become(to, has_started) {
        Ok(())
    } else if from.may_become(to, true) {
        Err(Refusal::NotStarted { to })
    } else {
        Err(Refusal::BadTransition { from, to })
    }
}
