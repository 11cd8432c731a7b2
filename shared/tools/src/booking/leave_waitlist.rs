use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode, view};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::base::id::WaitlistId;
use slotkeeper_rules::scheduling::waitlist::{WaitlistEntries, WaitlistEntry};

use super::changing::claim;
use crate::{Effect, Tool};

pub static TOOL: Tool = Tool { for_waitlist: true, ..Tool::of::<LeaveWaitlist>("Leave the waitlist", Effect::Alters) };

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
}

impl Operation for LeaveWaitlist {
    const NAME: &str = "leave_waitlist";
    const WRITE_MODE: WriteMode = WriteMode::Reads;
    const ALLOWED: Allowed = super::ALLOWED;
    type Output = Left;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Left, Failure> {
        let claimed = claim(context, self.customer_phone.as_deref())?;
        claimed.check_uncontradicted()?;
        if self.wish_id.is_none() {
            claimed.check_may_list()?;
        }
        let old = context.store.waitlist_entries(&claimed.phone).await?;
        let mut waiting = old.value.clone();
        waiting.forget_before(context.business.zone.date(context.now));
        let is_meant = |entry: &WaitlistEntry| {
            self.wish_id.as_deref().is_none_or(|id| WaitlistId::parse(id).as_ref() == Some(&entry.id))
        };
        let (removed, kept): (Vec<_>, Vec<_>) = waiting.0.into_iter().partition(is_meant);
        context.work.put_waitlist_entries(&claimed.phone, &old, WaitlistEntries(kept))?;
        Ok(Left { removed: removed.iter().map(view::WaitlistEntry::of).collect() })
    }
}
