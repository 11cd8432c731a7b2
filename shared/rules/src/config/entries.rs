//! The file's lists: resources, services and staff.

use std::collections::BTreeMap;

use chrono::NaiveDate;
use serde::Deserialize;

use super::{by_date, check_range, check_text, date, one_line, text};
use crate::base::id::{PlaceId, RoomId, ServiceId, StaffId};
use crate::base::limits::{MAX_CLEANUP_MINUTES, MAX_DESCRIPTION, MAX_MINUTES};
use crate::base::mistake::Mistake;
use crate::base::money::{Amount, Currency, Money};
use crate::base::time::minutes;
use crate::business::deposit::Deposit;
use crate::business::hours::{DatesOff, DayHours, Week, Weeks};
use crate::business::{Class, Gap, Override, Requires, Room, Service, Sold, Staff, WeeklyClass};

const MAX_WEEKS: usize = 8;
const MAX_NEEDS: usize = 4;
const MAX_PREREQUISITES: usize = 50;
const MAX_UNITS: u32 = 100;
/// Every seat is a hold in the teacher's day, which is one DynamoDB item.
const MAX_SEATS: u32 = 100;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a resource")]
pub struct RoomEntry {
    pub id: RoomId,
    pub name: String,
    count: Option<u32>,
    place: Option<PlaceId>,
}

impl RoomEntry {
    pub fn check(&self, path: &str) -> Result<(), Mistake> {
        check_range(&format!("{path}.count"), self.count.unwrap_or(1), 1..=MAX_UNITS)
    }

    pub fn build(self) -> Room {
        Room { id: self.id, name: self.name.trim().into(), count: self.count.unwrap_or(1), place: self.place }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a service")]
pub struct ServiceEntry {
    pub id: ServiceId,
    pub name: String,
    description: Option<String>,
    minutes: u32,
    price: Amount,
    #[serde(default)]
    cleanup_minutes: u32,
    #[serde(default)]
    needs_confirmation: bool,
    #[serde(default)]
    needs: Vec<RoomId>,
    gap: Option<Gap>,
    seats: Option<u32>,
    #[serde(default)]
    sessions: Vec<WeeklyClass>,
    requires: Option<Requires>,
    #[serde(default)]
    offer: Sold,
    #[serde(default)]
    price_from: bool,
    ask: Option<String>,
    deposit: Option<Amount>,
}

impl ServiceEntry {
    pub fn check(&self, path: &str, rooms: &[RoomEntry], services: &[Self]) -> Result<(), Mistake> {
        let at = |field: &str| format!("{path}.{field}");
        check_text(&at("description"), &self.description, MAX_DESCRIPTION)?;
        check_text(&at("ask"), &self.ask, MAX_DESCRIPTION)?;
        if self.offer == Sold::AddOn && self.seats.is_some() {
            return Err(Mistake::at(&at("offer"), "a class is booked on its own, so it cannot be an add-on"));
        }
        check_length(&at("minutes"), self.minutes, None)?;
        check_length(&at("gap"), self.minutes, self.gap)?;
        check_range(&at("cleanup_minutes"), self.cleanup_minutes, 0..=MAX_CLEANUP_MINUTES)?;
        check_range(&at("needs"), self.needs.len(), 0..=MAX_NEEDS)?;
        for (n, id) in self.needs.iter().enumerate() {
            let mistake = |why: String| Err(Mistake::at(&at(&format!("needs.{n}")), why));
            if !rooms.iter().any(|room| room.id == *id) {
                return mistake(format!("no resource has the id \"{id}\""));
            }
            if self.needs[..n].contains(id) {
                return mistake(format!("\"{id}\" is listed twice"));
            }
        }
        if !matches!((self.seats, self.sessions.is_empty(), self.gap), (None, true, _) | (Some(_), false, None)) {
            return Err(Mistake::at(path, format!("as a class, \"{}\" needs seats and sessions, and no gap", self.id)));
        }
        if let Some(requires) = &self.requires {
            check_requires(&at("requires"), requires, services)?;
        }
        check_range(&at("seats"), self.seats.unwrap_or(1), 1..=MAX_SEATS)
    }

    pub fn build(self, path: &str, currency: Currency) -> Result<Service, Mistake> {
        let deposit = self.deposit.map(|written| Deposit::parse(&written, currency)).transpose();
        Ok(Service {
            id: self.id,
            name: self.name.trim().into(),
            description: text(self.description),
            length: minutes(self.minutes),
            cleanup: minutes(self.cleanup_minutes),
            price: price(&format!("{path}.price"), &self.price, currency)?,
            needs_confirmation: self.needs_confirmation,
            needs: self.needs,
            gap: self.gap,
            class: self.seats.map(|seats| Class { seats, sessions: self.sessions }),
            requires: self.requires,
            sold: self.offer,
            is_price_from: self.price_from,
            ask: one_line(self.ask),
            deposit: deposit.map_err(|why| Mistake::at(&format!("{path}.deposit"), why))?,
        })
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a staff member")]
pub struct StaffEntry {
    pub id: StaffId,
    pub name: String,
    description: Option<String>,
    services: Vec<ServiceId>,
    new_customers: Option<bool>,
    hours: Option<Week>,
    rota: Option<RotaEntry>,
    #[serde(default)]
    special_hours: BTreeMap<String, DayHours>,
    #[serde(default)]
    time_off: Vec<DatesOff>,
    #[serde(default)]
    overrides: BTreeMap<ServiceId, OverrideEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with starts and weeks")]
struct RotaEntry {
    starts: String,
    weeks: Vec<Week>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "minutes, a price or both")]
struct OverrideEntry {
    minutes: Option<u32>,
    price: Option<Amount>,
}

impl StaffEntry {
    pub fn check(&self, path: &str, services: &[ServiceEntry]) -> Result<(), Mistake> {
        let service = |id: &ServiceId| services.iter().find(|service| service.id == *id);
        check_text(&format!("{path}.description"), &self.description, MAX_DESCRIPTION)?;
        check_known(&format!("{path}.services"), &self.services, services)?;
        if let Some(rota) = &self.rota {
            if self.hours.is_some() {
                return Err(Mistake::at(
                    &format!("{path}.rota"),
                    "it takes the place of \"hours\", so give one or the other",
                ));
            }
            check_range(&format!("{path}.rota.weeks"), rota.weeks.len(), 1..=MAX_WEEKS)?;
        }
        for (id, entry) in &self.overrides {
            let path = format!("{path}.overrides.{id}");
            let offered = service(id).filter(|_| self.services.contains(id));
            let offered = offered.ok_or_else(|| Mistake::at(&path, format!("\"{id}\" is not among their services")))?;
            if let Some(length) = entry.minutes {
                check_length(&format!("{path}.minutes"), length, offered.gap)?;
            }
        }
        Ok(())
    }

    pub fn build(self, path: &str, currency: Currency) -> Result<Staff, Mistake> {
        let mut overrides = BTreeMap::new();
        for (id, entry) in self.overrides {
            let path = format!("{path}.overrides.{id}");
            let price = entry.price.map(|amount| price(&format!("{path}.price"), &amount, currency)).transpose()?;
            overrides.insert(id, Override { length: entry.minutes.map(minutes), price });
        }
        let hours = match self.rota {
            Some(RotaEntry { starts, weeks }) => {
                Some(Weeks { starts: date(&format!("{path}.rota.starts"), &starts)?, weeks })
            }
            None => self.hours.map(|week| Weeks { starts: NaiveDate::default(), weeks: vec![week] }),
        };
        let name = self.name.trim().into();
        let special_hours = by_date(&format!("{path}.special_hours"), self.special_hours)?;
        Ok(Staff {
            id: self.id,
            name,
            description: text(self.description),
            services: self.services,
            takes_new_customers: self.new_customers.unwrap_or(true),
            hours,
            special_hours,
            time_off: self.time_off,
            overrides,
        })
    }
}

pub(super) fn check_known(path: &str, ids: &[ServiceId], services: &[ServiceEntry]) -> Result<(), Mistake> {
    match ids.iter().enumerate().find(|(_, id)| services.iter().all(|service| service.id != **id)) {
        Some((n, id)) => Err(Mistake::at(&format!("{path}.{n}"), format!("no service has the id \"{id}\""))),
        None => Ok(()),
    }
}

fn check_requires(path: &str, requires: &Requires, services: &[ServiceEntry]) -> Result<(), Mistake> {
    let Requires { any_of, hours_before, within_days } = requires;
    check_range(&format!("{path}.any_of"), any_of.len(), 1..=MAX_PREREQUISITES)?;
    check_known(&format!("{path}.any_of"), any_of, services)?;
    check_range(&format!("{path}.hours_before"), *hours_before, 0..=365 * 24)?;
    let possible = hours_before.div_ceil(24)..=10 * 365;
    within_days.map_or(Ok(()), |days| check_range(&format!("{path}.within_days"), days, possible))
}

pub(super) fn price(path: &str, amount: &Amount, currency: Currency) -> Result<Money, Mistake> {
    Money::parse(amount, currency).map_err(|why| Mistake::at(path, why))
}

fn check_length(path: &str, length: u32, gap: Option<Gap>) -> Result<(), Mistake> {
    check_range(path, length, 1..=MAX_MINUTES)?;
    match gap.filter(|gap| !gap.fits(minutes(length))) {
        Some(Gap { after_minutes, minutes }) => Err(Mistake::at(
            path,
            format!("a gap of {minutes} minutes after {after_minutes} does not lie inside {length} minutes"),
        )),
        None => Ok(()),
    }
}
