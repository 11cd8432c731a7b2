//! Reads the business file, and says where a mistake in it is.

mod entries;
mod timetable;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::ops::RangeInclusive;

use serde::Deserialize;
use serde_json::Value;
use serde_path_to_error::Segment;

use self::entries::{RoomEntry, ServiceEntry, StaffEntry};
use crate::access::oauth::OAuth;
use crate::base::id::BusinessId;
use crate::base::limits::{MOST_ACTIVE_BOOKINGS, MOST_MINUTES};
use crate::base::mistake::Mistake;
use crate::base::money::Currency;
use crate::base::name::fold;
use crate::base::parse;
use crate::base::phone::Country;
use crate::base::time::Zone;
use crate::business::hours::{DatesOff, DayHours, Week};
use crate::business::{Business, Rules};

/// As JSON. The file is one DynamoDB item, and travels with every call.
const MOST_BYTES: usize = 256 * 1024;
const MOST_STAFF: usize = 200;
const MOST_SERVICES: usize = 500;
const MOST_RESOURCES: usize = 200;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table of settings")]
struct File {
    id: BusinessId,
    name: String,
    time_zone: Zone,
    country: Country,
    currency: Currency,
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
    resources: Vec<RoomEntry>,
    services: Vec<ServiceEntry>,
    staff: Vec<StaffEntry>,
}

/// As [`read`], for a file that is about to be stored. It adds the checks that are too slow to repeat on every call.
pub fn read_new(config: &Value) -> Result<Business, Mistake> {
    if config.to_string().len() > MOST_BYTES {
        return Err(Mistake::at("", format!("it is over {} KiB as JSON", MOST_BYTES / 1024)));
    }
    let business = read(config)?;
    business.country.check().map_err(|why| Mistake::at("country", why))?;
    Ok(business)
}

/// Fails on the first mistake.
pub fn read(config: &Value) -> Result<Business, Mistake> {
    let file: File = serde_path_to_error::deserialize(config).map_err(|error| {
        let step = |step: &Segment| match step {
            Segment::Seq { index } => index.to_string(),
            other => other.to_string(),
        };
        Mistake {
            path: error.path().iter().map(step).collect(),
            message: error.inner().to_string().replace("expected u32", "expected a whole number"),
        }
    })?;
    check_rules(&file.rules)?;
    check_range("services", file.services.len(), 1..=MOST_SERVICES)?;
    check_range("staff", file.staff.len(), 1..=MOST_STAFF)?;
    check_range("resources", file.resources.len(), 0..=MOST_RESOURCES)?;
    check_distinct("resources", file.resources.iter().map(|it| (it.id.as_str(), it.name.as_str())))?;
    check_distinct("services", file.services.iter().map(|it| (it.id.as_str(), it.name.as_str())))?;
    check_distinct("staff", file.staff.iter().map(|it| (it.id.as_str(), it.name.as_str())))?;

    let special = |(date, hours): (String, DayHours)| match parse::date(&date) {
        Ok(date) => Ok((date, hours)),
        Err(_) => Err(Mistake { message: format!("{date:?} is not a date"), path: vec!["special_hours".into(), date] }),
    };
    let rooms = each("resources", file.resources, RoomEntry::read)?;
    let services = each("services", file.services, |entry, path| entry.read(path, file.currency, &rooms))?;
    let business = Business {
        id: file.id,
        name: name("name", &file.name)?,
        zone: file.time_zone,
        country: file.country,
        currency: file.currency,
        waitlist: file.waitlist,
        public: file.public,
        rules: file.rules,
        hours: file.hours,
        special_hours: file.special_hours.into_iter().map(special).collect::<Result<_, _>>()?,
        closed: file.closed,
        staff: each("staff", file.staff, |entry, path| entry.read(path, file.currency, &services))?,
        services,
        rooms,
    };
    file.oauth.iter().try_for_each(|oauth| oauth.check(&business))?;
    timetable::check(&business).map(|()| business)
}

/// Who may sign in, by a file that [`read`] accepts.
pub fn oauth(config: &Value) -> Option<OAuth> {
    OAuth::deserialize(&config["oauth"]).ok()
}

fn each<E, T>(list: &str, entries: Vec<E>, read: impl Fn(E, &str) -> Result<T, Mistake>) -> Result<Vec<T>, Mistake> {
    entries.into_iter().enumerate().map(|(n, entry)| read(entry, &format!("{list}.{n}"))).collect()
}

fn name(path: &str, text: &str) -> Result<String, Mistake> {
    let name = text.trim();
    if fold(name).is_empty() || name.chars().count() > 100 || name.contains(char::is_control) {
        return Err(Mistake::at(path, format!("{text:?} is not a name of 1 to 100 characters on one line")));
    }
    Ok(name.into())
}

fn check_rules(rules: &Rules) -> Result<(), Mistake> {
    let most_visits = MOST_ACTIVE_BOOKINGS as u32;
    check_range("rules.slot_minutes", rules.slot_minutes, 1..=MOST_MINUTES)?;
    check_range("rules.min_notice_minutes", rules.min_notice_minutes, 0..=365 * 24 * 60)?;
    check_range("rules.max_days_ahead", rules.max_days_ahead, 0..=730)?;
    check_range("rules.free_change_hours", rules.free_change_hours, 0..=730 * 24)?;
    check_range("rules.reminder_hours", rules.reminder_hours.len(), 0..=5)?;
    rules.reminder_hours.iter().try_for_each(|hours| check_range("rules.reminder_hours", *hours, 1..=30 * 24))?;
    check_range("rules.public_calls_per_minute", rules.public_calls_per_minute, 1..=1_000_000)?;
    check_range("rules.max_bookings_per_day", rules.max_bookings_per_day, 1..=most_visits)?;
    check_range("rules.max_upcoming_bookings", rules.max_upcoming_bookings, 1..=most_visits)
}

fn check_range<N: PartialOrd + fmt::Display>(path: &str, value: N, range: RangeInclusive<N>) -> Result<(), Mistake> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(Mistake::at(path, format!("{value} is outside what is allowed, {} to {}", range.start(), range.end())))
}

/// Agents pick by id or by name, so no id or name may also be another entry's.
fn check_distinct<'a>(list: &str, entries: impl Iterator<Item = (&'a str, &'a str)>) -> Result<(), Mistake> {
    let mut taken = BTreeSet::new();
    for (n, (id, name)) in entries.enumerate() {
        if let Some((field, text)) = [("id", id), ("name", name)].iter().find(|(_, text)| taken.contains(&fold(text))) {
            let message = format!("{text:?} is already the id or name of another entry");
            return Err(Mistake::at(&format!("{list}.{n}.{field}"), message));
        }
        taken.extend([fold(id), fold(name)]);
    }
    Ok(())
}
