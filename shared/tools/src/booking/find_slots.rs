use schemars::JsonSchema;
use serde::Deserialize;
use slotkeeper_engine::booking::search::{self, FreeTimes, SlotSearch};
use slotkeeper_engine::{Access, CallContext, Failure, Operation, WriteMode, shelves};
use slotkeeper_rules::access::permission::Allowed;

use crate::{Effect, Tool};

pub static TOOL: Tool = Tool::of::<FindSlots>("Find free times", Effect::Reads);

/// Free start times for a service, on one day or over many. Offer the suggested ones first, and book them with their
/// staff_id. Any other listed time can be booked too. A day with none gives the reason and the next day that has some.
#[derive(Deserialize, JsonSchema)]
struct FindSlots {
    #[serde(flatten)]
    search: SlotSearch,
}

impl Operation for FindSlots {
    const NAME: &str = "find_slots";
    const WRITE_MODE: WriteMode = WriteMode::NoChanges;
    const ALLOWED: Allowed = super::ALLOWED;
    const ACCESS: Access = shelves::READ_DAYS.and(shelves::READ_PHONE).and(shelves::CLAIM_BOOKING);
    type Output = FreeTimes;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<FreeTimes, Failure> {
        search::find_slots(context, &self.search, false).await
    }
}
