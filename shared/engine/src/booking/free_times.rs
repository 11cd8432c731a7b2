//! The reply to a search for free times.

use chrono::NaiveDate;
use schemars::JsonSchema;
use serde::Serialize;
use slotkeeper_rules::booking::plan::Plan;
use slotkeeper_rules::business::Business;
use slotkeeper_rules::scheduling::Slot;
use slotkeeper_rules::scheduling::query::SlotQuery;
use slotkeeper_rules::scheduling::search::{self, Shortage};

use crate::view::{self, Alternative};

#[derive(Default, Serialize, JsonSchema)]
pub struct FreeTimes {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) date: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) weekday: Option<&'static str>,
    /// The times to offer first, best first.
    pub(super) suggested: Vec<PricedTime>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) earliest: Option<PricedTime>,
    /// Every free time of the day.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) slots: Option<Vec<StartTimes>>,
    /// In a search of many days, the first 14 with a free time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) days: Option<Vec<FreeDay>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) reason: Option<Shortage>,
    /// That day's free times outside the hours that were asked for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) nearest: Vec<PricedTime>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) next: Option<NextFreeDay>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) waitlist: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) needs_first: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) note: Option<String>,
    /// The plan of each suggestion.
    #[serde(skip)]
    pub suggested_plans: Vec<Plan>,
    /// With `with_plans`, a plan for each free time and staff member of the one day that is shown.
    #[serde(skip)]
    pub day_plans: Vec<Plan>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct PricedTime {
    #[serde(flatten)]
    time: Alternative,
    price: String,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct NextFreeDay {
    #[serde(flatten)]
    pub date: view::Date,
    pub slots: Vec<StartTimes>,
}

/// Not every time between its first and last start need be free.
#[derive(Serialize, JsonSchema)]
pub(super) struct FreeDay {
    #[serde(flatten)]
    date: view::Date,
    first: String,
    last: String,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct StartTimes {
    times: Vec<String>,
    /// Each can be booked at all of these times. If there is none, name no one.
    staff: Vec<String>,
    #[serde(flatten)]
    at: view::At,
    #[serde(skip_serializing_if = "Option::is_none")]
    seats_left: Option<u32>,
}

impl PricedTime {
    pub fn of(plan: &Plan, business: &Business) -> Self {
        Self { time: Alternative::of(plan, business), price: plan.quote() }
    }
}

impl FreeDay {
    pub fn of(date: NaiveDate, slots: &[Slot]) -> Option<Self> {
        Some(Self { date: date.into(), first: view::clock(slots.first()?.wall), last: view::clock(slots.last()?.wall) })
    }
}

impl StartTimes {
    /// Joins consecutive slots that have the same place, free staff and seats, which keeps the reply short.
    pub fn group(slots: &[Slot], query: &SlotQuery, business: &Business) -> Vec<Self> {
        let mut runs: Vec<Self> = vec![];
        let mut slots: Vec<&Slot> = slots.iter().collect();
        slots.sort_by_key(|slot| business.places.iter().position(|place| Some(&place.id) == slot.place.as_ref()));
        for slot in slots {
            let at = view::At::by_id(slot.place.as_ref(), business);
            let staff = search::staff_to_name(slot, query, business);
            let names = || staff.iter().map(|staff| &staff.name);
            let time = view::clock(slot.wall);
            match runs
                .last_mut()
                .filter(|run| run.staff.iter().eq(names()) && run.seats_left == slot.seats_left && run.at == at)
            {
                Some(run) => run.times.push(time),
                None => runs.push(Self {
                    times: vec![time],
                    staff: names().cloned().collect(),
                    at,
                    seats_left: slot.seats_left,
                }),
            }
        }
        runs
    }
}
