//! Reads the business file, and says where a mistake in it is.

mod changes;
mod contradictions;
mod edits;
mod entries;
mod packs;
mod past_hours;
mod places;
mod renaming;
mod timetable;

pub use changes::{SettingChange, changes};
pub use contradictions::contradictions;
pub use edits::Edits;
pub use past_hours::PastHours;
pub use renaming::{List, check_ids_kept, seems_to_rename};

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::ops::RangeInclusive;

use chrono::NaiveDate;
use serde::Deserialize;
use serde_json::{Value, json};
use serde_path_to_error::Segment;

use self::entries::{RoomEntry, ServiceEntry, StaffEntry};
use self::packs::PackEntry;
use self::places::PlaceEntry;
use crate::access::oauth::OAuth;
use crate::base::country::Country;
use crate::base::id::BusinessId;
use crate::base::limits::{
    MAX_ABOUT, MAX_ACTIVE_BOOKINGS, MAX_ADDRESS, MAX_BUSINESS_PHONE, MAX_HOW_TO_PAY, MAX_MINUTES, MAX_NAME,
    MAX_TRAVEL_MINUTES,
};
use crate::base::mistake::Mistake;
use crate::base::money::Currency;
use crate::base::name::fold;
use crate::base::parse;
use crate::base::time::Zone;
use crate::business::hours::{DatesOff, DayHours, Stretch, Week};
use crate::business::texts::{self, Language, OwnTexts};
use crate::business::{About, Business, Rules};

/// The largest file, as JSON. The file is one DynamoDB item, and every call reads it.
const MAX_BYTES: usize = 256 * 1024;
const MAX_STAFF: usize = 200;
const MAX_SERVICES: usize = 500;
const MAX_RESOURCES: usize = 200;
const MAX_PLACES: usize = 20;
const MAX_PACKS: usize = 100;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table of settings")]
struct BusinessFile {
    id: BusinessId,
    name: String,
    time_zone: Zone,
    country: Country,
    currency: Currency,
    address: Option<String>,
    phone: Option<String>,
    about: Option<String>,
    #[serde(default)]
    language: Language,
    #[serde(default)]
    texts: OwnTexts,
    #[serde(default)]
    take_messages: bool,
    #[serde(default)]
    closed: Vec<DatesOff>,
    #[serde(default)]
    waitlist: bool,
    #[serde(default)]
    public: bool,
    oauth: Option<OAuth>,
    #[serde(default)]
    rules: Rules,
    hours: Week,
    #[serde(default)]
    special_hours: BTreeMap<String, DayHours>,
    #[serde(default)]
    places: Vec<PlaceEntry>,
    #[serde(default)]
    resources: Vec<RoomEntry>,
    services: Vec<ServiceEntry>,
    staff: Vec<StaffEntry>,
    #[serde(default)]
    packs: Vec<PackEntry>,
    how_to_pay: Option<String>,
}

/// Reads a file that is about to be stored. Fails on the first mistake.
pub fn read_new(config: &Value) -> Result<Business, Mistake> {
    if config.to_string().len() > MAX_BYTES {
        return Err(Mistake::at("", format!("it is over {} KiB as JSON", MAX_BYTES / 1024)));
    }
    // A parsed stretch no longer shows how it was written.
    for (path, text) in stretches(config) {
        Stretch::check_unambiguous(text).map_err(|why| Mistake::at(&path, why))?;
    }
    let mut file = BusinessFile::parse(config)?;
    file.check()?;
    let oauth = file.oauth.take();
    let business = file.build()?;
    if let Some(oauth) = oauth {
        oauth.check(&business)?;
    }
    places::check(config, &business)?;
    timetable::check(&business).map(|()| business)
}

/// Every stretch of hours as it is written, with its path.
fn stretches(config: &Value) -> Vec<(String, &str)> {
    fn numbered(list: &Value) -> impl Iterator<Item = (usize, &Value)> {
        list.as_array().into_iter().flatten().enumerate()
    }
    let mut tables = Vec::from(["hours", "special_hours"].map(|name| (name.to_owned(), &config[name])));
    tables.extend(numbered(&config["places"]).map(|(n, place)| (format!("places.{n}.hours"), &place["hours"])));
    for (n, staff) in numbered(&config["staff"]) {
        tables.extend(["hours", "special_hours"].map(|name| (format!("staff.{n}.{name}"), &staff[name])));
        tables.extend(
            numbered(&staff["rota"]["weeks"]).map(|(week, days)| (format!("staff.{n}.rota.weeks.{week}"), days)),
        );
    }
    let mut found = vec![];
    for (path, days) in tables {
        for (day, list) in days.as_object().into_iter().flatten() {
            found.extend(numbered(list).filter_map(|(n, text)| Some((format!("{path}.{day}.{n}"), text.as_str()?))));
        }
    }
    found
}

/// Reads a file that is already stored. It passed the checks of the version that stored it, so they are not run again.
///
/// Fails if the file has a key or a value that this version does not know. `apply` can still replace such a file.
pub fn read_stored(config: &Value) -> Result<Business, Mistake> {
    BusinessFile::parse(config)?.build()
}

/// A business with nothing in it, for the calls that must be answered even if the stored file cannot be read.
pub fn blank(id: &BusinessId) -> Result<Business, Mistake> {
    read_stored(
        &json!({"id": id, "name": id, "time_zone": "UTC", "country": "US", "currency": "USD", "hours": {}, "services": [], "staff": []}),
    )
}

impl BusinessFile {
    fn parse(config: &Value) -> Result<Self, Mistake> {
        serde_path_to_error::deserialize(config).map_err(|error| {
            let step = |step: &Segment| match step {
                Segment::Seq { index } => index.to_string(),
                other => other.to_string(),
            };
            Mistake {
                path: error.path().iter().map(step).collect(),
                message: error.inner().to_string().replace("expected u32", "expected a whole number"),
            }
        })
    }

    fn check(&self) -> Result<(), Mistake> {
        check_name("name", &self.name)?;
        check_text("address", &self.address, MAX_ADDRESS)?;
        check_text("phone", &self.phone, MAX_BUSINESS_PHONE)?;
        check_text("about", &self.about, MAX_ABOUT)?;
        check_text("how_to_pay", &self.how_to_pay, MAX_HOW_TO_PAY)?;
        self.country.check().map_err(|why| Mistake::at("country", why))?;
        self.texts.iter().try_for_each(|(kind, text)| check_own_text(&format!("texts.{kind}"), *kind, text))?;
        check_rules(&self.rules)?;
        check_range("services", self.services.len(), 1..=MAX_SERVICES)?;
        check_range("staff", self.staff.len(), 1..=MAX_STAFF)?;
        check_range("resources", self.resources.len(), 0..=MAX_RESOURCES)?;
        check_range("places", self.places.len(), 0..=MAX_PLACES)?;
        check_named("places", self.places.iter().map(|it| (it.id.as_str(), it.name.as_str())))?;
        each("places", &self.places, PlaceEntry::check)?;
        check_named("resources", self.resources.iter().map(|it| (it.id.as_str(), it.name.as_str())))?;
        check_named("services", self.services.iter().map(|it| (it.id.as_str(), it.name.as_str())))?;
        check_named("staff", self.staff.iter().map(|it| (it.id.as_str(), it.name.as_str())))?;
        check_range("packs", self.packs.len(), 0..=MAX_PACKS)?;
        check_named("packs", self.packs.iter().map(|it| (it.id.as_str(), it.name.as_str())))?;
        each("packs", &self.packs, |entry, path| entry.check(path, &self.services))?;
        each("resources", &self.resources, RoomEntry::check)?;
        each("services", &self.services, |entry, path| entry.check(path, &self.resources, &self.services))?;
        each("staff", &self.staff, |entry, path| entry.check(path, &self.services)).map(drop)
    }

    fn build(self) -> Result<Business, Mistake> {
        Ok(Business {
            id: self.id,
            name: self.name.trim().into(),
            zone: self.time_zone,
            country: self.country,
            currency: self.currency,
            about: About { address: one_line(self.address), phone: one_line(self.phone), about: text(self.about) },
            language: self.language,
            texts: self.texts,
            waitlist: self.waitlist,
            takes_messages: self.take_messages,
            public: self.public,
            rules: Rules { slot_minutes: self.rules.slot_minutes.max(1), ..self.rules },
            hours: self.hours,
            special_hours: by_date("special_hours", self.special_hours)?,
            closed: self.closed,
            places: self.places.into_iter().map(PlaceEntry::build).collect(),
            first_with_places: None,
            rooms: self.resources.into_iter().map(RoomEntry::build).collect(),
            services: each("services", self.services, |entry, path| entry.build(path, self.currency))?,
            staff: each("staff", self.staff, |entry, path| entry.build(path, self.currency))?,
            packs: each("packs", self.packs, |entry, path| entry.build(path, self.currency))?,
            how_to_pay: one_line(self.how_to_pay),
            takes_cards: false,
        })
    }
}

/// The `[oauth]` part of a stored file, if it has one.
pub fn oauth(config: &Value) -> Option<OAuth> {
    OAuth::deserialize(&config["oauth"]).ok()
}

/// Runs `read` on each entry of `list`, with the entry's path, and stops at the first mistake.
fn each<E, T>(
    list: &str,
    entries: impl IntoIterator<Item = E>,
    read: impl Fn(E, &str) -> Result<T, Mistake>,
) -> Result<Vec<T>, Mistake> {
    entries.into_iter().enumerate().map(|(n, entry)| read(entry, &format!("{list}.{n}"))).collect()
}

fn date(path: &str, text: &str) -> Result<NaiveDate, Mistake> {
    parse::date(text).map_err(|_| Mistake::at(path, format!("{text:?} is not a date")))
}

fn by_date(path: &str, hours: BTreeMap<String, DayHours>) -> Result<BTreeMap<NaiveDate, DayHours>, Mistake> {
    let dated = |(text, hours): (String, DayHours)| match date(path, &text) {
        Ok(date) => Ok((date, hours)),
        // The text may have dots of its own.
        Err(Mistake { path, message }) => Err(Mistake { path: [path, vec![text]].concat(), message }),
    };
    hours.into_iter().map(dated).collect()
}

fn check_name(path: &str, text: &str) -> Result<(), Mistake> {
    let name = text.trim();
    if fold(name).is_empty() || name.chars().count() > MAX_NAME || name.contains(char::is_control) {
        return Err(Mistake::at(path, format!("{text:?} is not a name of 1 to {MAX_NAME} characters on one line")));
    }
    Ok(())
}

fn check_text(path: &str, text: &Option<String>, limit: usize) -> Result<(), Mistake> {
    let text = text.as_deref().unwrap_or_default().trim();
    match text.chars().count() {
        count if count > limit => {
            Err(Mistake::at(path, format!("it has {count} characters, and the limit is {limit}")))
        }
        _ if text.contains(|c: char| c.is_control() && !c.is_whitespace()) => {
            Err(Mistake::at(path, "it has a control character"))
        }
        _ => Ok(()),
    }
}

fn check_own_text(path: &str, kind: texts::TextKind, text: &str) -> Result<(), Mistake> {
    check_text(path, &Some(text.into()), 500)?;
    if text.trim().is_empty() {
        return Err(Mistake::at(path, "it is empty"));
    }
    let known = texts::placeholders(kind);
    let unknown = |name| Mistake::at(path, format!("{{{name}}} cannot be filled in; use {{{}}}", known.join("}, {")));
    texts::fill(text, |name| known.contains(&name).then_some("")).map(drop).map_err(unknown)
}

/// Trims an optional text, and treats a blank one as absent.
fn text(written: Option<String>) -> Option<String> {
    written.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty())
}

fn one_line(written: Option<String>) -> Option<String> {
    let lines =
        |text: String| text.lines().map(|line| line.trim().trim_end_matches(',')).collect::<Vec<_>>().join(", ");
    text(written).map(lines)
}

fn check_rules(rules: &Rules) -> Result<(), Mistake> {
    let max_bookings = MAX_ACTIVE_BOOKINGS as u32;
    check_range("rules.slot_minutes", rules.slot_minutes, 1..=MAX_MINUTES)?;
    check_range("rules.min_notice_minutes", rules.min_notice_minutes, 0..=365 * 24 * 60)?;
    check_range("rules.max_days_ahead", rules.max_days_ahead, 0..=730)?;
    check_range("rules.free_change_hours", rules.free_change_hours, 0..=730 * 24)?;
    check_range("rules.grace_minutes", rules.grace_minutes, 0..=7 * 24 * 60)?;
    check_range("rules.reminder_hours", rules.reminder_hours.len(), 0..=5)?;
    rules.reminder_hours.iter().try_for_each(|hours| check_range("rules.reminder_hours", *hours, 1..=30 * 24))?;
    check_range("rules.public_calls_per_minute", rules.public_calls_per_minute, 1..=1_000_000)?;
    check_range("rules.travel_minutes", rules.travel_minutes, 0..=MAX_TRAVEL_MINUTES)?;
    check_range("rules.hold_minutes", rules.hold_minutes, 5..=7 * 24 * 60)?;
    check_range("rules.texts_per_day", rules.texts_per_day, 1..=100_000)?;
    check_range("rules.max_bookings_per_day", rules.max_bookings_per_day, 1..=max_bookings)?;
    check_range("rules.max_upcoming_bookings", rules.max_upcoming_bookings, 1..=max_bookings)
}

fn check_range<N: PartialOrd + fmt::Display>(path: &str, value: N, range: RangeInclusive<N>) -> Result<(), Mistake> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(Mistake::at(path, format!("{value} is outside what is allowed, {} to {}", range.start(), range.end())))
}

/// Checks the names in one list. Agents pick an entry by id or by name, so no id or name may also be another entry's.
fn check_named<'a>(list: &str, entries: impl Iterator<Item = (&'a str, &'a str)>) -> Result<(), Mistake> {
    let mut taken = BTreeSet::new();
    for (n, (id, name)) in entries.enumerate() {
        check_name(&format!("{list}.{n}.name"), name)?;
        if let Some((field, text)) = [("id", id), ("name", name)].iter().find(|(_, text)| taken.contains(&fold(text))) {
            let message = format!("{text:?} is already the id or name of another entry");
            return Err(Mistake::at(&format!("{list}.{n}.{field}"), message));
        }
        taken.extend([fold(id), fold(name)]);
    }
    Ok(())
}
