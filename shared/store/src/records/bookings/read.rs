//! Reading bookings: by id, by time, by phone, and those that wait for staff.

use std::collections::BTreeMap;

use chrono::TimeDelta;
use futures::future::try_join_all;
use serde::{Deserialize, Serialize};
use slotkeeper_rules::base::id::{BookingId, RequestId, SeriesId};
use slotkeeper_rules::base::phone::{Phone, PhoneLookup};
use slotkeeper_rules::base::time::{Instant, Interval};
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::plan::Plan;

use crate::db::item::{Item, Stored, past, sortable};
use crate::db::store::Range;
use crate::shelf::Shelf;
use crate::{BusinessStore, Fault};

/// Where a listing goes on from.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Position(pub(crate) String);

#[derive(Debug)]
pub struct Page<T> {
    pub items: Vec<T>,
    /// `None` on the last page.
    pub next: Option<Position>,
}

/// Keys hold whole seconds. Rounding up keeps `start <= booking < end` exact.
fn bound(instant: Instant) -> String {
    sortable(instant + TimeDelta::seconds(1) - TimeDelta::nanoseconds(1))
}

impl BusinessStore<'_> {
    pub async fn booking(&self, id: &BookingId) -> Result<Option<Stored<Booking>>, Fault> {
        self.get(Shelf::Bookings.at(id)).await
    }

    /// Those of `ids` that exist.
    pub async fn bookings(&self, ids: &[BookingId]) -> Result<BTreeMap<BookingId, Stored<Booking>>, Fault> {
        let found = self.get_many(ids.iter().map(|id| Shelf::Bookings.at(id)).collect()).await?;
        found.values().map(|item| item.stored::<Booking>().map(|booking| (booking.id.clone(), booking))).collect()
    }

    /// The booking that a request was made for, whether or not it still waits.
    pub async fn booking_of(&self, request: &RequestId) -> Result<Option<Stored<Booking>>, Fault> {
        match self.get::<BookingId>(Shelf::Requests.at(request)).await? {
            Some(id) => self.booking(&id).await,
            None => Ok(None),
        }
    }

    /// The bookings of every status that start during `span`, by start.
    pub async fn agenda(&self, span: Interval, after: Option<&Position>, limit: usize) -> Result<Page<Booking>, Fault> {
        self.page(self.shelf(Shelf::Agenda).between(bound(span.start), bound(span.end)), after, limit).await
    }

    /// Calls `visit` for the whole [`Self::agenda`], holding one page at a time.
    pub async fn walk_agenda(&self, span: Interval, mut visit: impl FnMut(Booking)) -> Result<(), Fault> {
        let mut after = None;
        loop {
            let page = self.agenda(span, after.as_ref(), 1500).await?;
            page.items.into_iter().for_each(&mut visit);
            after = page.next;
            if after.is_none() {
                return Ok(());
            }
        }
    }

    /// Where the rows of erased bookings had put them during `span`, for those that had moved since.
    pub async fn erased_rows(&self, span: Interval) -> Result<Vec<Plan>, Fault> {
        let range = self.shelf(Shelf::Erased).between(bound(span.start), bound(span.end));
        self.query(range, usize::MAX).await?.iter().map(Item::value).collect()
    }

    pub async fn has_bookings(&self) -> Result<bool, Fault> {
        Ok(!self.query(self.shelf(Shelf::Bookings), 1).await?.is_empty())
    }

    /// The bookings with a request or awaiting confirmation, by start.
    pub async fn waiting(&self, after: Option<&Position>, limit: usize) -> Result<Page<Booking>, Fault> {
        self.page(self.shelf(Shelf::Waiting), after, limit).await
    }

    /// A phone's bookings that start during `span`, earliest first.
    pub async fn history_during(
        &self,
        lookup: &PhoneLookup,
        span: Interval,
        after: Option<&Position>,
        limit: usize,
    ) -> Result<Page<Booking>, Fault> {
        // A position is a start and an id, under whichever reading of the number.
        let after = after.and_then(|position| position.0.split_once('#')).map(|(_, rest)| rest);
        let range = |phone: String| {
            let range = self
                .shelf(Shelf::History)
                .between(format!("{phone}#{}", bound(span.start)), format!("{phone}#{}", bound(span.end)));
            range.after(after.map(|rest| format!("{phone}#{rest}")).as_deref())
        };
        self.of_phone(lookup, range, false, limit).await
    }

    /// The bookings of a series that start at `from` or later, earliest first.
    pub async fn series(&self, series: &SeriesId, from: Instant) -> Result<Vec<Booking>, Fault> {
        let range = self.shelf(Shelf::Series).between(format!("{series}#{}", bound(from)), past(series));
        Ok(self.page(range, None, usize::MAX).await?.items)
    }

    /// A phone's latest bookings, newest first: those that start before `until`, or all.
    pub async fn history(
        &self,
        lookup: &PhoneLookup,
        until: Option<Instant>,
        limit: usize,
    ) -> Result<Page<Booking>, Fault> {
        let range = |phone: String| {
            let to = until.map_or_else(|| past(&phone), |until| format!("{phone}#{}", bound(until)));
            self.shelf(Shelf::History).between(format!("{phone}#"), to).backwards()
        };
        self.of_phone(lookup, range, true, limit).await
    }

    /// One listing of the `range` of each reading of a number.
    async fn of_phone<'r>(
        &self,
        lookup: &PhoneLookup,
        range: impl Fn(String) -> Range<'r>,
        backwards: bool,
        limit: usize,
    ) -> Result<Page<Booking>, Fault> {
        // Which of the bookings under a former reading are this number's is known only once they are read.
        let read = |phone: &Phone| {
            self.query(
                range(phone.identity()),
                if *phone == lookup.phone { limit.saturating_add(1) } else { usize::MAX },
            )
        };
        let mut items = try_join_all(lookup.phones().map(read)).await?.concat();
        if lookup.former.is_some() {
            items.retain(|item| item.value().map_or(true, |booking: Booking| booking.has_phone(lookup)));
            items.sort_by_cached_key(|item| item.sk.split_once('#').map(|(_, rest)| rest.to_owned()));
            if backwards {
                items.reverse();
            }
        }
        Page::of(items, limit)
    }

    async fn page(&self, range: Range<'_>, after: Option<&Position>, limit: usize) -> Result<Page<Booking>, Fault> {
        Page::of(self.query(range.after(after.map(|it| it.0.as_str())), limit.saturating_add(1)).await?, limit)
    }
}

impl Page<Booking> {
    /// The first `limit` of `items`.
    fn of(mut items: Vec<Item>, limit: usize) -> Result<Self, Fault> {
        let more = items.len() > limit;
        items.truncate(limit);
        let next = items.last().filter(|_| more).map(|item| Position(item.sk.clone()));

        // A query can see half of a move: the booking at both its times.
        let id = |item: &Item| item.sk.rsplit('#').next().unwrap_or_default().to_owned();
        let mut latest = BTreeMap::new();
        for item in &items {
            let seq = latest.entry(id(item)).or_insert(item.seq);
            *seq = item.seq.max(*seq);
        }
        let current = items.iter().filter(|item| latest.get(&id(item)) == Some(&item.seq));
        Ok(Page { items: current.map(Item::value).collect::<Result<_, _>>()?, next })
    }
}
