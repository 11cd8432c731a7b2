//! Keys, and the tokens that stand for them.

use rand::Rng;
use serde::{Deserialize, Serialize};

use crate::access::role::Role;
use crate::base::digest::Digest;
use crate::base::id::{self, BusinessId, KeyId, StaffId};
use crate::base::time::Instant;

/// For a key that does not say, and for someone who has signed in.
pub const CALLS_PER_MINUTE: u32 = 600;

/// What is stored of a key. The token itself never is.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Key {
    pub id: KeyId,
    pub token_digest: Digest,
    pub role: Role,
    pub holder: Option<Holder>,
    pub name: Option<String>,
    pub require_caller: bool,
    pub calls_per_minute: u32,
    /// `None` for the default, which follows the number of staff.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unverified_per_day: Option<u32>,
    pub created_at: Instant,
    pub revoked_at: Option<Instant>,
}

/// The staff member whose key it is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Holder {
    pub staff: StaffId,
    /// The revision of the business file that added them, so that a newcomer given the same id inherits no key.
    pub joined: u64,
}

/// `slk_BUSINESS_KEY_SECRET`. It names its business and key, so that checking it takes no search.
pub struct Token {
    pub business: BusinessId,
    pub key: KeyId,
    pub digest: Digest,
}

impl Token {
    pub fn mint(business: &BusinessId, key: &KeyId, rng: &mut impl Rng) -> String {
        format!("slk_{business}_{key}_{}", id::secret(rng))
    }

    pub fn parse(text: &str) -> Option<Self> {
        let mut parts = text.strip_prefix("slk_")?.rsplitn(3, '_').skip(1);
        let key = KeyId::parse(parts.next()?)?;
        Some(Self { business: parts.next()?.to_owned().try_into().ok()?, key, digest: Digest::of(text) })
    }
}
