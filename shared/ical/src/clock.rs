//! Turning a calendar's times into instants.

use std::collections::BTreeMap;

use calcard::common::PartialDateTime;
use calcard::common::timezone::Tz;
use calcard::icalendar::{ICalendar, ICalendarComponent, ICalendarEntry, ICalendarProperty, ICalendarValue};
use chrono::{NaiveDateTime, TimeDelta};
use slotkeeper_rules::base::time::{Instant, Zone};

use crate::rule;

#[derive(Clone)]
pub enum Clock {
    Named(Zone),
    /// When on the clock each offset from UTC comes in, in order.
    Spelt(Vec<(NaiveDateTime, TimeDelta)>),
}

impl Clock {
    fn fixed(seconds: i32) -> Self {
        Self::Spelt(vec![(NaiveDateTime::MIN, TimeDelta::seconds(seconds.into()))])
    }

    fn of(zone: Tz) -> Option<Self> {
        match zone {
            Tz::Tz(zone) => Zone::try_from(zone.name().to_owned()).ok().map(Self::Named),
            Tz::Fixed(offset) => Some(Self::fixed(offset.local_minus_utc())),
            Tz::Floating => None,
        }
    }

    /// A time that the clocks skip has the offset from before they do, as the standard says.
    pub fn instant(&self, wall: NaiveDateTime) -> Instant {
        match self {
            Self::Named(zone) => {
                let earlier = TimeDelta::hours(3);
                zone.instant(wall).unwrap_or_else(|| zone.reaching(wall - earlier) + earlier)
            }
            Self::Spelt(offsets) => {
                let current = offsets.partition_point(|(from, _)| *from <= wall).saturating_sub(1);
                wall.and_utc() - offsets.get(current).map(|(_, offset)| *offset).unwrap_or_default()
            }
        }
    }
}

/// A date or a time, as a calendar gives it.
#[derive(Clone, Copy)]
pub struct When<'a> {
    pub wall: NaiveDateTime,
    pub is_date: bool,
    pub clock: &'a Clock,
}

impl When<'_> {
    pub fn instant(self) -> Instant {
        self.clock.instant(self.wall)
    }
}

pub struct Clocks<'a> {
    business: Clock,
    utc: Clock,
    /// By `TZID`.
    named: BTreeMap<&'a str, Clock>,
}

impl<'a> Clocks<'a> {
    pub fn of(
        calendar: &'a ICalendar,
        business: &Zone,
        until: Instant,
        deadline: std::time::Instant,
    ) -> Result<Self, String> {
        let (resolver, mut named) = (calendar.build_tz_resolver(), BTreeMap::new());
        for id in calendar.components.iter().flat_map(|it| &it.entries).filter_map(ICalendarEntry::tz_id) {
            if !named.contains_key(id) {
                named.extend(resolver.resolve(id).and_then(Clock::of).map(|clock| (id, clock)));
            }
        }
        // Outlook spells out zones under names of its own, such as "Customized Time Zone".
        for zone in calendar.timezones() {
            let id = zone.property(&ICalendarProperty::Tzid).and_then(|entry| entry.values.first()?.as_text());
            if let Some(id) = id.filter(|id| !named.contains_key(id) && resolver.resolve(id).is_none()) {
                let mut offsets = vec![];
                for observance in zone.component_ids.iter().filter_map(|id| calendar.component_by_id(*id)) {
                    offsets.extend(changes(observance, until.naive_utc(), deadline)?);
                }
                offsets.sort();
                named.insert(id, Clock::Spelt(offsets));
            }
        }
        Ok(Self { business: Clock::Named(business.clone()), utc: Clock::fixed(0), named })
    }

    /// One with no zone, or a zone that the calendar does not define, is on the clock `otherwise`, or else the business's.
    pub fn when<'c>(
        &'c self,
        entry: &ICalendarEntry,
        value: &PartialDateTime,
        otherwise: Option<&'c Clock>,
    ) -> Option<When<'c>> {
        let (read, is_date) = (value.to_date_time()?, !value.has_time());
        let (wall, clock) = match read.offset {
            _ if is_date => (read.date_time, &self.business),
            Some(offset) => (read.date_time - offset, &self.utc),
            None => (
                read.date_time,
                entry.tz_id().and_then(|id| self.named.get(id)).or(otherwise).unwrap_or(&self.business),
            ),
        };
        Some(When { wall, is_date, clock })
    }
}

fn changes(
    observance: &ICalendarComponent,
    last: NaiveDateTime,
    deadline: std::time::Instant,
) -> Result<Vec<(NaiveDateTime, TimeDelta)>, String> {
    let value = |name| observance.property(&name)?.values.first().and_then(ICalendarValue::as_partial_date_time);
    let start = value(ICalendarProperty::Dtstart).and_then(PartialDateTime::to_date_time);
    let Some((start, to)) = start.zip(value(ICalendarProperty::Tzoffsetto)) else { return Ok(vec![]) };
    let minutes = i64::from(to.tz_hour.unwrap_or(0)) * 60 + i64::from(to.tz_minute.unwrap_or(0));
    let mut walls = vec![start.date_time];
    for rule in rule::of(observance) {
        let until =
            rule.until.as_ref().and_then(PartialDateTime::to_date_time).map(|it| it.date_time + TimeDelta::days(1));
        walls.extend(rule::walls(rule, start.date_time, until.map_or(last, |until| until.min(last)), deadline)?);
    }
    Ok(walls.into_iter().map(|wall| (wall, TimeDelta::minutes(if to.tz_minus { -minutes } else { minutes }))).collect())
}
