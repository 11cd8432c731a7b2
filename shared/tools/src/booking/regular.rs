//! Who a verified caller is, so that "my usual" needs no other call.

use schemars::JsonSchema;
use serde::Serialize;
use slotkeeper_engine::customer::history::ReturningCaller;
use slotkeeper_engine::personal::Personal;
use slotkeeper_engine::{CallContext, view};

const MAX_OTHERS: usize = 5;

#[derive(Serialize, JsonSchema)]
pub struct Regular {
    /// Of whoever this number books for most. Book for them under exactly this name.
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<Personal>,
    #[serde(skip_serializing_if = "Option::is_none")]
    last_visit: Option<view::Booking>,
    /// What they had before it on the same day, where that was booked apart.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    earlier_that_day: Vec<view::Booking>,
    #[serde(skip_serializing_if = "Option::is_none")]
    next_booking: Option<view::Booking>,
    /// The other people whom it may act for, or has booked for lately.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    others: Vec<Personal>,
}

impl Regular {
    pub fn of(caller: ReturningCaller, context: &CallContext) -> Self {
        let mut visits: Vec<_> = caller.last_visits.iter().map(|visit| context.shown(visit)).collect();
        Self {
            name: caller.name.map(Personal::once),
            last_visit: visits.pop(),
            earlier_that_day: visits,
            next_booking: caller.next_booking.map(|booking| context.shown(&booking)),
            others: caller.others.into_iter().take(MAX_OTHERS).map(Personal::once).collect(),
        }
    }
}
