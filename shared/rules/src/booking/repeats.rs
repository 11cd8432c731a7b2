//! How often a standing appointment comes round, and until when. A series stores no rule, so its bookings' dates say.

use chrono::NaiveDate;

use crate::base::time::Instant;
use crate::booking::Booking;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Repeats {
    /// The usual gap between two dates. `None` if the dates keep to no whole number of weeks.
    pub weeks: Option<u32>,
    /// The last date that stands.
    pub until: NaiveDate,
}

impl Repeats {
    /// `series` is one customer's bookings of a series, with those that are past or cancelled, which still show its rhythm.
    /// Gives `None` unless at least two upcoming ones stand.
    pub fn of(series: &[Booking], now: Instant) -> Option<Self> {
        let date = |booking: &Booking| booking.plan.promised.date();
        let standing: Vec<NaiveDate> = series.iter().filter(|it| it.is_upcoming(now)).map(date).collect();
        let until = standing.iter().copied().max().filter(|_| standing.len() > 1)?;
        Some(Self { weeks: Self::weeks_of(series), until })
    }

    /// The usual gap between two dates of `series`, if they keep to a whole number of weeks.
    pub fn weeks_of(series: &[Booking]) -> Option<u32> {
        usual_weeks(series.iter().map(|booking| booking.plan.promised.date()).collect())
    }
}

/// The gap in weeks that over two dates in three keep to, so that a skipped or moved date does not hide it.
fn usual_weeks(mut dates: Vec<NaiveDate>) -> Option<u32> {
    dates.sort();
    dates.dedup();
    let gaps: Vec<(NaiveDate, i64)> = dates.windows(2).map(|pair| (pair[0], (pair[1] - pair[0]).num_days())).collect();
    let how_common = |days: i64| gaps.iter().filter(|(_, other)| *other == days).count();
    let in_weeks = gaps.iter().copied().filter(|(_, days)| days % 7 == 0);
    let (from, days) = in_weeks.max_by_key(|(_, days)| (how_common(*days), -days))?;
    let in_step = dates.iter().filter(|date| (**date - from).num_days() % days == 0).count();
    (in_step * 3 > dates.len() * 2).then_some(days as u32 / 7)
}

#[cfg(test)]
mod tests {
    use chrono::Days;

    use super::*;

    #[test]
    fn the_usual_gap_survives_a_skipped_or_moved_date() {
        let table: [(&[u64], _); 7] = [
            (&[0, 7], Some(1)),
            (&[0, 14, 28], Some(2)),
            (&[0, 14, 21], Some(1)),
            (&[0, 8, 14, 21], Some(1)),
            (&[0, 14, 21, 42, 56], Some(2)),
            (&[0, 3, 10, 12], None),
            (&[0, 28, 63, 91, 119], None),
        ];
        for (days, expected) in table {
            let dates = days.iter().map(|days| NaiveDate::default() + Days::new(*days)).collect();
            assert_eq!(usual_weeks(dates), expected, "{days:?}");
        }
    }
}
