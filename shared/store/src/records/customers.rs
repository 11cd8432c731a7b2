//! Keeping each customer's record, and the terms that find it, in step with their bookings.

use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::customer::CustomerState;
use slotkeeper_rules::customer::identity::CustomerIdentity;
use slotkeeper_rules::customer::record::Customer;
use slotkeeper_rules::customer::search::SearchTerm;

use crate::db::item::ItemKey;
use crate::{Fault, Needs, Shelf, UnitOfWork};

impl UnitOfWork<'_> {
    /// Fails if the person was not loaded, rather than report someone new.
    pub fn customer(&self, person: &CustomerIdentity) -> Result<Option<&Customer>, Fault> {
        let loaded = self.customers.get(&ItemKey::customer(&person.key()));
        loaded.map(Option::as_ref).ok_or_else(|| Fault::permanent("a customer's record was not loaded"))
    }

    /// The person, and their phone, must have been loaded.
    pub fn standing(&self, person: &CustomerIdentity) -> Result<CustomerState<'_>, Fault> {
        let record = self.customer(person)?;
        let Some(phone) = &person.phone else { return Ok(CustomerState { record, ..CustomerState::UNKNOWN }) };
        Ok(CustomerState { record, ..self.standing_of_phone(phone)? })
    }

    /// Reads the records of `people`, and then the terms of those who are new, so that adding many takes two round trips.
    pub async fn load_to_add(&mut self, people: Vec<CustomerIdentity>) -> Result<(), Fault> {
        self.load(Needs { people: people.clone(), ..Needs::default() }).await?;
        let new = people.iter().filter(|person| matches!(self.customer(person), Ok(None)));
        self.load_terms(new.flat_map(CustomerIdentity::terms).collect::<Vec<_>>().into_iter()).await
    }

    /// A record keeps the spelling that it was made with, unless staff have `respelt` the name.
    pub(crate) async fn list_in_customer(
        &mut self,
        before: Option<&Booking>,
        new: &Booking,
        respelt: bool,
    ) -> Result<(), Fault> {
        let (was, is, now) =
            (before.and_then(|it| CustomerIdentity::of(&it.customer)), CustomerIdentity::of(&new.customer), self.now);
        if let Some((was, is)) = was.as_ref().zip(is.as_ref()).filter(|(was, is)| was.key() == is.key()) {
            let update = |customer: &mut Customer| {
                customer.update(new, now);
                if respelt && was.name != is.name {
                    customer.person = is.clone();
                }
            };
            return self.change_known_customer(is, update).await;
        }
        if let Some(was) = &was {
            self.change_known_customer(was, |customer| customer.remove(&new.id)).await?;
        }
        let Some(is) = &is else { return Ok(()) };
        self.change_customer(is, |customer| customer.add(new, now)).await
    }

    /// Making the record of someone from format 1 is left to the upgrade, as a large move has no room for their terms.
    async fn change_known_customer(
        &mut self,
        person: &CustomerIdentity,
        change: impl FnOnce(&mut Customer),
    ) -> Result<(), Fault> {
        if self.customer(person)?.is_none() {
            self.check_unchanged(ItemKey::customer(&person.key()));
            return Ok(());
        }
        self.change_customer(person, change).await
    }

    /// Makes the record if it is new, and removes it if it is left empty.
    pub(crate) async fn change_customer(
        &mut self,
        person: &CustomerIdentity,
        change: impl FnOnce(&mut Customer),
    ) -> Result<(), Fault> {
        let (key, old) = (person.key(), self.customer(person)?);
        let mut new = old.cloned().unwrap_or_else(|| Customer::new(person.clone()));
        change(&mut new);
        let new = Some(new).filter(|new| !new.is_empty());
        if old == new.as_ref() {
            return Ok(());
        }
        if old.is_some() != new.is_some() {
            self.load_terms(person.terms().into_iter()).await?;
            for place in person.terms().into_iter().map(|term| Shelf::Terms.at(term)) {
                let mut term = self.terms.remove(&place).unwrap_or_default();
                if new.is_some() {
                    term.add(&key)
                } else {
                    term.remove(&key)
                }
                self.write_derived(place.clone(), Some(&term).filter(|term| **term != SearchTerm::default()))?;
                self.terms.insert(place, term);
            }
        }
        self.write_derived(ItemKey::customer(&key), new.as_ref())?;
        self.customers.insert(ItemKey::customer(&key), new);
        Ok(())
    }
}
