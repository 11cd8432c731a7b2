//! The writing half of a unit of work: storing a record, and updating the derived items that were loaded.

use chrono::TimeDelta;
use serde::Serialize;
use slotkeeper_rules::audit::{Change, ChangeKind, Made, RecordVersion};
use slotkeeper_rules::base::digest::Digest;
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::hold::{Resource, ResourceUse};
use slotkeeper_rules::customer::phone_record::PhoneRecord;

use super::{Needs, UnitOfWork};
use crate::Fault;
use crate::db::item::{ItemKey, Stored};
use crate::db::record::{Record, Standalone};
use crate::db::write::{EntryDraft, Write};
use crate::derived::days::{self, DayItem};
use crate::derived::phones;

impl UnitOfWork<'_> {
    /// Stores a record with its copies, and logs `event`. The commit fails unless `old` is still what the table holds.
    pub fn put<R: Standalone>(&mut self, event: ChangeKind, old: Option<&Stored<R>>, new: &R) -> Result<(), Fault> {
        self.put_record(event, old, new).map(drop)
    }

    /// As [`Self::put`], but does nothing if `new` is the same as `old`.
    pub fn put_if_changed<R: Standalone + PartialEq>(
        &mut self,
        event: ChangeKind,
        old: Option<&Stored<R>>,
        new: &R,
    ) -> Result<(), Fault> {
        if old.is_some_and(|old| old.value == *new) { Ok(()) } else { self.put(event, old, new) }
    }

    /// Makes the commit conditional on a record that it does not write, such as the caller's own account.
    pub fn check_record_unchanged<R: Record>(&mut self, record: &Stored<R>) {
        self.writes.items.entry(record.key()).or_insert(Write::check(record.revision.seq));
    }

    /// Leaves `booking`'s holds and its place in its phone's list out of account from here on, as a trial does.
    pub fn suppose_gone(&mut self, booking: &Booking) {
        for used in booking.uses() {
            self.diary.remove(&used);
        }
        for active in self.active_bookings.values_mut() {
            active.forget(&booking.id);
        }
    }

    /// Makes the commit conditional on the days in which the staff of `uses` would `travel`. A booking just across midnight is
    /// in another item, and could otherwise be made at the same moment.
    pub(crate) async fn check_days_of_travel(&mut self, uses: &[ResourceUse], travel: TimeDelta) -> Result<(), Fault> {
        let of_staff = || uses.iter().filter(|used| !travel.is_zero() && matches!(used.resource, Resource::Staff(_)));
        let days_of = |used: &ResourceUse| used.busy.during.widened(travel).days();
        self.load(Needs { days: of_staff().map(days_of).collect(), ..Needs::default() }).await?;
        for used in of_staff() {
            days_of(used).iter().for_each(|day| self.check_unchanged(days::key(day, &used.resource)));
        }
        Ok(())
    }

    /// Takes `booking` into account from here on without storing it, as a dry run does.
    pub async fn suppose(&mut self, booking: &Booking) -> Result<(), Fault> {
        let uses = booking.uses();
        let phone = booking.customer.phone.as_ref().filter(|_| booking.status.is_active());
        let days = uses.iter().map(|used| used.busy.during.days()).collect();
        self.load(Needs { days, phones: Vec::from_iter(phone.cloned()), ..Needs::default() }).await?;
        for used in &uses {
            self.diary.add(used);
        }
        if let Some(active) = phone.and_then(|it| self.active_bookings.get_mut(&phones::active_bookings_key(it))) {
            active.note(booking, self.now);
        }
        Ok(())
    }

    /// As [`Self::put`], for any record, and gives its log entry. Write the record's derived items before calling this, so that they
    /// get the same entry's number.
    pub(crate) fn put_record<R: Record>(
        &mut self,
        event: ChangeKind,
        old: Option<&Stored<R>>,
        new: &R,
    ) -> Result<&mut EntryDraft, Fault> {
        let data = self.write_copies(old.map(|old| &old.value), new)?;
        let entry = self.write_logged(event, new.key(), old, data);
        entry.phone = old.map_or(new, |old| &old.value).phone().map(Phone::masked);
        Ok(entry)
    }

    /// Stores a new record with no entry of its own. The next entry that is written logs it too.
    pub(super) fn put_record_with_next_entry<R: Record>(&mut self, new: &R) -> Result<(), Fault> {
        let data = self.write_copies(None, new)?;
        self.writes.made = Some(Made { record: new.key().name(), digest: Digest::of(&data) });
        self.write(new.key(), Some(data), Some(0));
        Ok(())
    }

    pub(crate) fn has_stored<R: Record>(&self, record: &R) -> bool {
        self.writes.items.get(&record.key()).is_some_and(|write| !write.only_checks)
    }

    /// Changes what this transaction stores for a record that it has stored already, as `old`. A transaction can write an item
    /// only once, so the earlier entry logs the new value.
    pub(crate) fn put_record_again<R: Record>(&mut self, old: &R, new: &R) -> Result<(), Fault> {
        let data = self.write_copies(Some(old), new)?;
        let name = new.key().name();
        let Some(first) = self.writes.items.get_mut(&new.key()) else { return Ok(()) };
        let entry = first.entry;
        let change = &mut self.writes.entries[entry].change;
        match change.made.as_mut().filter(|made| made.record == name) {
            Some(made) => made.digest = Digest::of(&data),
            None => change.digest = Digest::of(&data),
        }
        first.data = Some(data);
        for key in new.copies() {
            self.writes.items.entry(key).and_modify(|copy| copy.entry = entry);
        }
        Ok(())
    }

    /// Replaces the copies of `old` by those of `new`, and gives the text that they hold.
    fn write_copies<R: Record>(&mut self, old: Option<&R>, new: &R) -> Result<String, Fault> {
        let data = serde_json::to_string(new)?;
        for key in old.iter().flat_map(|old| old.copies()) {
            self.write(key, None, None);
        }
        for key in new.copies() {
            self.write(key, Some(data.clone()), None);
        }
        Ok(data)
    }

    /// Stores a record of a `Records(_)` shelf, under a key that the caller makes.
    pub(crate) fn put_at<T: Serialize>(
        &mut self,
        event: ChangeKind,
        key: ItemKey,
        old: Option<&Stored<T>>,
        new: &T,
    ) -> Result<(), Fault> {
        self.write_logged(event, key, old, serde_json::to_string(new)?);
        Ok(())
    }

    fn write_logged<T>(
        &mut self,
        event: ChangeKind,
        key: ItemKey,
        old: Option<&Stored<T>>,
        data: String,
    ) -> &mut EntryDraft {
        let before = old.map(|old| old.revision.clone());
        let seq = before.as_ref().map_or(0, |before| before.seq);
        let change = Change {
            event,
            record: key.name(),
            digest: Digest::of(&data),
            before,
            booking: None,
            made: self.writes.made.take(),
        };
        self.write(key, Some(data), Some(seq));
        let index = self.writes.entries.len();
        self.writes.entries.push(EntryDraft { change, booking: None, request: None, phone: None });
        &mut self.writes.entries[index]
    }

    /// Stores or deletes a derived item that was loaded, on condition that it is still as it was read.
    pub(crate) fn write_derived(&mut self, key: ItemKey, value: Option<impl Serialize>) -> Result<(), Fault> {
        let seq = self.seq_when_read(&key);
        self.write(key, value.map(|value| serde_json::to_string(&value)).transpose()?, Some(seq));
        Ok(())
    }

    /// Stores or deletes a derived item that was not loaded. The condition on its record already keeps other writers out.
    pub(crate) fn overwrite_derived(&mut self, key: ItemKey, value: Option<impl Serialize>) -> Result<(), Fault> {
        self.write(key, value.map(|value| serde_json::to_string(&value)).transpose()?, None);
        Ok(())
    }

    /// Makes the commit conditional on an item that was loaded, even if it is not written.
    pub(crate) fn check_unchanged(&mut self, key: ItemKey) {
        let seq = self.seq_when_read(&key);
        self.writes.items.entry(key).or_insert(Write::check(seq));
    }

    pub(crate) fn seq_when_read(&self, key: &ItemKey) -> u64 {
        self.seen.get(key).copied().unwrap_or(0)
    }

    fn write(&mut self, key: ItemKey, data: Option<String>, expect: Option<u64>) {
        self.writes.items.insert(key, Write { data, expect, entry: self.writes.entries.len(), ..Write::default() });
    }

    /// Takes a record's `old` uses of staff and rooms out of the days, and puts its `new` ones in. It loads `more` in the same
    /// round trip as those days.
    pub(crate) async fn update_days(
        &mut self,
        old: Vec<ResourceUse>,
        new: Vec<ResourceUse>,
        more: Needs,
    ) -> Result<(), Fault> {
        if old == new {
            return self.load(more).await;
        }
        let days = old.iter().chain(&new).map(|used| used.busy.during.days()).collect();
        self.load(Needs { days, ..more }).await?;
        for used in &old {
            self.diary.remove(used);
        }
        for used in &new {
            self.diary.add(used);
        }
        for used in old.iter().chain(&new) {
            for day in used.busy.during.days().iter() {
                let holds = self.diary.on(day, &used.resource).to_vec();
                let item = (!holds.is_empty()).then(|| DayItem { day, resource: used.resource.clone(), holds });
                self.write_derived(days::key(day, &used.resource), item)?;
            }
        }
        Ok(())
    }

    /// Brings a loaded phone's active bookings up to date with `booking`, which has that phone now or had it before.
    pub(crate) fn update_active_bookings(&mut self, phone: &Phone, booking: &Booking) -> Result<(), Fault> {
        let mut active = self.active_bookings(phone)?.clone();
        if booking.customer.phone.as_ref() == Some(phone) {
            active.note(booking, self.now);
        } else {
            active.forget(&booking.id);
        }
        let key = phones::active_bookings_key(phone);
        self.write_derived(key.clone(), Some(&active).filter(|active| !active.is_empty()))?;
        self.active_bookings.insert(key, active);
        Ok(())
    }

    /// Has later reads of a number's record give `new`, which has just been stored.
    pub(crate) fn remember_phone_record(&mut self, phone: &Phone, new: PhoneRecord) {
        let revision = RecordVersion { seq: 0, digest: Digest::default() };
        self.phone_records.insert(phones::record_key(phone), Some(Stored { value: new, revision }));
    }
}
