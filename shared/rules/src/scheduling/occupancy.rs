//! How full one resource is: what is booked, and the classes that will take it even if no one has booked yet.

use chrono::NaiveDate;

use crate::base::id::BookingId;
use crate::base::time::{Dates, Interval};
use crate::booking::diary::{BusyBy, Diary, Resource};
use crate::business::Business;
use crate::business::class::{ClassSession, SessionKey};
use crate::scheduling::availability::{Availability, reach};

/// Everyone in one session of a class is a single user.
#[derive(Debug, PartialEq)]
pub(crate) enum User<'a> {
    Booking(&'a BookingId),
    Session(SessionKey),
}

#[derive(Debug, Default)]
pub(crate) struct Occupancy<'a> {
    /// Whether the diary had been loaded. If not, nothing is taken to be free.
    is_known: bool,
    capacity: usize,
    uses: Vec<(Interval, User<'a>)>,
    seats: Vec<&'a SessionKey>,
    blocks: Vec<Interval>,
}

/// What stands around one date.
pub(crate) struct Surroundings<'a> {
    business: &'a Business,
    diary: &'a Diary,
    span: Interval,
    sessions: Vec<ClassSession<'a>>,
    /// The booking whose own time does not count.
    own: Option<&'a BookingId>,
}

impl<'a> Surroundings<'a> {
    pub fn of(given: Availability<'a>, date: NaiveDate, own: Option<&'a BookingId>) -> Self {
        let Availability { business, diary, now, .. } = given;
        let sessions = Dates::single(date).widened(2, 2).iter().flat_map(|day| diary.sessions(business, day));
        // A session that is over holds only what was really booked, so that today's timetable does not refuse history.
        let sessions = sessions.filter(|session| session.with_cleanup().end > now).collect();
        Self { business, diary, span: reach(business, Dates::single(date)), sessions, own }
    }

    pub fn occupancy(&self, resource: &Resource) -> Occupancy<'a> {
        let Self { business, diary, span, own, .. } = *self;
        let capacity = match resource {
            Resource::Staff(_) => 1,
            Resource::Room(id) => business.rooms.iter().find(|room| room.id == *id).map_or(1, |room| room.count),
        };
        let is_known = span.days().iter().all(|day| diary.knows(day));
        let mut occupancy = Occupancy { is_known, capacity: capacity as usize, ..Occupancy::default() };
        for busy in diary.during(resource, span) {
            match &busy.by {
                BusyBy::Block(_) => occupancy.blocks.push(busy.during),
                BusyBy::Booking(id) if Some(id) == own => {}
                BusyBy::Booking(id) => {
                    occupancy.uses.push((busy.during, busy.session.clone().map_or(User::Booking(id), User::Session)));
                    occupancy.seats.extend(&busy.session);
                }
            }
        }
        let reserving = self.sessions.iter().filter(|session| match resource {
            Resource::Staff(id) => session.teacher.id == *id,
            Resource::Room(id) => session.service.needs.contains(id),
        });
        occupancy.uses.extend(reserving.map(|session| (session.with_cleanup(), User::Session(session.key()))));
        occupancy
    }
}

impl<'a> Occupancy<'a> {
    pub fn is_blocked(&self, during: Interval) -> bool {
        self.blocks.iter().any(|block| block.overlaps(during))
    }

    pub fn seats_taken(&self, session: &SessionKey) -> u32 {
        self.seats.iter().filter(|seat| **seat == session).count() as u32
    }

    /// Whoever uses it during that time, other than `session`.
    pub fn others(
        &self,
        during: Interval,
        session: Option<&SessionKey>,
    ) -> impl Iterator<Item = &(Interval, User<'a>)> {
        let is_other = move |user: &User| !matches!(user, User::Session(key) if Some(key) == session);
        self.uses.iter().filter(move |(busy, user)| busy.overlaps(during) && is_other(user))
    }

    /// Whether one more user fits throughout `during`. Joining `session` adds none.
    pub fn has_room(&self, during: Interval, session: Option<&SessionKey>) -> bool {
        let others = || self.others(during, session);
        // Use is highest at the start, or at a moment when someone else begins.
        let is_full_at = |moment| {
            let mut users: Vec<&User> = vec![];
            for (_, user) in others().filter(|(busy, _)| busy.holds(moment)) {
                if !users.contains(&user) {
                    users.push(user);
                }
            }
            users.len() >= self.capacity
        };
        self.is_known && !others().any(|(busy, _)| self.capacity == 1 || is_full_at(busy.start.max(during.start)))
    }
}
