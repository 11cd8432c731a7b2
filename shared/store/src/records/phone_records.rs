//! What staff have recorded about a phone number: a bar, a wish for no texts, or a note on everyone who uses it.
//!
//! The record has a random id, because the log names it for good. It is found by its copy under the number.

use std::collections::BTreeMap;

use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::id::PhoneRecordId;
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::customer::phone_record::PhoneRecord;

use crate::db::item::ItemKey;
use crate::db::record::Record;
use crate::derived::phones;
use crate::{BusinessStore, Fault, Needs, Shelf, UnitOfWork};

impl Record for PhoneRecord {
    const SHELF: Shelf = Shelf::PhoneRecords;
    type Id = PhoneRecordId;

    fn id(&self) -> PhoneRecordId {
        self.id.clone()
    }

    fn copies(&self) -> Vec<ItemKey> {
        self.phone.iter().map(phones::record_key).collect()
    }
}

/// The records of those of `phones` that have one, by each number's identity.
pub async fn of_phones(store: BusinessStore<'_>, phones: &[&Phone]) -> Result<BTreeMap<String, PhoneRecord>, Fault> {
    let found = store.items_at(phones.iter().map(|phone| phones::record_key(phone)).collect()).await?;
    found.into_iter().map(|(key, item)| Ok((key.sk, item.value()?))).collect()
}

/// The record of every number that has one, in order of number. Few numbers do.
pub async fn all(store: BusinessStore<'_>) -> Result<Vec<PhoneRecord>, Fault> {
    store.values(store.shelf(Shelf::PhoneRecordsByPhone), usize::MAX).await
}

/// Stores `new` in place of the record that was loaded for `phone`. An unchanged one only becomes a condition of the commit.
pub fn put(work: &mut UnitOfWork<'_>, event: ChangeKind, phone: &Phone, new: PhoneRecord) -> Result<(), Fault> {
    let new = new.settled();
    let old = work.phone_record(phone)?.cloned();
    if old.as_ref().map_or(new.phone.is_none(), |old| old.value == new) {
        check_unchanged(work, phone);
        return Ok(());
    }
    match old {
        Some(old) if work.has_stored(&new) => work.put_record_again(&old.value, &new)?,
        old => work.put_record(event, old.as_ref(), &new)?.phone = Some(phone.masked()),
    }
    if work.writes.items.get(&new.key()).is_some_and(|write| write.expect == Some(0)) {
        // Two first records of one number would have different ids, so only a condition on the copy can stop the second.
        work.writes.items.entry(phones::record_key(phone)).and_modify(|write| write.expect = Some(0));
    }
    work.remember_phone_record(phone, new);
    Ok(())
}

/// Makes the commit conditional on a loaded number's record, or on its having none.
pub fn check_unchanged(work: &mut UnitOfWork<'_>, phone: &Phone) {
    work.check_unchanged(phones::record_key(phone));
}

pub(crate) async fn erase(work: &mut UnitOfWork<'_>, phone: &Phone) -> Result<Option<usize>, Fault> {
    work.load(Needs { phones: vec![phone.clone()], ..Needs::default() }).await?;
    let Some(old) = work.phone_record(phone)? else { return Ok(None) };
    let new = old.value.clone().erased();
    put(work, ChangeKind::Erased, phone, new)?;
    Ok(Some(1))
}
