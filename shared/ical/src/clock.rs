//! Turning a calendar's times into instants.

use std::collections::BTreeMap;

use calcard::common::PartialDateTime;
use calcard::common::timezone::Tz;
use calcard::icalendar::{ICalendar, ICalendarComponent, ICalendarEntry, ICalendarProperty, ICalendarValue};
use chrono::{NaiveDateTime, TimeDelta};
use slotkeeper_rules::base::time::{Instant, Zone};

use crate::rule;

/// A time zone of a calendar, which turns wall times into instants.
#[derive(Clone)]
pub enum Clock {
    Named(Zone),
    /// A zone that the file defines itself: the wall time from which each UTC offset applies, in order.
    Defined(Vec<(NaiveDateTime, TimeDelta)>),
}

impl Clock {
    fn fixed(seconds: i32) -> Self {
        Self::Defined(vec![(NaiveDateTime::MIN, TimeDelta::seconds(seconds.into()))])
    }

    fn of(zone: Tz) -> Option<Self> {
        match zone {
            Tz::Tz(zone) => Zone::try_from(zone.name().to_owned()).ok().map(Self::Named),
            Tz::Fixed(offset) => Some(Self::fixed(offset.local_minus_utc())),
            Tz::Floating => None,
        }
    }

    /// The instant of `wall`. A time that the clocks skip takes the offset from before the change, as RFC 5545 says.
    pub fn instant(&self, wall: NaiveDateTime) -> Instant {
        match self {
            Self::Named(zone) => {
                let earlier = TimeDelta::hours(3);
                zone.instant(wall).unwrap_or_else(|| zone.reaching(wall - earlier) + earlier)
            }
            Self::Defined(offsets) => {
                let current = offsets.partition_point(|(from, _)| *from <= wall).saturating_sub(1);
                wall.and_utc() - offsets.get(current).map(|(_, offset)| *offset).unwrap_or_default()
            }
        }
    }
}

/// A date or a time, as a calendar gives it.
#[derive(Clone, Copy)]
pub struct CalendarTime<'a> {
    pub wall: NaiveDateTime,
    pub is_date: bool,
    pub clock: &'a Clock,
}

impl CalendarTime<'_> {
    pub fn instant(self) -> Instant {
        self.clock.instant(self.wall)
    }
}

/// The time zones that a calendar's events may be in.
pub struct Clocks<'a> {
    business: Clock,
    utc: Clock,
    /// The file's time zones.
    zones: &'a ICalendar,
    /// Each `VTIMEZONE`, by its `TZID`.
    definitions: BTreeMap<&'a str, &'a ICalendarComponent>,
    /// The zones that events have named so far, by `TZID`.
    named: BTreeMap<String, Clock>,
}

/// Whether `id` is an IANA id such as "Europe/London", or has the form of a Windows id such as "GMT Standard Time".
///
/// calcard also guesses at other names. It takes Outlook's "(UTC+00:00) Dublin, Edinburgh, Lisbon, London" for a fixed
/// offset, which is an hour wrong all summer.
fn is_standard(id: &str) -> bool {
    let is_from_windows = !id.starts_with('(') && (id.contains(" Standard Time") || id.starts_with("Russia Time Zone"));
    is_from_windows || Zone::try_from(id.to_owned()).is_ok()
}

impl<'a> Clocks<'a> {
    pub fn new(zones: &'a ICalendar, business: &Zone) -> Self {
        let with_id = |zone: &'a ICalendarComponent| {
            Some((zone.property(&ICalendarProperty::Tzid)?.values.first()?.as_text()?, zone))
        };
        Self {
            business: Clock::Named(business.clone()),
            utc: Clock::fixed(0),
            zones,
            definitions: zones.timezones().filter_map(with_id).collect(),
            named: BTreeMap::new(),
        }
    }

    /// Works out the offsets, up to `until`, of each zone that `events` name. Fails if a zone's rules are too costly to
    /// expand.
    pub fn learn_zones_of(
        &mut self,
        events: &[&ICalendarComponent],
        until: Instant,
        deadline: std::time::Instant,
    ) -> Result<(), String> {
        for id in events.iter().flat_map(|event| &event.entries).filter_map(ICalendarEntry::tz_id) {
            if !self.named.contains_key(id)
                && let Some(clock) = self.clock_called(id, until, deadline)?
            {
                self.named.insert(id.into(), clock);
            }
        }
        Ok(())
    }

    /// Finds the zone with this `TZID`. A standard name uses our own zone data, which is newer and more complete than a
    /// file's. Any other name uses the file's definition, and calcard's guess is the last resort.
    fn clock_called(&self, id: &str, until: Instant, deadline: std::time::Instant) -> Result<Option<Clock>, String> {
        let by_name = Zone::try_from(id.to_owned()).map(Clock::Named).ok().or_else(|| Clock::of(id.parse().ok()?));
        let Some(definition) = self.definitions.get(id).filter(|_| by_name.is_none() || !is_standard(id)) else {
            return Ok(by_name);
        };
        let mut offsets = vec![];
        for observance in definition.component_ids.iter().filter_map(|id| self.zones.component_by_id(*id)) {
            offsets.extend(changes(observance, until.naive_utc(), deadline)?);
        }
        offsets.sort();
        if offsets.is_empty() {
            return Ok(by_name.or_else(|| Clock::of(definition.timezone()?.1)));
        }
        Ok(Some(Clock::Defined(offsets)))
    }

    /// Reads a date or time. One with no zone, or with a zone that is unknown, is put on the clock `otherwise`, or else
    /// on the business's.
    pub fn read_time<'c>(
        &'c self,
        entry: &ICalendarEntry,
        value: &PartialDateTime,
        otherwise: Option<&'c Clock>,
    ) -> Option<CalendarTime<'c>> {
        let read = value.to_date_time()?;
        let is_date = !value.has_time();
        let (wall, clock) = match read.offset {
            _ if is_date => (read.date_time, &self.business),
            Some(offset) => (read.date_time - offset, &self.utc),
            None => (
                read.date_time,
                entry.tz_id().and_then(|id| self.named.get(id)).or(otherwise).unwrap_or(&self.business),
            ),
        };
        Some(CalendarTime { wall, is_date, clock })
    }
}

/// The wall times, up to `last`, at which a zone's `STANDARD` or `DAYLIGHT` part comes into force, each with its
/// offset.
fn changes(
    observance: &ICalendarComponent,
    last: NaiveDateTime,
    deadline: std::time::Instant,
) -> Result<Vec<(NaiveDateTime, TimeDelta)>, String> {
    let value = |name| observance.property(&name)?.values.first().and_then(ICalendarValue::as_partial_date_time);
    let start = value(ICalendarProperty::Dtstart).and_then(PartialDateTime::to_date_time);
    let Some((start, to)) = start.zip(value(ICalendarProperty::Tzoffsetto)) else { return Ok(vec![]) };
    let to = offset(to);
    // The hour that the clocks skip still has the old offset.
    let skipped = value(ICalendarProperty::Tzoffsetfrom).map_or(TimeDelta::zero(), |from| to - offset(from));
    let extra_dates = observance.properties(&ICalendarProperty::Rdate).flat_map(|entry| &entry.values);
    let extra_dates = extra_dates.filter_map(|value| value.as_partial_date_time()?.to_date_time());
    let mut walls: Vec<NaiveDateTime> = extra_dates.map(|it| it.date_time).chain([start.date_time]).collect();
    for rule in rule::of(observance) {
        let until =
            rule.until.as_ref().and_then(PartialDateTime::to_date_time).map(|it| it.date_time + TimeDelta::days(1));
        walls.extend(rule::walls(rule, start.date_time, until.map_or(last, |until| until.min(last)), deadline)?);
    }
    Ok(walls.into_iter().map(|wall| (wall + skipped.max(TimeDelta::zero()), to)).collect())
}

fn offset(value: &PartialDateTime) -> TimeDelta {
    let minutes = i64::from(value.tz_hour.unwrap_or(0)) * 60 + i64::from(value.tz_minute.unwrap_or(0));
    TimeDelta::minutes(if value.tz_minus { -minutes } else { minutes })
}
