//! The busy times of someone's own calendar. Nothing else of it leaves this crate, and no error quotes it.
//!
//! calcard parses it, names its zones, and steps through each rule on the clock. Zones and exceptions are applied here, as
//! calcard's zone data is older than ours, it takes `UNTIL` for a local time, and it matches a moved occurrence by its
//! `SEQUENCE` and not its `UID`.

mod clock;
mod event;
mod rule;

use std::collections::BTreeMap;
use std::time::Duration;

use calcard::icalendar::{ICalendar, ICalendarComponentType};
use calcard::{Entry, Parser};
use chrono::{DurationRound, TimeDelta};
use slotkeeper_outbound::Outbound;
use slotkeeper_rules::access::url_policy::UrlPolicy;
use slotkeeper_rules::base::time::{Interval, Zone};
use url::Url;

use crate::clock::Clocks;

/// For all the rules of one calendar. Each alone is bounded too.
const MOST_WORK: Duration = Duration::from_secs(10);
/// Even all in one month, they fit one DynamoDB item. Before they are joined, they may be twenty times that.
const MOST_TIMES: usize = 15_000;
/// How the UIDs of Slotkeeper's own feeds end.
const OWN: &str = ".slotkeeper";

pub async fn read(url: &Url, url_policy: UrlPolicy, zone: &Zone, span: Interval) -> Result<Vec<Interval>, String> {
    busy_times(&String::from_utf8_lossy(&Outbound::new(url_policy)?.get_calendar(url).await?), zone, span)
}

/// Those inside `span`: in whole minutes, in order and apart. Dates, and times with no zone, are in `zone`.
pub fn busy_times(text: &str, zone: &Zone, span: Interval) -> Result<Vec<Interval>, String> {
    let (deadline, calendar, mut times) = (std::time::Instant::now() + MOST_WORK, parse(text)?, vec![]);
    let clocks = Clocks::of(&calendar, zone, span.end, deadline)?;
    let mut series = BTreeMap::<_, Vec<_>>::new();
    for (n, event) in
        calendar.components.iter().enumerate().filter(|(_, it)| it.component_type == ICalendarComponentType::VEvent)
    {
        if !event.uid().is_some_and(|uid| uid.ends_with(OWN)) {
            series.entry(event.uid().ok_or(n)).or_default().push(event);
        }
    }
    for events in series.values() {
        times.extend(
            event::busy_times(events, &clocks, span, deadline)?
                .into_iter()
                .filter(|it| it.start < it.end && it.overlaps(span)),
        );
        if times.len() > 20 * MOST_TIMES {
            return Err(TOO_MANY.into());
        }
    }
    let joined = joined(times, span);
    if joined.len() > MOST_TIMES { Err(TOO_MANY.into()) } else { Ok(joined) }
}

const TOO_MANY: &str = "it has too many events";

fn parse(text: &str) -> Result<ICalendar, String> {
    // A reply that was cut short would otherwise free the times that it lacks.
    let is_whole = text.trim_end().rsplit('\n').next().is_some_and(|last| last.eq_ignore_ascii_case("END:VCALENDAR"));
    match Parser::new(text.trim_start()).entry() {
        Entry::ICalendar(calendar) if is_whole => Ok(calendar),
        Entry::ICalendar(_) | Entry::UnterminatedComponent(_) => Err("the calendar is cut short".into()),
        Entry::TooManyComponents => Err(TOO_MANY.into()),
        _ => Err("it is not a calendar; look for the address in iCal or ICS format".into()),
    }
}

fn joined(mut times: Vec<Interval>, span: Interval) -> Vec<Interval> {
    times.sort_by_key(|time| time.start);
    let (mut joined, minute): (Vec<Interval>, _) = (vec![], TimeDelta::minutes(1));
    for Interval { start, end } in times.into_iter().map(|time| time.within(span)) {
        let (start, end) =
            (start.duration_trunc(minute).unwrap_or(start), end.duration_round_up(minute).unwrap_or(end));
        match joined.last_mut() {
            Some(last) if start <= last.end => last.end = last.end.max(end),
            _ => joined.push(Interval { start, end }),
        }
    }
    joined
}
