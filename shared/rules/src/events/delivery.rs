//! How long to keep trying to deliver news.

use chrono::TimeDelta;
use serde::{Deserialize, Serialize};

use crate::base::time::Instant;

/// How sending to one endpoint stands.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Delivery {
    /// The number of the last notice that is done with.
    pub sent: u64,
    /// The failed attempts at the next one.
    pub attempts: u32,
    /// No one may send before this: a sender is at work, or a retry is not due.
    pub resume_at: Option<Instant>,
    pub failing_since: Option<Instant>,
    pub last_error: Option<String>,
    /// For e-mail: whether its SNS topic exists.
    pub is_open: bool,
}

/// Before each further attempt, in seconds. The last goes on repeating.
const BACKOFF: [i64; 8] = [1, 3, 10, 30, 120, 600, 1800, 3600];
const PATIENCE: TimeDelta = TimeDelta::hours(24);
const FEWEST_ATTEMPTS: u32 = 4;

impl Delivery {
    pub fn succeeded(&mut self, number: u64) {
        *self = Self { sent: number, is_open: self.is_open, ..Self::default() };
    }

    /// Notes a failure, and says whether the notice is now given up, so that those behind it get their turn.
    pub fn failed(&mut self, number: u64, queued_at: Instant, error: &str, now: Instant) -> bool {
        let failing_since = *self.failing_since.get_or_insert(now);
        self.resume_at = Some(now + TimeDelta::seconds(BACKOFF[(self.attempts as usize).min(BACKOFF.len() - 1)]));
        (self.attempts, self.last_error) = (self.attempts + 1, Some(error.into()));
        let gives_up = self.attempts >= FEWEST_ATTEMPTS && now - failing_since.max(queued_at) >= PATIENCE;
        if gives_up {
            (self.sent, self.attempts, self.resume_at) = (number, 0, None);
        }
        gives_up
    }
}
