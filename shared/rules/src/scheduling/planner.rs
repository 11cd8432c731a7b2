//! The rules for whether a time can be booked. Listing, booking, moving, approving and importing all come here.
//!
//! [`DayPlanner::check`] judges one time and says why it is refused. [`DayPlanner::allowed`] and then [`DayPlanner::slots`] judge a whole day at once.
//! A property test checks that the two agree. [`DayPlanner::starts`] lists the times that the hours and the grid allow, so a rule
//! about those belongs in `check` and `starts`. A time that only `slots` leaves out is reported as `full`, unless `search.rs`
//! gives it another `Shortage`.

use chrono::{NaiveDate, NaiveDateTime, NaiveTime, TimeDelta};

use crate::base::id::PlaceId;
use crate::base::refusal::{BadInput, Refusal};
use crate::base::time::{Instant, Interval, minutes};
use crate::booking::plan::Plan;
use crate::business::class::ClassSession;
use crate::business::hours::Opening;
use crate::business::rota::Rota;
use crate::business::{Place, Staff};
use crate::scheduling::availability::{Availability, RuleSet, check_open, is_closed};
use crate::scheduling::obstacles;
use crate::scheduling::query::SlotQuery;
use crate::scheduling::staffing::{Crew, Demands, Duty, Lead, Ways};

/// When a time is taken, staff are told what is in the way for at most this many of the people who could have had it.
const MAX_EXPLAINED: usize = 5;

/// Makes the best plan for `query` at `wall`, at the first place that has one. Fails with the first rule that is broken, in the
/// order of [`DayPlanner::check`], and last of all because the time is taken. Of several places, the one that came nearest says why.
pub(crate) fn plan(availability: Availability, query: &SlotQuery, wall: NaiveDateTime) -> Result<Plan, Refusal> {
    let mut refusals = vec![];
    let mut days = vec![];
    for place in places_to_try(availability, query, wall)? {
        let mut day = DayPlanner::new(availability, query, place, wall.date());
        match day.check(wall) {
            Ok((start, demands)) => {
                day.crew.rank(availability, wall.date(), start, query.usual.as_ref());
                days.push((day, start, demands));
            }
            Err(refusal) => refusals.push(refusal),
        }
    }
    let best = |duty: Option<Duty>| {
        days.iter().find_map(|(day, start, own)| {
            day.plans(wall, *start, Demands { duty: duty.unwrap_or(own.duty), ..*own }, 1).pop()
        })
    };
    // Staff may book someone who would stay late, but someone whose shift covers the whole visit is tried first.
    let is_for_staff = availability.rule_set == RuleSet::Staff;
    if let Some(plan) = best(Some(Duty::OnShift)).or_else(|| is_for_staff.then(|| best(None))?) {
        return obstacles::check_rooms_for_own_session(availability, &plan, query.own.as_ref()).map(|()| plan);
    }
    if days.is_empty() {
        return Err(refusals.into_iter().rev().max_by_key(nearness).unwrap_or(Refusal::StaffOff));
    }
    let busy = days
        .iter()
        .flat_map(|(day, start, own)| day.plans(wall, *start, Demands { free: false, ..*own }, MAX_EXPLAINED));
    let busy: Vec<Plan> = busy.take(MAX_EXPLAINED).collect();
    if busy.is_empty() && is_for_staff {
        return Err(Refusal::NoOneAtWork);
    }
    Err(obstacles::explain_taken(availability, &busy, query.own.as_ref()))
}

/// How far through [`DayPlanner::check`] a place got. Only the refusals that can differ between places are told apart.
fn nearness(refusal: &Refusal) -> u8 {
    match refusal {
        Refusal::Closed { .. } => 0,
        Refusal::OutsideHours => 1,
        Refusal::NoSession | Refusal::OffGrid { .. } => 2,
        Refusal::StaffOff => 3,
        _ => 4,
    }
}

/// Staff may book a named person whether or not she is at work, so for them the place is settled first: it is the session's, or
/// where she works. Fails if they must say which, or have named another than the session's.
fn places_to_try<'a>(
    availability: Availability<'a>,
    query: &SlotQuery,
    wall: NaiveDateTime,
) -> Result<Vec<Option<&'a Place>>, Refusal> {
    let business = availability.business;
    let mut places = query.places(business);
    if availability.rule_set != RuleSet::Staff || business.places.len() < 2 {
        return Ok(places);
    }
    let mut sessions = sessions_for(availability, query, wall.date());
    sessions.retain(|session| session.wall == wall && session.place.is_some());
    if !sessions.is_empty() {
        places.retain(|place| sessions.iter().any(|session| session.place_id() == place.map(|place| &place.id)));
        return if places.is_empty() { Err(Refusal::NoSession) } else { Ok(places) };
    }
    if places.len() == 1 || !query.legs()[0].is_named {
        return Ok(places);
    }
    match query.place_of_its_staff(business, wall) {
        // An import may hold history whose place no one knows.
        None if !query.may_lack_a_place => Err(BadInput::PlaceNeeded { choices: business.place_names() }.into()),
        place => Ok(vec![place]),
    }
}

/// For a class, that day's sessions by the teachers that the query allows.
fn sessions_for<'a>(availability: Availability<'a>, query: &SlotQuery, date: NaiveDate) -> Vec<ClassSession<'a>> {
    let Some(class) = query.class() else { return vec![] };
    let mut sessions = availability.diary.timetable(availability.business, date);
    let teachers = &query.legs()[0].offers;
    sessions.retain(|it| it.service.id == class.id && teachers.iter().any(|offer| offer.staff.id == it.teacher.id));
    sessions
}

/// A time at which a visit can be booked.
#[derive(Debug)]
pub struct Slot {
    pub wall: NaiveDateTime,
    pub start: Instant,
    pub place: Option<PlaceId>,
    /// The staff who can do the whole visit or, if no one can, who can begin it.
    pub leads: Vec<Lead>,
    /// For a class, how many seats are free.
    pub seats_left: Option<u32>,
}

/// A time at which the opening hours let a visit start, and the time by which it must then end.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Start {
    pub wall: NaiveDateTime,
    at: Instant,
    ends_by: Instant,
}

/// Judges the start times of one query at one place on one date. It works out the hours and who is busy only once.
pub(crate) struct DayPlanner<'a> {
    availability: Availability<'a>,
    query: &'a SlotQuery<'a>,
    place: Option<&'a Place>,
    date: NaiveDate,
    openings: Vec<Opening>,
    shortest: TimeDelta,
    /// Those of [`sessions_for`] that are at this place.
    sessions: Vec<ClassSession<'a>>,
    crew: Crew<'a>,
}

impl<'a> DayPlanner<'a> {
    pub fn new(
        availability: Availability<'a>,
        query: &'a SlotQuery<'a>,
        place: Option<&'a Place>,
        date: NaiveDate,
    ) -> Self {
        Self::sharing(availability, query, place, date, None)
    }

    /// The planner for the same query and date at another `place`.
    pub fn at(&self, place: Option<&'a Place>) -> Self {
        Self::sharing(self.availability, self.query, place, self.date, Some(&self.crew))
    }

    fn sharing(
        availability: Availability<'a>,
        query: &'a SlotQuery<'a>,
        place: Option<&'a Place>,
        date: NaiveDate,
        elsewhere: Option<&Crew<'a>>,
    ) -> Self {
        let mut openings = availability.business.openings_at(place, date);
        let mut crew = Crew::new(availability, query, place, date, &openings, elsewhere);
        let mut sessions = sessions_for(availability, query, date);
        sessions.retain(|session| session.place.zip(place).is_none_or(|(own, wanted)| own.id == wanted.id));
        for ClassSession { teacher, wall, during, .. } in sessions.iter().filter(|session| session.is_despite_hours) {
            openings.push(Opening { opens: *wall, closes: *wall + during.length(), during: *during });
            crew.put_on_shift(&teacher.id, *during);
        }
        Self { availability, query, place, date, openings, shortest: query.shortest(), sessions, crew }
    }

    /// Checks every rule, in the order of their refusals, except that staff and rooms are free. Returns the instant of
    /// `wall`, and what must still be demanded of the staff.
    fn check(&self, wall: NaiveDateTime) -> Result<(Instant, Demands), Refusal> {
        let Availability { business, now, rule_set, .. } = self.availability;
        let start = business.zone.instant(wall).ok_or(Refusal::SkippedTime { time: wall })?;
        let mut demands = Demands { duty: Duty::AtWorkOrNamed, free: true, ends_by: Instant::MAX_UTC };
        if rule_set != RuleSet::Staff {
            rule_set.check_date(business, now, self.date)?;
            if start < now {
                return Err(Refusal::InPast);
            }
            self.query.prerequisites.check(&business.zone, start)?;
            let closes = self.check_hours(wall, start)?;
            if self.query.keeps_start != Some(wall) {
                self.availability.check_notice(start)?;
            }
            self.last_staffed(&[Start { wall, at: start, ends_by: closes }])
                .ok_or_else(|| self.why_unstaffed(start))?;
            demands = Demands { duty: Duty::OnShift, free: true, ends_by: closes };
        }
        demands.ends_by = demands.ends_by.min(self.customer_free_until(start)?);
        self.check_limits(start)?;
        Ok((start, demands))
    }

    /// Says so if the one person who was asked for works at another place then.
    fn why_unstaffed(&self, start: Instant) -> Refusal {
        let business = self.availability.business;
        let ([only], Some(_)) = (&self.query.legs()[0].offers[..], &self.query.place) else { return Refusal::StaffOff };
        let rota = |place| Rota::new(business, only.staff, place, self.date, &self.openings);
        let during = Interval::lasting(start, only.length);
        match rota(self.place).check_at_work(during) {
            Err(refusal @ Refusal::Elsewhere { .. }) if rota(None).covers(during) => refusal,
            _ => Refusal::StaffOff,
        }
    }

    /// When the customer must be done: her next booking starts then, or she has asked to be.
    fn customer_free_until(&self, start: Instant) -> Result<Instant, Refusal> {
        let during = Interval::lasting(start, self.shortest);
        let asked = self.query.ends_by.map(|minute| self.date.and_time(NaiveTime::MIN) + minutes(minute));
        let asked = asked.map_or(Instant::MAX_UTC, |wall| self.availability.business.zone.reaching(wall));
        if during.end > asked {
            return Err(Refusal::CustomerBusy);
        }
        let Some(customer) = &self.query.customer else { return Ok(asked) };
        Ok(asked.min(customer.free_until(during, self.availability.rule_set != RuleSet::Customer)?))
    }

    /// Whether the customer's prerequisites allow any of `starts`.
    pub fn prerequisites_allow(&self, starts: &[Start]) -> bool {
        starts.iter().any(|start| self.query.prerequisites.check(&self.availability.business.zone, start.at).is_ok())
    }

    /// Refuses if the customer's phone has reached a limit. The answer is the same for every start on one date.
    fn check_limits(&self, start: Instant) -> Result<(), Refusal> {
        let Some(customer) = &self.query.customer else { return Ok(()) };
        if !matches!(self.availability.rule_set, RuleSet::Offered | RuleSet::Staff) {
            customer.check_limits(self.availability.business, start, self.availability.now)?;
        }
        customer.check_room()
    }

    /// Whether [`Self::starts`], and so [`Self::allowed`], are the same for both.
    pub fn has_the_starts_of(&self, other: &Self) -> bool {
        self.query.class().is_none() && self.openings == other.openings
    }

    /// Keeps those of `starts` that pass the rules of [`Self::check`] on the date, the notice and the customer.
    pub fn allowed(&self, starts: &[Start]) -> Vec<Start> {
        let Availability { business, now, rule_set, .. } = self.availability;
        let is_allowed =
            |first: &Start| rule_set.check_date(business, now, self.date).and(self.check_limits(first.at)).is_ok();
        if !starts.first().is_some_and(is_allowed) {
            return vec![];
        }
        let timely = starts.iter().filter(|start| start.at >= now && self.availability.check_notice(start.at).is_ok());
        let timely = timely.filter(|start| self.query.prerequisites.check(&business.zone, start.at).is_ok());
        let bounded =
            |it: &Start| Some(Start { ends_by: it.ends_by.min(self.customer_free_until(it.at).ok()?), ..*it });
        timely.filter_map(bounded).collect()
    }

    /// Keeps those of the [`allowed`](Self::allowed) starts for which staff and rooms are free.
    pub fn slots(&self, allowed: &[Start]) -> Vec<Slot> {
        let business = self.availability.business;
        let mut slots = vec![];
        for (starts, ways) in self.ways_by_stretch(allowed, true) {
            slots.extend(starts.iter().filter_map(|&Start { wall, at, .. }| {
                let leads = Some(ways.leads(at)).filter(|leads| !leads.is_empty())?;
                let seats_left = leads.iter().map(|lead| self.crew.seats_left(lead.staff(business), at)).sum();
                Some(Slot { wall, start: at, place: self.place.map(|place| place.id.clone()), leads, seats_left })
            }));
        }
        slots
    }

    /// The last of `starts` at which enough staff are working, whether or not they are busy.
    pub fn last_staffed(&self, starts: &[Start]) -> Option<Instant> {
        self.ways_by_stretch(starts, false).rev().find_map(|(starts, ways)| {
            starts.iter().map(|start| start.at).rfind(|start| !ways.leads(*start).is_empty())
        })
    }

    /// Works out who can do the visit, at once for each group of starts that must end by the same time. Each session of
    /// a class is a group of its own. A group that no one can do is left out.
    fn ways_by_stretch<'s>(
        &self,
        starts: &'s [Start],
        free: bool,
    ) -> impl DoubleEndedIterator<Item = (&'s [Start], Ways<'_, 'a>)> {
        starts.chunk_by(|a, b| a.ends_by == b.ends_by && self.query.class().is_none()).filter_map(move |starts| {
            let first = starts[0];
            let last = starts[starts.len() - 1];
            let demands = Demands { duty: Duty::OnShift, free, ends_by: first.ends_by };
            let ways = self.crew.ways([first.at, last.at], demands, |staff| self.may_lead(staff, first.at));
            ways.are_any().then_some((starts, ways))
        })
    }

    /// A plan for each of the best `limit` staff members who can begin the visit at `start`.
    fn plans(&self, wall: NaiveDateTime, start: Instant, demands: Demands, limit: usize) -> Vec<Plan> {
        let ways = self.crew.ways([start; 2], demands, |staff| self.may_lead(staff, start));
        ways.offers(start)
            .take(limit)
            .filter_map(|offers| self.query.plan(wall, start, self.place, offers.into_iter()).ok())
            .collect()
    }

    /// Whether `staff` may begin the visit. If the timetable has the class at `start`, only its teacher may, so a full
    /// class does not spill over to another teacher.
    fn may_lead(&self, staff: &Staff, start: Instant) -> bool {
        let teachers = || self.sessions.iter().filter(|it| it.during.start == start).map(|it| &it.teacher.id);
        teachers().next().is_none() || teachers().any(|teacher| *teacher == staff.id)
    }

    /// Refuses a visit that does not fit inside one stretch of hours, that starts off the grid or, for a class, that is
    /// not at a session. Returns when the stretch closes.
    fn check_hours(&self, wall: NaiveDateTime, start: Instant) -> Result<Instant, Refusal> {
        let closing = check_open(&self.openings, self.date, Interval::lasting(start, self.shortest))?;
        let minutes = self.availability.business.rules.slot_minutes;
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
        let step = minutes(self.availability.business.rules.slot_minutes);
        let grid = |opening: &Opening| {
            let closes = opening.closes;
            std::iter::successors(Some(opening.opens), move |wall| Some(*wall + step))
                .take_while(move |at| *at < closes)
        };
        let walls = self.openings.iter().flat_map(grid).chain(self.sessions.iter().map(|session| session.wall));
        let starts = walls.filter(|wall| wall.date() == self.date);
        let start = |wall| {
            let at = self.availability.business.zone.instant(wall)?;
            Some(Start { wall, at, ends_by: self.check_hours(wall, at).ok()? })
        };
        let mut starts: Vec<Start> = starts.filter_map(start).collect();
        starts.sort();
        starts.dedup();
        starts
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::customer::prerequisites::Prerequisites;
    use crate::fixture::{MON, Salon, TUE, wall};

    #[test]
    fn when_several_rules_fail_the_first_in_the_documented_order_is_given() {
        let mut salon = Salon::with(json!({
            "rules.max_days_ahead": 7,
            "services.2.requires": {"any_of": ["trim"]},
            "staff.0.hours": {"mon": ["11:00-13:00"], "tue": ["09:00-13:00"]},
        }));
        salon.book_carla("cut by bia", "10:00");
        salon.book_carla("cut by ana", "11:00");
        salon.book("cut by ana", "12:00");
        salon.book("cut by ana", "2027-01-12 12:00");
        salon.now = wall("08:00").and_utc();
        // Each time also breaks the rule of the row below it, where one time can break both.
        let table = [
            ("colour", "2027-01-10 09:00", "in_past"),
            ("colour", "2027-01-20 09:00", "too_far"),
            ("colour", "2027-01-13 07:10", "needs_first"),
            ("cut", "2027-01-13 07:10", "closed"),
            ("cut", "08:10", "outside_hours"),
            ("cut", "09:10", "bad_time"),
            ("cut", "09:30", "too_soon"),
            ("cut", "10:00", "staff_off"),
            ("cut", "11:00", "customer_busy"),
            ("cut", "12:00", "limit_reached"),
            ("cut", "2027-01-12 12:00", "slot_taken"),
            ("cut", "2027-01-12 11:00", "ana 11:00-12:00"),
        ];
        for (service, time, expected) in table {
            let mut query = salon.query(&format!("{service} by ana"));
            let services = query.legs().iter().map(|leg| &leg.service.id);
            query.prerequisites = Prerequisites::of(&salon.business, services, None, [].iter(), salon.now);
            query.customer = Some(salon.carla());
            assert_eq!(salon.outcome(&query, time), expected, "{service} at {time}");
        }
    }

    #[test]
    fn each_rule_set_is_free_of_its_own_rules_but_never_of_an_overlap() {
        let mut salon = Salon::with(json!({"rules.max_days_ahead": 7}));
        salon.book("cut by ana", "12:00");
        salon.now = wall("08:00").and_utc();
        let times = ["09:00", "2027-01-19 09:00", "10:10", "14:00", "07:00", "12:00"];
        let table = [
            (RuleSet::Customer, ["too_soon", "too_far", "bad_time", "outside_hours", "in_past", "slot_taken"]),
            (RuleSet::Owner, ["ok", "too_far", "bad_time", "outside_hours", "in_past", "slot_taken"]),
            (RuleSet::Offered, ["ok", "ok", "bad_time", "outside_hours", "in_past", "slot_taken"]),
            (RuleSet::Staff, ["ok", "ok", "ok", "ok", "ok", "slot_taken"]),
        ];
        for (rule_set, expected) in table {
            salon.rule_set = rule_set;
            let code =
                |time| salon.plan(&salon.query("cut by ana"), time).map_or_else(|refusal| refusal.code(), |_| "ok");
            assert_eq!(times.map(code), expected, "{rule_set:?}");
        }
    }

    #[test]
    fn exactly_the_minimum_notice_is_enough() {
        let mut salon = Salon::usual();
        for (now, expected) in [("09:30", "11:30 12:00"), ("09:31", "12:00")] {
            salon.now = wall(now).and_utc();
            assert_eq!(salon.list("cut", MON), expected, "at {now}");
        }
    }

    #[test]
    fn an_approved_request_has_its_notice_counted_from_when_it_was_asked() {
        let mut salon = Salon::usual();
        salon.now = wall("09:45").and_utc();
        for (asked_at, expected) in [("08:00", "bia 10:00-11:00"), ("08:01", "too_soon")] {
            salon.rule_set = RuleSet::OnBehalf { asked_at: wall(asked_at).and_utc() };
            assert_eq!(salon.ask("cut by bia", "10:00"), expected, "asked at {asked_at}");
        }
    }

    #[test]
    fn the_last_date_is_today_plus_the_days_ahead() {
        let salon = Salon::with(json!({"rules.max_days_ahead": 7}));
        assert_eq!(salon.ask("cut by bia", "2027-01-18 12:00"), "bia 12:00-13:00");
        assert_eq!(salon.ask("cut by bia", "2027-01-19 09:00"), "too_far");
    }

    #[test]
    fn the_grid_counts_from_the_opening_of_each_stretch() {
        let salon = Salon::with(json!({"hours.mon": ["09:10-10:40", "11:00-12:00"]}));
        assert_eq!(salon.list("trim", MON), "09:10 09:40 10:10 11:00 11:30");
        assert_eq!(salon.ask("trim", "09:30"), "bad_time");
    }

    #[test]
    fn a_visit_must_fit_inside_one_stretch() {
        let salon = Salon::with(json!({"hours.mon": ["09:00-10:00", "10:00-11:00"]}));
        assert_eq!(salon.list("cut", MON), "09:00 10:00");
    }

    #[test]
    fn clean_up_may_run_past_closing() {
        let salon = Salon::with(json!({"services.0.cleanup_minutes": 30}));
        assert_eq!(salon.ask("cut by bia", "12:00"), "bia 12:00-13:00");
    }

    #[test]
    fn a_night_is_listed_by_calendar_date_but_closes_with_the_day_on_which_it_opens() {
        let table = [
            (json!([]), "22:00 22:30 23:00 23:30", "00:00 00:30 01:00"),
            (json!([TUE]), "22:00 22:30 23:00 23:30", "00:00 00:30 01:00"),
            (json!([MON]), "", ""),
        ];
        for (closed, monday, tuesday) in table {
            let salon = Salon::with(json!({"hours": {"mon": ["22:00-02:00"]}, "closed": closed}));
            assert_eq!([salon.list("cut", MON), salon.list("cut", TUE)], [monday, tuesday], "closed on {closed}");
        }
    }

    #[test]
    fn a_booking_across_midnight_holds_its_time_on_both_dates() {
        let mut salon = Salon::with(json!({"hours": {"mon": ["22:00-02:00"]}}));
        salon.book("cut by ana", "23:30");
        assert_eq!(salon.list("cut by ana", MON), "22:00 22:30");
        assert_eq!(salon.list("cut by ana", TUE), "00:30 01:00");
    }

    /// London's clocks go from 01:00 to 02:00 on 28 March 2027, and from 02:00 back to 01:00 on 31 October.
    fn sunday_nights_in_london(hours: &str) -> Salon {
        Salon::with(json!({"time_zone": "Europe/London", "hours": {"sun": [hours]}, "rules.max_days_ahead": 365}))
    }

    #[test]
    fn a_time_that_the_clocks_skip_is_neither_listed_nor_booked() {
        let salon = sunday_nights_in_london("00:00-04:00");
        assert_eq!(salon.list("cut", "2027-03-28"), "00:00 00:30 02:00 02:30 03:00");
        assert_eq!(salon.ask("cut", "2027-03-28 01:30"), "bad_time");
    }

    #[test]
    fn a_time_that_the_clocks_repeat_means_the_first() {
        let salon = sunday_nights_in_london("00:00-04:00");
        assert_eq!(salon.list("cut", "2027-10-31"), "00:00 00:30 01:00 01:30 02:00 02:30 03:00");
        let plan = salon.plan(&salon.query("cut"), "2027-10-31 01:30").unwrap();
        assert_eq!(plan.start(), wall("2027-10-31 00:30").and_utc());
    }

    #[test]
    fn a_length_is_elapsed_time_when_the_clocks_change() {
        let salon = sunday_nights_in_london("00:00-02:30");
        let table = [
            ("cut by ana", "2027-03-28 00:30", "ana 00:30-02:30"),
            ("colour", "2027-03-28 00:00", "outside_hours"),
            ("colour", "2027-10-31 01:30", "ana 01:30-02:30"),
        ];
        for (wanted, time, expected) in table {
            assert_eq!(salon.ask(wanted, time), expected, "{wanted} at {time}");
        }
    }

    #[test]
    fn times_at_which_the_customer_is_booked_elsewhere_are_not_listed() {
        let mut salon = Salon::usual();
        salon.book_carla("cut by bia", "10:00");
        let mut query = salon.query("cut by ana");
        query.customer = Some(salon.carla());
        assert_eq!(salon.free_times(&query, MON), "09:00 11:00 11:30 12:00");
    }
}
