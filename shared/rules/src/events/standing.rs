//! What a text says of a booking.

use serde::{Deserialize, Serialize};

use crate::audit::Facts;
use crate::base::id::{PlaceId, ServiceId, StaffId};
use crate::base::status::Status;
use crate::base::time::Instant;
use crate::booking::Booking;
use crate::booking::plan::Plan;
use crate::business::Business;

/// How a booking stands, as far as its customer is texted about it. A price, a length or a note is no part of that.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Standing {
    pub start: Instant,
    pub status: Status,
    /// The names of the services, and of the staff. Neither holds the customer's name.
    pub service: String,
    pub staff: String,
    parts: Vec<(ServiceId, StaffId)>,
    /// `None` for a booking that was made when the business had no places.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub place: Option<PlaceId>,
    /// While the booking waits for a deposit, its own part of that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub deposit_due: Option<u64>,
}

impl Standing {
    fn new(plan: &Plan, start: Instant, status: Status, deposit_due: Option<u64>) -> Self {
        let joined = |mut names: Vec<&str>| {
            names.dedup();
            names.join(" + ")
        };
        Self {
            start,
            status,
            deposit_due,
            service: joined(plan.segments().map(|it| it.service.as_str()).collect()),
            staff: joined(plan.segments().map(|it| it.staff.as_str()).collect()),
            parts: plan.segments().map(|it| (it.service_id.clone(), it.staff_id.clone())).collect(),
            place: plan.place.as_ref().map(|place| place.id.clone()),
        }
    }

    pub fn of(booking: &Booking, business: &Business) -> Self {
        Self::new(&booking.plan_without_name(business), booking.plan.start(), booking.status, booking.bill.awaited())
    }

    /// How a logged change left the booking. Gives `None` for a change that had no event.
    pub fn after(facts: &Facts) -> Option<Self> {
        Some(Self::new(facts.plan.as_ref()?, facts.starts_at, facts.status, facts.deposit_due))
    }

    /// How the booking stood before a logged change. Gives `None` if that change made it.
    pub fn before(facts: &Facts) -> Option<Self> {
        let was = facts.was.as_ref()?;
        Some(Self::new(was.plan.as_deref().or(facts.plan.as_ref())?, was.starts_at, was.status, was.deposit_due))
    }

    /// Whether the two have the same services, staff and place, whatever their times.
    pub fn has_parts_of(&self, other: &Self) -> bool {
        self.parts == other.parts && self.place == other.place
    }

    /// Whether the two have the same time, services, staff and place.
    pub fn is_same_visit(&self, other: &Self) -> bool {
        self.start == other.start && self.has_parts_of(other)
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.is_same_visit(other) && self.status == other.status && self.deposit_due == other.deposit_due
    }
}
