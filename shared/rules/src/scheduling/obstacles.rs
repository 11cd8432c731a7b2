//! What stands against a plan: whatever has its time, and the rules that only staff may set aside.

use crate::base::id::BookingId;
use crate::base::refusal::{Obstacle, Occupant, Refusal};
use crate::base::time::{Interval, hh_mm, minute_of};
use crate::booking::diary::{BusyBy, Resource};
use crate::booking::plan::Plan;
use crate::business::class::SessionKey;
use crate::scheduling::availability::{Availability, check_open};
use crate::scheduling::occupancy::{Surroundings, User};

impl Availability<'_> {
    /// Refuses `plan` unless its people, rooms and seat are free. The booking `own` is not in its own way.
    pub(crate) fn check_free(&self, plan: &Plan, own: &BookingId) -> Result<(), Refusal> {
        if self.is_full(plan, Some(own)) || self.obstacle(plan, Some(own)).is_some() {
            return Err(self.taken(std::slice::from_ref(plan), Some(own)));
        }
        Ok(())
    }

    /// The same, however many seats are taken.
    pub(crate) fn check_clear(&self, plan: &Plan, own: Option<&BookingId>) -> Result<(), Refusal> {
        self.obstacle(plan, own).map_or(Ok(()), |obstacle| Err(Refusal::SlotTaken { obstacles: vec![obstacle] }))
    }

    /// Refuses a new seat with someone other than the timetable's teacher, unless there are rooms for two classes at once.
    pub(crate) fn check_rooms_for_own_session(&self, plan: &Plan, own: Option<&BookingId>) -> Result<(), Refusal> {
        if !plan.first().seat {
            return Ok(());
        }
        let rooms = plan.needs().into_iter().filter(|(resource, ..)| matches!(resource, Resource::Room(_)));
        let obstacle = self.first_taken(&self.around(plan, own), rooms);
        obstacle.map_or(Ok(()), |obstacle| {
            Err(Refusal::SlotTaken { obstacles: Vec::from_iter(self.terms.are_for_staff().then_some(obstacle)) })
        })
    }

    /// Why none of `plans` can be had.
    pub(crate) fn taken(&self, plans: &[Plan], own: Option<&BookingId>) -> Refusal {
        if !plans.is_empty() && plans.iter().all(|plan| self.is_full(plan, own)) {
            return Refusal::ClassFull;
        }
        if !plans.is_empty() && plans.iter().all(|plan| self.is_crowded(plan, own)) {
            return Refusal::DayCrowded;
        }
        let told = plans.iter().filter(|_| self.terms.are_for_staff());
        let mut obstacles: Vec<Obstacle> = told.filter_map(|plan| self.obstacle(plan, own)).collect();
        obstacles.sort_by_cached_key(Obstacle::to_string);
        obstacles.dedup();
        Refusal::SlotTaken { obstacles }
    }

    /// The rules that `plan` breaks and that staff are free of, in the order of refusals.
    pub(crate) fn warnings(&self, plan: &Plan) -> Vec<Refusal> {
        let (business, date) = (self.business, self.business.zone.date(plan.start()));
        let openings = business.openings(date);
        let mut warnings =
            Vec::from_iter((date < business.zone.date(self.now)).then_some(Refusal::EarlierDay { date }));
        warnings.extend(check_open(&openings, date, plan.during()).err());
        warnings.extend(self.against_the_timetable(plan));
        for segment in plan.segments() {
            let Some(staff) = business.member_by_id(&segment.staff_id) else { continue };
            let is_blocked = self.diary.is_blocked(business, &staff.id, segment.during);
            let away =
                self.diary.away(&staff.id, segment.during).next().map(|_| Refusal::Away { staff: staff.name.clone() });
            let blocked = is_blocked.then(|| Refusal::Blocked { staff: staff.name.clone() }).or(away);
            let off = blocked.or_else(|| business.rota(staff, date, &openings).check_at_work(segment.during).err());
            warnings.extend(off.filter(|off| !warnings.contains(off)));
        }
        warnings
    }

    /// What is wrong with a seat in a session that someone else teaches, or that staff have called off.
    fn against_the_timetable(&self, plan: &Plan) -> Option<Refusal> {
        let session = plan.first().session()?;
        let mut sessions = self.diary.timetable(self.business, self.business.zone.date(plan.start()));
        sessions.retain(|it| it.key().class_and_start() == session.class_and_start());
        if let Some(first) = sessions.first() {
            let is_anothers = sessions.iter().all(|it| it.key() != session);
            return is_anothers.then(|| Refusal::OtherTeacher { teacher: first.teacher.name.clone() });
        }
        let is_called_off = self.diary.of_staff(plan.during()).any(|busy| {
            matches!(busy.by, BusyBy::Class(_))
                && busy.session.as_ref().is_some_and(|it| it.class_and_start() == session.class_and_start())
        });
        is_called_off.then_some(Refusal::NoSession)
    }

    fn around<'s>(&'s self, plan: &Plan, own: Option<&'s BookingId>) -> Surroundings<'s> {
        Surroundings::of(*self, self.business.zone.date(plan.start()), own)
    }

    fn is_full(&self, plan: &Plan, own: Option<&BookingId>) -> bool {
        let seat = plan.first();
        let class = self.business.service_by_id(&seat.service_id).and_then(|service| service.class.as_ref());
        class
            .zip(seat.session())
            .is_some_and(|(class, session)| self.around(plan, own).seats_taken(&session) >= class.seats)
    }

    fn is_crowded(&self, plan: &Plan, own: Option<&BookingId>) -> bool {
        plan.needs()
            .iter()
            .any(|(resource, during, _)| during.days().iter().any(|day| self.diary.is_crowded(day, resource, own)))
    }

    /// The first person or room that `plan` needs and cannot have.
    fn obstacle(&self, plan: &Plan, own: Option<&BookingId>) -> Option<Obstacle> {
        let around = self.around(plan, own);
        let needs = plan.needs().into_iter();
        self.first_taken(
            &around,
            needs.map(|(what, during, session)| (what, during, session.map(|it| around.as_timetabled(&it)))),
        )
    }

    /// The first of `needs` that cannot be had.
    fn first_taken(
        &self,
        around: &Surroundings,
        mut needs: impl Iterator<Item = (Resource, Interval, Option<SessionKey>)>,
    ) -> Option<Obstacle> {
        let business = self.business;
        let (resource, during, session) = needs.find(|(resource, during, session)| {
            !around.occupancy(resource).full(*during, session.as_ref()).is_empty()
        })?;
        let clock = |instant| hh_mm(minute_of(business.zone.wall(instant)));
        let occupancy = around.occupancy(&resource);
        let occupant = occupancy.others(during, session.as_ref()).next().map(|(busy, user)| {
            let booking_id = match user {
                User::Booking(id) => Some(id.to_string()),
                User::Session(_) => None,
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
}
