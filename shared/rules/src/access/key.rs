//! Keys, and the tokens that stand for them.

use rand::Rng;
use serde::{Deserialize, Serialize};

use crate::access::role::Role;
use crate::base::digest::Digest;
use crate::base::id::{self, BusinessId, KeyId, StaffId};
use crate::base::time::Instant;

/// The rate limit of a key that does not state one, and of anyone who has signed in.
pub const CALLS_PER_MINUTE: u32 = 600;

/// The stored record of an API key. The token itself is never stored.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Key {
    pub id: KeyId,
    pub token_digest: Digest,
    pub role: Role,
    pub holder: Option<Holder>,
    pub name: Option<String>,
    pub require_caller: bool,
    pub calls_per_minute: u32,
    /// The key's daily allowance for unverified callers. `None` means the default, which grows with the number of
    /// staff.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unverified_per_day: Option<u32>,
    pub created_at: Instant,
    pub revoked_at: Option<Instant>,
}

/// The staff member that a key, feed, calendar or account belongs to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Holder {
    pub staff: StaffId,
    /// The revision of the business file that added them, so that a newcomer given the same id inherits no key.
    pub joined: u64,
}

/// A parsed key token, `slk_BUSINESS_KEY_SECRET`. It names its business and key, so checking it needs no search.
pub struct KeyToken {
    pub business: BusinessId,
    pub key: KeyId,
    pub digest: Digest,
}

impl KeyToken {
    pub fn mint(business: &BusinessId, key: &KeyId, rng: &mut impl Rng) -> String {
        format!("slk_{business}_{key}_{}", id::secret(rng))
    }

    pub fn parse(text: &str) -> Option<Self> {
        let mut parts = text.strip_prefix("slk_")?.rsplitn(3, '_').skip(1);
        let key = KeyId::parse(parts.next()?)?;
        Some(Self { business: parts.next()?.to_owned().try_into().ok()?, key, digest: Digest::of(text) })
    }
}
