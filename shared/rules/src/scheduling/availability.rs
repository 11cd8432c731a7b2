//! The one rule for whether a time can be had. Listing, booking, moving, approving and importing all ask it.

use chrono::{NaiveDate, NaiveDateTime, TimeDelta};

use crate::base::limits::{MOST_CLEANUP_MINUTES, MOST_MINUTES};
use crate::base::refusal::Refusal;
use crate::base::time::{Dates, Instant, Interval, minutes};
use crate::booking::Booking;
use crate::booking::diary::Diary;
use crate::booking::plan::Plan;
use crate::business::class::ClassSession;
use crate::business::hours::Opening;
use crate::business::{Business, Staff};
use crate::scheduling::query::SlotQuery;
use crate::scheduling::search::Slot;
use crate::scheduling::staffing::{Crew, DeadEnds, Demands, Duty, Worker};

/// Of the people who could have had a time that is taken, this many are accounted for.
const MOST_EXPLAINED: usize = 5;

/// Which rules apply.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Terms {
    /// All of them.
    Customer,
    /// All of them, as staff apply them for a customer. Notice is judged from when the customer asked.
    OnBehalf { asked_at: Instant },
    /// All but notice.
    Owner,
    /// Free of notice, the past, the horizon, the grid, hours, time off and limits, but never of an overlap.
    Staff,
}

impl Terms {
    pub(crate) fn are_for_staff(self) -> bool {
        matches!(self, Self::OnBehalf { .. } | Self::Staff)
    }
}

#[derive(Clone, Copy)]
pub struct Availability<'a> {
    pub business: &'a Business,
    /// Must know [`days_needed`] for the dates asked about.
    pub diary: &'a Diary,
    pub now: Instant,
    pub terms: Terms,
}

/// The time that a booking which starts on one of `dates` can touch.
pub(crate) fn reach(business: &Business, dates: Dates) -> Interval {
    let span = business.zone.span(dates);
    Interval { end: span.end + minutes(MOST_MINUTES + MOST_CLEANUP_MINUTES), ..span }
}

/// The UTC days of that.
pub fn days_needed(business: &Business, dates: Dates) -> Dates {
    reach(business, dates).days()
}

impl Availability<'_> {
    /// The best way of doing `query` at `wall`. Fails with the first rule that is broken.
    pub(crate) fn plan(&self, query: &SlotQuery, wall: NaiveDateTime) -> Result<Plan, Refusal> {
        let mut day = Day::new(*self, query, wall.date());
        let (start, demands) = day.check(wall)?;
        day.crew.rank(*self, wall.date(), start, query.usual.as_ref());
        // Of those whom staff could give it to, someone whose shift holds all of it comes first.
        let on_shift = Some(Demands { duty: Duty::OnShift, ..demands }).filter(|_| self.terms == Terms::Staff);
        if let Some(plan) = on_shift.into_iter().chain([demands]).find_map(|it| day.plans(wall, start, it).next()) {
            return Ok(plan);
        }
        let busy: Vec<Plan> = day.plans(wall, start, Demands { free: false, ..demands }).take(MOST_EXPLAINED).collect();
        if busy.is_empty() && self.terms == Terms::Staff {
            return Err(Refusal::NoOneAtWork);
        }
        Err(self.taken(&busy, query.own.as_ref()))
    }

    /// Refuses a start that leaves the business less notice than it asks for.
    pub(crate) fn check_notice(&self, start: Instant) -> Result<(), Refusal> {
        let notice = minutes(self.business.rules.min_notice_minutes);
        let earliest = match self.terms {
            Terms::Customer => self.now + notice,
            Terms::OnBehalf { asked_at } => asked_at + notice,
            Terms::Owner | Terms::Staff => self.now,
        };
        if start < earliest {
            return Err(Refusal::TooSoon { earliest: self.business.zone.wall(earliest) });
        }
        Ok(())
    }

    /// Whether the business still offers `booking` as promised: its services, people, rooms and time.
    pub fn still_allows(&self, booking: &Booking) -> bool {
        let (wall, start) = (booking.plan.promised, booking.plan.start());
        let again = SlotQuery::moving(self.business, &booking.plan, None).ok();
        let Some(mut query) = again.and_then(|query| query.pinned_to(&booking.plan)) else { return false };
        query.own = Some(booking.id.clone());
        let day = Day::new(*self, &query, wall.date());
        // A booking from before its service needed a room, or became a class, does not hold what it now should.
        let mut pairs = query.legs().iter().zip(booking.plan.segments());
        let holds_enough = pairs.all(|(leg, it)| {
            leg.service.needs.iter().all(|room| it.needs.contains(room)) && leg.service.class.is_some() == it.seat
        });
        let demands =
            day.closing(start).map(|ends_by| Demands { duty: Duty::OnShiftEvenIfBlocked, free: true, ends_by });
        self.business.zone.wall(start) == wall
            && holds_enough
            && (query.class().is_none() || day.sessions.iter().any(|session| session.wall == wall))
            && demands.is_some_and(|demands| !day.leads(start, demands).is_empty())
    }
}

/// One query on one date, with the hours worked out once.
pub(crate) struct Day<'a> {
    given: Availability<'a>,
    query: &'a SlotQuery<'a>,
    date: NaiveDate,
    openings: Vec<Opening>,
    shortest: TimeDelta,
    /// For a class, its sessions that day by the teachers asked for.
    sessions: Vec<ClassSession<'a>>,
    crew: Crew<'a>,
}

impl<'a> Day<'a> {
    pub fn new(given: Availability<'a>, query: &'a SlotQuery<'a>, date: NaiveDate) -> Self {
        let openings = given.business.openings(date);
        let crew = Crew::new(given, query, date, &openings);
        let mut sessions = query.class().map(|_| given.business.sessions(date)).unwrap_or_default();
        sessions.retain(|session| {
            let is_wanted = |worker: &Worker| worker.staff.id == session.teacher.id;
            query.class().is_some_and(|class| class.id == session.service.id) && crew.workers.iter().any(is_wanted)
        });
        Self { given, query, date, openings, shortest: query.shortest(), sessions, crew }
    }

    /// Every rule but that staff and rooms are free, in the order of their refusals. Gives the instant of `wall`, and
    /// what is left to ask of the staff.
    fn check(&self, wall: NaiveDateTime) -> Result<(Instant, Demands), Refusal> {
        let Availability { business, now, terms, .. } = self.given;
        let start = business.zone.instant(wall).ok_or(Refusal::SkippedTime(wall))?;
        let mut demands = Demands { duty: Duty::AtWorkOrNamed, free: true, ends_by: Instant::MAX_UTC };

        if terms != Terms::Staff {
            check_horizon(business, now, self.date)?;
            if start < now {
                return Err(Refusal::InPast);
            }
            demands = Demands { duty: Duty::OnShift, free: true, ends_by: self.check_hours(wall, start)? };
            self.given.check_notice(start)?;
            if !self.is_staffed(start) {
                return Err(Refusal::StaffOff);
            }
        }
        if let Some(customer) = &self.query.customer {
            demands.ends_by = demands
                .ends_by
                .min(customer.free_until(Interval::lasting(start, self.shortest), terms != Terms::Customer)?);
            if terms != Terms::Staff {
                customer.check_limits(business, start, now)?;
            }
            customer.check_room()?;
        }
        Ok((start, demands))
    }

    /// `wall` as a free time, if it is one.
    pub fn slot(&self, wall: NaiveDateTime) -> Option<Slot> {
        let (start, demands) = self.check(wall).ok()?;
        let leads = self.leads(start, demands);
        let seats_left = leads.iter().map(|lead| self.crew.seats_left(lead, start)).sum();
        let staff: Vec<String> = leads.iter().map(|lead| lead.staff.name.clone()).collect();
        (!staff.is_empty()).then_some(Slot { wall, start, staff, seats_left })
    }

    /// A way of doing it for each person who can begin it, best first.
    fn plans(&self, wall: NaiveDateTime, start: Instant, demands: Demands) -> impl Iterator<Item = Plan> {
        self.leads(start, demands).into_iter().filter_map(move |lead| {
            let offers = self.crew.led_by(lead, start, demands, &mut DeadEnds::new())?;
            self.query.plan(wall, start, offers.into_iter()).ok()
        })
    }

    /// Those who can begin a visit at `start`. If any can do all of it, only they.
    fn leads(&self, start: Instant, demands: Demands) -> Vec<&Worker<'a>> {
        let may_begin = |it: &&Worker| self.may_lead(it.staff, start) && self.crew.may_begin(it, start, demands);
        let able: Vec<_> = self.crew.workers.iter().filter(may_begin).collect();
        let candidates = || able.iter().copied();
        let alone: Vec<_> = candidates().filter(|worker| self.crew.can_do_alone(worker, start, demands)).collect();
        if !alone.is_empty() || self.query.legs().len() == 1 {
            return alone;
        }
        let mut dead_ends = DeadEnds::new();
        candidates().filter(|worker| self.crew.led_by(worker, start, demands, &mut dead_ends).is_some()).collect()
    }

    /// Where the timetable has the class at `start`, only its teacher. A full class does not spill over to another.
    fn may_lead(&self, staff: &Staff, start: Instant) -> bool {
        let teachers = || self.sessions.iter().filter(|it| it.during.start == start).map(|it| &it.teacher.id);
        teachers().next().is_none() || teachers().any(|teacher| *teacher == staff.id)
    }

    /// Refuses a visit that does not fit inside one stretch, or starts off its grid. Gives the stretch's end.
    fn check_hours(&self, wall: NaiveDateTime, start: Instant) -> Result<Instant, Refusal> {
        let closing = check_open(&self.openings, self.date, Interval::lasting(start, self.shortest))?;
        let minutes = self.given.business.rules.slot_minutes;
        let is_on_grid = |opening: &Opening| (wall - opening.opens).num_minutes() % i64::from(minutes) == 0;
        match self.query.class() {
            Some(_) if !self.sessions.iter().any(|session| session.wall == wall) => Err(Refusal::NoSession),
            None if !self.fitting(start).any(is_on_grid) => Err(Refusal::OffGrid { minutes }),
            _ => Ok(closing),
        }
    }

    fn fitting(&self, start: Instant) -> impl Iterator<Item = &Opening> {
        let during = Interval::lasting(start, self.shortest);
        self.openings.iter().filter(move |opening| opening.during.covers(during))
    }

    fn closing(&self, start: Instant) -> Option<Instant> {
        check_open(&self.openings, self.date, Interval::lasting(start, self.shortest)).ok()
    }

    pub fn is_closed(&self) -> bool {
        is_closed(&self.openings, self.date)
    }

    /// Whether enough people are working then, busy or not.
    pub fn is_staffed(&self, start: Instant) -> bool {
        let Some(ends_by) = self.closing(start) else { return false };
        let (demands, mut dead_ends) = (Demands { duty: Duty::OnShift, free: false, ends_by }, DeadEnds::new());
        let mut candidates = self.crew.workers.iter().filter(|worker| self.may_lead(worker.staff, start));
        candidates.any(|worker| self.crew.led_by(worker, start, demands, &mut dead_ends).is_some())
    }

    /// The starts that the business's hours or a class's timetable allow, in order.
    pub fn starts(&self) -> Vec<(NaiveDateTime, Instant)> {
        let step = minutes(self.given.business.rules.slot_minutes);
        let grid = |opening: &Opening| {
            let closes = opening.closes;
            std::iter::successors(Some(opening.opens), move |wall| Some(*wall + step))
                .take_while(move |at| *at < closes)
        };
        let walls = self.openings.iter().flat_map(grid).chain(self.sessions.iter().map(|session| session.wall));
        let starts = walls.filter(|wall| wall.date() == self.date);
        let starts = starts.filter_map(|wall| Some((wall, self.given.business.zone.instant(wall)?)));
        let mut starts: Vec<_> = starts.filter(|(wall, start)| self.check_hours(*wall, *start).is_ok()).collect();
        starts.sort();
        starts.dedup();
        starts
    }
}

/// Refuses a date before today or after the last that can be booked.
pub fn check_horizon(business: &Business, now: Instant, date: NaiveDate) -> Result<(), Refusal> {
    let Dates { first, last } = business.horizon(now);
    match date {
        _ if date < first => Err(Refusal::InPast),
        _ if date > last => Err(Refusal::TooFar { last }),
        _ => Ok(()),
    }
}

/// Whether nothing opens on `date`. The night before may still run into it.
fn is_closed(openings: &[Opening], date: NaiveDate) -> bool {
    openings.iter().all(|opening| opening.opens.date() != date)
}

/// Refuses a visit that does not fit inside one of `date`'s `openings`. Gives that one's end.
pub(crate) fn check_open(openings: &[Opening], date: NaiveDate, during: Interval) -> Result<Instant, Refusal> {
    if is_closed(openings, date) && !openings.iter().any(|opening| opening.during.holds(during.start)) {
        return Err(Refusal::Closed(date));
    }
    let fitting = openings.iter().filter(|opening| opening.during.covers(during));
    fitting.map(|opening| opening.during.end).max().ok_or(Refusal::OutsideHours)
}
