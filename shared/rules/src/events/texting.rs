//! Which changes a customer is texted about, and how many texts may be sent.

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use crate::audit::Facts;
use crate::base::status::Status;
use crate::booking::Booking;
use crate::business::texts::TextKind;
use crate::lifecycle::{Event, EventKind, Grouping};

/// The most texts that one customer's number is sent in a day.
const MAX_FOR_A_NUMBER: u32 = 10;
/// How many of a number's texts may be about what unverified callers did.
const MAX_UNVERIFIED: u32 = 3;
/// One in this many of a business's texts may be about what unverified callers did.
const UNVERIFIED_SHARE: u32 = 5;
/// The most texts that one staff member's number is sent in a day. [`UNVERIFIED_SHARE`] applies to these too.
const MAX_FOR_STAFF: u32 = 50;

/// The one text that a change leads to.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ChangeText {
    pub kind: TextKind,
    also: Option<TextKind>,
    /// The id of the call that made the change. All the rounds of a long call share it.
    pub call: String,
}

impl ChangeText {
    /// The text for `event`. Returns `None` if customers are not told of such an event, or another booking's text
    /// covers it.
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
        let also = match event.grouping {
            Grouping::Alone => Some(TextKind::OneOfParty),
            Grouping::All => None,
            Grouping::FirstOfParty => Some(TextKind::Party),
            Grouping::FirstOfSeries if kind == TextKind::Cancelled => Some(TextKind::RestOfSeries),
            Grouping::FirstOfSeries => Some(TextKind::Series),
            Grouping::Further => return None,
        };
        Some(Self { kind, also, call: call.split('.').next().unwrap_or(call).into() })
    }

    /// The sentence to add to the text, if the booking is part of a party or series.
    pub fn also(&self, booking: &Booking) -> Option<TextKind> {
        self.also.filter(|also| *also != TextKind::OneOfParty || booking.party.is_some())
    }
}

/// A count of one day's texts, for a number or a business.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    date: NaiveDate,
    all: u32,
    unverified: u32,
}

impl Tally {
    /// Counts one more text on `date`. Returns `None` if that would pass `limit` or, for an unverified one,
    /// `unverified_limit`.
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
    /// The causes of the latest texts, each with whether that text is known to have been sent.
    causes: Vec<(String, bool)>,
    /// Whether Twilio has said that the number opted out.
    pub has_opted_out: bool,
}

impl Texted {
    /// Whether the text for `cause` was sent. Returns `None` if it was never tried, and `Some(false)` if an attempt
    /// began and its result is unknown.
    pub fn has_gone(&self, cause: &str) -> Option<bool> {
        self.causes.iter().find(|(it, _)| it == cause).map(|(_, has_gone)| *has_gone)
    }

    pub fn note(&mut self, cause: &str, has_gone: bool) {
        self.causes.retain(|(it, _)| it != cause);
        self.causes.push((cause.into(), has_gone));
        self.causes.drain(..self.causes.len().saturating_sub(2 * MAX_FOR_A_NUMBER as usize));
    }
}
