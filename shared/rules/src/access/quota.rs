//! How much callers may do: a key's unverified callers together, and one caller alone.

use serde::{Deserialize, Serialize};

use crate::access::caller::{Caller, Entrance};
use crate::base::id::{BookingId, KeyId};
use crate::base::phone::Phone;
use crate::base::refusal::Refusal;
use crate::base::time::Instant;
use crate::booking::verification::Verification;
use crate::business::Business;

/// The most bookings, moves and requests in a day, by one verified number or on one booking. Cancellations are not
/// counted.
const CHANGES_PER_DAY: u32 = 20;
const MESSAGES_PER_DAY: u32 = 10;
/// How the log names the public address.
pub const PUBLIC: &str = "public";

/// What a call is counted against. Each count starts again at the business's midnight.
#[derive(Clone, Debug)]
pub enum Quota {
    /// Shared by all the unverified callers who come `through` one key, or the public address.
    Allowance { through: String, per_day: u32 },
    /// A verified number's bookings, moves and requests.
    Caller(Phone),
    /// A verified number's messages. They are counted apart from its changes, so that someone who has used those up can
    /// still reach staff.
    Messages(Phone),
    /// An unverified caller's moves. Such a caller is known only by the booking whose id they have.
    Booking(BookingId),
}

impl Quota {
    /// Refuses if `count`, which includes this call, is over the day's limit.
    pub fn check(&self, count: u32) -> Result<(), Refusal> {
        match self {
            Self::Allowance { per_day, .. } if count > *per_day => Err(Refusal::AllowanceUsed),
            Self::Messages(_) if count > MESSAGES_PER_DAY => Err(Refusal::MessagesLimit { max: MESSAGES_PER_DAY }),
            Self::Caller(_) | Self::Booking(_) if count > CHANGES_PER_DAY => {
                Err(Refusal::ChangesLimit { max: CHANGES_PER_DAY })
            }
            _ => Ok(()),
        }
    }
}

/// Records the first time in a day that an allowance refused a call, so that staff are told exactly once.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AllowanceReached {
    pub through: String,
    pub per_day: u32,
    pub at: Instant,
}

/// A key's allowance, if it does not state one.
pub fn default_allowance(business: &Business) -> u32 {
    (10 * business.staff.len() as u32).max(20)
}

/// How many of a key's calls in a minute one verified number may make.
pub fn callers_share(calls_per_minute: u32) -> u32 {
    (calls_per_minute / 10).max(30)
}

/// How many of a key's calls in a minute its unverified callers may make together. The rest are kept for verified ones.
pub fn unverified_share(calls_per_minute: u32) -> u32 {
    (calls_per_minute / 2).max(30).min(calls_per_minute)
}

/// How the log names a key.
pub fn through_key(id: &KeyId) -> String {
    format!("key:{id}")
}

/// The reverse of [`through_key`]. Text that does not name a key is returned as it is.
pub fn key_id(through: &str) -> &str {
    through.strip_prefix("key:").unwrap_or(through)
}

impl Caller {
    /// The allowance that an unverified caller's booking, waitlist entry or message counts against. Returns `None` for
    /// a verified caller.
    pub fn allowance(&self, business: &Business, through: &str) -> Option<Quota> {
        let per_day = match self.entrance {
            Entrance::Public => business.rules.public_bookings_per_day,
            _ => self.unverified_per_day.unwrap_or_else(|| default_allowance(business)),
        };
        (self.verification(business) == Verification::Unverified)
            .then(|| Quota::Allowance { through: through.into(), per_day })
    }

    pub fn quota_to_book(&self, business: &Business, through: &str) -> Option<Quota> {
        self.own_quota(business).or_else(|| self.allowance(business, through))
    }

    pub fn quota_to_leave_a_message(&self, business: &Business, through: &str) -> Option<Quota> {
        self.verified_phone(business).map(|it| Quota::Messages(it.phone)).or_else(|| self.allowance(business, through))
    }

    pub fn quota_to_move(&self, business: &Business, booking: &BookingId) -> Option<Quota> {
        let is_unverified = || self.verification(business) == Verification::Unverified;
        self.own_quota(business).or_else(|| is_unverified().then(|| Quota::Booking(booking.clone())))
    }

    fn own_quota(&self, business: &Business) -> Option<Quota> {
        self.verified_phone(business).map(|lookup| Quota::Caller(lookup.phone))
    }
}
