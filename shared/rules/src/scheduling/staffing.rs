//! Who can do a visit: one staff member where possible, and otherwise several in turn.
//!
//! The search works from the last service back to the first, for all the starts of a stretch at once, using sets of
//! [`Minutes`]. Its cost grows with the number of staff and the square of the number of services, whatever the diary
//! holds.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::rc::Rc;

use chrono::{NaiveDate, TimeDelta};

use crate::base::id::{RoomId, StaffId};
use crate::base::time::{Dates, Instant, Interval, minutes};
use crate::booking::hold::Resource;
use crate::booking::plan::hands_on;
use crate::business::class::SessionKey;
use crate::business::hours::Opening;
use crate::business::rota::Rota;
use crate::business::{Business, Place, Staff};
use crate::scheduling::availability::{Availability, RuleSet};
use crate::scheduling::minutes::Minutes;
use crate::scheduling::occupancy::{Occupancy, Surroundings};
use crate::scheduling::query::{Leg, Offer, SlotQuery};

/// When a staff member may be given work. Clean-up may always run past the end of a shift, or into blocked time.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Duty {
    /// Only within a shift, and outside blocks.
    OnShift,
    /// At any time if they were asked for by name. Otherwise, whenever they are at work and not blocked.
    AtWorkOrNamed,
}

/// What is required of the staff who do a visit.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Demands {
    pub duty: Duty,
    /// Whether the staff, the rooms and a seat must be free. With `false`, the question is only who is working.
    pub free: bool,
    /// When the visit must be over: the stretch closes then, or the customer's next booking starts.
    pub ends_by: Instant,
}

/// A staff member who may do some of the query's legs, with their shifts and holds.
pub(crate) struct Worker<'a> {
    pub staff: &'a Staff,
    /// Their index in the business file's list of staff.
    position: usize,
    /// Their offer for each leg, or `None` for a leg that they may not do.
    offers: Vec<Option<&'a Offer<'a>>>,
    rota: Rota<'a>,
    time: Occupancy<'a>,
}

/// The staff and rooms that one query could use on one date.
pub(crate) struct Crew<'a> {
    legs: &'a [Leg<'a>],
    around: Surroundings<'a>,
    /// The workers are in the order of the business file until [`Self::rank`] sorts them.
    pub workers: Vec<Worker<'a>>,
    /// Every room that a leg needs. They are as full at one place as at another, so the crews of one date share them.
    rooms: Rc<BTreeMap<&'a RoomId, Occupancy<'a>>>,
}

impl<'a> Crew<'a> {
    pub fn new(
        availability: Availability<'a>,
        query: &'a SlotQuery<'a>,
        place: Option<&'a Place>,
        date: NaiveDate,
        openings: &[Opening],
        elsewhere: Option<&Self>,
    ) -> Self {
        let business = availability.business;
        let legs = query.legs();
        let around = Surroundings::of(availability, date, query.own.as_ref()).seen_from(place.map(|place| &place.id));
        let mut offers = BTreeMap::<_, Vec<_>>::new();
        for (n, offer) in legs.iter().enumerate().flat_map(|(n, leg)| leg.offers.iter().map(move |offer| (n, offer))) {
            offers.entry(&offer.staff.id).or_insert_with(|| vec![None; legs.len()])[n] = Some(offer);
        }
        let workers = business.staff.iter().enumerate().filter_map(|(position, staff)| {
            let offers = offers.remove(&staff.id)?;
            let rota = Rota::new(business, staff, place, date, openings);
            // Most people are at only one place in a day, and reading their holds for each would be most of a search.
            let may_be_here = place.is_none()
                || !rota.shifts.is_empty()
                || query.class().is_some()
                || availability.rule_set == RuleSet::Staff;
            let time = may_be_here.then(|| around.occupancy(&Resource::Staff(staff.id.clone())))?;
            Some(Worker { staff, position, offers, rota, time })
        });
        let read_rooms = || {
            let needed: BTreeSet<&RoomId> = legs.iter().flat_map(|leg| &leg.service.needs).collect();
            Rc::new(needed.into_iter().map(|id| (id, around.occupancy(&Resource::Room(id.clone())))).collect())
        };
        let rooms = elsewhere.map_or_else(read_rooms, |crew| crew.rooms.clone());
        Self { legs, workers: workers.collect(), rooms, around }
    }

    /// Sorts the workers, best first. Whoever already has pupils in this class then comes first, and then the `usual`
    /// person. Next is whoever offers the fewest services, which keeps those with rarer skills free, and then the least
    /// busy.
    pub fn rank(&mut self, availability: Availability, date: NaiveDate, start: Instant, usual: Option<&StaffId>) {
        let span = availability.business.zone.span(Dates::single(date));
        let service = self.legs[0].service;
        self.workers.sort_by_cached_key(|Worker { staff, .. }| {
            let teaches =
                service.class.is_some() && self.around.seats_taken(&SessionKey::new(&service.id, &staff.id, start)) > 0;
            let booked = availability.diary.booked_time(&Resource::Staff(staff.id.clone()), span);
            (!teaches, usual != Some(&staff.id), staff.services.len(), booked)
        });
    }

    pub fn put_on_shift(&mut self, staff: &StaffId, during: Interval) {
        if let Some(worker) = self.workers.iter_mut().find(|worker| worker.staff.id == *staff) {
            worker.rota.shifts.push(during);
        }
    }

    /// The free seats in `teacher`'s session at `start`. Returns `None` unless the query is for a class.
    pub fn seats_left(&self, teacher: &Staff, start: Instant) -> Option<u32> {
        let seats = self.legs[0].service.class.as_ref()?.seats;
        Some(seats.saturating_sub(self.around.seats_taken(&self.session(teacher, start)?)))
    }

    fn session(&self, teacher: &Staff, start: Instant) -> Option<SessionKey> {
        let service = self.legs[0].service;
        service.class.as_ref().map(|_| self.around.as_timetabled(&SessionKey::new(&service.id, &teacher.id, start)))
    }

    /// Works out every way in which the `wanted` staff can do the visit, for each start from `first` to `last`. For a
    /// class, the two are the same.
    pub fn ways(&self, [first, last]: [Instant; 2], demands: Demands, wanted: impl Fn(&Staff) -> bool) -> Ways<'_, 'a> {
        let frame = Frame { origin: first, demands };
        let workers: Vec<&Worker> = self.workers.iter().filter(|worker| wanted(worker.staff)).collect();
        let sessions: Vec<_> = workers.iter().map(|worker| self.session(worker.staff, first)).collect();
        let idle = |(worker, session): (&&Worker, &Option<SessionKey>)| match self.seats_left(worker.staff, first) {
            Some(0) if demands.free => Minutes::NONE,
            _ => frame.free([&worker.time], session.as_ref()),
        };
        let idle: Vec<Minutes> = workers.iter().zip(&sessions).map(idle).collect();

        // For each leg, the range of minutes in which it could start at all.
        let mut reach = 0..(last - first).num_minutes() + 1;
        let reaches = self.legs.iter().map(|leg| {
            let lengths = || leg.offers.iter().map(|offer| offer.length.num_minutes());
            let next = reach.start + lengths().min().unwrap_or(0)..reach.end + lengths().max().unwrap_or(0);
            std::mem::replace(&mut reach, next)
        });
        let reaches: Vec<Range<i64>> = reaches.collect();

        let mut runs: Vec<Vec<Vec<Minutes>>> = vec![vec![]; self.legs.len()];
        let mut relieved = vec![Minutes::ALL; workers.len()];
        for (n, leg) in self.legs.iter().enumerate().rev() {
            let needed = || leg.service.needs.iter().filter_map(|id| self.rooms.get(id));
            let rooms = leg.service.class.is_none().then(|| frame.free(needed(), None));
            let runs_of = |(w, worker): (usize, &&Worker)| {
                let Some(offer) = worker.offers[n] else { return vec![] };
                let rooms = rooms.unwrap_or_else(|| frame.free(needed(), sessions[w].as_ref()));
                let may =
                    frame.on_duty(worker, leg, offer, reaches[n].clone()) & frame.fitting(leg, offer, idle[w], rooms);
                // Someone who goes straight on cleans up for every leg of the run at its end.
                let cleans_up = idle[w].lasting(leg.cleanup.num_minutes());
                let goes_on = runs.get(n + 1).map_or(&[][..], |next| &next[w]);
                let rests = [&relieved[w]].into_iter().chain(goes_on).zip(worker.offers[n..].iter().flatten());
                let mut length = 0;
                let run = |(rest, last): (&Minutes, &&Offer)| {
                    length += last.length.num_minutes();
                    may & rest.earlier(offer.length.num_minutes()) & cleans_up.earlier(length)
                };
                rests.map(run).collect()
            };
            let from_here: Vec<Vec<Minutes>> = workers.iter().enumerate().map(runs_of).collect();
            relieved = by_others(&from_here);
            runs[n] = from_here;
        }
        let any = runs[0].iter().flatten().fold(Minutes::NONE, |any, run| any | *run);
        Ways { origin: first, workers, runs, any }
    }
}

/// For each worker, the minutes at which some other worker can begin one of the `runs`, and so take over.
fn by_others(runs: &[Vec<Minutes>]) -> Vec<Minutes> {
    let begins: Vec<Minutes> = runs.iter().map(|own| own.iter().fold(Minutes::NONE, |any, run| any | *run)).collect();
    let count = |(one, two): (Minutes, Minutes), own: &Minutes| (one | *own, two | (one & *own));
    let (one, two) = begins.iter().fold((Minutes::NONE, Minutes::NONE), count);
    begins.iter().map(|own| two | (one & !*own)).collect()
}

/// Converts instants to minutes after `origin`, and builds sets of minutes under the same `demands`.
#[derive(Clone, Copy)]
struct Frame {
    origin: Instant,
    demands: Demands,
}

impl Frame {
    fn minute(self, instant: Instant) -> i64 {
        (instant.timestamp() - self.origin.timestamp()).div_euclid(60)
    }

    fn outside(self, times: impl IntoIterator<Item = Interval>) -> Minutes {
        !Minutes::of(times.into_iter().map(|it| self.minute(it.start)..self.minute(it.end)))
    }

    /// The minutes at which all of `resources` have room. If that is not demanded, every minute.
    fn free<'o>(self, resources: impl IntoIterator<Item = &'o Occupancy<'o>>, session: Option<&SessionKey>) -> Minutes {
        let resources = resources.into_iter().filter(|_| self.demands.free);
        match session {
            Some(_) => self.outside(resources.flat_map(|it| it.full(it.span, session))),
            None => self.outside(resources.flat_map(Occupancy::full_times).copied()),
        }
    }

    /// The starts at which the worker is `idle` whenever the leg needs them, and its `rooms` are free throughout.
    fn fitting(self, leg: &Leg, offer: &Offer, idle: Minutes, rooms: Minutes) -> Minutes {
        let parts = hands_on(Interval::lasting(self.origin, offer.length), leg.gap(offer), minutes(0));
        let has_rooms =
            if rooms == Minutes::ALL { rooms } else { rooms.lasting((offer.length + leg.cleanup).num_minutes()) };
        parts.fold(has_rooms, |starts, it| {
            starts & idle.lasting(it.length().num_minutes()).earlier(self.minute(it.start))
        })
    }

    /// Those of `starts` at which `worker` may be given the leg, and would finish in time.
    fn on_duty(self, worker: &Worker, leg: &Leg, offer: &Offer, starts: Range<i64>) -> Minutes {
        let length = offer.length.num_minutes();
        let until = |end: Instant| starts.end.min(self.minute(end.min(self.demands.ends_by)) - length + 1);
        let in_time = starts.start..until(Instant::MAX_UTC);
        let at_work = match self.demands.duty {
            Duty::AtWorkOrNamed if leg.is_named => return Minutes::of([in_time]),
            Duty::AtWorkOrNamed => {
                let during = |start: i64| Interval::lasting(self.origin + minutes(start as u32), offer.length);
                Minutes::of(
                    in_time.filter(|start| worker.rota.check_at_work(during(*start)).is_ok()).map(|it| it..it + 1),
                )
            }
            Duty::OnShift => {
                Minutes::of(worker.rota.shifts.iter().map(|shift| self.minute(shift.start)..until(shift.end)))
            }
        };
        let blocked = worker.time.blocks.iter().map(|it| self.minute(it.start) - length + 1..self.minute(it.end));
        at_work & !Minutes::of(blocked)
    }
}

/// Every way of doing a visit, for a range of starts.
pub(crate) struct Ways<'c, 'a> {
    origin: Instant,
    workers: Vec<&'c Worker<'a>>,
    /// `runs[leg][worker][n]` is the set of minutes at which that worker can start that leg and do `n` more in a row,
    /// with others able to do the rest.
    runs: Vec<Vec<Vec<Minutes>>>,
    /// The starts at which the visit can be done at all.
    any: Minutes,
}

impl<'a> Ways<'_, 'a> {
    pub fn are_any(&self) -> bool {
        self.any != Minutes::NONE
    }

    /// The staff who can begin the visit at `start`, best first. If any of them can do all of it, only those are
    /// returned.
    pub fn leads(&self, start: Instant) -> Vec<Lead> {
        let minute = (start - self.origin).num_minutes();
        let lead = |w: usize| {
            let legs = 1 + self.runs[0][w].iter().rposition(|run| run.has(minute)).unwrap_or(0);
            let length = self.workers[w].offers[..legs].iter().flatten().map(|offer| offer.length).sum();
            Lead { position: self.workers[w].position, legs, length }
        };
        self.leading(start).into_iter().map(lead).collect()
    }

    /// For each of the [leads](Self::leads), the offer that does each leg. Each worker does as many legs in a row as
    /// they can.
    pub fn offers(&self, start: Instant) -> impl Iterator<Item = Vec<&'a Offer<'a>>> {
        self.leading(start).into_iter().map(move |lead| {
            let mut offers = vec![];
            let mut minute = (start - self.origin).num_minutes();
            let mut last = None;
            while let Some(runs) = self.runs.get(offers.len()) {
                let able = (0..runs.len()).filter(|w| last.map_or(*w == lead, |last| *w != last));
                let longest = able.filter_map(|w| Some((w, runs[w].iter().rposition(|run| run.has(minute))?)));
                let Some((w, further)) = longest.rev().max_by_key(|(_, further)| *further) else { break };
                for offer in self.workers[w].offers[offers.len()..][..=further].iter().flatten() {
                    minute += offer.length.num_minutes();
                    offers.push(*offer);
                }
                last = Some(w);
            }
            offers
        })
    }

    fn leading(&self, start: Instant) -> Vec<usize> {
        let minute = (start - self.origin).num_minutes();
        let runs = &self.runs[0];
        if !self.any.has(minute) {
            return vec![];
        }
        let able: Vec<usize> = (0..runs.len()).filter(|w| runs[*w].iter().any(|run| run.has(minute))).collect();
        let does_all = |w: &usize| runs[*w].get(self.runs.len() - 1).is_some_and(|run| run.has(minute));
        if able.iter().any(does_all) { able.into_iter().filter(does_all).collect() } else { able }
    }
}

/// A staff member who can begin a visit.
#[derive(Clone, Copy, Debug)]
pub struct Lead {
    /// Their index in the business file's list of staff.
    pub(super) position: usize,
    /// How many of the services they would do. `length` is how long those take them.
    pub(super) legs: usize,
    pub(super) length: TimeDelta,
}

impl Lead {
    pub fn staff(self, business: &Business) -> &Staff {
        &business.staff[self.position]
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::fixture::{MON, Salon};
    use crate::scheduling::availability::RuleSet;

    #[test]
    fn with_no_one_named_whoever_offers_the_fewest_services_is_chosen() {
        let mut salon = Salon::usual();
        salon.book("cut by bia", "12:00");
        assert_eq!(salon.ask("cut", "09:00"), "bia 09:00-10:00");
    }

    #[test]
    fn between_equals_the_least_busy_is_chosen() {
        for (busy, expected) in [("cut by ana", "bia 09:00-10:00"), ("cut by bia", "ana 09:00-10:00")] {
            let mut salon = Salon::with(json!({"staff.0.services": ["cut", "facial"]}));
            salon.book(busy, "12:00");
            assert_eq!(salon.ask("cut", "09:00"), expected, "after a {busy}");
        }
    }

    #[test]
    fn one_person_does_the_whole_visit_where_possible() {
        assert_eq!(Salon::usual().ask("cut+trim", "09:00"), "ana 09:00-10:00, ana 10:00-10:30");
    }

    #[test]
    fn a_visit_is_shared_if_no_one_is_free_for_all_of_it() {
        for (ana_busy_at, expected) in [("09:00", "bia 09:00-10:00, ana 10:00-10:30"), ("10:00", "slot_taken")] {
            let mut salon = Salon::usual();
            salon.book("cut by ana", ana_busy_at);
            assert_eq!(salon.ask("cut+trim", "09:00"), expected, "with Ana busy at {ana_busy_at}");
        }
    }

    #[test]
    fn a_named_person_does_the_first_service_and_as_many_more_as_they_can() {
        let plan = Salon::usual().ask("cut+facial+trim by bia", "09:00");
        assert_eq!(plan, "bia 09:00-10:00, bia 10:00-11:00, ana 11:00-11:30");
    }

    #[test]
    fn someone_who_goes_straight_on_cleans_up_once_at_the_end() {
        let mut salon = Salon::with(json!({"services.0.cleanup_minutes": 30}));
        salon.book("trim", "11:30");
        // The cut, the trim and the clean-up take two hours, and must be over by 11:30.
        assert_eq!(salon.list("cut+trim by ana", MON), "09:00 09:30");
    }

    #[test]
    fn a_booking_fits_inside_anothers_processing_gap() {
        let mut salon = Salon::usual();
        salon.book("colour", "09:00");
        assert_eq!(salon.list("cut by ana", MON), "09:30 11:00 11:30 12:00");
    }

    #[test]
    fn a_processing_gap_fits_around_another_booking() {
        let mut salon = Salon::usual();
        salon.book("cut by ana", "10:00");
        assert_eq!(salon.list("colour", MON), "09:30 11:00");
    }

    #[test]
    fn each_person_takes_their_own_length() {
        let salon = Salon::with(json!({"staff.1.overrides": {"cut": {"minutes": 90}}}));
        assert_eq!(salon.ask("cut", "11:30"), "bia 11:30-13:00");
        assert_eq!(salon.ask("cut", "12:00"), "ana 12:00-13:00");
    }

    #[test]
    fn staff_work_only_where_their_hours_meet_the_businesss() {
        let salon = Salon::with(json!({"staff.1.hours": {"mon": ["07:00-10:30"]}}));
        assert_eq!(salon.list("cut by bia", MON), "09:00 09:30");
    }

    #[test]
    fn a_block_keeps_out_the_service_but_not_its_clean_up() {
        let mut salon = Salon::with(json!({"services.0.cleanup_minutes": 30}));
        salon.block("bia", "10:00", "11:30");
        assert_eq!(salon.list("cut by bia", MON), "09:00 11:30 12:00");
    }

    #[test]
    fn staff_can_book_someone_who_is_off_only_by_name() {
        let mut salon = Salon::with(json!({"staff.0.time_off": [MON]}));
        salon.rule_set = RuleSet::Staff;
        assert_eq!(salon.ask("trim", "09:00"), "staff_off");
        assert_eq!(salon.ask("trim by ana", "09:00"), "ana 09:00-09:30");
    }
}
