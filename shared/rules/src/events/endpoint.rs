//! Where a business's news is sent.

use serde::{Deserialize, Serialize};
use url::Url;

use crate::base::id::EndpointId;
use crate::base::time::Instant;
use crate::events::notice::Notice;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Endpoint {
    pub id: EndpointId,
    pub target: Target,
    /// How long the `changes` chain was when it was added. It hears of nothing before that.
    pub since: u64,
    pub created_at: Instant,
    pub removed: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    Webhook { url: Url, secret: String },
    Email { address: String },
}

impl Endpoint {
    /// Staff get mail only of what waits for them.
    pub fn wants(&self, notice: &Notice) -> bool {
        match &notice.only {
            Some(only) => *only == self.id,
            None if notice.seq <= self.since || notice.at < self.created_at => false,
            None => matches!(self.target, Target::Webhook { .. }) || notice.news.waits_for_staff(),
        }
    }
}
