//! Possible holidays from staff's own calendars, which wait until they are blocked or dismissed.

use std::collections::BTreeSet;

use chrono::NaiveDate;
use schemars::JsonSchema;
use serde::Serialize;
use slotkeeper_engine::{CallContext, Failure};
use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::id::{HolidayId, StaffId};
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_rules::calendars::holiday::{Holiday, Holidays};
use slotkeeper_store::{Fault, Needs, Stored};

/// An event of two or more whole days that someone's own calendar marks as free.
#[derive(Serialize, JsonSchema)]
pub struct HolidayView {
    id: HolidayId,
    staff_id: StaffId,
    staff: String,
    /// With `until`, what to give to `block`.
    date: NaiveDate,
    until: NaiveDate,
    /// The event repeats, and dismissing it dismisses every occurrence.
    repeats: bool,
}

/// A professional reaches only her own.
fn is_in_reach(holidays: &Holidays, context: &CallContext) -> bool {
    context.call.caller.staff.as_ref().is_none_or(|own| *own == holidays.holder.staff)
}

/// Those of `stored` that wait for the caller, earliest first. Of a repeating event, only the next occurrence is given.
pub async fn waiting(stored: &[Stored<Holidays>], context: &mut CallContext<'_>) -> Result<Vec<HolidayView>, Fault> {
    let business = context.business;
    let in_reach = stored.iter().filter(|it| is_in_reach(it, context));
    let mut upcoming: Vec<Holiday> = in_reach.flat_map(|it| it.upcoming(business, context.now)).collect();
    let days = upcoming.iter().flat_map(|it| it.outer_shifts).map(|shift| shift.days()).collect();
    context.work.load(Needs { days, ..Needs::default() }).await?;

    let mut listed = BTreeSet::new();
    upcoming.sort_by_key(|it| it.dates.first);
    upcoming.retain(|it| !it.is_kept_free(business, context.work.diary()) && listed.insert(it.id.clone()));
    let view = |holiday: Holiday| HolidayView {
        id: holiday.id,
        staff_id: holiday.staff.id.clone(),
        staff: holiday.staff.name.clone(),
        date: holiday.dates.first,
        until: holiday.dates.last,
        repeats: holiday.repeats,
    };
    Ok(upcoming.into_iter().map(view).collect())
}

pub async fn dismiss(id: &HolidayId, context: &mut CallContext<'_>) -> Result<(), Failure> {
    let stored = context.store.holidays(context.config).await?;
    let old = stored.iter().find(|it| it.has(id) && is_in_reach(it, context));
    let old = old.ok_or(Refusal::NoSuchHoliday)?;
    Ok(context.work.put_holidays(ChangeKind::HolidayDismissed, Some(old), &old.dismissing(id.clone()))?)
}
