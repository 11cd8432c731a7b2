//! The one rule for whether a time can be had. Listing, booking, moving, approving and importing all ask it.

use chrono::{NaiveDate, NaiveDateTime, TimeDelta};

use crate::base::limits::{MAX_CLEANUP_MINUTES, MAX_MINUTES};
use crate::base::parse::DIARY_DATES;
use crate::base::refusal::Refusal;
use crate::base::time::{Dates, Instant, Interval, minutes};
use crate::booking::diary::Diary;
use crate::booking::plan::Plan;
use crate::business::class::ClassSession;
use crate::business::hours::Opening;
use crate::business::{Business, Staff};
use crate::scheduling::query::SlotQuery;
use crate::scheduling::search::Slot;
use crate::scheduling::staffing::{Crew, Demands, Duty, Ways, Worker};

/// Of the people who could have had a time that is taken, this many are accounted for.
const MAX_EXPLAINED: usize = 5;
/// How far a search by staff looks from the date that they give, however short the agents' horizon is.
const MIN_DAYS_FOR_STAFF: u64 = 60;

/// Which rules apply.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RuleSet {
    /// All of them.
    Customer,
    /// All of them, as staff apply them for a customer. Notice is judged from when the customer asked.
    OnBehalf { asked_at: Instant },
    /// All but notice.
    Owner,
    /// The times that staff are offered, which are those that they can book with no warning: all but notice, the horizon and limits.
    Offered,
    /// Free of notice, the past, the horizon, the grid, hours, time off and limits, but never of an overlap.
    Staff,
}

impl RuleSet {
    pub(crate) fn are_for_staff(self) -> bool {
        matches!(self, Self::OnBehalf { .. } | Self::Offered | Self::Staff)
    }

    /// The dates to look through for a time on or near `date`. Staff have no horizon, so theirs lie around that date.
    pub fn dates_to_search(self, business: &Business, now: Instant, date: NaiveDate) -> Dates {
        let horizon = business.horizon(now);
        if self != Self::Offered {
            return horizon;
        }
        let days = u64::from(business.rules.max_days_ahead).max(MIN_DAYS_FOR_STAFF);
        let around = Dates::single(date.max(horizon.first)).widened(days, days);
        around.within(Dates { first: horizon.first, last: *DIARY_DATES.end() })
    }

    /// Refuses a date before today and, except for staff, one after the last that can be booked.
    pub fn check_date(self, business: &Business, now: Instant, date: NaiveDate) -> Result<(), Refusal> {
        let Dates { first, last } = business.horizon(now);
        match date {
            _ if date < first => Err(Refusal::InPast),
            _ if date > last && self != Self::Offered => Err(Refusal::TooFar { last }),
            _ => Ok(()),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Availability<'a> {
    pub business: &'a Business,
    /// Must know [`days_needed`] for the dates asked about.
    pub diary: &'a Diary,
    pub now: Instant,
    pub terms: RuleSet,
}

/// The time that a booking which starts on one of `dates` can touch.
pub(crate) fn reach(business: &Business, dates: Dates) -> Interval {
    let span = business.zone.span(dates);
    Interval { end: span.end + minutes(MAX_MINUTES + MAX_CLEANUP_MINUTES), ..span }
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
        let on_shift = Some(Demands { duty: Duty::OnShift, ..demands }).filter(|_| self.terms == RuleSet::Staff);
        if let Some(plan) = on_shift.into_iter().chain([demands]).find_map(|it| day.plans(wall, start, it, 1).pop()) {
            return self.check_rooms_for_own_session(&plan, query.own.as_ref()).map(|()| plan);
        }
        let busy = day.plans(wall, start, Demands { free: false, ..demands }, MAX_EXPLAINED);
        if busy.is_empty() && self.terms == RuleSet::Staff {
            return Err(Refusal::NoOneAtWork);
        }
        Err(self.taken(&busy, query.own.as_ref()))
    }

    /// The first start that leaves the business the notice that it asks for.
    pub(crate) fn earliest(&self) -> Instant {
        let notice = minutes(self.business.rules.min_notice_minutes);
        match self.terms {
            RuleSet::Customer => self.now + notice,
            RuleSet::OnBehalf { asked_at } => asked_at + notice,
            RuleSet::Owner | RuleSet::Offered | RuleSet::Staff => self.now,
        }
    }

    pub(crate) fn check_notice(&self, start: Instant) -> Result<(), Refusal> {
        let earliest = self.earliest();
        if start < earliest {
            return Err(Refusal::TooSoon { earliest: self.business.zone.wall(earliest) });
        }
        Ok(())
    }
}

/// A time at which the hours let a visit start.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Start {
    pub wall: NaiveDateTime,
    at: Instant,
    ends_by: Instant,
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
        let mut openings = given.business.openings(date);
        let mut crew = Crew::new(given, query, date, &openings);
        let mut sessions = query.class().map(|_| given.diary.timetable(given.business, date)).unwrap_or_default();
        sessions.retain(|session| {
            let is_wanted = |worker: &Worker| worker.staff.id == session.teacher.id;
            query.class().is_some_and(|class| class.id == session.service.id) && crew.workers.iter().any(is_wanted)
        });
        for ClassSession { teacher, wall, during, .. } in sessions.iter().filter(|session| session.is_despite_hours) {
            openings.push(Opening { opens: *wall, closes: *wall + during.length(), during: *during });
            crew.put_on_shift(&teacher.id, *during);
        }
        Self { given, query, date, openings, shortest: query.shortest(), sessions, crew }
    }

    /// Every rule but that staff and rooms are free, in the order of their refusals. Gives the instant of `wall`, and
    /// what is left to ask of the staff.
    fn check(&self, wall: NaiveDateTime) -> Result<(Instant, Demands), Refusal> {
        let Availability { business, now, terms, .. } = self.given;
        let start = business.zone.instant(wall).ok_or(Refusal::SkippedTime { time: wall })?;
        let mut demands = Demands { duty: Duty::AtWorkOrNamed, free: true, ends_by: Instant::MAX_UTC };
        if terms != RuleSet::Staff {
            terms.check_date(business, now, self.date)?;
            if start < now {
                return Err(Refusal::InPast);
            }
            self.query.prerequisites.check(&business.zone, start)?;
            let closes = self.check_hours(wall, start)?;
            if self.query.keeps_start != Some(wall) {
                self.given.check_notice(start)?;
            }
            self.last_staffed(&[Start { wall, at: start, ends_by: closes }]).ok_or(Refusal::StaffOff)?;
            demands = Demands { duty: Duty::OnShift, free: true, ends_by: closes };
        }
        demands.ends_by = demands.ends_by.min(self.customer_free_until(start)?);
        self.check_limits(start)?;
        Ok((start, demands))
    }

    fn customer_free_until(&self, start: Instant) -> Result<Instant, Refusal> {
        let Some(customer) = &self.query.customer else { return Ok(Instant::MAX_UTC) };
        customer.free_until(Interval::lasting(start, self.shortest), self.given.terms != RuleSet::Customer)
    }

    /// The answer is the same for every start on one date.
    fn check_limits(&self, start: Instant) -> Result<(), Refusal> {
        let Some(customer) = &self.query.customer else { return Ok(()) };
        if !matches!(self.given.terms, RuleSet::Offered | RuleSet::Staff) {
            customer.check_limits(self.given.business, start, self.given.now)?;
        }
        customer.check_room()
    }

    /// Those of `starts` that are free.
    pub fn slots(&self, starts: &[Start]) -> Vec<Slot> {
        let Availability { business, now, terms, .. } = self.given;
        let is_allowed =
            |first: &Start| terms.check_date(business, now, self.date).and(self.check_limits(first.at)).is_ok();
        if !starts.first().is_some_and(is_allowed) {
            return vec![];
        }
        let timely = starts.iter().filter(|start| start.at >= now && self.given.check_notice(start.at).is_ok());
        let timely = timely.filter(|start| self.query.prerequisites.check(&business.zone, start.at).is_ok());
        let bounded =
            |it: &Start| Some(Start { ends_by: it.ends_by.min(self.customer_free_until(it.at).ok()?), ..*it });
        let starts: Vec<Start> = timely.filter_map(bounded).collect();

        let mut slots = vec![];
        for (starts, ways) in self.ways_by_stretch(&starts, true) {
            slots.extend(starts.iter().filter_map(|&Start { wall, at, .. }| {
                let leads = Some(ways.leads(at)).filter(|leads| !leads.is_empty())?;
                let seats_left = leads.iter().map(|lead| self.crew.seats_left(lead.staff(business), at)).sum();
                Some(Slot { wall, start: at, leads, seats_left })
            }));
        }
        slots
    }

    /// The last of `starts` at which enough people are working, busy or not.
    pub fn last_staffed(&self, starts: &[Start]) -> Option<Instant> {
        self.ways_by_stretch(starts, false).rev().find_map(|(starts, ways)| {
            starts.iter().map(|start| start.at).rfind(|start| !ways.leads(*start).is_empty())
        })
    }

    /// Starts that must end by the same time are worked out together. A class's sessions each stand alone.
    fn ways_by_stretch<'s>(
        &self,
        starts: &'s [Start],
        free: bool,
    ) -> impl DoubleEndedIterator<Item = (&'s [Start], Ways<'_, 'a>)> {
        starts.chunk_by(|a, b| a.ends_by == b.ends_by && self.query.class().is_none()).map(move |starts| {
            let (first, last) = (starts[0], starts[starts.len() - 1]);
            let demands = Demands { duty: Duty::OnShift, free, ends_by: first.ends_by };
            (starts, self.crew.ways([first.at, last.at], demands, |staff| self.may_lead(staff, first.at)))
        })
    }

    /// A way of doing it for each of the `most` best people who can begin it.
    fn plans(&self, wall: NaiveDateTime, start: Instant, demands: Demands, most: usize) -> Vec<Plan> {
        let ways = self.crew.ways([start; 2], demands, |staff| self.may_lead(staff, start));
        ways.offers(start)
            .take(most)
            .filter_map(|offers| self.query.plan(wall, start, offers.into_iter()).ok())
            .collect()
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
            None if !self.fitting(start).any(is_on_grid) && self.query.keeps_start != Some(wall) => {
                Err(Refusal::OffGrid { minutes })
            }
            _ => Ok(closing),
        }
    }

    fn fitting(&self, start: Instant) -> impl Iterator<Item = &Opening> {
        let during = Interval::lasting(start, self.shortest);
        self.openings.iter().filter(move |opening| opening.during.covers(during))
    }

    pub fn is_closed(&self) -> bool {
        is_closed(&self.openings, self.date)
    }

    /// The starts that the business's hours or a class's timetable allow, in order.
    pub fn starts(&self) -> Vec<Start> {
        let step = minutes(self.given.business.rules.slot_minutes);
        let grid = |opening: &Opening| {
            let closes = opening.closes;
            std::iter::successors(Some(opening.opens), move |wall| Some(*wall + step))
                .take_while(move |at| *at < closes)
        };
        let walls = self.openings.iter().flat_map(grid).chain(self.sessions.iter().map(|session| session.wall));
        let starts = walls.filter(|wall| wall.date() == self.date);
        let start = |wall| {
            let at = self.given.business.zone.instant(wall)?;
            Some(Start { wall, at, ends_by: self.check_hours(wall, at).ok()? })
        };
        let mut starts: Vec<Start> = starts.filter_map(start).collect();
        starts.sort();
        starts.dedup();
        starts
    }
}

/// Whether nothing opens on `date`. The night before may still run into it.
fn is_closed(openings: &[Opening], date: NaiveDate) -> bool {
    openings.iter().all(|opening| opening.opens.date() != date)
}

/// Refuses a visit that does not fit inside one of `date`'s `openings`. Gives that one's end.
pub(crate) fn check_open(openings: &[Opening], date: NaiveDate, during: Interval) -> Result<Instant, Refusal> {
    if is_closed(openings, date) && !openings.iter().any(|opening| opening.during.holds(during.start)) {
        return Err(Refusal::Closed { date });
    }
    let fitting = openings.iter().filter(|opening| opening.during.covers(during));
    fitting.map(|opening| opening.during.end).max().ok_or(Refusal::OutsideHours)
}
