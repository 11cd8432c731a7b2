//! Expanding one recurrence rule in wall time, with a bound on the work.

use calcard::common::PartialDateTime;
use calcard::common::timezone::Tz;
use calcard::icalendar::{
    ICalendar, ICalendarComponent, ICalendarComponentType, ICalendarEntry, ICalendarFrequency, ICalendarProperty,
    ICalendarRecurrenceRule, ICalendarValue,
};
use chrono::{Datelike, NaiveDateTime};

/// The most occurrences that one rule may have, counted from its start. That allows a daily event for over two
/// centuries.
const MAX_OCCURRENCES: usize = 100_000;
const TOO_OFTEN: &str = "an event in it repeats too often";

/// The component's recurrence rules.
pub fn of(component: &ICalendarComponent) -> impl Iterator<Item = &ICalendarRecurrenceRule> {
    let values = component.properties(&ICalendarProperty::Rrule).flat_map(|entry| &entry.values);
    values.filter_map(|value| if let ICalendarValue::RecurrenceRule(rule) = value { Some(&**rule) } else { None })
}

/// The wall times that `rule` gives from `start` to `last`, which replaces the rule's own `UNTIL`.
///
/// Fails if the rule repeats too often or makes no sense, or if `deadline` has passed.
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
    // RFC 5545 does not let a rule have both `UNTIL` and `COUNT`, so the count is applied as a limit below.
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
