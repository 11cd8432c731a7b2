//! Answering a change that was already made, from a receipt that holds nothing that erasure would have to find.

use serde_json::Value;
use slotkeeper_rules::booking::contact::Contact;
use slotkeeper_store::{BusinessStore, Fault, Receipt};

use crate::Reply;

/// Where a change's reply shows its booking.
const BOOKING: [&str; 2] = ["booking", "appointment"];

/// Shown once only: secrets, and the customers of many bookings.
const NOT_KEPT: [&str; 4] = ["key", "secret", "path", "conflicting"];

fn personal(field: &str) -> Option<fn(&Contact) -> Option<String>> {
    match field {
        "customer" | "customerName" => Some(|it| Some(it.name.clone())),
        "phone" | "customerPhone" => Some(|it| it.phone.as_ref().map(ToString::to_string)),
        "notes" => Some(|it| Some(it.notes.clone())),
        _ => None,
    }
}

fn fill(reply: &mut Value, customer: Option<&Contact>) {
    for name in BOOKING {
        for (field, value) in reply.get_mut(name).and_then(Value::as_object_mut).into_iter().flatten() {
            if let Some(read) = personal(field).filter(|_| !value.is_null()) {
                *value = customer.and_then(read).unwrap_or_default().into();
            }
        }
    }
}

/// The reply with its personal data blanked, and without secrets.
pub fn redacted(reply: &Reply) -> Value {
    let mut reply = reply.0.clone();
    fill(&mut reply, None);
    if let Some(fields) = reply.as_object_mut() {
        fields.retain(|name, _| !NOT_KEPT.contains(&name.as_str()));
    }
    reply
}

/// The first reply again, if the receipt is for a change.
pub async fn replayed(store: BusinessStore<'_>, receipt: Receipt) -> Result<Option<Reply>, Fault> {
    let Some(mut reply) = receipt.reply else { return Ok(None) };
    if let Some(id) = &receipt.booking {
        let booking = store.booking(id).await?.ok_or_else(|| Fault::passing("a receipt's booking is not there yet"))?;
        fill(&mut reply, Some(&booking.customer));
    }
    Ok(Some(Reply(reply)))
}
