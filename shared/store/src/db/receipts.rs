//! Receipts, which stop a call from being applied or logged twice.

use chrono::TimeDelta;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use slotkeeper_rules::base::digest::Digest;

use crate::db::item::ItemKey;
use crate::{BusinessStore, Fault, Shelf};

pub(crate) const KEPT_FOR: TimeDelta = TimeDelta::days(7);

/// A receipt is written with its call's log entry, on condition that the call has no receipt yet.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Receipt {
    /// The digest of the tool's name and arguments.
    pub asked: Digest,
    /// The digest of the reply.
    pub answered: Digest,
    /// The reply to a call that changed something, without personal data or secrets.
    pub reply: Option<Value>,
    /// The digest of the names of the secrets that the call added and removed, if there are any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub secrets: Option<Digest>,
}

pub(crate) fn key(call: &Digest) -> ItemKey {
    Shelf::Receipts.at(call.as_str())
}

/// `call` is the digest of a call's id, or of its idempotency key.
pub async fn get(store: BusinessStore<'_>, call: &Digest) -> Result<Option<Receipt>, Fault> {
    store.value_at(key(call)).await
}
