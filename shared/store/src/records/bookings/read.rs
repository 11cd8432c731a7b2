//! Listing bookings: by id, by time, by phone, by customer, by series, and those that wait for staff.

use std::collections::BTreeMap;

use chrono::TimeDelta;
use slotkeeper_rules::base::id::{BookingId, SeriesId};
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::base::time::{Instant, Interval};
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::customer::identity::CustomerRef;

use crate::db::item::{Item, end_of, sortable_bound};
use crate::db::range::Range;
use crate::{BusinessStore, Fault, Position, ResultPage, Shelf, Stored};

const PAGE_SIZE: usize = 1500;
/// How far ahead a party's members are looked for. One of them may have been moved away from the others.
const PARTY_WITHIN: TimeDelta = TimeDelta::days(730);

/// The bookings with those of `ids` that exist.
pub async fn by_ids(
    store: BusinessStore<'_>,
    ids: &[BookingId],
) -> Result<BTreeMap<BookingId, Stored<Booking>>, Fault> {
    let found = store.items_at(ids.iter().map(|id| Shelf::Bookings.at(id)).collect()).await?;
    found.values().map(|item| item.stored::<Booking>().map(|booking| (booking.id.clone(), booking))).collect()
}

/// Whether the business has ever had a booking.
pub async fn exist(store: BusinessStore<'_>) -> Result<bool, Fault> {
    Ok(!store.query(store.shelf(Shelf::Bookings), 1).await?.is_empty())
}

/// The bookings of every status that start during `span`, by start.
pub async fn agenda(
    store: BusinessStore<'_>,
    span: Interval,
    after: Option<&Position>,
    limit: usize,
) -> Result<ResultPage<Booking>, Fault> {
    let range = store.shelf(Shelf::Agenda).between(sortable_bound(span.start), sortable_bound(span.end));
    read_page(store, range, after, limit).await
}

/// Calls `each` for the whole [`agenda`], holding one page in memory at a time.
pub async fn walk_agenda(store: BusinessStore<'_>, span: Interval, mut each: impl FnMut(Booking)) -> Result<(), Fault> {
    let mut after = None;
    loop {
        let page = agenda(store, span, after.as_ref(), PAGE_SIZE).await?;
        for booking in page.items {
            each(booking);
        }
        after = page.next;
        if after.is_none() {
            return Ok(());
        }
    }
}

/// The bookings that have a request or that staff have yet to confirm, by start.
pub async fn awaiting_staff(
    store: BusinessStore<'_>,
    after: Option<&Position>,
    limit: usize,
) -> Result<ResultPage<Booking>, Fault> {
    read_page(store, store.shelf(Shelf::AwaitingStaff), after, limit).await
}

/// The bookings of a series that start at `from` or later, earliest first.
pub async fn of_series(store: BusinessStore<'_>, series: &SeriesId, from: Instant) -> Result<Vec<Booking>, Fault> {
    let range = store.shelf(Shelf::Series).between(format!("{series}#{}", sortable_bound(from)), end_of(series));
    Ok(read_page(store, range, None, usize::MAX).await?.items)
}

/// The next date of `booking`'s series that is its customer's, and that has something left to pay.
pub async fn next_to_pay(
    store: BusinessStore<'_>,
    booking: &Booking,
    now: Instant,
) -> Result<Option<Stored<Booking>>, Fault> {
    let Some(series) = &booking.series else { return Ok(None) };
    let from = format!("{series}#{}", sortable_bound(booking.plan.start().max(now)));
    let later = store.records::<Booking>(store.shelf(Shelf::Series).between(from, end_of(series)), usize::MAX).await?;
    let is_hers = |it: &Booking| it.id != booking.id && it.customer.is_same_customer(&booking.customer);
    Ok(later.into_iter().find(|it| is_hers(it) && it.is_upcoming(now) && it.balance().minor > 0))
}

/// Every member of `booking`'s party who is under its number, with itself and those who have cancelled. The first member comes
/// first, and the others in an order that no move changes. A booking with no party is alone, and nothing is read.
pub async fn of_party(store: BusinessStore<'_>, booking: &Booking, now: Instant) -> Result<Vec<Booking>, Fault> {
    let (Some(party), Some(phone)) = (&booking.party, &booking.customer.phone) else {
        return Ok(vec![booking.clone()]);
    };
    let span = Interval { start: booking.created_at.min(now), end: now + PARTY_WITHIN };
    let mut members = history_during(store, phone, span, None, usize::MAX).await?.items;
    members.retain(|other| other.party == booking.party && other.has_phone(phone) && other.id != booking.id);
    members.push(booking.clone());
    members.sort_by_key(|member| (member.id != *party, member.id.clone()));
    Ok(members)
}

/// A phone's bookings that start during `span`, earliest first.
pub async fn history_during(
    store: BusinessStore<'_>,
    phone: &Phone,
    span: Interval,
    after: Option<&Position>,
    limit: usize,
) -> Result<ResultPage<Booking>, Fault> {
    let bound = |instant| format!("{}#{}", phone.identity(), sortable_bound(instant));
    read_page(store, store.shelf(Shelf::History).between(bound(span.start), bound(span.end)), after, limit).await
}

/// A phone's latest bookings, newest first. With `until`, only those that start before it.
pub async fn history(
    store: BusinessStore<'_>,
    phone: &Phone,
    until: Option<Instant>,
    limit: usize,
) -> Result<ResultPage<Booking>, Fault> {
    let phone = phone.identity();
    let to = until.map_or_else(|| end_of(&phone), |until| format!("{phone}#{}", sortable_bound(until)));
    read_page(store, store.shelf(Shelf::History).between(format!("{phone}#"), to).backwards(), None, limit).await
}

/// One page of a customer's bookings, earliest first. It is never empty unless it is the last, but may hold fewer than `limit`.
pub async fn of_customer(
    store: BusinessStore<'_>,
    customer: &CustomerRef,
    mut after: Option<Position>,
    limit: usize,
) -> Result<ResultPage<Booking>, Fault> {
    let range = store.shelf(Shelf::History).under(history_prefix(customer));
    loop {
        let mut page = read_page(store, range.clone(), after.as_ref(), limit).await?;
        page.items.retain(|booking| booking.customer.id.as_ref() == Some(&customer.id));
        if !page.items.is_empty() || page.next.is_none() {
            return Ok(page);
        }
        after = page.next;
    }
}

/// What a customer's keys on the `history` shelf start with. Everyone on one number shares it.
pub(super) fn history_prefix(customer: &CustomerRef) -> String {
    customer.phone.as_ref().map_or_else(|| customer.id.to_string(), Phone::identity)
}

async fn read_page(
    store: BusinessStore<'_>,
    range: Range<'_>,
    after: Option<&Position>,
    limit: usize,
) -> Result<ResultPage<Booking>, Fault> {
    let range = range.after(after.map(|position| position.0.as_str()));
    first_page(store.query(range, limit.saturating_add(1)).await?, limit)
}

/// The bookings in the first `limit` of `copies`.
fn first_page(mut copies: Vec<Item>, limit: usize) -> Result<ResultPage<Booking>, Fault> {
    let has_more = copies.len() > limit;
    copies.truncate(limit);
    let next = copies.last().filter(|_| has_more).map(|item| Position(item.sk.clone()));

    // A query during a move can see the booking at both its old time and its new one, so only the latest copy counts.
    let id = |item: &Item| item.sk.rsplit('#').next().unwrap_or_default().to_owned();
    let mut latest = BTreeMap::new();
    for item in &copies {
        let seq = latest.entry(id(item)).or_insert(item.seq);
        *seq = item.seq.max(*seq);
    }
    let current = copies.iter().filter(|item| latest.get(&id(item)) == Some(&item.seq));
    Ok(ResultPage { items: current.map(Item::value).collect::<Result<_, _>>()?, next })
}
