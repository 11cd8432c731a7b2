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

/// The person who wants a time.
#[derive(Clone, Debug)]
pub struct CustomerLimits {
    person: String,
    verification: Verification,
    /// The other bookings in their pool.
    others: Vec<ActiveBooking>,
    /// The booking being moved, if it already counts in their pool.
    own: Option<ActiveBooking>,
}

impl CustomerLimits {
    pub fn new(
        name: &str,
        verification: Verification,
        active_bookings: &ActiveBookings,
        own: Option<&BookingId>,
    ) -> Self {
        let verification = if verification == Verification::Both { Verification::Verified } else { verification };
        let pooled = active_bookings
            .0
            .iter()
            .filter(|active| [verification, Verification::Both].contains(&active.verification))
            .cloned();
        let (mut own, others): (Vec<ActiveBooking>, Vec<ActiveBooking>) =
            pooled.partition(|active| Some(&active.booking) == own);
        Self { person: fold(name), verification, others, own: own.pop() }
    }

    /// Refuses to put one person in two places at once, and otherwise says when they are next due somewhere. An
    /// unverified caller is told nothing of other bookings.
    pub fn free_until(&self, during: Interval) -> Result<Instant, Refusal> {
        let own = self
            .others
            .iter()
            .filter(|active| self.verification == Verification::Verified && active.person == self.person);
        let next = own.filter(|active| active.during.end > during.start).map(|active| active.during.start).min();
        Some(next.unwrap_or(Instant::MAX_UTC)).filter(|next| during.end <= *next).ok_or(Refusal::CustomerBusy)
    }

    /// Refuses a booking that would raise a count past its limit. A move that raises neither is always allowed.
    pub fn check_limits(&self, business: &Business, start: Instant, now: Instant) -> Result<(), Refusal> {
        let (rules, date) = (&business.rules, business.zone.date(start));
        if self.exceeds(rules.max_upcoming_bookings, |active| active.during.start > now) {
            return Err(Refusal::UpcomingLimit(rules.max_upcoming_bookings));
        }
        if self.exceeds(rules.max_bookings_per_day, |active| business.zone.date(active.during.start) == date) {
            return Err(Refusal::DayLimit(rules.max_bookings_per_day));
        }
        Ok(())
    }

    pub fn starts(&self) -> impl Iterator<Item = Instant> {
        self.others.iter().filter(|active| active.person == self.person).map(|active| active.during.start)
    }

    /// The one limit that staff are held to.
    pub fn check_room(&self) -> Result<(), Refusal> {
        let most = MOST_ACTIVE_BOOKINGS as u32;
        if self.exceeds(most, |_| true) { Err(Refusal::UpcomingLimit(most)) } else { Ok(()) }
    }

    fn exceeds(&self, limit: u32, counts: impl Fn(&ActiveBooking) -> bool) -> bool {
        !self.own.as_ref().is_some_and(&counts) && self.others.iter().filter(|it| counts(it)).count() >= limit as usize
    }
}
