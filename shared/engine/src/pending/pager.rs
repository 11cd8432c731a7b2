//! Ordering and paging the lists of what waits for staff.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::customer::message::Message;
use slotkeeper_store::Stored;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum List {
    Requests,
    Unconfirmed,
    Doubtful,
    Money,
    Messages,
}

/// Where something stands in its list. What lies ahead comes first, soonest first, and then what is past, latest first.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Rank {
    is_past: bool,
    /// In Unix seconds, and negated for what is past.
    time: i64,
    id: String,
}

impl Rank {
    pub fn new(is_past: bool, at: Instant, id: &str) -> Self {
        Self { is_past, time: if is_past { -at.timestamp() } else { at.timestamp() }, id: id.into() }
    }
}

/// Each list is paged by itself, so that a long one cannot push another off the first page.
#[derive(Serialize, Deserialize)]
pub struct Bookmarks {
    /// The start of the day on which the first page was read. Bookings before it are past.
    today: Instant,
    /// For each list that has more pages, the last item that was given.
    after: BTreeMap<List, Rank>,
}

pub struct Pager {
    /// `None` for the first page.
    previous: Option<Bookmarks>,
    next: Bookmarks,
    /// How many items of each list a page holds.
    size: usize,
}

impl Pager {
    /// `today` is the instant at which today began.
    pub fn new(previous: Option<Bookmarks>, today: Instant, size: usize) -> Self {
        let today = previous.as_ref().map_or(today, |previous| previous.today);
        Self { previous, next: Bookmarks { today, after: BTreeMap::new() }, size }
    }

    /// Takes all the `items` of `list`, and gives those that belong on this page.
    fn page<T>(&mut self, list: List, items: impl Iterator<Item = (Rank, T)>) -> Vec<T> {
        let mut items: BTreeMap<Rank, T> = items.collect();
        if let Some(previous) = &self.previous {
            items.retain(|rank, _| previous.after.get(&list).is_some_and(|after| rank > after));
        }
        if items.len() > self.size {
            self.next.after.extend(items.keys().nth(self.size - 1).map(|last| (list, last.clone())));
        }
        items.into_values().take(self.size).collect()
    }

    pub fn bookings<'b>(&mut self, list: List, bookings: impl Iterator<Item = &'b Booking>) -> Vec<Booking> {
        let today = self.next.today;
        let rank = |it: &Booking| Rank::new(it.plan.start() < today, it.plan.start(), it.id.as_str());
        self.page(list, bookings.map(|booking| (rank(booking), booking))).into_iter().cloned().collect()
    }

    pub fn messages(&mut self, inbox: Vec<Stored<Message>>) -> Vec<Message> {
        self.page(List::Messages, inbox.into_iter().map(|it| (Rank::new(true, it.at, it.id.as_str()), it.value)))
    }

    /// `None` once every list has been given in full.
    pub fn next_page(self) -> Option<Bookmarks> {
        (!self.next.after.is_empty()).then_some(self.next)
    }
}
