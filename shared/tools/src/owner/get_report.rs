use schemars::JsonSchema;
use serde::Deserialize;
use slotkeeper_engine::diary::report::{self, Reported};
use slotkeeper_engine::{Access, CallContext, Failure, Operation, WriteMode, shelves};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::report::GroupBy;

use crate::{Effect, Tool};

pub static TOOL: Tool = Tool::of::<GetReport>("Report", Effect::Reads);

/// Bookings, no-shows, how full the diary is, and revenue in the currency's minor units, for any dates past or to come:
/// up to two years, or by day two months. It goes by when appointments start.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct GetReport {
    /// The first date, YYYY-MM-DD.
    from: String,
    /// The last date, included.
    to: String,
    /// Leave out for the total alone.
    by: Option<GroupBy>,
    /// A staff id or name. Leave out for the whole business.
    professional_id: Option<String>,
}

impl Operation for GetReport {
    const NAME: &str = "get_report";
    const WRITE_MODE: WriteMode = WriteMode::NoChanges;
    const ALLOWED: Allowed = super::ALLOWED;
    const ACCESS: Access = shelves::READ_REPORT;
    type Output = Reported;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Reported, Failure> {
        report::report(context, &self.from, &self.to, self.by, self.professional_id.as_deref()).await
    }
}
