//! What becomes of a deposit or a credit when its booking is called off, missed or restored.

use schemars::JsonSchema;
use serde::Deserialize;

use super::transition::Draft;
use super::{EventKind, Grouping, Lifecycle, Step, Transition, credits, deposits, refunds};
use crate::base::refusal::Refusal;
use crate::base::time::Instant;
use crate::booking::bill::{Ending, InvoiceKind, LateMove, PassedDeposit};
use crate::booking::{Booking, By};
use crate::business::Business;

/// Whose cancellation it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Whose {
    Customer,
    Business,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Settlement {
    GiveBack,
    Keep,
    /// Staff are to say.
    Undecided,
}

/// How a cancellation of `booking` is settled, if it is known `whose` it is.
pub(super) fn of_cancellation(
    booking: &Booking,
    whose: Option<Whose>,
    business: &Business,
    now: Instant,
) -> Settlement {
    let bill = &booking.bill;
    if !bill.has_stake() || bill.is_an_unpaid_hold() {
        return Settlement::GiveBack;
    }
    match (whose, booking.is_in_late_window(business, now), bill.late_move) {
        (Some(Whose::Business), ..) | (_, false, None) => Settlement::GiveBack,
        (Some(Whose::Customer), true, _) | (Some(Whose::Customer), _, Some(LateMove::ByTheCustomer)) => {
            Settlement::Keep
        }
        _ => Settlement::Undecided,
    }
}

impl Booking {
    /// Whether a cancellation at `now` would settle a deposit or credit by whose it is. The customer may then lose that.
    pub fn must_say_whose(&self, business: &Business, now: Instant) -> bool {
        of_cancellation(self, None, business, now) == Settlement::Undecided
    }

    /// Whether becoming `moved` takes the booking into the late window, so that cancelling would cost her a deposit or credit.
    pub fn is_put_at_risk_by(&self, moved: &Self, business: &Business, now: Instant) -> bool {
        (moved.bill.has_stake() || moved.bill.deposit_due() > 0)
            && moved.is_in_late_window(business, now)
            && !self.is_in_late_window(business, now)
    }
}

/// Cancels the booking, and settles its money.
pub(super) fn call_off(lifecycle: &Lifecycle, draft: &mut Draft, settlement: Settlement) -> Result<(), Refusal> {
    draft.call_off()?;
    settle(lifecycle, draft, settlement);
    Ok(())
}

/// Settles the money of a booking that has just been cancelled, rejected or missed.
pub(super) fn settle(lifecycle: &Lifecycle, draft: &mut Draft, settlement: Settlement) {
    let booking = &mut draft.booking;
    let bill = &mut booking.bill;
    let still_due =
        if bill.open_invoice().is_some_and(|it| it.kind == InvoiceKind::Hold) { bill.deposit_due() } else { 0 };
    bill.invoice = None;
    bill.refunded_before = bill.refunded();
    let deposit = bill.deposit.unwrap_or(0).min(bill.at_stake() + still_due);
    match settlement {
        Settlement::Undecided => bill.is_undecided = true,
        // What she paid beyond the deposit is hers.
        Settlement::Keep => {
            let beyond = bill.deposit.map_or(0, |deposit| bill.at_stake().saturating_sub(deposit));
            refunds::give_back(lifecycle, booking, beyond);
        }
        Settlement::GiveBack if lifecycle.has_next_date && deposit > 0 => {
            credits::give_back(booking);
            let all = std::mem::take(&mut booking.bill.payments);
            let (payments, rest) = all.into_iter().partition(|it| booking.bill.is_at_stake(it) && it.net() > 0);
            booking.bill.payments = rest;
            booking.bill.refund_owed = 0;
            booking.bill.ending = Some(Ending::PassedOn);
            draft.passed = Some(PassedDeposit { deposit, payments });
        }
        Settlement::GiveBack => {
            credits::give_back(booking);
            refunds::give_back(lifecycle, booking, booking.bill.at_stake());
        }
    }
}

/// For a visit that takes place after all. The money that the business still has pays for it, and so does a credit that had gone back.
pub(super) fn reopen(lifecycle: &Lifecycle, booking: &mut Booking) {
    booking.bill.refund_owed = 0;
    booking.bill.is_undecided = false;
    if booking.bill.ending.take() == Some(Ending::CreditReturned) && booking.bill.received() == 0 {
        credits::spend(lifecycle, booking, |_| true);
    }
}

/// Gives the next date of a series the deposit of the one that was cancelled.
pub(super) fn inherit(lifecycle: &Lifecycle, booking: &Booking, passed: &PassedDeposit) -> Transition {
    let mut draft = Draft::of(booking, lifecycle.actor);
    let bill = &mut draft.booking.bill;
    bill.fix_amounts();
    bill.deposit = Some(bill.deposit.unwrap_or(0) + passed.deposit);
    bill.payments.extend(passed.payments.iter().cloned());
    if let Some(invoice) = bill.invoice.as_mut().filter(|invoice| invoice.kind == InvoiceKind::LaterDate) {
        invoice.kind = InvoiceKind::Hold;
    }
    deposits::release_if_paid(&mut draft.booking);
    draft.note_payment_status();
    draft.finish(Step::DepositPassed, None)
}

/// Ends the wait for a deposit that was not paid in time. The booking is cancelled, unless it is to go `to_staff`, has had something
/// paid, or stood before the deposit was raised.
pub(super) fn lapse(
    lifecycle: &Lifecycle,
    booking: &Booking,
    to_staff: bool,
    grouping: Grouping,
) -> Result<Transition, Refusal> {
    let mut draft = Draft::of(booking, lifecycle.actor);
    let mut step = Step::Overdue;
    if booking.bill.is_an_unpaid_hold() && !to_staff {
        call_off(lifecycle, &mut draft, Settlement::GiveBack)?;
        draft.booking.bill.ending = Some(Ending::Lapsed);
        step = Step::Lapsed;
    } else if let Some(invoice) = draft.booking.bill.invoice.as_mut().filter(|invoice| !invoice.is_overdue) {
        invoice.is_overdue = true;
        draft.happened(EventKind::StatusChanged);
    }
    Ok(draft.finish(step, None).with_grouping(grouping).made_by(By::System))
}
