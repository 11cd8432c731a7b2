//! The words that a webhook's event has for a receiver that sends its own messages. Unlike a text, they are about that one event.

use serde::{Deserialize, Serialize};

use crate::audit::Facts;
use crate::base::status::Status;
use crate::booking::Booking;
use crate::business::texts::TextKind;
use crate::events::sentence::Sentence;
use crate::lifecycle::{Event, EventKind, Grouping};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct EventText {
    pub kind: TextKind,
    also: Option<TextKind>,
}

impl EventText {
    /// Returns `None` if customers are not told of such an event, or another booking's words cover it.
    pub fn of(event: &Event, facts: &Facts) -> Option<Self> {
        let was = facts.was.as_ref().map(|was| was.status);
        let waits = facts.status == Status::PendingConfirmation;
        let kind = match (event.kind, facts.status) {
            (EventKind::Created | EventKind::Rescheduled, _) if facts.deposit_due.is_some() => TextKind::Held,
            (EventKind::StatusChanged, _) if waits && facts.ends_a_hold() => TextKind::Awaiting,
            (EventKind::Created | EventKind::Rescheduled, _) if waits => TextKind::Awaiting,
            (EventKind::Created, _) => TextKind::Booked,
            (EventKind::Rescheduled, _) => TextKind::Moved,
            (EventKind::Cancelled, _) => TextKind::Cancelled,
            (EventKind::Rejected, _) => TextKind::RequestDeclined,
            (EventKind::StatusChanged, _) if was == Some(facts.status) => return None,
            (EventKind::StatusChanged, Status::Rejected) => TextKind::Declined,
            (EventKind::StatusChanged, Status::Confirmed) if was == Some(Status::PendingConfirmation) => {
                TextKind::Accepted
            }
            (EventKind::StatusChanged, Status::Confirmed) => TextKind::Booked,
            _ => return None,
        };
        let also = match event.grouping {
            Grouping::Alone => Some(TextKind::OneOfParty),
            Grouping::All | Grouping::Flood => None,
            Grouping::FirstOfParty => Some(TextKind::Party),
            Grouping::FirstOfSeries if kind == TextKind::Cancelled => Some(TextKind::RestOfSeries),
            Grouping::FirstOfSeries => Some(TextKind::Series),
            Grouping::Further => return None,
        };
        Some(Self { kind, also })
    }

    /// The sentence to add, if the booking is part of a party or series.
    pub fn also(&self, booking: &Booking) -> Option<Sentence> {
        match self.also? {
            TextKind::Party => Some(Sentence::Party),
            TextKind::Series => Some(Sentence::Series(None)),
            TextKind::RestOfSeries => Some(Sentence::RestOfSeries),
            _ => booking.party.as_ref().map(|_| Sentence::OneOfParty),
        }
    }
}
