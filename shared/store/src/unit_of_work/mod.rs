//! One attempt at a call: what it has read, and what it will write on condition that none of that has changed.
//!
//! This file has the reading half, and `write.rs` has the writing half.

mod write;

use std::collections::{BTreeMap, BTreeSet};

use chrono::NaiveDate;
use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::base::time::{Dates, Instant};
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::diary::Diary;
use slotkeeper_rules::booking::hold::{Busy, Resource};
use slotkeeper_rules::calendars::calendar::month_of;
use slotkeeper_rules::customer::CustomerState;
use slotkeeper_rules::customer::identity::CustomerIdentity;
use slotkeeper_rules::customer::limits::ActiveBookings;
use slotkeeper_rules::customer::phone_record::PhoneRecord;
use slotkeeper_rules::customer::record::Customer;
use slotkeeper_rules::customer::search::SearchTerm;

use crate::db::item::{Item, ItemKey, Stored};
use crate::derived::{away, customers, days, phones, wide_blocks};
use crate::{BusinessStore, Fault, Shelf, Writes};

/// What to read before deciding. All of it is read in one round trip.
#[derive(Debug, Default)]
pub struct Needs {
    /// UTC days, with everything that keeps anyone busy on them.
    pub days: Vec<Dates>,
    /// These phones' active bookings, and what staff have recorded about them.
    pub phones: Vec<Phone>,
    /// These customers' records.
    pub customers: Vec<CustomerIdentity>,
    /// Days that only a write would need. They are read only if something else has to be read anyway.
    pub days_to_write: Vec<Dates>,
    /// Customers who may turn out to be new. Their search terms are read only if something else has to be read anyway.
    pub customers_to_add: Vec<CustomerIdentity>,
}

#[derive(Clone, Debug)]
pub struct UnitOfWork<'a> {
    pub store: BusinessStore<'a>,
    pub writes: Writes,
    pub(crate) now: Instant,
    pub(crate) diary: Diary,
    /// The months of the days that were read. Calendars' times come by the month, and the wide blocks come with the first month.
    months: BTreeSet<NaiveDate>,
    has_no_calendars: bool,
    active_bookings: BTreeMap<ItemKey, ActiveBookings>,
    phone_records: BTreeMap<ItemKey, Option<Stored<PhoneRecord>>>,
    customers: BTreeMap<ItemKey, Option<Customer>>,
    terms: BTreeMap<ItemKey, SearchTerm>,
    /// The `seq` of each item that was read and exists.
    seen: BTreeMap<ItemKey, u64>,
}

/// The keys that are not in `loaded` yet.
fn unread<T>(keys: impl Iterator<Item = ItemKey>, loaded: &BTreeMap<ItemKey, T>) -> BTreeSet<ItemKey> {
    keys.filter(|key| !loaded.contains_key(key)).collect()
}

impl<'a> UnitOfWork<'a> {
    pub fn new(store: BusinessStore<'a>, now: Instant) -> Self {
        Self {
            store,
            writes: Writes::default(),
            now,
            diary: Diary::default(),
            months: BTreeSet::new(),
            has_no_calendars: false,
            active_bookings: BTreeMap::new(),
            phone_records: BTreeMap::new(),
            customers: BTreeMap::new(),
            terms: BTreeMap::new(),
            seen: BTreeMap::new(),
        }
    }

    /// Spares the query for calendars' busy times, if the business is known to have no calendars.
    pub(crate) fn assuming_no_calendars(self, has_no_calendars: bool) -> Self {
        Self { has_no_calendars, ..self }
    }

    /// The days that were loaded, with the changes made here.
    pub fn diary(&self) -> &Diary {
        &self.diary
    }

    /// Fails if the phone was not loaded, rather than report that it has no bookings.
    pub fn active_bookings(&self, phone: &Phone) -> Result<&ActiveBookings, Fault> {
        let loaded = self.active_bookings.get(&phones::active_bookings_key(phone));
        loaded.ok_or_else(|| Fault::permanent("a phone's active bookings were not loaded"))
    }

    /// Fails if the phone was not loaded, rather than report that it is not barred.
    pub fn phone_record(&self, phone: &Phone) -> Result<Option<&Stored<PhoneRecord>>, Fault> {
        let loaded = self.phone_records.get(&phones::record_key(phone));
        loaded.map(Option::as_ref).ok_or_else(|| Fault::permanent("a phone's record was not loaded"))
    }

    /// Fails if the customer was not loaded, rather than report that they are new.
    pub fn customer(&self, customer: &CustomerIdentity) -> Result<Option<&Customer>, Fault> {
        let loaded = self.customers.get(&customers::key(&customer.key()));
        loaded.map(Option::as_ref).ok_or_else(|| Fault::permanent("a customer's record was not loaded"))
    }

    /// What the rules need to know about a phone, whoever is using it. The phone must have been loaded.
    pub fn phone_state(&self, phone: &Phone) -> Result<CustomerState<'_>, Fault> {
        let is_barred = self.phone_record(phone)?.is_some_and(|record| record.is_barred);
        Ok(CustomerState { active: self.active_bookings(phone)?, record: None, is_barred })
    }

    /// What the rules need to know about a customer. The customer and their phone must have been loaded.
    pub fn customer_state(&self, customer: &CustomerIdentity) -> Result<CustomerState<'_>, Fault> {
        let record = self.customer(customer)?;
        let Some(phone) = &customer.phone else { return Ok(CustomerState { record, ..CustomerState::UNKNOWN }) };
        Ok(CustomerState { record, ..self.phone_state(phone)? })
    }

    /// Reads whatever of `needs` has not been read yet.
    pub async fn load(&mut self, needs: Needs) -> Result<(), Fault> {
        self.load_with(needs, None).await.map(drop)
    }

    /// As [`Self::load`], and reads a booking in the same request.
    pub async fn load_booking(&mut self, id: &BookingId, needs: Needs) -> Result<Option<Stored<Booking>>, Fault> {
        self.load_with(needs, Some(Shelf::Bookings.at(id))).await?.as_ref().map(Item::stored).transpose()
    }

    /// Reads the customers' records, and then the search terms of those who are new, so that adding many takes two round trips.
    pub async fn load_to_add(&mut self, customers: Vec<CustomerIdentity>) -> Result<(), Fault> {
        self.load(Needs { customers: customers.clone(), ..Needs::default() }).await?;
        let new = customers.iter().filter(|customer| matches!(self.customer(customer), Ok(None)));
        self.load_terms(self.unread_terms(new)).await
    }

    async fn load_with(&mut self, needs: Needs, extra: Option<ItemKey>) -> Result<Option<Item>, Fault> {
        let mut days = self.unread_days(&needs.days);
        let active = unread(needs.phones.iter().map(phones::active_bookings_key), &self.active_bookings);
        let records = unread(needs.phones.iter().map(phones::record_key), &self.phone_records);
        let customers = unread(needs.customers.iter().map(|it| customers::key(&it.key())), &self.customers);
        let mut keys: BTreeSet<ItemKey> = active.iter().chain(&records).chain(&customers).cloned().collect();
        let mut terms = BTreeSet::new();
        if !days.is_empty() || !keys.is_empty() {
            days.extend(self.unread_days(&needs.days_to_write));
            terms = self.unread_terms(needs.customers_to_add.iter());
        }
        let months: BTreeSet<NaiveDate> =
            days.iter().map(|day| month_of(*day)).filter(|month| !self.months.contains(month)).collect();
        let wide = (self.months.is_empty() && !months.is_empty()).then(wide_blocks::key);
        keys.extend(terms.iter().chain(&wide).chain(&extra).cloned());

        let store = self.store;
        let away = async { if self.has_no_calendars { Ok(vec![]) } else { away::read(store, &months).await } };
        let (day_items, away, mut items) = futures::try_join!(days::read(store, &days), away, store.items_at(keys))?;

        for month in away {
            self.diary.away.entry(month.staff.clone()).or_default().extend(month.times());
        }
        self.months.extend(months);

        let mut holds: BTreeMap<NaiveDate, BTreeMap<Resource, Vec<Busy>>> = BTreeMap::new();
        for (item, seq) in day_items {
            self.seen.insert(days::key(item.day, &item.resource), seq);
            holds.entry(item.day).or_default().insert(item.resource, item.holds);
        }
        for day in days {
            self.diary.learn(day, holds.remove(&day).unwrap_or_default());
        }

        let extra = extra.and_then(|key| items.remove(&key));
        self.seen.extend(items.iter().map(|(key, item)| (key.clone(), item.seq)));
        if let Some(key) = wide {
            self.diary.wide = items.get(&key).map(Item::value).transpose()?.unwrap_or_default();
        }
        for key in records {
            let record = items.get(&key).map(Item::stored).transpose()?;
            self.phone_records.insert(key, record);
        }
        remember(active, &items, &mut self.active_bookings)?;
        remember(customers, &items, &mut self.customers)?;
        remember(terms, &items, &mut self.terms)?;
        Ok(extra)
    }

    async fn load_terms(&mut self, terms: BTreeSet<ItemKey>) -> Result<(), Fault> {
        let items = self.store.items_at(terms.clone()).await?;
        self.seen.extend(items.iter().map(|(key, item)| (key.clone(), item.seq)));
        remember(terms, &items, &mut self.terms)
    }

    fn unread_days(&self, days: &[Dates]) -> BTreeSet<NaiveDate> {
        days.iter().flat_map(|dates| dates.iter()).filter(|day| !self.diary.knows(*day)).collect()
    }

    fn unread_terms<'c>(&self, customers: impl Iterator<Item = &'c CustomerIdentity>) -> BTreeSet<ItemKey> {
        unread(customers.flat_map(CustomerIdentity::search_terms).map(|term| customers::term_key(&term)), &self.terms)
    }
}

/// Adds the value of each of `keys` to `loaded`. A key with no item gets the default value.
fn remember<T: serde::de::DeserializeOwned + Default>(
    keys: BTreeSet<ItemKey>,
    items: &BTreeMap<ItemKey, Item>,
    loaded: &mut BTreeMap<ItemKey, T>,
) -> Result<(), Fault> {
    for key in keys {
        let value = items.get(&key).map(Item::value).transpose()?.unwrap_or_default();
        loaded.insert(key, value);
    }
    Ok(())
}
