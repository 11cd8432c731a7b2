//! Checks that every session of every class can take place in an ordinary week.

use crate::base::mistake::Mistake;
use crate::base::time::{DAY, hh_mm};
use crate::business::class::WeeklyClass;
use crate::business::hours::{Week, Weekday};
use crate::business::{Business, Service};

const WEEK: u32 = 7 * DAY;

/// A session, in minutes after Monday's midnight.
struct Booked<'a> {
    path: String,
    service: &'a Service,
    session: &'a WeeklyClass,
    from: u32,
    /// With clean-up.
    length: u32,
}

impl Booked<'_> {
    fn holds(&self, minute: u32) -> bool {
        (minute + WEEK - self.from) % WEEK < self.length
    }

    fn mistake(&self, why: &str) -> Mistake {
        let (day, time) = (self.session.day.name(), hh_mm(self.session.time.0));
        Mistake::at(&self.path, format!("{} on {day} at {time} {why}", self.service.name))
    }
}

fn covers(week: &Week, day: Weekday, from: u32, length: u32) -> bool {
    let yesterday = Weekday::ALL[(day as usize + 6) % 7];
    let within = |day, from: u32| week.get(&day).is_some_and(|hours| hours.covers(from, from + length));
    within(day, from) || within(yesterday, from + DAY)
}

pub fn check(business: &Business) -> Result<(), Mistake> {
    let mut all = vec![];
    for (s, service) in business.services.iter().enumerate() {
        for (n, session) in service.class.iter().flat_map(|class| class.sessions.iter().enumerate()) {
            let (path, from) = (format!("services.{s}.sessions.{n}"), session.day as u32 * DAY + session.time.0);
            let mut booked = Booked { path, service, session, from, length: 0 };
            let teacher = business.offering(service).find(|staff| staff.id == session.staff);
            let teacher = teacher.ok_or_else(|| {
                booked.mistake(&format!("is by \"{}\", who is not staff with that service", session.staff))
            })?;
            let length = teacher.terms(service).0.num_minutes() as u32;
            if ![&business.hours]
                .into_iter()
                .chain(&teacher.hours)
                .all(|week| covers(week, session.day, session.time.0, length))
            {
                return Err(booked.mistake(&format!("lies outside the hours of the business or of {}", teacher.name)));
            }
            booked.length = length + service.cleanup.num_minutes() as u32;
            all.push(booked);
        }
    }
    // Any overlap shows at the start of one of the sessions in it.
    for booked in all.iter().rev() {
        let at_once = || all.iter().filter(|other| other.holds(booked.from));
        if at_once().filter(|other| other.session.staff == booked.session.staff).count() > 1 {
            return Err(booked.mistake(&format!("overlaps another session by \"{}\"", booked.session.staff)));
        }
        let mut needed = business.rooms.iter().filter(|room| booked.service.needs.contains(&room.id));
        if let Some(room) =
            needed.find(|room| at_once().filter(|it| it.service.needs.contains(&room.id)).count() > room.count as usize)
        {
            return Err(booked.mistake(&format!("needs \"{}\", which other sessions are using", room.id)));
        }
    }
    Ok(())
}
