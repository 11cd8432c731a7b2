use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::booking::free_times::FreeTimes;
use slotkeeper_engine::booking::search::{self, SlotSearch};
use slotkeeper_engine::{Access, CallContext, Failure, Operation, WriteMode, schema, shelves};
use slotkeeper_rules::access::permission::Allowed;

use crate::{Effect, Tool};

pub static TOOL: Tool = Tool::of::<FindSlots>("Find free times", Effect::Reads);

/// Free start times for a service, on one day or over many. Offer the suggested ones first, or earliest if they want the soonest,
/// and book with that staff_id. Any other listed time can be booked too. If there is none, it gives the reason, that day's nearest
/// times outside the hours asked for, and the next day that has some.
#[derive(Deserialize, JsonSchema)]
struct FindSlots {
    #[serde(flatten)]
    search: SlotSearch,
}

#[derive(Serialize, JsonSchema)]
#[schemars(transform = schema::abridge)]
struct Found {
    #[serde(flatten)]
    times: FreeTimes,
}

impl Operation for FindSlots {
    const NAME: &str = "find_slots";
    const WRITE_MODE: WriteMode = WriteMode::NoChanges;
    const ALLOWED: Allowed = super::ALLOWED;
    const ACCESS: Access =
        shelves::READ_DAYS.and(shelves::READ_PHONE).and(shelves::READ_NUMBER).and(shelves::CLAIM_BOOKING);
    type Output = Found;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Found, Failure> {
        Ok(Found { times: search::find_slots(context, &self.search, false).await? })
    }
}
