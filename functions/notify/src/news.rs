//! A notice's news, with the records that it is about. Webhooks and letters to staff are both written from this.

use chrono::NaiveDate;
use slotkeeper_rules::audit::Facts;
use slotkeeper_rules::base::id::{CalendarId, MessageId, StaffId};
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::plan::Plan;
use slotkeeper_rules::booking::verification::Verification;
use slotkeeper_rules::customer::message::Words;
use slotkeeper_rules::lifecycle::{EventKind, Grouping};
use slotkeeper_rules::scheduling::waitlist::WaitlistEntry;

/// The variants are those of [`News`](slotkeeper_rules::events::notice::News), which holds only ids.
pub enum LoadedNews {
    Change(Box<BookingChange>),
    Reminder { booking: Box<Booking>, hours_before: u32 },
    Untold { booking: Box<Booking>, why: String },
    Opened { entry: Box<WaitlistEntry>, times: Vec<String> },
    Message(Box<LeftMessage>),
    AllowanceReached { key_id: String, date: NaiveDate },
    CalendarFailing(FailingCalendar),
    TextsCapped { date: NaiveDate },
    TextsFailing { why: String },
    Test,
}

pub struct BookingChange {
    pub kind: EventKind,
    /// The booking as it is now.
    pub booking: Booking,
    /// What the log recorded of the booking when it changed.
    pub facts: Facts,
    pub grouping: Grouping,
}

impl BookingChange {
    /// The plan as this change left it.
    pub fn plan(&self) -> &Plan {
        self.facts.plan.as_ref().unwrap_or(&self.booking.plan)
    }

    /// The earliest of the booking's start before this change, after it, and now.
    pub fn earliest_start(&self) -> Instant {
        let start = self.facts.starts_at.min(self.booking.plan.start());
        self.facts.was.as_ref().map_or(start, |was| start.min(was.starts_at))
    }
}

pub struct LeftMessage {
    pub id: MessageId,
    pub words: Words,
    pub is_verified: bool,
    pub is_dismissed: bool,
    pub booking: Option<Booking>,
}

pub struct FailingCalendar {
    pub id: CalendarId,
    pub staff_id: StaffId,
    pub staff: String,
    /// When it could last be read.
    pub read_at: Instant,
    pub error: Option<String>,
}

impl LoadedNews {
    /// Whether it is about a customer whose number is not verified.
    pub fn is_unverified(&self) -> bool {
        match self {
            Self::Change(change) => !change.booking.is_verified(),
            Self::Reminder { booking, .. } | Self::Untold { booking, .. } => !booking.is_verified(),
            Self::Opened { entry, .. } => entry.verification != Verification::Verified,
            Self::Message(message) => !message.is_verified,
            Self::AllowanceReached { .. } | Self::CalendarFailing(_) | Self::Test => false,
            Self::TextsCapped { .. } | Self::TextsFailing { .. } => false,
        }
    }
}
