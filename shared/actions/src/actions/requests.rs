//! Deciding what waits.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::id::{MessageId, RequestId};
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::lifecycle::Command;
use slotkeeper_store::Stored;

use super::change::change;
use crate::view::OneBooking;

/// The request with the id typed, and its booking.
async fn find(context: &mut CallContext<'_>, typed: &str) -> Result<(RequestId, Stored<Booking>), Failure> {
    let unknown = || Refusal::NotFound("request with that id".into());
    let id = RequestId::parse(typed).ok_or_else(unknown)?;
    let booking = context.store.booking_of(&id).await?.ok_or_else(unknown)?;
    (context.summary.booking_id, context.summary.request_id) = (Some(booking.id.clone()), Some(id.clone()));
    Ok((id, booking))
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

/// Keeps a booking that is doubtful or in conflict, and takes it off those lists. Or takes a message off its list.
#[derive(Deserialize, JsonSchema)]
pub struct Dismiss {
    id: String,
    if_revision: Option<u32>,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Dismissed {
    Booking(Box<OneBooking>),
    Message { message_id: MessageId },
}

impl Operation for Dismiss {
    const NAME: &str = "dismiss";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::DIARY;
    type Output = Dismissed;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Dismissed, Failure> {
        let Some(message_id) = MessageId::parse(&self.id).filter(|_| context.call.caller.staff.is_none()) else {
            return Ok(Dismissed::Booking(change(context, &self.id, self.if_revision, Command::Dismiss).await?.into()));
        };
        let old = context.store.message(&message_id).await?.ok_or(Refusal::NotFound("message with that id".into()))?;
        context.work.put_message(ChangeKind::Dismissed, Some(&old), &old.dismissed())?;
        Ok(Dismissed::Message { message_id })
    }
}
