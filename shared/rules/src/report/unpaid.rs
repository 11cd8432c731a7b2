//! The appointments that are finished, and for which some or all of the price is still owed.

use std::collections::BTreeMap;

use crate::base::id::{BookingId, StaffId};
use crate::base::status::Status;
use crate::base::time::Instant;
use crate::booking::Booking;
use crate::booking::payment::Payment;

/// How many are kept to be listed. The rest are only counted.
const MAX_LISTED: usize = 50;

#[derive(Default)]
pub struct Unpaid {
    pub count: u64,
    /// The sum of their balances, in the currency's minor units.
    pub total: u64,
    latest: BTreeMap<(Instant, BookingId), Booking>,
}

impl Unpaid {
    /// Counts `booking`, or the part of it that is `staff`'s, if that is finished and unpaid.
    ///
    /// A confirmed booking that has ended is finished, since many businesses mark only no-shows. Nothing is owed for one that is
    /// free or was refunded, or whose total has been given, as for a discount.
    pub fn add(&mut self, booking: &Booking, staff: Option<&StaffId>, now: Instant) {
        let is_settled = |payment: &Payment| payment.stated.is_some() && !payment.is_authorized;
        let has_been_refunded = booking.bill.deposit.is_none() && booking.bill.refunds().next().is_some();
        if booking.bill.payments.iter().any(is_settled) || has_been_refunded {
            return;
        }
        let Some(part) = booking.part_for(staff) else { return };
        let has_ended = part.status == Status::Confirmed && part.plan.during().end <= now;
        let balance = part.balance().minor;
        if (has_ended || part.status == Status::Completed) && balance > 0 {
            self.count += 1;
            self.total += balance;
            self.latest.insert((part.plan.start(), part.id.clone()), part.into_owned());
            if self.latest.len() > MAX_LISTED {
                self.latest.pop_first();
            }
        }
    }

    /// The latest of them, latest first. Each has only the part that was counted.
    pub fn listed(&self) -> impl Iterator<Item = &Booking> {
        self.latest.values().rev()
    }
}
