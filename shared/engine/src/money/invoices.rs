//! An invoice, and the bookings that wait for it to be paid.
//!
//! Each function here makes the commit conditional on the invoice's [`Checkout`], or on there being none. So a session cannot be
//! opened for an invoice that is lapsing, and a payment cannot be taken in twice.

use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::id::InvoiceId;
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::checkout::{Checkout, CheckoutState};
use slotkeeper_rules::lifecycle::{CardPayment, Command, Grouping};
use slotkeeper_store::{BusinessStore, Fault, Needs, Stored, bookings};

use crate::booking::steps;
use crate::{CallContext, Failure};

/// How many sessions one invoice may have. Whoever has its link could otherwise fill the log while Stripe refuses them.
const MAX_ATTEMPTS: u32 = 20;
/// How many bookings' days are read ahead. It is more than one transaction can change.
const READ_AHEAD: usize = 20;

/// How an invoice stands.
pub struct InvoiceState {
    pub id: InvoiceId,
    /// Those that owe part of it come first.
    pub bookings: Vec<Stored<Booking>>,
    pub checkout: Option<Stored<Checkout>>,
    /// Only later dates of a series are left, and the deposit that they waited for has been paid or waived.
    is_met: bool,
}

impl InvoiceState {
    pub async fn read(store: BusinessStore<'_>, id: &InvoiceId) -> Result<Self, Fault> {
        let (bookings, checkout) = futures::try_join!(bookings::on_invoice(store, id), store.get::<Checkout>(id))?;
        let mut invoice = Self { id: id.clone(), bookings, checkout, is_met: false };
        // It is not enough that none of them owes anything. The date that does may be half written, or have been cancelled unpaid.
        if let Some(series) = invoice.bookings.iter().find_map(|it| it.series.as_ref()).filter(|_| invoice.due() == 0) {
            let dates = bookings::of_series(store, series, Instant::UNIX_EPOCH).await?;
            invoice.is_met = dates.iter().any(|it| it.bill.invoice.is_none() && !it.status.is_called_off());
        }
        Ok(invoice)
    }

    pub fn state(&self) -> Option<&CheckoutState> {
        self.checkout.as_ref().map(|checkout| &checkout.state)
    }

    /// The bookings that owe part of it.
    pub fn payers(&self) -> impl Iterator<Item = &Stored<Booking>> {
        self.bookings.iter().filter(|booking| booking.bill.deposit_due() > 0)
    }

    fn due(&self) -> u64 {
        self.payers().map(|booking| booking.bill.deposit_due()).sum()
    }

    fn has_run_out(&self, now: Instant) -> bool {
        matches!(self.state(), Some(CheckoutState::Lapsed | CheckoutState::Overdue))
            || self.bookings.iter().filter_map(|booking| booking.bill.open_invoice()).any(|it| it.due_at <= now)
    }

    /// What can be paid now, in minor units.
    pub fn payable(&self, now: Instant) -> Option<u64> {
        Some(self.due()).filter(|due| *due > 0 && !self.has_run_out(now))
    }

    /// Whether the latest session asks for just what can be paid now.
    pub fn is_asked_rightly(&self, now: Instant) -> bool {
        self.checkout.as_ref().is_some_and(|checkout| self.payable(now) == Some(checkout.amount.minor))
    }

    fn has_been_paid(&self) -> bool {
        self.checkout.as_ref().is_some_and(|checkout| checkout.has_been_paid)
    }

    /// Whether [`conclude`] has anything to do.
    pub fn can_conclude(&self, now: Instant) -> bool {
        let may_be_paid = self.checkout.as_ref().is_some_and(|checkout| checkout.is_open());
        self.is_met || (!self.bookings.is_empty() && self.has_run_out(now) && !may_be_paid)
    }

    /// Stores the checkout's new `state`. A new `attempt` is for what is due now.
    fn put(&self, context: &mut CallContext, state: CheckoutState, is_a_new_attempt: bool) -> Result<Checkout, Fault> {
        let has_been_paid = self.has_been_paid() || state == CheckoutState::Paid;
        let new = match self.checkout.as_ref().filter(|_| !is_a_new_attempt) {
            Some(old) => Checkout { state, has_been_paid, ..old.value.clone() },
            None => Checkout {
                invoice: self.id.clone(),
                attempt: self.checkout.as_ref().map_or(0, |old| old.attempt) + u32::from(is_a_new_attempt),
                amount: self.bookings.first().map_or(context.business.currency.amount(0), |it| it.money(self.due())),
                payers: self.payers().map(|booking| booking.id.clone()).collect(),
                state,
                has_been_paid,
            },
        };
        context.work.put(ChangeKind::CheckoutChanged, self.checkout.as_ref(), &new)?;
        Ok(new)
    }

    fn is_at(&self, attempt: u32) -> bool {
        self.checkout.as_ref().is_some_and(|checkout| checkout.attempt == attempt)
    }
}

/// Stores that a session is to be asked for, unless one is open or being asked for already, or nothing can be paid.
pub async fn begin_session(context: &mut CallContext<'_>, id: &InvoiceId, expires_at: Instant) -> Result<(), Failure> {
    let invoice = InvoiceState::read(context.store, id).await?;
    let has_one = match invoice.state() {
        Some(CheckoutState::Opening { .. }) => invoice.is_asked_rightly(context.now),
        // A session that was lost may have been paid.
        Some(CheckoutState::Open { .. } | CheckoutState::Lost) => true,
        _ => invoice.is_at(MAX_ATTEMPTS),
    };
    if !has_one && invoice.payable(context.now).is_some() && context.business.takes_cards {
        invoice.payers().for_each(|booking| context.work.check_record_unchanged(booking));
        invoice.put(context, CheckoutState::Opening { expires_at }, true)?;
    }
    Ok(())
}

/// Stores what has become of the session of this `attempt`, unless something later is known.
pub async fn note_session(
    context: &mut CallContext<'_>,
    id: &InvoiceId,
    attempt: u32,
    new: CheckoutState,
) -> Result<(), Failure> {
    let invoice = InvoiceState::read(context.store, id).await?;
    let follows = match (invoice.state(), &new) {
        (Some(CheckoutState::Opening { .. }), CheckoutState::Open { .. }) => context.business.takes_cards,
        (Some(CheckoutState::Open { .. }), CheckoutState::Closed | CheckoutState::Lost) => true,
        _ => false,
    };
    if follows && invoice.is_at(attempt) {
        invoice.put(context, new, false)?;
    }
    Ok(())
}

/// Gives up the session of this `attempt`, which Stripe has refused, unless another request has opened it meanwhile.
pub async fn abandon_session(context: &mut CallContext<'_>, id: &InvoiceId, attempt: u32) -> Result<(), Failure> {
    let invoice = InvoiceState::read(context.store, id).await?;
    if matches!(invoice.state(), Some(CheckoutState::Opening { .. })) && invoice.is_at(attempt) {
        invoice.put(context, CheckoutState::Closed, false)?;
    }
    Ok(())
}

/// Takes in the payment of this `attempt`'s session. It goes to the deposits that are due now, and any more is refunded.
pub async fn receive(
    context: &mut CallContext<'_>,
    id: &InvoiceId,
    attempt: u32,
    stripe_id: &str,
) -> Result<(), Failure> {
    let invoice = InvoiceState::read(context.store, id).await?;
    let Some(checkout) = invoice.checkout.as_ref().filter(|it| it.is_open() && it.attempt == attempt) else {
        return Ok(());
    };
    let mut left = checkout.amount.minor;
    let mut parts: Vec<(Stored<Booking>, u64)> = vec![];
    for payer in invoice.payers() {
        let part = payer.bill.deposit_due().min(left);
        left -= part;
        parts.extend((part > 0).then(|| (payer.clone(), part)));
    }
    let mut surplus_on = None;
    if left > 0 {
        let gone = checkout.payers.iter().find(|id| parts.iter().all(|(booking, _)| booking.id != **id));
        let bearer =
            gone.or(checkout.payers.first()).ok_or_else(|| Fault::permanent("a session was for no booking"))?;
        if gone.is_some() {
            let booking =
                context.store.get::<Booking>(bearer).await?.ok_or_else(|| Fault::permanent("a booking is missing"))?;
            // The list of those that owe can be read in the middle of a change.
            if booking.bill.deposit_due() > 0 && booking.bill.open_invoice().is_some_and(|it| it.id == *id) {
                return Err(Fault::transient("an invoice was being written").into());
            }
            parts.push((booking, 0));
        }
        surplus_on = Some(bearer);
    }
    invoice.put(context, CheckoutState::Paid, false)?;
    context.work.load(steps::needs_for_customers(&invoice.bookings[..invoice.bookings.len().min(READ_AHEAD)])).await?;
    for (n, (booking, toward_deposit)) in parts.iter().enumerate() {
        let surplus = if surplus_on == Some(&booking.id) { left } else { 0 };
        let grouping = grouping(&invoice.bookings, n);
        steps::change(
            context,
            booking,
            Command::Receive(CardPayment { stripe_id, toward_deposit: *toward_deposit, surplus, grouping }),
        )
        .await?;
    }
    // A payment that all goes back lets no later date stand.
    if (1..=checkout.amount.minor).contains(&invoice.due()) {
        let is_left = |it: &&Stored<Booking>| parts.iter().all(|(paid, _)| paid.id != it.id);
        release(context, &Vec::from_iter(invoice.bookings.iter().filter(is_left).cloned())).await?;
    }
    Ok(())
}

/// How the event of booking `n` stands to those of the rest, if `all` change together.
pub(super) fn grouping(all: &[Stored<Booking>], n: usize) -> Grouping {
    match all {
        _ if n > 0 => Grouping::Further,
        [first, _, ..] if first.series.is_some() => Grouping::FirstOfSeries,
        [_, _, ..] => Grouping::FirstOfParty,
        _ => Grouping::Alone,
    }
}

/// Lets as many of a series' `later_dates` stand as the transaction has room for. [`conclude`] sees to any others.
pub(super) async fn release(context: &mut CallContext<'_>, later_dates: &[Stored<Booking>]) -> Result<(), Failure> {
    steps::change_while_room(context, later_dates, |_| Command::Release).await.map(drop)
}

/// Does one transaction's worth of ending an invoice that is no longer due, or that has run out and can no longer be paid.
pub async fn conclude(context: &mut CallContext<'_>, id: &InvoiceId) -> Result<(), Failure> {
    let invoice = InvoiceState::read(context.store, id).await?;
    let now = context.now;
    if !invoice.can_conclude(now) {
        return Ok(());
    }
    let batch = &invoice.bookings[..invoice.bookings.len().min(READ_AHEAD)];
    let days = batch.iter().flat_map(|booking| booking.uses()).map(|used| used.busy.during.days()).collect();
    context.work.load(Needs { days, ..steps::needs_for_customers(batch) }).await?;
    let (to_staff, is_first_batch) = match invoice.state() {
        Some(CheckoutState::Lapsed) => (false, false),
        Some(CheckoutState::Overdue) => (true, false),
        _ if invoice.is_met => return release(context, batch).await,
        state => {
            // She may be in the chair already.
            let may_come = invoice.payers().any(|it| !it.bill.is_an_unpaid_hold() || it.has_started(now));
            let may_have_paid = invoice.has_been_paid() || state == Some(&CheckoutState::Lost);
            let to_staff = may_come || may_have_paid || invoice.due() == 0;
            invoice.put(context, if to_staff { CheckoutState::Overdue } else { CheckoutState::Lapsed }, false)?;
            (to_staff, true)
        }
    };
    let mut n = usize::from(!is_first_batch);
    let lapse = |_: &Booking| {
        n += 1;
        Command::Lapse { to_staff, grouping: grouping(&invoice.bookings, n - 1) }
    };
    steps::change_while_room(context, batch, lapse).await.map(drop)
}
