//! How long to keep trying to deliver news. It is the same for a webhook, mail and texts.

use chrono::{NaiveDate, TimeDelta};
use serde::{Deserialize, Serialize};

use crate::base::id::EndpointId;
use crate::base::time::Instant;
use crate::events::attempt::Attempt;
use crate::events::due::Due;
use crate::events::health::Failures;
use crate::events::notice::{News, Notice};
use crate::events::texting::Tally;

/// The seconds to wait before each further attempt. The last value repeats.
const BACKOFF: [i64; 8] = [1, 3, 10, 30, 120, 600, 1800, 3600];
const GIVE_UP_AFTER: TimeDelta = TimeDelta::hours(24);
const MIN_ATTEMPTS: u32 = 4;

/// How long to wait after a failure, given the number of `earlier` failures.
pub fn backoff(earlier: u32) -> TimeDelta {
    TimeDelta::seconds(BACKOFF[(earlier as usize).min(BACKOFF.len() - 1)])
}

/// The progress of sending to one endpoint.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Delivery {
    /// Every notice up to this number has been sent, given up or [`Held`].
    pub sent: u64,
    /// The last entry of the `changes` chain that what is held has been judged by.
    pub judged_through: u64,
    /// How many times in a row the endpoint as a whole has failed.
    pub attempts: u32,
    /// No one may send before this time, either because a sender holds the lease or because the endpoint is backing
    /// off.
    pub resume_at: Option<Instant>,
    pub failing_since: Option<Instant>,
    pub last_error: Option<String>,
    /// For e-mail: whether its SNS topic exists, when the address was last asked to confirm, and whether it has.
    pub is_open: bool,
    pub asked_at: Option<Instant>,
    pub is_confirmed: bool,
    /// For texts: today's count, and the last date on which the business's cap held one back.
    pub texts: Tally,
    pub capped_on: Option<NaiveDate>,
    /// For a staff member's phone, today's count of the texts that only inform her. They leave `texts` for what waits.
    pub informing: Tally,
    pub account: AccountState,
    pub attempt: Option<Attempt>,
}

/// How the account that texts customers is doing. A sender that replaces another starts afresh.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct AccountState {
    pub sender: Option<EndpointId>,
    /// While Twilio is down, nothing is sent until this comes.
    pub paused: Option<Due>,
    /// The requests that Twilio did not take.
    pub refusals: Option<Failures>,
    /// The texts that Twilio took and could not deliver.
    pub losses: Option<Failures>,
    /// The last date on which staff were told that texts are failing.
    pub announced_on: Option<NaiveDate>,
}

impl Delivery {
    /// The count that a text to staff about `news` goes toward.
    pub fn staff_tally(&mut self, news: &News) -> &mut Tally {
        if news.is_only_for_information() { &mut self.informing } else { &mut self.texts }
    }

    pub fn succeeded(&mut self) {
        self.attempts = 0;
        self.failing_since = None;
        self.last_error = None;
    }

    pub fn failed(&mut self, error: &str, now: Instant) {
        self.failing_since = self.failing_since.or(Some(now));
        self.last_error = Some(error.into());
    }

    /// Backs off from the endpoint. The wait grows with each failure, up to `longest`.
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
    /// The endpoint seems to be accepting nothing at present.
    Outage,
    /// The endpoint refused this notice, but may accept it later.
    Refused,
    /// The notice is not tried again unless staff ask for that.
    Final,
    /// The notice turned out not to need sending.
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
    /// The time in the diary before which it need not be judged again, unless a change bears on it.
    #[serde(default)]
    pub waits_until: Option<Instant>,
}

/// Whether something that was queued at `queued_at` and has failed so many times is given up on.
pub fn is_given_up(attempts: u32, queued_at: Instant, now: Instant) -> bool {
    attempts >= MIN_ATTEMPTS && now - queued_at >= GIVE_UP_AFTER
}

impl Held {
    pub fn new(queued: Queued) -> Self {
        Self { queued, attempts: 0, retry_at: None, waits_until: None }
    }

    pub fn due(&self) -> Due {
        match (self.waits_until, self.retry_at) {
            (Some(until), _) => Due::at(until),
            (None, Some(at)) => Due::at_real(at),
            (None, None) => Due::NOW,
        }
    }

    /// Records a failed attempt, and returns whether the notice is now given up.
    pub fn failed(&mut self, now: Instant) -> bool {
        self.retry_at = Some(now + backoff(self.attempts));
        self.attempts += 1;
        is_given_up(self.attempts, self.queued.queued_at, now)
    }
}
