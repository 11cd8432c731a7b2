//! The search for free times, for agents and for staff.

use chrono::NaiveDate;
use schemars::JsonSchema;
use serde::Deserialize;
use slotkeeper_rules::base::parse;
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::base::refusal::{BadInput, Refusal};
use slotkeeper_rules::base::time::Dates;
use slotkeeper_rules::booking::{Booking, By};
use slotkeeper_rules::business::hours::Weekday;
use slotkeeper_rules::lifecycle::Actor;
use slotkeeper_rules::scheduling::Slot;
use slotkeeper_rules::scheduling::availability::days_needed;
use slotkeeper_rules::scheduling::moving::NewServices;
use slotkeeper_rules::scheduling::query::SlotQuery;
use slotkeeper_rules::scheduling::search::{self, ALL_DAY, DaysFound, Shortage, Window};
use slotkeeper_rules::scheduling::suggestions;
use slotkeeper_store::{Fault, Needs};

use super::free_times::{FreeDay, FreeTimes, NextFreeDay, PricedTime, StartTimes};
use crate::customer::eligibility;
use crate::{CallContext, Failure, view};

/// How many days with a free time a search of many days lists.
const MAX_DAYS: usize = 14;
/// How far past its first date a search by staff follows `until`.
const MAX_DAYS_UNTIL: u64 = 730;
const WAITLIST: &str = "Offer join_waitlist. Its reply says whether they will get a message if a time opens.";

#[derive(Deserialize, JsonSchema)]
pub struct SlotSearch {
    /// Id or name. Needed without booking_id.
    pub service: Option<String>,
    /// More services for the same visit, done after it in this order.
    #[serde(default)]
    pub extra_services: Vec<String>,
    /// YYYY-MM-DD. Leave out for the first day with a free time.
    date: Option<String>,
    /// YYYY-MM-DD. Searches every day from date to this one.
    until: Option<String>,
    /// Searches many days, but only these, such as ["thu"].
    #[serde(default)]
    weekdays: Vec<String>,
    /// Id or name. Leave out for anyone.
    pub staff: Option<String>,
    /// Id or name, if there are places.
    place: Option<String>,
    /// Ids or names of staff to leave out.
    #[serde(default)]
    not_staff: Vec<String>,
    /// Earliest start, HH:MM.
    after: Option<String>,
    /// Latest start, HH:MM.
    before: Option<String>,
    /// Latest finish, HH:MM.
    ends_by: Option<String>,
    /// To search for a move of this booking, with the same person unless staff is given.
    booking_id: Option<String>,
}

/// What is wanted: the services and staff that were named or, for a move, those of the `moved` booking.
fn query<'a>(context: &CallContext<'a>, asked: &SlotSearch, moved: Option<&Booking>) -> Result<SlotQuery<'a>, Refusal> {
    let business = context.business;
    let extra = &asked.extra_services;
    let staff = asked.staff.as_deref();
    let place = asked.place.as_deref();
    let for_sale = |query: SlotQuery<'a>, had| match context.actor() {
        Actor::Staff => Ok(query),
        _ => query.check_for_sale(had).map(|()| query),
    };
    let unwanted = || asked.not_staff.iter().map(|typed| business.member(typed)).collect::<Result<Vec<_>, _>>();
    if let Some(booking) = moved {
        context.call.caller.check_is_all_theirs(booking)?;
        if !booking.status.is_active() {
            return Err(Refusal::NoLongerActive { status: booking.status });
        }
        if context.actor().by() == By::Customer && booking.has_started(context.now) {
            return Err(Refusal::AlreadyStarted);
        }
        let services = NewServices { first: asked.service.as_deref(), extra };
        let query =
            SlotQuery::moving_away_from(business, &booking.id, &booking.plan, services, staff, place, &unwanted()?)?;
        return for_sale(query, Some(&booking.plan));
    }
    let Some(service) = &asked.service else {
        return Err(BadInput::MissingArgument { argument: "service".into() }.into());
    };
    for_sale(SlotQuery::new(business, service, extra, staff, place)?.without(&unwanted()?)?, None)
}

/// The dates to look at, in order, from `first` on.
fn dates_to_search(context: &CallContext, asked: &SlotSearch, first: NaiveDate) -> Result<Vec<NaiveDate>, Refusal> {
    let mut horizon = context.actor().rule_set_for_offers().dates_to_search(context.business, context.now, first);
    if context.actor() == Actor::Staff && asked.until.is_some() {
        horizon.last = Dates::single(first).widened(0, MAX_DAYS_UNTIL).last;
    }
    let last = asked.until.as_deref().map_or(Ok(horizon.last.max(first)), parse::date)?;
    if last < first {
        return Err(BadInput::UntilBeforeFirstDate { until: last, first }.into());
    }
    let weekdays = asked.weekdays.iter().map(|typed| Weekday::parse(typed)).collect::<Result<Vec<_>, _>>()?;
    let dates = Dates { first, last }.within(horizon).iter();
    Ok(dates.filter(|date| weekdays.is_empty() || weekdays.contains(&Weekday::of(*date))).collect())
}

/// The dates on which to look for the `next` free day, once none of those `searched` has a time. If it was a search `by_weekday`,
/// later dates on the same weekdays come first.
fn other_dates(context: &CallContext, searched: &[NaiveDate], first: NaiveDate, by_weekday: bool) -> Vec<NaiveDate> {
    let horizon = context.actor().rule_set_for_offers().dates_to_search(context.business, context.now, first);
    let is_new = |date: &NaiveDate| *date >= first && searched.binary_search(date).is_err();
    let mut dates: Vec<NaiveDate> = horizon.iter().filter(is_new).collect();
    dates.sort_by_key(|date| by_weekday && searched.iter().take(7).all(|it| Weekday::of(*it) != Weekday::of(*date)));
    dates
}

fn needs(context: &CallContext, dates: &[NaiveDate], caller: Option<&Phone>) -> Needs {
    let phones = Vec::from_iter(caller.cloned());
    Needs {
        days: dates.iter().map(|date| days_needed(context.business, Dates::single(*date))).collect(),
        numbers: if context.business.goes_by_history() { phones.clone() } else { vec![] },
        phones,
        ..Needs::default()
    }
}

/// Loads and searches each batch of dates in turn, until `wanted` days have a free time.
async fn find_days(
    context: &mut CallContext<'_>,
    query: &SlotQuery<'_>,
    batches: &[&[NaiveDate]],
    window: &Window,
    wanted: usize,
) -> Result<DaysFound, Fault> {
    let mut free = DaysFound::default();
    for dates in batches {
        if free.days.len() < wanted {
            context.work.load(needs(context, dates, None)).await?;
            let availability = context.availability(context.actor().rule_set_for_offers());
            search::find_days(availability, query, dates, window, wanted, &mut free);
        }
    }
    Ok(free)
}

/// `with_plans` also works out the staff, length and price of each time that is found.
pub async fn find_slots(
    context: &mut CallContext<'_>,
    asked: &SlotSearch,
    with_plans: bool,
) -> Result<FreeTimes, Failure> {
    let business = context.business;
    let rules = context.actor().rule_set_for_offers();
    let is_for_staff = context.actor() == Actor::Staff;
    let is_of_many_days = asked.until.is_some() || !asked.weekdays.is_empty();
    let read_date = if is_for_staff { parse::diary_date } else { parse::date };
    let asked_date = asked.date.as_deref().map(read_date).transpose()?;
    let first_date = asked_date.unwrap_or(context.today());
    let dates = dates_to_search(context, asked, first_date)?;
    let mut window = search::window(asked.after.as_deref(), asked.before.as_deref(), first_date, business)?;

    // The first few dates are loaded in one round trip, and the rest only if those have too few free times.
    let (soon, later) = dates.split_at(dates.len().min(if is_of_many_days { 31 } else { 4 }));
    let caller = context.call.caller.verified_phone(business).map(|lookup| lookup.phone);
    let claimed = caller.as_ref().map(|_| context.call.caller.claim(business, None)).transpose()?;
    let first_needs = |context: &CallContext| needs(context, soon, caller.as_ref());
    let moved = match &asked.booking_id {
        Some(id) => Some(context.claimed_booking(id, claimed.as_ref(), first_needs(context)).await?.value),
        None => None,
    };
    let mut query = query(context, asked, moved.as_ref())?;
    if let Some(typed) = &asked.ends_by {
        window = search::ending_by(typed, window, &mut query, first_date, business)?;
    }
    rules.check_date(business, context.now, first_date)?;
    if dates.is_empty() {
        return Err(BadInput::NoDateOnWeekdays.into());
    }
    context.work.load(first_needs(context)).await?;
    let (query, advice) = eligibility::narrow(context, query, caller.as_ref(), moved.as_ref()).await?;

    let days_wanted = if is_of_many_days { MAX_DAYS } else { 1 };
    let DaysFound { mut days, shortage } = find_days(context, &query, &[soon, later], &window, days_wanted).await?;
    // The dates that the answer is about. Any others were searched only for the next day with a time.
    let asked_dates = if asked_date.is_some() && !is_of_many_days { &dates[..1] } else { &dates[..] };
    let has_a_time = days.first().is_some_and(|(date, _)| asked_dates.contains(date));
    if days.is_empty() && is_of_many_days {
        let others = other_dates(context, &dates, first_date, !asked.weekdays.is_empty());
        let (near, far) = others.split_at(others.len().min(7));
        days = find_days(context, &query, &[near, far], &window, 1).await?.days;
    }

    let availability = context.availability(rules);
    let priced = |plan| match &moved {
        Some(booking) => context.actor().priced_for_a_move(plan, &booking.plan),
        None => plan,
    };
    let at =
        |query: &SlotQuery, wall| Some(PricedTime::of(&priced(search::plan_at(availability, query, wall)?), business));
    let led_by = |wall, lead| search::plan_led_by(availability, &query, wall, lead).map(priced);
    let group = |slots: &[Slot]| StartTimes::group(slots, &query, business);
    let mut found = FreeTimes::default();
    if is_of_many_days {
        found.days = Some(days.iter().filter(|_| has_a_time).filter_map(|(date, it)| FreeDay::of(*date, it)).collect());
    } else {
        let shown_date = asked_date.or(days.first().map(|(date, _)| *date)).unwrap_or(first_date);
        let view::Date { date, weekday } = shown_date.into();
        found.date = Some(date);
        found.weekday = Some(weekday);
        found.slots = Some(days.first().filter(|_| has_a_time).map(|(_, slots)| group(slots)).unwrap_or_default());
        for slot in days.iter().filter(|_| with_plans).flat_map(|(_, slots)| slots) {
            found.day_plans.extend(slot.leads.iter().filter_map(|lead| led_by(slot.wall, *lead)));
        }
    }
    if !has_a_time {
        found.next = days.first().map(|(date, slots)| NextFreeDay { date: (*date).into(), slots: group(slots) });
        let of_the_day =
            if let [date] = asked_dates { search::slots(availability, &query, *date, &window).err() } else { None };
        let reason = of_the_day.unwrap_or(shortage);
        // The hours that were asked for may be all that is wrong, and the agent must not send her to another day.
        let all_day = query.clone().at_any_hour();
        let mut open = DaysFound::default();
        if window != ALL_DAY {
            search::find_days(availability, &all_day, asked_dates, &ALL_DAY, 1, &mut open);
        }
        let nearest = open.days.first().map(|(_, slots)| search::nearest_to(&window, slots)).unwrap_or_default();
        found.nearest = nearest.into_iter().filter_map(|wall| at(&all_day, wall)).collect();
        let is_full = reason == Shortage::Full;
        found.reason = Some(if is_full && !found.nearest.is_empty() { Shortage::WindowFull } else { reason });
        found.waitlist = (business.waitlist && !is_for_staff && is_full).then_some(WAITLIST);
    }

    // A verified caller is not suggested a time at which they already have a booking.
    let own_bookings = caller.as_ref().map(|phone| context.work.active_bookings(phone)).transpose()?;
    let moved_id = moved.as_ref().map(|booking| &booking.id);
    let avoid = own_bookings.map(|own| own.times(business, moved_id, context.now)).unwrap_or_default();
    let suggested = match &days[..] {
        [(date, slots)] if !(is_of_many_days && has_a_time) => {
            suggestions::for_day(availability, &query, *date, slots, &avoid)
        }
        days => suggestions::for_days(availability, &query, days, &avoid),
    };
    found.suggested_plans = suggested.into_iter().filter_map(|it| led_by(it.wall, it.lead)).collect();
    found.suggested = found.suggested_plans.iter().map(|plan| PricedTime::of(plan, business)).collect();
    found.earliest = days.first().and_then(|(_, slots)| at(&query, slots.first()?.wall));
    found.needs_first = advice.needs_first(found.reason == Some(Shortage::NeedsFirst));
    found.note = advice.about_staff;
    Ok(found)
}
