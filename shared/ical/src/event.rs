//! The occurrences of one event: by its rules and extra dates, less those that were left out or moved.

use std::collections::BTreeSet;

use calcard::icalendar::{
    ICalendarComponent, ICalendarParameterName, ICalendarPeriod, ICalendarProperty, ICalendarValue,
};
use chrono::{NaiveDateTime, TimeDelta};
use slotkeeper_rules::base::time::{Instant, Interval};

use crate::clock::{CalendarTime, Clock, Clocks};
use crate::rule;
use crate::showing::{OwnerAddresses, Showing, is_birthday};

/// Events are cut to this length. It is longer than the whole period that is read, and short enough to add to any date.
const LONGEST: TimeDelta = TimeDelta::days(100_000);

struct CalendarEvent<'a> {
    component: &'a ICalendarComponent,
    start: CalendarTime<'a>,
    /// The event's length in wall time.
    length: TimeDelta,
    /// If this event replaces one occurrence of a series, when that occurrence would have been.
    replaces: Option<Instant>,
    showing: Showing,
}

fn times_of<'a>(
    component: &'a ICalendarComponent,
    name: &'a ICalendarProperty,
    clocks: &'a Clocks,
    otherwise: Option<&'a Clock>,
) -> impl Iterator<Item = CalendarTime<'a>> {
    let values = component.properties(name).flat_map(|entry| entry.values.iter().map(move |value| (entry, value)));
    values.filter_map(move |(entry, value)| clocks.read_time(entry, value.as_partial_date_time()?, otherwise))
}

impl<'a> CalendarEvent<'a> {
    /// Returns `None` if the event has no start.
    fn read(component: &'a ICalendarComponent, clocks: &'a Clocks, owner: &OwnerAddresses) -> Option<Self> {
        let replaces = times_of(component, &ICalendarProperty::RecurrenceId, clocks, None).next();
        let start = times_of(component, &ICalendarProperty::Dtstart, clocks, None).next().or(replaces)?;
        let duration = component.property(&ICalendarProperty::Duration).and_then(|entry| entry.values.first());
        let length = match (times_of(component, &ICalendarProperty::Dtend, clocks, Some(start.clock)).next(), duration)
        {
            (Some(end), _) if std::ptr::eq(end.clock, start.clock) => end.wall - start.wall,
            (Some(end), _) => end.instant() - start.instant(),
            (None, Some(ICalendarValue::Duration(duration))) => duration.to_time_delta().unwrap_or(LONGEST),
            (None, _) => TimeDelta::zero(),
        };
        let length = length.clamp(TimeDelta::days(start.is_date.into()), LONGEST);
        Some(Self {
            component,
            start,
            length,
            replaces: replaces.map(CalendarTime::instant),
            showing: Showing::of(component, owner),
        })
    }

    /// Whether the event is busy, or is free and long enough to be a holiday.
    fn matters(&self) -> bool {
        self.showing == Showing::Busy || (self.showing == Showing::Free && self.length >= TimeDelta::days(2))
    }

    fn is_birthday(&self) -> bool {
        self.start.is_date && self.length == TimeDelta::days(1) && is_birthday(self.component)
    }

    /// Whether the event also replaces all the later occurrences, by `RANGE=THISANDFUTURE`.
    fn replaces_all_later(&self) -> bool {
        self.component
            .property(&ICalendarProperty::RecurrenceId)
            .is_some_and(|it| it.has_parameter(&ICalendarParameterName::Range))
    }

    fn occurrence_at(&self, start: CalendarTime) -> (Interval, Showing) {
        (Interval { start: start.instant(), end: start.clock.instant(start.wall + self.length) }, self.showing)
    }

    /// The starts that the event's recurrence rules give, from a little before `span` to a little after it.
    fn starts(&self, span: Interval, deadline: std::time::Instant) -> Result<Vec<CalendarTime<'a>>, String> {
        // This margin exceeds any UTC offset, and the distance by which most occurrences are moved.
        let slack = TimeDelta::days(35);
        let first = span.start.naive_utc() - self.length - slack;
        let last = span.end.naive_utc() + slack;
        let mut starts = vec![self.start];
        for rule in rule::of(self.component) {
            let until = rule.until.as_ref().and_then(|until| Some((until.to_date_time()?, until.has_time())));
            let is_in_time = |wall: &NaiveDateTime| match &until {
                None => true,
                Some((until, false)) => wall.date() <= until.date_time.date(),
                Some((until, true)) if self.start.is_date || until.offset.is_none() => *wall <= until.date_time,
                Some((until, true)) => self.start.clock.instant(*wall).naive_utc() <= until.date_time,
            };
            let ends = until.as_ref().map_or(last, |(until, _)| last.min(until.date_time + TimeDelta::days(2)));
            if ends >= first {
                let walls = rule::walls(rule, self.start.wall, ends, deadline)?.into_iter();
                starts.extend(
                    walls
                        .filter(|wall| *wall >= first)
                        .filter(is_in_time)
                        .map(|wall| CalendarTime { wall, ..self.start }),
                );
            }
        }
        Ok(starts)
    }

    /// The event's extra dates (`RDATE`) that have an end of their own.
    fn periods(&self, clocks: &Clocks) -> Vec<Interval> {
        let mut periods = vec![];
        for entry in self.component.properties(&ICalendarProperty::Rdate) {
            let at = |value| clocks.read_time(entry, value, Some(self.start.clock)).map(CalendarTime::instant);
            periods.extend(entry.values.iter().filter_map(|value| match value {
                ICalendarValue::Period(ICalendarPeriod::Range { start, end }) => {
                    Some(Interval { start: at(start)?, end: at(end)? })
                }
                ICalendarValue::Period(ICalendarPeriod::Duration { start, duration }) => {
                    Some(Interval::lasting(at(start)?, duration.to_time_delta()?.clamp(TimeDelta::zero(), LONGEST)))
                }
                _ => None,
            }));
        }
        periods
    }
}

/// Expands the `components` that share one UID into their busy times and possible holidays. Birthdays are left out.
pub fn occurrences(
    components: &[&ICalendarComponent],
    clocks: &Clocks,
    owner: &OwnerAddresses,
    span: Interval,
    deadline: std::time::Instant,
) -> Result<Vec<(Interval, Showing)>, String> {
    let (mut moved, series): (Vec<_>, Vec<_>) =
        components.iter().filter_map(|it| CalendarEvent::read(it, clocks, owner)).partition(|it| it.replaces.is_some());
    if !series.is_empty() && series.iter().all(CalendarEvent::is_birthday) {
        return Ok(vec![]);
    }
    moved.sort_by_key(|event| event.replaces);
    let replaced: BTreeSet<Instant> = moved.iter().filter_map(|event| event.replaces).collect();
    let replacing_all_later: Vec<&CalendarEvent> = moved.iter().filter(|event| event.replaces_all_later()).collect();
    let mut times: Vec<_> =
        moved.iter().filter(|event| event.matters()).map(|event| event.occurrence_at(event.start)).collect();
    for event in series.iter().filter(|event| event.matters() || !replacing_all_later.is_empty()) {
        let own = |name| times_of(event.component, name, clocks, Some(event.start.clock));
        let (dates, instants): (Vec<CalendarTime>, Vec<CalendarTime>) =
            own(&ICalendarProperty::Exdate).partition(|it| it.is_date);
        let dates: BTreeSet<_> = dates.iter().map(|it| it.wall.date()).collect();
        let instants: BTreeSet<_> = instants.into_iter().map(CalendarTime::instant).collect();
        for start in event.starts(span, deadline)?.into_iter().chain(own(&ICalendarProperty::Rdate)) {
            let at = start.instant();
            if replaced.contains(&at) || instants.contains(&at) || dates.contains(&start.wall.date()) {
                continue;
            }
            let later = replacing_all_later[..replacing_all_later.partition_point(|it| it.replaces < Some(at))].last();
            let (event, shift) =
                later.map_or((event, TimeDelta::zero()), |it| (it, it.start.instant() - it.replaces.unwrap_or(at)));
            times.extend(
                event.matters().then(|| event.occurrence_at(CalendarTime { wall: start.wall + shift, ..start })),
            );
        }
        let periods = event.periods(clocks).into_iter().filter(|it| event.matters() && !instants.contains(&it.start));
        times.extend(periods.map(|it| (it, event.showing)));
        if times.len() > 20 * crate::MAX_TIMES {
            return Err(crate::TOO_MANY.into());
        }
    }
    Ok(times)
}
