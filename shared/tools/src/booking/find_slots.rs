use chrono::NaiveDate;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode, view};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::base::parse;
use slotkeeper_rules::base::time::Dates;
use slotkeeper_rules::scheduling::availability::check_horizon;
use slotkeeper_rules::scheduling::query::SlotQuery;
use slotkeeper_rules::scheduling::search::{self, Shortage, Slot, Window};

use crate::{Effect, Tool};

pub static TOOL: Tool = Tool::of::<FindSlots>("Find free times", Effect::Reads);

/// The days after the one asked about that are read with it, since the next free time is usually among them.
const DAYS_AHEAD: u64 = 3;
const WAITLIST: &str = "Offer join_waitlist, to hear if a time opens. leave_waitlist undoes it.";

/// Free start times for a service on one day, and who is free. A day with none gives the reason and the next day that
/// has some. Offer only these times.
#[derive(Deserialize, JsonSchema)]
struct FindSlots {
    /// Id or name.
    service: String,
    /// More services for the same visit, done after it in this order.
    #[serde(default)]
    extra_services: Vec<String>,
    /// YYYY-MM-DD. Leave out for the first day with a free time.
    date: Option<String>,
    /// Id or name. Leave out for anyone.
    staff: Option<String>,
    /// Earliest start, HH:MM.
    after: Option<String>,
    /// Latest start, HH:MM.
    before: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Found {
    #[serde(flatten)]
    day: Day,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<Shortage>,
    #[serde(skip_serializing_if = "Option::is_none")]
    next: Option<Day>,
    #[serde(skip_serializing_if = "Option::is_none")]
    waitlist: Option<&'static str>,
}

#[derive(Serialize, JsonSchema)]
struct Day {
    #[serde(flatten)]
    date: view::Date,
    slots: Vec<Run>,
}

/// Start times that share the same free staff.
#[derive(Serialize, JsonSchema)]
struct Run {
    times: Vec<String>,
    staff: Vec<String>,
    /// For a class.
    #[serde(skip_serializing_if = "Option::is_none")]
    seats_left: Option<u32>,
}

impl Day {
    fn of(date: NaiveDate, slots: &[Slot]) -> Self {
        let run = |run: &[Slot]| Run {
            times: run.iter().map(|it| view::clock(it.wall)).collect(),
            staff: run[0].staff.clone(),
            seats_left: run[0].seats_left,
        };
        Self {
            date: date.into(),
            slots: slots.chunk_by(|a, b| (&a.staff, a.seats_left) == (&b.staff, b.seats_left)).map(run).collect(),
        }
    }
}

impl Operation for FindSlots {
    const NAME: &str = "find_slots";
    const WRITE_MODE: WriteMode = WriteMode::Reads;
    const ALLOWED: Allowed = super::ALLOWED;
    type Output = Found;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Found, Failure> {
        let (business, horizon) = (context.business, context.business.horizon(context.now));
        let asked = self.date.as_deref().map(parse::date).transpose()?;
        let date = asked.unwrap_or(horizon.first);
        let window = search::window(self.after.as_deref(), self.before.as_deref(), date, &business.zone)?;
        let query = SlotQuery::new(business, &self.service, &self.extra_services, self.staff.as_deref())?;
        check_horizon(business, context.now, date)?;

        let soon = Dates::single(date).widened(0, DAYS_AHEAD).within(horizon);
        let mut first = first_free(context, &query, soon, &window).await?;
        if first.is_err() {
            first = first_free(context, &query, Dates { first: date, ..horizon }, &window).await?;
        }
        let (reason, next) = match (asked, first) {
            (_, Ok((found, day))) if asked.is_none_or(|asked| asked == found) => {
                return Ok(Found { day, reason: None, next: None, waitlist: None });
            }
            (None, Err(shortage)) => (Some(shortage), None),
            (_, next) => {
                let shortage = context.availability(context.actor().terms()).slots(&query, date, &window).err();
                (shortage, next.ok().map(|(_, day)| day))
            }
        };
        let waitlist = (business.waitlist && reason == Some(Shortage::Full)).then_some(WAITLIST);
        Ok(Found { day: Day::of(date, &[]), reason, next, waitlist })
    }
}

async fn first_free(
    context: &mut CallContext<'_>,
    query: &SlotQuery<'_>,
    dates: Dates,
    window: &Window,
) -> Result<Result<(NaiveDate, Day), Shortage>, Failure> {
    context.load(dates, None).await?;
    let found = context.availability(context.actor().terms()).first_free(query, dates, window);
    Ok(found.map(|(date, slots)| (date, Day::of(date, &slots))))
}
