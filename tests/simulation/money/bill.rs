//! Reading a stored booking's money with none of Slotkeeper's own types or rules.

use serde_json::Value;

use crate::shop::list_or_none;
use crate::simulation::revision::text;

pub fn cents(amount: &Value) -> i64 {
    amount.as_i64().unwrap_or(0)
}

pub fn is_active(booking: &Value) -> bool {
    ["confirmed", "pending_confirmation"].contains(&text(&booking["status"]))
}

pub fn payments(booking: &Value) -> impl Iterator<Item = &Value> {
    list_or_none(&booking["bill"]["payments"]).iter()
}

pub fn credits(booking: &Value) -> &[Value] {
    list_or_none(&booking["bill"]["credits"])
}

/// The refunds of a payment that have not failed.
pub fn refunds(payment: &Value) -> impl Iterator<Item = &Value> {
    list_or_none(&payment["refunds"]).iter().filter(|it| it["at_stripe"]["failure"].is_null())
}

pub fn total<'a>(entries: impl Iterator<Item = &'a Value>) -> i64 {
    entries.map(|it| cents(&it["amount"])).sum()
}

/// What the business still has of these payments.
pub fn net<'a>(payments: impl Iterator<Item = &'a Value>) -> i64 {
    payments.filter(|it| it["is_authorized"] != true).map(|it| cents(&it["amount"]) - total(refunds(it))).sum()
}

/// What the business has for a booking, on more than an assistant's word.
pub fn secured(booking: &Value) -> i64 {
    net(payments(booking).filter(|it| it["recorder"] != "tool"))
}

/// The id of the invoice that the booking waits for its customer to pay.
pub fn invoice(booking: &Value) -> Option<&str> {
    booking["bill"]["invoice"]["id"].as_str().filter(|_| booking["bill"]["invoice"]["is_overdue"] == false)
}

/// What is missing of the booking's deposit.
pub fn shortfall(booking: &Value) -> i64 {
    (cents(&booking["bill"]["deposit"]) - secured(booking)).max(0)
}
