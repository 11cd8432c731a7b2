//! Applying and reading the business file.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use slotkeeper_rules::availability::{Availability, Terms, days_needed};
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::file::{self, Mistake};
use slotkeeper_rules::id::{BookingId, BusinessId};
use slotkeeper_rules::refusal::Refusal;
use slotkeeper_rules::time::Dates;
use slotkeeper_store::Needs;
use slotkeeper_tools::call::{Failure, Operation, Reach, Turn};

use crate::typed::span_from_today;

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
    const REACH: Reach = Reach::ChangesAlone;
    type Output = Applied;

    async fn decide(self, turn: &mut Turn<'_>) -> Result<Applied, Failure> {
        let business = file::read_new(&self.config).map_err(Refusal::BadConfig)?;
        if business.currency != turn.business.currency && turn.books.has_bookings().await? {
            let (old, new) = (turn.business.currency.code(), business.currency.code());
            let why = format!("it cannot become {new}, as there are bookings in {old}");
            return Err(Refusal::BadConfig(Mistake::at("currency", why)).into());
        }

        let mut upcoming = vec![];
        let keep = |booking: Booking| upcoming.extend(Some(booking).filter(|booking| booking.is_upcoming(turn.now)));
        turn.books.walk_agenda(span_from_today(turn, None, None)?, keep).await?;
        if let (Some(first), Some(last)) = (upcoming.first(), upcoming.last()) {
            let dates =
                Dates { first: business.zone.date(first.plan.start()), last: business.zone.date(last.plan.start()) };
            turn.ledger.load(Needs { days: vec![days_needed(&business, dates)], ..Needs::default() }).await?;
        }
        let judge = Availability { business: &business, ..turn.availability(Terms::Staff) };
        let conflicts = upcoming.into_iter().filter(|booking| !judge.still_allows(booking)).map(|it| it.id).collect();
        if turn.setup.is_new() || turn.setup.config != self.config {
            turn.ledger.put_setup(turn.setup, &turn.setup.replaced(self.config, &business))?;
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
    const REACH: Reach = Reach::Reads;
    type Output = File;

    async fn decide(self, turn: &mut Turn<'_>) -> Result<File, Failure> {
        Ok(File { config: turn.setup.config.clone() })
    }
}
