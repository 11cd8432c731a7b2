//! Where a business's news is sent.

use serde::{Deserialize, Serialize};
use url::Url;

use crate::base::id::EndpointId;
use crate::base::phone::Phone;
use crate::base::time::Instant;
use crate::events::notice::Notice;
use crate::events::twilio::Twilio;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Endpoint {
    pub id: EndpointId,
    pub target: Target,
    /// The length of the `changes` chain when the endpoint was added. It is sent nothing from before that.
    pub since: u64,
    pub created_at: Instant,
    pub removed: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    Webhook {
        url: Url,
        secret: String,
        /// Whether the webhook is sent the link to the customer's page.
        #[serde(default)]
        links: bool,
    },
    Email {
        address: String,
    },
    /// A staff member's phone, which is texted the same news that an address is mailed.
    Phone {
        number: Phone,
    },
    /// Customers' texts, sent through Twilio.
    Texts(Twilio),
    /// Customers' texts, printed by a local trial that has no Twilio account. This target is never stored.
    Printed,
}

impl Target {
    pub fn is_for_customers(&self) -> bool {
        matches!(self, Self::Texts(_) | Self::Printed)
    }
}

impl Endpoint {
    /// Whether the endpoint is sent `notice`. A webhook gets everything, customers get only what concerns them, and
    /// staff get only what waits for them.
    pub fn wants(&self, notice: &Notice) -> bool {
        match &notice.only {
            Some(only) => *only == self.id,
            None if notice.seq <= self.since || notice.at < self.created_at => false,
            None if self.target.is_for_customers() => notice.news.is_for_the_customer(),
            None => matches!(self.target, Target::Webhook { .. }) || notice.news.waits_for_staff(),
        }
    }
}
