//! A booking as staff see it.

use std::collections::BTreeSet;

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::{CallContext, view};
use slotkeeper_rules::base::id::{BookingId, SeriesId};
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::base::status::Payment;
use slotkeeper_rules::booking::Booking;

#[derive(Serialize)]
pub struct StaffBooking {
    #[serde(flatten)]
    shown: view::Booking,
    minutes: i64,
    /// For each service.
    cleanup_minutes: Vec<u32>,
    phone: Option<Phone>,
    payment_status: Payment,
    #[serde(skip_serializing_if = "String::is_empty")]
    notes: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    series_id: Option<SeriesId>,
    /// The names of the rooms and equipment that it holds.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    resources: BTreeSet<String>,
}

impl StaffBooking {
    pub fn of(booking: &Booking, context: &CallContext) -> Self {
        let held =
            context.business.rooms.iter().filter(|room| booking.plan.segments().any(|it| it.needs.contains(&room.id)));
        Self {
            shown: view::Booking::of(booking, &context.business.zone),
            minutes: booking.plan.during().length().num_minutes(),
            cleanup_minutes: booking.plan.segments().map(|segment| segment.cleanup_minutes).collect(),
            phone: booking.customer.phone.clone(),
            payment_status: booking.payment,
            notes: booking.customer.notes.clone(),
            series_id: booking.series.clone(),
            resources: held.map(|room| room.name.clone()).collect(),
        }
    }
}

/// The reply of an action on one booking.
#[derive(Serialize)]
pub struct OneBooking {
    booking: StaffBooking,
}

impl OneBooking {
    pub fn of(booking: &Booking, context: &CallContext) -> Self {
        Self { booking: StaffBooking::of(booking, context) }
    }
}

/// One booking of a standing appointment.
#[derive(Clone, Serialize, Deserialize)]
pub struct Occurrence {
    pub id: BookingId,
    date: NaiveDate,
}

impl Occurrence {
    pub fn of(booking: &Booking) -> Self {
        Self { id: booking.id.clone(), date: booking.plan.promised.date() }
    }
}
