//! What a customer is told about money, whether by an agent, a text or her page.

use crate::base::id::InvoiceId;
use crate::base::money::Money;
use crate::base::status::Status;
use crate::base::time::Instant;
use crate::booking::Booking;
use crate::booking::bill::{Ending, InvoiceKind};

#[derive(Clone, Debug, PartialEq)]
pub enum MoneyNews {
    Due {
        amount: Money,
        by: Instant,
        is_a_difference: bool,
        invoice: InvoiceId,
    },
    Lapsed,
    PassedOn,
    Refunded(Money),
    Kept(Money),
    /// What she paid in advance for a booking that had no deposit is kept.
    PaymentKept(Money),
    /// Staff have yet to say whether the deposit or credit is kept.
    Undecided,
    CreditReturned,
    CreditKept,
}

impl MoneyNews {
    /// What there is to say of `bookings`, which are one booking or those of a party or series that changed together.
    pub fn of(bookings: &[&Booking]) -> Vec<Self> {
        let Some(first) = bookings.first() else { return vec![] };
        let over = || bookings.iter().filter(|it| it.status.is_called_off() || it.status == Status::NoShow);
        let total = |amount: fn(&Booking) -> u64| {
            Some(first.money(over().map(|it| amount(it)).sum())).filter(|it| it.minor > 0)
        };
        let ended = |ending| over().any(|it| it.bill.ending == Some(ending));
        let refunded = total(|it| it.bill.refund_owed + it.bill.refunded().saturating_sub(it.bill.refunded_before));
        let prepaid = total(|it| match it.bill.deposit {
            None if !it.bill.is_undecided => it.bill.at_stake().saturating_sub(it.bill.refund_owed),
            _ => 0,
        });
        let keeps_credit = over().any(|it| !it.bill.credits.is_empty() && !it.bill.is_undecided);
        let news = [
            Self::due(bookings),
            ended(Ending::Lapsed).then_some(Self::Lapsed),
            ended(Ending::PassedOn).then_some(Self::PassedOn),
            total(Booking::deposit_kept).map(Self::Kept),
            prepaid.map(Self::PaymentKept),
            refunded.map(Self::Refunded),
            over().any(|it| it.bill.is_undecided).then_some(Self::Undecided),
            ended(Ending::CreditReturned).then_some(Self::CreditReturned),
            keeps_credit.then_some(Self::CreditKept),
        ];
        news.into_iter().flatten().collect()
    }

    fn due(bookings: &[&Booking]) -> Option<Self> {
        let owing = bookings.iter().filter(|it| it.bill.deposit_due() > 0);
        let (first, invoice) = owing.clone().find_map(|it| Some((it, it.bill.open_invoice()?)))?;
        let on_it = owing.filter(|it| it.bill.open_invoice().is_some_and(|own| own.id == invoice.id));
        Some(Self::Due {
            amount: first.money(on_it.map(|it| it.bill.deposit_due()).sum()),
            by: invoice.due_at,
            is_a_difference: invoice.kind == InvoiceKind::Difference && first.bill.secured() > 0,
            invoice: invoice.id.clone(),
        })
    }
}

impl Booking {
    /// How much of its deposit the business has kept, if the booking was called off or missed.
    pub fn deposit_kept(&self) -> u64 {
        let is_forfeit = self.status.is_called_off() || self.status == Status::NoShow;
        let secured = self.bill.secured().saturating_sub(self.bill.refund_owed).min(self.money_kept());
        self.bill.deposit.filter(|_| is_forfeit).map_or(0, |deposit| deposit.min(secured))
    }
}
