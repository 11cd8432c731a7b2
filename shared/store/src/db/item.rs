//! An item's key, and the envelope that every stored value is kept in.

use std::collections::HashMap;

use aws_sdk_dynamodb::types::AttributeValue;
use chrono::TimeDelta;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use slotkeeper_rules::audit::RecordVersion;
use slotkeeper_rules::base::digest::Digest;
use slotkeeper_rules::base::time::Instant;

use crate::db::fault::Fault;
use crate::shelf::Shelf;

/// Every item is stamped with the format that wrote it, and a program refuses to read a later format than its own. Raise it
/// whenever an older program would misread what this one stores.
pub(crate) const FORMAT: u32 = 3;

pub(crate) type Attributes = HashMap<String, AttributeValue>;

/// An item's key within one business: its shelf and its sort key.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ItemKey {
    pub(crate) shelf: Shelf,
    pub(crate) sk: String,
}

impl Shelf {
    pub(crate) fn at(self, sk: impl ToString) -> ItemKey {
        ItemKey { shelf: self, sk: sk.to_string() }
    }
}

impl ItemKey {
    /// The name that the log gives the record, such as `bookings#BK-23456789`.
    pub(crate) fn name(&self) -> String {
        format!("{}#{}", self.shelf, self.sk)
    }

    pub(crate) fn from_name(name: &str) -> Option<Self> {
        let (shelf, sk) = name.split_once('#')?;
        Some(Shelf::deserialize(serde_json::Value::from(shelf)).ok()?.at(sk))
    }
}

/// An instant to the second, as part of a key that sorts by time.
pub(crate) fn sortable(instant: Instant) -> String {
    instant.format("%Y-%m-%dT%H:%M:%SZ").to_string()
}

/// An end of a range of [`sortable`] keys. Keys hold whole seconds, so rounding up keeps `start <= time < end` exact.
pub(crate) fn sortable_bound(instant: Instant) -> String {
    sortable(instant + TimeDelta::seconds(1) - TimeDelta::nanoseconds(1))
}

/// A key that sorts after every key that starts with `prefix` and a `#`.
pub(crate) fn end_of(prefix: impl std::fmt::Display) -> String {
    format!("{prefix}$")
}

/// The envelope of every item except the rate meters.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Item {
    pub pk: String,
    pub sk: String,
    pub format: u32,
    /// The number of the log entry that last wrote the item. No number is used twice, so it serves as the item's version.
    pub seq: u64,
    /// The value, as JSON text. Digests are of these exact bytes, so they outlive changes to the Rust types.
    pub data: String,
    /// When DynamoDB may delete the item, in Unix seconds. It may do so days later, so no rule relies on the deletion.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expires: Option<i64>,
    /// The hash of a log entry.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hash: Option<Digest>,
    /// A log entry's sort key in the `by_time` index.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<String>,
    /// A log entry's partition key in the `by_subject` index.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subject: Option<String>,
}

impl Item {
    pub fn new(pk: String, sk: String, data: String) -> Self {
        Self { pk, sk, format: FORMAT, data, ..Self::default() }
    }

    /// An item with a mistyped attribute keeps only its key, so that reading its value fails and `verify` can still name it.
    pub fn from_attributes(attributes: Attributes) -> Self {
        let text = |name: &str| attributes.get(name).and_then(|value| value.as_s().ok()).cloned().unwrap_or_default();
        let key_only = Self { pk: text("pk"), sk: text("sk"), ..Self::default() };
        serde_dynamo::from_item(attributes).unwrap_or(key_only)
    }

    pub fn value<T: DeserializeOwned>(&self) -> Result<T, Fault> {
        if !(1..=FORMAT).contains(&self.format) {
            return Err(Fault::permanent(format!(
                "an item of {} has format {}, and this program reads up to {FORMAT}",
                self.pk, self.format
            )));
        }
        Ok(serde_json::from_str(&self.data)?)
    }

    pub fn revision(&self) -> RecordVersion {
        RecordVersion { seq: self.seq, digest: Digest::of(&self.data) }
    }

    pub fn stored<T: DeserializeOwned>(&self) -> Result<Stored<T>, Fault> {
        Ok(Stored { value: self.value()?, revision: self.revision() })
    }
}

/// A record as it was read. A change to it commits only if the table still holds that revision.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stored<T> {
    pub value: T,
    pub(crate) revision: RecordVersion,
}

impl<T> Stored<T> {
    /// The number of the log entry that last wrote the item, which serves as its version.
    pub fn seq(&self) -> u64 {
        self.revision.seq
    }
}

impl<T> std::ops::Deref for Stored<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}
