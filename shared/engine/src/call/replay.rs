//! Answering a change that was already made, from a receipt that holds nothing that erasure would have to find.

use serde_json::Value;
use slotkeeper_rules::access::caller::Caller;
use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_store::{BusinessStore, Fault, Receipt};

use crate::personal::{Detail, blank, each_mark};
use crate::{Failure, Reply};

/// The first reply again. Its customers' details are read afresh, so the `caller` must still reach each of its bookings.
pub async fn replayed(store: BusinessStore<'_>, receipt: Receipt, caller: &Caller) -> Result<Reply, Failure> {
    let mut reply = receipt.reply.ok_or(Refusal::Unavailable)?;
    receipt.booking.iter().for_each(|id| mark_format_1(&mut reply, id));
    let mut ids = vec![];
    each_mark(&mut reply, &mut |source, _| ids.extend(source.map(|(id, _)| id)));
    let bookings = store.bookings(&ids).await?;
    if !ids.iter().all(|id| bookings.contains_key(id)) {
        return Err(Fault::transient("a receipt's booking is not there yet").into());
    }
    if !bookings.values().all(|booking| caller.reaches(booking)) {
        return Err(Refusal::NoBooking.into());
    }
    each_mark(&mut reply, &mut |source, mark| *mark = source.map(|(id, it)| it.of(&bookings[&id].customer)).into());
    Ok(Reply(reply))
}

/// Format 1 left these as empty text.
fn mark_format_1(reply: &mut Value, id: &BookingId) {
    for (path, detail) in [
        ("/booking/customer", Detail::Name),
        ("/booking/phone", Detail::Phone),
        ("/booking/notes", Detail::Notes),
        ("/appointment/customerName", Detail::Name),
        ("/appointment/customerPhone", Detail::Phone),
        ("/appointment/notes", Detail::Notes),
    ] {
        if let Some(field) = reply.pointer_mut(path).filter(|field| field.is_string()) {
            *field = blank((id.clone(), detail));
        }
    }
}
