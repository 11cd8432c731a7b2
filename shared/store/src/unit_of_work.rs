//! One attempt at a call: what it has read, and what it means to write on condition that none of that has changed.

use std::collections::{BTreeMap, BTreeSet};

use chrono::NaiveDate;
use futures::future::try_join_all;
use serde::{Deserialize, Serialize};
use slotkeeper_rules::access::feed::Feed;
use slotkeeper_rules::access::key::Key;
use slotkeeper_rules::audit::{Change, ChangeKind, Facts};
use slotkeeper_rules::base::digest::Digest;
use slotkeeper_rules::base::id::{BookingId, RequestId};
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::base::time::{Dates, Instant};
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::block::Block;
use slotkeeper_rules::booking::diary::{Busy, Diary, Resource, ResourceUse};
use slotkeeper_rules::customer::limits::ActiveBookings;
use slotkeeper_rules::events::endpoint::Endpoint;
use slotkeeper_rules::lifecycle::Transition;
use slotkeeper_rules::scheduling::preview::{self, Previews};

use crate::item::{Place, Stored, past, sortable};
use crate::shelf::Shelf;
use crate::{BusinessStore, Fault, StoredConfig};

/// DynamoDB's limit on a transaction, less two receipts and the check of the business file.
const MOST_ACTIONS: usize = 100 - 3;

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
    /// UTC days.
    pub days: Vec<Dates>,
    pub phones: Vec<Phone>,
    /// Days that only a write would need. They are read if that adds no round trip.
    pub days_to_write: Vec<Dates>,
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
    pub(crate) items: BTreeMap<Place, Write>,
    pub(crate) steps: Vec<EntryDraft>,
    pub(crate) registers: bool,
    pub(crate) outlast_a_refusal: bool,
}

impl Writes {
    pub fn changes_anything(&self) -> bool {
        !self.steps.is_empty()
    }

    /// What is written even though the call is refused.
    pub fn despite_a_refusal(self) -> Self {
        if self.outlast_a_refusal { self } else { Self::default() }
    }

    pub fn booking(&self) -> Option<&BookingId> {
        self.steps.first()?.booking.as_ref()
    }
}

#[derive(Debug)]
pub struct UnitOfWork<'a> {
    pub store: BusinessStore<'a>,
    pub(crate) now: Instant,
    diary: Diary,
    active_bookings: BTreeMap<Place, ActiveBookings>,
    /// The sequence numbers of the days and phones that were read and exist.
    seen: BTreeMap<Place, u64>,
    pub writes: Writes,
}

impl<'a> UnitOfWork<'a> {
    pub fn new(store: BusinessStore<'a>, now: Instant) -> Self {
        Self {
            store,
            now,
            diary: Diary::default(),
            active_bookings: BTreeMap::new(),
            seen: BTreeMap::new(),
            writes: Writes::default(),
        }
    }

    /// The days that were loaded, with the changes made here.
    pub fn diary(&self) -> &Diary {
        &self.diary
    }

    /// Fails if the phone was not loaded, rather than report no bookings.
    pub fn active_bookings(&self, phone: &Phone) -> Result<&ActiveBookings, Fault> {
        self.active_bookings
            .get(&Place::active_bookings(phone))
            .ok_or_else(|| Fault::lasting("a phone's active bookings were not loaded"))
    }

    /// Reads whatever of `needs` has not been read yet.
    pub async fn load(&mut self, needs: Needs) -> Result<(), Fault> {
        let unread = |days: &[Dates]| -> BTreeSet<NaiveDate> {
            days.iter().flat_map(|dates| dates.iter()).filter(|day| !self.diary.knows(*day)).collect()
        };
        let mut days = unread(&needs.days);
        let phones = needs.phones.iter().map(Place::active_bookings);
        let phones: BTreeSet<Place> = phones.filter(|place| !self.active_bookings.contains_key(place)).collect();

        if !days.is_empty() || !phones.is_empty() {
            days.extend(unread(&needs.days_to_write));
        }

        let runs = Dates::runs(&days)
            .into_iter()
            .map(|run| self.store.query(self.store.shelf(Shelf::Days).between(run.first, past(run.last)), usize::MAX));
        let (day_items, phone_items) = futures::try_join!(try_join_all(runs), self.store.get_many(phones.clone()))?;

        let mut holds: BTreeMap<NaiveDate, BTreeMap<Resource, Vec<Busy>>> = BTreeMap::new();
        for item in day_items.iter().flatten() {
            let day: DayItem = item.value()?;
            self.seen.insert(Place::day(day.day, &day.resource), item.seq);
            holds.entry(day.day).or_default().insert(day.resource, day.holds);
        }
        days.into_iter().for_each(|day| self.diary.learn(day, holds.remove(&day).unwrap_or_default()));
        for place in phones {
            let item = phone_items.get(&place);
            self.seen.extend(item.map(|item| (place.clone(), item.seq)));
            self.active_bookings.insert(place, item.map(|item| item.value()).transpose()?.unwrap_or_default());
        }
        Ok(())
    }

    /// Stores a new booking, or a new state of one, with its copies, its holds and its phone's active bookings.
    pub async fn put_booking(&mut self, old: Option<&Stored<Booking>>, transition: &Transition) -> Result<(), Fault> {
        let Some(event) = transition.step().map(ChangeKind::from) else { return Ok(()) };
        let new = transition.booking();
        let before = old.map(|old| &old.value);
        let active =
            |it: &Booking| it.status.is_active().then(|| (it.customer.phone.clone(), it.plan.during(), it.counts_as()));
        let active_changes = before.and_then(active) != active(new);
        let phone = before.unwrap_or(new).customer.phone.as_ref();
        let affected = phone.filter(|_| active_changes);
        self.replace_uses(before.map(Booking::uses).unwrap_or_default(), new.uses(), affected).await?;
        if let Some(phone) = affected {
            self.note_active(phone, new)?;
        }

        let data = serde_json::to_string(new)?;
        before.into_iter().flat_map(Place::copies).for_each(|place| self.write(place, None, None));
        Place::copies(new).into_iter().for_each(|place| self.write(place, Some(data.clone()), None));
        if let (ChangeKind::Requested, Some(request)) = (event, &new.request) {
            self.write(Shelf::Requests.at(&request.id), Some(serde_json::to_string(&new.id)?), None);
        }

        if let (ChangeKind::Erased, Some(plan)) = (event, &new.imported_as) {
            let place = Shelf::Erased.at(format!("{}#{}", sortable(plan.start()), new.id));
            self.write(place, Some(serde_json::to_string(plan)?), None);
        }

        let mut step = self.put_record(event, Shelf::Bookings.at(&new.id), old, data);
        step.change.booking = Some(Facts::of(before, transition));
        let request = new.request.as_ref().or(before.and_then(|before| before.request.as_ref()));
        let (booking, request) = (Some(new.id.clone()), request.map(|request| request.id.clone()));
        self.writes.steps.push(EntryDraft { booking, request, phone: phone.map(Phone::masked), ..step });
        Ok(())
    }

    /// As [`Self::put_booking`], unless the transaction is full. Then nothing more may be put.
    #[expect(clippy::disallowed_methods)]
    pub async fn put_booking_if_room(
        &mut self,
        old: Option<&Stored<Booking>>,
        transition: &Transition,
    ) -> Result<bool, Fault> {
        let so_far = self.writes.clone();
        self.put_booking(old, transition).await?;
        let fits = self.writes.items.len() + self.writes.steps.len() <= MOST_ACTIONS;
        if !fits {
            self.writes = so_far;
        }
        Ok(fits)
    }

    /// Takes `booking` into account from here on without storing it, as a dry run does.
    pub async fn suppose(&mut self, booking: &Booking) -> Result<(), Fault> {
        let (uses, phone) = (booking.uses(), booking.customer.phone.as_ref().filter(|_| booking.status.is_active()));
        let days = uses.iter().map(|used| used.busy.during.days()).collect();
        self.load(Needs { days, phones: phone.into_iter().cloned().collect(), ..Needs::default() }).await?;
        uses.iter().for_each(|used| self.diary.add(used));
        if let Some(active_bookings) =
            phone.and_then(|phone| self.active_bookings.get_mut(&Place::active_bookings(phone)))
        {
            active_bookings.note(booking, self.now);
        }
        Ok(())
    }

    pub async fn put_block(
        &mut self,
        event: ChangeKind,
        old: Option<&Stored<Block>>,
        new: &Block,
    ) -> Result<(), Fault> {
        self.replace_uses(old.map(|old| old.uses()).unwrap_or_default(), new.uses(), None).await?;
        self.put(event, Shelf::Blocks.at(&new.id), old, new)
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
        self.put(ChangeKind::FileApplied, Place::config(), Some(old).filter(|old| !old.is_new()), new)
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
        place: Place,
        old: Option<&Stored<T>>,
        new: &T,
    ) -> Result<(), Fault> {
        let step = self.put_record(event, place, old, serde_json::to_string(new)?);
        self.writes.steps.push(step);
        Ok(())
    }

    fn put_record<T>(&mut self, event: ChangeKind, place: Place, old: Option<&Stored<T>>, data: String) -> EntryDraft {
        let before = old.map(|old| old.revision.clone());
        let seq = before.as_ref().map_or(0, |before| before.seq);
        let change = Change { event, record: place.name(), digest: Digest::of(&data), before, booking: None };
        self.write(place, Some(data), Some(seq));
        EntryDraft { change, booking: None, request: None, phone: None }
    }

    async fn replace_uses(
        &mut self,
        old: Vec<ResourceUse>,
        new: Vec<ResourceUse>,
        phone: Option<&Phone>,
    ) -> Result<(), Fault> {
        let (old, new) = if old == new { (vec![], vec![]) } else { (old, new) };
        let days = old.iter().chain(&new).map(|used| used.busy.during.days()).collect();
        self.load(Needs { days, phones: phone.into_iter().cloned().collect(), ..Needs::default() }).await?;
        old.iter().for_each(|used| self.diary.remove(used));
        new.iter().for_each(|used| self.diary.add(used));
        for used in old.iter().chain(&new) {
            for day in used.busy.during.days().iter() {
                let holds = self.diary.on(day, &used.resource).to_vec();
                let item =
                    Some(DayItem { day, resource: used.resource.clone(), holds }).filter(|it| !it.holds.is_empty());
                self.write_derived(Place::day(day, &used.resource), item)?;
            }
        }
        Ok(())
    }

    fn note_active(&mut self, phone: &Phone, booking: &Booking) -> Result<(), Fault> {
        let mut active_bookings = self.active_bookings(phone)?.clone();
        match booking.customer.phone {
            Some(_) => active_bookings.note(booking, self.now),
            None => active_bookings.forget(&booking.id),
        }
        self.write_derived(
            Place::active_bookings(phone),
            Some(&active_bookings).filter(|active_bookings| !active_bookings.is_empty()),
        )?;
        self.active_bookings.insert(Place::active_bookings(phone), active_bookings);
        Ok(())
    }

    fn write_derived(&mut self, place: Place, value: Option<impl Serialize>) -> Result<(), Fault> {
        let seq = self.seen.get(&place).copied().unwrap_or(0);
        self.write(place, value.map(|value| serde_json::to_string(&value)).transpose()?, Some(seq));
        Ok(())
    }

    fn write(&mut self, place: Place, data: Option<String>, expect: Option<u64>) {
        self.writes.items.insert(place, Write { data, expect, step: self.writes.steps.len(), ..Write::default() });
    }
}
