//! One attempt at a call: what it has read, and what it will write on condition that none of that has changed.
//!
//! This file has the reading half, and `write.rs` has the writing half. `customers.rs` has both for customers.

mod customers;
mod series;
mod write;

use std::collections::{BTreeMap, BTreeSet};

use chrono::NaiveDate;
use slotkeeper_rules::base::id::{BookingId, CustomerId, SeriesId};
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::base::time::{Dates, Instant};
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::contact::Contact;
use slotkeeper_rules::booking::diary::Diary;
use slotkeeper_rules::booking::hold::{Busy, Resource};
use slotkeeper_rules::calendars::calendar::month_of;
use slotkeeper_rules::customer::CustomerState;
use slotkeeper_rules::customer::identity::{CustomerIdentity, CustomerRef};
use slotkeeper_rules::customer::limits::ActiveBookings;
use slotkeeper_rules::customer::phone_record::PhoneRecord;

use self::customers::LoadedCustomers;
use crate::db::item::{Item, ItemKey, Stored};
use crate::derived::series_dates::{self, SeriesDates};
use crate::derived::{away, days, phones, wide_blocks};
use crate::{BusinessStore, Fault, Shelf, Writes};

/// What to read before deciding. It is read in one round trip.
#[derive(Debug, Default)]
pub struct Needs {
    /// UTC days, with everything that keeps anyone busy on them.
    pub days: Vec<Dates>,
    /// These phones' active bookings, and what staff have recorded about them.
    pub phones: Vec<Phone>,
    /// What the rules need to know about the customers on these bookings: their phones, as above, and their histories.
    pub contacts: Vec<Contact>,
    /// These customers' records.
    pub customers: Vec<CustomerId>,
    pub histories: Vec<CustomerRef>,
    /// The dates of these series, which a change to one of their bookings brings up to date.
    pub series: Vec<SeriesId>,
    /// The customers whom these names may lead to, with their histories. That takes a second round trip if there are any,
    /// unless their `numbers` are read too.
    pub names: Vec<CustomerIdentity>,
    /// The customers who have these numbers, with their histories.
    pub numbers: Vec<Phone>,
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
    customers: LoadedCustomers,
    pub(crate) series: BTreeMap<ItemKey, SeriesDates>,
    /// The starts of the customers' other bookings that the changes here have left without what they need first.
    pub left_lacking: BTreeSet<Instant>,
    is_upgraded: bool,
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
            customers: LoadedCustomers::default(),
            series: BTreeMap::new(),
            left_lacking: BTreeSet::new(),
            is_upgraded: false,
            seen: BTreeMap::new(),
        }
    }

    /// Spares the query for calendars' busy times, if the business is known to have no calendars.
    pub(crate) fn assuming_no_calendars(self, has_no_calendars: bool) -> Self {
        Self { has_no_calendars, ..self }
    }

    /// Spares the reads of format 2's histories, if the diary is known to have none left.
    pub(crate) fn assuming_upgraded(self, is_upgraded: bool) -> Self {
        Self { is_upgraded, ..self }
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

    /// What the rules need to know about a phone, whoever is using it. The phone must have been loaded.
    pub fn phone_state(&self, phone: &Phone) -> Result<CustomerState<'_>, Fault> {
        let is_barred = self.phone_record(phone)?.is_some_and(|record| record.is_barred);
        Ok(CustomerState { active: self.active_bookings(phone)?, is_barred, ..CustomerState::UNKNOWN })
    }

    /// What the rules need to know about the customer on a booking, who must have been loaded.
    pub fn customer_state(&self, contact: &Contact) -> Result<CustomerState<'_>, Fault> {
        let of_phone = contact.phone.as_ref().map_or(Ok(CustomerState::UNKNOWN), |phone| self.phone_state(phone))?;
        let mut histories = [None; 2];
        for (history, key) in histories.iter_mut().zip(self.history_keys(contact)) {
            *history = self.history_at(&key)?;
        }
        let record = contact.id.as_ref().and_then(|id| self.customer(id)).filter(|record| record.exists());
        Ok(CustomerState { histories, record, ..of_phone })
    }

    /// Reads whatever of `needs` has not been read yet.
    pub async fn load(&mut self, needs: Needs) -> Result<(), Fault> {
        self.read(&needs, BTreeSet::new(), None).await?;
        self.read(&self.needs_of_namesakes(&needs.names), BTreeSet::new(), None).await.map(drop)
    }

    /// As [`Self::load`] with no `names`, and reads a booking in the same request.
    pub async fn load_booking(&mut self, id: &BookingId, needs: Needs) -> Result<Option<Stored<Booking>>, Fault> {
        self.read(&needs, BTreeSet::new(), Some(Shelf::Bookings.at(id))).await?.as_ref().map(Item::stored).transpose()
    }

    /// As [`Self::load`], and reads the search terms of the `names` that are new, so that adding many takes two round trips.
    pub async fn load_to_add(&mut self, needs: Needs) -> Result<(), Fault> {
        self.read(&needs, BTreeSet::new(), None).await?;
        let new = needs.names.iter().filter(|name| self.namesake_ids(name).is_empty());
        self.read(&self.needs_of_namesakes(&needs.names), self.unread_terms(new), None).await.map(drop)
    }

    /// One round trip. `keys` are of further customers' items to read.
    async fn read(
        &mut self,
        needs: &Needs,
        mut keys: BTreeSet<ItemKey>,
        extra: Option<ItemKey>,
    ) -> Result<Option<Item>, Fault> {
        let mut days = self.unread_days(&needs.days);
        let phones = || needs.phones.iter().chain(needs.contacts.iter().filter_map(|contact| contact.phone.as_ref()));
        let active = unread(phones().map(phones::active_bookings_key), &self.active_bookings);
        let records = unread(phones().map(phones::record_key), &self.phone_records);
        keys.extend(self.unread_of_customers(needs));
        if !days.is_empty() || !keys.is_empty() || !active.is_empty() {
            days.extend(self.unread_days(&needs.days_to_write));
            keys.extend(self.unread_terms(needs.customers_to_add.iter()));
        }
        let of_customers = keys.clone();
        let months: BTreeSet<NaiveDate> =
            days.iter().map(|day| month_of(*day)).filter(|month| !self.months.contains(month)).collect();
        let wide = (self.months.is_empty() && !months.is_empty()).then(wide_blocks::key);
        let series = unread(needs.series.iter().map(series_dates::key), &self.series);
        keys.extend(active.iter().chain(&records).chain(&series).chain(&wide).chain(&extra).cloned());

        let store = self.store;
        let away = async { if self.has_no_calendars { Ok(vec![]) } else { away::read(store, &months).await } };
        let numbers = self.read_numbers(&needs.numbers);
        let (day_items, away, numbers, mut items) =
            futures::try_join!(days::read(store, &days), away, numbers, store.items_at(keys))?;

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
        remember(series, &items, &mut self.series)?;
        remember(active, &items, &mut self.active_bookings)?;
        self.remember_customers(of_customers, &items)?;
        self.remember_numbers(numbers)?;
        Ok(extra)
    }

    fn unread_days(&self, days: &[Dates]) -> BTreeSet<NaiveDate> {
        days.iter().flat_map(|dates| dates.iter()).filter(|day| !self.diary.knows(*day)).collect()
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
