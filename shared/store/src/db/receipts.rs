//! What is kept for a short while: previews, and receipts for calls.

use chrono::TimeDelta;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use slotkeeper_rules::base::digest::Digest;
use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::scheduling::preview::Previews;

use crate::shelf::Shelf;
use crate::{BusinessStore, Fault};

pub(crate) const RECEIPTS_LAST: TimeDelta = TimeDelta::days(7);

/// Written with a call's log entry, on condition that it is the first, so that no call is applied or logged twice.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Receipt {
    /// Of the tool's name and arguments.
    pub asked: Digest,
    /// Of the reply.
    pub answered: Digest,
    /// The reply to a call that changed something, without personal data or secrets.
    pub reply: Option<Value>,
    /// In format 1, whose reply had the personal data of this one booking blanked.
    #[serde(default, skip_serializing)]
    pub booking: Option<BookingId>,
}

impl BusinessStore<'_> {
    pub async fn previews(&self, key: &Digest) -> Result<Previews, Fault> {
        Ok(self.get(Shelf::Previews.at(key.as_str())).await?.map(|stored| stored.value).unwrap_or_default())
    }

    pub async fn receipt(&self, key: &Digest) -> Result<Option<Receipt>, Fault> {
        Ok(self.get(Shelf::Receipts.at(key.as_str())).await?.map(|stored| stored.value))
    }
}
