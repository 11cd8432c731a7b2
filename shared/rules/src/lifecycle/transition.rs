//! What a step did.

use serde::{Deserialize, Serialize};

use super::Actor;
use crate::base::limits::MAX_NOTES;
use crate::base::money::Money;
use crate::base::refusal::{BadInput, Refusal};
use crate::base::status::Status;
use crate::booking::contact::Contact;
use crate::booking::request::{Asks, Request};
use crate::booking::{Booking, By};

/// As the log names it.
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
    Attending,
    Erased,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EventKind {
    Created,
    Rescheduled,
    Cancelled,
    /// The status, or the payment status.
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
    pub request: Option<Request>,
    #[serde(default, skip_serializing_if = "Grouping::is_alone")]
    pub among: Grouping,
}

/// Whether the same change did the same to other bookings of the customer's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Grouping {
    #[default]
    Alone,
    FirstOfParty,
    FirstOfSeries,
    /// To all that it concerns, such as a session's pupils, and so to any others of a party.
    All,
    /// The first one speaks for it.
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
}

impl Transition {
    pub(super) fn creating(mut booking: Booking, step: Step, actor: Actor, warnings: Vec<Refusal>) -> Self {
        booking.waived |= waives(&warnings);
        // An import brings in what happened elsewhere.
        let created =
            (step == Step::Booked).then_some(Event { kind: EventKind::Created, request: None, among: Grouping::Alone });
        Self { booking, step: Some(step), by: actor.by(), events: Vec::from_iter(created), warnings }
    }

    pub(super) fn among(mut self, among: Grouping) -> Self {
        for event in &mut self.events {
            event.among = among;
        }
        self
    }

    pub fn booking(&self) -> &Booking {
        &self.booking
    }

    /// `None` if the booking was already as asked.
    pub fn step(&self) -> Option<Step> {
        self.step
    }

    pub fn by(&self) -> By {
        self.by
    }

    /// In the order in which they happened.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// The rules that staff set aside.
    pub fn warnings(&self) -> &[Refusal] {
        &self.warnings
    }
}

/// Staff who are warned that something is needed first, and go ahead, are not asked again.
fn waives(warnings: &[Refusal]) -> bool {
    warnings.iter().any(|warning| matches!(warning, Refusal::NeedsFirst { .. }))
}

/// A step under way.
pub(super) struct Draft<'a> {
    before: &'a Booking,
    actor: Actor,
    events: Vec<Event>,
    pub booking: Booking,
    pub warnings: Vec<Refusal>,
    /// From staff, for the customer.
    pub message: Option<&'a str>,
}

impl<'a> Draft<'a> {
    pub fn of(before: &'a Booking, actor: Actor) -> Self {
        Self { before, actor, events: vec![], booking: before.clone(), warnings: vec![], message: None }
    }

    pub fn has_events(&self) -> bool {
        !self.events.is_empty()
    }

    /// A change that follows an approval carries its request.
    pub fn happened(&mut self, kind: EventKind) {
        let approved = self.events.iter().find(|event| event.kind == EventKind::Approved);
        self.events.push(Event {
            kind,
            request: approved.and_then(|event| event.request.clone()),
            among: Grouping::Alone,
        });
    }

    /// Replaces any other request.
    pub fn ask(&mut self, request: Request, reason: Option<&str>) -> Result<(), Refusal> {
        self.end_request(EventKind::Superseded)?;
        self.events.push(Event { kind: EventKind::Requested, request: Some(request.clone()), among: Grouping::Alone });
        self.booking.request = Some(request);
        self.booking.customer.request_reason = reason.map(String::from);
        Ok(())
    }

    /// The only way in which a request stops waiting, so that none ends unannounced, and none at an assistant's word.
    pub fn end_request(&mut self, how: EventKind) -> Result<(), Refusal> {
        let Some(request) = self.booking.request.take() else { return Ok(()) };
        if self.actor == Actor::Owner {
            return Err(Refusal::RequestWaits);
        }
        self.booking.customer.request_reason = None;
        self.events.push(Event { kind: how, request: Some(request), among: Grouping::Alone });
        Ok(())
    }

    /// A price put on the booking holds for a waiting move too, unless the customer agreed to another for that.
    pub fn set_price(&mut self, price: Option<Money>) {
        let old = self.booking.plan.price();
        let Some(price) = price.filter(|price| *price != old) else { return };
        self.booking.plan.set_price(price);
        if let Some(Request { asks: Asks::Reschedule { to, .. }, .. }) = &mut self.booking.request
            && to.price() == old
        {
            to.set_price(price);
        }
    }

    pub fn finish(self, step: Step, reason: Option<&str>) -> Transition {
        let Self { before, actor, events, mut booking, warnings, message } = self;
        booking.waived |= waives(&warnings);
        let step = (booking != *before).then_some(step);
        if step.is_some() {
            booking.changes += 1;
            if !events.is_empty() {
                booking.customer.keep_words(booking.revision(), reason, message.filter(|_| actor == Actor::Staff));
            }
        }
        Transition { booking, step, by: actor.by(), events, warnings }
    }

    pub fn call_off(&mut self) -> Result<(), Refusal> {
        self.booking.status.check_change(Status::Cancelled, false)?;
        self.end_request(EventKind::Superseded)?;
        self.booking.status = Status::Cancelled;
        self.happened(EventKind::Cancelled);
        Ok(())
    }

    /// Adds the `reason` for a mark to the notes, and gives it if it did. A repeated call, which `is_news` no longer, does not
    /// repeat its note.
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
