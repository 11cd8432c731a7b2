//! Applying and reading the business file.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::base::id::{BookingId, BusinessId};
use slotkeeper_rules::base::mistake::Mistake;
use slotkeeper_rules::base::money::Currency;
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_rules::base::time::{Dates, Interval};
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::config;
use slotkeeper_rules::scheduling::availability::{Availability, Terms, days_needed};
use slotkeeper_store::Needs;

use crate::parse::span;

#[derive(Deserialize, JsonSchema)]
pub struct Apply {
    pub config: Value,
    #[serde(default)]
    pub create: bool,
}

#[derive(Serialize)]
pub struct Applied {
    business: BusinessId,
    conflicts: Vec<BookingId>,
}

impl Operation for Apply {
    const NAME: &str = "apply";
    // So that no booking slips in unseen by the check of the currency or the list of conflicts.
    const WRITE_MODE: WriteMode = WriteMode::ChangesAlone;
    const ALLOWED: Allowed = Allowed::Staff;
    const NEEDS_FILE: bool = false;
    type Output = Applied;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Applied, Failure> {
        let business = config::read_new(&self.config).map_err(Refusal::BadConfig)?;
        let old = Currency::deserialize(&context.config.file["currency"]).ok().filter(|old| *old != business.currency);
        if let Some(old) = old
            && context.store.has_bookings().await?
        {
            let (old, new) = (old.code(), business.currency.code());
            let why = format!("it cannot become {new}, as there are bookings in {old}");
            return Err(Refusal::BadConfig(Mistake::at("currency", why)).into());
        }

        let mut upcoming = vec![];
        let keep = |booking: Booking| upcoming.extend(Some(booking).filter(|booking| booking.is_upcoming(context.now)));
        context.store.walk_agenda(Interval { start: context.now, ..span(context, None, None)? }, keep).await?;
        if let (Some(first), Some(last)) = (upcoming.first(), upcoming.last()) {
            let dates =
                Dates { first: business.zone.date(first.plan.start()), last: business.zone.date(last.plan.start()) };
            context.work.load(Needs { days: vec![days_needed(&business, dates)], ..Needs::default() }).await?;
        }
        let judge = Availability { business: &business, ..context.availability(Terms::Staff) };
        let conflicts = upcoming.into_iter().filter(|booking| !judge.still_allows(booking)).map(|it| it.id).collect();
        if context.config.is_new() || context.config.file != self.config {
            context.work.put_config(context.config, &context.config.replaced(self.config, &business))?;
        }
        Ok(Applied { business: business.id, conflicts })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Config {}

#[derive(Serialize)]
pub struct File {
    config: Value,
}

impl Operation for Config {
    const NAME: &str = "config";
    const WRITE_MODE: WriteMode = WriteMode::Reads;
    const ALLOWED: Allowed = Allowed::Staff;
    const NEEDS_FILE: bool = false;
    type Output = File;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<File, Failure> {
        Ok(File { config: context.config.file.clone() })
    }
}
