//! The possible holidays in each of staff's own calendars, and which of them have been dismissed.

use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::id::CalendarId;
use slotkeeper_rules::calendars::calendar::Calendar;
use slotkeeper_rules::calendars::holiday::{FreeDays, Holidays};

use crate::db::record::{Record, Standalone};
use crate::{BusinessStore, Fault, Shelf, Stored, StoredConfig, UnitOfWork};

impl Record for Holidays {
    const SHELF: Shelf = Shelf::Holidays;
    type Id = CalendarId;

    fn id(&self) -> CalendarId {
        self.calendar.clone()
    }
}

impl Standalone for Holidays {}

/// The possible holidays of each calendar whose owner still works here. This reads no calendar's address.
pub async fn current(store: BusinessStore<'_>, config: &StoredConfig) -> Result<Vec<Stored<Holidays>>, Fault> {
    if config.has_no_calendars {
        return Ok(vec![]);
    }
    let mut all = store.all::<Holidays>().await?;
    all.retain(|holidays| config.still_has(Some(&holidays.holder)));
    Ok(all)
}

/// Stores `found`, the free days of the calendar `new`, if they differ from those of `old`. Call it whenever a calendar is stored.
pub async fn put_found(
    work: &mut UnitOfWork<'_>,
    old: &Calendar,
    new: &Calendar,
    found: &[FreeDays],
) -> Result<(), Fault> {
    if old.free_days == new.free_days {
        return Ok(());
    }
    let stored = work.store.get::<Holidays>(&new.id).await?;
    let none = Holidays::new(new.id.clone(), new.holder.clone());
    let holidays = stored.as_deref().unwrap_or(&none).with_found(found);
    work.put_if_changed(ChangeKind::PossibleHolidaysChanged, stored.as_ref(), &holidays)
}
