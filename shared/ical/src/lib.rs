//! Reads the busy times and possible holidays in a staff member's own calendar. Nothing else in the calendar leaves
//! this crate, and no error quotes it.
//!
//! calcard parses the file, recognises zone names, and expands each recurrence rule in wall time. Zones and exceptions
//! are applied here, because calcard's zone data is older than ours, it takes `UNTIL` for a local time, and it matches
//! a moved occurrence by its `SEQUENCE` and not its `UID`.

mod clock;
mod event;
mod file;
mod rule;
mod showing;

use std::collections::BTreeSet;
use std::time::Duration;

use calcard::icalendar::{ICalendarComponent, ICalendarComponentType};
use chrono::{DurationRound, TimeDelta};
use slotkeeper_outbound::Outbound;
use slotkeeper_rules::access::url_policy::UrlPolicy;
use slotkeeper_rules::base::digest::Digest;
use slotkeeper_rules::base::time::{Interval, Zone};
use slotkeeper_rules::calendars::calendar::CalendarContents;
use slotkeeper_rules::calendars::holiday::FreeDays;
use url::Url;

use crate::clock::Clocks;
use crate::file::CalendarFile;
use crate::showing::{OwnerAddresses, Showing};

/// The time allowed for expanding all the recurrence rules of one calendar. Each rule also has a limit of its own.
const MAX_WORK: Duration = Duration::from_secs(10);
/// The most busy times that a calendar may have, after overlapping ones are merged. That many fit in one DynamoDB item,
/// even if all are in one month. Before merging, twenty times as many are allowed.
const MAX_TIMES: usize = 15_000;
/// Only the earliest possible holidays are kept. The later ones take their places as time passes.
const MAX_HOLIDAYS: usize = 500;
/// Events from Slotkeeper's own feeds have UIDs that end like this. They are skipped, so that a booking does not
/// conflict with itself.
const OWN_UID_SUFFIX: &str = ".slotkeeper";
const TOO_MANY: &str = "it has too many events";

/// Fetches a calendar, and returns what it holds inside `span`. Dates, and times with no zone, are taken to be in
/// `zone`.
///
/// Fails, with a reason for staff, if the calendar cannot be fetched, is not a whole calendar, or has too many events.
pub async fn read(url: &Url, url_policy: UrlPolicy, zone: &Zone, span: Interval) -> Result<CalendarContents, String> {
    let file = CalendarFile::split(&String::from_utf8_lossy(&Outbound::new(url_policy)?.get_calendar(url).await?))?;
    let deadline = std::time::Instant::now() + MAX_WORK;
    let owner = OwnerAddresses::of(&file.name, url);
    let zones = file.zones()?;
    let mut clocks = Clocks::new(&zones, zone);
    let mut times = vec![];
    let mut free_days = BTreeSet::new();
    for series in file.series() {
        let series = series?;
        let uid = series.uids().next().unwrap_or_default();
        if uid.ends_with(OWN_UID_SUFFIX) {
            continue;
        }
        let events: Vec<&ICalendarComponent> =
            series.components.iter().filter(|it| it.component_type == ICalendarComponentType::VEvent).collect();
        clocks.learn_zones_of(&events, span.end, deadline)?;
        let repeats = events.iter().any(|event| event.is_recurrent());
        for (during, showing) in event::occurrences(&events, &clocks, &owner, span, deadline)? {
            if during.start >= during.end || !during.overlaps(span) {
                continue;
            }
            if showing == Showing::Busy {
                times.push(during);
            } else {
                free_days.extend(FreeDays::within(during, repeats.then(|| Digest::of(uid).bits()), zone));
            }
        }
        if times.len() + free_days.len() > 20 * MAX_TIMES {
            return Err(TOO_MANY.into());
        }
    }
    let times = joined(times, span);
    if times.len() > MAX_TIMES {
        return Err(TOO_MANY.into());
    }
    Ok(CalendarContents { times, free_days: free_days.into_iter().take(MAX_HOLIDAYS).collect() })
}

/// Cuts `times` to `span`, widens them to whole minutes, and merges those that touch.
fn joined(mut times: Vec<Interval>, span: Interval) -> Vec<Interval> {
    times.sort_by_key(|time| time.start);
    let (mut joined, minute): (Vec<Interval>, _) = (vec![], TimeDelta::minutes(1));
    for Interval { start, end } in times.into_iter().map(|time| time.within(span)) {
        let start = start.duration_trunc(minute).unwrap_or(start);
        let end = end.duration_round_up(minute).unwrap_or(end);
        match joined.last_mut() {
            Some(last) if start <= last.end => last.end = last.end.max(end),
            _ => joined.push(Interval { start, end }),
        }
    }
    joined
}
