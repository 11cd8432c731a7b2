//! Looking for a time, as staff.

use schemars::JsonSchema;
use serde::Deserialize;
use slotkeeper_engine::search::{Found, SlotSearch};
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode};
use slotkeeper_rules::access::permission::Allowed;

use crate::parse::staff_in_reach;

#[derive(Deserialize, JsonSchema)]
pub struct FindSlots {
    #[serde(flatten)]
    search: SlotSearch,
}

impl Operation for FindSlots {
    const NAME: &str = "find_slots";
    const WRITE_MODE: WriteMode = WriteMode::Reads;
    const ALLOWED: Allowed = Allowed::DIARY;
    type Output = Found;

    async fn decide(mut self, context: &mut CallContext<'_>) -> Result<Found, Failure> {
        let services = self.search.extra_services.iter().chain(&self.search.service);
 self.search.staff = staff_in_reach(context, self.search.staff, services)?;
        context.find_slots(&self.search).await
    }
}
