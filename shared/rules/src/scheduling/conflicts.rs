//! Judging an existing booking by the business file, the blocks and the calendars as they are now.

use crate::base::id::BookingId;
use crate::base::refusal::{Obstacle, Refusal};
use crate::booking::Booking;
use crate::booking::conflict::Conflict;
use crate::booking::plan::{Plan, Segment};
use crate::business::Place;
use crate::business::class::ClassSession;
use crate::business::rota::Rota;
use crate::scheduling::availability::{Availability, check_open};
use crate::scheduling::obstacles;

/// The conflicts of `booking` that staff have neither chosen nor dismissed. Only an upcoming booking has any.
pub fn open(availability: Availability, booking: &Booking) -> Vec<Conflict> {
    let mut conflicts =
        if booking.is_upcoming(availability.now) { all(availability, &booking.id, &booking.plan) } else { vec![] };
    conflicts.retain(|conflict| !booking.accepted.iter().any(|accepted| accepted.covers(conflict)));
    conflicts
}

/// Every conflict that the booking `own` has under `plan`, each once.
pub(crate) fn all(availability: Availability, own: &BookingId, plan: &Plan) -> Vec<Conflict> {
    let zone = &availability.business.zone;
    let start = plan.start();
    let place = availability.business.listed_place_of(plan);
    let openings = availability.business.openings_at(place, zone.date(start));
    let during = plan.during();
    let inside: i64 = openings.iter().map(|it| it.during.within(during).length().num_minutes().max(0)).sum();
    let hours = check_open(&openings, zone.date(start), during).err().map(|refusal| match refusal {
        Refusal::Closed { .. } => Conflict::Closed,
        _ => Conflict::OutsideHours { minutes: during.length().num_minutes() - inside },
    });
    let clock = (zone.wall(start) != plan.promised).then_some(Conflict::ClockMoved);
    let is_gone = place.is_none() && availability.business.place_of(plan).is_some();
    let taken = match obstacles::check_free(availability, plan, own) {
        Err(Refusal::SlotTaken { obstacles }) if matches!(obstacles[..], [Obstacle::Travel { .. }]) => {
            Some(Conflict::NoTimeToTravel)
        }
        Err(Refusal::SlotTaken { .. } | Refusal::ClassFull) => Some(Conflict::Taken),
        _ => None,
    };
    let parts = plan.segments().flat_map(|segment| of_segment(availability, plan, segment));

    let mut conflicts = vec![];
    for conflict in
        clock.into_iter().chain(is_gone.then_some(Conflict::PlaceGone)).chain(hours).chain(parts).chain(taken)
    {
        if !conflicts.contains(&conflict) {
            conflicts.push(conflict);
        }
    }
    let is_its_own = |it: &ClassSession| it.is_despite_hours && plan.first().session() == Some(it.key());
    if plan.first().seat && availability.diary.timetable(availability.business, zone.date(start)).iter().any(is_its_own)
    {
        conflicts.retain(|it| {
            !matches!(
                it,
                Conflict::Closed
                    | Conflict::OutsideHours { .. }
                    | Conflict::TimeOff
                    | Conflict::OffShift
                    | Conflict::Elsewhere
            )
        });
    }
    conflicts
}

fn of_segment(availability: Availability, plan: &Plan, segment: &Segment) -> Vec<Conflict> {
    let business = availability.business;
    let date = availability.business.zone.date(plan.start());
    let Some(service) = business.service_by_id(&segment.service_id) else { return vec![Conflict::ServiceGone] };
    let place = business.listed_place_of(plan);
    let is_other = |other: Option<&Place>| other.zip(place).is_some_and(|(other, own)| other.id != own.id);
    let mut conflicts = Vec::from_iter(is_other(business.place_for(service)).then_some(Conflict::WrongPlace));
    if service.class.is_some() {
        let mut sessions = availability.diary.timetable(business, date);
        sessions.retain(|it| it.service.id == service.id && it.during.start == segment.during.start);
        if sessions.is_empty() {
            conflicts.push(Conflict::NoSession);
        } else if sessions.iter().all(|session| is_other(session.place)) {
            conflicts.push(Conflict::WrongPlace);
        } else if sessions.iter().all(|session| session.teacher.id != segment.staff_id) {
            conflicts.push(Conflict::OtherTeacher);
        }
    }
    if service.class.is_some() != segment.seat || service.needs.iter().any(|room| !segment.needs.contains(room)) {
        conflicts.push(Conflict::HoldsTooLittle);
    }
    let Some(staff) = business.member_by_id(&segment.staff_id) else {
        return [conflicts, vec![Conflict::StaffGone]].concat();
    };
    conflicts.extend((!staff.services.contains(&service.id)).then_some(Conflict::NotOffered));
    let rota = Rota::new(business, staff, place, date, &business.openings_at(place, date));
    conflicts.extend(rota.check_at_work(segment.during).err().map(|refusal| match refusal {
        Refusal::TimeOff { .. } => Conflict::TimeOff,
        Refusal::Elsewhere { .. } => Conflict::Elsewhere,
        _ => Conflict::OffShift,
    }));
    // Only the customer's time counts, since clean-up may run into a block.
    let blocks = availability.diary.blocks(business, &staff.id, segment.during);
    conflicts.extend(blocks.into_iter().map(|(id, _)| Conflict::Blocked(id.clone())));
    conflicts.extend(availability.diary.away(&staff.id, segment.during).next().map(|_| Conflict::Away));
    conflicts
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::fixture::{MON, Salon, wall, yoga};

    #[test]
    fn each_change_to_the_file_gives_its_own_conflict() {
        let table = [
            (json!({"services.0.price": 95, "services.0.minutes": 90, "staff.1.name": "Beatriz"}), None),
            (
                json!({"services.0.id": "style", "staff.0.services.0": "style", "staff.1.services.0": "style"}),
                Some(Conflict::ServiceGone),
            ),
            (json!({"staff.1.id": "cid"}), Some(Conflict::StaffGone)),
            (json!({"staff.1.services": ["facial"]}), Some(Conflict::NotOffered)),
            (json!({"time_zone": "Europe/Paris"}), Some(Conflict::ClockMoved)),
            (json!({"closed": [MON]}), Some(Conflict::Closed)),
            (json!({"hours.mon": ["09:00-10:40"]}), Some(Conflict::OutsideHours { minutes: 20 })),
            (json!({"staff.1.time_off": [MON]}), Some(Conflict::TimeOff)),
            (json!({"staff.1.hours": {"mon": ["11:00-13:00"]}}), Some(Conflict::OffShift)),
            (json!({"services.0.needs": ["room"]}), Some(Conflict::HoldsTooLittle)),
        ];
        for (settings, expected) in table {
            let mut salon = Salon::usual();
            let booking = salon.book("cut by bia", "10:00");
            salon.apply(settings.clone());
            assert_eq!(open(salon.availability(), &booking), Vec::from_iter(expected), "{settings}");
        }
    }

    #[test]
    fn a_new_class_conflicts_with_a_booking_that_has_its_room() {
        let mut salon = Salon::usual();
        let booking = salon.book("facial by bia", "10:00");
        salon.apply(yoga());
        assert_eq!(open(salon.availability(), &booking), [Conflict::Taken]);
    }

    #[test]
    fn a_seat_conflicts_with_a_change_to_its_session() {
        let table = [
            (json!({"services.4.sessions.0.staff": "bia"}), Conflict::OtherTeacher),
            (json!({"services.4.sessions.0.time": "12:00"}), Conflict::NoSession),
        ];
        for (settings, expected) in table {
            let mut salon = Salon::with(yoga());
            let booking = salon.book("yoga", "10:00");
            salon.apply(settings);
            assert_eq!(open(salon.availability(), &booking), [expected]);
        }
    }

    #[test]
    fn a_block_conflicts_with_the_service_but_not_with_its_clean_up() {
        let mut salon = Salon::with(json!({"services.0.cleanup_minutes": 30}));
        let booking = salon.book("cut by bia", "10:00");
        salon.block("bia", "11:00", "12:00");
        let overlapping = salon.block("bia", "10:45", "11:00");
        assert_eq!(open(salon.availability(), &booking), [Conflict::Blocked(overlapping)]);
    }

    #[test]
    fn what_staff_set_aside_is_no_conflict_unless_it_gets_worse() {
        let table = [
            ("09:00-13:00", None),
            ("09:00-13:15", None),
            ("09:00-12:45", Some(Conflict::OutsideHours { minutes: 45 })),
        ];
        for (hours, expected) in table {
            let mut salon = Salon::usual();
            let booking = salon.book("cut by bia", "12:30");
            salon.apply(json!({"hours.mon": [hours]}));
            assert_eq!(open(salon.availability(), &booking), Vec::from_iter(expected), "{hours}");
        }
    }

    #[test]
    fn a_booking_that_has_started_has_no_conflicts() {
        let mut salon = Salon::usual();
        let booking = salon.book("cut by bia", "10:00");
        salon.apply(json!({"closed": [MON]}));
        salon.now = wall("10:00").and_utc();
        assert_eq!(open(salon.availability(), &booking), []);
    }
}
