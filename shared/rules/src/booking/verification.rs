//! Whether anyone vouches for the phone number on a booking.

use serde::{Deserialize, Serialize};

/// Which of a phone's two allowances a booking counts toward.
///
/// Anyone can claim a number in a chat. Counting those bookings apart means that a stranger can neither learn of a
/// customer's bookings from a refusal nor use up their allowance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verification {
    Verified,
    Unverified,
    /// A verified booking that an unverified caller has moved. It was judged as theirs, and is still the customer's.
    Both,
}

impl Verification {
    /// Where a booking counts once a caller who is `mover` has moved it.
    pub fn moved_by(self, mover: Self) -> Self {
        if mover == Self::Unverified && self != mover { Self::Both } else { mover }
    }
}
