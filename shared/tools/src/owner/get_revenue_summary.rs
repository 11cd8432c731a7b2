use chrono::{SubsecRound, TimeDelta};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::diary::report;
use slotkeeper_engine::view::stamp;
use slotkeeper_engine::{Access, CallContext, Failure, Operation, Shelf, WriteMode};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::base::money::average;

use crate::{Effect, Tool};

pub static TOOL: Tool = Tool::of::<GetRevenueSummary>("Revenue", Effect::Reads);

/// What was paid for the appointments of the last 7, 30 or 365 days, in the currency's minor units. Only those whose
/// paymentStatus is captured count.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct GetRevenueSummary {
    /// A staff id or name. Leave out for the whole business.
    professional_id: Option<String>,
    period: Period,
}

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Period {
    Week = 7,
    Month = 30,
    Year = 365,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Summary {
    period: Period,
    window_start: String,
    window_end: String,
    appointment_count: u64,
    total_revenue_cents: u64,
    average_ticket_cents: u64,
    currency: &'static str,
}

impl Operation for GetRevenueSummary {
    const NAME: &str = "get_revenue_summary";
    const WRITE_MODE: WriteMode = WriteMode::NoChanges;
    const ALLOWED: Allowed = super::ALLOWED;
    const ACCESS: Access = Access::NONE.lists(&[Shelf::Agenda]);
    type Output = Summary;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Summary, Failure> {
        let staff = context.call.caller.scope(context.business, self.professional_id.as_deref())?;
        let end = context.now.trunc_subsecs(0);
        let start = end - TimeDelta::days(self.period as i64);

        let revenue = report::revenue(context, start, end, staff.as_ref()).await?;
        Ok(Summary {
            period: self.period,
            window_start: stamp(start, &context.business.zone),
            window_end: stamp(end, &context.business.zone),
            appointment_count: revenue.bookings,
            total_revenue_cents: revenue.total,
            average_ticket_cents: average(revenue.total, revenue.bookings),
            currency: context.business.currency.code(),
        })
    }
}
