//! Recording a payment that staff took, or that came through Stripe.

use super::transition::Draft;
use super::{Grouping, Lifecycle, Step, Transition, credits, deposits, refunds};
use crate::base::money::Money;
use crate::base::refusal::{BadInput, Refusal};
use crate::booking::bill::InvoiceKind;
use crate::booking::payment::{OTHER, PACK, Payment, Recorder, STRIPE};
use crate::booking::{Booking, By};

/// What staff took. Amounts are in minor units.
#[derive(Clone, Copy, Debug, Default)]
pub struct Paying<'a> {
    /// The default is the balance.
    pub amount: Option<u64>,
    pub tip: u64,
    pub method: Option<&'a str>,
    /// The final price, if staff settle it at the same time.
    pub price: Option<Money>,
    pub grouping: Grouping,
}

/// One booking's part of a payment at Stripe, in minor units.
#[derive(Clone, Copy, Debug)]
pub struct CardPayment<'a> {
    pub stripe_id: &'a str,
    pub toward_deposit: u64,
    /// What came although it was no longer due. It is refunded.
    pub surplus: u64,
    pub grouping: Grouping,
}

/// Adds a payment. It takes the place of money that was only promised, and of as much of a tool's word as it makes too much.
fn add(booking: &mut Booking, payment: Payment) {
    let charge = booking.charge();
    let bill = &mut booking.bill;
    bill.fix_amounts();
    bill.payments.retain(|it| !it.is_authorized);
    let mut too_much = (bill.received() + payment.net()).saturating_sub(charge).min(payment.net());
    bill.payments.retain_mut(|it| {
        let cut = if it.recorder == Recorder::Tool { it.net().min(too_much) } else { 0 };
        it.amount -= cut;
        too_much -= cut;
        cut == 0 || it.amount > 0
    });
    bill.payments.push(payment);
}

pub(super) fn pay(lifecycle: &Lifecycle, before: &Booking, paying: Paying) -> Result<Transition, Refusal> {
    let mut draft = Draft::of(before, lifecycle.actor);
    draft.booking.bill.fix_amounts();
    draft.set_price(paying.price);
    match paying.method.unwrap_or(OTHER) {
        STRIPE => return Err(BadInput::MethodIsStripes.into()),
        PACK if paying.amount.is_some() || paying.tip > 0 => return Err(BadInput::PackTakesNoAmount.into()),
        PACK => pay_with_credits(lifecycle, &mut draft.booking)?,
        method => pay_with_money(lifecycle, &mut draft.booking, paying, method)?,
    }
    deposits::release_if_paid(&mut draft.booking);
    draft.note_payment_status();
    Ok(draft.finish(Step::Paid, None).with_grouping(paying.grouping))
}

fn pay_with_money(lifecycle: &Lifecycle, booking: &mut Booking, paying: Paying, method: &str) -> Result<(), Refusal> {
    let amount = paying.amount.unwrap_or(booking.balance().minor.max(booking.bill.deposit_due()));
    if amount == 0 && paying.tip == 0 {
        return if paying.price.is_some() { Ok(()) } else { Err(Refusal::NothingToPay) };
    }
    if booking.bill.open_invoice().is_some_and(|it| it.kind == InvoiceKind::LaterDate) {
        let why = "this date waits for the deposit of its series, so record that on the first date".into();
        return Err(BadInput::WrongValue { argument: "booking_id".into(), why }.into());
    }
    // An amount past a final price is a slip of the finger, or the same payment for a second time.
    let most = booking.charge().saturating_sub(booking.bill.secured()).max(booking.bill.deposit_due());
    if amount > most && !booking.plan.is_price_from() && booking.plan.price().minor > 0 {
        return Err(BadInput::PaymentTooLarge { most: booking.money(most).to_string() }.into());
    }
    add(
        booking,
        Payment { tip: paying.tip, ..Payment::new(amount, method, lifecycle.now, lifecycle.author, Recorder::Staff) },
    );
    // A transfer that comes after the hold has ended is hers, unless staff restore the booking.
    if booking.status.is_called_off() && !booking.late && booking.bill.deposit > Some(0) {
        booking.bill.refund_owed += amount;
    }
    refunds::check_room(booking)
}

/// Spends credits on a booking that was made before she had them. Money that they make too much goes back to her.
fn pay_with_credits(lifecycle: &Lifecycle, booking: &mut Booking) -> Result<(), Refusal> {
    let had = booking.bill.credits.len();
    credits::spend(lifecycle, booking, |_| true);
    if booking.bill.credits.len() == had {
        return Err(if booking.charge() == 0 { Refusal::NothingToPay } else { Refusal::NoCredit });
    }
    let charge = booking.charge();
    booking.bill.ending = None;
    booking.bill.deposit = booking.bill.deposit.map(|deposit| deposit.min(charge));
    refunds::give_back(lifecycle, booking, booking.bill.at_stake().saturating_sub(charge));
    Ok(())
}

/// No rule can refuse this, since the money has come.
pub(super) fn receive(lifecycle: &Lifecycle, before: &Booking, card: CardPayment) -> Transition {
    let mut draft = Draft::of(before, lifecycle.actor);
    let booking = &mut draft.booking;
    let amount = card.toward_deposit + card.surplus;
    let payment = Payment::new(amount, STRIPE, lifecycle.now, lifecycle.author, Recorder::Stripe);
    let payment = Payment { stripe_id: Some(card.stripe_id.into()), ..payment };
    if card.toward_deposit > 0 {
        add(booking, payment);
    } else {
        booking.bill.payments.push(payment);
    }
    if card.surplus > 0 {
        refunds::record(lifecycle, booking, booking.bill.payments.len() - 1, card.surplus, STRIPE);
    }
    deposits::release_if_paid(booking);
    draft.note_payment_status();
    draft.finish(Step::Paid, None).with_grouping(card.grouping).made_by(By::Customer)
}

/// Lets a later date of a series stand, now that the deposit that it waited for is no longer due.
pub(super) fn release(lifecycle: &Lifecycle, before: &Booking) -> Transition {
    let mut draft = Draft::of(before, lifecycle.actor);
    deposits::release(&mut draft.booking);
    draft.note_payment_status();
    draft.finish(Step::Released, None).with_grouping(Grouping::Further).made_by(By::System)
}
