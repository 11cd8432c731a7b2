use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::customer::messages;
use slotkeeper_engine::{Access, CallContext, Failure, Operation, Shelf, WriteMode, shelves};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::base::limits::MAX_NAME;
use slotkeeper_rules::base::name::fold;
use slotkeeper_rules::base::refusal::BadInput;

use super::changing::claim;
use crate::{Effect, Tool};

pub static TOOL: Tool =
    Tool { switch: Some("take_messages"), ..Tool::of::<LeaveMessage>("Leave a message", Effect::Adds) };

/// Passes a message to staff: the customer is running late, wants to speak to someone, or needs what no tool can do. It
/// changes no booking, so promise nothing but that staff will get it.
#[derive(Deserialize, JsonSchema)]
struct LeaveMessage {
    /// In the customer's words.
    text: String,
    /// The number to ring back. Needed unless the platform supplies the caller's.
    customer_phone: Option<String>,
    #[schemars(length(max = MAX_NAME))]
    customer_name: Option<String>,
    /// If it is about a booking.
    booking_id: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Received {
    status: &'static str,
}

impl Operation for LeaveMessage {
    const NAME: &str = "leave_message";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = super::ALLOWED;
    const ACCESS: Access = shelves::COUNT_ALLOWANCE
        .and(shelves::COUNT_CALLER)
        .lists(&[Shelf::MessagesByPhone, Shelf::CustomersByPhone])
        .and(shelves::CLAIM_BOOKING)
        .puts(&[Shelf::Messages, Shelf::Inbox, Shelf::MessagesByPhone]);
    type Output = Received;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Received, Failure> {
        if fold(&self.text).chars().all(|c| c.is_control() || c.is_whitespace()) {
            return Err(BadInput::EmptyMessage.into());
        }
        let claimed = claim(context, self.customer_phone.as_deref())?;
        messages::leave(context, &claimed, self.customer_name.as_deref(), &self.text, self.booking_id.as_deref())
            .await?;
        Ok(Received { status: "received" })
    }
}
