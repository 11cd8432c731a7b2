//! Who can do a visit that starts at a given moment: one person where possible, and otherwise several in turn.

use std::collections::{BTreeMap, BTreeSet};

use chrono::{NaiveDate, TimeDelta};

use crate::base::id::{RoomId, StaffId};
use crate::base::time::{Dates, Instant, Interval, minutes};
use crate::booking::diary::Resource;
use crate::booking::plan::hands_on;
use crate::business::Staff;
use crate::business::class::SessionKey;
use crate::business::hours::Opening;
use crate::business::rota::Rota;
use crate::scheduling::availability::Availability;
use crate::scheduling::occupancy::{Occupancy, Surroundings};
use crate::scheduling::query::{Leg, Offer, SlotQuery};

/// When someone may be given work. Clean-up may run past the end of a shift, or into blocked time.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Duty {
    OnShift,
    OnShiftEvenIfBlocked,
    /// At any time if they were asked for by name, and otherwise unless they are off or blocked.
    AtWorkOrNamed,
}

/// What is asked of those who do a visit.
#[derive(Clone, Copy)]
pub(crate) struct Demands {
    pub duty: Duty,
    /// That they, the rooms and a seat are free.
    pub free: bool,
    /// When the stretch closes or the customer is due elsewhere.
    pub ends_by: Instant,
}

pub(crate) struct Worker<'a> {
    pub staff: &'a Staff,
    /// Their terms for each leg that they may do.
    offers: Vec<Option<&'a Offer<'a>>>,
    rota: Rota<'a>,
    time: Occupancy<'a>,
}

impl Worker<'_> {
    fn is_on(&self, duty: Duty, leg: &Leg, during: Interval) -> bool {
        match duty {
            Duty::OnShift => self.rota.covers(during) && !self.time.is_blocked(during),
            Duty::OnShiftEvenIfBlocked => self.rota.covers(during),
            Duty::AtWorkOrNamed => {
                leg.is_named || (self.rota.check_at_work(during).is_ok() && !self.time.is_blocked(during))
            }
        }
    }
}

/// Everyone and everything that one query could use on one date.
pub(crate) struct Crew<'a> {
    legs: &'a [Leg<'a>],
    /// In the order of the business file, until [`Self::rank`].
    pub workers: Vec<Worker<'a>>,
    rooms: BTreeMap<&'a RoomId, Occupancy<'a>>,
}

/// A leg and its start, from which no way through the rest has been found.
pub(crate) type DeadEnds = BTreeSet<(usize, Instant)>;

impl<'a> Crew<'a> {
    pub fn new(given: Availability<'a>, query: &'a SlotQuery<'a>, date: NaiveDate, openings: &[Opening]) -> Self {
        let (business, legs) = (given.business, query.legs());
        let around = Surroundings::of(given, date, query.own.as_ref());

        let mut offers = BTreeMap::<_, Vec<_>>::new();
        for (n, offer) in legs.iter().enumerate().flat_map(|(n, leg)| leg.offers.iter().map(move |offer| (n, offer))) {
            offers.entry(&offer.staff.id).or_insert_with(|| vec![None; legs.len()])[n] = Some(offer);
        }
        let workers = business.staff.iter().filter_map(|staff| {
            let offers = offers.remove(&staff.id)?;
            let time = around.occupancy(&Resource::Staff(staff.id.clone()));
            Some(Worker { staff, offers, rota: business.rota(staff, date, openings), time })
        });
        let needed = business.rooms.iter().filter(|room| legs.iter().any(|leg| leg.service.needs.contains(&room.id)));
        let rooms = needed.map(|room| (&room.id, around.occupancy(&Resource::Room(room.id.clone()))));
        Self { legs, workers: workers.collect(), rooms: rooms.collect() }
    }

    /// Puts first whoever already teaches this class then, or is `usual`. Next comes whoever offers the fewest services,
    /// which keeps those with rarer skills free, and then the least busy.
    pub fn rank(&mut self, given: Availability, date: NaiveDate, start: Instant, usual: Option<&StaffId>) {
        let (span, service) = (given.business.zone.span(Dates::single(date)), &self.legs[0].service.id);
        self.workers.sort_by_cached_key(|Worker { staff, time, .. }| {
            let teaches = time.seats_taken(&SessionKey::new(service, &staff.id, start)) > 0;
            let booked = given.diary.booked_time(&Resource::Staff(staff.id.clone()), span);
            (!teaches, usual != Some(&staff.id), staff.services.len(), booked)
        });
    }

    /// `None` unless the query is for a class.
    pub fn seats_left(&self, worker: &Worker, start: Instant) -> Option<u32> {
        let service = self.legs[0].service;
        let seats = service.class.as_ref()?.seats;
        Some(seats.saturating_sub(worker.time.seats_taken(&SessionKey::new(&service.id, &worker.staff.id, start))))
    }

    /// A quick test, which spares trying every way of sharing a visit with someone who is busy in its first minute.
    pub fn may_begin(&self, worker: &Worker, start: Instant, demands: Demands) -> bool {
        self.legs.len() == 1 || !demands.free || worker.time.has_room(Interval::lasting(start, minutes(1)), None)
    }

    /// Whether `worker` can do the whole visit.
    pub fn can_do_alone(&self, worker: &Worker<'a>, start: Instant, demands: Demands) -> bool {
        self.run_end(worker, 0..self.legs.len(), start, demands).is_some()
    }

    /// An offer for each leg, with `lead` going first and as far as they can.
    pub fn led_by(
        &self,
        lead: &Worker<'a>,
        start: Instant,
        demands: Demands,
        dead_ends: &mut DeadEnds,
    ) -> Option<Vec<&'a Offer<'a>>> {
        (1..=self.legs.len()).rev().find_map(|until| self.going_on(lead, 0..until, start, demands, dead_ends))
    }

    /// `worker` does the legs `run`, and others do the rest.
    fn going_on(
        &self,
        worker: &Worker<'a>,
        run: std::ops::Range<usize>,
        start: Instant,
        demands: Demands,
        dead_ends: &mut DeadEnds,
    ) -> Option<Vec<&'a Offer<'a>>> {
        let (next, end) = (run.end, self.run_end(worker, run.clone(), start, demands)?);
        let own = worker.offers[run].iter().flatten().copied();
        if next == self.legs.len() {
            return Some(own.collect());
        }
        if dead_ends.contains(&(next, end)) {
            return None;
        }
        let others = || self.workers.iter().filter(|other| other.staff.id != worker.staff.id);
        let mut runs =
            (next + 1..=self.legs.len()).rev().flat_map(|until| others().map(move |other| (other, next..until)));
        let rest = runs.find_map(|(other, run)| self.going_on(other, run, end, demands, dead_ends));
        // It is a dead end for everyone unless this worker, who was left out, could have taken over from another.
        let could_go_on =
            (next + 1..=self.legs.len()).any(|until| self.run_end(worker, next..until, end, demands).is_some());
        if rest.is_none() && !could_go_on {
            dead_ends.insert((next, end));
        }
        rest.map(|rest| own.chain(rest).collect())
    }

    /// When `worker` would finish the legs `run`, if they can do them from `start` and then clean up.
    fn run_end(
        &self,
        worker: &Worker,
        run: std::ops::Range<usize>,
        mut start: Instant,
        demands: Demands,
    ) -> Option<Instant> {
        let (last, mut longest_cleanup) = (run.end - 1, TimeDelta::zero());
        for n in run {
            let (leg, offer) = (&self.legs[n], worker.offers[n]?);
            let during = Interval::lasting(start, offer.length);
            longest_cleanup = longest_cleanup.max(leg.cleanup);
            let cleanup = if n == last { longest_cleanup } else { TimeDelta::zero() };
            let suits = during.end <= demands.ends_by
                && worker.is_on(demands.duty, leg, during)
                && (!demands.free || self.is_free(worker, leg, offer, during, cleanup));
            start = suits.then_some(during.end)?;
        }
        Some(start)
    }

    fn is_free(&self, worker: &Worker, leg: &Leg, offer: &Offer, during: Interval, cleanup: TimeDelta) -> bool {
        let service = leg.service;
        let session = service.class.as_ref().map(|_| SessionKey::new(&service.id, &worker.staff.id, during.start));
        let has_room =
            |room: &Occupancy| room.has_room(Interval { end: during.end + leg.cleanup, ..during }, session.as_ref());
        hands_on(during, leg.gap(offer), cleanup).all(|busy| worker.time.has_room(busy, session.as_ref()))
            && service.needs.iter().all(|room| self.rooms.get(room).is_some_and(has_room))
            && self.seats_left(worker, during.start) != Some(0)
    }
}
