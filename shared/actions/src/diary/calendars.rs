//! Staff's own calendars, whose busy times are kept free.

use futures::future::try_join_all;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::view::stamp;
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::id::{CalendarId, StaffId};
use slotkeeper_rules::base::refusal::{BadInput, Refusal};
use slotkeeper_rules::calendars::calendar::Calendar;
use slotkeeper_store::{CalendarStatus, Fault};

use crate::view::Conflicts;

/// For one person. Every search reads them all.
const MAX_CALENDARS: usize = 5;

#[derive(Deserialize, JsonSchema)]
pub struct AddCalendar {
    staff: String,
    url: String,
}

#[derive(Serialize)]
pub struct Added {
    calendar_id: CalendarId,
    staff_id: StaffId,
    /// From now to the last date that can be booked.
    busy_times: usize,
    #[serde(flatten)]
    conflicts: Conflicts,
}

impl Operation for AddCalendar {
    const NAME: &str = "add_calendar";
    // The end of the log is read after the fetch. Read before it, any booking made during a slow fetch would take its place.
    const WRITE_MODE: WriteMode = WriteMode::SeldomChanges;
    const ALLOWED: Allowed = Allowed::Staff;
    type Output = Added;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Added, Failure> {
        let (business, now, url_policy) = (context.business, context.now, context.call.url_policy);
        let staff = business.member(&self.staff)?;
        let holder =
            context.config.holder(&staff.id).ok_or_else(|| Fault::permanent("someone in the file has not joined"))?;
        let url = url_policy.check_calendar(&self.url)?;
        let mut theirs = context.store.calendars().await?;
        theirs.retain(|calendar| calendar.holder == holder);
        let same = theirs.iter().find(|calendar| calendar.url.as_ref() == Some(&url));
        if same.is_none() && theirs.len() >= MAX_CALENDARS {
            return Err(BadInput::TooManyCalendars { staff: staff.name.clone(), max: MAX_CALENDARS }.into());
        }
        let reading = slotkeeper_ical::read(&url, url_policy, &business.zone, Calendar::span(now)).await;
        let reading = reading.map_err(|why| BadInput::UnreadableCalendar { why: why.to_string() })?;
        let calendar = same.map_or_else(
            || Calendar::new(CalendarId::random(&mut context.rng), holder, url, now),
            |it| it.value.clone(),
        );
        if let Some((new, away)) = calendar.with_reading(&reading, now) {
            let event = if same.is_some() { ChangeKind::CalendarChanged } else { ChangeKind::CalendarAdded };
            context.work.put_calendar(context.config, event, same, &new, &away)?;
            context.work.put_free_days(&calendar, &new, &reading.free_days).await?;
        }
        let (found, bookable) =
            (context.work.note_covered(&calendar, &reading.times).await?, business.zone.span(business.horizon(now)));
        let busy_times = reading.times.iter().filter(|time| time.end > now && time.overlaps(bookable)).count();
        Ok(Added {
            calendar_id: calendar.id,
            staff_id: staff.id.clone(),
            busy_times,
            conflicts: Conflicts::of(&found, context),
        })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Calendars {}

#[derive(Serialize)]
pub struct Listing {
    calendars: Vec<CalendarView>,
}

#[derive(Serialize, JsonSchema)]
pub struct CalendarView {
    calendar_id: CalendarId,
    staff_id: StaffId,
    /// When it was last read well, which is how old its times are.
    read_at: String,
    age_minutes: i64,
    last_error: Option<String>,
}

impl CalendarView {
    pub fn of(calendar_id: CalendarId, staff_id: StaffId, status: CalendarStatus, context: &CallContext) -> Self {
        Self {
            calendar_id,
            staff_id,
            read_at: stamp(status.read_at, &context.business.zone),
            age_minutes: (context.now - status.read_at).num_minutes().max(0),
            last_error: status.error,
        }
    }
}

impl Operation for Calendars {
    const NAME: &str = "calendars";
    const WRITE_MODE: WriteMode = WriteMode::NoChanges;
    const ALLOWED: Allowed = Allowed::Staff;
    type Output = Listing;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Listing, Failure> {
        let mut calendars = context.store.calendars().await?;
        calendars.sort_by_key(|calendar| (calendar.holder.staff.clone(), calendar.added_at));
        let statuses = try_join_all(calendars.iter().map(|calendar| context.store.calendar_status(calendar))).await?;
        let views = calendars
            .iter()
            .zip(statuses)
            .map(|(it, status)| CalendarView::of(it.id.clone(), it.holder.staff.clone(), status, context));
        Ok(Listing { calendars: views.collect() })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct RemoveCalendar {
    calendar_id: String,
}

#[derive(Serialize)]
pub struct Removed {
    calendar_id: CalendarId,
}

impl Operation for RemoveCalendar {
    const NAME: &str = "remove_calendar";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::Staff;
    type Output = Removed;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Removed, Failure> {
        let unknown = || Refusal::NoSuchCalendar;
        let old = context
            .store
            .calendar(&CalendarId::parse(&self.calendar_id).ok_or_else(unknown)?)
            .await?
            .ok_or_else(unknown)?;
        if old.url.is_some() {
            context.work.forget_conflicts(old.id.as_str()).await?;
            let new = old.removed();
            context.work.put_calendar(
                context.config,
                ChangeKind::CalendarRemoved,
                Some(&old),
                &new,
                &Default::default(),
            )?;
            context.work.put_free_days(&old, &new, &[]).await?;
        }
        Ok(Removed { calendar_id: old.value.id })
    }
}
