//! Checks that every session of every class can take place, in some week of its teacher's rota at least.

use chrono::{Days, NaiveDate};

use crate::base::id::PlaceId;
use crate::base::mistake::Mistake;
use crate::base::time::{DAY, hh_mm};
use crate::business::hours::{Week, Weekday};
use crate::business::{Business, Place, Room, Service, Staff, WeeklyClass};

const WEEK: u32 = 7 * DAY;
/// The weeks after which rotas of any lengths up to eight have all come round.
const CYCLE: u64 = 840;

/// One line of a class's timetable. `from` is in minutes after Monday's midnight.
struct TimetableEntry<'a> {
    path: String,
    service: &'a Service,
    session: &'a WeeklyClass,
    teacher: Option<&'a Staff>,
    from: u32,
    /// The session's length in minutes, clean-up included.
    length: u32,
}

impl TimetableEntry<'_> {
    fn holds(&self, minute: u32) -> bool {
        (minute + WEEK - self.from) % WEEK < self.length
    }

    /// Whether the teacher's rota has the session in that week, counted from a fixed Monday. Teachers who take turns
    /// can share a room.
    fn meets_in(&self, week: u64) -> bool {
        let monday = NaiveDate::default().week(chrono::Weekday::Mon).first_day();
        let date = monday + Days::new(7 * week + self.session.day as u64);
        let WeeklyClass { day, time, place, .. } = self.session;
        let own = self
            .teacher
            .and_then(|teacher| Some((teacher.hours.as_ref()?.at(date)?, teacher.length_and_price(self.service).0)));
        own.is_none_or(|(week, length)| covers(week, *day, time.0, length.num_minutes() as u32, place.as_ref()))
    }

    fn mistake(&self, why: &str) -> Mistake {
        let day = self.session.day.name();
        let time = hh_mm(self.session.time.0);
        Mistake::at(&self.path, format!("{} on {day} at {time} {why}", self.service.name))
    }
}

fn covers(week: &Week, day: Weekday, from: u32, length: u32, place: Option<&PlaceId>) -> bool {
    let yesterday = Weekday::ALL[(day as usize + 6) % 7];
    let within = |day, from: u32| week.get(&day).is_some_and(|hours| hours.covers(from, from + length, place));
    within(day, from) || within(yesterday, from + DAY)
}

pub fn check(business: &Business) -> Result<(), Mistake> {
    let mut all = vec![];
    for (s, service) in business.services.iter().enumerate() {
        for (n, session) in service.class.iter().flat_map(|class| class.sessions.iter().enumerate()) {
            let path = format!("services.{s}.sessions.{n}");
            let from = session.day as u32 * DAY + session.time.0;
            let mut entry = TimetableEntry { path, service, session, teacher: None, from, length: 0 };
            let teacher = business.offering(service).find(|staff| staff.id == session.staff);
            let teacher = teacher.ok_or_else(|| {
                entry.mistake(&format!("is by \"{}\", who is not staff with that service", session.staff))
            })?;
            let length = teacher.length_and_price(service).0.num_minutes() as u32;
            let fixed = session.place.as_ref().or(business.place_for(service).map(|place| &place.id));
            let can_meet_at = |place: Option<&Place>| {
                let id = place.map(|place| &place.id);
                let has_it = |week: &Week| covers(week, session.day, session.time.0, length, id);
                fixed.is_none_or(|fixed| Some(fixed) == id)
                    && has_it(business.weekly_hours(place))
                    && teacher.hours.as_ref().is_none_or(|own| own.weeks.iter().any(has_it))
            };
            if !business.each_place().any(can_meet_at) {
                let there = fixed.map(|id| format!(" at \"{id}\"")).unwrap_or_default();
                return Err(
                    entry.mistake(&format!("lies outside the hours of the business or of {}{there}", teacher.name))
                );
            }
            entry.teacher = Some(teacher);
            entry.length = length + service.cleanup.num_minutes() as u32;
            all.push(entry);
        }
    }
    // Any overlap shows at the start of one of the sessions in it.
    for entry in all.iter().rev() {
        let at_once = || all.iter().filter(|other| other.holds(entry.from));
        if at_once().filter(|other| other.session.staff == entry.session.staff).count() > 1 {
            return Err(entry.mistake(&format!("overlaps another session by \"{}\"", entry.session.staff)));
        }
        let mut needed = business.rooms.iter().filter(|room| entry.service.needs.contains(&room.id));
        let is_short = |room: &&Room| {
            let users: Vec<_> = at_once().filter(|it| it.service.needs.contains(&room.id)).collect();
            let is_short_in = |week| users.iter().filter(|it| it.meets_in(week)).count() > room.count as usize;
            users.len() > room.count as usize && (0..CYCLE).any(is_short_in)
        };
        if let Some(room) = needed.find(is_short) {
            return Err(entry.mistake(&format!("needs \"{}\", which other sessions are using", room.id)));
        }
    }
    Ok(())
}
