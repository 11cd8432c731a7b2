//! Bookings, time and revenue over some dates.

use schemars::JsonSchema;
use serde::Deserialize;
use slotkeeper_engine::diary::report::{self, Reported};
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode, shelves};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::report::GroupBy;
use slotkeeper_store::Access;

use crate::description::{CommandLine, HelpGroup, StaffAction, Usage};

/// Count bookings, no-shows, time and revenue.
#[derive(Deserialize, JsonSchema)]
pub struct Report {
    /// The first date.
    from: String,
    /// The last date.
    to: String,
    /// Give a row for each of these.
    per: Option<GroupBy>,
    /// Count only this person's work.
    staff: Option<String>,
}

impl StaffAction for Report {
    const COMMAND: CommandLine =
        CommandLine::Derived(HelpGroup::Customers, &[Usage::Positional(&["from", "to"]), Usage::Choice("per")]);
    const EXAMPLE: &str = r#"{"from": "2027-01-01", "to": "2027-01-31", "per": "staff"}"#;
}

impl Operation for Report {
    const NAME: &str = "report";
    const WRITE_MODE: WriteMode = WriteMode::NoChanges;
    const ALLOWED: Allowed = Allowed::OWNER;
    const ACCESS: Access = shelves::READ_REPORT;
    type Output = Reported;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Reported, Failure> {
        report::report(context, &self.from, &self.to, self.per, self.staff.as_deref()).await
    }
}
