//! Deciding what waits.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::id::{HolidayId, MessageId, RequestId};
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::events::notice::events_of;
use slotkeeper_rules::lifecycle::{Command, Event};
use slotkeeper_store::{LogFilter, Logged, Stored};

use super::holidays;
use crate::bookings::change::change;
use crate::log_words as words;
use crate::parse::span;
use crate::view::OneBooking;

/// The request with the id typed, if it still waits, and its booking.
async fn find(context: &mut CallContext<'_>, typed: &str) -> Result<(RequestId, Stored<Booking>), Failure> {
    let unknown = || Refusal::NoSuchRequest;
    let id = RequestId::parse(typed).ok_or_else(unknown)?;
    let booking = context.store.booking_of(&id).await?.ok_or_else(unknown)?;
    (context.summary.booking_id, context.summary.request_id) = (Some(booking.id.clone()), Some(id.clone()));
    if booking.request.as_ref().is_none_or(|request| request.id != id) {
        return Err(ending(context, &booking, &id).await?.unwrap_or(Refusal::StaleRequest).into());
    }
    Ok((id, booking))
}

/// Who ended the request, and how. `None` if the log's index has yet to catch up.
async fn ending(context: &CallContext<'_>, booking: &Booking, id: &RequestId) -> Result<Option<Refusal>, Failure> {
    let during = span(context, None, None)?;
    let filter = LogFilter { booking: Some(booking.id.clone()), during, changes_only: true, newest_first: true };
    let (page, keys) = futures::try_join!(context.store.log(&filter, None, crate::action::PAGE), context.store.keys())?;
    let ends_it = |event: &Event| event.kind.ends_a_request() && event.request.as_ref().is_some_and(|it| it.id == *id);
    Ok(page.items.iter().find_map(|Logged { entry, .. }| {
        let change = entry.change.as_ref().filter(|change| events_of(change).iter().any(ends_it))?;
        let (who, when) = (words::who(&entry.summary.actor, &keys), words::when(context.business, entry.summary.at));
        Some(Refusal::RequestEnded { who, when, what: words::what(context.business, change) })
    }))
}

#[derive(Deserialize, JsonSchema)]
pub struct Approve {
    request_id: String,
}

impl Operation for Approve {
    const NAME: &str = "approve";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::FRONT_DESK;
    type Output = OneBooking;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<OneBooking, Failure> {
        let (id, booking) = find(context, &self.request_id).await?;
        Ok(OneBooking::of(&context.change(&booking, Command::Approve(&id)).await?, context))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Reject {
    request_id: String,
}

impl Operation for Reject {
    const NAME: &str = "reject";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::FRONT_DESK;
    type Output = OneBooking;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<OneBooking, Failure> {
        let (id, booking) = find(context, &self.request_id).await?;
        Ok(OneBooking::of(&context.change(&booking, Command::Reject(&id)).await?, context))
    }
}

/// Keeps a booking that is doubtful or in conflict, and takes it off those lists. Or takes a message or a possible holiday
/// off its list.
#[derive(Deserialize, JsonSchema)]
pub struct Dismiss {
    id: String,
    if_revision: Option<u32>,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Dismissed {
    Booking(Box<OneBooking>),
    Message { message_id: MessageId },
    Holiday { holiday_id: HolidayId },
}

impl Operation for Dismiss {
    const NAME: &str = "dismiss";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::DIARY;
    type Output = Dismissed;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Dismissed, Failure> {
        if let Some(holiday_id) = HolidayId::parse(&self.id) {
            holidays::dismiss(&holiday_id, context).await?;
            return Ok(Dismissed::Holiday { holiday_id });
        }
        let Some(message_id) = MessageId::parse(&self.id).filter(|_| context.call.caller.staff.is_none()) else {
            return Ok(Dismissed::Booking(change(context, &self.id, self.if_revision, Command::Dismiss).await?.into()));
        };
        let old = context.store.message(&message_id).await?.ok_or(Refusal::NoSuchMessage)?;
        context.work.put_message(ChangeKind::Dismissed, Some(&old), &old.dismissed())?;
        Ok(Dismissed::Message { message_id })
    }
}
