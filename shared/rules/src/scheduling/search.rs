//! Looking for free times: on one day, or on the first days that have any.

use std::ops::RangeInclusive;

use chrono::{NaiveDate, NaiveDateTime, TimeDelta};
use schemars::JsonSchema;
use serde::Serialize;

use crate::base::parse::Time;
use crate::base::refusal::{BadInput, Refusal};
use crate::base::time::{DAY, minute_of};
use crate::booking::plan::Plan;
use crate::business::half_day::{Meaning, in_order};
use crate::business::{Business, Staff};
use crate::scheduling::Slot;
use crate::scheduling::availability::Availability;
use crate::scheduling::party;
use crate::scheduling::planner::{self, DayPlanner, Start};
use crate::scheduling::query::SlotQuery;
use crate::scheduling::staffing::Lead;

/// How many times are offered at once. A voice agent reads them out.
pub const MAX_OFFERED: usize = 3;
/// Offered times are at least this far apart, since nearer ones are hardly a choice.
pub(super) const MIN_SPACING: TimeDelta = TimeDelta::hours(1);

/// Bounds on the start time, in minutes after midnight.
pub type Window = RangeInclusive<u32>;
pub const ALL_DAY: Window = 0..=DAY;

/// Reads the arguments `after` and `before`. Fails if either is not a time, or if `after` is the later.
///
/// A bound before opening time would exclude nothing or everything. So if `7:00` could be morning or evening, `before`
/// takes it as the evening, and `after` refuses it unless `before` rules the evening out.
pub fn window(
    after: Option<&str>,
    before: Option<&str>,
    date: NaiveDate,
    business: &Business,
) -> Result<Window, Refusal> {
    let meaning = |typed| Meaning::of(business, typed, Some(date));
    let mut start = after.map(meaning).transpose()?.map(Meaning::or_morning);
    let mut end = before.map(meaning).transpose()?.map(Meaning::or_afternoon);
    if let Some(typed) = after {
        let latest = end.map_or(DAY, |end| end.after_noon().unwrap_or(end).minute());
        if matches!(meaning(typed)?, Meaning::Either { afternoon, .. } if afternoon.minute() <= latest) {
            return Err(Refusal::AmOrPm { typed: typed.into() });
        }
        if let Some((first, last)) = start.zip(end) {
            (start, end) = Some(in_order(typed, first, last)?).unzip();
        }
    }
    let minute = |time: Time| time.ending_on(date, &business.zone).map(|_| time.minute());
    let first = start.map_or(Ok(*ALL_DAY.start()), minute)?;
    let last = end.map_or(Ok(*ALL_DAY.end()), minute)?;
    if first > last {
        return Err(BadInput::AfterLaterThanBefore.into());
    }
    Ok(first..=last)
}

/// Narrows `window` and `query` to the visits that are over by the time that was `typed`. Fails if none could be.
pub fn ending_by(
    typed: &str,
    window: Window,
    query: &mut SlotQuery,
    date: NaiveDate,
    business: &Business,
) -> Result<Window, Refusal> {
    let end = *self::window(None, Some(typed), date, business)?.end();
    let minutes = query.shortest().num_minutes() as u32;
    let last = end.checked_sub(minutes).filter(|last| last >= window.start());
    query.ends_by = Some(end);
    Ok(*window.start()..=last.ok_or(BadInput::EndsTooEarly { minutes })?.min(*window.end()))
}

/// Up to three of a day's `slots`, at least an hour apart, that are nearest to `window`. They are in order of time.
pub fn nearest_to(window: &Window, slots: &[Slot]) -> Vec<NaiveDateTime> {
    let mut walls: Vec<NaiveDateTime> = slots.iter().map(|slot| slot.wall).collect();
    walls.sort_by_key(|wall| minute_of(*wall).clamp(*window.start(), *window.end()).abs_diff(minute_of(*wall)));
    let mut chosen: Vec<NaiveDateTime> = vec![];
    for wall in walls {
        if chosen.len() < MAX_OFFERED && chosen.iter().all(|other| (*other - wall).abs() >= MIN_SPACING) {
            chosen.push(wall);
        }
    }
    chosen.sort();
    chosen
}

/// The staff of `slot` who can be booked for it by their name alone. That leaves out someone who offers a later service of the
/// visit, but would have to hand it to a colleague.
pub fn staff_to_name<'a>(slot: &Slot, query: &SlotQuery, business: &'a Business) -> Vec<&'a Staff> {
    let keeps_all = |lead: &&Lead| {
        let staff = lead.staff(business);
        query.legs()[lead.legs..].iter().all(|leg| !staff.services.contains(&leg.service.id) || leg.is_only_by(staff))
    };
    slot.leads.iter().filter(keeps_all).map(|lead| lead.staff(business)).collect()
}

/// The plan that booking `wall` would make, if there is one.
pub fn plan_at(availability: Availability, query: &SlotQuery, wall: NaiveDateTime) -> Option<Plan> {
    planner::plan(availability, query, wall).ok()
}

/// The plan in which `lead` begins the visit at `wall`, if there is one.
pub fn plan_led_by(availability: Availability, query: &SlotQuery, wall: NaiveDateTime, lead: Lead) -> Option<Plan> {
    plan_at(availability, &query.clone().begun_by(&lead.staff(availability.business).id)?, wall)
}

/// The days that a search has found so far.
#[derive(Debug)]
pub struct DaysFound {
    pub days: Vec<(NaiveDate, Vec<Slot>)>,
    /// Why the other dates had no free time. If their reasons differ, this is the one that is nearest to having a time.
    pub shortage: Shortage,
}

impl Default for DaysFound {
    fn default() -> Self {
        Self { days: vec![], shortage: Shortage::Closed }
    }
}

// Why a day has no free time, from the furthest from having one to the nearest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Shortage {
    Closed,
    StaffOff,
    OutsideHours,
    TooSoon,
    NeedsFirst,
    Full,
    // The times that were asked for are taken, but the day has others.
    WindowFull,
}

/// The free times on `date`, in order, or why there are none. A time that is free at several places has a slot for each.
pub fn slots(
    availability: Availability,
    query: &SlotQuery,
    date: NaiveDate,
    window: &Window,
) -> Result<Vec<Slot>, Shortage> {
    let mut found = vec![];
    let mut shortage = Shortage::Closed;
    let mut last: Option<(DayPlanner, Starts)> = None;
    for place in query.places(availability.business) {
        let day =
            last.as_ref().map_or_else(|| DayPlanner::new(availability, query, place, date), |(it, _)| it.at(place));
        // Most places keep the same hours, and listing a day's starts is much of a search.
        let same = last.take().filter(|(other, _)| day.has_the_starts_of(other));
        let starts = same.map_or_else(|| Starts::of(&day, window), |(_, starts)| starts);
        let slots = party::keep_slots_with_room(availability, query, place, date, day.slots(&starts.allowed));
        if slots.is_empty() {
            shortage = shortage.max(why_none(availability, &day, &starts));
        }
        found.extend(slots);
        last = Some((day, starts));
    }
    found.sort_by_key(|slot| slot.wall);
    if found.is_empty() { Err(shortage) } else { Ok(found) }
}

/// One day's starts at one place. Each list is part of the one before it.
struct Starts {
    open: Vec<Start>,
    wanted: Vec<Start>,
    allowed: Vec<Start>,
}

impl Starts {
    fn of(day: &DayPlanner, window: &Window) -> Self {
        let open = day.starts();
        let wanted: Vec<_> = open.iter().filter(|start| window.contains(&minute_of(start.wall))).copied().collect();
        Self { allowed: day.allowed(&wanted), open, wanted }
    }
}

fn why_none(availability: Availability, day: &DayPlanner, Starts { open, wanted, .. }: &Starts) -> Shortage {
    match day.last_staffed(wanted) {
        Some(start) if availability.check_notice(start).is_ok() && day.prerequisites_allow(wanted) => Shortage::Full,
        Some(start) if availability.check_notice(start).is_ok() => Shortage::NeedsFirst,
        _ if day.is_closed() => Shortage::Closed,
        Some(_) => Shortage::TooSoon,
        None if open.is_empty() => Shortage::OutsideHours,
        None if wanted.is_empty() && day.last_staffed(open).is_some() => Shortage::OutsideHours,
        None => Shortage::StaffOff,
    }
}

/// Searches `dates` in order, adding to `found` until it has `limit` days with a free time.
pub fn find_days(
    availability: Availability,
    query: &SlotQuery,
    dates: &[NaiveDate],
    window: &Window,
    limit: usize,
    found: &mut DaysFound,
) {
    for date in dates {
        if found.days.len() >= limit {
            return;
        }
        match slots(availability, query, *date, window) {
            Ok(slots) => found.days.push((*date, slots)),
            Err(shortage) => found.shortage = found.shortage.max(shortage),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::fixture::{MON, Salon, TUE, date};

    #[test]
    fn a_day_with_no_time_says_why() {
        let table = [
            (json!({"closed": [MON]}), ALL_DAY, Shortage::Closed),
            (json!({"staff.0.time_off": [MON]}), ALL_DAY, Shortage::StaffOff),
            (json!({"hours.mon": ["09:00-09:30"]}), ALL_DAY, Shortage::OutsideHours),
            (json!({}), 14 * 60..=DAY, Shortage::OutsideHours),
            (json!({"rules.min_notice_minutes": 13 * 60}), ALL_DAY, Shortage::TooSoon),
            (json!({}), 0..=9 * 60 + 30, Shortage::Full),
        ];
        for (settings, window, expected) in table {
            let mut salon = Salon::with(settings.clone());
            salon.book("cut by ana", "09:00");
            let found = slots(salon.availability(), &salon.query("cut by ana"), date(MON), &window);
            assert_eq!(found.err(), Some(expected), "{settings} {window:?}");
        }
    }

    #[test]
    fn a_search_stops_at_the_first_days_that_have_a_time() {
        let salon = Salon::with(json!({"closed": [MON]}));
        let dates: Vec<NaiveDate> = date(MON).iter_days().take(14).collect();
        let mut found = DaysFound::default();
        find_days(salon.availability(), &salon.query("cut"), &dates, &ALL_DAY, 2, &mut found);
        assert_eq!(found.days.iter().map(|(day, _)| *day).collect::<Vec<_>>(), [date(TUE), date("2027-01-18")]);
    }

    #[test]
    fn the_opening_hours_decide_whether_a_bound_is_before_noon() {
        let salon = Salon::with(json!({"hours.mon": ["09:00-18:00"]}));
        let table = [
            (Some("3:00"), None, Ok(15 * 60..=DAY)),
            (Some("03:00"), None, Ok(3 * 60..=DAY)),
            (None, Some("7:00"), Ok(0..=19 * 60)),
            (Some("7:00"), Some("11:00"), Ok(7 * 60..=11 * 60)),
            (Some("7:00"), None, Err("bad_time")),
            (Some("12:00"), Some("10:00"), Err("bad_input")),
        ];
        for (after, before, expected) in table {
            let read = window(after, before, date(MON), &salon.business).map_err(|refusal| refusal.code());
            assert_eq!(read, expected, "{after:?} to {before:?}");
        }
    }
}
