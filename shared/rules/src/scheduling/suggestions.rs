//! Which free times to offer first: those that leave the least of a staff member's day unsellable.

use std::collections::BTreeMap;

use chrono::{NaiveDate, NaiveDateTime, TimeDelta};

use crate::base::time::{Instant, Interval};
use crate::booking::hold::Resource;
use crate::business::rota::Rota;
use crate::business::{Business, Place, Staff};
use crate::scheduling::availability::Availability;
use crate::scheduling::occupancy::Surroundings;
use crate::scheduling::planner::Slot;
use crate::scheduling::query::SlotQuery;
use crate::scheduling::search::{MAX_OFFERED, MIN_SPACING};
use crate::scheduling::staffing::Lead;

/// The cost, in minutes, of cutting a stretch of free time in two, even if both pieces could be sold.
const SPLIT_COST: f64 = 10.0;
/// A third suggestion is left out if it loses more than this many minutes beyond the best, since callers take what is
/// offered.
const TOLERATED_LOSS: i64 = 15;
/// The longest free time that is judged: a day, and the hour that a change of the clocks may add.
const MAX_GAP_MINUTES: usize = 25 * 60;

#[derive(Clone, Copy, Debug)]
pub struct Suggestion {
    pub wall: NaiveDateTime,
    pub lead: Lead,
    start: Instant,
    /// How many minutes the booking would make unsellable. It is negative if the booking fills an awkward gap.
    loss: i64,
}

/// For each length of gap in minutes, how much of it is likely to go unsold. Each of the staff member's services is
/// taken to be as likely to be asked for as any other.
struct Waste(Vec<f64>);

impl Waste {
    fn of(business: &Business, staff: &Staff) -> Self {
        let step = business.rules.slot_minutes as usize;
        let services =
            staff.services.iter().filter_map(|id| business.service_by_id(id)).filter(|it| it.class.is_none());
        let lengths: Vec<usize> =
            services.map(|it| (staff.length_and_price(it).0 + it.cleanup).num_minutes() as usize).collect();
        let mut waste = vec![0.0; MAX_GAP_MINUTES + 1];
        for gap in 1..=MAX_GAP_MINUTES {
            let after = |length: &usize| match gap.checked_sub(*length) {
                None => gap as f64,
                // The next booking starts on the grid.
                Some(left) => {
                    let idle = (length.next_multiple_of(step) - length).min(left);
                    idle as f64 + waste[left - idle]
                }
            };
            waste[gap] = lengths.iter().map(after).sum::<f64>() / lengths.len().max(1) as f64;
        }
        Self(waste)
    }
}

/// An unbroken period in which one staff member is free.
struct FreeTime {
    during: Interval,
    /// When the surrounding stretch of hours opens. The grid counts from then.
    opens: Instant,
}

impl FreeTime {
    /// How many minutes are likely to go unsold in the part from `start` to `end`.
    fn waste(&self, start: Instant, end: Instant, waste: &Waste, step: u32) -> f64 {
        let [from, to] = [start, end].map(|at| (at - self.opens).num_minutes().max(0) as usize);
        let first = from.next_multiple_of(step as usize).min(to);
        first.saturating_sub(from) as f64
            + if to > first { SPLIT_COST + waste.0[(to - first).min(MAX_GAP_MINUTES)] } else { 0.0 }
    }
}

/// Chooses up to three of one day's `slots`, best first and at least an hour apart. None overlaps a time to `avoid`.
pub fn for_day(
    availability: Availability,
    query: &SlotQuery,
    date: NaiveDate,
    slots: &[Slot],
    avoid: &[Interval],
) -> Vec<Suggestion> {
    let mut chosen: Vec<Suggestion> = vec![];
    for next in ranked(availability, query, date, slots, avoid, &mut BTreeMap::new()) {
        let is_good = chosen.len() < 2 || next.loss <= chosen[0].loss.max(0) + TOLERATED_LOSS;
        if chosen.len() < MAX_OFFERED && is_good && chosen.iter().all(|it| (it.start - next.start).abs() >= MIN_SPACING)
        {
            chosen.push(next);
        }
    }
    chosen
}

/// Chooses the best slot of each of `days`, and returns the best three of those.
pub fn for_days(
    availability: Availability,
    query: &SlotQuery,
    days: &[(NaiveDate, Vec<Slot>)],
    avoid: &[Interval],
) -> Vec<Suggestion> {
    let wastes = &mut BTreeMap::new();
    let best = days
        .iter()
        .filter_map(|(date, slots)| ranked(availability, query, *date, slots, avoid, wastes).first().copied());
    let mut best: Vec<Suggestion> = best.collect();
    best.sort_by_key(|it| it.loss);
    best.into_iter().take(MAX_OFFERED).collect()
}

/// Ranks the `slots`, each with its best staff member, by loss. Between equals, the smaller gap goes first, and then
/// the earlier time.
fn ranked(
    availability: Availability,
    query: &SlotQuery,
    date: NaiveDate,
    slots: &[Slot],
    avoid: &[Interval],
    wastes: &mut BTreeMap<usize, Waste>,
) -> Vec<Suggestion> {
    let business = availability.business;
    let mut arounds = BTreeMap::new();
    let mut gaps = BTreeMap::new();
    let mut ranked = vec![];
    let shortest = query.shortest();
    for Slot { wall, start, place, leads, .. } in slots {
        let seen_from_there = || Surroundings::of(availability, date, query.own.as_ref()).seen_from(place.as_ref());
        let around = &*arounds.entry(place).or_insert_with(seen_from_there);
        let there = place.as_ref().and_then(|id| business.place_by_id(id));
        let is_free =
            |it: &&Lead| !avoid.iter().any(|busy| busy.overlaps(Interval::lasting(*start, it.length.max(shortest))));
        let judged = leads.iter().filter(is_free).map(|lead| {
            let staff = lead.staff(business);
            let gaps = gaps
                .entry((lead.position, place))
                .or_insert_with(|| free_times(availability, staff, there, date, around));
            let waste = wastes.entry(lead.position).or_insert_with(|| Waste::of(business, staff));
            let cleanup = query.legs()[..lead.legs].iter().map(|leg| leg.cleanup).max().unwrap_or_default();
            let (loss, gap) = loss(availability, Interval::lasting(*start, lead.length + cleanup), gaps, waste);
            ((loss, gap, *start, staff.services.len()), Suggestion { wall: *wall, lead: *lead, start: *start, loss })
        });
        ranked.extend(judged.min_by_key(|(rank, _)| *rank));
    }
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, suggestion)| suggestion).collect()
}

/// The loss from booking the time `taken`, and the length of the gap that it starts in. A seat is in no gap and loses
/// nothing, as its class already has the time.
fn loss(availability: Availability, taken: Interval, gaps: &[FreeTime], waste: &Waste) -> (i64, TimeDelta) {
    let Some(first) = gaps.iter().find(|gap| gap.during.holds(taken.start)) else { return (0, TimeDelta::zero()) };
    let lost = |gap: &FreeTime| {
        let Interval { start, end } = gap.during;
        let waste = |start, end| gap.waste(start, end, waste, availability.business.rules.slot_minutes);
        waste(start, taken.start) + waste(taken.end, end) - waste(start, end)
    };
    // The booking may span several gaps: while a colour sets, its stylist may have another customer.
    let loss: f64 = gaps.iter().filter(|gap| gap.during.overlaps(taken)).map(lost).sum();
    (loss.round() as i64, first.during.length())
}

fn free_times(
    availability: Availability,
    staff: &Staff,
    place: Option<&Place>,
    date: NaiveDate,
    around: &Surroundings,
) -> Vec<FreeTime> {
    let openings = availability.business.openings_at(place, date);
    let time = around.occupancy(&Resource::Staff(staff.id.clone()));
    let too_soon = Interval { start: Instant::UNIX_EPOCH, end: availability.earliest() };
    let taken = [time.full(time.span, None), time.blocks, vec![too_soon]].concat();
    let mut gaps = vec![];
    for shift in Rota::new(availability.business, staff, place, date, &openings).shifts {
        for open in openings.iter().map(|opening| opening.during) {
            gaps.extend(
                shift.within(open).without(&taken).into_iter().map(|during| FreeTime { during, opens: open.start }),
            );
        }
    }
    gaps
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::fixture::{MON, Salon, TUE, between, date, written};
    use crate::scheduling::search::{self, ALL_DAY};

    /// Ana offers only cuts, so free time can be sold only in multiples of a cut's length.
    fn barber(minutes: u32) -> Salon {
        Salon::with(json!({"staff.0.services": ["cut"], "services.0.minutes": minutes}))
    }

    fn suggested(salon: &Salon, avoid: &[Interval]) -> Vec<String> {
        let query = salon.query("cut by ana");
        let slots = search::slots(salon.availability(), &query, date(MON), &ALL_DAY).unwrap();
        for_day(salon.availability(), &query, date(MON), &slots, avoid).iter().map(|it| written(it.wall)).collect()
    }

    #[test]
    fn the_ends_of_an_empty_day_come_first_and_no_half_hour_is_stranded() {
        assert_eq!(suggested(&barber(60), &[]), ["09:00", "12:00", "10:00"]);
    }

    #[test]
    fn a_gap_that_the_service_fills_exactly_comes_first() {
        let mut salon = barber(60);
        salon.book("cut by ana", "11:00");
        assert_eq!(suggested(&salon, &[]), ["12:00", "09:00", "10:00"]);
    }

    #[test]
    fn a_third_time_that_is_much_worse_is_left_out() {
        // Two hours from 10:00 would leave an unsellable hour on each side.
        assert_eq!(suggested(&barber(120), &[]), ["09:00", "11:00"]);
    }

    #[test]
    fn suggestions_are_at_least_an_hour_apart() {
        let mut salon = barber(30);
        salon.apply(json!({"hours.mon": ["09:00-10:30"]}));
        assert_eq!(suggested(&salon, &[]), ["09:00", "10:00"]);
    }

    #[test]
    fn a_time_to_avoid_is_not_suggested() {
        assert_eq!(suggested(&barber(60), &[between("09:00", "10:00")]), ["12:00", "10:00", "11:00"]);
    }

    #[test]
    fn several_days_give_one_suggestion_each_with_the_best_first() {
        let mut salon = barber(60);
        salon.book("cut by ana", "2027-01-12 11:00");
        let query = salon.query("cut by ana");
        let days = [MON, TUE]
            .map(|day| (date(day), search::slots(salon.availability(), &query, date(day), &ALL_DAY).unwrap()));
        let best = for_days(salon.availability(), &query, &days, &[]);
        assert_eq!(best.iter().map(|it| written(it.wall)).collect::<Vec<_>>(), ["2027-01-12 12:00", "09:00"]);
    }
}
