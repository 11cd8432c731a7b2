//! What one phone number has booked, and the limits on it.

use chrono::TimeDelta;
use serde::{Deserialize, Serialize};

use crate::base::id::BookingId;
use crate::base::limits::MOST_ACTIVE_BOOKINGS;
use crate::base::name::fold;
use crate::base::refusal::Refusal;
use crate::base::time::{Instant, Interval};
use crate::booking::Booking;
use crate::booking::verification::Verification;
use crate::business::Business;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct ActiveBooking {
    booking: BookingId,
    /// The folded name: two names on one phone are two people.
    person: String,
    during: Interval,
    #[serde(rename = "pool")]
    verification: Verification,
}

/// One phone's active bookings, from yesterday onward.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ActiveBookings(Vec<ActiveBooking>);

impl ActiveBookings {
    pub const NONE: Self = Self(vec![]);

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Takes in a booking's new state, and forgets what is too old to count toward any limit.
    pub fn note(&mut self, booking: &Booking, now: Instant) {
        self.forget(&booking.id);
        if booking.status.is_active() {
            let (person, during) = (fold(&booking.customer.name), booking.plan.during());
            self.0.push(ActiveBooking {
                booking: booking.id.clone(),
                person,
                during,
                verification: booking.verification,
            });
        }
        self.0.retain(|active| active.during.end + TimeDelta::days(2) > now);
    }

    pub fn forget(&mut self, booking: &BookingId) {
        self.0.retain(|active| active.booking != *booking);
    }
}

/// The person who wants a time, and what else their phone has booked.
#[derive(Clone, Debug)]
pub struct CustomerLimits {
    person: String,
    /// Of the bookings that count toward their limits.
    verification: Verification,
    is_limited: bool,
    others: Vec<ActiveBooking>,
    /// The booking being moved.
    own: Option<ActiveBooking>,
}

impl CustomerLimits {
    pub fn new(name: &str, verification: Verification, active: &ActiveBookings, own: Option<&BookingId>) -> Self {
        let verification = if verification == Verification::Both { Verification::Verified } else { verification };
        let (mut own, others): (Vec<_>, Vec<_>) = active.0.iter().cloned().partition(|it| Some(&it.booking) == own);
        Self { person: fold(name), verification, is_limited: true, others, own: own.pop() }
    }

    /// For someone who is only told of times, and may give up another booking to take one.
    pub fn unlimited(self) -> Self {
        Self { is_limited: false, ..self }
    }

    fn counts(&self, active: &ActiveBooking) -> bool {
        [self.verification, Verification::Both].contains(&active.verification)
    }

    /// Refuses to put one person in two places at once, and otherwise says when they are next due somewhere.
    ///
    /// The business goes by every booking. A verified caller is not held up by what a stranger booked in her name, and
    /// an unverified one is told nothing of other bookings.
    pub fn free_until(&self, during: Interval, for_the_business: bool) -> Result<Instant, Refusal> {
        let is_seen =
            |it: &ActiveBooking| for_the_business || (self.verification == Verification::Verified && self.counts(it));
        let own = self.others.iter().filter(|it| it.person == self.person && is_seen(it));
        let next = own.filter(|it| it.during.end > during.start).map(|it| it.during.start).min();
        Some(next.unwrap_or(Instant::MAX_UTC)).filter(|next| during.end <= *next).ok_or(Refusal::CustomerBusy)
    }

    /// Refuses a booking that would raise a count past its limit. A move that raises neither is always allowed.
    pub fn check_limits(&self, business: &Business, start: Instant, now: Instant) -> Result<(), Refusal> {
        let (rules, date) = (&business.rules, business.zone.date(start));
        if self.exceeds(rules.max_upcoming_bookings, |it| it.during.start > now) {
            return Err(Refusal::UpcomingLimit(rules.max_upcoming_bookings));
        }
        if self.exceeds(rules.max_bookings_per_day, |it| business.zone.date(it.during.start) == date) {
            return Err(Refusal::DayLimit(rules.max_bookings_per_day));
        }
        Ok(())
    }

    /// This person's bookings that start during `span`.
    pub fn bookings(&self, span: Interval) -> impl Iterator<Item = &BookingId> {
        let own = self.others.iter().filter(|it| it.person == self.person && self.counts(it));
        own.filter(move |it| span.holds(it.during.start)).map(|it| &it.booking)
    }

    /// The one limit that staff are held to.
    pub fn check_room(&self) -> Result<(), Refusal> {
        let most = MOST_ACTIVE_BOOKINGS as u32;
        if self.exceeds(most, |_| true) { Err(Refusal::UpcomingLimit(most)) } else { Ok(()) }
    }

    fn exceeds(&self, limit: u32, is_meant: impl Fn(&ActiveBooking) -> bool) -> bool {
        let counts = |it: &&ActiveBooking| self.counts(it) && is_meant(it);
        self.is_limited
            && !self.own.iter().any(|own| counts(&own))
            && self.others.iter().filter(counts).count() >= limit as usize
    }
}
