//! Stored lists of suspects, which are bookings that staff may have to look at.
//!
//! A list only says where to look. Each booking is judged again when the list is read, so nothing has to take a booking off once
//! it is put right. A list is stored under its cause, such as a block's id, in as many items as it takes, earliest bookings first.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use chrono::TimeDelta;
use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::base::time::Instant;

use crate::db::item::Item;
use crate::db::write::Write;
use crate::{BusinessStore, Fault, Shelf, UnitOfWork, Writes};

/// How many bookings of one list are judged at a time, and so the fewest that fill an item.
const BATCH_SIZE: usize = 500;
/// A transaction has room for this many items of each of two lists.
const MAX_ITEMS: usize = 20;

/// Stores the list of `cause`, given each booking's id and start. An item expires once its bookings are over.
pub(super) fn put(
    writes: &mut Writes,
    shelf: Shelf,
    cause: &str,
    mut suspects: Vec<(BookingId, Instant)>,
) -> Result<(), Fault> {
    suspects.sort_by_key(|(_, start)| *start);
    for (n, chunk) in suspects.chunks(suspects.len().div_ceil(MAX_ITEMS).max(BATCH_SIZE)).enumerate() {
        let ids: Vec<&BookingId> = chunk.iter().map(|(id, _)| id).collect();
        let expires = chunk.last().map(|(_, start)| *start + TimeDelta::days(1));
        writes.items.insert(shelf.at(format!("{cause}#{n:02}")), Write::put(&ids, expires)?);
    }
    Ok(())
}

/// Empties the list of `cause`. Its items are overwritten and left to expire, so that no function needs the right to delete one.
pub(super) async fn clear(work: &mut UnitOfWork<'_>, shelf: Shelf, cause: &str) -> Result<(), Fault> {
    let items = work.store.query(work.store.shelf(shelf).under(cause), usize::MAX).await?;
    for item in items.iter().filter(|item| is_live(item, work.now)) {
        work.writes.items.insert(shelf.at(&item.sk), Write::put(&[(); 0], Some(work.now))?);
    }
    Ok(())
}

fn is_live(item: &Item, now: Instant) -> bool {
    item.expires.is_none_or(|expires| expires > now.timestamp())
}

#[derive(Default)]
struct List {
    unread: VecDeque<BookingId>,
    being_judged: Vec<BookingId>,
    /// How many of the bookings judged so far have turned out to need staff.
    found: usize,
}

/// The lists on one shelf, by their causes, and how far each has been judged.
pub(super) struct Suspects(BTreeMap<String, List>);

impl Suspects {
    pub async fn read(store: BusinessStore<'_>, shelf: Shelf, now: Instant) -> Result<Self, Fault> {
        let mut lists = BTreeMap::<String, List>::new();
        for item in store.query(store.shelf(shelf), usize::MAX).await?.iter().filter(|item| is_live(item, now)) {
            let cause = item.sk.rsplit_once('#').map_or(item.sk.as_str(), |(cause, _)| cause);
            lists.entry(cause.into()).or_default().unread.extend(item.value::<Vec<BookingId>>()?);
        }
        Ok(Self(lists))
    }

    /// The bookings on the lists whose causes are `wanted`.
    pub fn ids(&self, wanted: impl Fn(&str) -> bool) -> BTreeSet<&BookingId> {
        self.0.iter().filter(|(cause, _)| wanted(cause)).flat_map(|(_, list)| &list.unread).collect()
    }

    /// The next bookings to judge, given all that have been `found` so far. `None` once each list has ended or given `enough`.
    pub fn next_batch<T>(&mut self, found: &BTreeMap<BookingId, T>, enough: usize) -> Option<Vec<BookingId>> {
        let mut next = BTreeSet::new();
        for list in self.0.values_mut() {
            list.found += list.being_judged.drain(..).filter(|id| found.contains_key(id)).count();
            if list.found < enough {
                list.being_judged = list.unread.drain(..list.unread.len().min(BATCH_SIZE)).collect();
                next.extend(list.being_judged.iter().cloned());
            }
        }
        (!next.is_empty()).then(|| next.into_iter().collect())
    }
}
