//! The search for free times, for agents and for staff.

use chrono::NaiveDate;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_rules::base::parse;
use slotkeeper_rules::base::refusal::{BadInput, Refusal};
use slotkeeper_rules::base::time::Dates;
use slotkeeper_rules::booking::plan::Plan;
use slotkeeper_rules::booking::{Booking, By};
use slotkeeper_rules::business::Business;
use slotkeeper_rules::business::hours::Weekday;
use slotkeeper_rules::customer::prerequisites;
use slotkeeper_rules::lifecycle::Actor;
use slotkeeper_rules::scheduling::Slot;
use slotkeeper_rules::scheduling::availability::days_needed;
use slotkeeper_rules::scheduling::moving::NewServices;
use slotkeeper_rules::scheduling::query::SlotQuery;
use slotkeeper_rules::scheduling::search::{self, DaysFound, Shortage};
use slotkeeper_rules::scheduling::suggestions::{self, Suggestion};
use slotkeeper_store::Needs;

use crate::view::{self, Alternative};
use crate::{CallContext, Failure};

/// How many days with a free time a search of many days lists.
const MAX_DAYS: usize = 14;
/// How far past its first date a search by staff follows `until`.
const MAX_DAYS_UNTIL: u64 = 730;
const WAITLIST: &str = "Offer join_waitlist, to hear if a time opens. leave_waitlist undoes it.";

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
    /// Earliest start, HH:MM.
    after: Option<String>,
    /// Latest start, HH:MM.
    before: Option<String>,
    /// To search for a move of this booking, with the same person unless staff is given.
    booking_id: Option<String>,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct FreeTimes {
    #[serde(skip_serializing_if = "Option::is_none")]
    date: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    weekday: Option<&'static str>,
    /// The times to offer first, best first.
    suggested: Vec<Alternative>,
    /// Every free time of the day.
    #[serde(skip_serializing_if = "Option::is_none")]
    slots: Option<Vec<StartTimes>>,
    /// In a search of many days, the first 14 with a free time.
    #[serde(skip_serializing_if = "Option::is_none")]
    days: Option<Vec<FreeDay>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<Shortage>,
    #[serde(skip_serializing_if = "Option::is_none")]
    next: Option<NextFreeDay>,
    #[serde(skip_serializing_if = "Option::is_none")]
    waitlist: Option<&'static str>,
    /// What must come first, which the times take no account of.
    #[serde(skip_serializing_if = "Option::is_none")]
    needs_first: Option<String>,
    /// With `with_plans`, the plan of each suggestion.
    #[serde(skip)]
    pub suggested_plans: Vec<Plan>,
    /// With `with_plans`, a plan for each free time and staff member of the one day that is shown.
    #[serde(skip)]
    pub day_plans: Vec<Plan>,
}

#[derive(Serialize, JsonSchema)]
struct NextFreeDay {
    #[serde(flatten)]
    date: view::Date,
    slots: Vec<StartTimes>,
}

/// Not every time between its first and last start need be free.
#[derive(Serialize, JsonSchema)]
struct FreeDay {
    #[serde(flatten)]
    date: view::Date,
    first: String,
    last: String,
}

/// Start times that share the same free staff.
#[derive(Serialize, JsonSchema)]
struct StartTimes {
    times: Vec<String>,
    staff: Vec<String>,
    /// For a class.
    #[serde(skip_serializing_if = "Option::is_none")]
    seats_left: Option<u32>,
}

impl FreeDay {
    fn of(date: NaiveDate, slots: &[Slot]) -> Option<Self> {
        Some(Self { date: date.into(), first: view::clock(slots.first()?.wall), last: view::clock(slots.last()?.wall) })
    }
}

impl StartTimes {
    /// Joins consecutive slots that have the same free staff and seats, which keeps the reply short.
    fn group(slots: &[Slot], business: &Business) -> Vec<Self> {
        let staff = |slot: &Slot| slot.leads.iter().map(|lead| &lead.staff(business).name).collect::<Vec<_>>();
        let joined = |slots: &[Slot]| Self {
            times: slots.iter().map(|slot| view::clock(slot.wall)).collect(),
            staff: staff(&slots[0]).into_iter().cloned().collect(),
            seats_left: slots[0].seats_left,
        };
        slots.chunk_by(|a, b| staff(a) == staff(b) && a.seats_left == b.seats_left).map(joined).collect()
    }
}

/// What is wanted: the services and staff that were named or, for a move, those of the `moved` booking.
fn query<'a>(context: &CallContext<'a>, asked: &SlotSearch, moved: Option<&Booking>) -> Result<SlotQuery<'a>, Refusal> {
    let business = context.business;
    let extra = &asked.extra_services;
    let staff = asked.staff.as_deref();
    if let Some(booking) = moved {
        context.call.caller.check_is_all_theirs(booking)?;
        if !booking.status.is_active() {
            return Err(Refusal::NoLongerActive { status: booking.status });
        }
        if context.actor().by() == By::Customer && booking.has_started(context.now) {
            return Err(Refusal::AlreadyStarted);
        }
        let services = NewServices { first: asked.service.as_deref(), extra };
        return SlotQuery::moving(business, &booking.id, &booking.plan, services, staff);
    }
    let Some(service) = &asked.service else {
        return Err(BadInput::MissingArgument { argument: "service".into() }.into());
    };
    if context.actor() == Actor::Staff {
        SlotQuery::assigned(business, service, extra, staff)
    } else {
        SlotQuery::new(business, service, extra, staff)
    }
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

/// Tells the agent what the customer must have had before these services, if anything.
fn prerequisites_in_words(business: &Business, query: &SlotQuery) -> Option<String> {
    let services = query.legs().iter().map(|leg| leg.service);
    let sentences: Vec<String> = services
        .filter_map(|it| Some(prerequisites::by_name(business, it, it.requires.as_ref()?).to_string()))
        .collect();
    (!sentences.is_empty())
        .then(|| format!("{} Offer only a time at which that holds for this customer.", sentences.join(" ")))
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
    let window = search::window(asked.after.as_deref(), asked.before.as_deref(), first_date, business)?;

    // The first few dates are loaded in one round trip, and the rest only if those have too few free times.
    let days_wanted = if is_of_many_days { MAX_DAYS } else { 1 };
    let (soon, later) = dates.split_at(dates.len().min(if is_of_many_days { 31 } else { 4 }));
    let caller = context.call.caller.verified_phone(business);
    let needs = |dates: &[NaiveDate]| Needs {
        days: dates.iter().map(|date| days_needed(business, Dates::single(*date))).collect(),
        phones: caller.iter().map(|caller| caller.phone.clone()).collect(),
        ..Needs::default()
    };
    let claimed = caller.as_ref().map(|_| context.call.caller.claim(business, None)).transpose()?;
    let moved = match &asked.booking_id {
        Some(id) => Some(context.claimed_booking(id, claimed.as_ref(), needs(soon)).await?.value),
        None => None,
    };
    let query = query(context, asked, moved.as_ref())?;
    rules.check_date(business, context.now, first_date)?;
    if dates.is_empty() {
        return Err(BadInput::NoDateOnWeekdays.into());
    }
    let mut free = DaysFound::default();
    for dates in [soon, later] {
        if free.days.len() < days_wanted {
            context.work.load(needs(dates)).await?;
            search::find_days(context.availability(rules), &query, dates, &window, days_wanted, &mut free);
        }
    }

    let availability = context.availability(rules);
    // A verified caller is not suggested a time at which they already have a booking.
    let own_bookings = caller.as_ref().map(|caller| context.work.active_bookings(&caller.phone)).transpose()?;
    let moved_id = moved.as_ref().map(|booking| &booking.id);
    let avoid = own_bookings.map(|own| own.times(business, moved_id, context.now)).unwrap_or_default();
    let plan = |wall, lead| {
        let plan = with_plans.then(|| search::plan_led_by(availability, &query, wall, lead))??;
        Some(match &moved {
            Some(booking) => context.actor().priced_for_a_move(plan, &booking.plan),
            None => plan,
        })
    };
    let mut found = FreeTimes { reason: free.days.is_empty().then_some(free.shortage), ..FreeTimes::default() };
    let mut suggestions: Vec<Suggestion> = vec![];
    if is_of_many_days {
        found.days = Some(free.days.iter().filter_map(|(date, slots)| FreeDay::of(*date, slots)).collect());
        suggestions = suggestions::for_days(availability, &query, &free.days, &avoid);
    } else {
        let first_free = free.days.pop();
        let shown_date = asked_date.or(first_free.as_ref().map(|(date, _)| *date)).unwrap_or(first_date);
        let view::Date { date, weekday } = shown_date.into();
        found.date = Some(date);
        found.weekday = Some(weekday);
        found.slots = Some(vec![]);
        if let Some((date, slots)) = first_free {
            suggestions = suggestions::for_day(availability, &query, date, &slots, &avoid);
            for slot in &slots {
                found.day_plans.extend(slot.leads.iter().filter_map(|lead| plan(slot.wall, *lead)));
            }
            let slots = StartTimes::group(&slots, business);
            if date == shown_date {
                found.slots = Some(slots);
            } else {
                found.next = Some(NextFreeDay { date: date.into(), slots });
            }
        }
        if asked_date.is_some() && found.slots.as_ref().is_some_and(Vec::is_empty) {
            found.reason = search::slots(availability, &query, shown_date, &window).err();
        }
    }
    for Suggestion { wall, lead, .. } in suggestions {
        let staff = lead.staff(business);
        found.suggested.push(Alternative::at(wall, &staff.id, &staff.name));
        found.suggested_plans.extend(plan(wall, lead));
    }
    found.needs_first = prerequisites_in_words(business, &query);
    found.waitlist = (business.waitlist && !is_for_staff && found.reason == Some(Shortage::Full)).then_some(WAITLIST);
    Ok(found)
}
