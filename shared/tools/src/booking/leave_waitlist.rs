use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::customer::waitlist;
use slotkeeper_engine::{Access, CallContext, Failure, Operation, Shelf, WriteMode, shelves, view};
use slotkeeper_rules::access::permission::Allowed;

use super::changing::claim;
use crate::{Effect, Tool};

pub static TOOL: Tool =
    Tool { switch: Some("waitlist"), ..Tool::of::<LeaveWaitlist>("Leave the waitlist", Effect::Alters) };

/// Stops the messages for one wish, or for all of a customer's.
#[derive(Deserialize, JsonSchema)]
struct LeaveWaitlist {
    /// Needed unless the platform supplies the caller's number.
    customer_phone: Option<String>,
    /// Leave out for all. Needed when the caller's number is not verified.
    wish_id: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Left {
    /// Empty if nothing matched.
    removed: Vec<view::WaitlistEntry>,
    /// There were too many for one call: make it again.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    more: bool,
}

impl Operation for LeaveWaitlist {
    const NAME: &str = "leave_waitlist";
    const WRITE_MODE: WriteMode = WriteMode::NoChanges;
    const ALLOWED: Allowed = super::ALLOWED;
    const ACCESS: Access = shelves::CHANGE_WAITLIST.lists(&[Shelf::CustomersByPhone]);
    type Output = Left;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Left, Failure> {
        let claimed = claim(context, self.customer_phone.as_deref())?;
        let left = waitlist::leave(context, &claimed, self.wish_id.as_deref()).await?;
        Ok(Left { removed: left.removed.iter().map(view::WaitlistEntry::of).collect(), more: left.has_more })
    }
}
