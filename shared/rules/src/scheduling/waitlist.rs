//! Customers who would like a time that is not free.

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use crate::base::id::{ServiceId, StaffId, WaitlistId};
use crate::base::limits::MAX_WAITLIST_ENTRIES;
use crate::base::name::fold;
use crate::base::phone::Phone;
use crate::base::refusal::Refusal;
use crate::base::time::{Instant, hh_mm, minute_of};
use crate::booking::Booking;
use crate::booking::verification::Verification;
use crate::business::{Business, Service};
use crate::customer::limits::CustomerLimits;
use crate::scheduling::availability::Availability;
use crate::scheduling::query::SlotQuery;
use crate::scheduling::search::{self, Window};

/// What someone is waiting for. It holds no time for them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WaitlistCriteria {
    pub service: ServiceId,
    pub extra_services: Vec<ServiceId>,
    pub staff: Option<StaffId>,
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
            date,
            window,
        }
    }

    /// `None` if the business no longer has the services or the person.
    fn query<'a>(&self, business: &'a Business) -> Option<SlotQuery<'a>> {
        let ids = std::iter::once(&self.service).chain(&self.extra_services);
        let services: Vec<&Service> = ids.map(|id| business.service_by_id(id)).collect::<Option<_>>()?;
        let lead = self.staff.as_ref().map(|id| business.member_by_id(id).ok_or(())).transpose().ok()?;
        SlotQuery::led_by(business, &services, lead).ok()
    }

    /// Whether `booking` is what they were waiting for.
    pub fn are_met_by(&self, booking: &Booking, business: &Business) -> bool {
        let start = business.zone.wall(booking.plan.start());
        start.date() == self.date
            && self.window.contains(&minute_of(start))
            && self.query(business).is_some_and(|query| query.describes(&booking.plan))
    }

    /// The free starts that fit, and at which `customer` is not busy, as HH:MM.
    pub fn times(&self, availability: &Availability, customer: CustomerLimits) -> Vec<String> {
        let Some(mut query) = self.query(availability.business) else { return vec![] };
        query.customer = Some(customer.unlimited());
        let slots = search::slots(*availability, &query, self.date, &self.window).unwrap_or_default();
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
    /// For an unverified one, the key that it came through, as the log names that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub through: Option<String>,
    pub joined_at: Instant,
    /// The place in that date's queue, for those who joined at the same instant.
    pub place: usize,
    /// What was free when they joined, and so is no news.
    pub free_then: Vec<String>,
}

impl WaitlistEntry {
    /// The one of a phone's `entries` by which the same person, as verified as this one, already waits for the same.
    pub fn repeats<'a>(&self, mut entries: impl Iterator<Item = &'a Self>) -> Option<&'a Self> {
        entries.find(|it| {
            (it.verification, &it.criteria) == (self.verification, &self.criteria) && fold(&it.name) == fold(&self.name)
        })
    }

    /// Only a verified phone has a limit. Others are held by their key's allowance.
    pub fn check_room<'a>(&self, entries: impl Iterator<Item = &'a Self>) -> Result<(), Refusal> {
        let is_verified = |entry: &&Self| entry.verification == Verification::Verified;
        if is_verified(&self) && entries.filter(is_verified).count() >= MAX_WAITLIST_ENTRIES {
            return Err(Refusal::WaitlistLimit { max: MAX_WAITLIST_ENTRIES });
        }
        Ok(())
    }
}
