//! How a caller is told to pay a deposit.

use schemars::JsonSchema;
use serde::Serialize;
use slotkeeper_rules::access::pay_link;
use slotkeeper_rules::booking::Booking;

use crate::CallContext;
use crate::view::stamp;

// It adds nothing to a reply unless a deposit is awaited.
#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct HowToPay {
    /// Give the customer this link, at which they pay the deposit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pay_url: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    how_to_pay: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pay_by: Option<String>,
}

impl HowToPay {
    /// For the first of `bookings` that waits for a deposit.
    pub fn of<'b>(bookings: impl IntoIterator<Item = &'b Booking>, context: &CallContext) -> Self {
        let business = context.business;
        let Some(invoice) = bookings.into_iter().find_map(|booking| booking.bill.open_invoice()) else {
            return Self::default();
        };
        let pay_url = context.call.host.site.as_ref().and_then(|site| pay_link::url(site, business, &invoice.id));
        let how_to_pay = business.how_to_pay.clone().filter(|_| pay_url.is_none());
        Self { pay_url, how_to_pay, pay_by: Some(stamp(invoice.due_at, &business.zone)) }
    }
}
