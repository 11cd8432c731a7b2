//! A staff member: their services, prices and hours.

use std::collections::BTreeMap;

use chrono::{NaiveDate, TimeDelta};

use crate::base::id::{ServiceId, StaffId};
use crate::base::money::Money;
use crate::base::name::fold;
use crate::business::Service;
use crate::business::hours::{DatesOff, DayHours, Weekday, Weeks};

#[derive(Debug)]
pub struct Staff {
    pub id: StaffId,
    pub name: String,
    pub description: Option<String>,
    pub services: Vec<ServiceId>,
    /// `None` for whenever the business is open.
    pub hours: Option<Weeks>,
    pub special_hours: BTreeMap<NaiveDate, DayHours>,
    pub time_off: Vec<DatesOff>,
    pub overrides: BTreeMap<ServiceId, Override>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Override {
    pub length: Option<TimeDelta>,
    pub price: Option<Money>,
}

impl Staff {
    /// How long they take over `service`, and what they charge.
    pub fn terms(&self, service: &Service) -> (TimeDelta, Money) {
        let own = self.overrides.get(&service.id).copied().unwrap_or_default();
        (own.length.unwrap_or(service.length), own.price.unwrap_or(service.price))
    }

    /// Their own hours that day, time off aside. `None` for whenever the business is open.
    pub fn hours_on(&self, date: NaiveDate) -> Option<&DayHours> {
        static OFF: DayHours = DayHours::NONE;
        self.special_hours
            .get(&date)
            .or_else(|| Some(self.hours.as_ref()?.at(date)?.get(&Weekday::of(date)).unwrap_or(&OFF)))
    }

    /// Whether `typed` is their id or their whole name.
    pub fn is_called(&self, typed: &str) -> bool {
        [self.id.as_str(), &self.name].map(fold).contains(&fold(typed))
    }

    pub fn former(id: StaffId, name: &str) -> Self {
        Self {
            id,
            name: name.into(),
            description: None,
            services: vec![],
            hours: None,
            special_hours: BTreeMap::new(),
            time_off: vec![],
            overrides: BTreeMap::new(),
        }
    }
}
