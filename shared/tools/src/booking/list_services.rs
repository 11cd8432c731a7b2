use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::{Access, CallContext, Failure, Operation, Shelf, WriteMode, schema, shelves, view};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::base::time::hh_mm;
use slotkeeper_rules::business::hours::{DayHours, Weekday, is_off};
use slotkeeper_rules::business::{self, About, Business, Requires, Rules, Staff};

use super::regular::Caller;
use crate::{Effect, Tool};

pub static TOOL: Tool = Tool::of::<ListServices>("List services", Effect::Reads);

/// An agent reads the menu in every conversation, and with a large team these lists would be most of it.
const MAX_BYTES_OF_WHO_OFFERS: usize = 2500;

/// Call first. Gives today's date, the services with their length, price and staff, the opening hours, the address and the rules, and
/// who is on the caller's number if that is known.
#[derive(Deserialize, JsonSchema)]
struct ListServices {}

#[derive(Serialize, JsonSchema)]
#[schemars(transform = schema::abridge)]
struct Menu {
    business: String,
    #[serde(flatten)]
    about: About,
    today: String,
    weekday: &'static str,
    time_now: String,
    time_zone: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    caller: Option<Caller>,
    services: Vec<Service>,
    staff: Vec<StaffMember>,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<&'static str>,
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
    /// If some staff take longer.
    #[serde(skip_serializing_if = "Option::is_none")]
    max_minutes: Option<i64>,
    /// A range if it depends on the person.
    price: String,
    /// The ids of those who offer it.
    #[serde(skip_serializing_if = "Option::is_none")]
    staff: Option<Vec<String>>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    needs_confirmation: bool,
    /// The customer must have had, or have booked, one of these first.
    #[serde(skip_serializing_if = "Option::is_none")]
    requires: Option<Requires>,
    /// A class has seats, and meets only at its sessions.
    #[serde(skip_serializing_if = "Option::is_none")]
    seats: Option<u32>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    sessions: Vec<WeeklySession>,
}

#[derive(Serialize, JsonSchema)]
struct StaffMember {
    id: String,
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    description: Option<String>,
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
        let mut offers: Vec<_> = staff().map(|staff| staff.length_and_price(service)).collect();
        if offers.is_empty() {
            offers.push((service.length, service.price));
        }
        offers.sort_by_key(|(length, _)| *length);
        let [minutes, longest] = [offers[0], offers[offers.len() - 1]].map(|(length, _)| length.num_minutes());
        offers.sort_by_key(|(_, price)| price.minor);
        let [lowest, highest] = [offers[0], offers[offers.len() - 1]].map(|(_, price)| price);
        let sessions = service.class.iter().flat_map(|class| &class.sessions).map(|session| WeeklySession {
            weekday: session.day.name(),
            time: hh_mm(session.time.0),
            staff: session.staff.to_string(),
        });
        Self {
            id: service.id.to_string(),
            name: service.name.clone(),
            description: service.description.clone(),
            minutes,
            max_minutes: (longest > minutes).then_some(longest),
            price: if lowest == highest { lowest.to_string() } else { format!("{} to {highest}", lowest.decimal()) },
            staff: Some(staff().map(|staff| staff.id.to_string()).collect()),
            needs_confirmation: service.needs_confirmation,
            requires: service.requires.clone(),
            seats: service.class.as_ref().map(|class| class.seats),
            sessions: sessions.collect(),
        }
    }
}

/// Leaves out who offers each service if that would take over [`MAX_BYTES_OF_WHO_OFFERS`], and says so.
fn shorten(services: &mut [Service]) -> Option<&'static str> {
    let bytes = |ids: &Vec<String>| ids.iter().map(|id| id.len() + 3).sum::<usize>() + 10;
    if services.iter().flat_map(|service| &service.staff).map(bytes).sum::<usize>() <= MAX_BYTES_OF_WHO_OFFERS {
        return None;
    }
    for service in services {
        service.staff.take_if(|ids| !ids.is_empty());
    }
    Some("Not everyone offers every service. find_slots says who does, and at what price.")
}

impl Operation for ListServices {
    const NAME: &str = "list_services";
    const WRITE_MODE: WriteMode = WriteMode::NoChanges;
    const ALLOWED: Allowed = super::ALLOWED;
    const ACCESS: Access =
        shelves::READ_NUMBER.and(shelves::JUDGE_BOOKINGS).lists(&[Shelf::History]).gets(&[Shelf::Bookings]);
    type Output = Menu;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Menu, Failure> {
        let business = context.business;
        let now = business.zone.wall(context.now);
        let horizon = business.horizon(context.now);
        let hours = |day| (day, business.hours.get(&day).map(DayHours::written).unwrap_or_default());
        let closed = business.closed.iter().filter(|dates| dates.0.within(horizon).iter().next().is_some());
        let special = business.special_hours.range(horizon.first..=horizon.last);
        let special = special.filter(|(date, _)| !is_off(&business.closed, **date));
        let mut services: Vec<Service> =
            business.services.iter().map(|service| Service::of(service, business)).collect();
        let member = |it: &Staff| StaffMember {
            id: it.id.to_string(),
            name: it.name.clone(),
            description: it.description.clone(),
        };
        Ok(Menu {
            business: business.name.clone(),
            about: business.about.clone(),
            today: now.date().to_string(),
            weekday: Weekday::of(now.date()).name(),
            time_now: view::clock(now),
            time_zone: business.zone.name(),
            caller: Caller::find(context).await?,
            note: shorten(&mut services),
            services,
            staff: business.staff.iter().map(member).collect(),
            opening_hours: Weekday::ALL.map(hours).into(),
            closed: closed.map(ToString::to_string).collect(),
            special_hours: special.map(|(date, hours)| (date.to_string(), hours.written())).collect(),
            rules: business.rules.clone(),
        })
    }
}
