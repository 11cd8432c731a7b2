//! How long to keep trying to deliver news. It is the same for a webhook, mail and texts.

use chrono::{NaiveDate, TimeDelta};
use serde::{Deserialize, Serialize};

use crate::base::time::Instant;
use crate::events::notice::Notice;
use crate::events::texting::Tally;

/// Before each further attempt, in seconds. The last goes on repeating.
const BACKOFF: [i64; 8] = [1, 3, 10, 30, 120, 600, 1800, 3600];
const GIVE_UP_AFTER: TimeDelta = TimeDelta::hours(24);
const MIN_ATTEMPTS: u32 = 4;

/// How long to wait after a failure that follows `earlier` ones.
pub fn backoff(earlier: u32) -> TimeDelta {
    TimeDelta::seconds(BACKOFF[(earlier as usize).min(BACKOFF.len() - 1)])
}

/// How sending to one endpoint stands.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Delivery {
    /// The notices up to this number are done with, or [`Held`].
    pub sent: u64,
    /// How often in a row the endpoint as a whole has failed.
    pub attempts: u32,
    /// No one may send before this: a sender is at work, or the endpoint is being given a rest.
    pub resume_at: Option<Instant>,
    pub failing_since: Option<Instant>,
    pub last_error: Option<String>,
    /// For e-mail: whether its SNS topic exists, when the address was last asked to confirm, and whether it has.
    pub is_open: bool,
    pub asked_at: Option<Instant>,
    pub is_confirmed: bool,
    /// For texts: today's, and the last date on which one was kept back by the business's cap.
    pub texts: Tally,
    pub capped_on: Option<NaiveDate>,
}

impl Delivery {
    pub fn succeeded(&mut self) {
        self.attempts = 0;
        self.failing_since = None;
        self.last_error = None;
    }

    pub fn failed(&mut self, error: &str, now: Instant) {
        self.failing_since = self.failing_since.or(Some(now));
        self.last_error = Some(error.into());
    }

    /// Leaves the endpoint alone for a while, which grows up to `longest`.
    pub fn rest(&mut self, longest: TimeDelta, now: Instant) {
        self.resume_at = Some(now + backoff(self.attempts).min(longest));
        self.attempts += 1;
    }
}

/// Why an attempt failed.
#[derive(Debug)]
pub struct Unsent {
    /// What staff are shown.
    pub error: String,
    pub trouble: Trouble,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trouble {
    /// The endpoint seems to take nothing just now.
    Outage,
    /// It would not take this notice, but may later.
    Refused,
    /// Only staff should have it tried again.
    Final,
    /// It was not to be sent after all.
    Unwanted,
}

impl Trouble {
    pub fn with(self, error: impl Into<String>) -> Unsent {
        Unsent { error: error.into(), trouble: self }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Queued {
    pub number: u64,
    pub queued_at: Instant,
    pub notice: Notice,
}

/// A notice that one endpoint has set aside, so that those behind it can go on.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Held {
    pub queued: Queued,
    pub attempts: u32,
    pub retry_at: Option<Instant>,
}

impl Held {
    /// Notes a failure, and says whether the notice is now given up.
    pub fn failed(&mut self, now: Instant) -> bool {
        self.retry_at = Some(now + backoff(self.attempts));
        self.attempts += 1;
        self.attempts >= MIN_ATTEMPTS && now - self.queued.queued_at >= GIVE_UP_AFTER
    }
}
