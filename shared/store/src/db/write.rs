//! Items of the scratch table that several writers share: each write is conditional on the version that was read.

use serde::Serialize;
use serde::de::DeserializeOwned;
use slotkeeper_rules::base::time::Instant;

use crate::db::item::{Item, ItemKey};
use crate::unit_of_work::Write;
use crate::{BusinessStore, Fault, Rejection};

/// A value, or its default if it was not there, and the version that it was read at.
#[derive(Clone, Debug, Default)]
pub struct Versioned<T> {
    pub value: T,
    pub(crate) version: u64,
}

impl<T: Serialize> Versioned<T> {
    pub(crate) fn write(&self, expires: Option<Instant>) -> Result<Write, Fault> {
        Ok(Write { expect: Some(self.version), version: Some(self.version + 1), ..Write::put(&self.value, expires)? })
    }
}

impl Write {
    pub(crate) fn put(value: &impl Serialize, expires: Option<Instant>) -> Result<Self, Fault> {
        Ok(Self { data: Some(serde_json::to_string(value)?), expires, ..Self::default() })
    }
}

impl BusinessStore<'_> {
    pub(crate) async fn versioned<T: DeserializeOwned + Default>(&self, place: ItemKey) -> Result<Versioned<T>, Fault> {
        let item = self.get_many([place].into()).await?.into_values().next();
        Ok(Versioned {
            version: item.as_ref().map_or(0, |item| item.seq),
            value: item.as_ref().map(Item::value).transpose()?.unwrap_or_default(),
        })
    }

    /// All or none of `writes`, with no log entry. False if another writer came first.
    pub(crate) async fn write_versioned(&self, writes: Vec<(ItemKey, Write)>) -> Result<bool, Fault> {
        let actions = writes.iter().map(|(place, write)| self.write_item(place, write, 0)).collect::<Result<_, _>>()?;
        match self.transact(actions, 0).await {
            Ok(()) => Ok(true),
            Err(Rejection::Stale) => Ok(false),
            Err(Rejection::Fault(fault)) => Err(fault),
            Err(_) => Err(Fault::transient("a transaction was contended")),
        }
    }
}
