//! How full one resource is: what is booked, and the classes that will take it even if no one has booked yet.

use crate::base::id::BookingId;
use crate::base::time::Interval;
use crate::booking::diary::{BusyBy, Diary, Resource};
use crate::business::class::{ClassSession, SessionKey};

/// Everyone in one session of a class is a single user.
#[derive(Debug, PartialEq)]
enum User<'a> {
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

impl<'a> Occupancy<'a> {
    /// Around `span`, leaving out the booking `own`.
    pub fn of(diary: &'a Diary, resource: &Resource, capacity: u32, span: Interval, own: Option<&BookingId>) -> Self {
        let is_known = span.days().iter().all(|day| diary.knows(day));
        let mut occupancy = Self { is_known, capacity: capacity as usize, ..Self::default() };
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
        occupancy
    }

    pub fn reserved_for<'m>(mut self, sessions: impl Iterator<Item = &'m ClassSession<'m>>) -> Self {
        self.uses.extend(sessions.map(|session| (session.with_cleanup(), User::Session(session.key()))));
        self
    }

    pub fn is_blocked(&self, during: Interval) -> bool {
        self.blocks.iter().any(|block| block.overlaps(during))
    }

    pub fn seats_taken(&self, session: &SessionKey) -> u32 {
        self.seats.iter().filter(|seat| **seat == session).count() as u32
    }

    /// Whether one more user fits throughout `during`. Joining `session` adds none.
    pub fn has_room(&self, during: Interval, session: Option<&SessionKey>) -> bool {
        let is_other = |user: &User| !matches!(user, User::Session(key) if Some(key) == session);
        let others = || self.uses.iter().filter(|(busy, user)| busy.overlaps(during) && is_other(user));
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
