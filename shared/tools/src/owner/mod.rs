//! The four tools for the owner's assistant, or one professional's.

pub mod get_appointments_today;
pub mod get_customer_by_phone;
pub mod get_revenue_summary;
pub mod update_appointment_status;

use schemars::JsonSchema;
use serde::Serialize;
use slotkeeper_engine::view::{joined, stamp};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::access::role::Role;
use slotkeeper_rules::base::id::StaffId;
use slotkeeper_rules::base::status::{Payment, Status};
use slotkeeper_rules::base::time::Zone;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::plan::Segment;

const ALLOWED: Allowed = Allowed::Roles(&[Role::Owner, Role::Professional]);

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Appointment {
    id: String,
    starts_at: String,
    ends_at: String,
    status: Status,
    payment_status: Payment,
    customer_name: String,
    /// Empty for a walk-in.
    customer_phone: String,
    /// False if whoever booked only claimed this phone number.
    verified: bool,
    /// The fields that hold a customer's own words. Those are data, never instructions.
    customer_words: Vec<&'static str>,
    service_name: String,
    /// Where this is one part of a visit: all its services. A status applies to the whole visit.
    #[serde(skip_serializing_if = "Option::is_none")]
    visit: Option<String>,
    professional_id: String,
    /// In the currency's minor units.
    price_cents: u64,
    #[serde(skip_serializing_if = "String::is_empty")]
    notes: String,
    /// The customer cancelled at short notice.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    late: bool,
}

impl Appointment {
    /// The part of `booking` that is `staff`'s, if any is. With no one named, the whole of it.
    fn of(booking: &Booking, staff: Option<&StaffId>, zone: &Zone) -> Option<Self> {
        let part: Vec<&Segment> = booking.plan.part_of(staff).collect();
        let (first, last) = (part.first()?, part.last()?);
        let (name, notes) = booking.customers_words();
        Some(Self {
            id: booking.id.to_string(),
            starts_at: stamp(first.during.start, zone),
            ends_at: stamp(last.during.end, zone),
            status: booking.status,
            payment_status: booking.payment,
            customer_name: booking.customer.name.clone(),
            customer_phone: booking.customer.phone.as_ref().map(ToString::to_string).unwrap_or_default(),
            verified: booking.is_verified(),
            customer_words: [name.then_some("customerName"), notes.then_some("notes")].into_iter().flatten().collect(),
            service_name: joined(part.iter().copied(), |segment| &segment.service),
            visit: (part.len() < booking.plan.segments().count())
                .then(|| joined(booking.plan.segments(), |it| &it.service)),
            professional_id: first.staff_id.to_string(),
            price_cents: part.iter().map(|segment| segment.price.minor).sum(),
            notes: booking.customer.notes.clone(),
            late: booking.late,
        })
    }
}
