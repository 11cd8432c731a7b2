//! A business: its services, staff, hours and rules.

use std::collections::BTreeMap;

use chrono::Days;
use chrono::{NaiveDate, TimeDelta};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::country::Country;
use crate::base::id::{BusinessId, RoomId, ServiceId, StaffId};
use crate::base::money::{Currency, Money};
use crate::base::time::Interval;
use crate::base::time::{Dates, Instant, Zone, minutes};
use crate::business::class::Class;
use crate::business::hours::{DatesOff, DayHours, Opening, Week, Weekday, is_off};
use crate::business::quiet::QuietHours;
use crate::business::rota::Weeks;
use crate::business::texts::{Language, OwnTexts};

/// Made by reading the business file, which checks that its parts agree.
#[derive(Debug)]
pub struct Business {
    pub id: BusinessId,
    pub name: String,
    pub zone: Zone,
    pub country: Country,
    pub currency: Currency,
    pub about: About,
    pub language: Language,
    pub texts: OwnTexts,
    pub waitlist: bool,
    pub takes_messages: bool,
    /// Whether `/mcp/BUSINESS` works without a key.
    pub public: bool,
    pub rules: Rules,
    pub hours: Week,
    pub special_hours: BTreeMap<NaiveDate, DayHours>,
    pub closed: Vec<DatesOff>,
    pub rooms: Vec<Room>,
    pub services: Vec<Service>,
    pub staff: Vec<Staff>,
}

// What callers ask about the business itself.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct About {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub address: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub phone: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub about: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Rules {
    pub slot_minutes: u32,
    pub min_notice_minutes: u32,
    pub max_days_ahead: u32,
    pub free_change_hours: u32,
    pub grace_minutes: u32,
    pub late_cancel: LateCancel,
    pub max_bookings_per_day: u32,
    pub max_upcoming_bookings: u32,
    pub reminder_hours: Vec<u32>,
    #[serde(skip_serializing)]
    #[schemars(skip)]
    pub quiet_hours: QuietHours,
    #[serde(skip_serializing)]
    pub public_calls_per_minute: u32,
    #[serde(skip_serializing)]
    pub public_bookings_per_day: u32,
    #[serde(skip_serializing)]
    #[schemars(skip)]
    pub texts_per_day: u32,
}

// What becomes of a customer's cancellation inside the late window.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum LateCancel {
    Ask,
    Allow,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            slot_minutes: 15,
            min_notice_minutes: 120,
            max_days_ahead: 60,
            free_change_hours: 24,
            grace_minutes: 0,
            late_cancel: LateCancel::Ask,
            max_bookings_per_day: 2,
            max_upcoming_bookings: 10,
            reminder_hours: vec![24],
            quiet_hours: QuietHours::default(),
            public_calls_per_minute: 120,
            public_bookings_per_day: 20,
            texts_per_day: 500,
        }
    }
}

#[derive(Debug)]
pub struct Service {
    pub id: ServiceId,
    pub name: String,
    pub description: Option<String>,
    pub length: TimeDelta,
    pub cleanup: TimeDelta,
    pub price: Money,
    pub needs_confirmation: bool,
    pub needs: Vec<RoomId>,
    pub gap: Option<Gap>,
    pub class: Option<Class>,
    pub requires: Option<Requires>,
}

// What someone must have had, or have booked, before a service.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Requires {
    #[schemars(with = "Vec<String>")]
    pub any_of: Vec<ServiceId>,
    #[serde(default)]
    pub hours_before: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub within_days: Option<u32>,
}

/// Processing time: part of a service during which the staff member is free, but the customer and any room are not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Gap {
    pub after_minutes: u32,
    pub minutes: u32,
}

impl Gap {
    pub fn fits(self, length: TimeDelta) -> bool {
        self.after_minutes > 0 && self.minutes > 0 && minutes(self.after_minutes) + minutes(self.minutes) <= length
    }
}

/// One of the file's `resources`: a room or a piece of equipment, of which there are `count` alike.
#[derive(Debug)]
pub struct Room {
    pub id: RoomId,
    pub name: String,
    pub count: u32,
}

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
}

impl Business {
    pub fn offering<'a>(&'a self, service: &'a Service) -> impl Iterator<Item = &'a Staff> {
        self.staff.iter().filter(|staff| staff.services.contains(&service.id))
    }

    pub fn has_prerequisites(&self) -> bool {
        self.services.iter().any(|service| service.requires.is_some())
    }

    /// Whether a service needs something first that it did not need under the `old` file.
    pub fn has_new_prerequisites(&self, old: &Self) -> bool {
        let is_new =
            |service: &Service| old.service_by_id(&service.id).is_none_or(|old| old.requires != service.requires);
        self.services.iter().filter(|service| service.requires.is_some()).any(is_new)
    }

    /// From today to the last date that customers can book.
    pub fn horizon(&self, now: Instant) -> Dates {
        Dates::single(self.zone.date(now)).widened(0, self.rules.max_days_ahead.into())
    }

    /// The diary's page for `date`. A night that runs past midnight stays on the page of the day on which it began.
    pub fn page(&self, date: NaiveDate) -> Interval {
        let start = |date: NaiveDate| {
            let nights = self.openings(date).into_iter().filter(|opening| opening.opens.date() < date);
            nights.map(|it| it.during.end).fold(self.zone.span(Dates::single(date)).start, Instant::max)
        };
        Interval { start: start(date), end: start(date + Days::new(1)) }
    }

    /// The date whose page `instant` is on.
    pub fn page_of(&self, instant: Instant) -> NaiveDate {
        let date = self.zone.date(instant);
        if instant < self.page(date).start { date - Days::new(1) } else { date }
    }

    /// The stretches that touch `date`: its own, and the night before's if they run past midnight.
    pub fn openings(&self, date: NaiveDate) -> Vec<Opening> {
        let opening_on = |day: NaiveDate| {
            let hours = self.special_hours.get(&day).or(self.hours.get(&Weekday::of(day)));
            hours.filter(|_| !is_off(&self.closed, day)).map(|hours| hours.on(day, &self.zone)).unwrap_or_default()
        };
        let days = Dates::single(date).widened(1, 0).iter();
        days.flat_map(opening_on).filter(|opening| opening.closes > date.into()).collect()
    }
}
