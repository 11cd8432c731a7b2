//! One attempt at a call: what it has read, and what it means to write on condition that none of that has changed.

use std::collections::{BTreeMap, BTreeSet};

use chrono::{NaiveDate, TimeDelta};
use futures::future::try_join_all;
use serde::{Deserialize, Serialize};
use slotkeeper_rules::access::Key;
use slotkeeper_rules::audit::{Change, Digest, Event, Facts};
use slotkeeper_rules::block::Block;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::customer::Visits;
use slotkeeper_rules::diary::{Claim, Diary, Hold, Resource};
use slotkeeper_rules::endpoint::Endpoint;
use slotkeeper_rules::feed::Feed;
use slotkeeper_rules::id::{BookingId, RequestId};
use slotkeeper_rules::phone::Phone;
use slotkeeper_rules::preview::{self, Previews};
use slotkeeper_rules::time::{Dates, Instant};

use crate::item::{Place, Shelf, Stored, past};
use crate::{Books, Fault, Note, Setup};

/// DynamoDB's limit on a transaction, less two receipts and the check of the business file.
const MOST_ACTIONS: usize = 100 - 3;

/// One resource's holds on one UTC day.
#[derive(Serialize, Deserialize)]
pub(crate) struct DayItem {
    pub day: NaiveDate,
    pub resource: Resource,
    pub holds: Vec<Hold>,
}

/// What to read before deciding. It is all read at once.
#[derive(Debug, Default)]
pub struct Needs {
    /// UTC days.
    pub days: Vec<Dates>,
    pub phones: Vec<Phone>,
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
pub(crate) struct Step {
    pub change: Change,
    pub booking: Option<BookingId>,
    pub request: Option<RequestId>,
    pub phone: Option<String>,
}

/// All that one transaction writes, but for its log entries and receipt.
#[derive(Clone, Debug, Default)]
pub struct Writes {
    pub(crate) items: BTreeMap<Place, Write>,
    pub(crate) steps: Vec<Step>,
    pub(crate) registers: bool,
}

impl Writes {
    pub fn changes_anything(&self) -> bool {
        !self.steps.is_empty()
    }

    pub fn booking(&self) -> Option<&BookingId> {
        self.steps.first()?.booking.as_ref()
    }
}

#[derive(Debug)]
pub struct Ledger<'a> {
    pub books: Books<'a>,
    now: Instant,
    diary: Diary,
    visits: BTreeMap<Place, Visits>,
    /// The sequence numbers of the days and visits that were read and exist.
    seen: BTreeMap<Place, u64>,
    pub writes: Writes,
}

impl<'a> Ledger<'a> {
    pub fn new(books: Books<'a>, now: Instant) -> Self {
        Self {
            books,
            now,
            diary: Diary::default(),
            visits: BTreeMap::new(),
            seen: BTreeMap::new(),
            writes: Writes::default(),
        }
    }

    /// The days that were loaded, with this ledger's own changes.
    pub fn diary(&self) -> &Diary {
        &self.diary
    }

    /// Fails if the phone was not loaded, rather than report no bookings.
    pub fn visits(&self, phone: &Phone) -> Result<&Visits, Fault> {
        self.visits.get(&Place::visits(phone)).ok_or_else(|| Fault::lasting("a phone's visits were not loaded"))
    }

    /// Reads whatever of `needs` has not been read yet.
    pub async fn load(&mut self, needs: Needs) -> Result<(), Fault> {
        let days = needs.days.iter().flat_map(|dates| dates.iter());
        let days: BTreeSet<NaiveDate> = days.filter(|day| !self.diary.knows(*day)).collect();
        let phones = needs.phones.iter().map(Place::visits);
        let phones: BTreeSet<Place> = phones.filter(|place| !self.visits.contains_key(place)).collect();

        let runs = Dates::runs(&days).into_iter().map(|run| {
            self.books.store.query(self.books.shelf(Shelf::Days).between(run.first, past(run.last)), usize::MAX)
        });
        let (day_items, visit_items) = futures::try_join!(try_join_all(runs), self.books.get_many(phones.clone()))?;

        let mut holds: BTreeMap<NaiveDate, BTreeMap<Resource, Vec<Hold>>> = BTreeMap::new();
        for item in day_items.iter().flatten() {
            let day: DayItem = item.value()?;
            self.seen.insert(Place::day(day.day, &day.resource), item.seq);
            holds.entry(day.day).or_default().insert(day.resource, day.holds);
        }
        days.into_iter().for_each(|day| self.diary.learn(day, holds.remove(&day).unwrap_or_default()));
        for place in phones {
            let item = visit_items.get(&place);
            self.seen.extend(item.map(|item| (place.clone(), item.seq)));
            self.visits.insert(place, item.map(|item| item.value()).transpose()?.unwrap_or_default());
        }
        Ok(())
    }

    /// Stores a new booking, or a new state of one, with its copies, its holds and its phone's visits.
    pub async fn put_booking(
        &mut self,
        event: Event,
        old: Option<&Stored<Booking>>,
        new: &Booking,
    ) -> Result<(), Fault> {
        let before = old.map(|old| &old.value);
        let visit =
            |it: &Booking| it.status.is_active().then(|| (it.customer.phone.clone(), it.plan.during(), it.pool));
        let visit_changes = before.and_then(visit) != visit(new);
        let phone = before.unwrap_or(new).customer.phone.as_ref();
        let visited = phone.filter(|_| visit_changes);
        self.replace_claims(before.map(Booking::claims).unwrap_or_default(), new.claims(), visited).await?;
        if let Some(phone) = visited {
            self.note_visit(phone, new)?;
        }

        let data = serde_json::to_string(new)?;
        before.into_iter().flat_map(Place::copies).for_each(|place| self.write(place, None, None));
        Place::copies(new).into_iter().for_each(|place| self.write(place, Some(data.clone()), None));
        if let (Event::Requested, Some(request)) = (event, &new.request) {
            self.write(Shelf::Requests.at(&request.id), Some(serde_json::to_string(&new.id)?), None);
        }

        let mut step = self.put_record(event, Shelf::Bookings.at(&new.id), old, data);
        step.change.booking = Some(Facts::of(event, before, new));
        let request = new.request.as_ref().or(before.and_then(|before| before.request.as_ref()));
        let (booking, request) = (Some(new.id.clone()), request.map(|request| request.id.clone()));
        self.writes.steps.push(Step { booking, request, phone: phone.map(Phone::masked), ..step });
        Ok(())
    }

    /// As [`Self::put_booking`], unless the transaction is full. Then nothing more may be put.
    pub async fn put_booking_if_room(
        &mut self,
        event: Event,
        old: Option<&Stored<Booking>>,
        new: &Booking,
    ) -> Result<bool, Fault> {
        let so_far = self.writes.clone();
        self.put_booking(event, old, new).await?;
        let fits = self.writes.items.len() + self.writes.steps.len() <= MOST_ACTIONS;
        if !fits {
            self.writes = so_far;
        }
        Ok(fits)
    }

    /// Takes `booking` into account from here on without storing it, as a dry run does.
    pub async fn suppose(&mut self, booking: &Booking) -> Result<(), Fault> {
        let (claims, phone) =
            (booking.claims(), booking.customer.phone.as_ref().filter(|_| booking.status.is_active()));
        let days = claims.iter().map(|claim| claim.hold.during.days()).collect();
        self.load(Needs { days, phones: phone.into_iter().cloned().collect() }).await?;
        claims.iter().for_each(|claim| self.diary.add(claim));
        if let Some(visits) = phone.and_then(|phone| self.visits.get_mut(&Place::visits(phone))) {
            visits.note(booking, self.now);
        }
        Ok(())
    }

    pub async fn put_block(&mut self, event: Event, old: Option<&Stored<Block>>, new: &Block) -> Result<(), Fault> {
        self.replace_claims(old.map(|old| old.claims()).unwrap_or_default(), new.claims(), None).await?;
        self.put(event, Shelf::Blocks.at(&new.id), old, new)
    }

    pub fn put_key(&mut self, event: Event, old: Option<&Stored<Key>>, new: &Key) -> Result<(), Fault> {
        self.put(event, Shelf::Keys.at(&new.id), old, new)
    }

    pub fn put_endpoint(&mut self, event: Event, old: Option<&Stored<Endpoint>>, new: &Endpoint) -> Result<(), Fault> {
        self.put(event, Shelf::Endpoints.at(&new.id), old, new)
    }

    pub fn put_feed(&mut self, event: Event, old: Option<&Stored<Feed>>, new: &Feed) -> Result<(), Fault> {
        self.put(event, Shelf::Feeds.at(&new.id), old, new)
    }

    pub fn put_setup(&mut self, old: &Stored<Setup>, new: &Setup) -> Result<(), Fault> {
        self.writes.registers = old.is_new();
        self.put(Event::FileApplied, Place::setup(), Some(old).filter(|old| !old.is_new()), new)
    }

    /// Unconditional: if two previews race, the loser's confirmation gets a new preview.
    pub fn put_previews(&mut self, key: &Digest, previews: &Previews) -> Result<(), Fault> {
        self.writes
            .items
            .insert(Shelf::Previews.at(key.as_str()), Write::put(previews, Some(self.now + preview::VALID_FOR))?);
        Ok(())
    }

    pub fn count_public_booking(&mut self, today: NaiveDate, made: &Note<u32>) -> Result<(), Fault> {
        let write = Note { value: made.value + 1, ..*made }.write(Some(self.now + TimeDelta::days(2)))?;
        self.writes.items.insert(Shelf::Public.at(today), write);
        Ok(())
    }

    fn put<T: Serialize>(&mut self, event: Event, place: Place, old: Option<&Stored<T>>, new: &T) -> Result<(), Fault> {
        let step = self.put_record(event, place, old, serde_json::to_string(new)?);
        self.writes.steps.push(step);
        Ok(())
    }

    fn put_record<T>(&mut self, event: Event, place: Place, old: Option<&Stored<T>>, data: String) -> Step {
        let before = old.map(|old| old.revision.clone());
        let seq = before.as_ref().map_or(0, |before| before.seq);
        let change = Change { event, record: place.name(), digest: Digest::of(&data), before, booking: None };
        self.write(place, Some(data), Some(seq));
        Step { change, booking: None, request: None, phone: None }
    }

    async fn replace_claims(&mut self, old: Vec<Claim>, new: Vec<Claim>, phone: Option<&Phone>) -> Result<(), Fault> {
        let (old, new) = if old == new { (vec![], vec![]) } else { (old, new) };
        let days = old.iter().chain(&new).map(|claim| claim.hold.during.days()).collect();
        self.load(Needs { days, phones: phone.into_iter().cloned().collect() }).await?;
        old.iter().for_each(|claim| self.diary.remove(claim));
        new.iter().for_each(|claim| self.diary.add(claim));
        for claim in old.iter().chain(&new) {
            for day in claim.hold.during.days().iter() {
                let holds = self.diary.on(day, &claim.resource).to_vec();
                let item =
                    Some(DayItem { day, resource: claim.resource.clone(), holds }).filter(|it| !it.holds.is_empty());
                self.write_derived(Place::day(day, &claim.resource), item)?;
            }
        }
        Ok(())
    }

    fn note_visit(&mut self, phone: &Phone, booking: &Booking) -> Result<(), Fault> {
        let mut visits = self.visits(phone)?.clone();
        match booking.customer.phone {
            Some(_) => visits.note(booking, self.now),
            None => visits.forget(&booking.id),
        }
        self.write_derived(Place::visits(phone), Some(&visits).filter(|visits| !visits.is_empty()))?;
        self.visits.insert(Place::visits(phone), visits);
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
