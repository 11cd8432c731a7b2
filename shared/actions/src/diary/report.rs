//! Bookings, time and revenue over some dates.

use schemars::JsonSchema;
use serde::Deserialize;
use slotkeeper_engine::diary::report::{self, Reported};
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::report::Grouping;

#[derive(Deserialize, JsonSchema)]
pub struct Report {
    from: String,
    to: String,
    per: Option<Grouping>,
    staff: Option<String>,
}

impl Operation for Report {
    const NAME: &str = "report";
    const WRITE_MODE: WriteMode = WriteMode::NoChanges;
    const ALLOWED: Allowed = Allowed::OWNER;
    type Output = Reported;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Reported, Failure> {
        report::report(context, &self.from, &self.to, self.per, self.staff.as_deref()).await
    }
}
