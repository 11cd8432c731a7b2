use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::view::stamp;
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::base::id::StaffId;
use slotkeeper_rules::base::parse;
use slotkeeper_rules::base::refusal::BadInput;
use slotkeeper_rules::base::time::{Dates, Interval, Zone};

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

fn blocked(context: &CallContext, only: Option<&StaffId>, span: Interval, zone: &Zone) -> Vec<BlockedTime> {
    let (diary, mut found) = (context.work.diary(), BTreeSet::new());
    for staff in context.business.staff.iter().map(|it| &it.id).filter(|id| only.is_none_or(|only| only == *id)) {
        for (id, time) in diary.blocks(context.business, staff, span) {
            let wide = diary.wide.get(id);
            let whose = wide.map_or(Some(staff), |block| block.staff.as_ref());
            found.insert((time.start, time.end, whose, Some(id), diary.reason_for(id, staff, time)));
        }
        found.extend(diary.away(staff, span).map(|time| (time.start, time.end, Some(staff), None, None)));
    }
    let shown = found.into_iter().map(|(start, end, whose, id, reason)| BlockedTime {
        block_id: id.map(ToString::to_string),
        professional_id: whose.map(ToString::to_string),
        starts_at: stamp(start, zone),
        ends_at: stamp(end, zone),
        reason: reason.cloned(),
    });
    shown.collect()
}

impl Operation for GetAppointmentsToday {
    const NAME: &str = "get_appointments_today";
    const WRITE_MODE: WriteMode = WriteMode::NoChanges;
    const ALLOWED: Allowed = super::ALLOWED;
    type Output = Agenda;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Agenda, Failure> {
        let unknown = |why| BadInput::WrongValue { argument: "timezone".into(), why };
        let zone = self.timezone.map_or_else(|| Ok(context.business.zone.clone()), Zone::try_from).map_err(unknown)?;
        let date = self.date.as_deref().map_or(Ok(zone.date(context.now)), parse::diary_date)?;
        let staff = context.call.caller.scope(context.business, self.professional_id.as_deref())?;

        let (mut bookings, span, store) = (vec![], zone.span(Dates::single(date)), context.store);
        let days = context.work.load_to_show(span.days());
        futures::try_join!(store.walk_agenda(span, |booking| bookings.push(booking)), days)?;
        // Someone's own part of a visit may start later than the visit does.
        bookings.sort_by_key(|booking| booking.plan.part_of(staff.as_ref()).next().map(|segment| segment.during.start));
        let appointments =
            bookings.iter().filter_map(|it| Appointment::in_zone(it, staff.as_ref(), &zone, context)).collect();
        Ok(Agenda {
            date: date.to_string(),
            timezone: zone.name(),
            appointments,
            blocks: blocked(context, staff.as_ref(), span, &zone),
        })
    }
}
