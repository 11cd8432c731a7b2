//! An agent's course: the same appointment on several dates, booked as one series in one transaction.

use chrono::{NaiveDate, NaiveDateTime};
use slotkeeper_rules::base::id::{BookingId, SeriesId};
use slotkeeper_rules::base::refusal::{BadInput, Refusal};
use slotkeeper_rules::base::time::Dates;
use slotkeeper_rules::booking::plan::Plan;
use slotkeeper_rules::lifecycle::{Grouping, Invoicing, NewBooking, Source};
use slotkeeper_rules::scheduling::preview::Preview;

use super::repeating::{Clash, MAX_OCCURRENCES, MAX_WEEKS_APART, starts_of};
use super::steps::{self, Decided};
use crate::{CallContext, Failure};

/// If anyone will do, this many more staff are tried for a course whose first choice cannot do every date.
const MAX_OTHERS_TRIED: usize = 5;

#[derive(Clone, Copy)]
pub struct Repeating {
    /// It counts the first date, and is at least 2.
    times: u64,
    pub every_weeks: u64,
}

impl Repeating {
    /// Gives `None` for a single booking.
    pub fn parse(times: Option<u64>, every_weeks: Option<u64>) -> Result<Option<Self>, BadInput> {
        let every_weeks = every_weeks.unwrap_or(1);
        let Some(times) = times.or((every_weeks == 1).then_some(1)) else {
            return Err(BadInput::MissingArgument { argument: "repeat_times".into() });
        };
        if !(1..=MAX_OCCURRENCES).contains(&times) || !(1..=MAX_WEEKS_APART).contains(&every_weeks) {
            return Err(BadInput::CourseOutOfRange { max_times: MAX_OCCURRENCES, max_every_weeks: MAX_WEEKS_APART });
        }
        Ok((times > 1).then_some(Self { times, every_weeks }))
    }

    /// The start of each date. Fails if only some of them are within the horizon.
    pub(super) fn starts(self, context: &CallContext, first: NaiveDateTime) -> Result<Vec<NaiveDateTime>, Refusal> {
        let Dates { last, .. } = context.business.horizon(context.now);
        let starts: Vec<NaiveDateTime> = starts_of(first, self.every_weeks, self.times).collect();
        match starts.iter().position(|start| start.date() > last) {
            None => Ok(starts),
            // The first date is refused as any booking would be.
            Some(0) => Ok(vec![first]),
            Some(dates) => Err(Refusal::CourseTooLong { dates, refusal: Refusal::TooFar { last }.into() }),
        }
    }
}

pub(super) struct Course {
    pub booked: Vec<Decided>,
    pub clashes: Vec<Clash>,
}

/// Saves `first` at each of `starts` that can be booked, all with the same staff. If a preview was `shown`, the bookings take its
/// ids, and its staff while they are free.
pub(super) async fn save<'a>(
    context: &mut CallContext<'a>,
    first: &NewBooking<'a>,
    starts: &[NaiveDateTime],
    shown: Option<&Preview>,
) -> Result<Course, Failure> {
    let before = context.work.clone();
    if let Some((shown, query)) = shown.and_then(|shown| Some((shown, first.query.pinned_to(&shown.plan)?))) {
        match save_dates(context, &NewBooking { query, ..first.clone() }, starts, Some(shown)).await {
            Err(Failure::Refused(..)) => context.work = before.clone(),
            saved => return saved,
        }
    }
    let mut best = save_dates(context, first, starts, None).await?;
    let usual = best.booked[0].booking().plan.first().staff_id.clone();
    let others = first.query.legs()[0].offers.iter().filter(|offer| offer.staff.id != usual);
    let others: Vec<_> = others.filter_map(|offer| first.query.clone().begun_by(&offer.staff.id)).collect();
    for query in others.into_iter().take(MAX_OTHERS_TRIED) {
        if best.clashes.is_empty() {
            break;
        }
        let with_the_best = std::mem::replace(&mut context.work, before.clone());
        match save_dates(context, &NewBooking { query, ..first.clone() }, starts, None).await {
            Ok(course) if course.clashes.len() < best.clashes.len() => best = course,
            Err(Failure::Fault(fault)) => return Err(fault.into()),
            _ => context.work = with_the_best,
        }
    }
    Ok(best)
}

async fn save_dates<'a>(
    context: &mut CallContext<'a>,
    first: &NewBooking<'a>,
    starts: &[NaiveDateTime],
    shown: Option<&Preview>,
) -> Result<Course, Failure> {
    let series = SeriesId::random(&mut context.rng);
    context.work.expect_new_series(&series);
    let shown_on = |date: NaiveDate| {
        let is_then = |(_, plan): &(&BookingId, &Plan)| plan.promised.date() == date;
        shown?.party().find(is_then).map(|(id, _)| id.clone())
    };
    let mut new = first.clone();
    let mut course = Course { booked: vec![], clashes: vec![] };
    for (dates, start) in starts.iter().enumerate() {
        new.id = shown_on(start.date()).unwrap_or_else(|| BookingId::random(&mut context.rng));
        new.wall = *start;
        new.source =
            Source::Series(series.clone(), if dates == 0 { Grouping::FirstOfSeries } else { Grouping::Further });
        let too_long = |refusal: Refusal| Refusal::CourseTooLong { dates, refusal: refusal.into() }.into();
        match steps::decide_new(context, new.clone()).await {
            Ok(decided) => {
                if !steps::save_if_room(context, &decided).await? {
                    return Err(too_long(Refusal::ChangeTooLarge));
                }
                new.query = new.query.pinned_to(&decided.booking().plan).unwrap_or(new.query);
                if course.booked.is_empty() {
                    new.invoicing = Invoicing::following(decided.booking());
                }
                course.booked.push(decided);
            }
            Err(Failure::Refused(refusal @ Refusal::UpcomingLimit { .. }, _)) if dates > 0 => {
                return Err(too_long(refusal));
            }
            Err(Failure::Refused(refusal, _)) if dates > 0 => course.clashes.push(Clash::of(start.date(), &refusal)),
            Err(failure) => return Err(failure),
        }
    }
    Ok(course)
}
