//! Keeping the item with a series' dates up to date.

use chrono::{NaiveDate, NaiveTime, TimeDelta};
use slotkeeper_rules::base::id::SeriesId;
use slotkeeper_rules::booking::Booking;

use super::{Needs, UnitOfWork};
use crate::derived::series_dates::{SeriesDates, UnfinishedMove, key, noted};
use crate::{Fault, Versioned};

/// The item outlives the last date of its series by this long.
const KEPT_FOR: TimeDelta = TimeDelta::weeks(2);

impl UnitOfWork<'_> {
    /// Spares the read of the dates of a series that has just been given its id.
    pub fn expect_new_series(&mut self, series: &SeriesId) {
        self.series.entry(key(series)).or_default();
    }

    /// Notes that `old` has become `new`. Their series must have been loaded.
    pub(crate) fn update_series_dates(&mut self, old: Option<&Booking>, new: &Booking) -> Result<(), Fault> {
        let now = self.now;
        let [old, new] = [old, Some(new)].map(|booking| noted(booking?, now));
        let mut changed: Vec<&SeriesId> = old.iter().chain(&new).map(|(series, _)| *series).collect();
        changed.dedup();
        for series in changed {
            let date_in =
                |it: Option<(&SeriesId, NaiveDate)>| it.filter(|(own, _)| *own == series).map(|(_, date)| date);
            self.change_series_dates(series, |item| {
                if let Some(position) = item.dates.iter().position(|date| Some(*date) == date_in(old)) {
                    item.dates.remove(position);
                }
                item.dates.extend(date_in(new));
                item.dates.sort();
            })?;
        }
        Ok(())
    }

    pub async fn unfinished_move(&mut self, series: &SeriesId) -> Result<Option<UnfinishedMove>, Fault> {
        self.load(Needs { series: vec![series.clone()], ..Needs::default() }).await?;
        Ok(self.series.get(&key(series)).and_then(|item| item.moving.clone()))
    }

    /// The series must have been loaded, as [`Self::unfinished_move`] does.
    pub fn set_unfinished_move(&mut self, series: &SeriesId, moving: Option<UnfinishedMove>) -> Result<(), Fault> {
        self.change_series_dates(series, |item| item.moving = moving)
    }

    pub(crate) fn change_series_dates(
        &mut self,
        series: &SeriesId,
        edit: impl FnOnce(&mut SeriesDates),
    ) -> Result<(), Fault> {
        let long_ago = (self.now - TimeDelta::days(2)).date_naive();
        let version = self.seq_when_read(&key(series));
        let item =
            self.series.get_mut(&key(series)).ok_or_else(|| Fault::permanent("a series' dates were not loaded"))?;
        let before = item.clone();
        edit(item);
        if *item != before {
            item.series = Some(series.clone());
            item.dates.retain(|date| *date > long_ago);
            let last = item.dates.last().unwrap_or(&long_ago).and_time(NaiveTime::MIN);
            let write = Versioned { value: item, version }.write(Some(last.and_utc() + KEPT_FOR))?;
            self.writes.items.insert(key(series), write);
        }
        Ok(())
    }
}
