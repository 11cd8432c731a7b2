//! Opening and working hours, as the business file states them.

use std::collections::BTreeMap;
use std::fmt;

use chrono::{Datelike, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta};
use serde::{Deserialize, Serialize};

use crate::base::id::PlaceId;
use crate::base::parse;
use crate::base::refusal::{BadInput, Refusal};
use crate::base::time::{DAY, Dates, Interval, Zone, hh_mm, minutes};

/// One unbroken period of opening or working hours, in minutes from the midnight before it opens. "18:00-02:00" is 1080
/// to 1560.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stretch {
    opens: u32,
    closes: u32,
}

impl TryFrom<String> for Stretch {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let minute = |time: &str| parse::Time::parse(time).ok().map(parse::Time::minute);
        let ends = text.split(['-', '–']).map(minute).collect::<Option<Vec<u32>>>();
        match ends.as_deref() {
            Some(&[opens, closes]) if opens < DAY && opens != closes => {
                Ok(Self { opens, closes: if closes < opens { closes + DAY } else { closes } })
            }
            _ => Err(format!("{text:?} is not a stretch of hours such as \"09:00-18:00\" or \"00:00-24:00\"")),
        }
    }
}

impl Stretch {
    pub(super) fn length(self) -> TimeDelta {
        minutes(self.closes - self.opens)
    }

    pub(super) fn on(self, date: NaiveDate, zone: &Zone) -> Opening {
        let midnight = date.and_time(NaiveTime::MIN);
        let opens = midnight + minutes(self.opens);
        let closes = midnight + minutes(self.closes);
        Opening { opens, closes, during: Interval { start: zone.reaching(opens), end: zone.reaching(closes) } }
    }

    /// Refuses hours whose closing time could be morning or afternoon, such as "9:00-5:00". The message offers both
    /// spellings.
    pub(crate) fn check_unambiguous(text: &str) -> Result<(), String> {
        const NOON: u32 = DAY / 2;
        let text = text.split('@').next().unwrap_or(text).trim_end();
        let Ok(read) = Self::try_from(text.to_owned()) else { return Ok(()) };
        // An hour is bare if it has neither a leading zero nor am or pm.
        let bare =
            text.split(['-', '–']).map(str::trim).map(|time| !time.starts_with('0') && !time.contains(['m', 'M']));
        let [is_opening_bare, is_closing_bare] = bare.collect::<Vec<_>>()[..] else { return Ok(()) };
        let opens = read.opens;
        let closes = read.closes % DAY;
        // "09:00-11:00" is a morning, and no one writes 24:00 for noon.
        let is_unlikely = (60..10 * 60).contains(&closes) || (read.closes > DAY && closes <= NOON);
        if !is_closing_bare || !is_unlikely || closes + NOON <= opens {
            return Ok(());
        }
        let opens_later = is_opening_bare && opens < closes.min(6 * 60);
        let later = Self { opens: opens + if opens_later { NOON } else { 0 }, closes: closes + NOON };
        let marked = if closes < 10 * 60 {
            ""
        } else if closes < NOON {
            "am"
        } else {
            "pm"
        };
        Err(format!("{text:?} can be read two ways; write \"{later}\" or \"{read}{marked}\""))
    }
}

impl fmt::Display for Stretch {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let closes = if self.closes > DAY { self.closes - DAY } else { self.closes };
        write!(out, "{}-{}", hh_mm(self.opens), hh_mm(closes))
    }
}

/// A [`Stretch`] on a particular date: its wall times, and the instants that they stand for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Opening {
    pub opens: NaiveDateTime,
    pub closes: NaiveDateTime,
    pub during: Interval,
}

/// A stretch as the business file writes it. Only a staff member's may name a place: "09:00-12:00 @north".
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
pub struct PlacedStretch {
    time: Stretch,
    pub(crate) place: Option<PlaceId>,
}

impl TryFrom<String> for PlacedStretch {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let (time, place) = text.split_once('@').map_or((&*text, None), |(time, place)| (time.trim_end(), Some(place)));
        let place = place.map(|id| id.trim().to_owned().try_into()).transpose()?;
        Ok(Self { time: time.to_owned().try_into()?, place })
    }
}

impl PlacedStretch {
    /// A stretch that names no place is at the business's only one.
    fn is_at(&self, place: Option<&PlaceId>) -> bool {
        self.place.as_ref().zip(place).is_none_or(|(own, wanted)| own == wanted)
    }
}

/// One day's stretches, sorted and not overlapping.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(try_from = "Vec<PlacedStretch>")]
pub struct DayHours(Vec<PlacedStretch>);

impl TryFrom<Vec<PlacedStretch>> for DayHours {
    type Error = String;

    fn try_from(mut stretches: Vec<PlacedStretch>) -> Result<Self, String> {
        stretches.sort();
        match stretches.windows(2).find(|pair| pair[1].time.opens < pair[0].time.closes) {
            Some(pair) => Err(format!("\"{}\" and \"{}\" overlap", pair[0].time, pair[1].time)),
            None => Ok(Self(stretches)),
        }
    }
}

impl DayHours {
    pub const NONE: Self = Self(vec![]);

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The stretches' times as the business file writes them, such as "09:00-18:00".
    pub fn written(&self) -> Vec<String> {
        self.0.iter().map(|stretch| stretch.time.to_string()).collect()
    }

    /// The places that the stretches name.
    pub fn places(&self) -> impl Iterator<Item = &PlaceId> {
        self.0.iter().filter_map(|stretch| stretch.place.as_ref())
    }

    /// Whether a single stretch at `place` covers the whole of `from` to `to`, in minutes after the day's midnight.
    pub fn covers(&self, from: u32, to: u32, place: Option<&PlaceId>) -> bool {
        self.0.iter().any(|it| it.is_at(place) && it.time.opens <= from && to <= it.time.closes)
    }

    /// How many minutes lie between `minute` and the nearest stretch, which may run past midnight. Returns `None` for a
    /// day with no hours.
    pub(super) fn minutes_from(&self, minute: u32) -> Option<u32> {
        let from =
            |stretch: &Stretch| [minute, minute + DAY].map(|at| at.abs_diff(at.clamp(stretch.opens, stretch.closes)));
        self.0.iter().flat_map(|stretch| from(&stretch.time)).min()
    }

    pub fn on(&self, date: NaiveDate, zone: &Zone) -> Vec<Opening> {
        self.at(None, date, zone)
    }

    /// The stretches at `place` on `date`. With `None`, it is all of them.
    pub fn at(&self, place: Option<&PlaceId>, date: NaiveDate, zone: &Zone) -> Vec<Opening> {
        self.0.iter().filter(|stretch| stretch.is_at(place)).map(|stretch| stretch.time.on(date, zone)).collect()
    }

    /// Each stretch on `date`, with the place that it names.
    pub(super) fn placed_on(&self, date: NaiveDate, zone: &Zone) -> impl Iterator<Item = (Opening, Option<&PlaceId>)> {
        self.0.iter().map(move |stretch| (stretch.time.on(date, zone), stretch.place.as_ref()))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", try_from = "String")]
pub enum Weekday {
    Mon,
    Tue,
    Wed,
    Thu,
    Fri,
    Sat,
    Sun,
}

impl TryFrom<String> for Weekday {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let found = Self::ALL.into_iter().find(|day| day.name()[..3].to_lowercase() == text);
        found.ok_or_else(|| format!("{text:?} is not a day; use mon, tue, wed, thu, fri, sat or sun"))
    }
}

impl Weekday {
    pub const ALL: [Self; 7] = [Self::Mon, Self::Tue, Self::Wed, Self::Thu, Self::Fri, Self::Sat, Self::Sun];

    pub fn of(date: NaiveDate) -> Self {
        Self::ALL[date.weekday().num_days_from_monday() as usize]
    }

    /// Reads a weekday's English name, or at least its first three letters. Fails for anything else.
    pub fn parse(typed: &str) -> Result<Self, Refusal> {
        let start = typed.to_lowercase();
        let found = Self::ALL.into_iter().find(|day| start.len() >= 3 && day.name().to_lowercase().starts_with(&start));
        found.ok_or_else(|| BadInput::NotAWeekday { typed: typed.into() }.into())
    }

    pub fn name(self) -> &'static str {
        ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"][self as usize]
    }
}

/// The hours of each weekday. A weekday that is left out is closed.
pub type Week = BTreeMap<Weekday, DayHours>;

/// A rota: weeks that take turns for ever, both after `starts` and before it. Hours that never vary are a rota of one
/// week.
#[derive(Debug)]
pub struct Weeks {
    pub starts: NaiveDate,
    /// There is always at least one week.
    pub weeks: Vec<Week>,
}

impl Weeks {
    /// The week of the rota that `date` falls in.
    pub fn at(&self, date: NaiveDate) -> Option<&Week> {
        let turn = (date - self.starts).num_days().div_euclid(7).checked_rem_euclid(self.weeks.len() as i64)?;
        self.weeks.get(turn as usize)
    }
}

/// A date or a range of dates that is not worked: `"2027-02-09"` or `"2027-07-12..2027-07-18"`.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct DatesOff(pub Dates);

impl TryFrom<String> for DatesOff {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let (first, last) = text.split_once("..").unwrap_or((&text, &text));
        match (parse::date(first.trim()), parse::date(last.trim())) {
            (Ok(first), Ok(last)) if first <= last => Ok(Self(Dates { first, last })),
            (Ok(_), Ok(_)) => Err(format!("{text:?} ends before it starts")),
            _ => Err(format!("{text:?} is not a date such as \"2027-02-09\" or \"2027-07-12..2027-07-18\"")),
        }
    }
}

impl fmt::Display for DatesOff {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Dates { first, last } = self.0;
        if first == last { write!(out, "{first}") } else { write!(out, "{first}..{last}") }
    }
}

pub fn is_off(off: &[DatesOff], date: NaiveDate) -> bool {
    off.iter().any(|dates| dates.0.holds(date))
}
