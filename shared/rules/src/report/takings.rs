//! The money that came in, less what went back, by how it was paid.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use crate::base::id::StaffId;
use crate::booking::Booking;
use crate::customer::packs::PackSale;

#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Takings {
    /// By method: payments, tips and packs sold, less refunds.
    takings_cents: BTreeMap<String, i64>,
    /// Less refunds. A pack becomes revenue only as its credits are spent.
    packs_sold_cents: i64,
}

impl Takings {
    fn count(&mut self, method: &str, amount: i64) {
        if amount != 0 {
            *self.takings_cents.entry(method.into()).or_default() += amount;
        }
    }

    /// Counts the payments for `booking`, or `staff`'s share of them.
    pub fn add(&mut self, booking: &Booking, staff: Option<&StaffId>) {
        let share = |amount| staff.map_or(amount, |_| booking.sum_for(staff, booking.shares(amount))).cast_signed();
        for payment in booking.bill.payments.iter().filter(|payment| !payment.is_authorized) {
            self.count(&payment.method, share(payment.amount + payment.tip));
            for refund in payment.refunds_made() {
                self.count(&refund.method, -share(refund.amount));
            }
        }
    }

    pub fn add_sale(&mut self, sale: &PackSale) {
        let amount = sale.amount.minor.cast_signed() * if sale.is_a_refund { -1 } else { 1 };
        self.packs_sold_cents += amount;
        self.count(&sale.method, amount);
    }
}
