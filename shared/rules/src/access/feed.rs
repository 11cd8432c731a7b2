//! A calendar feed: a secret path on which the diary can be read.

use serde::{Deserialize, Serialize};

use crate::access::key::Holder;
use crate::base::digest::Digest;
use crate::base::id::{BusinessId, FeedId};
use crate::base::time::Instant;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Feed {
    pub id: FeedId,
    /// A hash of the feed's secret path. The path itself is not stored.
    pub path_digest: Digest,
    /// The staff member whose bookings the feed shows. `None` means the whole business.
    pub holder: Option<Holder>,
    pub customer_names: bool,
    pub created_at: Instant,
    pub revoked: bool,
}

pub const PREFIX: &str = "/calendar/";

pub fn path(business: &BusinessId, feed: &FeedId, secret: &str) -> String {
    format!("{PREFIX}{business}/{feed}/{secret}.ics")
}

/// The business and feed that `path` names. The caller must still compare the path's digest with the feed's.
pub fn named_by(path: &str) -> Option<(BusinessId, FeedId)> {
    let mut parts = path.strip_prefix(PREFIX)?.split('/');
    Some((parts.next()?.to_owned().try_into().ok()?, FeedId::parse(parts.next()?)?))
}
