//! One attempt at a call: what it has read, and what it means to write on condition that none of that has changed.

use std::collections::{BTreeMap, BTreeSet};

use chrono::NaiveDate;
use futures::future::try_join_all;
use serde::{Deserialize, Serialize};
use slotkeeper_rules::access::feed::Feed;
use slotkeeper_rules::access::key::Key;
use slotkeeper_rules::audit::{Change, ChangeKind};
use slotkeeper_rules::base::digest::Digest;
use slotkeeper_rules::base::id::{BookingId, RequestId};
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::base::time::{Dates, Instant};
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::diary::{Busy, Diary, Resource, ResourceUse};
use slotkeeper_rules::calendars::calendar::month_of;
use slotkeeper_rules::customer::identity::CustomerIdentity;
use slotkeeper_rules::customer::limits::ActiveBookings;
use slotkeeper_rules::customer::phone_record::PhoneRecord;
use slotkeeper_rules::customer::record::Customer;
use slotkeeper_rules::customer::search::SearchTerm;
use slotkeeper_rules::events::endpoint::Endpoint;
use slotkeeper_rules::scheduling::preview::{self, Previews};

use crate::db::item::{Item, ItemKey, Stored, past};
use crate::review::survey::Survey;
use crate::shelf::Shelf;
use crate::{BusinessStore, Fault, StoredConfig};

/// One resource's holds on one UTC day.
#[derive(Serialize, Deserialize)]
pub(crate) struct DayItem {
    pub day: NaiveDate,
    pub resource: Resource,
    pub holds: Vec<Busy>,
}

/// What to read before deciding. It is all read at once.
#[derive(Debug, Default)]
pub struct Needs {
    /// UTC days, with all that keeps anyone busy on them.
    pub days: Vec<Dates>,
    /// Their active bookings, and what staff have recorded of them.
    pub phones: Vec<Phone>,
    /// Their records.
    pub people: Vec<CustomerIdentity>,
    /// Days that only a write would need. They are read if that adds no round trip.
    pub days_to_write: Vec<Dates>,
    /// Likewise, the terms that a search would find these people under.
    pub people_to_add: Vec<CustomerIdentity>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Write {
    /// `None` deletes the item.
    pub data: Option<String>,
    /// The sequence number that the item must still have, where 0 means that it must not exist.
    pub expect: Option<u64>,
    /// Which of the changes writes it.
    pub step: usize,
    /// For an item that counts its own versions.
    pub version: Option<u64>,
    pub expires: Option<Instant>,
    /// The item is held to `expect`, and left as it is.
    pub only_checks: bool,
}

/// One change to one record, which gets one log entry.
#[derive(Clone, Debug)]
pub(crate) struct EntryDraft {
    pub change: Change,
    pub booking: Option<BookingId>,
    pub request: Option<RequestId>,
    pub phone: Option<String>,
}

/// All that one transaction writes, but for its log entries and receipt.
#[derive(Clone, Debug, Default)]
pub struct Writes {
    pub(crate) items: BTreeMap<ItemKey, Write>,
    pub(crate) steps: Vec<EntryDraft>,
    pub(crate) registers: bool,
    pub(crate) outlast_a_refusal: bool,
    pub(crate) survey: Option<Survey>,
    /// A call that may have to commit alone has found that, this time, its write conditions cover all that it decided on.
    pub is_covered_by_conditions: bool,
}

impl Writes {
    pub fn changes_anything(&self) -> bool {
        !self.steps.is_empty()
    }

    /// What is written even though the call is refused.
    pub fn despite_a_refusal(self) -> Self {
        if self.outlast_a_refusal { self } else { Self::default() }
    }
}

#[derive(Clone, Debug)]
pub struct UnitOfWork<'a> {
    pub store: BusinessStore<'a>,
    pub(crate) now: Instant,
    pub(crate) diary: Diary,
    /// Those of the days that were read. Calendars' times come by the month, and the wide blocks with the first.
    months: BTreeSet<NaiveDate>,
    has_no_calendars: bool,
    pub(crate) active_bookings: BTreeMap<ItemKey, ActiveBookings>,
    pub(crate) phone_records: BTreeMap<ItemKey, Option<Stored<PhoneRecord>>>,
    pub(crate) customers: BTreeMap<ItemKey, Option<Customer>>,
    pub(crate) terms: BTreeMap<ItemKey, SearchTerm>,
    /// The sequence numbers of those that were read and exist.
    seen: BTreeMap<ItemKey, u64>,
    pub writes: Writes,
}

impl<'a> UnitOfWork<'a> {
    pub fn new(store: BusinessStore<'a>, now: Instant) -> Self {
        Self {
            store,
            now,
            diary: Diary::default(),
            months: BTreeSet::new(),
            has_no_calendars: false,
            active_bookings: BTreeMap::new(),
            phone_records: BTreeMap::new(),
            customers: BTreeMap::new(),
            terms: BTreeMap::new(),
            seen: BTreeMap::new(),
            writes: Writes::default(),
        }
    }

    /// For a call, whose change commits only if `config` is still current.
    pub fn under(config: &StoredConfig, store: BusinessStore<'a>, now: Instant) -> Self {
        Self { has_no_calendars: config.has_no_calendars, ..Self::new(store, now) }
    }

    /// The days that were loaded, with the changes made here.
    pub fn diary(&self) -> &Diary {
        &self.diary
    }

    /// Fails if the phone was not loaded, rather than report no bookings.
    pub fn active_bookings(&self, phone: &Phone) -> Result<&ActiveBookings, Fault> {
        self.active_bookings
            .get(&ItemKey::active_bookings(phone))
            .ok_or_else(|| Fault::permanent("a phone's active bookings were not loaded"))
    }

    /// Reads whatever of `needs` has not been read yet.
    pub async fn load(&mut self, needs: Needs) -> Result<(), Fault> {
        self.load_with(needs, None).await.map(drop)
    }

    /// As [`Self::load`], with a booking in the same request.
    pub async fn load_booking(&mut self, id: &BookingId, needs: Needs) -> Result<Option<Stored<Booking>>, Fault> {
        self.load_with(needs, Some(Shelf::Bookings.at(id))).await?.as_ref().map(Item::stored).transpose()
    }

    async fn load_with(&mut self, needs: Needs, also: Option<ItemKey>) -> Result<Option<Item>, Fault> {
        let unread = |days: &[Dates]| -> BTreeSet<NaiveDate> {
            days.iter().flat_map(|dates| dates.iter()).filter(|day| !self.diary.knows(*day)).collect()
        };
        let mut days = unread(&needs.days);
        let of_phones = needs.phones.iter().flat_map(|it| [ItemKey::active_bookings(it), ItemKey::phone_record(it)]);
        let mut places: BTreeSet<ItemKey> =
            of_phones.chain(needs.people.iter().map(|it| ItemKey::customer(&it.key()))).collect();
        places.retain(|place| !self.has_read(place));
        if !days.is_empty() || !places.is_empty() {
            days.extend(unread(&needs.days_to_write));
            let terms = needs.people_to_add.iter().flat_map(CustomerIdentity::terms).map(|term| Shelf::Terms.at(term));
            places.extend(terms.filter(|place| !self.has_read(place)));
        }
        let runs = Dates::runs(&days)
            .into_iter()
            .map(|run| self.store.query(self.store.shelf(Shelf::Days).between(run.first, past(run.last)), usize::MAX));
        let months: BTreeSet<NaiveDate> =
            days.iter().map(|day| month_of(*day)).filter(|it| !self.months.contains(it)).collect();
        places.extend((self.months.is_empty() && !months.is_empty()).then(ItemKey::wide_blocks));
        let away = async { if self.has_no_calendars { Ok(vec![]) } else { self.store.away(&months).await } };
        let items = self.store.get_many(places.iter().chain(&also).cloned().collect());
        let (day_items, away, mut items) = futures::try_join!(try_join_all(runs), away, items)?;

        for month in away {
            self.diary.away.entry(month.staff.clone()).or_default().extend(month.times());
        }
        self.months.extend(months);

        let mut holds: BTreeMap<NaiveDate, BTreeMap<Resource, Vec<Busy>>> = BTreeMap::new();
        for item in day_items.iter().flatten() {
            let day: DayItem = item.value()?;
            self.seen.insert(ItemKey::day(day.day, &day.resource), item.seq);
            holds.entry(day.day).or_default().insert(day.resource, day.holds);
        }
        days.into_iter().for_each(|day| self.diary.learn(day, holds.remove(&day).unwrap_or_default()));
        places.into_iter().try_for_each(|place| self.learn(items.get(&place), place))?;
        Ok(also.and_then(|place| items.remove(&place)))
    }

    /// For a customer who turns out to come or go.
    pub(crate) async fn load_terms(&mut self, terms: impl Iterator<Item = String>) -> Result<(), Fault> {
        let places: BTreeSet<ItemKey> =
            terms.map(|term| Shelf::Terms.at(term)).filter(|it| !self.has_read(it)).collect();
        let items = self.store.get_many(places.clone()).await?;
        places.into_iter().try_for_each(|place| self.learn(items.get(&place), place))
    }

    fn has_read(&self, place: &ItemKey) -> bool {
        self.active_bookings.contains_key(place)
            || self.phone_records.contains_key(place)
            || self.customers.contains_key(place)
            || self.terms.contains_key(place)
    }

    fn learn(&mut self, item: Option<&Item>, place: ItemKey) -> Result<(), Fault> {
        self.seen.extend(item.map(|item| (place.clone(), item.seq)));
        match place.shelf {
            Shelf::Phones => _ = self.phone_records.insert(place, item.map(Item::stored).transpose()?),
            Shelf::Customers => _ = self.customers.insert(place, item.map(Item::value).transpose()?),
            Shelf::Terms => _ = self.terms.insert(place, item.map(Item::value).transpose()?.unwrap_or_default()),
            Shelf::WideBlocks => self.diary.wide = item.map(Item::value).transpose()?.unwrap_or_default(),
            _ => _ = self.active_bookings.insert(place, item.map(Item::value).transpose()?.unwrap_or_default()),
        }
        Ok(())
    }

    pub fn put_key(&mut self, event: ChangeKind, old: Option<&Stored<Key>>, new: &Key) -> Result<(), Fault> {
        self.put(event, Shelf::Keys.at(&new.id), old, new)
    }

    pub fn put_endpoint(
        &mut self,
        event: ChangeKind,
        old: Option<&Stored<Endpoint>>,
        new: &Endpoint,
    ) -> Result<(), Fault> {
        self.put(event, Shelf::Endpoints.at(&new.id), old, new)
    }

    pub fn put_feed(&mut self, event: ChangeKind, old: Option<&Stored<Feed>>, new: &Feed) -> Result<(), Fault> {
        self.put(event, Shelf::Feeds.at(&new.id), old, new)
    }

    pub fn put_config(&mut self, old: &Stored<StoredConfig>, new: &StoredConfig) -> Result<(), Fault> {
        self.writes.registers = old.is_new();
        self.replace_config(ChangeKind::FileApplied, old, new)
    }

    /// Every write of the business file's item goes through here, which keeps its revision item in step.
    pub(crate) fn replace_config(
        &mut self,
        event: ChangeKind,
        old: &Stored<StoredConfig>,
        new: &StoredConfig,
    ) -> Result<(), Fault> {
        let digest = Digest::of(&serde_json::to_string(new)?);
        self.write(ItemKey::file_revision(), Some(serde_json::to_string(&digest)?), None);
        self.put(event, ItemKey::config(), Some(old).filter(|old| !old.is_new()), new)
    }

    /// Unconditional: if two previews race, the loser's confirmation gets a new preview.
    pub fn put_previews(&mut self, key: &Digest, previews: &Previews) -> Result<(), Fault> {
        self.writes
            .items
            .insert(Shelf::Previews.at(key.as_str()), Write::put(previews, Some(self.now + preview::VALID_FOR))?);
        Ok(())
    }

    pub(crate) fn put<T: Serialize>(
        &mut self,
        event: ChangeKind,
        place: ItemKey,
        old: Option<&Stored<T>>,
        new: &T,
    ) -> Result<(), Fault> {
        let step = self.put_record(event, place, old, serde_json::to_string(new)?);
        self.writes.steps.push(step);
        Ok(())
    }

    pub(crate) fn put_record<T>(
        &mut self,
        event: ChangeKind,
        place: ItemKey,
        old: Option<&Stored<T>>,
        data: String,
    ) -> EntryDraft {
        let before = old.map(|old| old.revision.clone());
        let seq = before.as_ref().map_or(0, |before| before.seq);
        let change = Change { event, record: place.name(), digest: Digest::of(&data), before, booking: None };
        self.write(place, Some(data), Some(seq));
        EntryDraft { change, booking: None, request: None, phone: None }
    }

    /// It reads `more` in the same round trip as the days.
    pub(crate) async fn replace_uses(
        &mut self,
        old: Vec<ResourceUse>,
        new: Vec<ResourceUse>,
        more: Needs,
    ) -> Result<(), Fault> {
        let (old, new) = if old == new { (vec![], vec![]) } else { (old, new) };
        let days = old.iter().chain(&new).map(|used| used.busy.during.days()).collect();
        self.load(Needs { days, ..more }).await?;
        old.iter().for_each(|used| self.diary.remove(used));
        new.iter().for_each(|used| self.diary.add(used));
        for used in old.iter().chain(&new) {
            for day in used.busy.during.days().iter() {
                let holds = self.diary.on(day, &used.resource).to_vec();
                let item =
                    Some(DayItem { day, resource: used.resource.clone(), holds }).filter(|it| !it.holds.is_empty());
                self.write_derived(ItemKey::day(day, &used.resource), item)?;
            }
        }
        Ok(())
    }

    /// Makes the commit conditional on an item that was read, and is not written.
    pub(crate) fn check_unchanged(&mut self, place: ItemKey) {
        let expect = Some(self.seen.get(&place).copied().unwrap_or(0));
        self.writes.items.entry(place).or_insert(Write { expect, only_checks: true, ..Write::default() });
    }

    pub(crate) fn write_derived(&mut self, place: ItemKey, value: Option<impl Serialize>) -> Result<(), Fault> {
        let seq = self.seen.get(&place).copied().unwrap_or(0);
        self.write(place, value.map(|value| serde_json::to_string(&value)).transpose()?, Some(seq));
        Ok(())
    }

    pub(crate) fn write(&mut self, place: ItemKey, data: Option<String>, expect: Option<u64>) {
        self.writes.items.insert(place, Write { data, expect, step: self.writes.steps.len(), ..Write::default() });
    }
}
