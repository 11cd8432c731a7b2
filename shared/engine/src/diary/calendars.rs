//! Connecting and removing staff's own calendars, whose busy times are kept free.

use futures::future::try_join_all;
use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::id::CalendarId;
use slotkeeper_rules::base::refusal::{BadInput, Refusal};
use slotkeeper_rules::business::Staff;
use slotkeeper_rules::calendars::calendar::{Calendar, CalendarContents};
use slotkeeper_store::{CalendarStatus, Fault, InConflict, calendars, conflicts, holidays};
use url::Url;

use crate::{CallContext, Failure, SecretKind};

/// How many calendars one staff member may have. Every search for a free time reads them all.
const MAX_CALENDARS: usize = 5;

pub struct ConnectedCalendar {
    pub id: CalendarId,
    /// How many busy times it has between now and the last date that can be booked.
    pub busy_times: usize,
    pub conflicts: Vec<InConflict>,
}

/// Connects the calendar at `url` or, if `staff` has it already, brings it up to date and stores its address again, in
/// case that was lost.
///
/// `fetch` reads it. The caller supplies that, so that the tools' functions link no HTTP client or calendar parser.
pub async fn connect(
    context: &mut CallContext<'_>,
    staff: &Staff,
    url: &Url,
    fetch: impl Future<Output = Result<CalendarContents, Refusal>>,
) -> Result<ConnectedCalendar, Failure> {
    let now = context.now;
    let holder =
        context.config.holder(&staff.id).ok_or_else(|| Fault::permanent("someone in the file has not joined"))?;
    let mut theirs = calendars::current(context.store).await?;
    theirs.retain(|calendar| calendar.holder == holder);
    let old = theirs.iter().find(|calendar| calendar.is_at(url));
    if old.is_none() && theirs.len() >= MAX_CALENDARS {
        return Err(BadInput::TooManyCalendars { staff: staff.name.clone(), max: MAX_CALENDARS }.into());
    }

    let (calendar, kind) = match old {
        Some(old) => {
            context.secrets.store_again(SecretKind::Calendar, old.id.as_str(), url.as_str())?;
            (old.value.clone(), ChangeKind::CalendarChanged)
        }
        None => {
            let id = CalendarId::random(&mut context.rng);
            context.secrets.add(SecretKind::Calendar, id.as_str(), url.as_str())?;
            (Calendar::new(id, holder, url, now), ChangeKind::CalendarAdded)
        }
    };
    let reading = fetch.await?;
    if let Some((new, away)) = calendar.with_reading(&reading, now) {
        calendars::put(&mut context.work, context.config, kind, old, &new, &away)?;
        holidays::put_found(&mut context.work, &calendar, &new, &reading.free_days).await?;
    }
    let conflicts = conflicts::note_for_calendar(&mut context.work, &calendar, &reading.times).await?;
    let bookable = context.business.zone.span(context.business.horizon(now));
    let busy_times = reading.times.iter().filter(|time| time.end > now && time.overlaps(bookable)).count();
    Ok(ConnectedCalendar { id: calendar.id, busy_times, conflicts })
}

/// Every calendar with how its last reading went, by staff member and then in the order in which they were added.
pub async fn list(context: &CallContext<'_>) -> Result<Vec<(Calendar, CalendarStatus)>, Fault> {
    let mut calendars = calendars::current(context.store).await?;
    calendars.sort_by_key(|calendar| (calendar.holder.staff.clone(), calendar.added_at));
    let statuses = try_join_all(calendars.iter().map(|calendar| calendars::status(context.store, calendar))).await?;
    Ok(calendars.into_iter().map(|stored| stored.value).zip(statuses).collect())
}

/// Removing a calendar for a second time changes nothing.
pub async fn remove(context: &mut CallContext<'_>, typed: &str) -> Result<CalendarId, Failure> {
    let id = CalendarId::parse(typed).ok_or(Refusal::NoSuchCalendar)?;
    let old = context.store.get::<Calendar>(&id).await?.ok_or(Refusal::NoSuchCalendar)?;
    if !old.is_removed() {
        context.secrets.remove(SecretKind::Calendar, id.as_str());
        conflicts::forget(&mut context.work, id.as_str()).await?;
        let new = old.removed();
        calendars::put(
            &mut context.work,
            context.config,
            ChangeKind::CalendarRemoved,
            Some(&old),
            &new,
            &Default::default(),
        )?;
        holidays::put_found(&mut context.work, &old, &new, &[]).await?;
    }
    Ok(id)
}
