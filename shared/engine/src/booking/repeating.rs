//! What staff's standing appointments and agents' courses share: their dates, and those that are left out.

use chrono::{Days, NaiveDate, NaiveDateTime};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_rules::base::refusal::Refusal;

pub const MAX_OCCURRENCES: u64 = 104;
pub const MAX_WEEKS_APART: u64 = 52;

/// The start of each occurrence. All are at the same wall-clock time, even if the clocks change in between.
pub(crate) fn starts_of(first: NaiveDateTime, every_weeks: u64, count: u64) -> impl Iterator<Item = NaiveDateTime> {
    (0..count).map(move |n| first + Days::new(7 * every_weeks * n))
}

/// A date that was left out, with the refusal that a single booking on it would have got.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Clash {
    pub date: NaiveDate,
    error: String,
    message: String,
}

impl Clash {
    pub(crate) fn of(date: NaiveDate, refusal: &Refusal) -> Self {
        Self { date, error: refusal.code().into(), message: refusal.to_string() }
    }
}
