//! Staff's own calendars. Their addresses are on one shelf and their times on another, so no tool can read an address.

use std::collections::{BTreeMap, BTreeSet};

use chrono::{NaiveDate, TimeDelta};
use serde::{Deserialize, Serialize};
use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::id::{CalendarId, StaffId};
use slotkeeper_rules::base::time::{Instant, Interval};
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::conflict::Conflict;
use slotkeeper_rules::calendars::calendar::{AwayMonth, Calendar};
use slotkeeper_rules::calendars::holiday::{FreeDays, Holidays};

use crate::db::item::{Item, ItemKey, Stored, past};
use crate::unit_of_work::Write;
use crate::{BusinessStore, Fault, InConflict, Shelf, StoredConfig, UnitOfWork};

const FAILING: &str = "failing";

/// How its last reading went. It changes every few minutes, so it is no part of the diary.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct CalendarStatus {
    /// When it was last read well.
    pub read_at: Instant,
    pub error: Option<String>,
    /// Its times changed at that reading. A booking that was being made just then is looked for at the next.
    pub has_changed: bool,
}

impl BusinessStore<'_> {
    pub async fn calendar(&self, id: &CalendarId) -> Result<Option<Stored<Calendar>>, Fault> {
        self.get(Shelf::Calendars.at(id)).await
    }

    /// Those that have not been removed.
    pub async fn calendars(&self) -> Result<Vec<Stored<Calendar>>, Fault> {
        let items = self.query(self.shelf(Shelf::Calendars), usize::MAX).await?;
        let all = items.iter().map(Item::stored).collect::<Result<Vec<Stored<Calendar>>, _>>()?;
        Ok(all.into_iter().filter(|calendar| calendar.url.is_some()).collect())
    }

    pub async fn calendar_status(&self, calendar: &Calendar) -> Result<CalendarStatus, Fault> {
        let as_added = CalendarStatus { read_at: calendar.added_at, error: None, has_changed: true };
        Ok(self.get(Shelf::CalendarStatus.at(&calendar.id)).await?.map_or(as_added, |stored| stored.value))
    }

    /// Those that staff have been told cannot be read, with whose they are. It reads no address.
    pub async fn failing_calendars(&self) -> Result<Vec<(CalendarId, StaffId, CalendarStatus)>, Fault> {
        let marks = self.query(self.shelf(Shelf::CalendarStatus).between(FAILING, past(FAILING)), usize::MAX).await?;
        let mut failing = vec![];
        for mark in marks {
            let Some((id, staff)): Option<(CalendarId, StaffId)> = mark.value()? else { continue };
            failing.extend(self.get(Shelf::CalendarStatus.at(&id)).await?.map(|status| (id, staff, status.value)));
        }
        Ok(failing)
    }

    /// The possible holidays of each calendar whose owner still works here. It reads no address.
    pub async fn holidays(&self, config: &StoredConfig) -> Result<Vec<Stored<Holidays>>, Fault> {
        if config.has_no_calendars {
            return Ok(vec![]);
        }
        let items = self.query(self.shelf(Shelf::Holidays), usize::MAX).await?;
        let mut all = items.iter().map(Item::stored).collect::<Result<Vec<Stored<Holidays>>, _>>()?;
        all.retain(|holidays| config.still_has(Some(&holidays.holder)));
        Ok(all)
    }

    pub(crate) async fn away(&self, months: &BTreeSet<NaiveDate>) -> Result<Vec<AwayMonth>, Fault> {
        let Some((first, last)) = months.first().zip(months.last()) else { return Ok(vec![]) };
        let items = self.query(self.shelf(Shelf::Away).between(first, past(last)), usize::MAX).await?;
        let is_wanted = |item: &&Item| months.iter().any(|month| item.sk.starts_with(&month.to_string()));
        items.iter().filter(is_wanted).map(Item::value).collect()
    }
}

impl UnitOfWork<'_> {
    /// `away` has at least the months that differ from those of `old`.
    pub fn put_calendar(
        &mut self,
        config: &Stored<StoredConfig>,
        event: ChangeKind,
        old: Option<&Stored<Calendar>>,
        new: &Calendar,
        away: &BTreeMap<NaiveDate, AwayMonth>,
    ) -> Result<(), Fault> {
        if config.has_no_calendars {
            let mut with_calendars = config.value.clone();
            with_calendars.has_no_calendars = false;
            self.replace_config(ChangeKind::CalendarsEnabled, config, &with_calendars)?;
        }
        let had = old.map(|old| old.months.clone()).unwrap_or_default();
        for month in had.keys().chain(new.months.keys()).filter(|month| had.get(month) != new.months.get(month)) {
            self.write(ItemKey::away(*month, &new.id), away.get(month).map(serde_json::to_string).transpose()?, None);
        }
        if old.is_some_and(|old| old.is_failing != new.is_failing) {
            let mark = new.is_failing.then_some((&new.id, &new.holder.staff));
            let place = Shelf::CalendarStatus.at(format!("{FAILING}#{}", new.id));
            self.writes.items.insert(place, Write::put(&mark, mark.is_none().then_some(self.now))?);
        }
        self.put(event, Shelf::Calendars.at(&new.id), old, new)
    }

    /// Goes with [`Self::put_calendar`]. `found` are the free days of `new`, and are stored if they differ from those of `old`.
    pub async fn put_free_days(&mut self, old: &Calendar, new: &Calendar, found: &[FreeDays]) -> Result<(), Fault> {
        if old.free_days == new.free_days {
            return Ok(());
        }
        let stored = self.store.get::<Holidays>(Shelf::Holidays.at(&new.id)).await?;
        let none = Holidays::new(new.id.clone(), new.holder.clone());
        let holidays = stored.as_deref().unwrap_or(&none).with_found(found);
        self.put_holidays(ChangeKind::PossibleHolidaysChanged, stored.as_ref(), &holidays)
    }

    pub fn put_holidays(
        &mut self,
        event: ChangeKind,
        old: Option<&Stored<Holidays>>,
        new: &Holidays,
    ) -> Result<(), Fault> {
        if old.is_some_and(|old| old.value == *new) {
            return Ok(());
        }
        self.put(event, Shelf::Holidays.at(&new.calendar), old, new)
    }

    /// Notes, and gives, the upcoming bookings that `times` cover.
    pub async fn note_covered(&mut self, calendar: &Calendar, times: &[Interval]) -> Result<Vec<InConflict>, Fault> {
        let (mut found, now) = (vec![], self.now);
        let keep = |booking: Booking| {
            let is_covered = booking
                .plan
                .part_of(Some(&calendar.holder.staff))
                .any(|part| times.iter().any(|it| it.overlaps(part.during)));
            if is_covered && booking.is_upcoming(now) && !booking.accepted.contains(&Conflict::Away) {
                found.push((booking, vec![Conflict::Away]));
            }
        };
        self.store.walk_agenda(Interval { start: now, ..Calendar::span(now) }, keep).await?;
        self.note_conflicts(calendar.id.as_str(), &found).map(|()| found)
    }

    /// Writes it at once, with any conflicts that were noted, and with no entry in the log.
    pub async fn keep_status(mut self, calendar: &CalendarId, status: &CalendarStatus) -> Result<(), Fault> {
        self.writes
            .items
            .insert(Shelf::CalendarStatus.at(calendar), Write::put(status, Some(self.now + TimeDelta::days(30)))?);
        self.store.write_versioned(self.writes.items.into_iter().collect()).await.map(drop)
    }
}
