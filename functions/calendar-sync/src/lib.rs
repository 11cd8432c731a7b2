//! Reads every staff member's own calendar again. A reading is logged only if the calendar has changed, or has been
//! unreadable for an hour.

use std::sync::Arc;
use std::time::Duration;

use futures::{StreamExt, TryStreamExt, stream};
use rand::seq::SliceRandom;
use schemars::JsonSchema;
use serde::Deserialize;
use slotkeeper_engine::{
    CallContext, Done, Engine, Failure, Handler, Host, Operation, Requester, SecretKind, Secrets, WriteMode, shelves,
};
use slotkeeper_rules::access::caller::Caller;
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::access::url_policy::UrlPolicy;
use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::id::{BusinessId, CalendarId};
use slotkeeper_rules::base::time::Interval;
use slotkeeper_rules::calendars::calendar::{Calendar, CalendarContents, PATIENCE};
use slotkeeper_rules::calendars::holiday::FreeDays;
use slotkeeper_store::{
    Access, CalendarStatus, Fault, Partition, Shelf, UnitOfWork, Verb, calendars, conflicts, holidays,
};
use tokio::time::Instant;
use url::Url;

/// The function finds every business's calendars, and writes their times. It cannot write a booking.
pub const ACCESS: Access = Handler::of::<ReadCalendar>()
    .access
    .with(Verb::List, Partition::Businesses)
    .lists(&[Shelf::Calendars])
    .gets(&[Shelf::CalendarStatus])
    // It sends no idempotency key, and shows no booking.
    .without(shelves::SHOW_BOOKINGS.gets(&[Shelf::Receipts]));

/// How many calendars are read at once. Each may take 40 MiB of memory.
const AT_ONCE: usize = 6;
/// No reading starts later than this. One can take 50 seconds, and the function has 280.
const LAST_START: Duration = Duration::from_secs(210);

/// The error of a calendar whose address is not among the secrets, as after the tables alone were restored.
const NO_ADDRESS: &str = "its address is missing from the stored secrets, so add the calendar again";

pub static READ_CALENDAR: Handler = Handler::of::<ReadCalendar>();

/// Records the result of reading a calendar.
#[derive(Clone, Deserialize, JsonSchema)]
struct ReadCalendar {
    calendar_id: CalendarId,
    /// The busy times, or `None` if the calendar has been unreadable for too long.
    #[schemars(with = "Option<serde_json::Value>")]
    times: Option<Vec<Interval>>,
    #[serde(default)]
    #[schemars(with = "serde_json::Value")]
    free_days: Vec<FreeDays>,
}

impl Operation for ReadCalendar {
    const NAME: &str = "read_calendar";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::Staff;
    const ACCESS: Access = shelves::CHANGE_CALENDAR;
    type Output = Done;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Done, Failure> {
        let Some(old) = context.store.get::<Calendar>(&self.calendar_id).await?.filter(|it| !it.is_removed()) else {
            return Ok(Done {});
        };
        let mut away = Default::default();
        let mut free_days = vec![];
        let (event, new) = match self.times {
            _ if !context.config.still_has(Some(&old.holder)) => {
                context.secrets.remove(SecretKind::Calendar, old.id.as_str());
                (ChangeKind::CalendarRemoved, old.removed())
            }
            None => (ChangeKind::CalendarFailing, old.failing()),
            Some(times) => {
                let reading = CalendarContents { times, free_days: self.free_days };
                let Some((new, months)) = old.with_reading(&reading, context.now) else { return Ok(Done {}) };
                conflicts::forget(&mut context.work, new.id.as_str()).await?;
                conflicts::note_for_calendar(&mut context.work, &new, &reading.times).await?;
                away = months;
                free_days = reading.free_days;
                (ChangeKind::CalendarChanged, new)
            }
        };
        if new != old.value {
            calendars::put(&mut context.work, context.config, event, Some(&old), &new, &away)?;
            holidays::put_found(&mut context.work, &old, &new, &free_days).await?;
        }
        Ok(Done {})
    }
}

/// Slotkeeper's own faults go to the function's log. An error from a calendar's host goes to that calendar's status.
pub async fn run(engine: &Engine, secrets: &Arc<dyn Secrets>, url_policy: UrlPolicy) {
    let engine = &engine.limited_to("the calendar sync", ACCESS);
    let last_start = Instant::now() + LAST_START;
    let log = |fault: Fault| tracing::error!(%fault, "a calendar was not read");
    let mut calendars = all_calendars(engine).await.map_err(log).unwrap_or_default();
    // Shuffled, so that if time runs out it is not always the same calendars that are missed.
    calendars.shuffle(&mut engine.world.rng());
    let each = |(business, calendar): (BusinessId, Calendar)| async move {
        if Instant::now() > last_start {
            return log(Fault::permanent("slower calendars used up the time of this run"));
        }
        refresh(engine, secrets, url_policy, &business, &calendar).await.unwrap_or_else(log)
    };
    stream::iter(calendars).for_each_concurrent(AT_ONCE, each).await
}

async fn all_calendars(engine: &Engine) -> Result<Vec<(BusinessId, Calendar)>, Fault> {
    let of = |business: BusinessId| async move {
        let calendars = calendars::current(engine.store.of(&business)).await?;
        Ok(calendars.into_iter().map(|calendar| (business.clone(), calendar.value)).collect::<Vec<_>>())
    };
    stream::iter(engine.store.businesses(usize::MAX).await?).map(of).buffer_unordered(AT_ONCE).try_concat().await
}

async fn address(secrets: &dyn Secrets, business: &BusinessId, calendar: &Calendar) -> Result<Option<Url>, Fault> {
    if let Some(url) = &calendar.unmoved_url {
        return Ok(Some(url.clone()));
    }
    let stored = secrets.get(SecretKind::Calendar, business, calendar.id.as_str()).await?;
    Ok(stored.and_then(|text| text.parse().ok()))
}

async fn refresh(
    engine: &Engine,
    secrets: &Arc<dyn Secrets>,
    url_policy: UrlPolicy,
    business: &BusinessId,
    calendar: &Calendar,
) -> Result<(), Fault> {
    let store = engine.store.of(business);
    let now = engine.world.now();
    let (config, status) = futures::try_join!(store.config(), calendars::status(store, calendar))?;
    let config = config.ok_or_else(|| Fault::permanent("the business is gone"))?;
    let zone = config.business()?.zone;
    let is_wanted = config.still_has(Some(&calendar.holder));
    let calendar_id = calendar.id.clone();
    let requester = Requester { business: business.clone(), config, actor: "sync".into(), caller: Caller::staff() };
    let host = Host { secrets: Some(secrets.clone()), ..Host::default() };
    let record = async move |reading: Option<CalendarContents>| {
        let (times, free_days) = reading.map(|it| (Some(it.times), it.free_days)).unwrap_or_default();
        let recorded = engine.perform_on(host, ReadCalendar { calendar_id, times, free_days }, requester).await;
        recorded.map(drop).map_err(|problem| Fault::permanent(problem.explanation.error))
    };
    if !is_wanted {
        return record(None).await;
    }
    let reading = match address(secrets.as_ref(), business, calendar).await? {
        Some(url) => slotkeeper_ical::read(&url, url_policy, &zone, Calendar::span(now)).await,
        None => Err(NO_ADDRESS.into()),
    };

    let mut work = UnitOfWork::new(store, now);
    match reading {
        Ok(reading) => {
            let has_changed = calendar.with_reading(&reading, now).is_some();
            if has_changed {
                record(Some(reading)).await?;
            } else if status.has_changed {
                conflicts::note_for_calendar(&mut work, calendar, &reading.times).await?;
            }
            calendars::save_status(work, &calendar.id, &CalendarStatus { read_at: now, error: None, has_changed }).await
        }
        Err(why) => {
            let is_overdue = now - status.read_at >= PATIENCE && !calendar.is_failing;
            calendars::save_status(work, &calendar.id, &CalendarStatus { error: Some(why), ..status }).await?;
            if is_overdue { record(None).await } else { Ok(()) }
        }
    }
}
