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
/// How long a link works after its visit has ended.
pub const LASTS: TimeDelta = TimeDelta::days(7);
/// The rate limit of one booking's page, across all its links.
pub const REQUESTS_PER_MINUTE: u64 = 60;
/// The secret has this many letters and digits, which make 130 bits. Messaging apps may end a link at any other
/// character.
const SECRET_LENGTH: usize = 22;

/// The token in a link: the business's id, a dash and a secret.
pub struct LinkToken(String);

impl LinkToken {
    pub fn new(business: &BusinessId, rng: &mut impl Rng) -> Self {
        let secret: String = (0..SECRET_LENGTH).map(|_| char::from(rng.sample(rand::distr::Alphanumeric))).collect();
        Self(format!("{business}-{secret}"))
    }

    /// Reads the token in `path`, and the business that it names. Some messaging apps take the punctuation after a link to be
    /// part of it, so whatever follows the token is ignored.
    pub fn of_path(path: &str) -> Option<(Self, BusinessId)> {
        let ends_it = |c: char| !c.is_ascii_alphanumeric() && !['-', '_'].contains(&c);
        let token = path.strip_prefix(PREFIX)?.split(ends_it).next()?.trim_end_matches(['-', '_']);
        let (business, _) = token.rsplit_once('-').filter(|(_, secret)| secret.len() == SECRET_LENGTH)?;
        Some((Self(token.into()), business.to_owned().try_into().ok()?))
    }

    /// The tokens of the links in a text's `body`.
    pub fn all_in(body: &str) -> impl Iterator<Item = Self> {
        let ends = |c: char| !c.is_alphanumeric() && c != '-' && c != '_';
        body.split(PREFIX).skip(1).filter_map(move |rest| rest.split(ends).next()).map(|token| Self(token.into()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The hash by which the link is stored. The token itself never is.
    pub fn digest(&self) -> Digest {
        Digest::of_parts(&["link", &self.0])
    }

    /// A hash of the token and the number that it was sent to. Without the token, a guessed number cannot be checked
    /// against it.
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
    pub fn new(token: &LinkToken, booking: BookingId, phone: &Phone) -> Self {
        Self { booking, sent_to: token.seal(phone) }
    }

    /// Whether the link still works. It stops a week after the visit, and as soon as the booking's number is corrected
    /// or erased.
    pub fn opens(&self, token: &LinkToken, booking: &Booking, now: Instant) -> bool {
        now < booking.plan.during().end + LASTS
            && booking.customer.phone.as_ref().is_some_and(|phone| token.seal(phone) == self.sent_to)
    }
}
