//! A staff member's own calendar, of which only the busy times and the dates of possible holidays are kept.

use std::collections::BTreeMap;

use chrono::{Datelike, Months, NaiveDate, NaiveTime, TimeDelta};
use serde::{Deserialize, Serialize};
use serde_json::json;
use url::Url;

use crate::access::key::Holder;
use crate::base::digest::Digest;
use crate::base::id::{CalendarId, StaffId};
use crate::base::time::{Instant, Interval};
use crate::calendars::holiday::FreeDays;

/// The fewest months whose busy times are kept, counting the current one. They cover the furthest date that anyone can
/// book.
const MIN_MONTHS: u32 = 26;
/// How many months are kept after a renewal. With six to spare, a calendar that never changes is written only twice a
/// year.
const MAX_MONTHS: u32 = MIN_MONTHS + 6;
/// How long a calendar may fail to be read before staff are told.
pub const PATIENCE: TimeDelta = TimeDelta::hours(1);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Calendar {
    pub id: CalendarId,
    pub holder: Holder,
    /// Recognises the calendar's address, which is a secret and is kept apart from the tables. `None` once the calendar is removed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    url_digest: Option<Digest>,
    /// The address itself, in place of its digest, in a record of format 2 that the upgrade has not reached.
    #[serde(rename = "url", default, skip_serializing_if = "Option::is_none")]
    pub unmoved_url: Option<Url>,
    pub added_at: Instant,
    /// The first day of the first month whose times are not kept.
    until: NaiveDate,
    /// A digest of each month that has any busy times, by the month's first day.
    pub months: BTreeMap<NaiveDate, Digest>,
    /// Whether staff have been told that the calendar cannot be read.
    pub is_failing: bool,
    /// A digest of its possible holidays, if it has any. It shows whether a reading has changed them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub free_days: Option<Digest>,
}

/// What one fetch of a calendar found.
#[derive(Clone, Debug, Default)]
pub struct CalendarContents {
    /// The busy times, in whole minutes, sorted and not overlapping.
    pub times: Vec<Interval>,
    /// The possible holidays, earliest first.
    pub free_days: Vec<FreeDays>,
}

impl CalendarContents {
    /// The digest of the possible holidays as JSON, or `None` if there are none.
    fn free_days_digest(&self) -> Option<Digest> {
        (!self.free_days.is_empty()).then(|| Digest::of(&json!(self.free_days).to_string()))
    }
}

/// One calendar's busy times in one month of UTC, in Unix seconds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AwayMonth {
    pub staff: StaffId,
    times: Vec<(i64, i64)>,
}

impl AwayMonth {
    pub fn times(&self) -> impl Iterator<Item = Interval> {
        let at = |seconds| Instant::from_timestamp(seconds, 0).unwrap_or_default();
        self.times.iter().map(move |(start, end)| Interval { start: at(*start), end: at(*end) })
    }

    /// The digest of a text such as `ana [(60, 120), (180, 240)]`. Stored calendars hold these digests, so the text never changes.
    pub fn digest(&self) -> Digest {
        let times: Vec<String> = self.times.iter().map(|(start, end)| format!("({start}, {end})")).collect();
        Digest::of(&format!("{} [{}]", self.staff, times.join(", ")))
    }
}

/// The first day of the month that `date` is in.
pub fn month_of(date: NaiveDate) -> NaiveDate {
    date.with_day(1).unwrap_or(date)
}

fn months(first: NaiveDate, count: u32) -> Interval {
    let [start, end] = [first, first + Months::new(count)].map(|date| date.and_time(NaiveTime::MIN).and_utc());
    Interval { start, end }
}

/// The calendar's random id is the salt, so two calendars with one address have different digests.
fn url_digest(id: &CalendarId, url: &Url) -> Digest {
    Digest::of_parts(&[id.as_str(), url.as_str()])
}

impl Calendar {
    pub fn new(id: CalendarId, holder: Holder, url: &Url, now: Instant) -> Self {
        Self {
            url_digest: Some(url_digest(&id, url)),
            unmoved_url: None,
            id,
            holder,
            added_at: now,
            until: NaiveDate::MIN,
            months: BTreeMap::new(),
            is_failing: false,
            free_days: None,
        }
    }

    pub fn is_removed(&self) -> bool {
        self.url_digest.is_none() && self.unmoved_url.is_none()
    }

    pub fn is_at(&self, url: &Url) -> bool {
        self.unmoved_url.as_ref() == Some(url) || self.url_digest == Some(url_digest(&self.id, url))
    }

    /// The calendar with a digest in place of any address that its record holds.
    pub fn with_url_moved(&self) -> Self {
        match &self.unmoved_url {
            Some(url) => Self { url_digest: Some(url_digest(&self.id, url)), unmoved_url: None, ..self.clone() },
            None => self.clone(),
        }
    }

    /// The period for which a calendar's events are read.
    pub fn span(now: Instant) -> Interval {
        months(month_of(now.date_naive()), MAX_MONTHS)
    }

    /// The calendar after a new `reading`, and its busy times by month. Returns `None` if nothing has changed, apart
    /// from old months having passed.
    pub fn with_reading(
        &self,
        reading: &CalendarContents,
        now: Instant,
    ) -> Option<(Self, BTreeMap<NaiveDate, AwayMonth>)> {
        let times = &reading.times;
        let first = month_of(now.date_naive());
        let until =
            if self.until < first + Months::new(MIN_MONTHS) { first + Months::new(MAX_MONTHS) } else { self.until };
        let month = |first: NaiveDate| {
            let parts = times.iter().filter(|it| it.overlaps(months(first, 1))).map(|it| it.within(months(first, 1)));
            let times: Vec<_> = parts.map(|it| (it.start.timestamp(), it.end.timestamp())).collect();
            (!times.is_empty()).then(|| (first, AwayMonth { staff: self.holder.staff.clone(), times }))
        };
        let firsts = (0..MAX_MONTHS).map(|n| first + Months::new(n)).filter(|first| *first < until);
        let away: BTreeMap<_, _> = firsts.filter_map(month).collect();
        let months: BTreeMap<_, _> = away.iter().map(|(first, month)| (*first, month.digest())).collect();
        let free_days = reading.free_days_digest();
        let is_the_same = until == self.until
            && free_days == self.free_days
            && !self.is_failing
            && self.months.range(first..).eq(&months);
        (!is_the_same).then(|| (Self { until, months, free_days, is_failing: false, ..self.clone() }, away))
    }

    pub fn failing(&self) -> Self {
        Self { is_failing: true, ..self.clone() }
    }

    pub fn removed(&self) -> Self {
        Self {
            url_digest: None,
            unmoved_url: None,
            months: BTreeMap::new(),
            free_days: None,
            is_failing: false,
            ..self.clone()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_months_digest_is_of_a_fixed_text() {
        let month: AwayMonth =
            serde_json::from_value(json!({"staff": "ana", "times": [[60, 120], [180, 240]]})).unwrap();
        assert_eq!(month.digest(), Digest::of("ana [(60, 120), (180, 240)]"));
    }

    #[test]
    fn the_digest_of_possible_holidays_is_of_a_fixed_text() {
        let text =
            r#"[{"first":"2027-02-01","last":"2027-02-05"},{"first":"2027-03-01","last":"2027-03-02","series":7}]"#;
        let reading = CalendarContents { times: vec![], free_days: serde_json::from_str(text).unwrap() };
        assert_eq!(reading.free_days_digest(), Some(Digest::of(text)));
    }

    #[test]
    fn a_calendar_that_format_two_stored_is_unchanged_by_the_same_reading() {
        let calendar: Calendar = serde_json::from_value(json!({
            "id": "CAL-CEXWD5FP",
            "holder": {"staff": "ana", "joined": 1},
            "url": "http://127.0.0.1:42893/own.ics",
            "added_at": "2027-01-11T11:00:00Z",
            "until": "2029-09-01",
            "months": {"2027-01-01": "4d57270c99e1bab6b697e9b068737552e8befdc0d8dde59c4345c12c33ba355d"},
            "is_failing": false,
        }))
        .unwrap();
        let [start, end] = [1_800_536_400, 1_800_543_600].map(|seconds| Instant::from_timestamp(seconds, 0).unwrap());
        let reading = CalendarContents { times: vec![Interval { start, end }], free_days: vec![] };
        assert_eq!(calendar.with_reading(&reading, calendar.added_at), None);
    }
}
