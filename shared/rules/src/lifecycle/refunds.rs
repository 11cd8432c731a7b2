//! Giving money back: by hand, or through Stripe.

use chrono::TimeDelta;
use serde::Deserialize;

use super::transition::Draft;
use super::{EventKind, Lifecycle, Step, Transition, credits};
use crate::base::refusal::{BadInput, Refusal};
use crate::booking::payment::{PACK, Recorder, Refund, STRIPE, StripeRefund};
use crate::booking::{Booking, By};

/// The most payments and refunds that staff can record on one booking, which is one DynamoDB item.
const MAX_ENTRIES: usize = 50;
/// Stripe says that a refund which has succeeded can still fail for this long.
const MAY_FAIL_FOR: TimeDelta = TimeDelta::days(30);

/// What staff give back.
#[derive(Clone, Copy, Debug, Default)]
pub struct Refunding<'a> {
    /// In minor units. The default is what is owed, or else all that was paid.
    pub amount: Option<u64>,
    /// The default is the way in which it was paid.
    pub method: Option<&'a str>,
}

/// What Stripe says of a refund.
#[derive(Clone, Debug, Deserialize)]
pub enum RefundNews {
    Pending { id: String },
    Succeeded { id: String },
    Failed { why: String },
}

pub(super) fn check_room(booking: &Booking) -> Result<(), Refusal> {
    let entries: usize = booking.bill.payments.iter().map(|payment| 1 + payment.refunds.len()).sum();
    if entries > MAX_ENTRIES { Err(BadInput::TooManyPayments { max: MAX_ENTRIES }.into()) } else { Ok(()) }
}

/// Records a refund of payment `n`. If its `method` is Stripe, the payments function then asks Stripe for it.
pub(super) fn record(lifecycle: &Lifecycle, booking: &mut Booking, n: usize, amount: u64, method: &str) {
    let key = format!("{}-{}-{n}-{}", booking.id, booking.revision(), lifecycle.now.timestamp());
    let at_stripe =
        (method == STRIPE).then_some(StripeRefund { key, id: None, ask_at: Some(lifecycle.now), failure: None });
    let refund = Refund {
        amount,
        method: method.into(),
        at: lifecycle.now,
        author: lifecycle.author.into(),
        is_stated: false,
        at_stripe,
    };
    booking.bill.payments[n].refunds.push(refund);
}

/// Gives back `amount` of what is at stake, latest payment first. What Stripe cannot refund is left for staff to.
pub(super) fn give_back(lifecycle: &Lifecycle, booking: &mut Booking, amount: u64) {
    // What is owed already is part of what is at stake.
    let mut left = amount.max(std::mem::take(&mut booking.bill.refund_owed));
    for n in (0..booking.bill.payments.len()).rev() {
        let payment = &booking.bill.payments[n];
        let part = if booking.bill.is_at_stake(payment) { payment.net().min(left) } else { 0 };
        left -= part;
        if part > 0 && payment.recorder == Recorder::Stripe && lifecycle.business.takes_cards {
            record(lifecycle, booking, n, part, STRIPE);
        } else {
            booking.bill.refund_owed += part;
        }
    }
}

/// Staff's refund. With no amount, it also gives back any credit, unless all that it does is to settle a refund that is owed.
pub(super) fn refund(
    lifecycle: &Lifecycle,
    before: &Booking,
    Refunding { amount, method }: Refunding,
) -> Result<Transition, Refusal> {
    let mut draft = Draft::of(before, lifecycle.actor);
    let booking = &mut draft.booking;
    let owed = Some(before.bill.refund_owed).filter(|owed| *owed > 0 && !before.bill.is_undecided);
    if method == Some(PACK) || (amount.is_none() && owed.is_none()) {
        credits::give_back(booking);
    }
    let can_refund = |n: &usize| {
        method != Some(PACK) && (method != Some(STRIPE) || before.bill.payments[*n].recorder == Recorder::Stripe)
    };
    // What a tool recorded goes last, since that money may never have come.
    let mut order: Vec<usize> = (0..before.bill.payments.len()).rev().filter(can_refund).collect();
    order.sort_by_key(|n| before.bill.payments[*n].recorder == Recorder::Tool);
    let most: u64 = order.iter().map(|n| before.bill.payments[*n].net()).sum();
    let total = amount.unwrap_or(owed.unwrap_or(most).min(most));
    if total > most {
        return Err(BadInput::RefundTooLarge { most: before.money(most).to_string() }.into());
    }
    if total == 0 && booking.bill.credits == before.bill.credits {
        return Err(Refusal::NothingToRefund);
    }
    booking.bill.fix_amounts();
    let mut left = total;
    for n in order {
        let payment = &before.bill.payments[n];
        let part = payment.net().min(left);
        let method = method.unwrap_or(&payment.method);
        if part > 0 && method == STRIPE && !lifecycle.business.takes_cards {
            return Err(BadInput::StripeNotConnected.into());
        }
        if part > 0 {
            record(lifecycle, booking, n, part, method);
        }
        left -= part;
    }
    booking.bill.refund_owed = booking.bill.refund_owed.saturating_sub(total);
    booking.bill.is_undecided = false;
    check_room(booking)?;
    draft.note_payment_status();
    Ok(draft.finish(Step::Refunded, None))
}

/// Takes in what Stripe says of the refund that has this idempotency `key`. One that has failed is owed again.
pub(super) fn follow(lifecycle: &Lifecycle, before: &Booking, key: &str, news: &RefundNews) -> Transition {
    let mut draft = Draft::of(before, lifecycle.actor);
    let bill = &mut draft.booking.bill;
    let now = lifecycle.now;
    for refund in bill.payments.iter_mut().flat_map(|payment| &mut payment.refunds) {
        let Some(at_stripe) = refund.at_stripe.as_mut().filter(|it| it.key == key && it.ask_at.is_some()) else {
            continue;
        };
        let age = now - refund.at;
        match news {
            RefundNews::Pending { id } => {
                at_stripe.id = Some(id.into());
                at_stripe.ask_at = Some(now + age.clamp(TimeDelta::hours(1), TimeDelta::days(2)));
            }
            RefundNews::Succeeded { id } => {
                at_stripe.id = Some(id.into());
                let next = now + (age * 3).max(TimeDelta::days(2));
                at_stripe.ask_at = (age < MAY_FAIL_FOR).then_some(next.min(refund.at + MAY_FAIL_FOR));
            }
            RefundNews::Failed { why } => {
                at_stripe.ask_at = None;
                at_stripe.failure = Some(why.into());
                bill.refund_owed += refund.amount;
            }
        }
    }
    if draft.booking.bill.refund_owed == before.bill.refund_owed {
        // Staff who are looking at the booking have missed nothing.
        return draft.finish(Step::RefundFollowed, None).at_revision_of(before).made_by(By::System);
    }
    draft.happened(EventKind::StatusChanged);
    draft.finish(Step::RefundFailed, None).made_by(By::System)
}
