//! Money as callers see it.

use chrono::NaiveDate;
use schemars::JsonSchema;
use serde::Serialize;
use slotkeeper_rules::access::pay_link;
use slotkeeper_rules::base::id::OwnedPackId;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::customer::record::Customer;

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

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct PackView {
    /// Only staff are given it.
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<OwnedPackId>,
    name: String,
    left: u32,
    until: NaiveDate,
}

impl PackView {
    /// Every pack that her record has, in the order in which they end.
    pub fn all(customer: &Customer, spent: &[OwnedPackId]) -> Vec<Self> {
        let mut all: Vec<Self> = customer
            .packs
            .iter()
            .map(|pack| Self {
                id: Some(pack.id.clone()),
                name: pack.name.clone(),
                left: pack.left(spent),
                until: pack.until,
            })
            .collect();
        all.sort_by_key(|pack| pack.until);
        all
    }

    /// Those that she can still use.
    pub fn usable(customer: &Customer, spent: &[OwnedPackId], today: NaiveDate) -> Vec<Self> {
        let all = Self::all(customer, spent).into_iter();
        all.filter(|pack| pack.left > 0 && pack.until >= today).map(|pack| Self { id: None, ..pack }).collect()
    }
}
