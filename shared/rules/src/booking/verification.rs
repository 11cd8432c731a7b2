//! Whether a booking's phone number is known to be the caller's, and why staff may need to look at one that is not.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Whether the platform, or the business itself, vouches for a phone number.
///
/// Anyone can claim a number in a chat. So an unverified caller's bookings do not count toward that number's limits,
/// and no reply to them depends on the number's other bookings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verification {
    /// Format 1 stored "both" for a verified booking that an unverified caller had moved.
    #[serde(alias = "both")]
    Verified,
    Unverified,
}

/// The rule that would have refused an unverified booking, had its caller been verified.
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
