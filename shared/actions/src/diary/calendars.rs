//! Staff's own calendars, whose busy times are kept free.

use futures::TryFutureExt as _;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::diary::calendars;
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode, shelves};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::base::id::{CalendarId, StaffId};
use slotkeeper_rules::base::refusal::BadInput;
use slotkeeper_rules::calendars::calendar::Calendar;
use slotkeeper_store::{Access, Shelf};

use crate::description::{CommandLine, HelpGroup, StaffAction, Usage};
use crate::view::{CalendarView, Conflicts};

/// Keep the busy times of someone's own calendar free.
#[derive(Deserialize, JsonSchema)]
pub struct AddCalendar {
    staff: String,
    /// The calendar's secret address, in iCal format.
    url: String,
}

#[derive(Serialize)]
pub struct CalendarAdded {
    calendar_id: CalendarId,
    staff_id: StaffId,
    /// How many there are from now to the last date that can be booked.
    busy_times: usize,
    #[serde(flatten)]
    conflicts: Conflicts,
}

impl StaffAction for AddCalendar {
    const COMMAND: CommandLine = CommandLine::Derived(HelpGroup::Connections, &[Usage::Positional(&["staff", "url"])]);
    const EXAMPLE: &str = r#"{"staff": "ana", "url": "PASTE THE SECRET ICALENDAR ADDRESS HERE"}"#;
}

impl Operation for AddCalendar {
    const NAME: &str = "add_calendar";
    // This mode reads the end of the log after the fetch. If it were read first, any booking made during a slow fetch would
    // take this change's place in the log.
    const WRITE_MODE: WriteMode = WriteMode::SeldomChanges;
    const ALLOWED: Allowed = Allowed::Staff;
    const ACCESS: Access = shelves::CHANGE_CALENDAR.and(shelves::CHANGE_FILE).lists(&[Shelf::Calendars]);
    type Output = CalendarAdded;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<CalendarAdded, Failure> {
        let staff = context.business.member(&self.staff)?;
        let url_policy = context.call.host.url_policy;
        let url = url_policy.check_calendar(&self.url)?;
        let read = slotkeeper_ical::read(&url, url_policy, &context.business.zone, Calendar::span(context.now));
        let fetch = read.map_err(|why| BadInput::UnreadableCalendar { why: why.to_string() }.into());
        let calendar = calendars::connect(context, staff, &url, fetch).await?;
        Ok(CalendarAdded {
            calendar_id: calendar.id,
            staff_id: staff.id.clone(),
            busy_times: calendar.busy_times,
            conflicts: Conflicts::of(&calendar.conflicts, context),
        })
    }
}

/// List staff's own calendars, and when each was last read.
#[derive(Deserialize, JsonSchema)]
pub struct Calendars {}

#[derive(Serialize)]
pub struct CalendarList {
    calendars: Vec<CalendarView>,
}

impl StaffAction for Calendars {
    const COMMAND: CommandLine = CommandLine::Derived(HelpGroup::Connections, &[]);
}

impl Operation for Calendars {
    const NAME: &str = "calendars";
    const WRITE_MODE: WriteMode = WriteMode::NoChanges;
    const ALLOWED: Allowed = Allowed::Staff;
    const ACCESS: Access = Access::NONE.lists(&[Shelf::Calendars]).gets(&[Shelf::CalendarStatus]);
    type Output = CalendarList;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<CalendarList, Failure> {
        let calendars = calendars::list(context).await?.into_iter();
        let views =
            calendars.map(|(calendar, status)| CalendarView::of(calendar.id, calendar.holder.staff, status, context));
        Ok(CalendarList { calendars: views.collect() })
    }
}

/// Stop going by someone's own calendar.
#[derive(Deserialize, JsonSchema)]
pub struct RemoveCalendar {
    calendar_id: String,
}

#[derive(Serialize)]
pub struct CalendarRemoved {
    calendar_id: CalendarId,
}

impl StaffAction for RemoveCalendar {
    const COMMAND: CommandLine = CommandLine::Derived(HelpGroup::Connections, &[Usage::Positional(&["calendar_id"])]);
    const EXAMPLE: &str = r#"{"calendar_id": "CAL-7QF3M2XA"}"#;
}

impl Operation for RemoveCalendar {
    const NAME: &str = "remove_calendar";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::Staff;
    const ACCESS: Access = shelves::CHANGE_CALENDAR;
    type Output = CalendarRemoved;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<CalendarRemoved, Failure> {
        Ok(CalendarRemoved { calendar_id: calendars::remove(context, &self.calendar_id).await? })
    }
}
