use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::base::parse;
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_rules::base::time::{Dates, Zone};

use super::Appointment;
use crate::{Effect, Tool};

pub static TOOL: Tool = Tool::of::<GetAppointmentsToday>("The day's appointments", Effect::Reads);

/// The appointments that start today, or on another date, in order and whatever their status.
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
}

impl Operation for GetAppointmentsToday {
    const NAME: &str = "get_appointments_today";
    const WRITE_MODE: WriteMode = WriteMode::Reads;
    const ALLOWED: Allowed = super::ALLOWED;
    type Output = Agenda;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Agenda, Failure> {
        let unknown = |why| Refusal::BadInput(format!("The argument \"timezone\" is wrong: {why}."));
        let zone = self.timezone.map_or_else(|| Ok(context.business.zone.clone()), Zone::try_from).map_err(unknown)?;
        let date = self.date.as_deref().map_or(Ok(zone.date(context.now)), parse::diary_date)?;
        let staff = context.call.caller.scope(context.business, self.professional_id.as_deref())?;

        let mut bookings = vec![];
        context.store.walk_agenda(zone.span(Dates::single(date)), |booking| bookings.push(booking)).await?;
        // Someone's own part of a visit may start later than the visit does.
        bookings.sort_by_key(|booking| booking.plan.part_of(staff.as_ref()).next().map(|segment| segment.during.start));
        let appointments = bookings.iter().filter_map(|it| Appointment::of(it, staff.as_ref(), &zone)).collect();
        Ok(Agenda { date: date.to_string(), timezone: zone.name(), appointments })
    }
}
