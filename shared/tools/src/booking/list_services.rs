use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use slotkeeper_engine::{Access, CallContext, Failure, Operation, Shelf, WriteMode, schema, shelves, view};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::access::role::Role;
use slotkeeper_rules::base::time::{Dates, hh_mm};
use slotkeeper_rules::business::hours::{DatesOff, DayHours, Week, Weekday, is_off};
use slotkeeper_rules::business::{self, About, Business, Requires, Rules, Sold, Staff};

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
    #[serde(skip_serializing_if = "Vec::is_empty")]
    places: Vec<Place>,
    services: Vec<Service>,
    staff: Vec<StaffMember>,
    /// Only staff can sell these.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    packs: Vec<Pack>,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<&'static str>,
    /// By weekday. An empty list means closed.
    #[schemars(with = "BTreeMap<String, Vec<String>>")]
    opening_hours: BTreeMap<Weekday, Vec<String>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    closed: Vec<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    special_hours: BTreeMap<String, Vec<String>>,
    /// Notice, the horizon, the late window and the limits for one number.
    #[schemars(with = "Map<String, Value>")]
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
    /// The preview says whether this caller pays it.
    #[serde(skip_serializing_if = "Option::is_none")]
    deposit: Option<String>,
    /// The ids of those who offer it.
    #[serde(skip_serializing_if = "Option::is_none")]
    staff: Option<Vec<String>>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    needs_confirmation: bool,
    /// The customer must have had, or have booked, one of these first.
    #[serde(skip_serializing_if = "Option::is_none")]
    requires: Option<Requires>,
    /// An add_on is booked only with another service, and staff_only only at the desk.
    #[serde(skip_serializing_if = "Option::is_none")]
    offer: Option<Sold>,
    /// Find this out, and put the answer in the booking's notes.
    #[serde(skip_serializing_if = "Option::is_none")]
    ask: Option<String>,
    /// The only place that has it.
    #[serde(skip_serializing_if = "Option::is_none")]
    place: Option<String>,
    /// A class has seats, and meets only at its sessions.
    #[serde(skip_serializing_if = "Option::is_none")]
    seats: Option<u32>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    sessions: Vec<WeeklySession>,
}

#[derive(Serialize, JsonSchema)]
struct Pack {
    name: String,
    services: Vec<String>,
    count: u32,
    price: String,
    valid_days: u32,
}

impl Pack {
    fn of(pack: &business::pack::Pack) -> Self {
        let services = pack.services.iter().map(ToString::to_string).collect();
        Self {
            name: pack.name.clone(),
            services,
            count: pack.count,
            price: pack.price.to_string(),
            valid_days: pack.valid_days,
        }
    }
}

#[derive(Serialize, JsonSchema)]
struct StaffMember {
    id: String,
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    description: Option<String>,
    /// If false, offer this person only to a customer who has seen them before.
    #[serde(skip_serializing_if = "Option::is_none")]
    new_customers: Option<bool>,
    /// Where they work, if there are several places.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    places: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct Place {
    id: String,
    name: String,
    address: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    phone: Option<String>,
    /// In place of the business's.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<BTreeMap<String, Vec<String>>>")]
    opening_hours: Option<BTreeMap<Weekday, Vec<String>>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    closed: Vec<String>,
}

impl Place {
    fn of(place: &business::Place, horizon: Dates) -> Self {
        Self {
            id: place.id.to_string(),
            name: place.name.clone(),
            address: place.address.clone(),
            phone: place.phone.clone(),
            opening_hours: place.hours.as_ref().map(written),
            closed: within(&place.closed, horizon),
        }
    }
}

fn written(week: &Week) -> BTreeMap<Weekday, Vec<String>> {
    Weekday::ALL.map(|day| (day, week.get(&day).map(DayHours::written).unwrap_or_default())).into()
}

fn within(closed: &[DatesOff], horizon: Dates) -> Vec<String> {
    closed.iter().filter(|dates| dates.0.within(horizon).iter().next().is_some()).map(ToString::to_string).collect()
}

#[derive(Serialize, JsonSchema)]
struct WeeklySession {
    weekday: &'static str,
    time: String,
    staff: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    place: Option<String>,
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
            place: session.place.as_ref().map(ToString::to_string),
        });
        Self {
            id: service.id.to_string(),
            name: service.name.clone(),
            description: service.description.clone(),
            minutes,
            max_minutes: (longest > minutes).then_some(longest),
            price: match lowest == highest {
                _ if service.is_price_from => format!("from {lowest}"),
                true => lowest.to_string(),
                false => format!("{} to {highest}", lowest.decimal()),
            },
            staff: Some(staff().map(|staff| staff.id.to_string()).collect()),
            deposit: service.deposit.map(|deposit| deposit.to_string()),
            needs_confirmation: service.needs_confirmation,
            requires: service.requires.clone(),
            offer: Some(service.sold).filter(|sold| *sold != Sold::Alone),
            ask: service.ask.clone(),
            place: business.place_for(service).map(|place| place.id.to_string()),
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
        let special = business.special_hours.range(horizon.first..=horizon.last);
        let special = special.filter(|(date, _)| !is_off(&business.closed, **date));
        // The owner's assistant can send her to the desk for what only staff may book.
        let is_listed = |it: &&business::Service| it.sold != Sold::StaffOnly || context.call.caller.role == Role::Owner;
        let mut services: Vec<Service> =
            business.services.iter().filter(is_listed).map(|service| Service::of(service, business)).collect();
        let member = |it: &Staff| StaffMember {
            id: it.id.to_string(),
            name: it.name.clone(),
            description: it.description.clone(),
            new_customers: (!it.takes_new_customers).then_some(false),
            places: business
                .places_of(it)
                .iter()
                .filter(|_| business.places.len() > 1)
                .map(|it| it.id.to_string())
                .collect(),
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
            places: business.places.iter().map(|place| Place::of(place, horizon)).collect(),
            services,
            staff: business.staff.iter().map(member).collect(),
            packs: business.packs.iter().map(Pack::of).collect(),
            opening_hours: written(&business.hours),
            closed: within(&business.closed, horizon),
            special_hours: special.map(|(date, hours)| (date.to_string(), hours.written())).collect(),
            rules: business.rules.clone(),
        })
    }
}
