//! The waitlist: each phone's entries in one item, and a copy of each entry under its date.

use chrono::{Days, NaiveDate, NaiveTime};
use slotkeeper_rules::base::id::WaitlistId;
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::base::time::{Dates, Instant};
use slotkeeper_rules::scheduling::waitlist::{WaitlistEntries, WaitlistEntry};

use crate::item::{Item, Place, past};
use crate::shelf::Shelf;
use crate::unit_of_work::Write;
use crate::{BusinessStore, Fault, UnitOfWork, Versioned};

fn listed(date: NaiveDate, id: &WaitlistId) -> Place {
    Shelf::Waitlist.at(format!("{date}#{id}"))
}

/// Once the date is over in every zone.
fn expiry(date: NaiveDate) -> Instant {
    (date + Days::new(2)).and_time(NaiveTime::MIN).and_utc()
}

impl BusinessStore<'_> {
    pub async fn waitlist_entries(&self, phone: &Phone) -> Result<Versioned<WaitlistEntries>, Fault> {
        self.versioned(Shelf::Waiters.at(phone.identity())).await
    }

    /// Oldest first.
    pub async fn waitlist(&self, dates: Dates) -> Result<Vec<WaitlistEntry>, Fault> {
        let items = self.query(self.shelf(Shelf::Waitlist).between(dates.first, past(dates.last)), usize::MAX).await?;
        let mut waiting = items.iter().map(Item::value).collect::<Result<Vec<WaitlistEntry>, _>>()?;
        waiting.sort_by_key(|entry| (entry.joined_at, entry.place));
        Ok(waiting)
    }

    pub async fn waitlist_entry(&self, date: NaiveDate, id: &WaitlistId) -> Result<Option<WaitlistEntry>, Fault> {
        Ok(self.get(listed(date, id)).await?.map(|stored| stored.value))
    }

    /// The free times that `entry` knows of.
    pub async fn told(&self, entry: &WaitlistEntry) -> Result<Vec<String>, Fault> {
        Ok(self.get(Shelf::Told.at(&entry.id)).await?.map_or_else(|| entry.free_then.clone(), |stored| stored.value))
    }

    pub async fn set_told(&self, entry: &WaitlistEntry, times: &[String]) -> Result<(), Fault> {
        let write = Write::put(&times, Some(expiry(entry.criteria.date)))?;
        self.write_versioned(vec![(Shelf::Told.at(&entry.id), write)]).await.map(drop)
    }
}

impl UnitOfWork<'_> {
    pub fn put_waitlist_entries(
        &mut self,
        phone: &Phone,
        old: &Versioned<WaitlistEntries>,
        new: WaitlistEntries,
    ) -> Result<(), Fault> {
        if old.is_new() && new.0.is_empty() {
            return Ok(());
        }
        let items = &mut self.writes.items;
        items.extend(old.value.0.iter().map(|entry| (listed(entry.criteria.date, &entry.id), Write::default())));
        for entry in &new.0 {
            items.insert(listed(entry.criteria.date, &entry.id), Write::put(entry, Some(expiry(entry.criteria.date)))?);
        }
        let write = match new.0.iter().map(|entry| entry.criteria.date).max() {
            Some(last) => Versioned { value: new, version: old.version }.write(Some(expiry(last)))?,
            None => Write { expect: Some(old.version), ..Write::default() },
        };
        items.insert(Shelf::Waiters.at(phone.identity()), write);
        Ok(())
    }
}
