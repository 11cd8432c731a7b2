//! A business: its services, staff, hours and rules.

use std::collections::BTreeMap;

use chrono::{Days, NaiveDate, TimeDelta};
use schemars::JsonSchema;
use serde::Serialize;

use crate::base::country::Country;
use crate::base::id::{BusinessId, ServiceId, StaffId};
use crate::base::money::{Currency, Money};
use crate::base::refusal::Refusal;
use crate::base::time::{Dates, Instant, Interval, Zone, minutes};
use crate::business::hours::{DatesOff, DayHours, Opening, Week, Weekday, is_off};
use crate::business::lookup::{Naming, member_among, service_among, unknown_service, unknown_staff};
use crate::business::pack::Pack;
use crate::business::texts::{Language, OwnTexts};
use crate::business::{Place, Room, Rules, Service, Sold, Staff};

/// A business, as its file describes it. `config::read_new` makes one, and checks that its parts agree.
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
    pub places: Vec<Place>,
    /// The hours of the first file that had places. They say where each booking from before then is, so that a later change of
    /// hours cannot move it unnoticed.
    pub first_with_places: Option<Box<Business>>,
    pub rooms: Vec<Room>,
    pub services: Vec<Service>,
    pub staff: Vec<Staff>,
    pub packs: Vec<Pack>,
    pub how_to_pay: Option<String>,
    /// Whether a card provider is connected. The store sets this, since the file does not say.
    pub takes_cards: bool,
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

impl Business {
    /// The staff who offer `service`, in the order of the business file.
    pub fn offering<'a>(&'a self, service: &'a Service) -> impl Iterator<Item = &'a Staff> {
        self.staff.iter().filter(|staff| staff.services.contains(&service.id))
    }

    pub fn has_prerequisites(&self) -> bool {
        self.services.iter().any(|service| service.requires.is_some())
    }

    pub fn longest_gap(&self) -> TimeDelta {
        minutes(self.services.iter().filter_map(|service| Some(service.gap?.minutes)).max().unwrap_or(0))
    }

    /// Whether what a customer may book depends on what she has had.
    pub fn goes_by_history(&self) -> bool {
        self.has_prerequisites() || self.staff.iter().any(|staff| !staff.takes_new_customers)
    }

    /// Whether a service needs something first that it did not need under the `old` file.
    pub fn has_new_prerequisites(&self, old: &Self) -> bool {
        let is_new =
            |service: &Service| old.service_by_id(&service.id).is_none_or(|old| old.requires != service.requires);
        self.services.iter().filter(|service| service.requires.is_some()).any(is_new)
    }

    /// The dates that customers can book: from today to `max_days_ahead` days later.
    pub fn horizon(&self, now: Instant) -> Dates {
        Dates::single(self.zone.date(now)).widened(0, self.rules.max_days_ahead.into())
    }

    /// The time that the diary shows under `date`. A night that runs past midnight belongs to the day on which it
    /// began.
    ///
    /// If Friday's hours are 18:00-02:00, Friday lasts until 02:00 on Saturday, and Saturday starts then.
    pub fn business_day(&self, date: NaiveDate) -> Interval {
        let start = |date: NaiveDate| {
            let nights = self.openings(date).into_iter().filter(|opening| opening.opens.date() < date);
            nights.map(|it| it.during.end).fold(self.zone.span(Dates::single(date)).start, Instant::max)
        };
        Interval { start: start(date), end: start(date + Days::new(1)) }
    }

    /// The date under which the diary shows `instant`. See [`Self::business_day`].
    pub fn business_day_of(&self, instant: Instant) -> NaiveDate {
        let date = self.zone.date(instant);
        if instant < self.business_day(date).start { date - Days::new(1) } else { date }
    }

    /// The opening hours of every place that touch `date`. With several places, they may overlap.
    pub fn openings(&self, date: NaiveDate) -> Vec<Opening> {
        self.each_place().flat_map(|place| self.openings_of(place, date)).collect()
    }

    /// The opening hours of `place`, or of every place if it is not known.
    pub fn openings_at(&self, place: Option<&Place>, date: NaiveDate) -> Vec<Opening> {
        if place.is_some() { self.openings_of(place, date) } else { self.openings(date) }
    }

    pub fn weekly_hours<'a>(&'a self, place: Option<&'a Place>) -> &'a Week {
        place.and_then(|place| place.hours.as_ref()).unwrap_or(&self.hours)
    }

    /// The opening hours that touch `date`: its own, and the previous night's if they run past midnight.
    fn openings_of(&self, place: Option<&Place>, date: NaiveDate) -> Vec<Opening> {
        let opening_on = |day: NaiveDate| {
            let hours = self.special_hours.get(&day).or(self.weekly_hours(place).get(&Weekday::of(day)));
            let is_closed = is_off(&self.closed, day) || place.is_some_and(|place| is_off(&place.closed, day));
            hours.filter(|_| !is_closed).map(|hours| hours.on(day, &self.zone)).unwrap_or_default()
        };
        let days = Dates::single(date).widened(1, 0).iter();
        days.flat_map(opening_on).filter(|opening| opening.closes > date.into()).collect()
    }

    /// How many minutes lie between `minute` and the nearest time of day at which the business is ever open. The hours
    /// of every weekday count, and so do any special hours for `date`.
    pub fn minutes_from_hours(&self, minute: u32, date: Option<NaiveDate>) -> u32 {
        let with_the_night_before = date.into_iter().flat_map(|date| Dates::single(date).widened(1, 0).iter());
        let weekly = self.each_place().flat_map(|place| self.weekly_hours(place).values());
        let days = weekly.chain(with_the_night_before.filter_map(|date| self.special_hours.get(&date)));
        days.filter_map(|day| day.minutes_from(minute)).min().unwrap_or(0)
    }

    /// Finds a service by its id, its name, or words of its name. Fails, listing the choices, unless exactly one fits.
    pub fn service(&self, typed: &str) -> Result<&Service, Refusal> {
        self.service_by(Naming::Words, typed)
    }

    /// Finds a staff member by id, name, or words of the name. Fails, listing the choices, unless exactly one fits.
    pub fn member(&self, typed: &str) -> Result<&Staff, Refusal> {
        self.member_by(Naming::Words, typed)
    }

    /// As [`Self::service`], where `naming` says how much of the name is needed.
    pub fn service_by(&self, naming: Naming, typed: &str) -> Result<&Service, Refusal> {
        service_among(&self.services, naming, typed)
    }

    /// As [`Self::member`], where `naming` says how much of the name is needed.
    pub fn member_by(&self, naming: Naming, typed: &str) -> Result<&Staff, Refusal> {
        member_among(&self.staff, naming, typed)
    }

    /// Finds a service by a stored id. Names are not tried, since another service may since have been given that name.
    pub fn service_by_id(&self, id: &ServiceId) -> Option<&Service> {
        self.services.iter().find(|service| service.id == *id)
    }

    pub fn member_by_id(&self, id: &StaffId) -> Option<&Staff> {
        self.staff.iter().find(|staff| staff.id == *id)
    }

    pub(crate) fn unknown_service(&self, typed: &str) -> Refusal {
        unknown_service(&self.services, typed)
    }

    pub(crate) fn unknown_staff(&self, typed: &str) -> Refusal {
        unknown_staff(&self.staff, typed)
    }

    /// A stand-in for a service that an imported booking names, but that is not in the business file. It takes one slot
    /// and costs nothing.
    pub fn former_service(&self, id: ServiceId, name: &str) -> Service {
        Service {
            id,
            name: name.into(),
            description: None,
            length: minutes(self.rules.slot_minutes),
            cleanup: minutes(0),
            price: Money { minor: 0, currency: self.currency },
            needs_confirmation: false,
            needs: vec![],
            gap: None,
            class: None,
            requires: None,
            sold: Sold::Alone,
            is_price_from: false,
            ask: None,
            deposit: None,
        }
    }
}
