use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::customer::history;
use slotkeeper_engine::{Access, CallContext, Failure, Operation, Shelf, WriteMode, view};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::base::time::hh_mm;
use slotkeeper_rules::business::hours::{DayHours, Weekday, is_off};
use slotkeeper_rules::business::{self, About, Business, Requires, Rules};

use super::regular::Regular;
use crate::{Effect, Tool};

pub static TOOL: Tool = Tool::of::<ListServices>("List services", Effect::Reads);

/// Call first. Gives today's date, the services with their length, price and staff, the opening hours, the address and the rules, and
/// who is calling if that is known.
#[derive(Deserialize, JsonSchema)]
struct ListServices {}

#[derive(Serialize, JsonSchema)]
struct Menu {
    business: String,
    #[serde(flatten)]
    about: About,
    today: String,
    weekday: &'static str,
    time_now: String,
    time_zone: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    caller: Option<Regular>,
    services: Vec<Service>,
    /// Those who have a description.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    staff: Vec<StaffDescription>,
    /// By weekday. An empty list means closed.
    #[schemars(with = "BTreeMap<String, Vec<String>>")]
    opening_hours: BTreeMap<Weekday, Vec<String>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    closed: Vec<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    special_hours: BTreeMap<String, Vec<String>>,
    rules: Rules,
}

#[derive(Serialize, JsonSchema)]
struct Service {
    id: String,
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    description: Option<String>,
    minutes: i64,
    price: String,
    staff: Vec<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    needs_confirmation: bool,
    /// The customer must have had, or have booked, one of these first.
    #[serde(skip_serializing_if = "Option::is_none")]
    requires: Option<Requires>,
    /// Staff whose length or price differs.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    overrides: Vec<Override>,
    /// A class has seats, and meets only at its sessions.
    #[serde(skip_serializing_if = "Option::is_none")]
    seats: Option<u32>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    sessions: Vec<WeeklySession>,
}

#[derive(Serialize, JsonSchema)]
struct StaffDescription {
    name: String,
    description: String,
}

#[derive(Serialize, JsonSchema)]
struct Override {
    staff: String,
    minutes: i64,
    price: String,
}

#[derive(Serialize, JsonSchema)]
struct WeeklySession {
    weekday: &'static str,
    time: String,
    staff: String,
}

impl Service {
    fn of(service: &business::Service, business: &Business) -> Self {
        let staff = || business.offering(service);
        let overrides = staff()
            .map(|staff| (staff, staff.length_and_price(service)))
            .filter(|(_, it)| *it != (service.length, service.price));
        let sessions = service.class.iter().flat_map(|class| &class.sessions).map(|session| WeeklySession {
            weekday: session.day.name(),
            time: hh_mm(session.time.0),
            staff: staff().filter(|staff| staff.id == session.staff).map(|staff| staff.name.as_str()).collect(),
        });
        Self {
            id: service.id.to_string(),
            name: service.name.clone(),
            description: service.description.clone(),
            minutes: service.length.num_minutes(),
            price: service.price.to_string(),
            staff: staff().map(|staff| staff.name.clone()).collect(),
            needs_confirmation: service.needs_confirmation,
            requires: service.requires.clone(),
            overrides: overrides
                .map(|(staff, (length, price))| Override {
                    staff: staff.name.clone(),
                    minutes: length.num_minutes(),
                    price: price.to_string(),
                })
                .collect(),
            seats: service.class.as_ref().map(|class| class.seats),
            sessions: sessions.collect(),
        }
    }
}

impl Operation for ListServices {
    const NAME: &str = "list_services";
    const WRITE_MODE: WriteMode = WriteMode::NoChanges;
    const ALLOWED: Allowed = super::ALLOWED;
    const ACCESS: Access = Access::NONE.lists(&[Shelf::History, Shelf::CustomersByPhone]);
    type Output = Menu;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Menu, Failure> {
        let business = context.business;
        let now = business.zone.wall(context.now);
        let horizon = business.horizon(context.now);
        let hours = |day| (day, business.hours.get(&day).map(DayHours::written).unwrap_or_default());
        let closed = business.closed.iter().filter(|dates| dates.0.within(horizon).iter().next().is_some());
        let special = business.special_hours.range(horizon.first..=horizon.last);
        let special = special.filter(|(date, _)| !is_off(&business.closed, **date));
        Ok(Menu {
            business: business.name.clone(),
            about: business.about.clone(),
            today: now.date().to_string(),
            weekday: Weekday::of(now.date()).name(),
            time_now: view::clock(now),
            time_zone: business.zone.name(),
            caller: history::returning_caller(context).await?.map(|caller| Regular::of(caller, context)),
            staff: business
                .staff
                .iter()
                .filter_map(|it| Some(StaffDescription { name: it.name.clone(), description: it.description.clone()? }))
                .collect(),
            services: business.services.iter().map(|service| Service::of(service, business)).collect(),
            opening_hours: Weekday::ALL.map(hours).into(),
            closed: closed.map(ToString::to_string).collect(),
            special_hours: special.map(|(date, hours)| (date.to_string(), hours.written())).collect(),
            rules: business.rules.clone(),
        })
    }
}
