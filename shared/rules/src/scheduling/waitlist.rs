//! Customers who would like a time that is not free.

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use crate::base::id::WaitlistId;
use crate::base::limits::MOST_WAITLIST_ENTRIES;
use crate::base::name::fold;
use crate::base::phone::Phone;
use crate::base::refusal::Refusal;
use crate::base::time::{Instant, hh_mm, minute_of};
use crate::booking::verification::Verification;
use crate::business::Business;
use crate::customer::limits::CustomerLimits;
use crate::scheduling::availability::Availability;
use crate::scheduling::query::SlotQuery;
use crate::scheduling::search::Window;

/// What someone is waiting for. It holds no time for them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WaitlistCriteria {
    pub service: String,
    pub extra_services: Vec<String>,
    pub staff: Option<String>,
    pub date: NaiveDate,
    pub window: Window,
}

impl WaitlistCriteria {
    pub fn query<'a>(&self, business: &'a Business) -> Result<SlotQuery<'a>, Refusal> {
        SlotQuery::new(business, &self.service, &self.extra_services, self.staff.as_deref())
    }

    /// The free starts that fit it, as HH:MM. None, for a customer who has since got such a time.
    pub fn times(&self, given: &Availability, query: &SlotQuery) -> Vec<String> {
        let mut booked =
            query.customer.iter().flat_map(CustomerLimits::starts).map(|start| given.business.zone.wall(start));
        if booked.any(|at| at.date() == self.date && self.window.contains(&minute_of(at))) {
            return vec![];
        }
        let slots = given.slots(query, self.date, &self.window).unwrap_or_default();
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
    pub joined_at: Instant,
    /// The place in that date's queue, for those who joined at the same instant.
    pub place: usize,
    /// What was free when they joined, and so is no news.
    pub free_then: Vec<String>,
}

/// One phone's entries on the waitlist.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct WaitlistEntries(pub Vec<WaitlistEntry>);

impl WaitlistEntries {
    pub fn forget_before(&mut self, today: NaiveDate) {
        self.0.retain(|entry| entry.criteria.date >= today);
    }

    /// Adds `new` unless the same person already waits for the same thing. Gives the entry that then stands.
    pub fn join(&mut self, new: WaitlistEntry) -> Result<WaitlistEntry, Refusal> {
        let alike = || self.0.iter().filter(|entry| entry.verification == new.verification);
        if let Some(same) = alike().find(|entry| entry.criteria == new.criteria && fold(&entry.name) == fold(&new.name))
        {
            return Ok(same.clone());
        }
        if alike().count() >= MOST_WAITLIST_ENTRIES {
            return Err(Refusal::WaitlistLimit(MOST_WAITLIST_ENTRIES));
        }
        self.0.push(new.clone());
        Ok(new)
    }
}
