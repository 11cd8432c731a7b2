//! All that a booking stores about money. Amounts are in the minor units of the booking's currency.

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use crate::base::id::{InvoiceId, OwnedPackId, ServiceId};
use crate::base::status::PaymentStatus;
use crate::base::time::Instant;
use crate::booking::payment::{OTHER, Payment, Recorder, Refund, Stated, StripeRefund, is_zero};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Bill {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub payments: Vec<Payment>,
    /// At most one for each of the booking's services.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub credits: Vec<Credit>,
    /// The deposit, paid or not. `None` if the booking was never asked for one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deposit: Option<u64>,
    /// Set while the booking waits for a deposit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub invoice: Option<Invoice>,
    /// What staff have yet to give back, because Stripe did not take the money or could not refund it.
    #[serde(skip_serializing_if = "is_zero")]
    pub refund_owed: u64,
    /// What had been refunded already when the booking was called off or missed.
    #[serde(skip_serializing_if = "is_zero")]
    pub refunded_before: u64,
    /// The booking was cancelled late, and staff have yet to say whether its deposit or credit is kept.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_undecided: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub late_move: Option<LateMove>,
    /// What became of the deposit or credit of a booking that was called off, where its payments do not show that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ending: Option<Ending>,
}

/// One credit of a customer's pack, spent on one service.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Credit {
    pub pack: OwnedPackId,
    pub name: String,
    pub service: ServiceId,
    /// Its share of the pack's price.
    pub value: u64,
    /// The last date that it can pay for.
    pub until: NaiveDate,
}

/// A request for a deposit. The bookings of a party or a series share one, so that they are paid for at once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Invoice {
    pub id: InvoiceId,
    pub due_at: Instant,
    pub kind: InvoiceKind,
    /// Once it is paid, the booking still waits for staff to accept it.
    pub needs_staff: bool,
    /// It was not paid in time, and staff are to decide what becomes of the booking.
    pub is_overdue: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum InvoiceKind {
    /// The booking is cancelled unless its deposit is paid.
    Hold,
    /// The booking is a later date of a series, and stands or falls with the date that has the deposit.
    LaterDate,
    /// A change has raised the deposit of a booking that stood. It is never cancelled for that.
    Difference,
}

/// The deposit of a series' cancelled date, on its way to the next.
#[derive(Clone, Debug)]
pub struct PassedDeposit {
    pub(crate) deposit: u64,
    pub(crate) payments: Vec<Payment>,
}

/// A move that was made inside the late window.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LateMove {
    ByTheCustomer,
    /// The business made the move, for itself or because she asked.
    ByTheBusiness,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    /// The deposit was not paid in time.
    Lapsed,
    /// The deposit went to the next date of the series.
    PassedOn,
    CreditReturned,
}

impl Bill {
    /// The bill of a booking of which only a payment status and perhaps a total are known, as in an import or in formats 1 and 2.
    pub fn stated(
        status: PaymentStatus,
        total: Option<u64>,
        price: u64,
        at: Instant,
        author: &str,
        by: Recorder,
    ) -> Self {
        if status == PaymentStatus::None {
            return Self::default();
        }
        let mut payment = Payment::new(total.unwrap_or(price), OTHER, at, author, by);
        payment.stated = Some(if total.is_some() { Stated::Total } else { Stated::Price });
        payment.is_authorized = status == PaymentStatus::Authorized;
        if status == PaymentStatus::Refunded {
            payment.state_refunded(at, author);
        }
        Self { payments: vec![payment], ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn status(&self) -> PaymentStatus {
        if !self.credits.is_empty() || self.payments.iter().any(Payment::is_captured) {
            PaymentStatus::Captured
        } else if self.payments.iter().any(|payment| payment.is_authorized) {
            PaymentStatus::Authorized
        } else if self.refunds().next().is_some() {
            PaymentStatus::Refunded
        } else {
            PaymentStatus::None
        }
    }

    /// Whether all that is recorded is that the price was paid, with no amount of its own.
    pub fn is_just_the_price(&self) -> bool {
        self.credits.is_empty() && matches!(&self.payments[..], [only] if only.stated == Some(Stated::Price))
    }

    /// The total that [`Self::stated`] would need, to give a bill of the same status and amount.
    pub fn total_apart_from_the_price(&self) -> Option<u64> {
        match self.status() {
            _ if self.is_just_the_price() => None,
            PaymentStatus::None => None,
            PaymentStatus::Captured => Some(self.received() + self.credit_value()),
            _ => Some(self.payments.iter().map(|payment| payment.amount).sum()),
        }
    }

    /// The refunds that have not failed.
    pub fn refunds(&self) -> impl Iterator<Item = &Refund> {
        self.payments.iter().flat_map(Payment::refunds_made)
    }

    /// What has really been given back, as opposed to marked so.
    pub fn refunded(&self) -> u64 {
        self.refunds().filter(|it| !it.is_stated).map(|it| it.amount).sum()
    }

    /// The money that was received and not refunded, without tips.
    pub fn received(&self) -> u64 {
        self.payments.iter().map(Payment::net).sum()
    }

    /// The part of [`Self::received`] that is not just a tool's word. Only this pays a deposit.
    pub fn secured(&self) -> u64 {
        self.payments.iter().filter(|payment| payment.recorder != Recorder::Tool).map(Payment::net).sum()
    }

    /// Whether `payment` is one that calling the booking off refunds or forfeits. Without a deposit, a stated total is only a record.
    pub(crate) fn is_at_stake(&self, payment: &Payment) -> bool {
        payment.recorder != Recorder::Tool && (self.deposit.is_some() || payment.stated.is_none())
    }

    pub fn at_stake(&self) -> u64 {
        self.payments.iter().filter(|payment| self.is_at_stake(payment)).map(Payment::net).sum()
    }

    /// Whether calling the booking off has any money or credit to decide about.
    pub fn has_stake(&self) -> bool {
        self.at_stake() > 0 || !self.credits.is_empty()
    }

    pub fn credit_value(&self) -> u64 {
        self.credits.iter().map(|credit| credit.value).sum()
    }

    /// The invoice, while the booking waits for the customer and not for staff.
    pub fn open_invoice(&self) -> Option<&Invoice> {
        self.invoice.as_ref().filter(|invoice| !invoice.is_overdue)
    }

    pub fn deposit_due(&self) -> u64 {
        if self.invoice.is_some() { self.deposit.unwrap_or(0).saturating_sub(self.secured()) } else { 0 }
    }

    /// [`Self::deposit_due`], if the invoice is open. It is 0 for a later date of a series.
    pub fn awaited(&self) -> Option<u64> {
        self.open_invoice().map(|_| self.deposit_due())
    }

    /// Whether the booking only holds its time, and nothing has been paid toward that.
    pub fn is_an_unpaid_hold(&self) -> bool {
        self.invoice.as_ref().is_some_and(|invoice| invoice.kind != InvoiceKind::Difference) && self.secured() == 0
    }

    /// Whether staff have money to give back, or to decide about.
    pub fn waits_for_staff(&self) -> bool {
        self.refund_owed > 0 || self.is_undecided
    }

    /// Each refund that Stripe has yet to be asked for or about, with its payment.
    pub fn refunds_to_follow(&self) -> impl Iterator<Item = (&Payment, &Refund, &StripeRefund)> {
        let all = self.payments.iter().flat_map(|payment| payment.refunds.iter().map(move |refund| (payment, refund)));
        all.filter_map(|(payment, refund)| {
            Some((payment, refund, refund.at_stripe.as_ref().filter(|it| it.ask_at.is_some())?))
        })
    }

    /// Stops any payment from following the price.
    pub(crate) fn fix_amounts(&mut self) {
        for payment in self.payments.iter_mut().filter(|payment| payment.stated.is_some()) {
            payment.stated = Some(Stated::Total);
        }
    }

    /// Makes any payment that stands for the rest of the price agree with the `charge`.
    pub(crate) fn follow_price(&mut self, charge: u64) {
        let follows = |payment: &Payment| payment.stated == Some(Stated::Price) && payment.refunds.is_empty();
        let Some(n) = self.payments.iter().rposition(follows) else { return };
        let others = self.received() - self.payments[n].net();
        self.payments[n].amount = charge.saturating_sub(others);
    }
}
