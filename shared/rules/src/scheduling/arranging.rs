//! Giving one session of a class another teacher, calling it off, or putting on an extra one.

use crate::base::id::{BookingId, StaffId};
use crate::base::refusal::{BadInput, Obstacle, Refusal};
use crate::base::time::{Instant, Interval, minutes};
use crate::booking::arrangement::Arrangement;
use crate::booking::hold::{Arranged, BusyBy};
use crate::business::class::{ClassSession, SessionKey};
use crate::business::{Place, Service, Staff};
use crate::scheduling::availability::Availability;
use crate::scheduling::query::{Leg, SlotQuery};
use crate::scheduling::{obstacles, warnings};

#[derive(Clone, Copy, Debug)]
pub enum SessionChange<'a> {
    Cover(&'a Staff),
    Cancel,
    /// With no place, it is where the teacher then works.
    Add(&'a Staff, Option<&'a Place>),
}

impl<'a> SessionChange<'a> {
    pub fn new_teacher(self) -> Option<&'a Staff> {
        if let Self::Cover(teacher) | Self::Add(teacher, _) = self { Some(teacher) } else { None }
    }
}

/// One class at one start time, whoever teaches it.
#[derive(Clone, Copy, Debug)]
pub struct Meeting<'a> {
    pub class: &'a Service,
    pub start: Instant,
}

impl Meeting<'_> {
    /// The same text as [`SessionKey::class_and_start`] gives for any session of this meeting.
    pub fn name(self) -> String {
        format!("{}#{}", self.class.id, self.start.timestamp())
    }
}

/// The bookings that hold a seat at `meeting`, each with the session that it is in.
pub fn seats<'a>(availability: Availability<'a>, meeting: Meeting) -> Vec<(&'a BookingId, &'a SessionKey)> {
    let holds = availability.diary.of_staff(Interval::lasting(meeting.start, minutes(1)));
    let seats = holds
        .filter_map(|busy| if let BusyBy::Booking(id) = &busy.by { Some((id, busy.session.as_ref()?)) } else { None });
    seats.filter(|(_, session)| session.class_and_start() == meeting.name()).collect()
}

/// Applies `change` to a meeting. Returns its new arrangement, and warnings for any rules that staff set aside by it.
/// Repeating a change that was already made changes nothing.
///
/// If several teachers have a session then, `whose` says which is meant. Fails if there is no such session, if it is
/// over, or if the new teacher or a room is not free.
pub fn arrange(
    availability: Availability,
    meeting: Meeting,
    old: Option<&Arrangement>,
    whose: Option<&StaffId>,
    change: SessionChange,
) -> Result<(Arrangement, Vec<Refusal>), Refusal> {
    let business = availability.business;
    let Meeting { class, start } = meeting;
    let mut sessions = availability.diary.timetable(business, business.zone.date(start));
    sessions.retain(|session| session.key().class_and_start() == meeting.name());
    if sessions.is_empty() && old.is_none() {
        // The session is not in the timetable, but staff may have made one by booking its seats.
        let teachers = seats(availability, meeting).into_iter().filter_map(|(_, key)| key.parts(business));
        sessions.extend(teachers.map(|(_, teacher)| ClassSession::new(business, class, teacher, start, None)));
        sessions.dedup_by_key(|session| session.key());
    }
    let blank = Arrangement {
        service: class.id.clone(),
        start,
        teachers: Default::default(),
        rooms: Default::default(),
        places: Default::default(),
    };
    let mut new = old.cloned().unwrap_or(blank);
    for session in &sessions {
        new.teachers.entry(session.teacher.id.clone()).or_insert((Arranged::On, session.with_cleanup().end));
        new.places.extend(session.place_id().map(|place| (session.teacher.id.clone(), place.clone())));
    }
    let is_meant = |it: &&ClassSession| whose.is_none_or(|whose| it.teacher.id == *whose);
    let place = match change {
        SessionChange::Add(_, place) => place,
        // A substitute goes to where the pupils are.
        _ => sessions.iter().find(is_meant).and_then(|session| session.place),
    };
    let coming =
        change.new_teacher().map(|teacher| ClassSession::new(business, class, teacher, start, place.map(|it| &it.id)));
    if sessions.iter().chain(&coming).map(|it| it.during.end).max().is_some_and(|end| end <= availability.now) {
        return Err(Refusal::InPast);
    }
    if !matches!(change, SessionChange::Add(..)) {
        let meant: Vec<_> = sessions.iter().filter(is_meant).collect();
        let was_done = old.is_some_and(|old| {
            whose.is_none_or(|it| old.teachers.contains_key(it))
                && change.new_teacher().is_none_or(|it| old.has_on(&it.id))
        });
        match meant[..] {
            [] if was_done => {}
            [] => return Err(Refusal::NoSuchSession { service: class.name.clone() }),
            [only] => _ = new.teachers.insert(only.teacher.id.clone(), (Arranged::Off, only.with_cleanup().end)),
            _ => {
                let choices = meant.iter().map(|it| it.teacher.name.clone()).collect();
                return Err(BadInput::SeveralTeachers { choices }.into());
            }
        }
    }
    let Some(coming) = coming else { return Ok((new, vec![])) };
    // A teacher cannot cover a session alongside their own: one session has too few seats for the pupils of both.
    if new.has_on(&coming.teacher.id) && sessions.iter().any(|it| !new.has_on(&it.teacher.id)) {
        return Err(Refusal::SlotTaken { obstacles: vec![Obstacle::OwnSession { name: coming.teacher.name.clone() }] });
    }
    let arranged = if coming.takes_place { Arranged::On } else { Arranged::DespiteHours };
    new.teachers.insert(coming.teacher.id.clone(), (arranged, coming.with_cleanup().end));
    if coming.place.is_none() && !business.places.is_empty() {
        return Err(BadInput::PlaceNeeded { choices: business.place_names() }.into());
    }
    new.places.extend(coming.place_id().map(|place| (coming.teacher.id.clone(), place.clone())));
    new.rooms = class.needs.iter().cloned().collect();
    let warnings = check_can_meet(availability, &coming, old, &new)?;
    Ok((new, warnings))
}

/// Refuses unless the teacher and the rooms are free once the `new` arrangement has replaced the `old`. Returns the
/// warnings for staff.
fn check_can_meet(
    availability: Availability,
    session: &ClassSession,
    old: Option<&Arrangement>,
    new: &Arrangement,
) -> Result<Vec<Refusal>, Refusal> {
    let ClassSession { service, teacher, wall, during, .. } = *session;
    let query = SlotQuery::of([Leg::new(availability.business, service, Some(teacher))].into_iter())?;
    let query = query.at_the_same_place(session.place_id()).at(availability.business, None)?;
    if availability.diary.is_blocked(availability.business, &teacher.id, during) {
        return Err(Refusal::Blocked { staff: teacher.name.clone() });
    }
    let plan = query.recorded(wall, availability.business)?;
    let mut diary = availability.diary.clone();
    for used in old.map(Arrangement::uses).unwrap_or_default() {
        diary.remove(&used);
    }
    for used in new.uses() {
        diary.add(&used);
    }
    let after = Availability { diary: &diary, ..availability };
    obstacles::check_clear(after, &plan, None).map(|()| warnings::for_plan(after, &plan))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::{MON, Salon, wall, yoga};

    /// Changes Monday's yoga at `time`, and records the arrangement in the diary.
    fn change(salon: &mut Salon, time: &str, change: impl Fn(&Staff) -> SessionChange) -> Result<(), &'static str> {
        let meeting = Meeting { class: salon.business.service("yoga").unwrap(), start: wall(time).and_utc() };
        let change = change(salon.business.member("bia").unwrap());
        let (arrangement, _) = arrange(salon.availability(), meeting, None, None, change).map_err(|it| it.code())?;
        for used in arrangement.uses() {
            salon.diary.add(&used);
        }
        Ok(())
    }

    #[test]
    fn covering_a_session_frees_the_first_teacher_and_sells_the_seconds_seats() {
        let mut salon = Salon::with(yoga());
        change(&mut salon, "10:00", |bia| SessionChange::Cover(bia)).unwrap();
        assert_eq!(salon.ask("yoga", "10:00"), "bia 10:00-11:00");
        assert_eq!(salon.ask("cut", "10:00"), "ana 10:00-11:00");
    }

    #[test]
    fn cancelling_a_session_frees_its_teacher_and_room() {
        let mut salon = Salon::with(yoga());
        change(&mut salon, "10:00", |_| SessionChange::Cancel).unwrap();
        assert_eq!(salon.list("yoga", MON), "");
        assert_eq!(salon.ask("facial by ana", "10:00"), "ana 10:00-11:00");
    }

    #[test]
    fn an_extra_session_needs_a_free_teacher_and_room() {
        for (time, expected, listed) in [
            ("09:00", Err("slot_taken"), "10:00"),
            ("10:30", Err("slot_taken"), "10:00"),
            ("11:00", Ok(()), "10:00 11:00"),
        ] {
            let mut salon = Salon::with(yoga());
            salon.book("cut by bia", "09:00");
            assert_eq!(change(&mut salon, time, |bia| SessionChange::Add(bia, None)), expected, "at {time}");
            assert_eq!(salon.list("yoga", MON), listed, "after adding {time}");
        }
    }
}
