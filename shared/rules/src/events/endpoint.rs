//! Where a business's news is sent.

use chrono::TimeDelta;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::base::id::EndpointId;
use crate::base::phone::Phone;
use crate::base::time::Instant;
use crate::events::notice::{News, Notice};
use crate::events::twilio::Twilio;

/// A sender of texts that is connected within this long of another's removal replaces it.
const TIME_TO_REPLACE: TimeDelta = TimeDelta::days(7);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Endpoint {
    pub id: EndpointId,
    pub target: Target,
    /// The length of the `changes` chain when the endpoint was added. It is sent nothing from before that.
    pub since: u64,
    pub created_at: Instant,
    pub removed: bool,
    /// For texts, when the sender was removed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub removed_at: Option<Instant>,
    /// For a sender of texts that replaced another, the queue that it took over. Its `since` and `created_at` are that queue's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    continues: Option<EndpointId>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    Webhook {
        url: Url,
        /// The signing secret, in a record of format 1 or 2 that the upgrade has not reached.
        #[serde(rename = "secret", default, skip_serializing_if = "Option::is_none")]
        unmoved_secret: Option<String>,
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
        /// Whether it is also texted each booking, move and cancellation that customers make.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        everything: bool,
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

    /// Whether a message for a customer can go out this way. A webhook's receiver may send its own.
    pub fn can_reach_customers(&self) -> bool {
        matches!(self, Self::Texts(_) | Self::Webhook { .. })
    }

    /// Whether sending this way takes a secret. That is kept apart from the tables, under the endpoint's id.
    pub fn needs_secret(&self) -> bool {
        matches!(self, Self::Texts(_) | Self::Webhook { .. })
    }

    /// The secret that the record itself holds, as those of formats 1 and 2 do until the upgrade.
    pub fn unmoved_secret(&self) -> Option<&str> {
        match self {
            Self::Webhook { unmoved_secret, .. } | Self::Texts(Twilio { unmoved_secret, .. }) => {
                // Format 2 emptied the token of a sender that was removed.
                unmoved_secret.as_deref().filter(|secret| !secret.is_empty())
            }
            _ => None,
        }
    }

    pub fn forget_unmoved_secret(&mut self) {
        if let Self::Webhook { unmoved_secret, .. } | Self::Texts(Twilio { unmoved_secret, .. }) = self {
            *unmoved_secret = None;
        }
    }
}

impl Endpoint {
    pub fn new(id: EndpointId, target: Target, since: u64, created_at: Instant) -> Self {
        Self { id, target, since, created_at, removed: false, removed_at: None, continues: None }
    }

    /// Takes over all that the `old` sender had yet to send, and the changes since it was removed.
    pub fn replacing(self, old: &Self) -> Self {
        Self { since: old.since, created_at: old.created_at, continues: Some(old.queue().clone()), ..self }
    }

    /// The id under which its progress and its held and failed notices are kept.
    pub fn queue(&self) -> &EndpointId {
        self.continues.as_ref().unwrap_or(&self.id)
    }

    /// Whether it is a sender of texts that was removed so lately that the next one will replace it.
    pub fn awaits_replacement(&self, now: Instant) -> bool {
        self.removed_at.is_some_and(|at| now - at <= TIME_TO_REPLACE)
    }

    /// Whether the endpoint is sent `notice`. A webhook gets everything, customers get only what concerns them, and
    /// staff get what waits for them, unless they asked for everything.
    pub fn wants(&self, notice: &Notice) -> bool {
        match &notice.only {
            Some(only) => only == self.queue(),
            None if notice.seq <= self.since || notice.at < self.created_at => false,
            None if self.target.is_for_customers() => notice.news.bears_on_texts(),
            None if matches!(notice.news, News::NewNumber { .. }) => false,
            None => match self.target {
                Target::Webhook { .. } => true,
                Target::Phone { everything: true, .. } if notice.news.is_only_for_information() => true,
                _ => notice.news.waits_for_staff(),
            },
        }
    }
}
