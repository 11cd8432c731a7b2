//! A booking's payments and refunds, as staff see them.

use schemars::JsonSchema;
use serde::Serialize;
use slotkeeper_engine::log_words;
use slotkeeper_engine::view::stamp;
use slotkeeper_rules::base::time::Zone;
use slotkeeper_rules::booking::Booking;

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum EntryKind {
    Payment,
    Authorization,
    Refund,
}

#[derive(Serialize, JsonSchema)]
pub struct MoneyEntry {
    #[serde(rename = "type")]
    kind: EntryKind,
    amount: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    tip: Option<String>,
    method: String,
    at: String,
    /// Empty for an amount that an earlier version stored.
    by: String,
    /// Stripe has yet to take this refund.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    under_way: bool,
    /// Why Stripe could not make this refund.
    #[serde(skip_serializing_if = "Option::is_none")]
    failure: Option<String>,
}

impl MoneyEntry {
    /// Earliest first.
    pub fn all(booking: &Booking, zone: &Zone) -> Vec<Self> {
        let entry = |kind, amount, method: &str, at, author: &str| Self {
            kind,
            amount: booking.money(amount).to_string(),
            tip: None,
            method: method.into(),
            at: stamp(at, zone),
            by: log_words::who(author, &[]),
            under_way: false,
            failure: None,
        };
        let mut all = vec![];
        for payment in &booking.bill.payments {
            let kind = if payment.is_authorized { EntryKind::Authorization } else { EntryKind::Payment };
            let tip = (payment.tip > 0).then(|| booking.money(payment.tip).to_string());
            all.push((
                payment.at,
                Self { tip, ..entry(kind, payment.amount, &payment.method, payment.at, &payment.author) },
            ));
            for refund in &payment.refunds {
                let failure = refund.failure().map(String::from);
                let under_way = failure.is_none() && refund.at_stripe.as_ref().is_some_and(|it| it.id.is_none());
                let shown = entry(EntryKind::Refund, refund.amount, &refund.method, refund.at, &refund.author);
                all.push((refund.at.max(payment.at), Self { under_way, failure, ..shown }));
            }
        }
        all.sort_by_key(|(at, _)| *at);
        all.into_iter().map(|(_, entry)| entry).collect()
    }
}
