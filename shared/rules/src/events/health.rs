//! Whether a business's texts as a whole are getting through.

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use crate::base::id::EndpointId;
use crate::base::time::Instant;

/// After this many failures in a row, `pending` says that texts are failing.
const SHOWN_AFTER: u32 = 3;
/// After this many, staff and webhooks are told too.
const ANNOUNCED_AFTER: u32 = 6;

/// Whose fault a failure is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blame {
    /// The customer's number, which says nothing of other texts.
    Number,
    /// The business's account or sender, so that no text will go until someone mends it.
    Account,
    Unknown,
}

/// Failures with no success between them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Failures {
    count: u32,
    pub since: Instant,
    pub why: String,
}

impl Failures {
    pub fn note(failures: &mut Option<Self>, why: &str, blame: Blame, now: Instant) {
        let weight = match blame {
            Blame::Number => return,
            Blame::Account => ANNOUNCED_AFTER,
            Blame::Unknown => 1,
        };
        let (count, since) = failures.as_ref().map_or((0, now), |it| (it.count, it.since));
        *failures = Some(Self { count: (count + weight).min(ANNOUNCED_AFTER), since, why: why.into() });
    }

    pub fn are_shown(&self) -> bool {
        self.count >= SHOWN_AFTER
    }

    pub fn are_announced(&self) -> bool {
        self.count >= ANNOUNCED_AFTER
    }
}

/// What the sender of texts tells `pending`. The desk may not read the endpoint itself, which may hold the account's secret.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TextsStatus {
    /// The queue of the sender that ran last.
    pub queue: Option<EndpointId>,
    pub is_removed: bool,
    pub failing: Option<Failures>,
    /// The last date on which the business's cap held a text back.
    pub capped_on: Option<NaiveDate>,
    /// This goes up whenever the sender changes what `pending` lists, so that an open desk reloads.
    pub changes: u64,
}
