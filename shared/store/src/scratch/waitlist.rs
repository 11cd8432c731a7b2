//! The waitlist. Each entry is stored under its phone, with a copy under its date.

use chrono::{Days, NaiveDate, NaiveTime};
use slotkeeper_rules::base::id::WaitlistId;
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::base::time::{Dates, Instant};
use slotkeeper_rules::booking::verification::Verification;
use slotkeeper_rules::scheduling::waitlist::WaitlistEntry;

use crate::db::commit;
use crate::db::item::{ItemKey, end_of};
use crate::db::write::Write;
use crate::{BusinessStore, Fault, Shelf, UnitOfWork, Versioned};

/// How many unverified entries one transaction removes.
const MAX_REMOVED: usize = 40;

/// One phone's entries.
#[derive(Debug)]
pub struct PhoneWaitlist {
    phone: String,
    /// The verified entries share one item, whose version guards the limit on their number.
    verified: Versioned<Vec<WaitlistEntry>>,
    /// Each unverified entry has an item of its own, so that strangers cannot fill the phone's item.
    unverified: Vec<WaitlistEntry>,
}

impl PhoneWaitlist {
    /// Some of the entries may be for dates that have passed.
    pub fn entries(&self) -> impl Iterator<Item = &WaitlistEntry> {
        self.verified.value.iter().chain(&self.unverified)
    }
}

fn unverified_key(entry: &WaitlistEntry) -> ItemKey {
    Shelf::WaitlistByPhone.at(format!("{}#{}", entry.phone.identity(), entry.id))
}

pub(crate) fn date_key(date: NaiveDate, id: &WaitlistId) -> ItemKey {
    Shelf::WaitlistByDate.at(format!("{date}#{id}"))
}

/// A time at which `date` is over in every zone.
fn expiry(date: NaiveDate) -> Instant {
    (date + Days::new(2)).and_time(NaiveTime::MIN).and_utc()
}

pub async fn of_phone(store: BusinessStore<'_>, phone: &Phone) -> Result<PhoneWaitlist, Fault> {
    let mut found = PhoneWaitlist { phone: phone.identity(), verified: Versioned::default(), unverified: vec![] };
    for item in store.query(store.shelf(Shelf::WaitlistByPhone).under(&found.phone), usize::MAX).await? {
        if item.sk == found.phone {
            found.verified = Versioned { value: item.value()?, version: item.seq };
        } else {
            found.unverified.push(item.value()?);
        }
    }
    Ok(found)
}

/// The entries for `dates`, in the order in which they joined.
pub async fn on(store: BusinessStore<'_>, dates: Dates) -> Result<Vec<WaitlistEntry>, Fault> {
    let range = store.shelf(Shelf::WaitlistByDate).between(dates.first, end_of(dates.last));
    let mut entries: Vec<WaitlistEntry> = store.values(range, usize::MAX).await?;
    entries.sort_by_key(|entry| (entry.joined_at, entry.position));
    Ok(entries)
}

pub async fn entry(store: BusinessStore<'_>, date: NaiveDate, id: &WaitlistId) -> Result<Option<WaitlistEntry>, Fault> {
    store.value_at(date_key(date, id)).await
}

/// The free times that the entry's customer knows of: those last offered, or else those that were free when they joined.
pub async fn offered(store: BusinessStore<'_>, entry: &WaitlistEntry) -> Result<Vec<String>, Fault> {
    Ok(store.value_at(Shelf::WaitlistOffers.at(&entry.id)).await?.unwrap_or_else(|| entry.free_then.clone()))
}

pub async fn save_offered(store: BusinessStore<'_>, entry: &WaitlistEntry, times: &[String]) -> Result<(), Fault> {
    let write = Write::put(&times, Some(expiry(entry.criteria.date)))?;
    commit::unlogged(store, vec![(Shelf::WaitlistOffers.at(&entry.id), write)]).await.map(drop)
}

/// Adds `entry`, in place of any with its id. Adding a verified entry also removes the phone's verified entries from before `today`.
pub fn join(
    work: &mut UnitOfWork<'_>,
    old: PhoneWaitlist,
    entry: WaitlistEntry,
    today: NaiveDate,
) -> Result<(), Fault> {
    let write = Write::put(&entry, Some(expiry(entry.criteria.date)))?;
    if entry.verification == Verification::Unverified {
        work.writes.items.insert(unverified_key(&entry), write.clone());
    } else {
        rewrite_verified(work, &old, |it| it.criteria.date < today || it.id == entry.id, Some(entry.clone()))?;
    }
    work.writes.items.insert(date_key(entry.criteria.date, &entry.id), write);
    Ok(())
}

/// Removes a phone's entries that are meant, and gives them. Of the unverified ones, it removes as many as fit in a transaction.
pub fn leave(
    work: &mut UnitOfWork<'_>,
    old: &PhoneWaitlist,
    is_meant: impl Fn(&WaitlistEntry) -> bool,
) -> Result<Vec<WaitlistEntry>, Fault> {
    let mut removed: Vec<WaitlistEntry> = old.verified.value.iter().filter(|it| is_meant(it)).cloned().collect();
    if !removed.is_empty() {
        rewrite_verified(work, old, &is_meant, None)?;
    }
    let unverified: Vec<WaitlistEntry> = old.unverified.iter().filter(|it| is_meant(it)).cloned().collect();
    let count = remove_unverified(work, &unverified);
    removed.extend(unverified.into_iter().take(count));
    Ok(removed)
}

/// Removes as many of these unverified entries as fit in a transaction, whatever their phones, and gives how many that was.
pub fn remove_unverified(work: &mut UnitOfWork<'_>, entries: &[WaitlistEntry]) -> usize {
    for entry in entries.iter().take(MAX_REMOVED) {
        work.writes.items.insert(unverified_key(entry), Write::delete());
        work.writes.items.insert(date_key(entry.criteria.date, &entry.id), Write::delete());
    }
    entries.len().min(MAX_REMOVED)
}

fn rewrite_verified(
    work: &mut UnitOfWork<'_>,
    old: &PhoneWaitlist,
    is_removed: impl Fn(&WaitlistEntry) -> bool,
    added: Option<WaitlistEntry>,
) -> Result<(), Fault> {
    let Versioned { value, version } = old.verified.clone();
    let (removed, mut kept): (Vec<_>, Vec<_>) = value.into_iter().partition(is_removed);
    kept.extend(added);
    work.writes.items.extend(removed.iter().map(|entry| (date_key(entry.criteria.date, &entry.id), Write::delete())));
    let write = match kept.iter().map(|entry| entry.criteria.date).max() {
        Some(last) => Versioned { value: kept, version }.write(Some(expiry(last)))?,
        None => Write { expect: Some(version), ..Write::delete() },
    };
    work.writes.items.insert(Shelf::WaitlistByPhone.at(&old.phone), write);
    Ok(())
}

pub(crate) async fn erase(work: &mut UnitOfWork<'_>, phone: &Phone) -> Result<Option<usize>, Fault> {
    let entries = of_phone(work.store, phone).await?;
    let removed = leave(work, &entries, |_| true)?;
    Ok((!removed.is_empty()).then_some(removed.len()))
}
