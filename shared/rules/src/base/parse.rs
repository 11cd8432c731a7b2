//! Dates and times as people and models type them.

use std::fmt;
use std::ops::RangeInclusive;

use chrono::{FixedOffset, NaiveDate, NaiveDateTime, NaiveTime};

use crate::base::refusal::Refusal;
use crate::base::time::{DAY, Zone, hh_mm, minutes};

/// Reads YYYY-MM-DD and nothing else, since 03/04 is ambiguous.
pub fn date(text: &str) -> Result<NaiveDate, Refusal> {
    let date = NaiveDate::parse_from_str(text, "%Y-%m-%d").ok();
    date.filter(|date| text.len() == 10 && date.to_string() == text)
        .ok_or_else(|| Refusal::BadDate { typed: text.into() })
}

/// The dates that a diary can hold.
pub const DIARY_DATES: RangeInclusive<NaiveDate> =
    NaiveDate::from_ymd_opt(1970, 1, 1).expect("a date")..=NaiveDate::from_ymd_opt(2199, 12, 31).expect("a date");

/// Reads a date that staff typed. Fails outside [`DIARY_DATES`], since staff have no booking horizon to catch a
/// mistyped year.
pub fn diary_date(text: &str) -> Result<NaiveDate, Refusal> {
    let date = date(text)?;
    if DIARY_DATES.contains(&date) { Ok(date) } else { Err(Refusal::UnlikelyYear { date }) }
}

/// Reads one value, or several joined by `+`. The whole text is tried first, so a service named "Cut + dry" is one
/// value.
pub fn joined<T>(text: Option<&str>, read: impl Fn(&str) -> Result<T, Refusal>) -> Result<Vec<T>, Refusal> {
    let Some(text) = text else { return Ok(vec![]) };
    read(text).map(|whole| vec![whole]).or_else(|_| text.split('+').map(|value| read(value.trim())).collect())
}

/// A time of day, with the UTC offset if one was attached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Time {
    /// Minutes after midnight, up to 1440 for "24:00".
    minute: u32,
    offset: Option<FixedOffset>,
    /// Whether the time was typed like `3:00`: a one-digit hour with no am, pm or offset. `10:00` and `03:00` are never
    /// ambiguous.
    may_be_after_noon: bool,
}

impl Time {
    /// Reads `9:00`, `09:00:00`, `14h30`, `2:30 pm` or `3pm`, with or without a UTC offset.
    ///
    /// Fails for anything else, including a bare `3` and a time whose seconds are not zero.
    pub fn parse(text: &str) -> Result<Self, Refusal> {
        let compact: String = text.to_lowercase().split_whitespace().collect();
        let read = || {
            let (clock, offset) = split_offset(&compact)?;
            let minute = minute_of_day(clock)?;
            let is_bare = offset.is_none() && !clock.starts_with('0') && !clock.contains('m');
            Some(Self { minute, offset, may_be_after_noon: is_bare && (60..10 * 60).contains(&minute) })
        };
        read().ok_or_else(|| Refusal::BadTime { typed: text.into() })
    }

    /// Puts this time on `date` as the end of something, so "24:00" is the following midnight.
    ///
    /// Fails if an offset was given that is not the business's own at that time, because models attach `Z` to local
    /// times.
    pub fn ending_on(self, date: NaiveDate, zone: &Zone) -> Result<NaiveDateTime, Refusal> {
        let wall = date.and_time(NaiveTime::MIN) + minutes(self.minute);
        match self.offset {
            Some(offset) if offset != *zone.local(zone.reaching(wall)).offset() => {
                Err(Refusal::ForeignOffset { zone: zone.name() })
            }
            _ => Ok(wall),
        }
    }

    /// Puts this time on `date` as the start of something. Fails as [`Self::ending_on`] does, and also for "24:00".
    pub fn on(self, date: NaiveDate, zone: &Zone) -> Result<NaiveDateTime, Refusal> {
        let wall = self.ending_on(date, zone)?;
        if wall.date() == date { Ok(wall) } else { Err(Refusal::BadTime { typed: "24:00".into() }) }
    }

    /// The same hour after noon, if whoever typed this time may have meant that: 15:00 for `3:00`, but not for `03:00`.
    pub fn after_noon(self) -> Option<Self> {
        self.may_be_after_noon.then_some(Self { minute: self.minute + DAY / 2, may_be_after_noon: false, ..self })
    }

    pub fn offset(self) -> Option<FixedOffset> {
        self.offset
    }

    pub fn minute(self) -> u32 {
        self.minute
    }
}

impl fmt::Display for Time {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&hh_mm(self.minute))?;
        self.offset.map_or(Ok(()), |offset| offset.fmt(out))
    }
}

fn split_offset(text: &str) -> Option<(&str, Option<FixedOffset>)> {
    let utc = |clock| ["z", "utc", "gmt"].iter().find_map(|mark| str::strip_suffix(clock, mark));
    let Some(sign) = text.find(['+', '-']) else {
        return Some(utc(text).map_or((text, None), |clock| (clock, FixedOffset::east_opt(0))));
    };
    let (clock, offset) = text.split_at(sign);
    let offset = match offset.len() {
        3 => format!("{offset}:00"),
        5 | 6 => offset.into(),
        _ => return None,
    };
    Some((utc(clock).unwrap_or(clock), Some(offset.parse().ok()?)))
}

fn minute_of_day(text: &str) -> Option<u32> {
    let halves = [("am", 0), ("a.m.", 0), ("pm", 12), ("p.m.", 12)];
    let half = halves.iter().find_map(|(mark, add)| Some((text.strip_suffix(mark)?, *add)));
    let clock = half.map_or(text, |(clock, _)| clock);
    let number = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit()).then(|| part.parse::<u32>().ok())?;

    let mut parts = clock.strip_suffix('h').unwrap_or(clock).split([':', '.', 'h']);
    let hour = number(parts.next().filter(|hour| hour.len() <= 2)?)?;
    let minute = match parts.next() {
        Some(minute) if minute.len() == 2 => number(minute).filter(|minute| *minute < 60)?,
        // A bare "3" could be morning or afternoon.
        None if half.is_some() || clock.ends_with('h') => 0,
        _ => return None,
    };
    let hour = match half {
        Some((_, add)) => (1..=12).contains(&hour).then_some(hour % 12 + add)?,
        None => hour,
    };
    let total = hour * 60 + minute;
    (total <= DAY && parts.all(|seconds| number(seconds) == Some(0))).then_some(total)
}
