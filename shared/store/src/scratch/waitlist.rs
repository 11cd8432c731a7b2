//! The waitlist: each entry under its phone, and a copy of it under its date.

use chrono::{Days, NaiveDate, NaiveTime};
use slotkeeper_rules::base::id::WaitlistId;
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::base::time::{Dates, Instant};
use slotkeeper_rules::booking::verification::Verification;
use slotkeeper_rules::scheduling::waitlist::WaitlistEntry;

use crate::db::item::{Item, ItemKey, past};
use crate::unit_of_work::Write;
use crate::shelf::Shelf;
use crate::{BusinessStore, Fault, UnitOfWork, Versioned};

/// How many unverified entries one transaction removes.
const MAX_REMOVED: usize = 40;

/// What one phone waits for.
#[derive(Debug)]
pub struct PhoneWaitlist {
    phone: String,
    /// The verified entries share an item, whose version guards their limit.
    together: Versioned<Vec<WaitlistEntry>>,
    /// An item each, so that strangers cannot fill the phone's own.
    apart: Vec<WaitlistEntry>,
}

impl PhoneWaitlist {
    /// Some may be for dates that have passed.
    pub fn entries(&self) -> impl Iterator<Item = &WaitlistEntry> {
        self.together.value.iter().chain(&self.apart)
    }
}

/// Where an unverified entry is kept under its phone.
fn apart(entry: &WaitlistEntry) -> ItemKey {
    Shelf::Waiters.at(format!("{}#{}", entry.phone.identity(), entry.id))
}

fn listed(date: NaiveDate, id: &WaitlistId) -> ItemKey {
    Shelf::Waitlist.at(format!("{date}#{id}"))
}

/// Once the date is over in every zone.
fn expiry(date: NaiveDate) -> Instant {
    (date + Days::new(2)).and_time(NaiveTime::MIN).and_utc()
}

impl BusinessStore<'_> {
    pub async fn waitlist_of(&self, phone: &Phone) -> Result<PhoneWaitlist, Fault> {
        let phone = phone.identity();
        let mut found = PhoneWaitlist { phone: phone.clone(), together: Versioned::default(), apart: vec![] };
        for item in self.query(self.shelf(Shelf::Waiters).between(&phone, past(&phone)), usize::MAX).await? {
            if item.sk == phone {
                found.together = Versioned { value: item.value()?, version: item.seq };
            } else {
                found.apart.push(item.value()?);
            }
        }
        Ok(found)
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
    /// This also forgets the verified entries from before `today`.
    pub fn join_waitlist(&mut self, old: PhoneWaitlist, entry: WaitlistEntry, today: NaiveDate) -> Result<(), Fault> {
        let write = Write::put(&entry, Some(expiry(entry.criteria.date)))?;
        self.writes.items.insert(listed(entry.criteria.date, &entry.id), write.clone());
        if entry.verification == Verification::Unverified {
            self.writes.items.insert(apart(&entry), write);
            return Ok(());
        }
        self.rewrite_together(&old, |entry| entry.criteria.date < today, Some(entry))
    }

    /// Removes the entries that are meant, or the first [`MAX_REMOVED`] unverified ones, and gives those removed.
    pub fn leave_waitlist(
        &mut self,
        old: &PhoneWaitlist,
        is_meant: impl Fn(&WaitlistEntry) -> bool,
    ) -> Result<Vec<WaitlistEntry>, Fault> {
        let mut removed: Vec<WaitlistEntry> = old.together.value.iter().filter(|it| is_meant(it)).cloned().collect();
        if !removed.is_empty() {
            self.rewrite_together(old, &is_meant, None)?;
        }
        let unverified: Vec<WaitlistEntry> = old.apart.iter().filter(|it| is_meant(it)).cloned().collect();
        let count = self.remove_unverified_entries(&unverified);
        removed.extend(unverified.into_iter().take(count));
        Ok(removed)
    }

    /// Removes the first [`MAX_REMOVED`] of some unverified entries, whatever their phones, and gives how many that was.
    pub fn remove_unverified_entries(&mut self, entries: &[WaitlistEntry]) -> usize {
        for entry in entries.iter().take(MAX_REMOVED) {
            let places = [apart(entry), listed(entry.criteria.date, &entry.id)];
            self.writes.items.extend(places.map(|place| (place, Write::default())));
        }
        entries.len().min(MAX_REMOVED)
    }

    fn rewrite_together(
        &mut self,
        old: &PhoneWaitlist,
        goes: impl Fn(&WaitlistEntry) -> bool,
        new: Option<WaitlistEntry>,
    ) -> Result<(), Fault> {
        let Versioned { value, version } = old.together.clone();
        let (gone, mut kept): (Vec<_>, Vec<_>) = value.into_iter().partition(goes);
        kept.extend(new);
        self.writes.items.extend(gone.iter().map(|entry| (listed(entry.criteria.date, &entry.id), Write::default())));
        let write = match kept.iter().map(|entry| entry.criteria.date).max() {
            Some(last) => Versioned { value: kept, version }.write(Some(expiry(last)))?,
            None => Write { expect: Some(version), ..Write::default() },
        };
        self.writes.items.insert(Shelf::Waiters.at(&old.phone), write);
        Ok(())
    }
}
