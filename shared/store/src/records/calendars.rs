//! Staff's own calendars, and how the last reading of each one went.
//!
//! Until a diary is upgraded, the record holds the calendar's secret address. So its busy times and its status are on other shelves, which more roles may read.

use std::collections::BTreeMap;

use chrono::{NaiveDate, TimeDelta};
use serde::{Deserialize, Serialize};
use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::id::{CalendarId, StaffId};
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::calendars::calendar::{AwayMonth, Calendar};

use crate::db::commit;
use crate::db::record::{DiaryState, Link, Record};
use crate::db::write::Write;
use crate::derived::away;
use crate::records::business_file;
use crate::{BusinessStore, Fault, Shelf, Stored, StoredConfig, UnitOfWork};

/// The prefix of the scratch items that mark the calendars which cannot be read.
const FAILING: &str = "failing";
const STATUS_KEPT_FOR: TimeDelta = TimeDelta::days(30);

impl Record for Calendar {
    const SHELF: Shelf = Shelf::Calendars;
    type Id = CalendarId;

    fn id(&self) -> CalendarId {
        self.id.clone()
    }

    fn links(&self, _: DiaryState) -> Vec<Link> {
        let link = |(month, digest)| Link::to(away::key(month, &self.id), move |it: AwayMonth| it.digest() == digest);
        self.months.clone().into_iter().map(link).collect()
    }
}

/// How a calendar's last reading went. This changes every few minutes, so it is a scratch item.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct CalendarStatus {
    /// When the calendar was last read successfully.
    pub read_at: Instant,
    pub error: Option<String>,
    /// The calendar's times changed at that reading. The next reading then looks for conflicts again, in case a booking was being
    /// made at that moment.
    pub has_changed: bool,
}

/// The calendars that have not been removed.
pub async fn current(store: BusinessStore<'_>) -> Result<Vec<Stored<Calendar>>, Fault> {
    let mut calendars = store.all::<Calendar>().await?;
    calendars.retain(|calendar| !calendar.is_removed());
    Ok(calendars)
}

/// Stores a calendar and its busy times. `months` must have at least the months that differ from those of `old`.
pub fn put(
    work: &mut UnitOfWork<'_>,
    config: &Stored<StoredConfig>,
    event: ChangeKind,
    old: Option<&Stored<Calendar>>,
    new: &Calendar,
    months: &BTreeMap<NaiveDate, AwayMonth>,
) -> Result<(), Fault> {
    if config.has_no_calendars {
        let mut with_calendars = config.value.clone();
        with_calendars.has_no_calendars = false;
        business_file::put_as(work, ChangeKind::CalendarsEnabled, config, &with_calendars)?;
    }
    let had = old.map(|old| old.months.clone()).unwrap_or_default();
    for month in had.keys().chain(new.months.keys()).filter(|month| had.get(month) != new.months.get(month)) {
        work.overwrite_derived(away::key(*month, &new.id), months.get(month))?;
    }
    if old.is_some_and(|old| old.is_failing != new.is_failing) {
        // A mark is cleared by emptying it and letting it expire, so that no function needs the right to delete one.
        let mark = new.is_failing.then_some((&new.id, &new.holder.staff));
        let key = Shelf::CalendarStatus.at(format!("{FAILING}#{}", new.id));
        work.writes.items.insert(key, Write::put(&mark, mark.is_none().then_some(work.now))?);
    }
    work.put_record(event, old, new).map(drop)
}

pub async fn status(store: BusinessStore<'_>, calendar: &Calendar) -> Result<CalendarStatus, Fault> {
    let as_added = CalendarStatus { read_at: calendar.added_at, error: None, has_changed: true };
    Ok(store.value_at(Shelf::CalendarStatus.at(&calendar.id)).await?.unwrap_or(as_added))
}

/// Writes a calendar's status at once and with no log entry, together with any conflicts that `work` has noted.
pub async fn save_status(
    mut work: UnitOfWork<'_>,
    calendar: &CalendarId,
    status: &CalendarStatus,
) -> Result<(), Fault> {
    work.writes.items.insert(Shelf::CalendarStatus.at(calendar), Write::put(status, Some(work.now + STATUS_KEPT_FOR))?);
    commit::unlogged(work.store, work.writes.items.into_iter().collect()).await.map(drop)
}

/// The calendars that staff have been told cannot be read, each with its owner. This reads no calendar's address.
pub async fn failing(store: BusinessStore<'_>) -> Result<Vec<(CalendarId, StaffId, CalendarStatus)>, Fault> {
    let marks: Vec<Option<(CalendarId, StaffId)>> =
        store.values(store.shelf(Shelf::CalendarStatus).under(FAILING), usize::MAX).await?;
    let mut failing = vec![];
    for (id, staff) in marks.into_iter().flatten() {
        if let Some(status) = store.value_at(Shelf::CalendarStatus.at(&id)).await? {
            failing.push((id, staff, status));
        }
    }
    Ok(failing)
}
