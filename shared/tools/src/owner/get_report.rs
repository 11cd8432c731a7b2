use std::sync::{Mutex, PoisonError};

use futures::future::try_join_all;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::base::parse;
use slotkeeper_rules::base::time::Dates;
use slotkeeper_rules::report::{Figures, Grouping, Report, Row};

use crate::{Effect, Tool};

pub static TOOL: Tool = Tool::of::<GetReport>("Report", Effect::Reads);

/// The agenda is read in this many parts at once, as each page of a query must wait for the one before it.
const PARTS: usize = 8;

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
    by: Option<Grouping>,
    /// A staff id or name. Leave out for the whole business.
    professional_id: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Reported {
    from: String,
    to: String,
    currency: &'static str,
    total: Figures,
    rows: Vec<Row>,
}

impl Operation for GetReport {
    const NAME: &str = "get_report";
    const WRITE_MODE: WriteMode = WriteMode::Reads;
    const ALLOWED: Allowed = super::ALLOWED;
    type Output = Reported;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Reported, Failure> {
        let (business, store) = (context.business, context.store);
        let dates = Dates { first: parse::diary_date(&self.from)?, last: parse::diary_date(&self.to)? };
        let staff = context.call.caller.scope(business, self.professional_id.as_deref())?;
        let report = Mutex::new(Report::new(business, dates, self.by, staff)?);
        let add = |booking| report.lock().unwrap_or_else(PoisonError::into_inner).add(&booking);
        let walks = dates.split(PARTS).into_iter().map(|part| store.walk_agenda(business.zone.span(part), add));
        let (_, blocks) = futures::try_join!(try_join_all(walks), store.blocks(business.zone.span(dates)))?;
        let (total, rows) = report.into_inner().unwrap_or_else(PoisonError::into_inner).finish(&blocks);
        let (from, to) = (dates.first.to_string(), dates.last.to_string());
        Ok(Reported { from, to, currency: business.currency.code(), total, rows })
    }
}
