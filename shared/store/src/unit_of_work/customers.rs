//! The customers that one attempt at a call has read, and storing a change to one of them.

use std::collections::{BTreeMap, BTreeSet};

use futures::future::try_join_all;
use slotkeeper_rules::audit::{ChangeKind, RecordVersion};
use slotkeeper_rules::base::digest::Digest;
use slotkeeper_rules::base::id::CustomerId;
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::booking::contact::Contact;
use slotkeeper_rules::customer::history::BookingHistory;
use slotkeeper_rules::customer::identity::{CustomerIdentity, CustomerRef};
use slotkeeper_rules::customer::matching::{self, Namesakes};
use slotkeeper_rules::customer::record::Customer;
use slotkeeper_rules::customer::search::SearchTerm;

use super::{Needs, UnitOfWork, remember, unread};
use crate::db::item::{Item, ItemKey, Stored};
use crate::db::record::Record;
use crate::db::write::Write;
use crate::derived::phones::{self, READ_OF_A_NUMBER};
use crate::derived::{histories, namesakes, search_terms};
use crate::{Fault, Shelf};

/// How many of a number's histories are read before it is known whose is wanted. Each may be large.
const HISTORIES_READ_AHEAD: usize = 6;
/// How many times a record may have been merged onward, and its id still lead to her.
const MAX_MERGES_FOLLOWED: usize = 20;
/// How many numbers are queried together, which keeps the connections within Lambda's limit on open files.
const NUMBERS_AT_ONCE: usize = 50;

#[derive(Clone, Debug, Default)]
pub(super) struct LoadedCustomers {
    /// Each record as this call has left it, with the revision at which it was read. A new one has the `seq` 0.
    records: BTreeMap<ItemKey, Option<Stored<Customer>>>,
    namesakes: BTreeMap<ItemKey, Namesakes>,
    /// By each number's identity.
    on_number: BTreeMap<String, Vec<CustomerId>>,
    histories: BTreeMap<ItemKey, Option<BookingHistory>>,
    terms: BTreeMap<ItemKey, SearchTerm>,
}

/// What the queries for one number found.
pub(super) struct Number {
    phone: Phone,
    customers: Vec<Stored<Customer>>,
    histories: Vec<Item>,
}

/// The terms that a new customer would have.
fn terms_of(identity: &CustomerIdentity) -> BTreeSet<String> {
    let mut customer = Customer::blank(CustomerId::from_bits(0));
    customer.name = identity.name.clone();
    customer.phone = identity.phone.clone();
    customer.search_terms()
}

impl UnitOfWork<'_> {
    /// The record with this id, if it has been loaded or stored. It may be blank.
    pub fn customer(&self, id: &CustomerId) -> Option<&Customer> {
        self.customers.records.get(&Shelf::Customers.at(id))?.as_deref()
    }

    /// Reads these customers' records, and those that they were merged into.
    pub async fn load_customers(&mut self, mut ids: Vec<CustomerId>) -> Result<(), Fault> {
        for _ in 0..MAX_MERGES_FOLLOWED {
            self.load(Needs { customers: ids.clone(), ..Needs::default() }).await?;
            ids = ids.iter().filter_map(|id| self.customer(id)?.merged_into.clone()).collect();
            if ids.is_empty() {
                break;
            }
        }
        Ok(())
    }

    /// Reads the customers on many numbers, most of which may be no one's. Each number takes queries of its own, so the search
    /// index first rules out those whose last digits no one has.
    pub async fn load_many_numbers(&mut self, mut phones: Vec<Phone>) -> Result<(), Fault> {
        phones.sort_by_cached_key(Phone::identity);
        phones.dedup();
        let unnamed = |phone: &Phone| CustomerIdentity { name: String::new(), phone: Some(phone.clone()) };
        let terms = self.unread_terms(Vec::from_iter(phones.iter().map(unnamed)).iter());
        self.read(&Needs::default(), terms, None).await?;
        let is_unused =
            |term: &String| self.customers.terms.get(&search_terms::key(term)) == Some(&SearchTerm::default());
        let (unused, others): (Vec<_>, Vec<_>) =
            phones.into_iter().partition(|phone| terms_of(&unnamed(phone)).iter().all(is_unused));
        for phone in unused {
            self.customers.on_number.entry(phone.identity()).or_default();
        }
        for numbers in others.chunks(NUMBERS_AT_ONCE) {
            self.load(Needs { numbers: numbers.to_vec(), ..Needs::default() }).await?;
        }
        Ok(())
    }

    /// The customer whom an id now stands for, after [`Self::load_customers`]. There is none if she was erased.
    pub fn current_customer(&self, id: &CustomerId) -> Option<&Customer> {
        let merges = std::iter::successors(self.customer(id), |it| self.customer(it.merged_into.as_ref()?));
        merges.take(MAX_MERGES_FOLLOWED).find(|customer| customer.exists())
    }

    /// The customers who may be the same person as `customer`, after [`Self::load_customers`] of her list.
    pub fn possible_duplicates_of(&self, customer: &Customer) -> Vec<&Customer> {
        let mut seen = BTreeSet::from([&customer.id]);
        let current = customer.possible_duplicates.iter().filter_map(|id| self.current_customer(id));
        current.filter(|other| seen.insert(&other.id)).collect()
    }

    /// The customers whom a name may lead to. Fails if the name was not loaded, rather than report that it is new.
    pub fn namesakes(&self, identity: &CustomerIdentity) -> Result<Vec<&Customer>, Fault> {
        let loaded = self.customers.namesakes.get(&namesakes::key(identity));
        let Namesakes(ids) = loaded.ok_or_else(|| Fault::permanent("a customer's name was not loaded"))?;
        Ok(ids.iter().filter_map(|id| self.customer(id)).collect())
    }

    /// The customers who had `phone` as any of their numbers when it was loaded, and still have it.
    pub fn customers_on(&self, phone: &Phone) -> Result<Vec<&Customer>, Fault> {
        let loaded = self.customers.on_number.get(&phone.identity());
        let ids = loaded.ok_or_else(|| Fault::permanent("a number's customers were not loaded"))?;
        Ok(ids.iter().filter_map(|id| self.customer(id)).filter(|it| it.phones().any(|own| own == phone)).collect())
    }

    /// Gives `None` if the customer has no booking under that number. Fails if her history was not loaded.
    pub fn history(&self, customer: &CustomerRef) -> Result<Option<&BookingHistory>, Fault> {
        self.history_at(&histories::key(customer))
    }

    /// The history of the customer whom a loaded name leads to, if there is one.
    pub fn history_by_name(&self, identity: &CustomerIdentity) -> Result<Option<&BookingHistory>, Fault> {
        let customer = matching::named(&identity.name, self.namesakes(identity)?);
        let under = customer.map(|customer| CustomerRef { id: customer.id.clone(), phone: identity.phone.clone() });
        under.map_or(Ok(None), |under| self.history(&under))
    }

    pub(crate) fn history_at(&self, key: &ItemKey) -> Result<Option<&BookingHistory>, Fault> {
        let loaded = self.customers.histories.get(key);
        loaded.map(Option::as_ref).ok_or_else(|| Fault::permanent("a customer's history was not loaded"))
    }

    /// Records that a customer who has just been given her id has no history to read.
    pub fn expect_no_history(&mut self, customer: &CustomerRef) {
        self.customers.histories.entry(histories::key(customer)).or_default();
    }

    /// Makes the commit conditional on a loaded history, so that no booking can join it meanwhile.
    pub fn check_history_unchanged(&mut self, customer: &CustomerRef) {
        self.check_unchanged(histories::key(customer));
    }

    /// Has her name lead to `customer` from here on without storing her, as the preview of a party needs.
    pub fn suppose_customer(&mut self, customer: &Customer) {
        let Namesakes(ids) = self.customers.namesakes.entry(namesakes::key(&customer.identity())).or_default();
        if !ids.contains(&customer.id) {
            ids.push(customer.id.clone());
        }
        self.remember_record(customer);
    }

    /// The history that lists a booking and, until the upgrade is done, the one in which format 2 listed that name.
    pub(super) fn history_keys(&self, contact: &Contact) -> Vec<ItemKey> {
        let earlier = CustomerIdentity::of(contact).filter(|_| !self.is_upgraded && contact.id.is_some());
        histories::key_of(contact).into_iter().chain(earlier.as_ref().map(histories::key_in_format_2)).collect()
    }

    pub(super) fn namesake_ids(&self, identity: &CustomerIdentity) -> &[CustomerId] {
        self.customers.namesakes.get(&namesakes::key(identity)).map_or(&[], |Namesakes(ids)| ids)
    }

    /// The records and histories of the customers whom these loaded names may lead to.
    pub(super) fn needs_of_namesakes(&self, names: &[CustomerIdentity]) -> Needs {
        let mut needs = Needs::default();
        for name in names {
            for id in self.namesake_ids(name) {
                needs.customers.push(id.clone());
                needs.histories.push(CustomerRef { id: id.clone(), phone: name.phone.clone() });
            }
        }
        needs
    }

    pub(super) fn unread_of_customers(&self, needs: &Needs) -> BTreeSet<ItemKey> {
        let of_contacts = needs.contacts.iter().flat_map(|contact| self.history_keys(contact));
        let earlier = needs.names.iter().filter(|_| !self.is_upgraded).map(histories::key_in_format_2);
        let histories = needs.histories.iter().map(histories::key).chain(of_contacts).chain(earlier);
        let mut keys = unread(histories, &self.customers.histories);
        keys.extend(unread(needs.customers.iter().map(|id| Shelf::Customers.at(id)), &self.customers.records));
        keys.extend(unread(needs.names.iter().map(namesakes::key), &self.customers.namesakes));
        keys
    }

    pub(super) fn unread_terms<'c>(&self, customers: impl Iterator<Item = &'c CustomerIdentity>) -> BTreeSet<ItemKey> {
        unread(customers.flat_map(terms_of).map(|term| search_terms::key(&term)), &self.customers.terms)
    }

    pub(super) async fn read_numbers(&self, phones: &[Phone]) -> Result<Vec<Number>, Fault> {
        let store = self.store;
        let read = async |phone: &Phone| {
            let histories = store.query(store.shelf(Shelf::Histories).under(phone.identity()), HISTORIES_READ_AHEAD);
            let (customers, histories) =
                futures::try_join!(phones::on_number(store, phone, READ_OF_A_NUMBER), histories)?;
            Ok(Number { phone: phone.clone(), customers, histories })
        };
        let mut reads = vec![];
        for phone in phones.iter().filter(|phone| !self.customers.on_number.contains_key(&phone.identity())) {
            reads.push(read(phone));
        }
        try_join_all(reads).await
    }

    pub(super) fn remember_customers(
        &mut self,
        keys: BTreeSet<ItemKey>,
        items: &BTreeMap<ItemKey, Item>,
    ) -> Result<(), Fault> {
        let on = |shelf: Shelf| keys.iter().filter(|key| key.shelf == shelf).cloned().collect::<BTreeSet<_>>();
        for key in on(Shelf::Customers) {
            let record = items.get(&key).map(Item::stored).transpose()?;
            self.customers.records.insert(key, record);
        }
        remember(on(Shelf::Namesakes), items, &mut self.customers.namesakes)?;
        remember(on(Shelf::Histories), items, &mut self.customers.histories)?;
        remember(on(Shelf::SearchTerms), items, &mut self.customers.terms)
    }

    /// What was read earlier is kept, since the call may have changed it.
    pub(super) fn remember_numbers(&mut self, numbers: Vec<Number>) -> Result<(), Fault> {
        for Number { phone, customers, histories } in numbers {
            let has_every_history = histories.len() < HISTORIES_READ_AHEAD;
            for item in histories {
                let key = Shelf::Histories.at(&item.sk);
                if !self.customers.histories.contains_key(&key) {
                    self.seen.insert(key.clone(), item.seq);
                    self.customers.histories.insert(key, Some(item.value()?));
                }
            }
            self.customers.on_number.insert(phone.identity(), customers.iter().map(|it| it.id.clone()).collect());
            for customer in customers {
                if has_every_history && customer.has_phone(&phone) {
                    self.expect_no_history(&customer.reference());
                }
                self.customers.records.entry(customer.key()).or_insert(Some(customer));
            }
        }
        Ok(())
    }

    fn remember_record(&mut self, customer: &Customer) {
        let loaded = self.customers.records.entry(customer.key()).or_default();
        let revision = loaded.take().map_or(RecordVersion { seq: 0, digest: Digest::default() }, |old| old.revision);
        *loaded = Some(Stored { value: customer.clone(), revision });
    }

    /// Changes a loaded history. One that is left empty is removed.
    pub(crate) fn update_history(
        &mut self,
        key: ItemKey,
        change: impl FnOnce(&mut BookingHistory),
    ) -> Result<(), Fault> {
        let old = self.history_at(&key)?;
        let mut new = old.cloned().unwrap_or_default();
        change(&mut new);
        let new = Some(new).filter(|new| !new.is_empty());
        if old != new.as_ref() {
            self.write_derived(key.clone(), new.as_ref())?;
            self.customers.histories.insert(key, new);
        }
        Ok(())
    }

    /// With no `event`, the record is new, and the next entry logs it.
    pub(crate) async fn put_customer(&mut self, event: Option<ChangeKind>, new: &Customer) -> Result<(), Fault> {
        let old = self.customers.records.get(&new.key()).cloned().flatten();
        if let Some(old) = old.as_ref().filter(|old| old.value == *new) {
            self.check_record_unchanged(old);
            return Ok(());
        }
        self.update_indexes(old.as_deref(), new).await?;
        match (old, event) {
            (Some(old), _) if self.has_stored(new) => self.put_record_again(&old.value, new)?,
            (old, Some(event)) => _ = self.put_record(event, old.as_ref(), new)?,
            (_, None) => self.put_record_with_next_entry(new)?,
        }
        self.remember_record(new);
        Ok(())
    }

    /// Has the names and search terms of `new` lead to her, in place of those of `old`.
    async fn update_indexes(&mut self, old: Option<&Customer>, new: &Customer) -> Result<(), Fault> {
        let keys_of = |customer: &Customer| -> BTreeSet<ItemKey> {
            let terms = customer.search_terms().into_iter().map(|term| search_terms::key(&term));
            terms.chain(customer.identities().map(|identity| namesakes::key(&identity))).collect()
        };
        let new_keys = keys_of(new);
        let changed = &old.map(keys_of).unwrap_or_default() ^ &new_keys;
        let missing =
            unread(unread(changed.iter().cloned(), &self.customers.terms).into_iter(), &self.customers.namesakes);
        self.read(&Needs::default(), missing, None).await?;
        for key in changed {
            let is_added = new_keys.contains(&key);
            if key.shelf == Shelf::SearchTerms {
                let mut term = self.customers.terms.remove(&key).unwrap_or_default();
                if is_added {
                    term.add(&new.id)
                } else {
                    term.remove(&new.id)
                }
                self.write_derived(key.clone(), Some(&term).filter(|term| **term != SearchTerm::default()))?;
                self.customers.terms.insert(key, term);
                continue;
            }
            let Namesakes(mut ids) = self.customers.namesakes.remove(&key).unwrap_or_default();
            ids.retain(|id| *id != new.id);
            if is_added {
                // She was found to be none of these, and a read can see a name before it sees the record that it leads to.
                for other in ids.iter().map(|id| Shelf::Customers.at(id)) {
                    if let Some(loaded) = self.customers.records.get(&other) {
                        let seq = loaded.as_ref().map_or(0, Stored::seq);
                        self.writes.items.entry(other).or_insert(Write::check(seq));
                    }
                }
                ids.push(new.id.clone());
            }
            self.write_derived(key.clone(), Some(&ids).filter(|ids| !ids.is_empty()))?;
            self.customers.namesakes.insert(key, Namesakes(ids));
        }
        Ok(())
    }
}
