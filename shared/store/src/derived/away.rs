//! The busy times in staff's own calendars, with one item for each calendar and month.
//!
//! They have a shelf of their own, so that a tool can read the times without being allowed to read a calendar's secret address.

use std::collections::BTreeSet;

use chrono::NaiveDate;
use slotkeeper_rules::base::id::CalendarId;
use slotkeeper_rules::calendars::calendar::{AwayMonth, Calendar};

use crate::db::item::{Item, ItemKey, end_of};
use crate::db::record::{Derived, Link};
use crate::{BusinessStore, Fault, Shelf};

pub(crate) fn key(month: NaiveDate, calendar: &CalendarId) -> ItemKey {
    Shelf::Away.at(format!("{month}#{calendar}"))
}

impl Derived for AwayMonth {
    fn sources(self, key: &ItemKey, _: u64) -> Option<Vec<Link>> {
        let (month, calendar) = key.sk.split_once('#')?;
        let month: NaiveDate = month.parse().ok()?;
        let digest = self.digest();
        Some(vec![Link::to(Shelf::Calendars.at(calendar), move |it: Calendar| it.months.get(&month) == Some(&digest))])
    }
}

/// Every calendar's times in `months`, each of which is given by its first day.
pub(crate) async fn read(store: BusinessStore<'_>, months: &BTreeSet<NaiveDate>) -> Result<Vec<AwayMonth>, Fault> {
    let Some((first, last)) = months.first().zip(months.last()) else { return Ok(vec![]) };
    let items = store.query(store.shelf(Shelf::Away).between(first, end_of(last)), usize::MAX).await?;
    let is_wanted = |item: &&Item| months.iter().any(|month| item.sk.starts_with(&month.to_string()));
    items.iter().filter(is_wanted).map(Item::value).collect()
}
