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
    pub takes_new_customers: bool,
    /// The staff member's usual hours. `None` means that they work whenever the business is open.
    pub hours: Option<Weeks>,
    pub special_hours: BTreeMap<NaiveDate, DayHours>,
    pub time_off: Vec<DatesOff>,
    pub overrides: BTreeMap<ServiceId, Override>,
}

/// A staff member's own length or price for one service.
#[derive(Clone, Copy, Debug, Default)]
pub struct Override {
    pub length: Option<TimeDelta>,
    pub price: Option<Money>,
}

impl Staff {
    /// How long this staff member takes over `service`, and what they charge for it.
    pub fn length_and_price(&self, service: &Service) -> (TimeDelta, Money) {
        let own = self.overrides.get(&service.id).copied().unwrap_or_default();
        (own.length.unwrap_or(service.length), own.price.unwrap_or(service.price))
    }

    /// The staff member's own hours on `date`, ignoring time off. `None` means that they work whenever the business is
    /// open.
    pub fn hours_on(&self, date: NaiveDate) -> Option<&DayHours> {
        static OFF: DayHours = DayHours::NONE;
        self.special_hours
            .get(&date)
            .or_else(|| Some(self.hours.as_ref()?.at(date)?.get(&Weekday::of(date)).unwrap_or(&OFF)))
    }

    /// Whether `typed` is the staff member's id or whole name, ignoring case and accents.
    pub fn is_called(&self, typed: &str) -> bool {
        [self.id.as_str(), &self.name].map(fold).contains(&fold(typed))
    }

    /// A stand-in for someone whom an imported booking names, but who is not in the business file.
    pub fn former(id: StaffId, name: &str) -> Self {
        Self {
            id,
            name: name.into(),
            description: None,
            services: vec![],
            takes_new_customers: true,
            hours: None,
            special_hours: BTreeMap::new(),
            time_off: vec![],
            overrides: BTreeMap::new(),
        }
    }
}
