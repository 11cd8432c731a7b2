//! Whether several customers can have one service at the same time.
//!
//! They all start together, so rooms are scarcest for those who stay longest. Any free staff member can therefore take
//! the next customer, and no earlier choice ever has to be undone.

use chrono::NaiveDate;

use crate::base::time::Interval;
use crate::booking::hold::Resource;
use crate::business::Place;
use crate::scheduling::availability::Availability;
use crate::scheduling::occupancy::Surroundings;
use crate::scheduling::planner::{DayPlanner, Slot};
use crate::scheduling::query::SlotQuery;

/// Keeps those of the first customer's `slots` at which there are staff, rooms and seats for the whole party.
pub(super) fn keep_slots_with_room(
    availability: Availability,
    query: &SlotQuery,
    place: Option<&Place>,
    date: NaiveDate,
    mut slots: Vec<Slot>,
) -> Vec<Slot> {
    let size = 1 + query.companions;
    let leg = &query.legs()[0];
    if size == 1 || slots.is_empty() || query.class().is_some() {
        slots.retain(|slot| slot.seats_left.is_none_or(|left| left as usize >= size));
        return slots;
    }
    let companion = query.for_a_companion(availability.business);
    let planner = DayPlanner::new(availability, &companion, place, date);
    let others = planner.slots(&planner.allowed(&planner.starts()));
    let around = Surroundings::of(availability, date, None);
    let rooms = || leg.service.needs.iter().map(|room| around.occupancy(&Resource::Room(room.clone())));
    let short: Vec<Vec<Interval>> =
        (1..=size).map(|occupants| rooms().flat_map(|it| it.short_of(occupants)).collect()).collect();
    slots.retain(|slot| {
        let others = others.binary_search_by_key(&slot.start, |other| other.start).map(|n| &others[n].leads);
        let (Some(first), Ok(others)) = (slot.leads.iter().min_by_key(|lead| lead.length), others) else {
            return false;
        };
        let mut lengths: Vec<_> =
            others.iter().filter(|it| it.position != first.position).map(|it| it.length).collect();
        lengths.sort();
        lengths.truncate(size - 1);
        lengths.push(first.length);
        lengths.sort();
        let has_room = |(length, short): (_, &Vec<Interval>)| {
            !short.iter().any(|it| it.overlaps(Interval::lasting(slot.start, leg.cleanup + length)))
        };
        lengths.len() == size && lengths.into_iter().rev().zip(&short).all(has_room)
    });
    slots
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::fixture::{MON, Salon, yoga};

    const EVERY_HOUR_LONG_START: &str = "09:00 09:30 10:00 10:30 11:00 11:30 12:00";

    fn times_for(salon: &Salon, wanted: &str, size: usize) -> String {
        let mut query = salon.query(wanted);
        query.companions = size - 1;
        salon.free_times(&query, MON)
    }

    #[test]
    fn each_member_of_a_party_needs_a_free_staff_member() {
        let mut salon = Salon::usual();
        salon.book("cut by bia", "10:00");
        for (size, expected) in [(1, EVERY_HOUR_LONG_START), (2, "09:00 11:00 11:30 12:00"), (3, "")] {
            assert_eq!(times_for(&salon, "cut", size), expected, "a party of {size}");
        }
    }

    #[test]
    fn a_named_person_takes_only_the_first_of_the_party() {
        assert_eq!(times_for(&Salon::usual(), "cut by ana", 2), EVERY_HOUR_LONG_START);
    }

    #[test]
    fn each_member_of_a_party_needs_a_room() {
        for (rooms, expected) in [(1, ""), (2, EVERY_HOUR_LONG_START)] {
            assert_eq!(
                times_for(&Salon::with(json!({"resources.0.count": rooms})), "facial", 2),
                expected,
                "{rooms} rooms"
            );
        }
    }

    #[test]
    fn a_party_in_a_class_needs_only_enough_seats() {
        let mut salon = Salon::with(yoga());
        assert_eq!(times_for(&salon, "yoga", 2), "10:00");
        salon.book("yoga", "10:00");
        assert_eq!(times_for(&salon, "yoga", 2), "");
    }
}
