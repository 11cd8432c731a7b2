//! What a business sells: its services and classes, and the rooms that they need.

use chrono::{NaiveDate, NaiveDateTime, NaiveTime, TimeDelta};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::id::{PlaceId, RoomId, ServiceId, StaffId};
use crate::base::money::Money;
use crate::base::parse::Time;
use crate::base::time::{DAY, minutes};
use crate::business::deposit::Deposit;
use crate::business::hours::Weekday;

#[derive(Debug)]
pub struct Service {
    pub id: ServiceId,
    pub name: String,
    pub description: Option<String>,
    pub length: TimeDelta,
    /// How long the staff member and any room stay busy after the customer leaves.
    pub cleanup: TimeDelta,
    pub price: Money,
    pub needs_confirmation: bool,
    /// The rooms or equipment that must be free for the service and its clean-up.
    pub needs: Vec<RoomId>,
    pub gap: Option<Gap>,
    pub class: Option<Class>,
    pub requires: Option<Requires>,
    pub sold: Sold,
    /// The price is only the least that it may cost.
    pub is_price_from: bool,
    /// What an agent must find out, and put in the booking's notes.
    pub ask: Option<String>,
    pub deposit: Option<Deposit>,
}

// How an agent may sell a service. The business file calls this its `offer`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Sold {
    #[default]
    Alone,
    AddOn,
    StaffOnly,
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
    /// Whether the gap lies inside a service of that `length`, and starts after the service does.
    pub fn fits(self, length: TimeDelta) -> bool {
        self.after_minutes > 0 && self.minutes > 0 && minutes(self.after_minutes) + minutes(self.minutes) <= length
    }
}

/// One of the file's `resources`: a room or a piece of equipment, of which there are `count` identical ones.
#[derive(Debug)]
pub struct Room {
    pub id: RoomId,
    pub name: String,
    pub count: u32,
    /// `None` if it can be used at any place.
    pub place: Option<PlaceId>,
}

/// What makes a service a class: it has seats, and meets at set times.
#[derive(Debug)]
pub struct Class {
    pub seats: u32,
    pub sessions: Vec<WeeklyClass>,
}

/// One line of a class's weekly timetable.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a session")]
pub struct WeeklyClass {
    pub day: Weekday,
    pub time: StartTime,
    pub staff: StaffId,
    /// `None` for wherever the teacher then works.
    pub place: Option<PlaceId>,
}

impl WeeklyClass {
    pub fn on(&self, date: NaiveDate) -> NaiveDateTime {
        date.and_time(NaiveTime::MIN) + minutes(self.time.0)
    }
}

/// When a session starts, in minutes after midnight.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct StartTime(pub u32);

impl TryFrom<String> for StartTime {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let minute = Time::parse(&text).ok().map(Time::minute).filter(|minute| *minute < DAY);
        minute.map(Self).ok_or_else(|| format!("{text:?} is not a time such as \"18:00\""))
    }
}
