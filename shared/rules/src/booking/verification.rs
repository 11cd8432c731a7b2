//! Whether anyone vouches for the phone number on a booking, and why staff should doubt one that no one does.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Anyone can claim a number in a chat. So an unverified caller's bookings count toward no limit of that number's, and
/// nothing that they are told depends on what else it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verification {
    /// Format 1 says "both" of a verified booking that an unverified caller moved.
    #[serde(alias = "both")]
    Verified,
    Unverified,
}

/// The rule that a verified caller would have been refused by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Doubt {
    Barred,
    Overlap,
    UpcomingLimit(u32),
    DayLimit(u32),
}

impl fmt::Display for Doubt {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Barred => write!(out, "An unverified caller booked it under a barred number."),
            Self::Overlap => write!(out, "An unverified caller put it over another booking with this name and number."),
            Self::UpcomingLimit(limit) => {
                write!(out, "An unverified caller took this number past {limit} upcoming bookings.")
            }
            Self::DayLimit(limit) => {
                write!(out, "An unverified caller took this number past its limit of {limit} for one day.")
            }
        }
    }
}
