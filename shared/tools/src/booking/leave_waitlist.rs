use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode, view};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::base::id::WaitlistId;
use slotkeeper_rules::scheduling::waitlist::WaitlistEntry;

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
    type Output = Left;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Left, Failure> {
        let claimed = claim(context, self.customer_phone.as_deref())?;
        claimed.check_uncontradicted()?;
        if self.wish_id.is_none() {
            claimed.check_may_list()?;
        }
        let (old, today) = (context.store.waitlist_of(claimed.phone()).await?, context.today());
        let id = self.wish_id.as_deref().map(WaitlistId::parse);
        let is_meant = |entry: &WaitlistEntry| {
            entry.criteria.date >= today && id.as_ref().is_none_or(|id| id.as_ref() == Some(&entry.id))
        };
        let removed = context.work.leave_waitlist(&old, is_meant)?;
        let more = old.entries().filter(|entry| is_meant(entry)).count() > removed.len();
        Ok(Left { removed: removed.iter().map(view::WaitlistEntry::of).collect(), more })
    }
}
