//! What a booking consists of, and what it keeps busy.

use std::collections::BTreeSet;

use chrono::{NaiveDateTime, TimeDelta};
use serde::{Deserialize, Serialize};

use crate::base::id::{BookingId, RoomId, ServiceId, StaffId};
use crate::base::limits::{MAX_MINUTES, MAX_USES_OVER_A_DAY};
use crate::base::money::Money;
use crate::base::person_name::without_name;
use crate::base::refusal::{BadInput, Refusal};
use crate::base::time::{Instant, Interval, minutes};
use crate::booking::hold::{Busy, BusyBy, Resource, ResourceUse};
use crate::business::class::SessionKey;
use crate::business::{Business, Gap, PlaceRef};

/// The times at which a service keeps its staff member busy: up to any gap, and from the gap until the clean-up is
/// done.
///
/// A colour from 10:00 to 12:00, with a gap of 45 minutes after 30 and 10 minutes of clean-up, gives 10:00–10:30 and
/// 11:15–12:10.
pub fn hands_on(during: Interval, gap: Option<Gap>, cleanup: TimeDelta) -> impl Iterator<Item = Interval> {
    let whole = Interval { end: during.end + cleanup, ..during };
    let free = gap.map(|gap| Interval::lasting(during.start + minutes(gap.after_minutes), minutes(gap.minutes)));
    let before = free.map_or(whole, |free| Interval { end: free.start, ..whole });
    let after = free.map(|free| Interval { start: free.end, ..whole }).filter(|after| after.start < after.end);
    std::iter::once(before).chain(after)
}

/// Refuses a service that is `held_for` over 24 hours, clean-up included, in a visit with too many `uses` of staff and resources.
pub(crate) fn check_long_service(held_for: TimeDelta, uses: usize) -> Result<(), Refusal> {
    if held_for > TimeDelta::days(1) && uses > MAX_USES_OVER_A_DAY { Err(Refusal::LongVisitTooLarge) } else { Ok(()) }
}

/// One service by one staff member. It keeps the names, length and price that it was booked with, whatever the business
/// file says later.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Segment {
    pub service_id: ServiceId,
    pub service: String,
    pub staff_id: StaffId,
    pub staff: String,
    pub during: Interval,
    pub cleanup_minutes: u32,
    pub price: Money,
    /// Whether the price is only the least that it may cost.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_price_from: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gap: Option<Gap>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub needs: Vec<RoomId>,
    /// Whether the segment is a seat in a class.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub seat: bool,
}

fn quoted(price: Money, is_from: bool) -> String {
    if is_from { format!("from {price}") } else { price.to_string() }
}

impl Segment {
    /// For example, "80.00 BRL" or "from 80.00 BRL".
    pub fn quote(&self) -> String {
        quoted(self.price, self.is_price_from)
    }

    pub fn session(&self) -> Option<SessionKey> {
        self.seat.then(|| SessionKey::new(&self.service_id, &self.staff_id, self.during.start))
    }
}

/// What is done, when and by whom: one or more segments, back to back.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    /// The wall time that the customer was told. It differs from the first segment's start only if the business's time
    /// zone, or that zone's rules, have changed since.
    pub promised: NaiveDateTime,
    /// `None` if the business had no places. Ask [`Business::place_of`] where a plan is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) place: Option<PlaceRef>,
    first: Segment,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    then: Vec<Segment>,
}

impl Plan {
    /// Returns `None` if there are no segments.
    pub fn new(
        promised: NaiveDateTime,
        place: Option<PlaceRef>,
        mut segments: impl Iterator<Item = Segment>,
    ) -> Option<Self> {
        Some(Self { promised, place, first: segments.next()?, then: segments.collect() })
    }

    pub fn first(&self) -> &Segment {
        &self.first
    }

    pub fn segments(&self) -> impl Iterator<Item = &Segment> {
        std::iter::once(&self.first).chain(&self.then)
    }

    pub fn start(&self) -> Instant {
        self.first.during.start
    }

    /// The time that the customer is there, which leaves out clean-up.
    pub fn during(&self) -> Interval {
        Interval { start: self.start(), end: self.then.last().unwrap_or(&self.first).during.end }
    }

    pub fn price(&self) -> Money {
        Money { minor: self.segments().map(|segment| segment.price.minor).sum(), ..self.first.price }
    }

    /// Whether the price is only the least that the visit may cost.
    pub fn is_price_from(&self) -> bool {
        self.segments().any(|segment| segment.is_price_from)
    }

    /// As [`Segment::quote`], for the whole visit.
    pub fn quote(&self) -> String {
        quoted(self.price(), self.is_price_from())
    }

    /// As [`Self::set_price`], and the price is then final.
    pub(crate) fn settle_price(&mut self, total: Money) {
        if total != self.price() {
            self.set_price(total);
        }
        for segment in std::iter::once(&mut self.first).chain(&mut self.then) {
            segment.is_price_from = false;
        }
    }

    /// Takes a customer's `name` out of the titles of the services that are not the business's own.
    pub(crate) fn remove_name(&mut self, name: &str, business: &Business) {
        for segment in std::iter::once(&mut self.first).chain(&mut self.then) {
            let title = without_name(&segment.service, name);
            if title != segment.service && business.service_by_id(&segment.service_id).is_none() {
                segment.service_id = ServiceId::of_title(&title).unwrap_or(segment.service_id.clone());
                segment.service = title;
            }
        }
    }

    /// Shares `total` among the segments in proportion to their prices or, if all were free, their lengths. The first
    /// segment gets what rounding leaves.
    pub fn set_price(&mut self, total: Money) {
        let was_free = self.price().minor == 0;
        let weight = |it: &Segment| {
            u128::from(if was_free { it.during.length().num_minutes().unsigned_abs() } else { it.price.minor })
        };
        let whole: u128 = self.segments().map(weight).sum();
        for segment in &mut self.then {
            segment.price.minor = (weight(segment) * u128::from(total.minor)).checked_div(whole).unwrap_or(0) as u64;
        }
        self.first.price.minor = total.minor - self.then.iter().map(|segment| segment.price.minor).sum::<u64>();
    }

    /// Makes the visit last `length`, by lengthening or shortening its last service.
    ///
    /// Fails for a seat in a class, if the last service would be left with no time, or if the visit would pass 24
    /// hours.
    pub(crate) fn set_length(&mut self, length: TimeDelta) -> Result<(), Refusal> {
        let start = self.start();
        let last = self.then.last_mut().unwrap_or(&mut self.first);
        if last.seat {
            return Err(BadInput::SeatHasFixedLength.into());
        }
        let least = (last.during.start - start).num_minutes() + 1;
        if !(least..=MAX_MINUTES.into()).contains(&length.num_minutes()) {
            return Err(BadInput::LengthOutOfRange { min: least, max: MAX_MINUTES.into() }.into());
        }
        last.during.end = start + length;
        last.gap = last.gap.filter(|gap| gap.fits(last.during.length()));
        let held_for = last.during.length() + minutes(last.cleanup_minutes);
        check_long_service(held_for, self.segments().map(|segment| 1 + segment.needs.len()).sum())
    }

    /// Copies the price of each service that is also in the `agreed` plan.
    pub(crate) fn keep_prices(&mut self, agreed: &Self) {
        let mut unused: Vec<&Segment> = agreed.segments().collect();
        for segment in std::iter::once(&mut self.first).chain(&mut self.then) {
            if let Some(same) = unused.iter().position(|agreed| agreed.service_id == segment.service_id) {
                let agreed = unused.remove(same);
                (segment.price, segment.is_price_from) = (agreed.price, agreed.is_price_from);
            }
        }
    }

    pub fn has_services_of(&self, other: &Self) -> bool {
        self.segments().map(|it| &it.service_id).eq(other.segments().map(|it| &it.service_id))
    }

    /// Whether both plans have the same staff at the same times.
    pub fn has_same_staff_and_times(&self, other: &Self) -> bool {
        let staff_and_time = |it: &Segment| (it.staff_id.clone(), it.during);
        self.segments().map(staff_and_time).eq(other.segments().map(staff_and_time))
    }

    /// The segments that `staff` does. With `None`, all of the segments.
    pub fn part_of(&self, staff: Option<&StaffId>) -> impl Iterator<Item = &Segment> {
        self.segments().filter(move |segment| staff.is_none_or(|staff| segment.staff_id == *staff))
    }

    /// The names of the plan's services, staff and place that are not in the business file.
    pub fn former(&self, business: &Business) -> BTreeSet<&str> {
        let services =
            self.segments().filter(|it| business.service_by_id(&it.service_id).is_none()).map(|it| &it.service);
        let staff = self.segments().filter(|it| business.member_by_id(&it.staff_id).is_none()).map(|it| &it.staff);
        let place = self.place.iter().filter(|it| business.place_by_id(&it.id).is_none()).map(|it| &it.name);
        services.chain(staff).chain(place).map(String::as_str).collect()
    }

    pub fn involves(&self, staff: &StaffId) -> bool {
        self.part_of(Some(staff)).next().is_some()
    }

    /// Each segment, with the clean-up that its staff member does after it. Someone who goes straight on to the next
    /// service cleans up once, at the end, for the longest of the clean-ups.
    pub fn with_cleanup(&self) -> Vec<(&Segment, TimeDelta)> {
        let segments: Vec<&Segment> = self.segments().collect();
        let runs = segments.chunk_by(|a, b| a.staff_id == b.staff_id).flat_map(|run| {
            let longest = run.iter().map(|segment| segment.cleanup_minutes).max().unwrap_or(0);
            run.iter()
                .enumerate()
                .map(move |(n, segment)| (*segment, minutes(if n + 1 == run.len() { longest } else { 0 })))
        });
        runs.collect()
    }

    /// Each staff member and room that the plan keeps busy, with the time and, for a seat, its session.
    pub(crate) fn needs(&self) -> Vec<(Resource, Interval, Option<SessionKey>)> {
        let mut needs = vec![];
        for (segment, cleanup) in self.with_cleanup() {
            let staff = |during| (Resource::Staff(segment.staff_id.clone()), during, segment.session());
            needs.extend(hands_on(segment.during, segment.gap, cleanup).map(staff));
            let in_use = Interval { end: segment.during.end + minutes(segment.cleanup_minutes), ..segment.during };
            needs.extend(segment.needs.iter().map(|room| (Resource::Room(room.clone()), in_use, segment.session())));
        }
        needs
    }

    /// The holds that `booking` has under this plan.
    pub fn uses(&self, booking: &BookingId) -> Vec<ResourceUse> {
        let used = |(resource, during, session)| {
            let place = self.place.as_ref().filter(|_| matches!(resource, Resource::Staff(_))).map(|it| it.id.clone());
            ResourceUse {
                resource,
                busy: Busy { by: BusyBy::Booking(booking.clone()), during, session, place, reason: None },
            }
        };
        self.needs().into_iter().map(used).collect()
    }

    /// Whether anyone other than `staff` has a part in the plan.
    pub fn is_shared_by(&self, staff: &StaffId) -> bool {
        self.segments().any(|segment| segment.staff_id != *staff)
    }

    /// The services that `staff` does, as a plan of their own. Returns `None` if there are none.
    pub(super) fn only(&self, staff: &StaffId) -> Option<Self> {
        let wait = self.part_of(Some(staff)).next()?.during.start - self.start();
        Self::new(self.promised + wait, self.place.clone(), self.part_of(Some(staff)).cloned())
    }
}
