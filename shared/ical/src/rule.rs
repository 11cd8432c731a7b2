//! Stepping through one recurrence rule, on the clock, with a bound on the work.

use calcard::common::PartialDateTime;
use calcard::common::timezone::Tz;
use calcard::icalendar::{
    ICalendar, ICalendarComponent, ICalendarComponentType, ICalendarEntry, ICalendarFrequency, ICalendarProperty,
    ICalendarRecurrenceRule, ICalendarValue,
};
use chrono::{Datelike, NaiveDateTime};

/// Of one rule, from its start: daily for over two centuries.
const MAX_OCCURRENCES: usize = 100_000;
const TOO_OFTEN: &str = "an event in it repeats too often";

/// The component's rules.
pub fn of(component: &ICalendarComponent) -> impl Iterator<Item = &ICalendarRecurrenceRule> {
    let values = component.properties(&ICalendarProperty::Rrule).flat_map(|entry| &entry.values);
    values.filter_map(|value| if let ICalendarValue::RecurrenceRule(rule) = value { Some(&**rule) } else { None })
}

/// The times on the clock from `start` to `last`, which takes the place of the rule's own `UNTIL`.
pub fn walls(
    rule: &ICalendarRecurrenceRule,
    start: NaiveDateTime,
    last: NaiveDateTime,
    deadline: std::time::Instant,
) -> Result<Vec<NaiveDateTime>, String> {
    if last < start {
        return Ok(vec![]);
    }
    let a_day: usize =
        [rule.byhour.len(), rule.byminute.len(), rule.bysecond.len()].iter().map(|it| it.max(&1)).product();
    let is_too_often = match rule.freq {
        ICalendarFrequency::Secondly | ICalendarFrequency::Minutely => true,
        ICalendarFrequency::Hourly => start.year() < 2000 || a_day > 48,
        _ => a_day > 48,
    };
    if is_too_often {
        return Err(TOO_OFTEN.into());
    }
    if std::time::Instant::now() > deadline {
        return Err("its repeating events take too long to work out".into());
    }
    let floating = |wall: NaiveDateTime| PartialDateTime::from_naive_timestamp(wall.and_utc().timestamp());
    let entry = |name, value| ICalendarEntry { name, params: vec![], values: vec![value] };
    // The standard allows a rule only one of the two ends.
    let bounded = ICalendarRecurrenceRule { until: Some(floating(last)), count: None, ..rule.clone() };
    let entries = vec![
        entry(ICalendarProperty::Dtstart, ICalendarValue::PartialDateTime(floating(start).into())),
        entry(ICalendarProperty::Rrule, ICalendarValue::RecurrenceRule(bounded.into())),
    ];
    let alone = ICalendarComponent { component_type: ICalendarComponentType::VEvent, entries, component_ids: vec![] };
    let limit = rule.count.map_or(MAX_OCCURRENCES, |count| MAX_OCCURRENCES.min(count as usize));
    let expanded = ICalendar { components: vec![alone] }.expand_dates(Tz::Floating, limit);
    match expanded.events.len() {
        _ if !expanded.errors.is_empty() => Err("an event in it repeats by a rule that makes no sense".into()),
        MAX_OCCURRENCES => Err(TOO_OFTEN.into()),
        _ => Ok(expanded.events.iter().map(|event| event.start.naive_local()).collect()),
    }
}
