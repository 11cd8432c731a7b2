//! The copies of the bookings that wait for a deposit, or that have a refund to follow at Stripe.
//!
//! Invoices sort before refunds, and refunds by when to ask about them, so one query finds all that needs attention now.

use slotkeeper_rules::base::id::InvoiceId;
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::booking::Booking;

use crate::db::item::{ItemKey, end_of, sortable};
use crate::{BusinessStore, Fault, Shelf, Stored};

pub(super) fn keys(booking: &Booking) -> impl Iterator<Item = ItemKey> {
    let invoice = booking.bill.open_invoice().map(|invoice| format!("invoice#{}", invoice.id));
    let ask_at = booking.bill.refunds_to_follow().filter_map(|(.., at_stripe)| at_stripe.ask_at).min();
    let refund = ask_at.map(|at| format!("refund#{}", sortable(at)));
    invoice.into_iter().chain(refund).map(|prefix| Shelf::MoneyDue.at(format!("{prefix}#{}", booking.id)))
}

/// The bookings that wait for this invoice to be paid. Those that owe part of it come first, and then they go by start.
pub async fn on_invoice(store: BusinessStore<'_>, invoice: &InvoiceId) -> Result<Vec<Stored<Booking>>, Fault> {
    let range = store.shelf(Shelf::MoneyDue).under(format!("invoice#{invoice}"));
    let mut bookings = store.records::<Booking>(range, usize::MAX).await?;
    bookings.sort_by_key(|it| (it.bill.deposit_due() == 0, it.plan.start(), it.party.as_ref() != Some(&it.id)));
    Ok(bookings)
}

/// The bookings that wait for a deposit, and those with a refund that Stripe is to be asked about by `now`.
pub async fn with_money_due(store: BusinessStore<'_>, now: Instant) -> Result<Vec<Booking>, Fault> {
    let range = store.shelf(Shelf::MoneyDue).between("invoice#", end_of(format!("refund#{}", sortable(now))));
    let mut bookings: Vec<Booking> = store.values(range, usize::MAX).await?;
    bookings.sort_by(|a, b| a.id.cmp(&b.id));
    bookings.dedup_by(|a, b| a.id == b.id);
    Ok(bookings)
}
