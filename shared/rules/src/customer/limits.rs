//! What one phone number has booked, and the limits on it.

use std::collections::BTreeSet;

use chrono::TimeDelta;
use serde::{Deserialize, Serialize};

use crate::base::id::BookingId;
use crate::base::limits::{MAX_ACTIVE_BOOKINGS, MAX_UNVERIFIED_NOTED};
use crate::base::name::fold;
use crate::base::refusal::Refusal;
use crate::base::time::{Dates, Instant, Interval};
use crate::booking::Booking;
use crate::booking::verification::{Doubt, Verification};
use crate::business::Business;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct ActiveBooking {
    booking: BookingId,
    /// Two names on one phone are two people.
    #[serde(rename = "person")]
    folded_name: String,
    during: Interval,
    #[serde(rename = "pool")]
    verification: Verification,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    party: Option<BookingId>,
}

impl ActiveBooking {
    fn of(booking: &Booking) -> Self {
        Self {
            booking: booking.id.clone(),
            folded_name: folded_name(&booking.customer.name),
            during: booking.plan.during(),
            verification: booking.counts_as(),
            party: booking.party.clone(),
        }
    }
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
        let new = ActiveBooking::of(booking);
        let is_current = |during: Interval| during.end + TimeDelta::days(2) > now;
        self.0.retain(|active| is_current(active.during));
        let has_room = new.verification == Verification::Verified || unverified(&self.0) < MAX_UNVERIFIED_NOTED;
        if booking.status.is_active() && is_current(new.during) && has_room {
            self.0.push(new);
        }
    }

    pub fn ids(&self) -> impl Iterator<Item = &BookingId> {
        self.0.iter().map(|active| &active.booking)
    }

    /// Whether `booking` is active, and is listed exactly as it now is.
    pub fn lists(&self, booking: &Booking) -> bool {
        // Format 1 did not cut long names short.
        let as_kept =
            |it: &ActiveBooking| ActiveBooking { folded_name: shortened(&it.folded_name).into(), ..it.clone() };
        let listed = self.0.iter().find(|active| active.booking == booking.id);
        booking.status.is_active() && listed.map(as_kept) == Some(ActiveBooking::of(booking))
    }

    /// Whether the list of its phone is sure to have `booking`.
    ///
    /// An unverified booking is left out when the list is full of them, and is then doubtful. A later change can clear that
    /// doubt, so only an unverified booking that has never changed is sure to be there.
    pub fn must_list(booking: &Booking, now: Instant) -> bool {
        let had_room =
            booking.doubt.is_none() && booking.revision() == 1 && booking.party.is_none() && booking.origin.is_none();
        booking.status.is_active()
            && booking.plan.during().end > now
            && (booking.counts_as() == Verification::Verified || had_room)
    }

    /// When the number's own bookings are, but for `own`: the whole day, where they have reached its limit.
    pub fn times(&self, business: &Business, own: Option<&BookingId>, now: Instant) -> Vec<Interval> {
        let limits = CustomerLimits::new("", Verification::Verified, self, own);
        let time = |it: &ActiveBooking| match limits.check_limits(business, it.during.start, now) {
            Err(Refusal::DayLimit { .. }) => business.zone.span(Dates::single(business.zone.date(it.during.start))),
            _ => it.during,
        };
        limits.others.iter().filter(|it| it.verification == Verification::Verified).map(time).collect()
    }

    pub fn forget(&mut self, booking: &BookingId) {
        self.0.retain(|active| active.booking != *booking);
    }
}

/// A name as it is compared and kept. Folding can make one many times longer, so it is cut short.
fn folded_name(name: &str) -> String {
    shortened(&fold(name)).into()
}

fn shortened(folded: &str) -> &str {
    &folded[..folded.floor_char_boundary(150)]
}

fn unverified(bookings: &[ActiveBooking]) -> usize {
    bookings.iter().filter(|it| it.verification == Verification::Unverified).count()
}

/// The person who wants a time, and what else their phone has booked.
#[derive(Clone, Debug)]
pub struct CustomerLimits {
    folded_name: String,
    verification: Verification,
    is_limited: bool,
    others: Vec<ActiveBooking>,
    /// The booking being moved.
    own: Option<ActiveBooking>,
    party: Option<BookingId>,
}

impl CustomerLimits {
    pub fn new(name: &str, verification: Verification, active: &ActiveBookings, own: Option<&BookingId>) -> Self {
        let (mut own, others): (Vec<_>, Vec<_>) = active.0.iter().cloned().partition(|it| Some(&it.booking) == own);
        // A refusal would tell an unverified caller what else the number has.
        let is_limited = verification == Verification::Verified;
        let party = own.last().and_then(|own: &ActiveBooking| own.party.clone());
        Self { folded_name: folded_name(name), verification, is_limited, others, own: own.pop(), party }
    }

    /// For a new booking.
    pub fn in_party(self, party: Option<BookingId>) -> Self {
        Self { party, ..self }
    }

    /// For someone who is only told of times, and may give up another booking to take one.
    pub fn unlimited(self) -> Self {
        Self { is_limited: false, ..self }
    }

    /// Refuses to put one person in two places at once, and otherwise says when they are next due somewhere.
    ///
    /// The business goes by every booking. A verified caller is not held up by what a stranger booked in her name, and
    /// an unverified one is told nothing of other bookings.
    pub fn free_until(&self, during: Interval, for_the_business: bool) -> Result<Instant, Refusal> {
        let is_seen = |it: &&ActiveBooking| {
            for_the_business || [self.verification, it.verification] == [Verification::Verified; 2]
        };
        let ahead = self.of_same_customer().filter(is_seen).filter(|it| it.during.end > during.start);
        let next = ahead.map(|it| it.during.start).min().unwrap_or(Instant::MAX_UTC);
        if during.end <= next { Ok(next) } else { Err(Refusal::CustomerBusy) }
    }

    /// Refuses a booking that would take the number's verified ones past a limit.
    pub fn check_limits(&self, business: &Business, start: Instant, now: Instant) -> Result<(), Refusal> {
        match self.limit_passed(business, start, now, |it| self.is_limited && it.verification == Verification::Verified)
        {
            Some(Doubt::UpcomingLimit(limit)) => Err(Refusal::UpcomingLimit { max: limit }),
            Some(Doubt::DayLimit(limit)) => Err(Refusal::DayLimit { max: limit }),
            _ => Ok(()),
        }
    }

    /// What speaks against an unverified booking, going by all that the number has.
    pub fn doubt(&self, business: &Business, during: Interval, now: Instant) -> Option<Doubt> {
        let overlap = self.free_until(during, true).is_err().then_some(Doubt::Overlap);
        let is_too_many = unverified(&self.others) >= MAX_UNVERIFIED_NOTED;
        let too_many = is_too_many.then_some(Doubt::UpcomingLimit(MAX_UNVERIFIED_NOTED as u32));
        overlap.or_else(|| self.limit_passed(business, during.start, now, |_| true)).or(too_many)
    }

    /// This person's bookings that start during `span`, of those that are as verified as they are.
    pub fn bookings(&self, span: Interval) -> impl Iterator<Item = &BookingId> {
        let own = self.of_same_customer().filter(|it| it.verification == self.verification);
        own.filter(move |it| span.holds(it.during.start)).map(|it| &it.booking)
    }

    /// The one limit that staff are held to.
    pub fn check_room(&self) -> Result<(), Refusal> {
        let limit = MAX_ACTIVE_BOOKINGS as u32;
        let is_verified = |it: &&ActiveBooking| it.verification == Verification::Verified;
        let is_new = self.own.as_ref().filter(is_verified).is_none();
        let is_full =
            self.is_limited && is_new && self.others.iter().filter(is_verified).count() >= MAX_ACTIVE_BOOKINGS;
        if is_full { Err(Refusal::UpcomingLimit { max: limit }) } else { Ok(()) }
    }

    fn of_same_customer(&self) -> impl Iterator<Item = &ActiveBooking> {
        self.others.iter().filter(|it| shortened(&it.folded_name) == self.folded_name)
    }

    /// The limit that one more booking would pass. A move that raises neither count passes none.
    fn limit_passed(
        &self,
        business: &Business,
        start: Instant,
        now: Instant,
        counts: impl Fn(&ActiveBooking) -> bool,
    ) -> Option<Doubt> {
        let rules = &business.rules;
        let date = business.zone.date(start);
        if self.exceeds(rules.max_upcoming_bookings, start, |it| counts(it) && it.during.start > now) {
            return Some(Doubt::UpcomingLimit(rules.max_upcoming_bookings));
        }
        let is_that_day = |it: &ActiveBooking| counts(it) && business.zone.date(it.during.start) == date;
        self.exceeds(rules.max_bookings_per_day, start, is_that_day)
            .then_some(Doubt::DayLimit(rules.max_bookings_per_day))
    }

    fn exceeds(&self, limit: u32, start: Instant, counts: impl Fn(&ActiveBooking) -> bool) -> bool {
        let counted = self.others.iter().filter(|it| counts(it));
        let visits: BTreeSet<_> =
            counted.map(|it| (it.party.as_ref().unwrap_or(&it.booking), it.during.start)).collect();
        let joins_its_party = self.party.as_ref().is_some_and(|party| visits.contains(&(party, start)));
        !self.own.as_ref().is_some_and(&counts) && !joins_its_party && visits.len() >= limit as usize
    }
}
