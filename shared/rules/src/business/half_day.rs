//! Whether a time that says neither am nor pm, such as `3:00`, is before noon or after it. The opening hours decide.

use chrono::NaiveDate;

use crate::base::parse::Time;
use crate::base::refusal::Refusal;
use crate::base::time::Dates;
use crate::business::Business;

/// A customer may be seen this many minutes outside the opening hours.
pub const NEAR_HOURS: u32 = 120;

/// What a typed time means in one business.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    Sure(Time),
    /// The hour after noon is nearer to the opening hours, but the morning's cannot be ruled out.
    Either {
        morning: Time,
        afternoon: Time,
    },
}

impl Meaning {
    /// The time as it was typed, unless only the afternoon makes sense.
    pub fn or_morning(self) -> Time {
        match self {
            Self::Sure(time) | Self::Either { morning: time, .. } => time,
        }
    }

    /// The time as it was typed, unless the afternoon is likelier.
    pub fn or_afternoon(self) -> Time {
        match self {
            Self::Sure(time) | Self::Either { afternoon: time, .. } => time,
        }
    }
}

impl Business {
    /// How many minutes lie between a minute of the day and the nearest at which the business is open, on any day of its usual
    /// week or by its special hours for `date`.
    pub fn minutes_from_hours(&self, minute: u32, date: Option<NaiveDate>) -> u32 {
        let with_the_night_before = date.into_iter().flat_map(|date| Dates::single(date).widened(1, 0).iter());
        let days = self.hours.values().chain(with_the_night_before.filter_map(|date| self.special_hours.get(&date)));
        days.filter_map(|day| day.minutes_from(minute)).min().unwrap_or(0)
    }

    /// For a salon that opens from 9 to 18, `3:00` is surely 15:00, `8:00` is surely the morning, and `7:00` could be either.
    pub fn meaning_of(&self, typed: &str, date: Option<NaiveDate>) -> Result<Meaning, Refusal> {
        let morning = Time::parse(typed)?;
        let Some(afternoon) = morning.after_noon() else { return Ok(Meaning::Sure(morning)) };
        let morning_distance = self.minutes_from_hours(morning.minute(), date);
        let afternoon_distance = self.minutes_from_hours(afternoon.minute(), date);
        Ok(if morning_distance <= afternoon_distance {
            Meaning::Sure(morning)
        } else if morning_distance > NEAR_HOURS && afternoon_distance == 0 {
            Meaning::Sure(afternoon)
        } else {
            Meaning::Either { morning, afternoon }
        })
    }
}

/// Mends a range whose `start`, as it was understood, has come to lie after its `end`. "5:00" to "9:00" is then an evening, and
/// "6:00" to "12:00" a morning after all.
pub fn in_order(typed_start: &str, start: Time, end: Time) -> Result<(Time, Time), Refusal> {
    let as_written = Time::parse(typed_start)?;
    if start == as_written || start.minute() <= end.minute() {
        return Ok((start, end));
    }
    Ok(end
        .after_noon()
        .filter(|later| start.minute() < later.minute())
        .map_or((as_written, end), |later| (start, later)))
}
