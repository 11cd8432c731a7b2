//! The text that a customer is owed because her booking no longer stands as she was last told.
//!
//! Changes are not queued. Each one only makes or updates its booking's [`OwedText`], and the wording is chosen when the text
//! goes, from the booking as it then is. A booking that has no `OwedText` counts as told.

use chrono::TimeDelta;
use serde::{Deserialize, Serialize};

use crate::base::id::{BookingId, EndpointId};
use crate::base::status::Status;
use crate::base::time::Instant;
use crate::booking::bill::Ending;
use crate::booking::{Booking, By};
use crate::business::Business;
use crate::business::texts::TextKind;
use crate::events::delivery::Queued;
use crate::events::due::{Clocks, Due};
use crate::events::notice::News;
use crate::events::standing::Standing;
use crate::events::texting::Priority;
use crate::lifecycle::{EventKind, Grouping};

/// For this long after a customer's own change, she is taken to be awake.
const FRESH: TimeDelta = TimeDelta::minutes(15);
/// A text waits for the quiet hours to end only if that leaves the customer at least this long.
pub const LEAST_NOTICE: TimeDelta = TimeDelta::hours(2);
/// A change to a long series takes several transactions. Its text waits until none has come for this long.
const BETWEEN_ROUNDS: TimeDelta = TimeDelta::seconds(1);

/// It holds nothing personal.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OwedText {
    pub booking: BookingId,
    /// The queue of the sender that owes it.
    pub queue: EndpointId,
    /// The latest change. If the text fails, it is listed under this.
    pub latest: Queued,
    /// The revision that the latest change led to.
    pub revision: u32,
    /// What she was last told. `None` if her number has been told nothing.
    told: Option<Standing>,
    /// The revision up to which she has been told, so that only later messages from staff are hers to read.
    pub told_through: u32,
    /// She may believe something other than `told`, so she is texted even if the booking has come back to that.
    pub is_in_doubt: bool,
    is_request_declined: bool,
    pub priority: Priority,
    /// For a change to many bookings at once, when the rest of them will have come.
    pub complete: Due,
    /// When to look at it next.
    pub due: Due,
    pub attempts: u32,
    /// Why the text did not reach her, if staff should ring.
    pub untold: Option<String>,
    /// When both the time that she was told and the booking's own will have passed.
    pub until: Instant,
}

/// What a text is to say.
pub struct Wording {
    pub kind: TextKind,
    /// The booking as it stands or, for a cancellation, as she knows it.
    pub about: Standing,
    /// When she would set out: the booking's start, or the one that she was told if that is earlier. A deposit's
    /// deadline comes before either.
    pub matters_at: Instant,
}

impl OwedText {
    /// What one change owes by itself. `last_said` is what the booking's last text said, if it has had one. Gives `None` for
    /// any other notice.
    pub fn of(queued: &Queued, last_said: Option<&Standing>, queue: &EndpointId, now: Clocks) -> Option<Self> {
        let (booking, facts, kind, grouping) = match &queued.notice.news {
            News::Change { booking, facts, kind, grouping, .. } => (booking, facts, Some(*kind), *grouping),
            News::NewNumber { booking, facts, .. } => (booking, facts, None, Grouping::All),
            _ => return None,
        };
        let revision = facts.revision.unwrap_or_default();
        let told = kind.and_then(|_| Standing::before(facts));
        let is_by_the_business = !matches!(facts.by, Some(By::Customer | By::System)) && grouping != Grouping::Flood;
        Some(Self {
            booking: booking.clone(),
            queue: queue.clone(),
            latest: queued.clone(),
            revision,
            told_through: if kind.is_some() { revision.saturating_sub(1) } else { revision },
            is_in_doubt: last_said.zip(told.as_ref()).is_some_and(|(said, told)| !said.is_same(told)),
            is_request_declined: kind == Some(EventKind::Rejected),
            priority: if is_by_the_business { Priority::Business } else { Priority::Own },
            complete: if grouping == Grouping::Alone { Due::NOW } else { Due::after(BETWEEN_ROUNDS, now) },
            due: Due::NOW,
            attempts: 0,
            untold: None,
            until: told.iter().map(|told| told.start).fold(facts.starts_at, Instant::max),
            told,
        })
    }

    /// Takes in what an `earlier` change still owes.
    pub fn following(self, earlier: Self) -> Self {
        if self.told.is_none() {
            return self;
        }
        // She knows of a change that she made herself, and staff may have rung her about one that they listed.
        let knows_more = earlier.untold.is_some() || (earlier.is_by_the_customer() && !self.is_by_the_customer());
        Self {
            is_in_doubt: earlier.is_in_doubt || knows_more,
            is_request_declined: self.is_request_declined || earlier.is_request_declined,
            priority: self.priority.min(earlier.priority),
            until: self.until.max(earlier.until),
            told: earlier.told,
            told_through: earlier.told_through,
            ..self
        }
    }

    /// What is still owed once she has been sent a text that `said` how the booking stood at `revision`.
    pub fn less(self, said: &Standing, revision: u32) -> Option<Self> {
        if self.revision <= revision {
            return None;
        }
        // That text went to the number that the booking had before.
        if self.told_through >= revision {
            return Some(self);
        }
        Some(Self { told: Some(said.clone()), told_through: revision, ..self })
    }

    /// The same text, after Twilio took it and the phone never got it.
    pub fn undelivered(self, why: String) -> Self {
        Self { is_in_doubt: true, untold: Some(why), due: Due::NEVER, ..self }
    }

    /// Makes it due again, as staff have asked.
    pub fn retry(&mut self) {
        self.is_in_doubt |= self.untold.take().is_some();
        self.due = Due::NOW;
        self.attempts = 0;
    }

    fn is_by_the_customer(&self) -> bool {
        matches!(&self.latest.notice.news, News::Change { facts, .. } if facts.by == Some(By::Customer))
    }

    /// Whether staff have said since the latest change that they have told her themselves.
    pub fn is_marked_told(&self, booking: &Booking) -> bool {
        booking.marked_told.is_some_and(|revision| revision > self.revision)
    }

    /// The text for `booking` as it now is. Gives `None` if she need not be told anything.
    pub fn wording(&self, booking: &Booking, business: &Business, now: Instant) -> Option<Wording> {
        booking.customer.phone.as_ref()?;
        let current = Standing::of(booking, business);
        let told = self.told.as_ref();
        let expected = told.filter(|told| told.status.is_active() && told.start > now);
        let must_go = self.is_in_doubt
            || booking.marked_told.is_some_and(|revision| revision > self.told_through)
            || booking.customer.message_for(self.revision).is_some();

        if current.status.is_called_off() {
            // She knows of a booking that was made for her even if no text has gone, unless a stranger made it.
            let has_lapsed = booking.bill.ending == Some(Ending::Lapsed);
            let is_news = told
                .map_or(self.priority == Priority::Business || has_lapsed, |it| must_go || !it.status.is_called_off());
            let kind = if current.status == Status::Rejected { TextKind::Declined } else { TextKind::Cancelled };
            let about = expected.cloned().unwrap_or(current);
            return (is_news && about.start > now).then_some(Wording { kind, matters_at: about.start, about });
        }
        if !booking.is_upcoming(now) {
            return None;
        }
        let is_unchanged = told.is_some_and(|told| told.is_same(&current));
        let kind = match told.filter(|told| told.status.is_active()) {
            _ if is_unchanged && self.is_request_declined && booking.request.is_none() => TextKind::RequestDeclined,
            _ if is_unchanged && !must_go => return None,
            _ if current.deposit_due.is_some() => TextKind::Held,
            _ if current.status == Status::PendingConfirmation => TextKind::Awaiting,
            None => TextKind::Booked,
            Some(told) if told.status == Status::PendingConfirmation && told.is_same_visit(&current) => {
                TextKind::Accepted
            }
            Some(_) => TextKind::Moved,
        };
        let matters_at = expected.map_or(current.start, |told| told.start.min(current.start));
        let matters_at = booking.bill.open_invoice().map_or(matters_at, |invoice| invoice.due_at.min(matters_at));
        Some(Wording { kind, about: current, matters_at })
    }

    /// The end of the quiet hours, if the text should wait for that. It does not wait if she has just made the change, or if
    /// she would then hear with less than two hours to spare.
    pub fn quiet_until(&self, wording: &Wording, business: &Business, now: Instant) -> Option<Instant> {
        let is_awake = self.is_by_the_customer() && now - self.latest.notice.at <= FRESH;
        let quiet = business.rules.quiet_hours.around(now, &business.zone)?;
        (!is_awake && wording.matters_at - quiet.end >= LEAST_NOTICE).then_some(quiet.end)
    }

    /// Whether staff should ring her if the text is withheld, as it is from someone who has opted out. There is no need when
    /// it only confirms what she asked for, unless it `corrects_a_text`.
    pub fn needs_a_call(&self, kind: TextKind, corrects_a_text: bool) -> bool {
        let only_confirms = self.told.is_none() && matches!(kind, TextKind::Booked | TextKind::Awaiting);
        corrects_a_text || (self.priority == Priority::Business && !only_confirms)
    }

    /// The id of the call that made the latest change.
    pub fn call(&self) -> &str {
        match &self.latest.notice.news {
            News::Change { call, .. } | News::NewNumber { call, .. } => call,
            _ => "",
        }
    }
}
