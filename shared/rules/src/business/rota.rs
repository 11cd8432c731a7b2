//! Who works when.

use chrono::NaiveDate;

use crate::base::refusal::Refusal;
use crate::base::time::{Dates, Interval, minutes};
use crate::business::hours::{DayHours, Opening, Weekday, is_off};
use crate::business::{Business, Place, Staff};

/// One staff member's working time on one date, including a shift that runs on from the night before.
pub struct Rota<'a> {
    business: &'a Business,
    openings: Vec<Opening>,
    staff: &'a Staff,
    date: NaiveDate,
    place: Option<&'a Place>,
    /// The staff member's shifts. Customers can book only the parts in which the business is open too.
    pub shifts: Vec<Interval>,
}

impl<'a> Rota<'a> {
    /// Has only the shifts at `place`, if one is given. `openings` must be [`Business::openings_at`] for that place and `date`.
    pub fn new(
        business: &'a Business,
        staff: &'a Staff,
        place: Option<&'a Place>,
        date: NaiveDate,
        openings: &[Opening],
    ) -> Self {
        let on = |day: NaiveDate| match staff.hours_on(day) {
            Some(own) => own.at(place.map(|place| &place.id), day, &business.zone),
            None => openings.iter().filter(|opening| opening.opens.date() == day).copied().collect(),
        };
        let worked = Dates::single(date).widened(1, 0).iter().filter(|day| !is_off(&staff.time_off, *day)).flat_map(on);
        Self {
            business,
            openings: openings.to_vec(),
            staff,
            date,
            place,
            shifts: worked.map(|shift| shift.during).collect(),
        }
    }

    /// Whether a single shift covers the whole of `during`.
    pub fn covers(&self, during: Interval) -> bool {
        self.shifts.iter().any(|shift| shift.covers(during))
    }

    /// Refuses a time at which the staff member has time off, is off shift or works at another place. The time may lie outside the opening
    /// hours.
    ///
    /// Someone who works until closing can stay late, and someone who works from opening can come early. If the
    /// business closes at 18:00, then 18:30 is allowed for a shift that ends at 18:00, but not for one that ends at
    /// 13:00.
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
        let actual = self.business.place_of_work(self.staff, during).filter(|_| !own.is_empty());
        if let Some(actual) = actual.filter(|actual| self.place.is_some_and(|place| place.id != actual.id)) {
            return Err(Refusal::Elsewhere { staff: self.staff.name.clone(), place: actual.name.clone() });
        }

        let openings = || self.openings.iter().filter(|opening| opening.opens.date() == day);
        let distance = |it: &Opening| (it.during.start - during.end).max(during.start - it.during.end).max(minutes(0));
        let works = match openings().map(distance).min() {
            Some(least) => {
                let mut nearest = openings().filter(|opening| distance(opening) == least);
                nearest.all(|opening| self.covers(nearest_part(opening.during, during)))
            }
            // If the business never opens on this weekday, having no hours for it does not mean being off.
            None => {
                !own.is_empty()
                    || self.business.weekly_hours(self.place).get(&Weekday::of(day)).is_none_or(DayHours::is_empty)
            }
        };
        if works { Ok(()) } else { Err(Refusal::OffShift { staff: self.staff.name.clone() }) }
    }
}

/// The part of `open` that `during` overlaps, or else its nearest minute.
fn nearest_part(open: Interval, during: Interval) -> Interval {
    let start = during.start.max(open.start).min(open.end - minutes(1));
    Interval { start, end: during.end.max(start + minutes(1)).min(open.end) }
}

/// The times around `date` at which both `staff` and the business have hours. The intervals may overlap one another.
pub fn working_time(business: &Business, staff: &Staff, date: NaiveDate) -> Vec<Interval> {
    business.each_place().flat_map(|place| working_time_at(business, staff, place, date)).collect()
}

/// As [`working_time`], at one place.
pub fn working_time_at(business: &Business, staff: &Staff, place: Option<&Place>, date: NaiveDate) -> Vec<Interval> {
    let openings = business.openings_at(place, date);
    let shifts = Rota::new(business, staff, place, date, &openings).shifts;
    let both = shifts.iter().flat_map(|shift| openings.iter().map(|opening| shift.within(opening.during)));
    both.filter(|time| time.start < time.end).collect()
}
