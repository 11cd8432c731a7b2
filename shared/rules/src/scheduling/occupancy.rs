//! How full one resource is. Bookings count, and so do class sessions, even before anyone has booked a seat.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use chrono::{NaiveDate, NaiveTime, TimeDelta};

use crate::base::id::{BookingId, PlaceId};
use crate::base::time::{Dates, Interval};
use crate::booking::diary::Diary;
use crate::booking::hold::{Busy, BusyBy, Resource};
use crate::business::Business;
use crate::business::class::{ClassSession, SessionKey};
use crate::scheduling::availability::{Availability, reach};

/// What occupies one unit of a resource. All the seats of one class session share a single unit.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum HeldBy<'a> {
    Booking(&'a BookingId),
    Session(SessionKey),
}

/// The uses of one staff member or room around one date.
#[derive(Debug)]
pub(crate) struct Occupancy<'a> {
    /// The time that this occupancy covers.
    pub span: Interval,
    capacity: usize,
    uses: Vec<(Interval, HeldBy<'a>)>,
    /// The UTC days that were not loaded, or that have no room for another hold. No time in them is free.
    unusable_days: Vec<Interval>,
    /// For a staff member, the times that are blocked or busy in their own calendar.
    pub blocks: Vec<Interval>,
    full_times: OnceCell<Vec<Interval>>,
}

/// The holds and class sessions that can bear on a booking that starts on one date.
pub(crate) struct Surroundings<'a> {
    business: &'a Business,
    diary: &'a Diary,
    span: Interval,
    sessions: Vec<ClassSession<'a>>,
    /// The keys of `sessions`, grouped by class and start.
    timetabled: BTreeMap<String, Vec<SessionKey>>,
    /// The seats that are taken, by class and start.
    seats: OnceCell<BTreeMap<String, Vec<&'a SessionKey>>>,
    /// The booking that is being moved, whose own holds are ignored.
    own: Option<&'a BookingId>,
    /// Where the new booking would be, if travel from other places is to count.
    place: Option<PlaceId>,
}

impl<'a> Surroundings<'a> {
    pub fn of(availability: Availability<'a>, date: NaiveDate, own: Option<&'a BookingId>) -> Self {
        let Availability { business, diary, now, .. } = availability;
        let sessions = Dates::single(date).widened(2, 2).iter().flat_map(|day| diary.sessions(business, day));
        // A session that is over holds only what was really booked, so that today's timetable does not refuse history.
        let sessions: Vec<_> = sessions.filter(|session| session.with_cleanup().end > now).collect();
        let mut timetabled = BTreeMap::<_, Vec<_>>::new();
        for key in sessions.iter().map(ClassSession::key) {
            timetabled.entry(key.class_and_start()).or_default().push(key);
        }
        let span = reach(business, Dates::single(date));
        Self { business, diary, span, sessions, timetabled, seats: OnceCell::new(), own, place: None }
    }

    /// For a booking at `place`. Whatever a staff member has at another place then keeps them busy for the journey too.
    pub fn seen_from(self, place: Option<&PlaceId>) -> Self {
        Self { place: place.filter(|_| !self.business.travel().is_zero()).cloned(), ..self }
    }

    /// The time `during` which `resource` is at `place`, with any journey to and from there.
    fn with_travel(&self, resource: &Resource, during: Interval, place: Option<&PlaceId>) -> Interval {
        let (Resource::Staff(staff), Some(here)) = (resource, &self.place) else { return during };
        let there = place.or_else(|| Some(&self.business.place_of_an_earlier_booking(staff, during)?.id));
        if there.is_some_and(|there| there != here) { during.widened(self.business.travel()) } else { during }
    }

    /// The timetable's key for `session`. A seat that was sold under another teacher belongs to the session that the
    /// timetable now has at that time.
    pub fn as_timetabled(&self, session: &SessionKey) -> SessionKey {
        let listed = self.timetabled.get(&session.class_and_start()).filter(|listed| !listed.contains(session));
        listed.and_then(|listed| listed.first()).unwrap_or(session).clone()
    }

    /// How many seats of `session` are booked, including those that were sold under a teacher who no longer has it.
    pub fn seats_taken(&self, session: &SessionKey) -> u32 {
        let seats = self.seats.get_or_init(|| {
            let mut seats = BTreeMap::<_, Vec<_>>::new();
            let others = self
                .diary
                .of_staff(self.span)
                .filter(|busy| matches!(busy.by, BusyBy::Booking(_)) && !busy.is_by(self.own));
            for key in others.filter_map(|busy| busy.session.as_ref()) {
                seats.entry(key.class_and_start()).or_default().push(key);
            }
            seats
        });
        let meeting = session.class_and_start();
        let session = self.as_timetabled(session);
        let listed = self.timetabled.get(&meeting);
        let is_in_it = |seat: &&&SessionKey| ***seat == session || listed.is_some_and(|listed| !listed.contains(seat));
        seats.get(&meeting).into_iter().flatten().filter(is_in_it).count() as u32
    }

    pub fn occupancy(&self, resource: &Resource) -> Occupancy<'a> {
        let Self { business, diary, span, own, .. } = *self;
        let capacity = match resource {
            Resource::Staff(_) => 1,
            Resource::Room(id) => business.rooms.iter().find(|room| room.id == *id).map_or(1, |room| room.count),
        };
        let unusable_days =
            span.days().iter().filter(|day| !diary.knows(*day) || diary.is_crowded(*day, resource, own));
        let unusable_days =
            unusable_days.map(|day| Interval::lasting(day.and_time(NaiveTime::MIN).and_utc(), TimeDelta::days(1)));
        let mut occupancy = Occupancy {
            span,
            capacity: capacity as usize,
            unusable_days: unusable_days.collect(),
            uses: vec![],
            blocks: vec![],
            full_times: OnceCell::new(),
        };
        let held = |busy: &Busy| self.with_travel(resource, busy.during, busy.place.as_ref());
        for busy in diary.during(resource, span).into_iter().filter(|busy| !busy.is_by(own)) {
            match (&busy.by, &busy.session) {
                (BusyBy::Block(_) | BusyBy::Class(_), _) => {}
                (BusyBy::Booking(id), None) => occupancy.uses.push((held(busy), HeldBy::Booking(id))),
                (_, Some(session)) => occupancy.uses.push((held(busy), HeldBy::Session(self.as_timetabled(session)))),
            }
        }
        if let Resource::Staff(id) = resource {
            let blocks = diary.blocks(business, id, span).into_iter().map(|(_, time)| time);
            occupancy.blocks = blocks.chain(diary.away(id, span)).collect();
        }
        let reserving = self.sessions.iter().filter(|session| match resource {
            Resource::Staff(id) => session.teacher.id == *id,
            Resource::Room(id) => session.service.needs.contains(id),
        });
        let reserved = |it: &ClassSession| self.with_travel(resource, it.with_cleanup(), it.place_id());
        occupancy.uses.extend(reserving.map(|session| (reserved(session), HeldBy::Session(session.key()))));
        occupancy
    }
}

impl<'a> Occupancy<'a> {
    /// The times at which the resource has no room for that many more `occupants` at once.
    pub fn short_of(mut self, occupants: usize) -> Vec<Interval> {
        self.capacity = (self.capacity + 1).saturating_sub(occupants);
        if self.capacity == 0 { vec![self.span] } else { self.full(self.span, None) }
    }

    /// As [`Self::full`] for the whole span and no session. It is worked out once.
    pub fn full_times(&self) -> &[Interval] {
        self.full_times.get_or_init(|| self.full(self.span, None))
    }

    /// Whatever uses the resource at some point of `during`, apart from `session`.
    pub fn others(
        &self,
        during: Interval,
        session: Option<&SessionKey>,
    ) -> impl Iterator<Item = &(Interval, HeldBy<'a>)> {
        let is_other = move |occupant: &HeldBy| !matches!(occupant, HeldBy::Session(key) if Some(key) == session);
        self.uses.iter().filter(move |(busy, occupant)| busy.overlaps(during) && is_other(occupant))
    }

    /// The times that overlap `during` at which every unit of the resource is in use. A seat in `session` shares that
    /// session's unit, so the session itself does not count.
    pub fn full(&self, during: Interval, session: Option<&SessionKey>) -> Vec<Interval> {
        let mut full = self.unusable_days.clone();
        let others = self.others(during, session);
        if self.capacity == 1 {
            full.extend(others.map(|(busy, _)| *busy));
        } else {
            let mut turns: Vec<_> =
                others.flat_map(|(busy, occupant)| [(busy.start, 1, occupant), (busy.end, -1, occupant)]).collect();
            turns.sort_unstable_by_key(|(at, ..)| *at);
            // One booking may hold a room twice over, as when one service's clean-up runs into the next. It still takes
            // one unit.
            let (mut holds, mut occupants) = (BTreeMap::<&HeldBy, i32>::new(), 0);
            for (&(start, change, occupant), &(end, ..)) in turns.iter().zip(turns.iter().skip(1)) {
                let held = holds.entry(occupant).or_default();
                occupants = occupants + usize::from(*held + change > 0) - usize::from(*held > 0);
                *held += change;
                full.extend((occupants >= self.capacity && start < end).then_some(Interval { start, end }));
            }
        }
        full.retain(|it| it.overlaps(during));
        full
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::base::refusal::Refusal;
    use crate::fixture::{MON, Salon, between, date, yoga};

    #[test]
    fn bookings_may_touch_but_not_overlap() {
        let mut salon = Salon::usual();
        salon.book("cut by ana", "10:00");
        assert_eq!(salon.list("cut by ana", MON), "09:00 11:00 11:30 12:00");
    }

    #[test]
    fn a_room_takes_as_many_bookings_at_once_as_its_count() {
        for (count, expected) in [(1, "09:00 11:00 11:30 12:00"), (2, "09:00 09:30 10:00 10:30 11:00 11:30 12:00")] {
            let mut salon = Salon::with(json!({"resources.0.count": count}));
            salon.book("facial by ana", "10:00");
            assert_eq!(salon.list("facial by bia", MON), expected, "with {count}");
        }
    }

    #[test]
    fn several_rooms_are_full_only_while_all_are_in_use() {
        let mut salon = Salon::with(json!({"resources.0.count": 2}));
        salon.book("facial by ana", "09:00");
        salon.book("facial by bia", "09:30");
        salon.book("facial by ana", "10:30");
        let room = Resource::Room(salon.business.rooms[0].id.clone());
        let occupancy = Surroundings::of(salon.availability(), date(MON), None).occupancy(&room);
        assert_eq!(occupancy.full(between("09:00", "13:00"), None), [between("09:30", "10:00")]);
    }

    #[test]
    fn a_room_is_held_through_a_processing_gap_and_clean_up() {
        let mut salon = Salon::with(json!({"services.2.needs": ["room"], "services.2.cleanup_minutes": 30}));
        salon.book("colour", "09:00");
        assert_eq!(salon.list("facial by bia", MON), "11:30 12:00");
    }

    #[test]
    fn a_session_holds_its_teacher_and_room_before_anyone_books() {
        let salon = Salon::with(yoga());
        assert_eq!(salon.list("cut by ana", MON), "09:00 11:00 11:30 12:00");
        assert_eq!(salon.list("facial by bia", MON), "09:00 11:00 11:30 12:00");
    }

    #[test]
    fn a_session_whose_teacher_is_blocked_frees_its_room() {
        let mut salon = Salon::with(yoga());
        salon.block("ana", "10:00", "11:00");
        assert_eq!(salon.ask("facial by bia", "10:00"), "bia 10:00-11:00");
    }

    #[test]
    fn seats_share_a_session_until_it_is_full() {
        let mut salon = Salon::with(yoga());
        salon.book("yoga", "10:00");
        assert_eq!(salon.ask("yoga", "10:00"), "ana 10:00-11:00");
        salon.book("yoga", "10:00");
        assert_eq!(salon.plan(&salon.query("yoga"), "10:00"), Err(Refusal::ClassFull));
    }

    #[test]
    fn seats_sold_under_another_teacher_count_toward_the_session() {
        let mut salon = Salon::with(yoga());
        salon.book("yoga", "10:00");
        salon.apply(json!({"services.4.sessions.0.staff": "bia"}));
        salon.book("yoga", "10:00");
        assert_eq!(salon.plan(&salon.query("yoga"), "10:00"), Err(Refusal::ClassFull));
    }

    #[test]
    fn a_day_that_was_not_loaded_has_no_free_time() {
        let mut salon = Salon::usual();
        salon.diary = Diary::default();
        assert_eq!(salon.list("cut", MON), "");
    }
}
