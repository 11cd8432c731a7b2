//! Whether a time that says neither am nor pm, such as `3:00`, is before noon or after it. The opening hours decide.

use chrono::NaiveDate;

use crate::base::parse::Time;
use crate::base::refusal::Refusal;
use crate::business::Business;

/// How many minutes outside the opening hours an appointment is still plausible.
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
    /// Reads a typed time in the light of the opening hours. Fails if it is not a time.
    ///
    /// For a salon that opens from 9 to 18, `3:00` is surely 15:00, `8:00` is surely the morning, and `7:00` could be
    /// either.
    pub fn of(business: &Business, typed: &str, date: Option<NaiveDate>) -> Result<Self, Refusal> {
        let morning = Time::parse(typed)?;
        let Some(afternoon) = morning.after_noon() else { return Ok(Self::Sure(morning)) };
        let morning_distance = business.minutes_from_hours(morning.minute(), date);
        let afternoon_distance = business.minutes_from_hours(afternoon.minute(), date);
        Ok(if morning_distance <= afternoon_distance {
            Self::Sure(morning)
        } else if morning_distance > NEAR_HOURS && afternoon_distance == 0 {
            Self::Sure(afternoon)
        } else {
            Self::Either { morning, afternoon }
        })
    }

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

/// Repairs a range whose `start` was read as an afternoon, and so came to lie after its `end`.
///
/// "5:00" to "9:00" becomes 17:00 to 21:00, and "6:00" to "12:00" goes back to being a morning.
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
