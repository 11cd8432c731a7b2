//! Payments, packs and a report's figures, as the command prints them.

use anyhow::Result;
use serde_json::{Value, json};
use slotkeeper_rules::base::money::Currency;

use super::tables::{PACKS, PAYMENTS, REPORT, TAKINGS, list, table, text};

/// A booking's payments and refunds, and what is still to pay or give back.
pub fn of_booking(booking: &Value) -> String {
    if booking["paid"].is_null() {
        return String::new();
    }
    let fields = [
        ("Balance", "balance"),
        ("Refund owed", "refund_owed"),
        ("The deposit is due by", "pay_by"),
        ("To pay it", "pay_url"),
        ("To pay it", "how_to_pay"),
    ];
    let given = fields.iter().filter(|(_, field)| booking[field].is_string());
    let lines = given.map(|(label, field)| format!("{label}: {}", text(&booking[field])));
    let payments = Some(table(list(&booking["payments"]), PAYMENTS, "")).filter(|it| !it.is_empty());
    payments.into_iter().chain(lines).collect::<Vec<_>>().join("\n")
}

pub fn packs(reply: &Value) -> String {
    table(list(&reply["packs"]), PACKS, "")
}

pub fn report(reply: &Value) -> Result<String> {
    let currency: Currency = serde_json::from_value(reply["currency"].clone())?;
    let written = |cents: &Value| {
        cents
            .as_i64()
            .map(|cents| format!("{}{}", if cents < 0 { "-" } else { "" }, currency.amount(cents.unsigned_abs())))
    };
    let mut total = reply["total"].clone();
    total["name"] = "Total".into();
    let mut rows = [list(&reply["rows"]), &[total]].concat();
    for row in &mut rows {
        for figure in ["revenue", "depositsKept", "refunds", "tips"] {
            row[figure] = written(&row[format!("{figure}Cents")]).into();
        }
    }
    let by_method = reply["takingsCents"].as_object().into_iter().flatten();
    let takings: Vec<Value> =
        by_method.map(|(method, cents)| json!({"method": method, "amount": written(cents)})).collect();
    let sold = written(&reply["packsSoldCents"]).filter(|_| reply["packsSoldCents"] != 0);
    let sold = sold.map(|amount| format!("Of those takings, packs: {amount}")).unwrap_or_default();
    Ok([table(&rows, REPORT, ""), table(&takings, TAKINGS, ""), sold].join("\n\n").trim_end().into())
}
