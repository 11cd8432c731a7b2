//! The series that are about to end, found from the item that has each one's dates.
//!
//! That item only says where to look: a series is judged by its bookings before it is listed.

use chrono::{NaiveDate, TimeDelta};
use futures::future::try_join_all;
use slotkeeper_rules::base::id::SeriesId;
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::booking::Booking;

use crate::derived::series_dates::SeriesDates;
use crate::records::bookings::read as bookings;
use crate::{BusinessStore, Fault, Needs, Shelf, UnitOfWork};

/// A series is listed once its last date is this near.
const NOTICE: TimeDelta = TimeDelta::weeks(2);
const MAX_LISTED: usize = 100;

/// Takes a series off the list until it has another last date.
pub async fn dismiss(work: &mut UnitOfWork<'_>, series: &SeriesId) -> Result<(), Fault> {
    work.load(Needs { series: vec![series.clone()], ..Needs::default() }).await?;
    work.change_series_dates(series, |item| item.dismissed = item.dates.last().copied())
}

/// The series that may end within two weeks of `today`, earliest first.
pub async fn suspects(store: BusinessStore<'_>, today: NaiveDate) -> Result<Vec<SeriesId>, Fault> {
    let mut all: Vec<SeriesDates> = store.values(store.shelf(Shelf::SeriesDates), usize::MAX).await?;
    let is_due = |last: &NaiveDate| (today..=today + NOTICE).contains(last);
    all.retain(|item| item.dates.last().is_some_and(is_due) && item.dates.last() != item.dismissed.as_ref());
    all.sort_by_key(|item| item.dates.last().copied());
    Ok(all.into_iter().filter_map(|item| item.series).take(MAX_LISTED).collect())
}

/// The last booking of each of the `suspects` that does end by then.
pub async fn last_bookings(
    store: BusinessStore<'_>,
    suspects: &[SeriesId],
    today: NaiveDate,
    now: Instant,
) -> Result<Vec<Booking>, Fault> {
    let upcoming = try_join_all(suspects.iter().map(|series| bookings::of_series(store, series, now))).await?;
    let last = upcoming.into_iter().filter_map(|series| series.into_iter().rfind(|it| it.is_upcoming(now)));
    Ok(last.filter(|booking| booking.plan.promised.date() <= today + NOTICE).collect())
}
