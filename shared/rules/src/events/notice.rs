//! Notices: one piece of news each, as it is queued for a business's endpoints.

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use crate::audit::{Change, ChangeKind, Entry, Facts};
use crate::base::digest::Digest;
use crate::base::id::{BookingId, CalendarId, EndpointId, MessageId, WaitlistId};
use crate::base::time::Instant;
use crate::booking::By;
use crate::events::event_text::EventText;
use crate::events::format_1;
use crate::lifecycle::{Event, EventKind, Grouping};

/// A notice holds nothing personal. Names and numbers are looked up when it is sent, so nothing is sent about a
/// customer who was erased meanwhile.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Notice {
    /// The id is the same however often the notice is sent, so that receivers can drop repeats.
    pub id: String,
    pub at: Instant,
    /// The entry of the `changes` chain that caused the notice, or that it followed.
    pub seq: u64,
    pub news: News,
    /// The one endpoint to send it to, for a test or a notice that is sent again.
    pub only: Option<EndpointId>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum News {
    Change {
        kind: EventKind,
        booking: BookingId,
        facts: Box<Facts>,
        #[serde(rename = "told", default)]
        text: Option<EventText>,
        #[serde(default)]
        grouping: Grouping,
        /// The id of the call that made the change. All the rounds of a long call share it.
        #[serde(default)]
        call: String,
    },
    /// The booking has another number, to which it must be confirmed. This is no event, so only the sender of texts reads it.
    NewNumber {
        booking: BookingId,
        facts: Box<Facts>,
        call: String,
    },
    /// The business's change that led to `revision` did not reach the customer.
    Untold {
        booking: BookingId,
        revision: u32,
        why: String,
    },
    Reminder {
        booking: BookingId,
        starts_at: Instant,
        hours: u32,
    },
    Opened {
        #[serde(rename = "wish")]
        waitlist_entry: WaitlistId,
        date: NaiveDate,
        times: Vec<String>,
    },
    AllowanceReached {
        through: String,
    },
    Message {
        id: MessageId,
    },
    CalendarFailing {
        id: CalendarId,
    },
    TextsCapped,
    TextsFailing {
        why: String,
    },
    Test,
}

impl News {
    /// The event type that receivers see.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Change { kind: EventKind::Created, .. } => "booking.created",
            Self::Change { kind: EventKind::Rescheduled, .. } => "booking.rescheduled",
            Self::Change { kind: EventKind::Cancelled, .. } => "booking.cancelled",
            Self::Change { kind: EventKind::StatusChanged, .. } => "booking.status_changed",
            Self::Change { kind: EventKind::Requested, .. } => "request.created",
            Self::Change {
                kind: EventKind::Approved | EventKind::Rejected | EventKind::Withdrawn | EventKind::Superseded,
                ..
            } => "request.decided",
            Self::NewNumber { .. } => "booking.new_number",
            Self::Untold { .. } => "booking.untold",
            Self::Reminder { .. } => "booking.reminder",
            Self::Opened { .. } => "waitlist.opened",
            Self::AllowanceReached { .. } => "allowance.reached",
            Self::Message { .. } => "message.received",
            Self::CalendarFailing { .. } => "calendar.failing",
            Self::TextsCapped => "texts.capped",
            Self::TextsFailing { .. } => "texts.failing",
            Self::Test => "webhook.test",
        }
    }

    pub fn booking(&self) -> Option<&BookingId> {
        match self {
            Self::Change { booking, .. }
            | Self::NewNumber { booking, .. }
            | Self::Untold { booking, .. }
            | Self::Reminder { booking, .. } => Some(booking),
            _ => None,
        }
    }

    /// The booking whose later news must wait until this news has been sent.
    pub fn holds_up(&self) -> Option<&BookingId> {
        self.booking().filter(|_| matches!(self, Self::Change { .. }))
    }

    /// Whether the customer may be owed a text because of it.
    pub fn bears_on_texts(&self) -> bool {
        match self {
            Self::Change { kind: EventKind::StatusChanged, facts, .. } => {
                facts.was.as_ref().is_some_and(|was| was.status != facts.status) || facts.ends_a_hold()
            }
            Self::Change { kind, .. } => {
                matches!(kind, EventKind::Created | EventKind::Rescheduled | EventKind::Cancelled | EventKind::Rejected)
            }
            Self::NewNumber { .. } | Self::Reminder { .. } | Self::Opened { .. } => true,
            _ => false,
        }
    }

    /// Whether a customer has booked, moved or cancelled, and left staff nothing to decide. Of a party or a series, only the first
    /// booking counts.
    pub fn is_only_for_information(&self) -> bool {
        let Self::Change { kind, facts, grouping, .. } = self else { return false };
        matches!(kind, EventKind::Created | EventKind::Rescheduled | EventKind::Cancelled)
            && facts.by == Some(By::Customer)
            && *grouping != Grouping::Further
            && !self.waits_for_staff()
    }

    pub fn waits_for_staff(&self) -> bool {
        match self {
            Self::Change { kind: EventKind::Created | EventKind::Rescheduled, facts, .. } => facts.is_unconfirmed(),
            Self::Change { kind: EventKind::StatusChanged | EventKind::Cancelled, facts, .. } => {
                facts.money_waits || (facts.ends_a_hold() && facts.is_unconfirmed())
            }
            Self::Change { kind, .. } => *kind == EventKind::Requested,
            Self::AllowanceReached { .. } | Self::Message { .. } | Self::CalendarFailing { .. } => true,
            Self::Untold { .. } | Self::TextsCapped | Self::TextsFailing { .. } => true,
            _ => false,
        }
    }
}

/// The events of a logged change to a booking, whichever format stored it.
pub fn events_of(change: &Change) -> Vec<Event> {
    match &change.booking {
        Some(facts) if facts.by.is_none() => format_1::events(change.event, facts),
        Some(facts) => facts.events.clone(),
        None => vec![],
    }
}

impl Notice {
    /// Makes a notice whose id is a hash of `cause`. The cause must be the same whenever the same news is worked out
    /// again, and different otherwise.
    pub fn new(cause: &[&str], at: Instant, seq: u64, news: News) -> Self {
        let digest = Digest::of_parts(&[&[news.name()], cause].concat());
        Self { id: format!("msg_{}", &digest.as_str()[..32]), at, seq, news, only: None }
    }

    /// The notices that an entry of the `changes` chain leads to. At most one of them has words for the customer.
    pub fn of_entry(entry: &Entry, hash: &Digest) -> Vec<Self> {
        let other = entry.change.as_ref().and_then(|change| match change.event {
            ChangeKind::AllowanceReached => Some(News::AllowanceReached { through: entry.summary.actor.clone() }),
            ChangeKind::CalendarFailing => {
                Some(News::CalendarFailing { id: CalendarId::parse(change.record.split_once('#')?.1)? })
            }
            ChangeKind::MessageLeft => Some(News::Message { id: MessageId::parse(change.record.split_once('#')?.1)? }),
            _ => None,
        });
        if let Some(news) = other {
            return vec![Self::new(&[hash.as_str()], entry.summary.at, entry.seq, news)];
        }
        let Some((change, booking)) = entry.change.as_ref().zip(entry.summary.booking_id.as_ref()) else {
            return vec![];
        };
        let Some(facts) = &change.booking else { return vec![] };
        let call = entry.summary.call.split('.').next().unwrap_or_default().to_owned();
        let new_number = facts.has_new_number.then(|| News::NewNumber {
            booking: booking.clone(),
            facts: facts.clone().into(),
            call: call.clone(),
        });
        let mut has_text = false;
        let news = events_of(change).into_iter().map(|event: Event| News::Change {
            text: EventText::of(&event, facts).filter(|_| !std::mem::replace(&mut has_text, true)),
            grouping: event.grouping,
            call: call.clone(),
            kind: event.kind,
            booking: booking.clone(),
            facts: Facts { request: event.request, events: vec![], ..facts.clone() }.into(),
        });
        news.chain(new_number).map(|news| Self::new(&[hash.as_str()], entry.summary.at, entry.seq, news)).collect()
    }
}
