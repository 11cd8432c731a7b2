//! Who works when.

use chrono::NaiveDate;

use crate::base::refusal::Refusal;
use crate::base::time::{Dates, Interval, minutes};
use crate::business::hours::{DayHours, Opening, Week, Weekday, is_off};
use crate::business::{Business, Staff};

/// Weeks that take turns for ever, before `starts` too. Hours that are always the same are one week.
#[derive(Debug)]
pub struct Weeks {
    pub starts: NaiveDate,
    /// At least one.
    pub weeks: Vec<Week>,
}

impl Staff {
    /// Their own hours that day, time off aside. `None` for whenever the business is open.
    pub fn hours_on(&self, date: NaiveDate) -> Option<&DayHours> {
        static OFF: DayHours = DayHours::NONE;
        self.special_hours
            .get(&date)
            .or_else(|| Some(self.hours.as_ref()?.at(date)?.get(&Weekday::of(date)).unwrap_or(&OFF)))
    }
}

impl Weeks {
    /// The one that `date` falls in.
    pub fn at(&self, date: NaiveDate) -> Option<&Week> {
        let turn = (date - self.starts).num_days().div_euclid(7).checked_rem_euclid(self.weeks.len() as i64)?;
        self.weeks.get(turn as usize)
    }
}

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
        let on = |day: NaiveDate| match staff.hours_on(day) {
            Some(own) => own.on(day, &self.zone),
            None => openings.iter().filter(|opening| opening.opens.date() == day).copied().collect(),
        };
        let worked = Dates::single(date).widened(1, 0).iter().filter(|day| !is_off(&staff.time_off, *day)).flat_map(on);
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
            return Err(Refusal::TimeOff { staff: self.staff.name.clone(), date: day });
        }
        let Some(own) = self.staff.hours_on(day) else { return Ok(()) };

        let openings = || self.openings.iter().filter(|opening| opening.opens.date() == day);
        let distance = |it: &Opening| (it.during.start - during.end).max(during.start - it.during.end).max(minutes(0));
        let works = match openings().map(distance).min() {
            Some(least) => {
                let mut nearest = openings().filter(|opening| distance(opening) == least);
                nearest.all(|opening| self.covers(nearest_part(opening.during, during)))
            }
            // On a weekday that is always closed, no one's hours say anything.
            None => !own.is_empty() || self.business.hours.get(&Weekday::of(day)).is_none_or(DayHours::is_empty),
        };
        if works { Ok(()) } else { Err(Refusal::OffShift { staff: self.staff.name.clone() }) }
    }
}

/// The part of `open` that `during` overlaps, or else its nearest minute.
fn nearest_part(open: Interval, during: Interval) -> Interval {
    let start = during.start.max(open.start).min(open.end - minutes(1));
    Interval { start, end: during.end.max(start + minutes(1)).min(open.end) }
}
