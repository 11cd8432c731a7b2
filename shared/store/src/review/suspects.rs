//! Lists of bookings that staff may have to look at: those in conflict, and those that lack what they need first.
//!
//! A list only says where to look. Each booking is judged again when the list is read, so nothing has to take one off when it is
//! mended. A list is stored under its cause, such as a block's id, in as many items as it takes, earliest bookings first.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use chrono::TimeDelta;
use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::base::time::Instant;

use crate::db::item::{Item, past};
use crate::unit_of_work::Write;
use crate::{BusinessStore, Fault, Shelf, UnitOfWork, Writes};

/// How many bookings of one list are read at a time, and so the fewest that fill an item.
const AT_A_TIME: usize = 500;
/// A transaction has room for this many items of each of two lists.
const MAX_ITEMS: usize = 20;

/// A booking's id and start.
pub(crate) type Suspect = (BookingId, Instant);

impl Writes {
    /// Stores `suspects` as the list of `cause`. Each item expires once its bookings are over.
    pub(crate) fn list(&mut self, shelf: Shelf, cause: &str, mut suspects: Vec<Suspect>) -> Result<(), Fault> {
        suspects.sort_by_key(|(_, start)| *start);
        for (n, chunk) in suspects.chunks(suspects.len().div_ceil(MAX_ITEMS).max(AT_A_TIME)).enumerate() {
            let ids: Vec<&BookingId> = chunk.iter().map(|(id, _)| id).collect();
            let expires = chunk.last().map(|(_, start)| *start + TimeDelta::days(1));
            self.items.insert(shelf.at(format!("{cause}#{n:02}")), Write::put(&ids, expires)?);
        }
        Ok(())
    }
}

impl UnitOfWork<'_> {
    /// Empties the list of `cause`. It is overwritten and left to expire, so that no function needs the right to delete one.
    pub(crate) async fn empty_list(&mut self, shelf: Shelf, cause: &str) -> Result<(), Fault> {
        let range = self.store.shelf(shelf).between(format!("{cause}#"), past(cause));
        for item in self.store.query(range, usize::MAX).await?.iter().filter(|item| is_live(item, self.now)) {
            self.writes.items.insert(shelf.at(&item.sk), Write::put(&[(); 0], Some(self.now))?);
        }
        Ok(())
    }
}

fn is_live(item: &Item, now: Instant) -> bool {
    item.expires.is_none_or(|expires| expires > now.timestamp())
}

#[derive(Default)]
struct List {
    unread: VecDeque<BookingId>,
    being_judged: Vec<BookingId>,
    /// How many of those that were read have turned out to need staff.
    found: usize,
}

/// The lists on one shelf, by their causes, as far as they have been read.
pub(crate) struct Suspects(BTreeMap<String, List>);

impl BusinessStore<'_> {
    pub(crate) async fn suspects(&self, shelf: Shelf, now: Instant) -> Result<Suspects, Fault> {
        let mut lists = BTreeMap::<String, List>::new();
        for item in self.query(self.shelf(shelf), usize::MAX).await?.iter().filter(|item| is_live(item, now)) {
            let cause = item.sk.rsplit_once('#').map_or(item.sk.as_str(), |(cause, _)| cause);
            lists.entry(cause.into()).or_default().unread.extend(item.value::<Vec<BookingId>>()?);
        }
        Ok(Suspects(lists))
    }
}

impl Suspects {
    /// The bookings on the lists whose causes are `wanted`.
    pub fn ids(&self, wanted: impl Fn(&str) -> bool) -> impl Iterator<Item = &BookingId> {
        self.0.iter().filter(move |(cause, _)| wanted(cause)).flat_map(|(_, list)| &list.unread)
    }

    /// The next bookings to judge, given all that have been `found` so far. `None` once each list has ended or given `enough`.
    pub fn next<T>(&mut self, found: &BTreeMap<BookingId, T>, enough: usize) -> Option<Vec<BookingId>> {
        let mut next = BTreeSet::new();
        for list in self.0.values_mut() {
            list.found += list.being_judged.drain(..).filter(|id| found.contains_key(id)).count();
            if list.found < enough {
                list.being_judged = list.unread.drain(..list.unread.len().min(AT_A_TIME)).collect();
                next.extend(list.being_judged.iter().cloned());
            }
        }
        (!next.is_empty()).then(|| next.into_iter().collect())
    }
}
