//! What a customer was shown, and so may confirm.

use chrono::TimeDelta;
use serde::{Deserialize, Serialize};

use crate::base::id::BookingId;
use crate::base::time::Instant;
use crate::booking::plan::Plan;

pub const VALID_FOR: TimeDelta = TimeDelta::minutes(30);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Preview {
    /// The id that the booking will have. The preview is used up once a booking has it, so two confirmations that
    /// race can only make the same booking.
    pub booking: BookingId,
    pub plan: Plan,
    pub shown_at: Instant,
}

/// The previews shown to one key and caller for one customer, service and time: one for each choice of staff.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Previews(Vec<Preview>);

impl Previews {
    /// Latest first.
    pub fn valid(&self, now: Instant) -> impl Iterator<Item = &Preview> {
        self.0.iter().rev().filter(move |preview| now - preview.shown_at <= VALID_FOR)
    }

    pub fn add(&mut self, preview: Preview) {
        let staff = |plan: &Plan| plan.segments().map(|segment| segment.staff_id.clone()).collect::<Vec<_>>();
        self.0.retain(|old| preview.shown_at - old.shown_at <= VALID_FOR && staff(&old.plan) != staff(&preview.plan));
        self.0.push(preview);
    }
}
