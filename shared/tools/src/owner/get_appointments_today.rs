use futures::TryFutureExt;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::booking::needs_change::Suspected;
use slotkeeper_engine::diary::day::{self, DayList, UnavailableTime};
use slotkeeper_engine::view::stamp;
use slotkeeper_engine::{Access, CallContext, Failure, Operation, Shelf, WriteMode, shelves};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::base::parse;
use slotkeeper_rules::base::refusal::BadInput;
use slotkeeper_rules::base::time::{Dates, Zone};

use super::Appointment;
use crate::{Effect, Tool};

pub static TOOL: Tool = Tool::of::<GetAppointmentsToday>("The day's appointments", Effect::Reads);

/// The appointments that start today, or on another date, in order and whatever their status, and the time that is
/// blocked.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct GetAppointmentsToday {
    /// A staff id or name. Leave out for everyone.
    professional_id: Option<String>,
    /// An IANA name. Leave out for the business's own.
    timezone: Option<String>,
    /// YYYY-MM-DD. Leave out for today.
    date: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Agenda {
    date: String,
    timezone: &'static str,
    appointments: Vec<Appointment>,
    blocks: Vec<BlockedTime>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct BlockedTime {
    /// Left out if it comes from the person's own calendar.
    #[serde(skip_serializing_if = "Option::is_none")]
    block_id: Option<String>,
    /// Left out if it is for everyone.
    #[serde(skip_serializing_if = "Option::is_none")]
    professional_id: Option<String>,
    starts_at: String,
    ends_at: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
}

impl BlockedTime {
    fn of(time: UnavailableTime, zone: &Zone) -> Self {
        Self {
            block_id: time.block.map(|id| id.to_string()),
            professional_id: time.staff.map(|id| id.to_string()),
            starts_at: stamp(time.start, zone),
            ends_at: stamp(time.end, zone),
            reason: time.reason,
        }
    }
}

impl Operation for GetAppointmentsToday {
    const NAME: &str = "get_appointments_today";
    const WRITE_MODE: WriteMode = WriteMode::NoChanges;
    const ALLOWED: Allowed = super::ALLOWED;
    const ACCESS: Access = shelves::JUDGE_BOOKINGS.lists(&[Shelf::Agenda, Shelf::Blocks]);
    type Output = Agenda;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Agenda, Failure> {
        let unknown = |why| BadInput::WrongValue { argument: "timezone".into(), why };
        let zone = self.timezone.map_or_else(|| Ok(context.business.zone.clone()), Zone::try_from).map_err(unknown)?;
        let date = self.date.as_deref().map_or(Ok(zone.date(context.now)), parse::diary_date)?;
        let staff = context.call.caller.scope(context.business, self.professional_id.as_deref())?;

        let suspected = Suspected::read(context);
        let day = day::list(context, zone.span(Dates::single(date)), staff.as_ref()).err_into();
        let (suspected, DayList { bookings, unavailable }) = futures::try_join!(suspected, day)?;
        suspected.judge(context, &bookings).await?;
        let appointments =
            bookings.iter().filter_map(|it| Appointment::in_zone(it, staff.as_ref(), &zone, context)).collect();
        Ok(Agenda {
            date: date.to_string(),
            timezone: zone.name(),
            appointments,
            blocks: unavailable.into_iter().map(|time| BlockedTime::of(time, &zone)).collect(),
        })
    }
}
