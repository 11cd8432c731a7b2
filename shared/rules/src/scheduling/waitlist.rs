//! Customers who would like a time that is not free.

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use crate::base::id::{PlaceId, ServiceId, StaffId, WaitlistId};
use crate::base::limits::MAX_WAITLIST_ENTRIES;
use crate::base::person_name::PersonName;
use crate::base::phone::Phone;
use crate::base::refusal::Refusal;
use crate::base::time::{Instant, hh_mm, minute_of};
use crate::booking::Booking;
use crate::booking::verification::Verification;
use crate::business::{Business, Service};
use crate::customer::history::ListedBooking;
use crate::customer::limits::CustomerLimits;
use crate::customer::prerequisites::Prerequisites;
use crate::scheduling::availability::Availability;
use crate::scheduling::query::SlotQuery;
use crate::scheduling::search::{self, Window};
use crate::scheduling::selling::SeenBy;

/// What a customer is waiting for. No time is held for them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WaitlistCriteria {
    pub service: ServiceId,
    pub extra_services: Vec<ServiceId>,
    pub staff: Option<StaffId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub place: Option<PlaceId>,
    pub date: NaiveDate,
    pub window: Window,
}

impl WaitlistCriteria {
    pub fn of(query: &SlotQuery, date: NaiveDate, window: Window) -> Self {
        let first = &query.legs()[0];
        let extra = &query.legs()[1..];
        Self {
            service: first.service.id.clone(),
            extra_services: extra.iter().map(|leg| leg.service.id.clone()).collect(),
            staff: first.is_named.then(|| first.offers[0].staff.id.clone()),
            place: query.place.clone(),
            date,
            window,
        }
    }

    /// The search for these criteria. Returns `None` if the business no longer has the services or the staff member.
    fn query<'a>(&self, business: &'a Business) -> Option<SlotQuery<'a>> {
        let services: Vec<&Service> = self.service_ids().map(|id| business.service_by_id(id)).collect::<Option<_>>()?;
        let lead = self.staff.as_ref().map(|id| business.member_by_id(id).ok_or(())).transpose().ok()?;
        SlotQuery::led_by(business, &services, lead)
            .ok()?
            .at_the_same_place(self.place.as_ref())
            .at(business, None)
            .ok()
    }

    /// Whether `booking` is what the customer was waiting for.
    pub fn are_met_by(&self, booking: &Booking, business: &Business) -> bool {
        let start = business.zone.wall(booking.plan.start());
        start.date() == self.date
            && self.window.contains(&minute_of(start))
            && self.query(business).is_some_and(|query| query.describes(&booking.plan))
    }

    pub fn service_ids(&self) -> impl Iterator<Item = &ServiceId> {
        std::iter::once(&self.service).chain(&self.extra_services)
    }

    /// The search for what a customer with this `history` can book. It is `None` for an unverified entry, whose times would
    /// otherwise tell a stranger of her past. Fails if the person that she waits for will not see her.
    pub fn query_for<'a>(
        &self,
        business: &'a Business,
        history: Option<&[ListedBooking]>,
        now: Instant,
    ) -> Result<SlotQuery<'a>, Refusal> {
        let query = self.query(business).ok_or_else(|| business.unknown_service(self.service.as_str()))?;
        match (query.with_those_who_will_see(&SeenBy::of(history.into_iter().flatten(), now)), history) {
            ((query, _), None) => Ok(query),
            ((_, Some(refusal)), _) => Err(refusal),
            ((query, None), Some(history)) => {
                Ok(query.allowed_by(Prerequisites::of(business, self.service_ids(), None, history.iter(), now)))
            }
        }
    }

    /// The free starts that fit these criteria, as HH:MM. Times at which `customer` has another booking are left out, and so are
    /// those that her `history` does not allow.
    pub fn times(
        &self,
        availability: &Availability,
        customer: CustomerLimits,
        history: Option<&[ListedBooking]>,
    ) -> Vec<String> {
        let Ok(mut query) = self.query_for(availability.business, history, availability.now) else { return vec![] };
        query.customer = Some(customer.unlimited());
        let mut slots = search::slots(*availability, &query, self.date, &self.window).unwrap_or_default();
        slots.dedup_by_key(|slot| slot.wall);
        slots.iter().map(|slot| hh_mm(minute_of(slot.wall))).collect()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WaitlistEntry {
    pub id: WaitlistId,
    #[serde(rename = "hope")]
    pub criteria: WaitlistCriteria,
    pub name: String,
    pub phone: Phone,
    #[serde(rename = "pool")]
    pub verification: Verification,
    /// For an unverified entry, the key that it came through, as the log names that key.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub through: Option<String>,
    pub joined_at: Instant,
    /// The entry's position in that date's queue. It orders entries that joined at the same instant.
    #[serde(rename = "place")]
    pub position: usize,
    /// The times that were already free when the customer joined. They are not announced as openings.
    pub free_then: Vec<String>,
}

impl WaitlistEntry {
    /// Finds, among a phone's `entries`, one with the same name, criteria and verification as this one.
    pub fn repeats<'a>(&self, mut entries: impl Iterator<Item = &'a Self>) -> Option<&'a Self> {
        entries.find(|it| {
            (it.verification, &it.criteria) == (self.verification, &self.criteria)
                && PersonName::parse(&it.name).is_same_as(&PersonName::parse(&self.name))
        })
    }

    /// Refuses a verified entry if its phone already has [`MAX_WAITLIST_ENTRIES`] verified ones. Unverified entries are
    /// limited by their key's allowance instead.
    pub fn check_room<'a>(&self, entries: impl Iterator<Item = &'a Self>) -> Result<(), Refusal> {
        let is_verified = |entry: &&Self| entry.verification == Verification::Verified;
        if is_verified(&self) && entries.filter(is_verified).count() >= MAX_WAITLIST_ENTRIES {
            return Err(Refusal::WaitlistLimit { max: MAX_WAITLIST_ENTRIES });
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::fixture::{MON, Salon, date};

    /// A cut with Ana on Monday, starting from 10:00 to 11:00.
    fn criteria(salon: &Salon) -> WaitlistCriteria {
        WaitlistCriteria::of(&salon.query("cut by ana"), date(MON), 10 * 60..=11 * 60)
    }

    fn entry(salon: &Salon, name: &str, verification: Verification) -> WaitlistEntry {
        WaitlistEntry {
            id: WaitlistId::from_bits(0),
            criteria: criteria(salon),
            name: name.into(),
            phone: salon.phone(),
            verification,
            through: None,
            joined_at: salon.now,
            position: 0,
            free_then: vec![],
        }
    }

    #[test]
    fn the_times_are_those_in_the_window_at_which_the_customer_is_free() {
        let mut salon = Salon::usual();
        assert_eq!(criteria(&salon).times(&salon.availability(), salon.carla(), None), ["10:00", "10:30", "11:00"]);
        salon.book_carla("cut by bia", "09:30");
        assert_eq!(criteria(&salon).times(&salon.availability(), salon.carla(), None), ["10:30", "11:00"]);
    }

    #[test]
    fn a_customer_at_the_days_limit_is_still_told_of_times() {
        let mut salon = Salon::with(json!({"rules.max_bookings_per_day": 1}));
        salon.book_carla("cut by bia", "12:00");
        assert_eq!(criteria(&salon).times(&salon.availability(), salon.carla(), None), ["10:00", "10:30", "11:00"]);
    }

    #[test]
    fn only_a_booking_of_that_service_person_date_and_window_meets_the_criteria() {
        let table = [
            ("cut by ana", "11:00", true),
            ("cut by ana", "11:30", false),
            ("cut by ana", "2027-01-12 11:00", false),
            ("cut by bia", "11:00", false),
            ("trim by ana", "11:00", false),
        ];
        for (wanted, time, expected) in table {
            let mut salon = Salon::usual();
            let booking = salon.book(wanted, time);
            assert_eq!(criteria(&salon).are_met_by(&booking, &salon.business), expected, "{wanted} at {time}");
        }
    }

    #[test]
    fn an_entry_repeats_one_with_the_same_name_and_verification() {
        let salon = Salon::usual();
        let waiting = [entry(&salon, "José", Verification::Verified)];
        let table = [
            ("jose", Verification::Verified, true),
            ("Rui", Verification::Verified, false),
            ("José", Verification::Unverified, false),
        ];
        for (name, verification, expected) in table {
            assert_eq!(
                entry(&salon, name, verification).repeats(waiting.iter()).is_some(),
                expected,
                "{name} {verification:?}"
            );
        }
    }

    #[test]
    fn only_verified_entries_count_toward_a_phones_limit_of_five() {
        use Verification::{Unverified, Verified};
        let salon = Salon::usual();
        let table = [
            (Verified, 4, Verified, true),
            (Verified, 5, Verified, false),
            (Verified, 5, Unverified, true),
            (Unverified, 5, Verified, true),
        ];
        for (new, count, old, has_room) in table {
            let waiting = vec![entry(&salon, "Carla", old); count];
            assert_eq!(
                entry(&salon, "Carla", new).check_room(waiting.iter()).is_ok(),
                has_room,
                "{new:?} after {count} {old:?}"
            );
        }
    }
}
