//! A write to one item, and everything that one transaction writes.

use std::collections::BTreeMap;

use serde::Serialize;
use slotkeeper_rules::audit::{Change, Made};
use slotkeeper_rules::base::id::{BookingId, RequestId};
use slotkeeper_rules::base::time::Instant;

use crate::db::fault::Fault;
use crate::db::item::ItemKey;

#[derive(Clone, Debug, Default)]
pub(crate) struct Write {
    /// `None` deletes the item.
    pub data: Option<String>,
    /// The `seq` that the item must still have, where 0 means that it must not exist. `None` writes unconditionally.
    pub expect: Option<u64>,
    /// The index of the log entry that this write belongs to. The item gets that entry's number as its `seq`.
    pub entry: usize,
    /// The new `seq` of an item that counts its own versions instead.
    pub version: Option<u64>,
    pub expires: Option<Instant>,
    /// The item must meet `expect`, but is left as it is.
    pub only_checks: bool,
}

impl Write {
    pub fn put(value: &impl Serialize, expires: Option<Instant>) -> Result<Self, Fault> {
        Ok(Self { data: Some(serde_json::to_string(value)?), expires, ..Self::default() })
    }

    pub fn delete() -> Self {
        Self::default()
    }

    /// Writes nothing, but fails the transaction unless the item still has this `seq`.
    pub fn check(seq: u64) -> Self {
        Self { expect: Some(seq), only_checks: true, ..Self::default() }
    }
}

/// A scratch item that several writers share, with the version that it was read at. A missing item has its default value.
#[derive(Clone, Debug, Default)]
pub struct Versioned<T> {
    pub value: T,
    pub(crate) version: u64,
}

impl<T: Serialize> Versioned<T> {
    /// Stores the value, on condition that no one else has written the item since it was read.
    pub(crate) fn write(&self, expires: Option<Instant>) -> Result<Write, Fault> {
        Ok(Write { expect: Some(self.version), version: Some(self.version + 1), ..Write::put(&self.value, expires)? })
    }
}

/// The log entry for one change to one record, before the commit gives it a number.
#[derive(Clone, Debug)]
pub(crate) struct EntryDraft {
    pub change: Change,
    pub booking: Option<BookingId>,
    pub request: Option<RequestId>,
    /// The customer's number, masked.
    pub phone: Option<String>,
}

/// What a change needs in order to commit after other changes have overtaken it in the log. `review/survey.rs` explains this.
#[derive(Clone, Debug)]
pub(crate) struct Survey {
    pub cause: String,
    /// The change brings in a prerequisite, so a change to one booking can leave another booking without it.
    pub has_new_prerequisites: bool,
    /// The id and start of each booking that has changed since the survey began.
    pub changed: Vec<(BookingId, Instant)>,
}

/// Everything that one transaction writes, apart from its receipts.
#[derive(Clone, Debug, Default)]
pub struct Writes {
    pub(crate) items: BTreeMap<ItemKey, Write>,
    pub(crate) entries: Vec<EntryDraft>,
    /// A record that is new, and that the next entry will log.
    pub(crate) made: Option<Made>,
    /// The business is new, and is added to the list of businesses.
    pub(crate) registers: bool,
    pub(crate) outlast_a_refusal: bool,
    pub(crate) survey: Option<Survey>,
    /// Each imported title of a stored booking that names its customer, with the same title less her name. A receipt keeps only that.
    pub titles: BTreeMap<String, String>,
    /// Set by a call that usually has to commit alone, when this time its write conditions cover everything that it decided on.
    pub is_covered_by_conditions: bool,
}

impl Writes {
    /// Whether any record changes. Writes to the scratch table do not count.
    pub fn changes_anything(&self) -> bool {
        !self.entries.is_empty()
    }

    /// What is written even though the call is refused, which is usually nothing.
    pub fn despite_a_refusal(self) -> Self {
        if self.outlast_a_refusal { self } else { Self::default() }
    }
}
