//! The loaded part of the diary: who and what is busy when.

use std::collections::{BTreeMap, BTreeSet};

use chrono::{NaiveDate, TimeDelta};

use crate::base::id::{BlockId, BookingId, StaffId};
use crate::base::limits::MAX_HOLDS;
use crate::base::time::{Dates, Interval};
use crate::booking::block::WideBlocks;
use crate::booking::hold::{Arranged, Busy, BusyBy, Resource, ResourceUse};
use crate::business::Business;
use crate::business::class::ClassSession;

/// The holds on each resource, for the UTC days that have been loaded.
///
/// A hold is stored in every day that it touches, so neither midnight nor a change of time zone can hide it.
#[derive(Clone, Debug, Default)]
pub struct Diary {
    days: BTreeMap<NaiveDate, BTreeMap<Resource, Vec<Busy>>>,
    pub wide: WideBlocks,
    /// The times at which each staff member's own calendar is busy.
    pub away: BTreeMap<StaffId, Vec<Interval>>,
}

impl Diary {
    /// Whether `day` has been loaded. Scheduling treats a day that has not as full.
    pub fn knows(&self, day: NaiveDate) -> bool {
        self.days.contains_key(&day)
    }

    /// Records everything that `day` holds, as it was read from the store.
    pub fn learn(&mut self, day: NaiveDate, holds: BTreeMap<Resource, Vec<Busy>>) {
        self.days.insert(day, holds);
    }

    pub fn on(&self, day: NaiveDate, resource: &Resource) -> &[Busy] {
        self.days.get(&day).and_then(|day| day.get(resource)).map_or(&[], Vec::as_slice)
    }

    /// The holds on `resource` that overlap `during`. A hold that spans several days is returned once.
    pub fn during(&self, resource: &Resource, during: Interval) -> Vec<&Busy> {
        let days = during.days();
        let first_seen_on = |day: NaiveDate| {
            let holds = self.on(day, resource).iter();
            holds.filter(move |busy| {
                busy.during.overlaps(during) && day == days.first.max(busy.during.start.date_naive())
            })
        };
        days.iter().flat_map(first_seen_on).collect()
    }

    /// Whether `resource` has reached [`MAX_HOLDS`] on `day`, not counting the holds of the booking `own`.
    pub fn is_crowded(&self, day: NaiveDate, resource: &Resource, own: Option<&BookingId>) -> bool {
        self.on(day, resource).iter().filter(|busy| !busy.is_by(own)).map(Busy::weight).sum::<usize>() >= MAX_HOLDS
    }

    /// The holds that overlap `during` on all staff, including those who have left.
    pub fn of_staff(&self, during: Interval) -> impl Iterator<Item = &Busy> {
        let resources = during.days().iter().filter_map(|day| self.days.get(&day)).flat_map(BTreeMap::keys);
        let staff: BTreeSet<&Resource> = resources.filter(|it| matches!(it, Resource::Staff(_))).collect();
        staff.into_iter().flat_map(move |staff| self.during(staff, during))
    }

    /// The blocks on `staff` that overlap `during`, each with the time that it takes.
    pub fn blocks(&self, business: &Business, staff: &StaffId, during: Interval) -> Vec<(&BlockId, Interval)> {
        let holds = self.during(&Resource::Staff(staff.clone()), during).into_iter();
        let own =
            holds.filter_map(|busy| if let BusyBy::Block(id) = &busy.by { Some((id, busy.during)) } else { None });
        let wide = self.wide.blocks.iter().filter(|block| block.is_for(staff));
        own.chain(wide.flat_map(|block| block.times(business, during).into_iter().map(|time| (&block.id, time))))
            .collect()
    }

    /// The reason for a block that [`Self::blocks`] returned with this `time`.
    pub fn reason_for(&self, block: &BlockId, staff: &StaffId, time: Interval) -> Option<&String> {
        if let Some(wide) = self.wide.get(block) {
            return wide.reason.as_ref();
        }
        let mut holds = self.during(&Resource::Staff(staff.clone()), time).into_iter();
        holds.find(|busy| matches!(&busy.by, BusyBy::Block(id) if id == block))?.reason.as_ref()
    }

    pub fn is_blocked(&self, business: &Business, staff: &StaffId, during: Interval) -> bool {
        !self.blocks(business, staff, during).is_empty()
    }

    pub fn away(&self, staff: &StaffId, during: Interval) -> impl Iterator<Item = Interval> {
        self.away.get(staff).into_iter().flatten().copied().filter(move |time| time.overlaps(during))
    }

    /// The class sessions on `date`: the business file's timetable, with staff's rearrangements applied.
    pub fn timetable<'a>(&self, business: &'a Business, date: NaiveDate) -> Vec<ClassSession<'a>> {
        let mut sessions = ClassSession::timetabled(business, date);
        if business.services.iter().all(|service| service.class.is_none()) {
            return sessions;
        }
        let span = business.zone.span(Dates::single(date));
        let mut marks = BTreeMap::new();
        let days = span.days().widened(0, 1);
        for busy in self.days.range(days.first..=days.last).flat_map(|(_, day)| day.values()).flatten() {
            if let (BusyBy::Class(mark), Some(key), true) = (&busy.by, &busy.session, span.holds(busy.during.start)) {
                // A session's state is copied into several day items. A read during a transaction may see them
                // disagree, so take the most restrictive.
                let (known, _) = marks.entry(key).or_insert((*mark, busy));
                *known = *mark.min(known);
            }
        }
        sessions.retain(|session| marks.keys().all(|key| key.class_and_start() != session.key().class_and_start()));
        for (key, (mark, Busy { during, place, .. })) in
            marks.into_iter().filter(|(_, (mark, _))| *mark != Arranged::Off)
        {
            let session = key
                .parts(business)
                .map(|(class, teacher)| ClassSession::new(business, class, teacher, during.start, place.as_ref()));
            sessions.extend(session.map(|it| if mark == Arranged::DespiteHours { it.despite_hours() } else { it }));
        }
        sessions
    }

    /// The sessions of the [timetable](Self::timetable) that take place: the business is open, and the teacher is
    /// neither off nor blocked.
    pub fn sessions<'a>(&self, business: &'a Business, date: NaiveDate) -> Vec<ClassSession<'a>> {
        let mut sessions = self.timetable(business, date);
        sessions.retain(|it| it.takes_place && !self.is_blocked(business, &it.teacher.id, it.during));
        sessions
    }

    /// The total length of the bookings' holds on `resource` that overlap `span`.
    pub fn booked_time(&self, resource: &Resource, span: Interval) -> TimeDelta {
        let holds = self.during(resource, span).into_iter();
        holds.filter(|busy| matches!(busy.by, BusyBy::Booking(_))).map(|busy| busy.during.length()).sum()
    }

    /// Adds a hold to each loaded day that it touches.
    pub fn add(&mut self, used: &ResourceUse) {
        self.edit(used.busy.during.days(), &used.resource, |holds| holds.push(used.busy.clone()));
    }

    pub fn remove(&mut self, used: &ResourceUse) {
        self.edit(used.busy.during.days(), &used.resource, |holds| holds.retain(|busy| *busy != used.busy));
    }

    fn edit(&mut self, days: Dates, resource: &Resource, edit: impl Fn(&mut Vec<Busy>)) {
        for (_, day) in self.days.range_mut(days.first..=days.last) {
            edit(day.entry(resource.clone()).or_default());
        }
    }
}
