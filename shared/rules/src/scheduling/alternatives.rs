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
    let horizon = availability.terms.dates_to_search(availability.business, availability.now, wall.date());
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
