//! Why a booking's money needs staff.

use chrono::TimeDelta;
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::bill::Ending;

/// The timer runs every minute, so anything that it has left for this long is stuck.
const PATIENCE: TimeDelta = TimeDelta::minutes(15);

/// Gives `None` if staff have nothing to do.
pub(crate) fn why(booking: &Booking, now: Instant) -> Option<String> {
    let bill = &booking.bill;
    if bill.is_undecided {
        let what = if bill.at_stake() > 0 { booking.money(bill.at_stake()).to_string() } else { "its credit".into() };
        let has_paid_more = bill.deposit.is_some_and(|deposit| bill.at_stake() > deposit);
        let kept = if has_paid_more { "keep the deposit, and the rest is then owed" } else { "keep that" };
        return Some(format!(
            "This was cancelled or moved late. If that was the business's doing, give {what} back. If it was the customer's, {kept}."
        ));
    }
    if bill.refund_owed > 0 {
        let refunds = bill.payments.iter().flat_map(|payment| &payment.refunds);
        let failure = refunds.filter_map(|refund| refund.failure()).next_back();
        let failure = failure.map(|why| format!(" Stripe could not refund it: {why}")).unwrap_or_default();
        let has_lapsed = bill.ending == Some(Ending::Lapsed);
        let or =
            if has_lapsed { " It came after the hold had ended, so you may restore the booking instead." } else { "" };
        return Some(format!("A refund of {} is owed.{failure}{or}", booking.money(bill.refund_owed)));
    }
    let mut unsent =
        bill.refunds_to_follow().filter(|(_, refund, at_stripe)| at_stripe.id.is_none() && now - refund.at > PATIENCE);
    if let Some((_, refund, _)) = unsent.next() {
        let amount = booking.money(refund.amount);
        return Some(format!(
            "Stripe has yet to take a refund of {amount}. It is still being tried, so do not give it back in another way. Check Stripe's key."
        ));
    }
    let is_stuck = bill.deposit_due() > 0 && bill.open_invoice().is_some_and(|invoice| now - invoice.due_at > PATIENCE);
    is_stuck.then(|| "This hold should have ended, but it is not yet known whether it was paid. Check Stripe's key, or confirm or cancel the booking.".into())
}
