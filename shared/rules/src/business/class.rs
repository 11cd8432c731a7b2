//! Classes: services with seats, which meet at set times.

use chrono::{NaiveDate, NaiveDateTime, NaiveTime};
use serde::{Deserialize, Serialize};

use crate::base::id::{ServiceId, StaffId};
use crate::base::parse::Time;
use crate::base::time::{DAY, Instant, Interval, minutes};
use crate::business::hours::Weekday;
use crate::business::{Business, Service, Staff};

#[derive(Debug)]
pub struct Class {
    pub seats: u32,
    pub sessions: Vec<WeeklyClass>,
}

/// A line of the weekly timetable.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a session")]
pub struct WeeklyClass {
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

impl WeeklyClass {
    pub fn on(&self, date: NaiveDate) -> NaiveDateTime {
        date.and_time(NaiveTime::MIN) + minutes(self.time.0)
    }
}

/// Names a [`ClassSession`]. Its seats share the teacher and the room.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct SessionKey(String);

impl SessionKey {
    pub fn new(service: &ServiceId, teacher: &StaffId, start: Instant) -> Self {
        Self(format!("{service}#{teacher}#{}", start.timestamp()))
    }

    pub fn bytes(&self) -> usize {
        self.0.len()
    }

    /// The same whoever teaches it.
    pub fn class_and_start(&self) -> String {
        self.0.split('#').step_by(2).collect::<Vec<_>>().join("#")
    }
}

/// A session on one date.
#[derive(Clone, Debug)]
pub struct ClassSession<'a> {
    pub service: &'a Service,
    pub teacher: &'a Staff,
    pub wall: NaiveDateTime,
    pub during: Interval,
    /// False if the business is closed or the teacher is off. The diary knows of blocks too.
    pub(crate) takes_place: bool,
}

impl ClassSession<'_> {
    pub fn key(&self) -> SessionKey {
        SessionKey::new(&self.service.id, &self.teacher.id, self.during.start)
    }

    pub fn with_cleanup(&self) -> Interval {
        Interval { end: self.during.end + self.service.cleanup, ..self.during }
    }
}

impl Business {
    /// What the timetable has on `date`.
    pub fn sessions(&self, date: NaiveDate) -> Vec<ClassSession<'_>> {
        let openings = self.openings(date);
        let classes = self.services.iter().filter_map(|service| Some((service, service.class.as_ref()?)));
        let sessions =
            classes.flat_map(|(service, class)| class.sessions.iter().map(move |session| (service, session)));
        let sessions =
            sessions.filter(|(_, session)| session.day == Weekday::of(date)).filter_map(|(service, session)| {
                let (teacher, wall) = (self.member_by_id(&session.staff)?, session.on(date));
                let during = Interval::lasting(self.zone.instant(wall)?, teacher.terms(service).0);
                let takes_place = openings.iter().any(|opening| opening.during.covers(during))
                    && self.rota(teacher, date, &openings).covers(during);
                Some(ClassSession { service, teacher, wall, during, takes_place })
            });
        sessions.collect()
    }
}
