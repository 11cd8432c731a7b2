//! A booking, as it is stored.

use serde::{Deserialize, Serialize};

use crate::base::id::{BookingId, SeriesId};
use crate::base::status::{Payment, Status};
use crate::base::time::Instant;
use crate::booking::contact::Contact;
use crate::booking::diary::ResourceUse;
use crate::booking::plan::Plan;
use crate::booking::request::Request;
use crate::booking::verification::Verification;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Booking {
    pub id: BookingId,
    pub plan: Plan,
    pub status: Status,
    pub payment: Payment,
    #[serde(rename = "pool")]
    pub verification: Verification,
    pub customer: Contact,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub request: Option<Request>,
    /// For an imported booking, a fingerprint of its row.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub origin: Option<String>,
    /// For a standing appointment.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub series: Option<SeriesId>,
    pub created_at: Instant,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub moved_at: Option<Instant>,
    /// How many times it has changed.
    #[serde(default)]
    pub changes: u32,
}

impl Booking {
    pub fn new(
        id: BookingId,
        plan: Plan,
        status: Status,
        verification: Verification,
        customer: Contact,
        now: Instant,
    ) -> Self {
        Self {
            id,
            plan,
            status,
            payment: Payment::None,
            verification,
            customer,
            request: None,
            origin: None,
            series: None,
            created_at: now,
            moved_at: None,
            changes: 0,
        }
    }

    pub fn has_started(&self, now: Instant) -> bool {
        self.plan.start() <= now
    }

    pub fn is_upcoming(&self, now: Instant) -> bool {
        self.status.is_active() && !self.has_started(now)
    }

    /// Whether staff have something to decide.
    pub fn waits(&self) -> bool {
        self.request.is_some() || self.status == Status::PendingConfirmation
    }

    pub fn uses(&self) -> Vec<ResourceUse> {
        if self.status.is_active() { self.plan.uses(&self.id) } else { vec![] }
    }

    /// A copy to change. Any change makes a waiting request stale.
    pub fn revised(&self) -> Self {
        let customer = Contact { request_reason: None, ..self.customer.clone() };
        Self { request: None, customer, changes: self.changes + 1, ..self.clone() }
    }
}
