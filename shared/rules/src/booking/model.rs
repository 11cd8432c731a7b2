//! A booking, as it is stored.

use serde::{Deserialize, Serialize};

use crate::base::id::{BookingId, SeriesId};
use crate::base::refusal::Refusal;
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
    /// The customer cancelled inside the late window, where the business allows that.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub late: bool,
    /// A pupil who is marked completed is still in the class.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub keeps_seat: bool,
}

impl Booking {
    /// What staff quote to act only on the state that they saw. It counts from 1.
    pub fn revision(&self) -> u32 {
        self.changes + 1
    }

    pub fn check_revision(&self, seen: Option<u32>) -> Result<(), Refusal> {
        if seen.is_none_or(|seen| seen == self.revision()) {
            Ok(())
        } else {
            Err(Refusal::StaleRevision(self.revision()))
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
        if self.status.is_active() || self.keeps_seat { self.plan.uses(&self.id) } else { vec![] }
    }
}
