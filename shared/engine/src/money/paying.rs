//! A payment that staff take, which may be the one deposit of a party or a series.

use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::lifecycle::{Command, Grouping, Paying, Transition};
use slotkeeper_store::{Stored, bookings};

use super::invoices;
use crate::booking::steps;
use crate::{CallContext, Failure};

/// Records a payment for `booking`. An amount that is more than its own deposit goes first to those of the rest of its party.
pub async fn pay(
    context: &mut CallContext<'_>,
    booking: &Stored<Booking>,
    paying: Paying<'_>,
) -> Result<Transition, Failure> {
    let own_due = booking.bill.deposit_due();
    let Some(invoice) = booking.bill.open_invoice().filter(|_| own_due > 0) else {
        return steps::change(context, booking, Command::Pay(paying)).await;
    };
    let all = bookings::on_invoice(context.store, &invoice.id).await?;
    let (party, later_dates): (Vec<_>, Vec<_>) = all
        .iter()
        .filter(|it| it.id != booking.id && context.call.caller.reaches(it))
        .cloned()
        .partition(|it| it.bill.deposit_due() > 0);
    let for_others: u64 = party.iter().map(|it| it.bill.deposit_due()).sum();
    let mut spare = paying.amount.map_or(0, |amount| amount.saturating_sub(own_due)).min(for_others);
    let is_for_all = spare == for_others;
    let grouping = |n| if is_for_all { invoices::grouping(&all, n) } else { Grouping::Alone };

    let own = Paying { amount: paying.amount.map(|amount| amount - spare), grouping: grouping(0), ..paying };
    let paid = steps::change(context, booking, Command::Pay(own)).await?;
    for member in &party {
        let part = member.bill.deposit_due().min(spare);
        spare -= part;
        if part > 0 {
            let hers = Paying { amount: Some(part), method: paying.method, grouping: grouping(1), ..Paying::default() };
            steps::change(context, member, Command::Pay(hers)).await?;
        }
    }
    if is_for_all && paid.booking().bill.invoice.is_none() {
        invoices::release(context, &later_dates).await?;
    }
    Ok(paid)
}
