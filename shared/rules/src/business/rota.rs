//! Who works when.

use chrono::NaiveDate;

use crate::base::refusal::Refusal;
use crate::base::time::{Dates, Interval, minutes};
use crate::business::hours::{Opening, Week, Weekday, is_off};
use crate::business::{Business, Staff};

/// One person's working time around one date.
pub struct Rota<'a> {
    business: &'a Business,
    openings: Vec<Opening>,
    staff: &'a Staff,
    date: NaiveDate,
    /// Customers can book them only where the business is open too.
    pub shifts: Vec<Interval>,
}

impl Business {
    /// `openings` are those of `date`.
    pub fn rota<'a>(&'a self, staff: &'a Staff, date: NaiveDate, openings: &[Opening]) -> Rota<'a> {
        let own = |week: &Week| {
            let on = |day| week.get(&Weekday::of(day)).map(|hours| hours.on(day, &self.zone)).unwrap_or_default();
            Dates::single(date).widened(1, 0).iter().flat_map(on).collect()
        };
        let shifts: Vec<Opening> = staff.hours.as_ref().map_or_else(|| openings.to_vec(), own);
        let worked = shifts.iter().filter(|shift| !is_off(&staff.time_off, shift.opens.date()));
        Rota {
            business: self,
            openings: openings.to_vec(),
            staff,
            date,
            shifts: worked.map(|shift| shift.during).collect(),
        }
    }
}

impl Rota<'_> {
    pub fn covers(&self, during: Interval) -> bool {
        self.shifts.iter().any(|shift| shift.covers(during))
    }

    /// Refuses someone who is off, at a time that may lie outside the business's hours. Whoever works until closing
    /// can stay on, and whoever works from opening can come early.
    pub fn check_at_work(&self, during: Interval) -> Result<(), Refusal> {
        if self.covers(during) {
            return Ok(());
        }
        let holding = self.openings.iter().find(|opening| opening.during.holds(during.start));
        let day = holding.map_or(self.date, |opening| opening.opens.date());
        if is_off(&self.staff.time_off, day) {
            return Err(Refusal::TimeOff(self.staff.name.clone(), day));
        }
        let Some(week) = &self.staff.hours else { return Ok(()) };

        let openings = || self.openings.iter().filter(|opening| opening.opens.date() == day);
        let distance = |it: &Opening| (it.during.start - during.end).max(during.start - it.during.end).max(minutes(0));
        let works = match openings().map(distance).min() {
            Some(least) => {
                let mut nearest = openings().filter(|opening| distance(opening) == least);
                nearest.all(|opening| self.covers(nearest_part(opening.during, during)))
            }
            // On a weekday that is always closed, no one's hours say anything.
            None => {
                let has_hours = |week: &Week| week.get(&Weekday::of(day)).is_some_and(|hours| !hours.is_empty());
                has_hours(week) || !has_hours(&self.business.hours)
            }
        };
        if works { Ok(()) } else { Err(Refusal::OffShift(self.staff.name.clone())) }
    }
}

/// The part of `open` that `during` overlaps, or else its nearest minute.
fn nearest_part(open: Interval, during: Interval) -> Interval {
    let start = during.start.max(open.start).min(open.end - minutes(1));
    Interval { start, end: during.end.max(start + minutes(1)).min(open.end) }
}
