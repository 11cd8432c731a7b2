//! What staff have recorded of each number: under an id for the log, and copied under the number.

use std::collections::BTreeMap;

use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::customer::CustomerState;
use slotkeeper_rules::customer::identity::CustomerIdentity;
use slotkeeper_rules::customer::phone_record::PhoneRecord;

use crate::db::item::{ItemKey, Stored};
use crate::unit_of_work::EntryDraft;
use crate::{BusinessStore, Fault, Needs, Shelf, UnitOfWork};

impl BusinessStore<'_> {
    /// Those that `phones` have, by each number's identity.
    pub async fn phone_records(&self, phones: &[&Phone]) -> Result<BTreeMap<String, PhoneRecord>, Fault> {
        let found = self.get_many(phones.iter().map(|phone| ItemKey::phone_record(phone)).collect()).await?;
        found.into_iter().map(|(place, item)| Ok((place.sk, item.value()?))).collect()
    }
}

impl UnitOfWork<'_> {
    /// Fails if the phone was not loaded, rather than report that it is not barred.
    pub fn phone_record(&self, phone: &Phone) -> Result<Option<&Stored<PhoneRecord>>, Fault> {
        let loaded = self.phone_records.get(&ItemKey::phone_record(phone));
        loaded.map(Option::as_ref).ok_or_else(|| Fault::permanent("a phone's record was not loaded"))
    }

    /// Without any one person's record.
    pub fn standing_of_phone(&self, phone: &Phone) -> Result<CustomerState<'_>, Fault> {
        let is_barred = self.phone_record(phone)?.is_some_and(|record| record.is_barred);
        Ok(CustomerState { active: self.active_bookings(phone)?, record: None, is_barred })
    }

    /// As [`Self::put_phone_record`], unless the transaction is full. Then nothing more may be put.
    pub async fn put_phone_record_if_room(
        &mut self,
        event: ChangeKind,
        phone: &Phone,
        new: &PhoneRecord,
    ) -> Result<bool, Fault> {
        let so_far = self.writes.clone();
        self.put_phone_record(event, phone, new).await?;
        Ok(self.keep_if_room(so_far, 0))
    }

    /// In place of the one that was loaded for `phone`, if it differs.
    pub async fn put_phone_record(&mut self, event: ChangeKind, phone: &Phone, new: &PhoneRecord) -> Result<(), Fault> {
        let old = self.phone_record(phone)?.cloned();
        if old.as_ref().map_or(new.phone.is_none(), |old| old.value == *new) {
            return Ok(());
        }
        let (were, are): (Vec<CustomerIdentity>, Vec<CustomerIdentity>) =
            (old.iter().flat_map(|it| it.people()).collect(), new.people().collect());
        let mut people: Vec<CustomerIdentity> = [were.as_slice(), &are].concat();
        people.retain(|person| were.contains(person) != are.contains(person));
        self.load(Needs { people: people.clone(), people_to_add: people.clone(), ..Needs::default() }).await?;
        for person in &people {
            let is_noted = are.iter().any(|it| it.key() == person.key());
            self.change_customer(person, |customer| customer.is_noted = is_noted).await?;
        }
        let data = serde_json::to_string(new)?;
        // The record's own condition cannot stop two first ones, which have different ids.
        self.write(ItemKey::phone_record(phone), new.phone.is_some().then(|| data.clone()), old.is_none().then_some(0));
        let step = self.put_record(event, Shelf::PhoneRecords.at(&new.id), old.as_ref(), data);
        self.writes.steps.push(EntryDraft { phone: Some(phone.masked()), ..step });
        Ok(())
    }
}
