//! Staff's answer to a customer's request for a late move or cancellation.

use slotkeeper_rules::access::key::Key;
use slotkeeper_rules::base::id::RequestId;
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::events::notice::events_of;
use slotkeeper_rules::lifecycle::{Command, Event, Transition};
use slotkeeper_store::{Fault, LogFilter, Logged, Stored, log, requests};

use super::steps;
use crate::cursor::PAGE_SIZE;
use crate::{CallContext, Failure, log_words};

pub async fn approve(context: &mut CallContext<'_>, typed: &str) -> Result<Transition, Failure> {
    let (id, booking) = find(context, typed).await?;
    steps::change(context, &booking, Command::Approve(&id)).await
}

pub async fn reject(context: &mut CallContext<'_>, typed: &str) -> Result<Transition, Failure> {
    let (id, booking) = find(context, typed).await?;
    steps::change(context, &booking, Command::Reject(&id)).await
}

/// Finds the request whose id was `typed`, and its booking. Refuses a request that no longer waits.
async fn find(context: &mut CallContext<'_>, typed: &str) -> Result<(RequestId, Stored<Booking>), Failure> {
    let id = RequestId::parse(typed).ok_or(Refusal::NoSuchRequest)?;
    let booking = requests::booking_of(context.store, &id).await?.ok_or(Refusal::NoSuchRequest)?;
    context.summary.booking_id = Some(booking.id.clone());
    context.summary.request_id = Some(id.clone());
    if booking.request.as_ref().is_none_or(|request| request.id != id) {
        let ending = how_it_ended(context, &booking, &id).await?;
        return Err(ending.unwrap_or(Refusal::StaleRequest).into());
    }
    Ok((id, booking))
}

/// Says who ended the request, when and how. Gives `None` if the log's index has yet to catch up.
async fn how_it_ended(context: &CallContext<'_>, booking: &Booking, id: &RequestId) -> Result<Option<Refusal>, Fault> {
    let during = context.all_time();
    let filter = LogFilter { booking: Some(booking.id.clone()), during, changes_only: true, newest_first: true };
    let (page, keys) =
        futures::try_join!(log::list(context.store, &filter, None, PAGE_SIZE), context.store.all_values::<Key>())?;
    let ends_it = |event: &Event| event.kind.ends_a_request() && event.request.as_ref().is_some_and(|it| it.id == *id);
    Ok(page.items.iter().find_map(|Logged { entry, .. }| {
        let change = entry.change.as_ref().filter(|change| events_of(change).iter().any(ends_it))?;
        let who = log_words::who(&entry.summary.actor, &keys);
        let when = log_words::when(context.business, entry.summary.at);
        Some(Refusal::RequestEnded { who, when, what: log_words::what(context.business, change) })
    }))
}
