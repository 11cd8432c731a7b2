//! What staff have recorded about a phone number: notes on its customers, a bar, or a wish for no texts.
//!
//! The record has a random id, because the log names it for good. It is found by its copy under the number.

use std::collections::BTreeMap;

use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::id::PhoneRecordId;
use slotkeeper_rules::base::phone::{Phone, PhoneLookup};
use slotkeeper_rules::customer::identity::CustomerIdentity;
use slotkeeper_rules::customer::phone_record::PhoneRecord;
use slotkeeper_rules::customer::record::Customer;

use crate::db::item::ItemKey;
use crate::db::record::{DiaryState, Link, Record};
use crate::derived::{customers, phones};
use crate::{BusinessStore, Fault, Needs, Shelf, UnitOfWork};

/// How many notes one transaction erases. Each may take a customer's record with it, and all of that record's search terms.
const MAX_NOTES_ERASED: usize = 5;

impl Record for PhoneRecord {
    const SHELF: Shelf = Shelf::PhoneRecords;
    type Id = PhoneRecordId;

    fn id(&self) -> PhoneRecordId {
        self.id.clone()
    }

    fn copies(&self) -> Vec<ItemKey> {
        self.phone.iter().map(phones::record_key).collect()
    }

    fn links(&self, _: DiaryState) -> Vec<Link> {
        self.customers().map(|noted| Link::to(customers::key(&noted.key()), |it: Customer| it.is_noted)).collect()
    }
}

/// The records of those of `phones` that have one, by each number's identity.
pub async fn of_phones(store: BusinessStore<'_>, phones: &[&Phone]) -> Result<BTreeMap<String, PhoneRecord>, Fault> {
    let found = store.items_at(phones.iter().map(|phone| phones::record_key(phone)).collect()).await?;
    found.into_iter().map(|(key, item)| Ok((key.sk, item.value()?))).collect()
}

/// Stores `new` in place of the record that was loaded for `phone`, unless it is unchanged.
pub async fn put(work: &mut UnitOfWork<'_>, event: ChangeKind, phone: &Phone, new: &PhoneRecord) -> Result<(), Fault> {
    let old = work.phone_record(phone)?.cloned();
    if old.as_ref().map_or(new.phone.is_none(), |old| old.value == *new) {
        return Ok(());
    }
    let were_noted: Vec<CustomerIdentity> = old.iter().flat_map(|it| it.customers()).collect();
    let are_noted: Vec<CustomerIdentity> = new.customers().collect();
    let mut changed = [were_noted.as_slice(), &are_noted].concat();
    changed.retain(|customer| were_noted.contains(customer) != are_noted.contains(customer));
    work.load(Needs { customers: changed.clone(), customers_to_add: changed.clone(), ..Needs::default() }).await?;
    for customer in &changed {
        let is_noted = are_noted.iter().any(|it| it.key() == customer.key());
        work.update_customer(customer, |record| record.is_noted = is_noted).await?;
    }
    work.put_record(event, old.as_ref(), new)?.phone = Some(phone.masked());
    if old.is_none() {
        // Two first records of one number would have different ids, so only a condition on the copy can stop the second.
        work.writes.items.entry(phones::record_key(phone)).and_modify(|write| write.expect = Some(0));
    }
    Ok(())
}

/// As [`put`], but gives false and stores nothing if the transaction is full. After that, nothing more may be put.
pub async fn put_if_room(
    work: &mut UnitOfWork<'_>,
    event: ChangeKind,
    phone: &Phone,
    new: &PhoneRecord,
) -> Result<bool, Fault> {
    let so_far = work.writes.clone();
    put(work, event, phone, new).await?;
    Ok(work.writes.keep_if_room(so_far, 0))
}

/// Counts the notes that it erases. The last batch also erases the bar and the number itself.
pub(crate) async fn erase(work: &mut UnitOfWork<'_>, lookup: &PhoneLookup) -> Result<Option<usize>, Fault> {
    work.load(Needs { phones: vec![lookup.phone.clone()], ..Needs::default() }).await?;
    let Some(old) = work.phone_record(&lookup.phone)? else { return Ok(None) };
    let new = old.value.clone().erased(MAX_NOTES_ERASED);
    let notes = old.customers().count() - new.customers().count();
    put(work, ChangeKind::Erased, &lookup.phone, &new).await?;
    Ok(Some(notes))
}
