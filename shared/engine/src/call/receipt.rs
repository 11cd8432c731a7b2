//! Receipts: how a repeated call is recognised, and how it gets the first call's reply again.

use slotkeeper_rules::base::digest::Digest;
use slotkeeper_rules::base::refusal::{BadInput, Refusal};
use slotkeeper_store::{BusinessStore, Fault, Receipt, bookings};

use super::failure::Failure;
use super::reply::Reply;
use super::request::Call;
use crate::personal::each_mark;

/// Every call leaves a receipt under this key.
pub fn call_key(call: &Call) -> Digest {
    Digest::of_parts(&["call", &call.id])
}

/// A change that has an idempotency key leaves a second receipt under this key.
pub fn idempotency_key(call: &Call) -> Option<Digest> {
    // Each round of a long change has its own cursor, and so its own receipt.
    let cursor = call.arguments["cursor"].as_str().unwrap_or_default();
    call.idempotency_key.as_ref().map(|key| Digest::of_parts(&["idempotency", key, cursor]))
}

/// Tells a true repeat from another request that reuses the idempotency key.
pub fn asked(call: &Call) -> Digest {
    let mut arguments = call.arguments.clone();
    arguments.sort_all_objects();
    Digest::of_parts(&[&call.tool, &arguments.to_string()])
}

/// Tells whether a receipt was written by this very call, with this very reply.
pub fn answered(call: &Call, reply: &Reply) -> Digest {
    Digest::of_parts(&[&call.id, &reply.0.to_string()])
}

/// Gives the first reply again. A receipt holds no customer's details, so they are read afresh from the bookings, and the
/// caller must still be allowed to see each of those.
pub async fn replay(store: BusinessStore<'_>, receipt: Receipt, call: &Call) -> Result<Reply, Failure> {
    if receipt.asked != asked(call) {
        return Err(BadInput::IdempotencyKeyReused.into());
    }
    let mut reply = receipt.reply.ok_or(Refusal::Unavailable)?;
    let mut ids = vec![];
    each_mark(&mut reply, &mut |source, _| ids.extend(source.map(|(id, _)| id)));
    let bookings = bookings::by_ids(store, &ids).await?;
    if !ids.iter().all(|id| bookings.contains_key(id)) {
        return Err(Fault::transient("a receipt's booking is not there yet").into());
    }
    if !bookings.values().all(|booking| call.caller.reaches(booking)) {
        return Err(Refusal::NoBooking.into());
    }
    each_mark(&mut reply, &mut |source, mark| *mark = source.map(|(id, it)| it.of(&bookings[&id].customer)).into());
    Ok(Reply(reply))
}
