//! What to offer in place of a time that cannot be booked.

use chrono::{NaiveDate, NaiveDateTime, TimeDelta};

use crate::base::time::{Dates, Instant, minute_of};
use crate::booking::plan::Plan;
use crate::scheduling::availability::Availability;
use crate::scheduling::planner::{self, Slot};
use crate::scheduling::query::SlotQuery;
use crate::scheduling::search::{self, ALL_DAY, MAX_OFFERED, MIN_SPACING};

/// How many days before or after the wanted date the same time of day is still worth offering.
const DAYS_AROUND: u64 = 7;

pub struct Alternatives {
    /// Up to three plans, the nearest to the wanted time first.
    pub plans: Vec<Plan>,
    /// The dates that must be searched to be sure that these are the best. If they go beyond the dates that were
    /// searched, the caller loads them and asks again.
    pub rest_on: Dates,
}

/// Chooses up to three bookable times on `dates`, at least an hour apart: the nearest to `wall`, the same time of day
/// on another date within a week, and then the next nearest.
pub fn find(availability: Availability, query: &SlotQuery, wall: NaiveDateTime, dates: Dates) -> Alternatives {
    let zone = &availability.business.zone;
    let horizon = availability.rule_set.dates_to_search(availability.business, availability.now, wall.date());
    let target = zone.reaching(wall);
    let centre = wall.date().clamp(horizon.first, horizon.last);
    let week = Dates::single(centre).widened(DAYS_AROUND, DAYS_AROUND).within(horizon);
    let same_time = by_distance(availability, week.within(dates), target).into_iter().find_map(|(_, date)| {
        let at = minute_of(wall)..=minute_of(wall);
        search::slots(availability, query, date, &at).ok()?.pop().filter(|_| date != wall.date())
    });
    let same_time = same_time.map(|Slot { wall, start, .. }| (wall, start));

    let distance = |(_, start): &(NaiveDateTime, Instant)| ((*start - target).abs(), *start);
    let mut free = vec![];
    let mut chosen = vec![];
    // A time further than this from the target could not displace any that is chosen.
    let mut reach = TimeDelta::MAX;
    for (least, date) in by_distance(availability, dates, target) {
        if least > reach {
            break;
        }
        free.extend(
            search::slots(availability, query, date, &ALL_DAY).unwrap_or_default().iter().map(|it| (it.wall, it.start)),
        );
        free.sort_by_key(distance);
        chosen.clear();
        for time in free.iter().take(1).chain(&same_time).chain(&free) {
            let is_apart = chosen.iter().all(|(_, other): &(_, Instant)| (*other - time.1).abs() >= MIN_SPACING);
            if is_apart && chosen.len() < MAX_OFFERED {
                chosen.push(*time);
            }
        }
        reach = chosen.get(MAX_OFFERED - 1).map_or(reach, |last| distance(last).0);
    }
    chosen.sort_by_key(distance);

    let mut rest_on = if same_time.is_some() { dates } else { week };
    let span = zone.span(dates);
    let is_unsure = |has_more: bool, edge: Instant| has_more && (edge - target).abs() < reach;
    if is_unsure(dates.first > horizon.first, span.start) || is_unsure(dates.last < horizon.last, span.end) {
        rest_on = horizon;
    }
    Alternatives {
        plans: chosen.iter().filter_map(|(wall, _)| planner::plan(availability, query, *wall).ok()).collect(),
        rest_on,
    }
}

/// Sorts `dates` by how near a time on each could be to `target`, and returns each with that distance.
fn by_distance(availability: Availability, dates: Dates, target: Instant) -> Vec<(TimeDelta, NaiveDate)> {
    let least = |date| {
        let span = availability.business.zone.span(Dates::single(date));
        (target.clamp(span.start, span.end) - target).abs()
    };
    let mut dates: Vec<_> = dates.iter().map(|date| (least(date), date)).collect();
    dates.sort();
    dates
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::fixture::{MON, Salon, TUE, date, wall, written};

    /// Ana is booked at `time` on Monday, and the dates from Monday to `last` are searched for another time.
    fn instead_of(time: &str, last: &str) -> Alternatives {
        let mut salon = Salon::usual();
        salon.book("cut by ana", time);
        find(salon.availability(), &salon.query("cut by ana"), wall(time), Dates { first: date(MON), last: date(last) })
    }

    fn times(alternatives: Alternatives) -> Vec<String> {
        alternatives.plans.iter().map(|plan| written(plan.promised)).collect()
    }

    #[test]
    fn the_same_time_on_another_day_is_offered_beside_the_two_nearest() {
        assert_eq!(times(instead_of("10:00", TUE)), ["09:00", "11:00", "2027-01-12 10:00"]);
    }

    #[test]
    fn alternatives_are_at_least_an_hour_apart() {
        assert_eq!(times(instead_of("09:00", MON)), ["10:00", "11:00", "12:00"]);
    }

    #[test]
    fn the_same_time_is_offered_only_within_a_week() {
        for (last_closed, expected) in [("2027-01-17", "2027-01-18 09:00"), ("2027-01-18", "12:00")] {
            let mut salon = Salon::with(json!({"closed": [format!("{TUE}..{last_closed}")]}));
            salon.book("cut by ana", "09:00");
            let horizon = salon.business.horizon(salon.now);
            let found = find(salon.availability(), &salon.query("cut by ana"), wall("09:00"), horizon);
            assert_eq!(times(found), ["10:00", "11:00", expected], "closed until {last_closed}");
        }
    }

    #[test]
    fn more_dates_are_asked_for_until_the_same_time_is_found() {
        for (searched_to, needed_to) in [(MON, "2027-01-18"), (TUE, TUE)] {
            assert_eq!(instead_of("09:00", searched_to).rest_on, Dates { first: date(MON), last: date(needed_to) });
        }
    }
}
