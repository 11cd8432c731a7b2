//! Whether the staff, rooms and seat of a plan are free and, if not, what is in the way.

use crate::base::id::BookingId;
use crate::base::refusal::{Obstacle, Occupant, Refusal};
use crate::base::time::{Interval, hh_mm, minute_of};
use crate::booking::hold::Resource;
use crate::booking::plan::Plan;
use crate::business::class::SessionKey;
use crate::scheduling::availability::Availability;
use crate::scheduling::occupancy::{HeldBy, Surroundings};

/// Refuses `plan` unless its staff, rooms and seat are free. The holds of the booking `own` are ignored.
pub(crate) fn check_free(availability: Availability, plan: &Plan, own: &BookingId) -> Result<(), Refusal> {
    if is_full(availability, plan, Some(own)) || first_obstacle(availability, plan, Some(own)).is_some() {
        return Err(explain_taken(availability, std::slice::from_ref(plan), Some(own)));
    }
    Ok(())
}

/// As [`check_free`], but a full class is not refused.
pub(crate) fn check_clear(availability: Availability, plan: &Plan, own: Option<&BookingId>) -> Result<(), Refusal> {
    first_obstacle(availability, plan, own)
        .map_or(Ok(()), |obstacle| Err(Refusal::SlotTaken { obstacles: vec![obstacle] }))
}

/// Refuses a seat with someone other than the timetable's teacher, unless there are rooms for two classes at once.
pub(crate) fn check_rooms_for_own_session(
    availability: Availability,
    plan: &Plan,
    own: Option<&BookingId>,
) -> Result<(), Refusal> {
    if !plan.first().seat {
        return Ok(());
    }
    let rooms = plan.needs().into_iter().filter(|(resource, ..)| matches!(resource, Resource::Room(_)));
    let obstacle = first_taken(availability, &surroundings(availability, plan, own), rooms);
    obstacle.map_or(Ok(()), |obstacle| {
        Err(Refusal::SlotTaken { obstacles: Vec::from_iter(availability.rule_set.are_for_staff().then_some(obstacle)) })
    })
}

/// The refusal for a time at which none of `plans` is free. Only staff are told which bookings are in the way, because
/// a booking's id is a key to it.
pub(crate) fn explain_taken(availability: Availability, plans: &[Plan], own: Option<&BookingId>) -> Refusal {
    if !plans.is_empty() && plans.iter().all(|plan| is_full(availability, plan, own)) {
        return Refusal::ClassFull;
    }
    if !plans.is_empty() && plans.iter().all(|plan| is_crowded(availability, plan, own)) {
        return Refusal::DayCrowded;
    }
    let explained = plans.iter().filter(|_| availability.rule_set.are_for_staff());
    let mut obstacles: Vec<Obstacle> = explained.filter_map(|plan| first_obstacle(availability, plan, own)).collect();
    obstacles.sort_by_cached_key(Obstacle::to_string);
    obstacles.dedup();
    Refusal::SlotTaken { obstacles }
}

fn surroundings<'s>(availability: Availability<'s>, plan: &Plan, own: Option<&'s BookingId>) -> Surroundings<'s> {
    Surroundings::of(availability, availability.business.zone.date(plan.start()), own)
}

fn is_full(availability: Availability, plan: &Plan, own: Option<&BookingId>) -> bool {
    let seat = plan.first();
    let class = availability.business.service_by_id(&seat.service_id).and_then(|service| service.class.as_ref());
    class
        .zip(seat.session())
        .is_some_and(|(class, session)| surroundings(availability, plan, own).seats_taken(&session) >= class.seats)
}

fn is_crowded(availability: Availability, plan: &Plan, own: Option<&BookingId>) -> bool {
    plan.needs()
        .iter()
        .any(|(resource, during, _)| during.days().iter().any(|day| availability.diary.is_crowded(day, resource, own)))
}

/// The first staff member or room that `plan` needs and that is not free.
fn first_obstacle(availability: Availability, plan: &Plan, own: Option<&BookingId>) -> Option<Obstacle> {
    let taken = |around: &Surroundings| {
        let needs = plan.needs().into_iter();
        first_taken(
            availability,
            around,
            needs.map(|(what, during, session)| (what, during, session.map(|it| around.as_timetabled(&it)))),
        )
    };
    let around = surroundings(availability, plan, own);
    let minutes = availability.business.travel().num_minutes();
    let travel = |around: Surroundings| {
        let place = availability.business.place_of(plan).filter(|_| minutes > 0)?;
        let Obstacle::Staff { name, occupant } = taken(&around.seen_from(Some(&place.id)))? else { return None };
        Some(Obstacle::Travel { name, minutes, occupant })
    };
    taken(&around).or_else(|| travel(around))
}

/// The first of `needs` that is not free, and what is using it.
fn first_taken(
    availability: Availability,
    around: &Surroundings,
    mut needs: impl Iterator<Item = (Resource, Interval, Option<SessionKey>)>,
) -> Option<Obstacle> {
    let business = availability.business;
    let (resource, during, session) = needs
        .find(|(resource, during, session)| !around.occupancy(resource).full(*during, session.as_ref()).is_empty())?;
    let clock = |instant| hh_mm(minute_of(business.zone.wall(instant)));
    let occupancy = around.occupancy(&resource);
    let occupant = occupancy.others(during, session.as_ref()).next().map(|(busy, occupant)| {
        let booking_id = match occupant {
            HeldBy::Booking(id) => Some(id.to_string()),
            HeldBy::Session(_) => None,
        };
        Occupant { booking_id, start: clock(busy.start), end: clock(busy.end) }
    });
    Some(match &resource {
        Resource::Staff(id) => {
            let name = business.member_by_id(id).map_or(id.as_str(), |it| &it.name);
            Obstacle::Staff { name: name.into(), occupant }
        }
        Resource::Room(id) => {
            let room = business.rooms.iter().find(|room| room.id == *id);
            Obstacle::Room { name: room.map_or(id.as_str(), |room| &room.name).into(), occupant }
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::Salon;
    use crate::scheduling::availability::RuleSet;

    #[test]
    fn only_staff_are_told_which_booking_is_in_the_way() {
        let mut salon = Salon::usual();
        let id = salon.book("facial by ana", "10:00").id;
        let table = [
            (RuleSet::Customer, "cut by ana", vec![]),
            (RuleSet::Owner, "cut by ana", vec![]),
            (RuleSet::Staff, "cut by ana", vec![format!("Ana is busy with {id} from 10:00 to 11:00.")]),
            (RuleSet::Staff, "facial by bia", vec![format!("Room is in use for {id} from 10:00 to 11:00.")]),
        ];
        for (rule_set, wanted, expected) in table {
            salon.rule_set = rule_set;
            let Err(Refusal::SlotTaken { obstacles }) = salon.plan(&salon.query(wanted), "10:30") else {
                panic!("{wanted}")
            };
            assert_eq!(obstacles.iter().map(Obstacle::to_string).collect::<Vec<_>>(), expected, "{rule_set:?}");
        }
    }
}
