//! Classes: services with seats, which meet at set times.

use chrono::{NaiveDate, NaiveDateTime, NaiveTime};
use serde::Deserialize;

use crate::business::{Business, Service, Staff};
use crate::diary::SessionKey;
use crate::hours::Weekday;
use crate::id::StaffId;
use crate::time::{DAY, Interval, minutes};
use crate::typed::Time;

#[derive(Debug)]
pub struct Class {
    pub seats: u32,
    pub sessions: Vec<Session>,
}

/// A line of the weekly timetable.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a session")]
pub struct Session {
    pub day: Weekday,
    pub time: StartTime,
    pub staff: StaffId,
}

/// In minutes after midnight.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct StartTime(pub u32);

impl TryFrom<String> for StartTime {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let minute = Time::parse(&text).ok().map(Time::minute).filter(|minute| *minute < DAY);
        minute.map(Self).ok_or_else(|| format!("{text:?} is not a time such as \"18:00\""))
    }
}

impl Session {
    pub fn on(&self, date: NaiveDate) -> NaiveDateTime {
        date.and_time(NaiveTime::MIN) + minutes(self.time.0)
    }
}

/// A session on one date.
#[derive(Clone, Debug)]
pub struct Meeting<'a> {
    pub service: &'a Service,
    pub teacher: &'a Staff,
    pub wall: NaiveDateTime,
    pub during: Interval,
    /// False if the business is closed or the teacher is off.
    pub takes_place: bool,
}

impl Meeting<'_> {
    pub fn key(&self) -> SessionKey {
        SessionKey::new(&self.service.id, &self.teacher.id, self.during.start)
    }

    pub fn with_cleanup(&self) -> Interval {
        Interval { end: self.during.end + self.service.cleanup, ..self.during }
    }
}

impl Business {
    /// What the timetable has on `date`.
    pub fn meetings(&self, date: NaiveDate) -> Vec<Meeting<'_>> {
        let classes = self.services.iter().filter_map(|service| Some((service, service.class.as_ref()?)));
        let sessions =
            classes.flat_map(|(service, class)| class.sessions.iter().map(move |session| (service, session)));
        let meetings =
            sessions.filter(|(_, session)| session.day == Weekday::of(date)).filter_map(|(service, session)| {
                let (teacher, wall) = (self.staff.iter().find(|staff| staff.id == session.staff)?, session.on(date));
                let during = Interval::lasting(self.zone.instant(wall)?, teacher.terms(service).0);
                let openings = self.openings(date);
                let takes_place = openings.iter().any(|opening| opening.during.covers(during))
                    && self.shifts(teacher, date, &openings).iter().any(|shift| shift.covers(during));
                Some(Meeting { service, teacher, wall, during, takes_place })
            });
        meetings.collect()
    }
}
