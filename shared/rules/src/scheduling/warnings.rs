//! The rules that a plan breaks, but that staff may set aside. Staff are warned of them, and not refused.

use crate::base::refusal::Refusal;
use crate::booking::hold::BusyBy;
use crate::booking::plan::Plan;
use crate::business::rota::Rota;
use crate::scheduling::availability::{Availability, check_open};

/// The rules that `plan` breaks and that staff may set aside, in the order of refusals.
pub(crate) fn for_plan(availability: Availability, plan: &Plan) -> Vec<Refusal> {
    let business = availability.business;
    let date = availability.business.zone.date(plan.start());
    let place = business.listed_place_of(plan);
    let openings = business.openings_at(place, date);
    let mut warnings =
        Vec::from_iter((date < business.zone.date(availability.now)).then_some(Refusal::EarlierDay { date }));
    warnings.extend(check_open(&openings, date, plan.during()).err());
    warnings.extend(against_the_timetable(availability, plan));
    for segment in plan.segments() {
        let Some(staff) = business.member_by_id(&segment.staff_id) else { continue };
        let is_blocked = availability.diary.is_blocked(business, &staff.id, segment.during);
        let away = availability
            .diary
            .away(&staff.id, segment.during)
            .next()
            .map(|_| Refusal::Away { staff: staff.name.clone() });
        let blocked = is_blocked.then(|| Refusal::Blocked { staff: staff.name.clone() }).or(away);
        let off =
            blocked.or_else(|| Rota::new(business, staff, place, date, &openings).check_at_work(segment.during).err());
        warnings.extend(off.filter(|off| !warnings.contains(off)));
    }
    warnings
}

/// The warning for a seat in a session that someone else teaches, or that staff have called off.
fn against_the_timetable(availability: Availability, plan: &Plan) -> Option<Refusal> {
    let session = plan.first().session()?;
    let mut sessions =
        availability.diary.timetable(availability.business, availability.business.zone.date(plan.start()));
    sessions.retain(|it| it.key().class_and_start() == session.class_and_start());
    if let Some(first) = sessions.first() {
        let is_anothers = sessions.iter().all(|it| it.key() != session);
        return is_anothers.then(|| Refusal::OtherTeacher { teacher: first.teacher.name.clone() });
    }
    let is_called_off = availability.diary.of_staff(plan.during()).any(|busy| {
        matches!(busy.by, BusyBy::Class(_))
            && busy.session.as_ref().is_some_and(|it| it.class_and_start() == session.class_and_start())
    });
    is_called_off.then_some(Refusal::NoSession)
}
