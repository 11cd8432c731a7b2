//! A small salon for the unit tests of scheduling.
//!
//! Unless a test changes it, the salon is open on Monday and Tuesday from 09:00 to 13:00 UTC, with a start every 30
//! minutes. It is now midnight at the start of Monday 2027-01-11. Ana offers every service, and Bia only cuts and facials.

use chrono::{NaiveDate, NaiveDateTime};
use rand::SeedableRng;
use rand::rngs::StdRng;
use serde_json::{Value, json};

use crate::base::id::{BlockId, BookingId};
use crate::base::phone::Phone;
use crate::base::refusal::Refusal;
use crate::base::time::{Instant, Interval};
use crate::booking::Booking;
use crate::booking::block::{Block, BlockTimes};
use crate::booking::contact::Contact;
use crate::booking::diary::Diary;
use crate::booking::plan::{Plan, Segment};
use crate::booking::verification::Verification;
use crate::business::Business;
use crate::config;
use crate::customer::CustomerState;
use crate::customer::limits::{ActiveBookings, CustomerLimits};
use crate::lifecycle::{Actor, Lifecycle, NewBooking, Source};
use crate::scheduling::availability::{Availability, RuleSet};
use crate::scheduling::query::SlotQuery;
use crate::scheduling::search::ALL_DAY;
use crate::scheduling::{planner, search};

pub const MON: &str = "2027-01-11";
pub const TUE: &str = "2027-01-12";

pub fn date(text: &str) -> NaiveDate {
    text.parse().unwrap()
}

/// Reads "2027-01-12 09:00", or "09:00" for that time on Monday.
pub fn wall(text: &str) -> NaiveDateTime {
    let (day, time) = text.split_once(' ').unwrap_or((MON, text));
    format!("{day}T{time}:00").parse().unwrap()
}

/// The reverse of [`wall`].
pub fn written(wall: NaiveDateTime) -> String {
    wall.format(if wall.date() == date(MON) { "%H:%M" } else { "%Y-%m-%d %H:%M" }).to_string()
}

pub fn between(start: &str, end: &str) -> Interval {
    Interval { start: wall(start).and_utc(), end: wall(end).and_utc() }
}

/// Settings that add a yoga class with two seats, which Ana teaches in the room on Monday from 10:00 to 11:00.
pub fn yoga() -> Value {
    json!({
        "services.4": {
            "id": "yoga", "name": "Yoga", "minutes": 60, "price": 30, "needs": ["room"], "seats": 2,
            "sessions": [{"day": "mon", "time": "10:00", "staff": "ana"}],
        },
        "staff.0.services.4": "yoga",
        "staff.1.services.2": "yoga",
    })
}

fn usual_file() -> Value {
    json!({
        "id": "aurora", "name": "Aurora", "time_zone": "UTC", "country": "BR", "currency": "BRL",
        "rules": {"slot_minutes": 30},
        "hours": {"mon": ["09:00-13:00"], "tue": ["09:00-13:00"]},
        "resources": [{"id": "room", "name": "Room"}],
        "services": [
            {"id": "cut", "name": "Cut", "minutes": 60, "price": 80},
            {"id": "trim", "name": "Trim", "minutes": 30, "price": 40},
            {"id": "colour", "name": "Colour", "minutes": 120, "price": 200, "gap": {"after_minutes": 30, "minutes": 60}},
            {"id": "facial", "name": "Facial", "minutes": 60, "price": 90, "needs": ["room"]},
        ],
        "staff": [
            {"id": "ana", "name": "Ana", "services": ["cut", "trim", "colour", "facial"]},
            {"id": "bia", "name": "Bia", "services": ["cut", "facial"]},
        ],
    })
}

/// Sets each dotted path of `settings` in `file`. A position just past the end of a list adds an entry.
fn set(file: &mut Value, settings: &Value) {
    for (path, value) in settings.as_object().unwrap() {
        let setting = path.split('.').fold(&mut *file, |inner, step| match (step.parse::<usize>(), inner) {
            (Ok(position), Value::Array(list)) => {
                list.resize(list.len().max(position + 1), Value::Null);
                &mut list[position]
            }
            (_, inner) => &mut inner[step],
        });
        *setting = value.clone();
    }
}

pub struct Salon {
    pub business: Business,
    pub diary: Diary,
    pub now: Instant,
    pub rule_set: RuleSet,
    file: Value,
    carlas_bookings: ActiveBookings,
    rng: StdRng,
}

impl Salon {
    pub fn usual() -> Self {
        Self::with(json!({}))
    }

    /// The usual salon with some settings replaced, such as `{"rules.slot_minutes": 15}`.
    pub fn with(settings: Value) -> Self {
        let mut file = usual_file();
        set(&mut file, &settings);
        let mut diary = Diary::default();
        for day in date("2027-01-01").iter_days().take(365) {
            diary.learn(day, Default::default());
        }
        Self {
            business: config::read_new(&file).unwrap(),
            diary,
            now: wall("00:00").and_utc(),
            rule_set: RuleSet::Customer,
            file,
            carlas_bookings: ActiveBookings::default(),
            rng: StdRng::seed_from_u64(0),
        }
    }

    /// Changes the business file, and keeps the diary.
    pub fn apply(&mut self, settings: Value) {
        set(&mut self.file, &settings);
        self.business = config::read_new(&self.file).unwrap();
    }

    pub fn availability(&self) -> Availability<'_> {
        Availability { business: &self.business, diary: &self.diary, now: self.now, rule_set: self.rule_set }
    }

    /// Reads "cut", "cut+trim" or "cut+trim by bia".
    pub fn query(&self, wanted: &str) -> SlotQuery<'_> {
        query(&self.business, wanted)
    }

    pub fn carla(&self) -> CustomerLimits {
        CustomerLimits::new(None, "Carla", Verification::Verified, &self.carlas_bookings, None)
    }

    pub fn plan(&self, query: &SlotQuery, time: &str) -> Result<Plan, Refusal> {
        planner::plan(self.availability(), query, wall(time))
    }

    /// The plan for `query` at `time`, as "bia 09:00-10:00, ana 10:00-10:30", or the code of its refusal.
    pub fn outcome(&self, query: &SlotQuery, time: &str) -> String {
        let clock = |instant| self.business.zone.wall(instant).format("%H:%M");
        let segment = |it: &Segment| format!("{} {}-{}", it.staff_id, clock(it.during.start), clock(it.during.end));
        match self.plan(query, time) {
            Ok(plan) => plan.segments().map(segment).collect::<Vec<_>>().join(", "),
            Err(refusal) => refusal.code().into(),
        }
    }

    pub fn ask(&self, wanted: &str, time: &str) -> String {
        self.outcome(&self.query(wanted), time)
    }

    /// The free starts on `day`, as "09:00 09:30".
    pub fn free_times(&self, query: &SlotQuery, day: &str) -> String {
        let slots = search::slots(self.availability(), query, date(day), &ALL_DAY).unwrap_or_default();
        slots.iter().map(|slot| slot.wall.format("%H:%M").to_string()).collect::<Vec<_>>().join(" ")
    }

    pub fn list(&self, wanted: &str, day: &str) -> String {
        self.free_times(&self.query(wanted), day)
    }

    /// Books a walk-in, as staff.
    pub fn book(&mut self, wanted: &str, time: &str) -> Booking {
        let customer = Contact::new("Walk-in", None, &mut self.rng);
        let id = BookingId::random(&mut self.rng);
        let new = NewBooking {
            invoicing: Default::default(),
            id,
            query: query(&self.business, wanted),
            wall: wall(time),
            customer,
            source: Source::Single { shown: None, through: "test".into(), party: None },
            strict: false,
            is_phone_doubtful: false,
        };
        let lifecycle = Lifecycle {
            author: "staff",
            has_next_date: false,
            business: &self.business,
            diary: &self.diary,
            now: self.now,
            actor: Actor::Staff,
            customer: CustomerState::UNKNOWN,
        };
        let booking = lifecycle.create(new).unwrap().booking().clone();
        for used in booking.uses() {
            self.diary.add(&used);
        }
        booking
    }

    /// Books Carla, whose bookings count toward the limits in [`Self::carla`].
    pub fn book_carla(&mut self, wanted: &str, time: &str) {
        let mut booking = self.book(wanted, time);
        booking.customer = Contact::new("Carla", Some(self.phone()), &mut self.rng);
        self.carlas_bookings.note(&booking, self.now);
    }

    pub fn phone(&self) -> Phone {
        Phone::parse("11 95555-0100", self.business.country).unwrap()
    }

    /// Blocks some of one staff member's Monday.
    pub fn block(&mut self, staff: &str, start: &str, end: &str) -> BlockId {
        let staff = self.business.member(staff).unwrap().id.clone();
        let times = BlockTimes { date: MON, until: None, start: Some(start), end: Some(end) };
        let id = BlockId::random(&mut self.rng);
        let block = Block::new(id, Some(staff), times, None, &self.business, self.now).unwrap();
        for used in block.uses() {
            self.diary.add(&used);
        }
        block.id
    }
}

fn query<'a>(business: &'a Business, wanted: &str) -> SlotQuery<'a> {
    let (services, staff) =
        wanted.split_once(" by ").map_or((wanted, None), |(services, staff)| (services, Some(staff)));
    let services: Vec<String> = services.split('+').map(String::from).collect();
    SlotQuery::new(business, &services[0], &services[1..], staff, None).unwrap()
}
