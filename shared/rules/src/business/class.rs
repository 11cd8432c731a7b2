//! The sessions of a class: one teacher, at one time, on one date.

use chrono::{NaiveDate, NaiveDateTime};
use serde::{Deserialize, Serialize};

use crate::base::id::{PlaceId, ServiceId, StaffId};
use crate::base::time::{Instant, Interval};
use crate::business::hours::Weekday;
use crate::business::rota::Rota;
use crate::business::{Business, Place, Service, Staff, WeeklyClass};

/// Identifies a [`ClassSession`] as `CLASS#TEACHER#START`. Seats with the same key share the teacher and the room.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct SessionKey(String);

impl SessionKey {
    pub fn new(service: &ServiceId, teacher: &StaffId, start: Instant) -> Self {
        Self(format!("{service}#{teacher}#{}", start.timestamp()))
    }

    pub fn bytes(&self) -> usize {
        self.0.len()
    }

    /// The key without its teacher, `CLASS#START`, which stays the same when someone covers the session.
    pub fn class_and_start(&self) -> String {
        self.0.split('#').step_by(2).collect::<Vec<_>>().join("#")
    }

    /// The session's class and teacher. Returns `None` if either has left the business file, or the teacher no longer
    /// offers the class.
    pub fn parts<'a>(&self, business: &'a Business) -> Option<(&'a Service, &'a Staff)> {
        let mut ids = self.0.split('#');
        let class = ids.next()?;
        let teacher = ids.next()?;
        let class = business.services.iter().find(|it| it.id.as_str() == class && it.class.is_some())?;
        Some((class, business.offering(class).find(|it| it.id.as_str() == teacher)?))
    }
}

/// One session of a class, on one date.
#[derive(Clone, Debug)]
pub struct ClassSession<'a> {
    pub service: &'a Service,
    pub teacher: &'a Staff,
    pub wall: NaiveDateTime,
    pub during: Interval,
    pub place: Option<&'a Place>,
    /// Whether the business is open and the teacher is working. Blocks are not considered: `Diary::sessions` adds
    /// those.
    pub(crate) takes_place: bool,
    /// Whether staff put the session on although the business is closed or the teacher is off.
    pub(crate) is_despite_hours: bool,
}

impl<'a> ClassSession<'a> {
    /// With no `place`, the session is where its room is, or else where the teacher then works.
    pub(crate) fn new(
        business: &'a Business,
        service: &'a Service,
        teacher: &'a Staff,
        start: Instant,
        place: Option<&PlaceId>,
    ) -> Self {
        let wall = business.zone.wall(start);
        let during = Interval::lasting(start, teacher.length_and_price(service).0);
        let place = place.and_then(|id| business.place_by_id(id)).or(business.place_for(service));
        let place = place.or_else(|| business.place_of_work(teacher, during));
        let openings = business.openings_at(place, wall.date());
        let takes_place = openings.iter().any(|opening| opening.during.covers(during))
            && Rota::new(business, teacher, place, wall.date(), &openings).covers(during);
        Self { service, teacher, wall, during, place, takes_place, is_despite_hours: false }
    }

    pub fn place_id(&self) -> Option<&'a PlaceId> {
        self.place.map(|place| &place.id)
    }

    /// The sessions that the business file puts on `date`. `Diary::timetable` adds what staff have rearranged since.
    pub(crate) fn timetabled(business: &'a Business, date: NaiveDate) -> Vec<Self> {
        let classes = business.services.iter().filter_map(|service| Some((service, service.class.as_ref()?)));
        let weekly = classes.flat_map(|(service, class)| class.sessions.iter().map(move |weekly| (service, weekly)));
        let on_date = |(service, weekly): (_, &WeeklyClass)| {
            Some(Self::new(
                business,
                service,
                business.member_by_id(&weekly.staff)?,
                business.zone.instant(weekly.on(date))?,
                weekly.place.as_ref(),
            ))
        };
        weekly.filter(|(_, weekly)| weekly.day == Weekday::of(date)).filter_map(on_date).collect()
    }

    pub fn key(&self) -> SessionKey {
        SessionKey::new(&self.service.id, &self.teacher.id, self.during.start)
    }

    pub(crate) fn despite_hours(self) -> Self {
        Self { takes_place: true, is_despite_hours: true, ..self }
    }

    pub fn with_cleanup(&self) -> Interval {
        Interval { end: self.during.end + self.service.cleanup, ..self.during }
    }
}
