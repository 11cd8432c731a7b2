//! How a kind of item is described. Reading it, writing it and verifying it all follow from its description.

use std::fmt::Display;

use serde::Serialize;
use serde::de::DeserializeOwned;
use slotkeeper_rules::audit::Entry;
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::base::time::Instant;

use crate::db::item::{Item, ItemKey};
use crate::shelf::Shelf;

/// Something that a business keeps under an id. Every change to it gets a log entry, which holds the new revision's digest.
///
/// `records/feeds.rs` is the smallest example. `records/messages.rs` adds copies and erasure.
pub trait Record: Serialize + DeserializeOwned {
    const SHELF: Shelf;

    /// The log names the record by its id for good, so an id must hold nothing personal.
    type Id: Display;

    fn id(&self) -> Self::Id;

    fn key(&self) -> ItemKey {
        Self::SHELF.at(self.id())
    }

    /// The other keys that the record is found by. A whole copy is written under each, in the same transaction, because an index
    /// would lag behind a change.
    fn copies(&self) -> Vec<ItemKey> {
        vec![]
    }

    /// The customer's phone, if the record has one. Its log entries show the number masked.
    fn phone(&self) -> Option<&Phone> {
        None
    }

    /// The derived items that must agree with the record as it is now.
    fn links(&self, _diary: DiaryState) -> Vec<Link> {
        vec![]
    }

    /// The derived item that `entry` wrote for good, whatever has happened to the record since. `is_latest` says whether `entry`
    /// is the last one that changed the record.
    fn link_left_by(&self, _entry: &Entry, _is_latest: bool) -> Option<Link> {
        None
    }
}

/// A record that [`UnitOfWork::put`](crate::UnitOfWork::put) can store, because nothing is derived from it. Any other record has a
/// `put` function in its own module, which also updates the derived items.
pub trait Standalone: Record {}

/// An item that is worked out from records, so that a rule can read it and a commit can be conditional on it.
pub(crate) trait Derived: DeserializeOwned {
    /// The items that must bear this one out, or `None` if it does not belong under `key`. Log entry `seq` last wrote it.
    fn sources(self, key: &ItemKey, seq: u64) -> Option<Vec<Link>>;
}

/// What a record's links depend on, apart from the record itself.
#[derive(Clone, Copy, Debug)]
pub struct DiaryState {
    pub now: Instant,
}

/// What one item says about another: that it exists under `key`, and passes a test.
pub struct Link {
    pub(crate) key: ItemKey,
    test: Box<dyn Fn(&Item) -> bool + Send + Sync>,
}

impl Link {
    /// The item under `key` must pass `test`.
    pub(crate) fn to_item(key: ItemKey, test: impl Fn(&Item) -> bool + Send + Sync + 'static) -> Self {
        Self { key, test: Box::new(test) }
    }

    /// The item under `key` must be a `T` that `agrees`.
    pub(crate) fn to<T: DeserializeOwned>(key: ItemKey, agrees: impl Fn(T) -> bool + Send + Sync + 'static) -> Self {
        Self::to_item(key, move |other| other.value().is_ok_and(&agrees))
    }

    /// The item under `key` must have the same revision as `item`.
    fn same_as(key: ItemKey, item: &Item) -> Self {
        let revision = item.revision();
        Self::to_item(key, move |other| other.revision() == revision)
    }

    pub(crate) fn holds(&self, other: &Item) -> bool {
        (self.test)(other)
    }
}

/// The items that must exist because `entry` changed the record that is now `item`.
pub(crate) fn dependants<R: Record>(item: &Item, entry: &Entry, diary: DiaryState) -> Vec<Link> {
    let Ok(record) = item.value::<R>() else { return vec![] };
    let is_latest = item.seq == entry.seq;
    let mut links = Vec::from_iter(record.link_left_by(entry, is_latest));
    if is_latest {
        links.extend(record.links(diary));
        links.extend(record.copies().into_iter().map(|key| Link::same_as(key, item)));
    }
    links
}

/// The link from a copy to its record, or `None` if the record has no copy under `key`.
pub(crate) fn original<R: Record>(key: &ItemKey, copy: &Item) -> Option<Vec<Link>> {
    let record: R = copy.value().ok()?;
    record.copies().contains(key).then(|| vec![Link::same_as(record.key(), copy)])
}

pub(crate) fn sources<D: Derived>(key: &ItemKey, item: &Item) -> Option<Vec<Link>> {
    item.value::<D>().ok()?.sources(key, item.seq)
}
