//! Possible holidays from staff's own calendars, which wait until they are blocked or dismissed.

use std::collections::BTreeSet;

use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::id::HolidayId;
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_rules::calendars::holiday::{Holiday, Holidays};
use slotkeeper_store::{Fault, Needs, Stored, holidays};

use crate::{CallContext, Failure};

/// A professional reaches only the holidays in their own calendars.
fn is_in_reach(context: &CallContext, holidays: &Holidays) -> bool {
    context.call.caller.staff.as_ref().is_none_or(|own| *own == holidays.holder.staff)
}

/// The upcoming holidays on which someone can still be booked, earliest first. A repeating event is listed only once.
pub(super) async fn undecided<'a>(
    context: &mut CallContext<'a>,
    stored: &[Stored<Holidays>],
) -> Result<Vec<Holiday<'a>>, Fault> {
    let business = context.business;
    let in_reach = stored.iter().filter(|holidays| is_in_reach(context, holidays));
    let mut upcoming: Vec<Holiday> = in_reach.flat_map(|holidays| holidays.upcoming(business, context.now)).collect();
    let days = upcoming.iter().flat_map(|holiday| holiday.outer_shifts).map(|shift| shift.days()).collect();
    context.work.load(Needs { days, ..Needs::default() }).await?;

    let mut listed = BTreeSet::new();
    upcoming.sort_by_key(|holiday| holiday.dates.first);
    upcoming.retain(|it| !it.is_kept_free(business, context.work.diary()) && listed.insert(it.id.clone()));
    Ok(upcoming)
}

pub(super) async fn dismiss(context: &mut CallContext<'_>, id: &HolidayId) -> Result<(), Failure> {
    let stored = holidays::current(context.store, context.config).await?;
    let old = stored.iter().find(|holidays| holidays.has(id) && is_in_reach(context, holidays));
    let old = old.ok_or(Refusal::NoSuchHoliday)?;
    Ok(context.work.put_if_changed(ChangeKind::HolidayDismissed, Some(old), &old.dismissing(id.clone()))?)
}
