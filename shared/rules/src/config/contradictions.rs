//! Special hours that the rest of the business file undoes. Such a file is applied, with a warning that says what to change.

use chrono::NaiveDate;

use crate::base::time::{Instant, Interval};
use crate::business::hours::{DayHours, is_off};
use crate::business::rota::Rota;
use crate::business::{Business, Staff};

/// A warning for each set of special hours, from today on, that will not do what it says. They are ordered by date.
pub fn contradictions(business: &Business, now: Instant) -> Vec<String> {
    let today = business.zone.date(now);
    let mut found = vec![];
    for (date, hours) in business.special_hours.range(today..).filter(|(_, hours)| !hours.is_empty()) {
        found.extend(of_the_business(business, *date, hours).map(|warning| (date, warning)));
    }
    for staff in &business.staff {
        for (date, hours) in staff.special_hours.range(today..).filter(|(_, hours)| !hours.is_empty()) {
            found.extend(of_staff_member(business, staff, *date, hours).map(|warning| (date, warning)));
        }
    }
    found.sort_by_key(|(date, _)| *date);
    found.into_iter().map(|(_, warning)| warning).collect()
}

fn of_the_business(business: &Business, date: NaiveDate, hours: &DayHours) -> Option<String> {
    let subject = format!("The special hours on {date} ({})", hours.written().join(", "));
    if is_off(&business.closed, date) {
        return Some(format!(
            "{subject} do nothing, as the business is closed that day. To open, take {date} out of the closed dates."
        ));
    }
    let openings = business.openings(date);
    let special = hours.on(date, &business.zone);
    let works_then = |staff: &Staff| {
        let shifts = Rota::new(business, staff, None, date, &openings).shifts;
        shifts.iter().any(|shift| special.iter().any(|opening| opening.during.overlaps(*shift)))
    };
    (!business.staff.iter().any(works_then))
        .then(|| format!("{subject} do nothing, as no one works then. Give someone special hours on {date} too."))
}

fn of_staff_member(business: &Business, staff: &Staff, date: NaiveDate, hours: &DayHours) -> Option<String> {
    let (name, written) = (&staff.name, hours.written().join(", "));
    let subject = format!("{name}'s special hours on {date} ({written})");
    if is_off(&staff.time_off, date) {
        return Some(format!(
            "{subject} do nothing, as {name} has time off that day. Take {date} out of that time off."
        ));
    }
    if is_off(&business.closed, date) {
        return Some(format!(
            "{subject} do nothing, as the business is closed that day. To open, take {date} out of the closed dates."
        ));
    }
    let days = [Some(date), date.succ_opt()].into_iter().flatten();
    let open: Vec<Interval> = days.flat_map(|day| business.openings(day)).map(|opening| opening.during).collect();
    let shifts: Vec<Interval> = hours.on(date, &business.zone).iter().map(|shift| shift.during).collect();
    if shifts.iter().all(|shift| shift.without(&open).is_empty()) {
        return None;
    }
    let remedy = format!(
        "Give the business special hours on {date} that include them (which open it for everyone who has no hours of their own)"
    );
    Some(if shifts.iter().any(|shift| open.iter().any(|open| open.overlaps(*shift))) {
        format!("{subject} are partly outside the business's hours, and that part cannot be booked. {remedy}.")
    } else {
        format!(
            "{subject} are outside the business's hours, and replace {name}'s usual ones, so {name} cannot be booked at all that \
             day. {remedy}, and list any usual hours that {name} is to work as well."
        )
    })
}
