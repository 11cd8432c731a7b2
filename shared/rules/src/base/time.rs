//! Instants, intervals, and the one place that turns wall time into instants and back.

use std::collections::BTreeSet;

use chrono::{DateTime, Days, FixedOffset, NaiveDate, NaiveDateTime, NaiveTime, Offset, TimeDelta, Timelike, Utc};
use jiff::tz::{TimeZone, TimeZoneDatabase};
use serde::{Deserialize, Serialize};

pub type Instant = DateTime<Utc>;

/// The number of minutes in a day on the clock.
pub const DAY: u32 = 24 * 60;

/// Writes minutes after midnight as HH:MM.
pub fn hh_mm(minute: u32) -> String {
    format!("{:02}:{:02}", minute / 60, minute % 60)
}

/// The minutes after midnight of a wall time.
pub fn minute_of(wall: NaiveDateTime) -> u32 {
    wall.hour() * 60 + wall.minute()
}

pub fn minutes(count: u32) -> TimeDelta {
    TimeDelta::minutes(count.into())
}

/// The time from `start` up to, but not including, `end`. Two intervals that only touch do not overlap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Interval {
    pub start: Instant,
    pub end: Instant,
}

impl Interval {
    /// This time, with a `margin` before and after it.
    pub fn widened(self, margin: TimeDelta) -> Self {
        Self { start: self.start - margin, end: self.end + margin }
    }

    pub fn lasting(start: Instant, length: TimeDelta) -> Self {
        Self { start, end: start + length }
    }

    pub fn length(self) -> TimeDelta {
        self.end - self.start
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.start < other.end && other.start < self.end
    }

    pub fn covers(self, other: Self) -> bool {
        self.start <= other.start && other.end <= self.end
    }

    /// The part of this interval that is inside `other`. If there is none, the result does not end after it starts.
    pub fn within(self, other: Self) -> Self {
        Self { start: self.start.max(other.start), end: self.end.min(other.end) }
    }

    /// What is left of this interval, in order, once the `taken` ones are removed: 9–12 without 10–11 is 9–10 and
    /// 11–12.
    pub fn without(self, taken: &[Self]) -> Vec<Self> {
        let mut taken: Vec<&Self> = taken.iter().filter(|it| it.overlaps(self)).collect();
        taken.sort_by_key(|it| it.start);
        let mut left = vec![];
        let mut start = self.start;
        for it in taken {
            left.push(Self { start, end: it.start });
            start = start.max(it.end);
        }
        left.into_iter().chain([Self { start, ..self }]).filter(|it| it.start < it.end).collect()
    }

    pub fn holds(self, instant: Instant) -> bool {
        self.start <= instant && instant < self.end
    }

    /// The UTC days that the interval touches.
    pub fn days(self) -> Dates {
        Dates { first: self.start.date_naive(), last: (self.end - TimeDelta::seconds(1)).date_naive() }
    }
}

/// A run of dates, both ends included. Empty when `last` is before `first`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dates {
    pub first: NaiveDate,
    pub last: NaiveDate,
}

impl Dates {
    pub fn single(date: NaiveDate) -> Self {
        Self { first: date, last: date }
    }

    /// The unbroken runs that `dates` fall into.
    pub fn runs(dates: &BTreeSet<NaiveDate>) -> Vec<Self> {
        let dates: Vec<NaiveDate> = dates.iter().copied().collect();
        let runs = dates.chunk_by(|date, next| date.succ_opt() == Some(*next));
        runs.map(|run| Self { first: run[0], last: run[run.len() - 1] }).collect()
    }

    /// Splits these dates into at most `parts` runs of about the same length.
    pub fn split(self, parts: usize) -> Vec<Self> {
        let dates: Vec<NaiveDate> = self.iter().collect();
        dates
            .chunks(dates.len().div_ceil(parts).max(1))
            .map(|run| Self { first: run[0], last: run[run.len() - 1] })
            .collect()
    }

    /// These dates, with `before` more days at the start and `after` more at the end.
    pub fn widened(self, before: u64, after: u64) -> Self {
        Self { first: self.first - Days::new(before), last: self.last + Days::new(after) }
    }

    pub fn within(self, other: Self) -> Self {
        Self { first: self.first.max(other.first), last: self.last.min(other.last) }
    }

    pub fn holds(self, date: NaiveDate) -> bool {
        self.first <= date && date <= self.last
    }

    pub fn iter(self) -> impl Iterator<Item = NaiveDate> {
        self.first.iter_days().take_while(move |date| *date <= self.last)
    }
}

/// An IANA time zone.
///
/// Names are chrono-tz's. Offsets come from the database bundled with jiff, because chrono-tz's own is older and the
/// host's may be too.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Zone {
    name: chrono_tz::Tz,
    offsets: TimeZone,
}

impl TryFrom<String> for Zone {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let unknown = || format!("{text:?} is not a time zone; use a name such as \"America/Sao_Paulo\"");
        let offsets = TimeZoneDatabase::bundled().get(text.trim()).map_err(|_| unknown())?;
        let name = offsets.iana_name().and_then(|name| name.parse().ok()).ok_or_else(unknown)?;
        Ok(Self { name, offsets })
    }
}

impl Zone {
    pub fn name(&self) -> &'static str {
        self.name.name()
    }

    fn offset(&self, instant: Instant) -> FixedOffset {
        // jiff's range ends a day short of year 10000; nothing can be booked there.
        let moment = jiff::Timestamp::from_second(instant.timestamp()).unwrap_or(jiff::Timestamp::MAX);
        FixedOffset::east_opt(self.offsets.to_offset(moment).seconds()).unwrap_or(Utc.fix())
    }

    pub fn local(&self, instant: Instant) -> DateTime<FixedOffset> {
        instant.with_timezone(&self.offset(instant))
    }

    /// The date and time that the clocks show at `instant`.
    pub fn wall(&self, instant: Instant) -> NaiveDateTime {
        self.local(instant).naive_local()
    }

    pub fn date(&self, instant: Instant) -> NaiveDate {
        self.wall(instant).date()
    }

    /// The first instant at which the clocks show `wall`, or `None` if they skip it.
    pub fn instant(&self, wall: NaiveDateTime) -> Option<Instant> {
        let naive = wall.and_utc();
        let by_offset_at = |shift: TimeDelta| naive - self.offset(naive + shift);
        [-TimeDelta::days(1), TimeDelta::days(1)].map(by_offset_at).into_iter().find(|at| self.wall(*at) == wall)
    }

    /// The instant at which the clocks reach `wall`: for a skipped time, the moment that they jump past it.
    pub fn reaching(&self, wall: NaiveDateTime) -> Instant {
        (0..=48 * 60).find_map(|late| self.instant(wall + minutes(late))).unwrap_or(wall.and_utc())
    }

    /// The time from the start of the first date to the end of the last.
    pub fn span(&self, dates: Dates) -> Interval {
        let midnight = |date: NaiveDate| self.reaching(date.and_time(NaiveTime::MIN));
        Interval { start: midnight(dates.first), end: midnight(dates.last + Days::new(1)) }
    }
}
