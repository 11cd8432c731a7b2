//! A customer's history: each of her bookings, in brief.

use serde::{Deserialize, Serialize};

use crate::base::id::{BookingId, OwnedPackId, ServiceId, StaffId};
use crate::base::status::Status;
use crate::base::time::Instant;
use crate::booking::Booking;
use crate::booking::verification::Verification;
use crate::customer::identity::CustomerIdentity;

/// A history is one DynamoDB item. This size holds about a thousand bookings.
const MAX_BYTES: usize = 128 * 1024;
const VISITS_FOR_THE_USUAL: usize = 10;

/// A history lists bookings rather than counting them, so recording one twice does no harm, and any status can be undone.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BookingHistory {
    pub bookings: Vec<ListedBooking>,
    /// How many more bookings the customer has, for which the history had no room.
    #[serde(default)]
    pub unlisted: u32,
    /// In a history that format 2 wrote, the customer. The upgrade takes the spelling of her name from here.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub person: Option<CustomerIdentity>,
}

/// One booking, as a customer's history lists it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ListedBooking {
    pub id: BookingId,
    pub status: Status,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unverified: bool,
    /// The booking's services. There is at least one.
    pub parts: Vec<ListedService>,
    /// The pack of each credit that it has.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub credits: Vec<OwnedPackId>,
}

/// One service of a visit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ListedService {
    pub service: ServiceId,
    pub staff: StaffId,
    pub start: Instant,
}

impl ListedBooking {
    pub fn of(booking: &Booking) -> Self {
        let parts = booking.plan.segments().map(|it| ListedService {
            service: it.service_id.clone(),
            staff: it.staff_id.clone(),
            start: it.during.start,
        });
        let unverified = booking.counts_as() == Verification::Unverified;
        let credits = booking.bill.credits.iter().map(|credit| credit.pack.clone()).collect();
        Self { id: booking.id.clone(), status: booking.status, unverified, parts: parts.collect(), credits }
    }

    pub fn start(&self) -> Instant {
        self.parts.first().map_or(Instant::UNIX_EPOCH, |part| part.start)
    }

    /// Whether the customer came. A confirmed booking that has started counts, since many businesses mark only
    /// no-shows.
    pub fn is_a_visit(&self, now: Instant) -> bool {
        matches!(self.status, Status::Completed | Status::Confirmed) && self.start() <= now
    }

    pub fn is_upcoming(&self, now: Instant) -> bool {
        self.status.is_active() && self.start() > now
    }

    /// About how many bytes the entry takes as JSON.
    fn bytes(&self) -> usize {
        let part = |it: &ListedService| 57 + it.service.as_str().len() + it.staff.as_str().len();
        64 + 26 * self.credits.len() + self.parts.iter().map(part).sum::<usize>()
    }
}

/// The totals of a customer's bookings.
#[derive(Clone, Debug, Default)]
pub struct CustomerSummary {
    /// The number of bookings of every status.
    pub bookings: usize,
    pub visits: usize,
    pub no_shows: usize,
    pub last_visit: Option<ListedBooking>,
    pub next_booking: Option<ListedBooking>,
    /// The pack of each credit that she has spent.
    pub credits_spent: Vec<OwnedPackId>,
    /// The history had no room for some bookings, which are not counted.
    pub is_truncated: bool,
}

impl CustomerSummary {
    /// Whether the customer's last visit was before `since`, and they have nothing booked.
    pub fn has_lapsed(&self, since: Instant) -> bool {
        self.next_booking.is_none() && self.last_visit.as_ref().is_some_and(|visit| visit.start() < since)
    }
}

impl BookingHistory {
    /// An empty history is deleted.
    pub fn is_empty(&self) -> bool {
        self.count() == 0
    }

    pub fn count(&self) -> usize {
        self.bookings.len() + self.unlisted as usize
    }

    /// The pack of each credit that her bookings have.
    pub fn credits_spent(&self) -> impl Iterator<Item = &OwnedPackId> {
        self.bookings.iter().flat_map(|listed| &listed.credits)
    }

    pub fn listing(&self, id: &BookingId) -> Option<&ListedBooking> {
        self.bookings.iter().find(|listed| listed.id == *id)
    }

    /// Lists a booking that is new to this customer. If the history is then too large, the least informative entry is
    /// dropped: a cancelled one first, then an unverified one, and then the furthest from `now`. One that has a credit
    /// goes last, since that credit would come back.
    pub fn add(&mut self, booking: &Booking, now: Instant) {
        self.bookings.push(ListedBooking::of(booking));
        while self.bookings.iter().map(ListedBooking::bytes).sum::<usize>() > MAX_BYTES {
            let remoteness = |it: &ListedBooking| {
                (it.credits.is_empty(), it.status.is_called_off(), it.unverified, (it.start() - now).abs())
            };
            let least = (0..self.bookings.len()).max_by_key(|n| remoteness(&self.bookings[*n]));
            self.bookings.remove(least.unwrap_or_default());
            self.unlisted += 1;
        }
    }

    /// Records the new state of one of the customer's bookings.
    pub fn update(&mut self, booking: &Booking, now: Instant) {
        if self.listing(&booking.id) != Some(&ListedBooking::of(booking)) {
            self.remove(&booking.id);
            self.add(booking, now);
        }
    }

    pub fn remove(&mut self, id: &BookingId) {
        if self.listing(id).is_none() {
            self.unlisted = self.unlisted.saturating_sub(1);
        }
        self.bookings.retain(|listed| listed.id != *id);
    }

    /// The services and staff that the customer has had most often in her latest visits. Of equals, it is the latest.
    pub fn usual(&self, now: Instant) -> Option<&[ListedService]> {
        let mut visits: Vec<&ListedBooking> = self.bookings.iter().filter(|it| it.is_a_visit(now)).collect();
        visits.sort_by_key(|it| it.start());
        let latest = &visits[visits.len().saturating_sub(VISITS_FOR_THE_USUAL)..];
        let choice =
            |it: &ListedBooking| Vec::from_iter(it.parts.iter().map(|it| (it.service.clone(), it.staff.clone())));
        let times = |visit: &&&ListedBooking| latest.iter().filter(|other| choice(other) == choice(visit)).count();
        latest.iter().max_by_key(times).map(|visit| &visit.parts[..])
    }

    /// Totals the bookings that `staff` has a part in or, with `None`, all of them. Returns `None` if `staff` has had
    /// none.
    pub fn summary(&self, staff: Option<&StaffId>, now: Instant) -> Option<CustomerSummary> {
        let is_seen = |it: &&ListedBooking| staff.is_none_or(|staff| it.parts.iter().any(|part| part.staff == *staff));
        let seen = || self.bookings.iter().filter(is_seen);
        let visits = || seen().filter(|it| it.is_a_visit(now));
        (staff.is_none() || seen().next().is_some()).then(|| CustomerSummary {
            bookings: seen().count(),
            visits: visits().count(),
            no_shows: seen().filter(|it| it.status == Status::NoShow).count(),
            last_visit: visits().max_by_key(|it| it.start()).cloned(),
            next_booking: seen().filter(|it| it.is_upcoming(now)).min_by_key(|it| it.start()).cloned(),
            credits_spent: self.credits_spent().cloned().collect(),
            is_truncated: self.unlisted > 0,
        })
    }
}
