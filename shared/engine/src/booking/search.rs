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
use slotkeeper_rules::scheduling::availability::days_needed;
use slotkeeper_rules::scheduling::moving::NewServices;
use slotkeeper_rules::scheduling::query::SlotQuery;
use slotkeeper_rules::scheduling::search::{self, FreeDays, Shortage, Slot};
use slotkeeper_rules::scheduling::suggestions::Suggestion;
use slotkeeper_store::Needs;

use crate::view::{self, Alternative};
use crate::{CallContext, Failure};

/// In a search of many days.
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
pub struct Found {
    #[serde(skip_serializing_if = "Option::is_none")]
    date: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    weekday: Option<&'static str>,
    /// The times to offer first, best first.
    suggested: Vec<Alternative>,
    /// Every free time of the day.
    #[serde(skip_serializing_if = "Option::is_none")]
    slots: Option<Vec<Run>>,
    /// In a search of many days, the first 14 with a free time.
    #[serde(skip_serializing_if = "Option::is_none")]
    days: Option<Vec<FreeDay>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<Shortage>,
    #[serde(skip_serializing_if = "Option::is_none")]
    next: Option<Day>,
    #[serde(skip_serializing_if = "Option::is_none")]
    waitlist: Option<&'static str>,
    /// What must come first, which the times take no account of.
    #[serde(skip_serializing_if = "Option::is_none")]
    needs_first: Option<String>,
    /// If they were asked for: the visits that the suggestions come to, and then each of the one day's.
    #[serde(skip)]
    pub plans: [Vec<Plan>; 2],
}

#[derive(Serialize, JsonSchema)]
struct Day {
    #[serde(flatten)]
    date: view::Date,
    slots: Vec<Run>,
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
struct Run {
    times: Vec<String>,
    staff: Vec<String>,
    /// For a class.
    #[serde(skip_serializing_if = "Option::is_none")]
    seats_left: Option<u32>,
}

fn runs(slots: &[Slot], business: &Business) -> Vec<Run> {
    let staff = |slot: &Slot| slot.leads.iter().map(|lead| &lead.staff(business).name).collect::<Vec<_>>();
    let run = |run: &[Slot]| Run {
        times: run.iter().map(|it| view::clock(it.wall)).collect(),
        staff: staff(&run[0]).into_iter().cloned().collect(),
        seats_left: run[0].seats_left,
    };
    slots.chunk_by(|a, b| (staff(a), a.seats_left) == (staff(b), b.seats_left)).map(run).collect()
}

impl SlotSearch {
    fn is_of_many_days(&self) -> bool {
        self.until.is_some() || !self.weekdays.is_empty()
    }

    /// Those to look at, from `first` on, within the `horizon`.
    fn dates(&self, first: NaiveDate, horizon: Dates) -> Result<Vec<NaiveDate>, Refusal> {
        let last = self.until.as_deref().map_or(Ok(horizon.last.max(first)), parse::date)?;
        if last < first {
            return Err(BadInput::UntilBeforeFirstDate { until: last, first }.into());
        }
        let weekdays = self.weekdays.iter().map(|typed| Weekday::parse(typed)).collect::<Result<Vec<_>, _>>()?;
        let dates = Dates { first, last }.within(horizon).iter();
        Ok(dates.filter(|date| weekdays.is_empty() || weekdays.contains(&Weekday::of(*date))).collect())
    }

    fn query<'a>(&self, context: &CallContext<'a>, moved: Option<&Booking>) -> Result<SlotQuery<'a>, Refusal> {
        let (business, extra, staff) = (context.business, &self.extra_services, self.staff.as_deref());
        match (moved, self.service.as_deref()) {
            (Some(booking), _) if !booking.status.is_active() => {
                Err(Refusal::NoLongerActive { status: booking.status })
            }
            (Some(booking), _) if context.actor().by() == By::Customer && booking.has_started(context.now) => {
                Err(Refusal::AlreadyStarted)
            }
            (Some(it), first) => SlotQuery::moving(business, &it.id, &it.plan, NewServices { first, extra }, staff),
            (None, Some(service)) if context.actor() == Actor::Staff => {
                SlotQuery::assigned(business, service, extra, staff)
            }
            (None, Some(service)) => SlotQuery::new(business, service, extra, staff),
            (None, None) => Err(BadInput::MissingArgument { argument: "service".into() }.into()),
        }
    }
}

impl CallContext<'_> {
    pub async fn find_slots(&mut self, search: &SlotSearch, with_plans: bool) -> Result<Found, Failure> {
        let (business, terms) = (self.business, self.actor().terms_of_offers());
        let is_for_staff = self.actor() == Actor::Staff;
        let read_date = if is_for_staff { parse::diary_date } else { parse::date };
        let asked = search.date.as_deref().map(read_date).transpose()?;
        let (date, is_many) = (asked.unwrap_or(self.today()), search.is_of_many_days());
        let mut horizon = terms.dates_to_search(business, self.now, date);
        if is_for_staff && search.until.is_some() {
            horizon.last = Dates::single(date).widened(0, MAX_DAYS_UNTIL).last;
        }
        let dates = search.dates(date, horizon)?;
        let window = search::window(search.after.as_deref(), search.before.as_deref(), date, business)?;
        // The first few are read at once, since what is wanted is usually among them.
        let (most, few) = if is_many { (MAX_DAYS, 31) } else { (1, 4) };
        let (soon, later) = dates.split_at(dates.len().min(few));
        let caller = self.call.caller.verified_phone(business);
        let needs = |dates: &[NaiveDate]| Needs {
            days: dates.iter().map(|date| days_needed(business, Dates::single(*date))).collect(),
            phones: caller.iter().map(|caller| caller.phone.clone()).collect(),
            ..Needs::default()
        };
        let may_see = |booking: &Booking| caller.as_ref().is_none_or(|caller| booking.has_phone(caller));
        let moved = match &search.booking_id {
            Some(id) => Some(self.booking_with(id, may_see, needs(soon)).await?.value),
            None => None,
        };
        moved.iter().try_for_each(|booking| self.call.caller.check_is_all_theirs(booking))?;
        let query = search.query(self, moved.as_ref())?;
        terms.check_date(business, self.now, date)?;
        if dates.is_empty() {
            return Err(BadInput::NoDateOnWeekdays.into());
        }

        let mut free = FreeDays::default();
        for dates in [soon, later] {
            if free.days.len() < most {
                self.work.load(needs(dates)).await?;
                self.availability(terms).search(&query, dates, &window, most, &mut free);
            }
        }
        let given = self.availability(terms);
        let booked = caller.as_ref().map(|caller| self.work.active_bookings(&caller.phone)).transpose()?;
        let avoid = booked
            .map(|it| it.times(business, moved.as_ref().map(|booking| &booking.id), self.now))
            .unwrap_or_default();
        let as_charged = |plan| match &moved {
            Some(booking) => self.actor().priced_for_a_move(plan, &booking.plan),
            None => plan,
        };
        let plan = |wall, lead| with_plans.then(|| given.plan_led_by(&query, wall, lead)).flatten().map(as_charged);
        let (mut best, mut all) = (vec![], vec![]);
        let mut offers = |suggested: Vec<Suggestion>| {
            best.extend(suggested.iter().filter_map(|it| plan(it.wall, it.lead)));
            let offer =
                |it: Suggestion| Alternative::at(it.wall, &it.lead.staff(business).id, &it.lead.staff(business).name);
            suggested.into_iter().map(offer).collect()
        };
        let mut found = Found { reason: free.days.is_empty().then_some(free.shortage), ..Found::default() };
        if is_many {
            let day = |(date, slots): &(NaiveDate, Vec<Slot>)| {
                Some(FreeDay {
                    date: (*date).into(),
                    first: view::clock(slots.first()?.wall),
                    last: view::clock(slots.last()?.wall),
                })
            };
            found.days = Some(free.days.iter().filter_map(day).collect());
            found.suggested = offers(given.suggest_days(&query, &free.days, &avoid));
        } else {
            let first = free.days.pop();
            let shown = asked.or(first.as_ref().map(|(date, _)| *date)).unwrap_or(date);
            let view::Date { date, weekday } = shown.into();
            (found.date, found.weekday, found.slots) = (Some(date), Some(weekday), Some(vec![]));
            if let Some((date, slots)) = first {
                found.suggested = offers(given.suggest(&query, date, &slots, &avoid));
                all.extend(slots.iter().flat_map(|slot| slot.leads.iter().filter_map(|lead| plan(slot.wall, *lead))));
                let slots = runs(&slots, business);
                if date == shown {
                    found.slots = Some(slots)
                } else {
                    found.next = Some(Day { date: date.into(), slots })
                }
            }
            if asked.is_some() && found.slots.as_ref().is_some_and(Vec::is_empty) {
                found.reason = given.slots(&query, shown, &window).err();
            }
        }
        found.plans = [best, all];
        let services = query.legs().iter().map(|leg| leg.service);
        let rules: Vec<String> = services
            .filter_map(|it| Some(prerequisites::by_name(business, it, it.requires.as_ref()?).to_string()))
            .collect();
        found.needs_first = (!rules.is_empty())
            .then(|| format!("{} Offer only a time at which that holds for this customer.", rules.join(" ")));
        let offers_waitlist = business.waitlist && !is_for_staff;
        Ok(Found { waitlist: (offers_waitlist && found.reason == Some(Shortage::Full)).then_some(WAITLIST), ..found })
    }
}
