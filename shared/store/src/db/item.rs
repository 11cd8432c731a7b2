//! Where each thing is kept, and the envelope that it is kept in.

use std::collections::HashMap;

use aws_sdk_dynamodb::types::AttributeValue;
use chrono::NaiveDate;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use slotkeeper_rules::audit::Revision;
use slotkeeper_rules::base::digest::Digest;
use slotkeeper_rules::base::id::{BookingId, CalendarId};
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::diary::Resource;
use slotkeeper_rules::booking::plan::Plan;
use slotkeeper_rules::customer::identity::CustomerKey;

use crate::shelf::{Contents, Shelf};
use crate::{BusinessStore, Fault};

/// Every item is stamped with it, so that an older program refuses what it would misread. It is raised whenever that could happen.
pub(crate) const FORMAT: u32 = 3;
/// The oldest that is read. Log entries always have it, as `verify` builds each one's item anew and compares the two.
pub(crate) const FIRST_FORMAT: u32 = 1;

pub(crate) type Attributes = HashMap<String, AttributeValue>;

/// An item's key, short of the business.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ItemKey {
    pub shelf: Shelf,
    pub sk: String,
}

impl Shelf {
    pub(crate) fn at(self, sk: impl ToString) -> ItemKey {
        ItemKey { shelf: self, sk: sk.to_string() }
    }
}

impl ItemKey {
    pub fn config() -> Self {
        Shelf::Business.at("file")
    }

    /// A small item with the business file's digest and sequence number. A change is conditional on this item and not on the
    /// file, because DynamoDB bills a condition by the size of the item that it checks.
    pub fn file_revision() -> Self {
        Shelf::FileRevision.at("file")
    }

    pub fn day(day: NaiveDate, resource: &Resource) -> Self {
        Shelf::Days.at(format!("{day}#{resource}"))
    }

    pub fn active_bookings(phone: &Phone) -> Self {
        Shelf::Visits.at(phone.identity())
    }

    pub fn wide_blocks() -> Self {
        Shelf::WideBlocks.at("all")
    }

    pub fn away(month: NaiveDate, calendar: &CalendarId) -> Self {
        Shelf::Away.at(format!("{month}#{calendar}"))
    }

    pub fn phone_record(phone: &Phone) -> Self {
        Shelf::Phones.at(phone.identity())
    }

    pub fn customer(key: &CustomerKey) -> Self {
        Shelf::Customers.at(key.as_str())
    }

    /// Where an erased booking's imported row had put it.
    pub fn erased_row(plan: &Plan, booking: &BookingId) -> Self {
        Shelf::Erased.at(format!("{}#{booking}", sortable(plan.start())))
    }

    /// Where `booking` is listed.
    pub fn copies(booking: &Booking) -> Vec<Self> {
        let by_start = format!("{}#{}", sortable(booking.plan.start()), booking.id);
        let history =
            booking.customer.phone.as_ref().map(|it| Shelf::History.at(format!("{}#{by_start}", it.identity())));
        let series = booking.series.as_ref().map(|series| Shelf::Series.at(format!("{series}#{by_start}")));
        let waiting = booking.waits().then(|| Shelf::Waiting.at(&by_start));
        [Some(Shelf::Agenda.at(by_start)), history, waiting, series].into_iter().flatten().collect()
    }

    /// As the log names a record.
    pub fn name(&self) -> String {
        format!("{}#{}", self.shelf, self.sk)
    }

    pub fn named(name: &str) -> Option<Self> {
        let (shelf, sk) = name.split_once('#')?;
        Some(Shelf::deserialize(serde_json::Value::from(shelf)).ok()?.at(sk))
    }
}

pub(crate) fn sortable(instant: Instant) -> String {
    instant.format("%Y-%m-%dT%H:%M:%SZ").to_string()
}

/// Sorts after every key that starts with `prefix` and a `#`.
pub(crate) fn past(prefix: impl std::fmt::Display) -> String {
    format!("{prefix}$")
}

impl BusinessStore<'_> {
    pub(crate) fn table(&self, shelf: Shelf) -> &str {
        let tables = &self.store.tables;
        match shelf.contents() {
            Contents::Log => &tables.audit,
            Contents::Records | Contents::Copies | Contents::Derived => &tables.diary,
            Contents::Scratch => &tables.scratch,
        }
    }

    pub(crate) fn partition(&self, shelf: Shelf) -> String {
        format!("{}#{shelf}", self.business)
    }

    pub(crate) fn key(&self, place: &ItemKey) -> Attributes {
        let parts = [("pk", self.partition(place.shelf)), ("sk", place.sk.clone())];
        parts.into_iter().map(|(name, value)| (name.into(), AttributeValue::S(value))).collect()
    }
}

/// The envelope of every item but rate counters.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Item {
    pub pk: String,
    pub sk: String,
    pub format: u32,
    /// The number of the log entry that last wrote it. It never repeats, so it serves as the item's version.
    pub seq: u64,
    /// JSON text. Digests are of these exact bytes, so they outlive changes to the Rust types.
    pub data: String,
    /// When DynamoDB may delete it, in Unix seconds. No rule rests on that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expires: Option<i64>,
    /// A log entry's hash and index keys.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hash: Option<Digest>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subject: Option<String>,
}

impl Item {
    /// An item with a mistyped attribute keeps only its key, so that it fails when read and `verify` can name it.
    pub fn from_attributes(attributes: Attributes) -> Self {
        let text = |name: &str| attributes.get(name).and_then(|value| value.as_s().ok()).cloned().unwrap_or_default();
        let (pk, sk) = (text("pk"), text("sk"));
        serde_dynamo::from_item(attributes).unwrap_or(Self { pk, sk, ..Self::default() })
    }

    pub fn value<T: DeserializeOwned>(&self) -> Result<T, Fault> {
        if !(FIRST_FORMAT..=FORMAT).contains(&self.format) {
            return Err(Fault::permanent(format!(
                "an item of {} has format {}, and this program reads up to {FORMAT}",
                self.pk, self.format
            )));
        }
        Ok(serde_json::from_str(&self.data)?)
    }

    pub fn revision(&self) -> Revision {
        Revision { seq: self.seq, digest: Digest::of(&self.data) }
    }

    pub fn stored<T: DeserializeOwned>(&self) -> Result<Stored<T>, Fault> {
        Ok(Stored { value: self.value()?, revision: self.revision() })
    }
}

/// A record as it was read. Changing it succeeds only if it is still that revision.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stored<T> {
    pub value: T,
    pub(crate) revision: Revision,
}

impl<T> std::ops::Deref for Stored<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}
