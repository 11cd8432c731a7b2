//! The secret address of one booking's page.

use chrono::TimeDelta;
use rand::{Rng, RngExt};
use serde::{Deserialize, Serialize};

use crate::base::digest::Digest;
use crate::base::id::{BookingId, BusinessId};
use crate::base::phone::Phone;
use crate::base::time::Instant;
use crate::booking::Booking;

pub const PREFIX: &str = "/b/";
/// After the visit.
pub const LASTS: TimeDelta = TimeDelta::days(7);
/// For one booking, by all its links.
pub const REQUESTS_PER_MINUTE: u64 = 60;
/// Letters and digits, which make 130 bits. A phone's messages end a link at anything else.
const SECRET_LENGTH: usize = 22;

/// The business's id, a dash and a secret.
pub struct Token(String);

impl Token {
    pub fn new(business: &BusinessId, rng: &mut impl Rng) -> Self {
        let secret: String = (0..SECRET_LENGTH).map(|_| char::from(rng.sample(rand::distr::Alphanumeric))).collect();
        Self(format!("{business}-{secret}"))
    }

    /// With the business that it claims to be for.
    pub fn of_path(path: &str) -> Option<(Self, BusinessId)> {
        let token = path.strip_prefix(PREFIX)?;
        let (business, _) = token.rsplit_once('-').filter(|(_, secret)| secret.len() == SECRET_LENGTH)?;
        Some((Self(token.into()), business.to_owned().try_into().ok()?))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// All that is stored of it.
    pub fn digest(&self) -> Digest {
        Digest::of_parts(&["link", &self.0])
    }

    /// Without the token, no guess at the number can be tested against it.
    fn seal(&self, phone: &Phone) -> Digest {
        Digest::of_parts(&["sent to", &self.0, &phone.identity()])
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Link {
    pub booking: BookingId,
    sent_to: Digest,
}

impl Link {
    pub fn new(token: &Token, booking: BookingId, phone: &Phone) -> Self {
        Self { booking, sent_to: token.seal(phone) }
    }

    /// It ends with the booking's number too, when that is corrected or erased.
    pub fn opens(&self, token: &Token, booking: &Booking, now: Instant) -> bool {
        now < booking.plan.during().end + LASTS
            && booking.customer.phone.as_ref().is_some_and(|phone| token.seal(phone) == self.sent_to)
    }
}
