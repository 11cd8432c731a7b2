//! Giving a booking a payment status or a total, and making its list of payments say the same.
//!
//! Staff may correct anything but what Stripe recorded. A tool may correct only what tools recorded.

use super::{Actor, Lifecycle};
use crate::base::refusal::Refusal;
use crate::base::status::{PaymentStatus, Status};
use crate::booking::Booking;
use crate::booking::bill::Bill;
use crate::booking::payment::{OTHER, Payment, Recorder, Stated};

fn may_alter(by: Recorder, payment: &Payment) -> bool {
    // A refund that was really made stays on record, with its payment.
    let has_real_refund = payment.refunds.iter().any(|refund| !refund.is_stated);
    match payment.recorder {
        Recorder::Stripe => false,
        Recorder::Staff => by == Recorder::Staff,
        Recorder::Tool | Recorder::Unknown => by == Recorder::Staff || !has_real_refund,
    }
}

/// `total` is all that was received for the booking, in minor units.
pub(super) fn state(
    lifecycle: &Lifecycle,
    booking: &mut Booking,
    status: Option<PaymentStatus>,
    total: Option<u64>,
) -> Result<(), Refusal> {
    let Some(status) = status.or(total.map(|_| PaymentStatus::Captured)) else { return Ok(()) };
    if status == booking.bill.status() && status != PaymentStatus::Captured && total.is_none() {
        return Ok(());
    }
    let by = if lifecycle.actor == Actor::Staff { Recorder::Staff } else { Recorder::Tool };
    if status == PaymentStatus::None {
        booking.bill.payments.retain(|payment| !may_alter(by, payment));
    } else {
        state_amount(lifecycle, booking, by, total)?;
    }
    let bill = &mut booking.bill;
    for payment in bill.payments.iter_mut().filter(|payment| may_alter(by, payment) && payment.is_captured()) {
        payment.is_authorized = status == PaymentStatus::Authorized;
        if status == PaymentStatus::Refunded {
            payment.state_refunded(lifecycle.now, lifecycle.author);
        }
    }
    if bill.status() != status {
        return Err(Refusal::PaymentIsFixed);
    }
    bill.refund_owed = bill.refund_owed.min(bill.secured());
    bill.is_undecided &= bill.has_stake();
    Ok(())
}

/// Takes back any earlier status, and makes the payments add up to `total` or, with none, to what `captured` then means.
fn state_amount(lifecycle: &Lifecycle, booking: &mut Booking, by: Recorder, total: Option<u64>) -> Result<(), Refusal> {
    let charge = booking.charge();
    // A deposit alone makes the status `captured`, so an assistant that repeats it before the visit means nothing more.
    let is_under_way = booking.status.is_active() && (by == Recorder::Staff || booking.has_started(lifecycle.now));
    let means_in_full = is_under_way || booking.status == Status::Completed;
    let bill = &mut booking.bill;
    let is_awaited = by == Recorder::Staff && bill.invoice.is_some();
    for payment in bill.payments.iter_mut().filter(|payment| may_alter(by, payment)) {
        payment.is_authorized = false;
        payment.refunds.retain(|refund| !refund.is_stated);
        if is_awaited {
            payment.recorder = Recorder::Staff;
        }
    }
    let new = |amount, stated| Payment {
        stated: Some(stated),
        ..Payment::new(amount, OTHER, lifecycle.now, lifecycle.author, by)
    };
    let Some(total) = total else {
        let is_stated = bill.payments.iter().any(|it| it.stated.is_some() && it.is_captured());
        if !is_stated && (bill.status() != PaymentStatus::Captured || (means_in_full && bill.received() < charge)) {
            bill.payments.push(new(0, Stated::Price));
        }
        bill.follow_price(charge);
        return Ok(());
    };
    let total = total.saturating_sub(bill.credit_value());
    for payment in bill.payments.iter_mut().filter(|it| may_alter(by, it) && it.stated.is_some()) {
        payment.stated = Some(Stated::Total);
    }
    if total < bill.received() {
        reduce(bill, by, bill.received() - total)?;
    }
    if total > bill.received() || bill.status() != PaymentStatus::Captured {
        let rest = total - bill.received();
        match bill.payments.last_mut().filter(|it| it.stated.is_some() && it.recorder == by && it.refunds.is_empty()) {
            Some(last) => *last = new(last.amount + rest, Stated::Total),
            None => bill.payments.push(new(rest, Stated::Total)),
        }
    }
    Ok(())
}

/// Takes `excess` off the payments that `by` may alter, latest first.
fn reduce(bill: &mut Bill, by: Recorder, mut excess: u64) -> Result<(), Refusal> {
    for payment in bill.payments.iter_mut().rev().filter(|payment| may_alter(by, payment)) {
        let cut = payment.net().min(excess);
        payment.amount -= cut;
        excess -= cut;
    }
    bill.payments.retain(|it| it.amount > 0 || it.tip > 0 || !may_alter(by, it));
    if excess > 0 { Err(Refusal::PaymentIsFixed) } else { Ok(()) }
}
