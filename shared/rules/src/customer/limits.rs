//! What one phone number has booked, and the limits on it.

use std::collections::BTreeSet;

use chrono::TimeDelta;
use serde::{Deserialize, Serialize};

use crate::base::id::{BookingId, CustomerId};
use crate::base::limits::{MAX_ACTIVE_BOOKINGS, MAX_UNVERIFIED_NOTED};
use crate::base::name::fold;
use crate::base::person_name::PersonName;
use crate::base::refusal::Refusal;
use crate::base::time::{Dates, Instant, Interval};
use crate::booking::Booking;
use crate::booking::verification::{Doubt, Verification};
use crate::business::Business;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct ActiveBooking {
    booking: BookingId,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    customer: Option<CustomerId>,
    /// The customer's folded name, by which she is known where her id is not, as on the waitlist.
    #[serde(rename = "person")]
    folded_name: String,
    during: Interval,
    #[serde(rename = "pool")]
    verification: Verification,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    party: Option<BookingId>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_standing: bool,
}

impl ActiveBooking {
    fn of(booking: &Booking) -> Self {
        Self {
            booking: booking.id.clone(),
            customer: booking.customer.id.clone(),
            folded_name: folded_name(&booking.customer.name),
            during: booking.plan.during(),
            verification: booking.counts_as(),
            party: booking.party.clone(),
            is_standing: booking.is_standing(),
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

    /// Records a booking's new state, and drops bookings that are too old to count toward any limit.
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

    /// Whether `booking` is certain to be in its phone's list.
    ///
    /// An unverified booking is left out when the list already has too many of them, and is then marked as doubtful. A
    /// later change can clear that doubt, so an unverified booking is certain to be listed only if it has never
    /// changed.
    pub fn must_list(booking: &Booking, now: Instant) -> bool {
        let had_room =
            booking.doubt.is_none() && booking.revision() == 1 && booking.party.is_none() && booking.origin.is_none();
        booking.status.is_active()
            && booking.plan.during().end > now
            && (booking.counts_as() == Verification::Verified || had_room)
    }

    /// The times that should not be suggested to this number: those of its verified bookings other than `own`. On a day
    /// when the number has reached its limit, that is the whole day.
    pub fn times(&self, business: &Business, own: Option<&BookingId>, now: Instant) -> Vec<Interval> {
        let limits = CustomerLimits::new(None, "", Verification::Verified, self, own);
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

/// A name in the form in which it is compared and stored. Folding can make a name many times longer, so the result is
/// cut short.
fn folded_name(name: &str) -> String {
    shortened(&fold(name)).into()
}

fn shortened(folded: &str) -> &str {
    &folded[..folded.floor_char_boundary(150)]
}

fn unverified(bookings: &[ActiveBooking]) -> usize {
    bookings.iter().filter(|it| it.verification == Verification::Unverified).count()
}

/// The customer who wants a time, and the other bookings under their phone number.
#[derive(Clone, Debug)]
pub struct CustomerLimits {
    verification: Verification,
    is_limited: bool,
    /// The bookings that count toward the limits.
    others: Vec<ActiveBooking>,
    /// Those of them that are this customer's.
    hers: Vec<ActiveBooking>,
    /// The booking being moved.
    own: Option<ActiveBooking>,
    party: Option<BookingId>,
}

impl CustomerLimits {
    /// `own` is the booking that is being made or moved. It does not count against itself.
    pub fn new(
        customer: Option<&CustomerId>,
        name: &str,
        verification: Verification,
        active: &ActiveBookings,
        own: Option<&BookingId>,
    ) -> Self {
        let (mut own, others): (Vec<_>, Vec<_>) = active.0.iter().cloned().partition(|it| Some(&it.booking) == own);
        // A refusal would tell an unverified caller what else the number has.
        let is_limited = verification == Verification::Verified;
        let party = own.last().and_then(|own: &ActiveBooking| own.party.clone());
        let name = PersonName::parse(&folded_name(name));
        let is_hers = |it: &&ActiveBooking| match (&it.customer, customer) {
            (Some(theirs), Some(own)) => theirs == own,
            _ => PersonName::parse(shortened(&it.folded_name)).is_same_as(&name),
        };
        let hers = others.iter().filter(is_hers).cloned().collect();
        Self { verification, is_limited, others, hers, own: own.pop(), party }
    }

    /// Counts only this customer's bookings, so that a refusal says nothing of anyone else on her number.
    pub fn for_a_proxy(self) -> Self {
        Self { others: self.hers.clone(), ..self }
    }

    /// Says which party a new booking belongs to, so that the party counts once.
    pub fn in_party(self, party: Option<BookingId>) -> Self {
        Self { party, ..self }
    }

    /// Turns off the limits on the number of bookings. That suits someone on the waitlist, who may give up another
    /// booking to take a time.
    pub fn unlimited(self) -> Self {
        Self { is_limited: false, ..self }
    }

    /// Returns when the customer's next booking starts. Fails if it overlaps `during`, since no one can be in two
    /// places at once.
    ///
    /// With `for_the_business`, every booking in that name counts. Otherwise only verified bookings count, and only
    /// against a verified caller: a stranger cannot block her time, or learn when she is booked.
    pub fn free_until(&self, during: Interval, for_the_business: bool) -> Result<Instant, Refusal> {
        let is_seen = |it: &&ActiveBooking| {
            for_the_business || [self.verification, it.verification] == [Verification::Verified; 2]
        };
        let ahead = self.hers.iter().filter(is_seen).filter(|it| it.during.end > during.start);
        let next = ahead.map(|it| it.during.start).min().unwrap_or(Instant::MAX_UTC);
        if during.end <= next { Ok(next) } else { Err(Refusal::CustomerBusy) }
    }

    /// Refuses a booking that would take the number's verified bookings past the daily or the upcoming limit. An
    /// unverified caller is never refused.
    pub fn check_limits(&self, business: &Business, start: Instant, now: Instant) -> Result<(), Refusal> {
        match self.limit_passed(business, start, now, |it| self.is_limited && it.verification == Verification::Verified)
        {
            Some(Doubt::UpcomingLimit(limit)) => Err(Refusal::UpcomingLimit { max: limit }),
            Some(Doubt::DayLimit(limit)) => Err(Refusal::DayLimit { max: limit }),
            _ => Ok(()),
        }
    }

    /// Why staff should look at an unverified booking, judging by all of the number's bookings, verified or not.
    pub fn doubt(&self, business: &Business, during: Interval, now: Instant) -> Option<Doubt> {
        let overlap = self.free_until(during, true).is_err().then_some(Doubt::Overlap);
        let is_too_many = unverified(&self.others) >= MAX_UNVERIFIED_NOTED;
        let too_many = is_too_many.then_some(Doubt::UpcomingLimit(MAX_UNVERIFIED_NOTED as u32));
        overlap.or_else(|| self.limit_passed(business, during.start, now, |_| true)).or(too_many)
    }

    /// This customer's bookings that start during `span`: the verified ones for a verified caller, and otherwise the
    /// unverified ones.
    pub fn bookings(&self, span: Interval) -> impl Iterator<Item = &BookingId> {
        let own = self.hers.iter().filter(|it| it.verification == self.verification);
        own.filter(move |it| span.holds(it.during.start)).map(|it| &it.booking)
    }

    /// Refuses a new booking if the phone's list is full, at [`MAX_ACTIVE_BOOKINGS`]. This is the only limit that binds
    /// staff too.
    pub fn check_room(&self) -> Result<(), Refusal> {
        let limit = MAX_ACTIVE_BOOKINGS as u32;
        let is_verified = |it: &&ActiveBooking| it.verification == Verification::Verified;
        let is_new = self.own.as_ref().filter(is_verified).is_none();
        let is_full =
            self.is_limited && is_new && self.others.iter().filter(is_verified).count() >= MAX_ACTIVE_BOOKINGS;
        if is_full { Err(Refusal::UpcomingLimit { max: limit }) } else { Ok(()) }
    }

    /// The limit that one more booking at `start` would exceed, among the bookings that `counts` selects. A move that
    /// raises neither count exceeds no limit.
    fn limit_passed(
        &self,
        business: &Business,
        start: Instant,
        now: Instant,
        counts: impl Fn(&ActiveBooking) -> bool,
    ) -> Option<Doubt> {
        let rules = &business.rules;
        let date = business.zone.date(start);
        let is_upcoming = |it: &ActiveBooking| counts(it) && it.during.start > now && !it.is_standing;
        if !self.own.as_ref().is_some_and(|own| own.is_standing)
            && self.exceeds(rules.max_upcoming_bookings, start, is_upcoming)
        {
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
