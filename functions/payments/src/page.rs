//! The page's HTML. Its link may be passed on to whoever pays, so it names no one and changes no booking.

use maud::html;
use slotkeeper_engine::money::invoices::InvoiceState;
use slotkeeper_engine::view::joined;
use slotkeeper_frame::Frame;
use slotkeeper_language::{DateFormatter, Phrase, quote};
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::bill::Ending;
use slotkeeper_rules::booking::checkout::CheckoutState;
use slotkeeper_rules::customer::record::language_for;
use slotkeeper_store::{Fault, bookings, customers};

use crate::till::Till;

pub const FRAME: Frame = Frame {
    stylesheet: include_str!("style.css"),
    // Chromium holds a form's redirect to this too, and an account may have a Checkout domain of its own.
    form_action: "'self' https:",
};

/// What is said of an invoice that cannot be paid. Its `payers` are the bookings that owed it.
fn ending(invoice: &InvoiceState, payers: &[Booking]) -> Phrase {
    let has_the_money = |it: &Booking| it.bill.secured() > 0 || it.bill.ending == Some(Ending::PassedOn);
    match invoice.state() {
        Some(CheckoutState::Paid) if payers.iter().any(has_the_money) => Phrase::Received,
        Some(CheckoutState::Paid) => Phrase::ReceivedTooLate,
        Some(CheckoutState::Lapsed | CheckoutState::Overdue) => Phrase::TooLateToPay,
        _ if payers.iter().any(|it| it.bill.deposit_due() > 0) => Phrase::TooLateToPay,
        _ => Phrase::NothingToPay,
    }
}

pub async fn of(till: &Till<'_>, invoice: &InvoiceState, problem: Option<Phrase>) -> Result<String, Fault> {
    let business = &till.business;
    let mut payers: Vec<Booking> = invoice.payers().map(|it| it.value.clone()).collect();
    if let Some(checkout) = invoice.checkout.as_ref().filter(|_| payers.is_empty()) {
        payers = bookings::by_ids(till.store(), &checkout.payers).await?.into_values().map(|it| it.value).collect();
    }
    // An unverified caller has this link too, and must learn nothing from the record of the number's holder.
    let known = payers.first().filter(|it| it.is_verified()).and_then(|it| it.customer.id.clone());
    let records = customers::by_ids(till.store(), known.as_slice()).await?;
    let language = language_for(payers.first().map(|it| &it.customer), records.values().next(), business);
    let dates = DateFormatter::new(business, language);
    let when = |instant| {
        let wall = business.zone.wall(instant);
        format!("{}, {}", dates.date(wall.date()), dates.time(wall.time()))
    };
    let due_at = payers.first().and_then(|it| it.bill.open_invoice()).map(|it| it.due_at);
    let body = html! {
        header { h1 { (business.name) } }
        main {
            @if let Some(problem) = problem { p.problem role="alert" { (problem.said(language)) } }
            @if let Some((due, due_at)) = invoice.payable(till.now()).zip(due_at) {
                h2 { (Phrase::Deposit.said(language)) }
                p.amount { (quote(payers[0].money(due), false, business, language)) }
                ul {
                    @for booking in &payers {
                        li { (joined(booking.plan_without_name(business).segments(), |it| &it.service)) " · " (when(booking.plan.start())) }
                    }
                }
                p { (Phrase::PayBy.filled(language, &[("time", &when(due_at))])) }
                @if business.takes_cards {
                    form method="post" { button { (Phrase::PayByCard.said(language)) } }
                } @else if let Some(how) = &business.how_to_pay {
                    p { (how) }
                }
            } @else {
                p role="status" { (ending(invoice, &payers).said(language)) }
            }
            @if let Some(phone) = &business.about.phone { p.muted { (phone) } }
        }
    };
    Ok(FRAME.document(language, &business.name, body))
}
