//! Which changes a customer is told of, and how many texts may go.

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use crate::audit::Facts;
use crate::base::status::Status;
use crate::booking::Booking;
use crate::business::texts::TextKind;
use crate::lifecycle::{Event, EventKind, Grouping};

const MAX_FOR_A_NUMBER: u32 = 10;
/// Of those, about what unverified callers did.
const MAX_UNVERIFIED: u32 = 3;
/// The same for a business: a fifth.
const UNVERIFIED_SHARE: u32 = 5;
/// For a member of staff's number, with the same share.
const MAX_FOR_STAFF: u32 = 50;

/// The one text that a change leads to.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ChangeText {
    pub kind: TextKind,
    also: Option<TextKind>,
    /// The call that made the change, in all its rounds.
    pub call: String,
}

impl ChangeText {
    pub fn of(event: &Event, facts: &Facts, call: &str) -> Option<Self> {
        let was = facts.was.as_ref().map(|was| was.status);
        let waits = facts.status == Status::PendingConfirmation;
        let kind = match (event.kind, facts.status) {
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
        let also = match event.among {
            Grouping::Alone => Some(TextKind::OneOfParty),
            Grouping::All => None,
            Grouping::FirstOfParty => Some(TextKind::Party),
            Grouping::FirstOfSeries if kind == TextKind::Cancelled => Some(TextKind::RestOfSeries),
            Grouping::FirstOfSeries => Some(TextKind::Series),
            Grouping::Further => return None,
        };
        Some(Self { kind, also, call: call.split('.').next().unwrap_or(call).into() })
    }

    /// A sentence to add.
    pub fn also(&self, booking: &Booking) -> Option<TextKind> {
        self.also.filter(|also| *also != TextKind::OneOfParty || booking.party.is_some())
    }
}

/// One day's texts, for a number or a business.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    date: NaiveDate,
    all: u32,
    unverified: u32,
}

impl Tally {
    /// With one more. `None` if that is past the most, or past the most for unverified bookings.
    fn with(self, date: NaiveDate, is_unverified: bool, [limit, unverified_limit]: [u32; 2]) -> Option<Self> {
        let Self { all, unverified, .. } = if self.date == date { self } else { Self::default() };
        let has_room = all < limit && (!is_unverified || unverified < unverified_limit);
        has_room.then_some(Self { date, all: all + 1, unverified: unverified + u32::from(is_unverified) })
    }

    pub fn for_a_number(self, date: NaiveDate, is_unverified: bool) -> Option<Self> {
        self.with(date, is_unverified, [MAX_FOR_A_NUMBER, MAX_UNVERIFIED])
    }

    pub fn for_staff(self, date: NaiveDate, is_unverified: bool) -> Option<Self> {
        self.for_a_business(date, is_unverified, MAX_FOR_STAFF)
    }

    pub fn for_a_business(self, date: NaiveDate, is_unverified: bool, per_day: u32) -> Option<Self> {
        self.with(date, is_unverified, [per_day, per_day / UNVERIFIED_SHARE])
    }
}

/// What has been sent to one number lately.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Texted {
    pub tally: Tally,
    /// The causes of the latest, each with whether it is known to have gone.
    causes: Vec<(String, bool)>,
    /// Twilio has said so.
    pub has_opted_out: bool,
}

impl Texted {
    /// `Some(false)` if an attempt was begun, and nothing is known of its end.
    pub fn has_gone(&self, cause: &str) -> Option<bool> {
        self.causes.iter().find(|(it, _)| it == cause).map(|(_, has_gone)| *has_gone)
    }

    pub fn note(&mut self, cause: &str, has_gone: bool) {
        self.causes.retain(|(it, _)| it != cause);
        self.causes.push((cause.into(), has_gone));
        self.causes.drain(..self.causes.len().saturating_sub(2 * MAX_FOR_A_NUMBER as usize));
    }
}
