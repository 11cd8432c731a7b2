//! A standing appointment: the same visit every so many weeks, booked a transaction's worth at a time.

use chrono::{Days, NaiveDate, NaiveDateTime};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::{CallContext, Failure};
use slotkeeper_rules::base::id::{BookingId, SeriesId};
use slotkeeper_rules::base::parse;
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::base::refusal::{BadInput, Refusal};
use slotkeeper_rules::base::time::{Dates, Instant};
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::contact::Contact;
use slotkeeper_rules::booking::diary::{BusyBy, Resource};
use slotkeeper_rules::lifecycle::{Grouping, NewBooking, Source};
use slotkeeper_rules::scheduling::availability::days_needed;
use slotkeeper_rules::scheduling::query::SlotQuery;
use slotkeeper_store::{Fault, Needs};

use crate::view::{Occurrence, Warning};

const MAX_OCCURRENCES: u64 = 104;
const MAX_WEEKS_APART: u64 = 52;

#[derive(Clone, Copy, Deserialize, JsonSchema)]
pub struct Repeat {
    every_weeks: Option<u64>,
    count: u64,
}

/// A standing appointment, as far as it has been booked.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Series {
    series_id: SeriesId,
    /// Each date that was asked for and now has a booking, new or not.
    booked: Vec<Occurrence>,
    /// All the bookings that the series had before this action, for example when it is being extended.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    existing: Vec<Occurrence>,
    clashes: Vec<Clash>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
struct Clash {
    date: NaiveDate,
    error: String,
    message: String,
}

impl Repeat {
    /// The same time on the clock each time, whatever the clocks do in between.
    pub fn walls(self, first: NaiveDateTime) -> Result<Vec<NaiveDateTime>, Refusal> {
        let weeks = self.every_weeks.unwrap_or(1);
        if !(1..=MAX_WEEKS_APART).contains(&weeks) || !(1..=MAX_OCCURRENCES).contains(&self.count) {
            return Err(
                BadInput::RepeatOutOfRange { max_every_weeks: MAX_WEEKS_APART, max_count: MAX_OCCURRENCES }.into()
            );
        }
        let walls = (0..self.count).map(|n| first + Days::new(7 * weeks * n));
        walls.map(|wall| parse::diary_date(&wall.date().to_string()).map(|_| wall)).collect()
    }
}

impl Series {
    pub fn dates_done(&self) -> usize {
        self.booked.len() + self.clashes.len()
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Progress {
    pub series: Series,
    pub warnings: Vec<Warning>,
}

/// What staff book, and for whom.
pub struct Visit<'a> {
    pub query: SlotQuery<'a>,
    pub name: &'a str,
    pub phone: Option<Phone>,
    pub is_phone_doubtful: bool,
    pub notes: Option<&'a str>,
    pub strict: bool,
}

impl<'a> Visit<'a> {
    pub fn at(&self, wall: NaiveDateTime, source: Source, context: &mut CallContext) -> NewBooking<'a> {
        let mut customer = Contact::new(self.name, self.phone.clone(), &mut context.rng);
        customer.add_note(self.notes);
        let id = BookingId::random(&mut context.rng);
        NewBooking {
            id,
            query: self.query.clone(),
            wall,
            customer,
            source,
            strict: self.strict,
            is_phone_doubtful: self.is_phone_doubtful,
        }
    }

    /// Goes on through `walls` as far as one transaction holds, with the people of the first booking, which it gives.
    pub async fn book_series<'c: 'a>(
        mut self,
        context: &mut CallContext<'c>,
        walls: &[NaiveDateTime],
        so_far: Option<Progress>,
    ) -> Result<(Booking, Progress), Failure> {
        let rest = walls.get(so_far.as_ref().map_or(0, |it| it.series.dates_done())..).unwrap_or_default();
        let days = rest.iter().map(|wall| days_needed(context.business, Dates::single(wall.date()))).collect();
        context.work.load(Needs { days, phones: Vec::from_iter(self.phone.clone()), ..Needs::default() }).await?;
        let is_first_round = so_far.is_none();
        let Progress { mut series, mut warnings } = match so_far {
            Some(progress) => progress,
            None => {
                let series_id = self.begun(context, walls).await?.unwrap_or_else(|| SeriesId::random(&mut context.rng));
                let series = Series { series_id, booked: vec![], existing: vec![], clashes: vec![] };
                Progress { series, warnings: vec![] }
            }
        };
        let mut standing = context.store.series(&series.series_id, Instant::UNIX_EPOCH).await?;
        standing.retain(|booking| !booking.status.is_called_off() && context.call.caller.reaches(booking));
        if is_first_round {
            series.existing = standing.iter().map(Occurrence::of).collect();
        }
        let mut first = match series.booked.first() {
            Some(first) => Some(context.booking(first.id.as_str(), |_| true).await?.value),
            None => None,
        };

        let mut first_refusal = None;
        for wall in rest {
            self.query = first.as_ref().and_then(|first| self.query.pinned_to(&first.plan)).unwrap_or(self.query);
            if let Some(there) = standing.iter().find(|booking| booking.plan.promised.date() == wall.date()) {
                series.booked.push(Occurrence::of(there));
                first.get_or_insert_with(|| there.clone());
                continue;
            }
            // The customer is told of the first that has not started.
            let is_told = series
                .booked
                .last()
                .is_some_and(|last| context.business.zone.reaching(last.date.and_time(wall.time())) > context.now);
            let among = if is_told {
                Grouping::Further
            } else if walls.len() > 1 {
                Grouping::FirstOfSeries
            } else {
                Grouping::Alone
            };
            let new = self.at(*wall, Source::Series(series.series_id.clone(), among), context);
            match context.decide_new(new).await {
                Ok(decided) if context.save_if_room(&decided).await? => {
                    series.booked.push(Occurrence::of(decided.booking()));
                    first.get_or_insert_with(|| decided.booking().clone());
                    let fresh: Vec<_> =
                        Warning::all(&decided).into_iter().filter(|it| !warnings.contains(it)).collect();
                    warnings.extend(fresh);
                }
                Ok(_) => break,
                Err(Failure::Refused(refusal, _)) => {
                    series.clashes.push(Clash {
                        date: wall.date(),
                        error: refusal.code().into(),
                        message: refusal.to_string(),
                    });
                    first_refusal.get_or_insert(refusal);
                }
                Err(fault) => return Err(fault),
            }
        }
        let first = first.ok_or(first_refusal.unwrap_or(Refusal::SlotTaken { obstacles: vec![] }))?;
        Ok((first, Progress { series, warnings }))
    }

    /// The series that an earlier run of the same action began, found by its bookings at these very times.
    async fn begun(&self, context: &CallContext<'_>, walls: &[NaiveDateTime]) -> Result<Option<SeriesId>, Fault> {
        let (diary, mut ids) = (context.work.diary(), vec![]);
        for start in walls.iter().filter_map(|wall| context.business.zone.instant(*wall)) {
            let people = self.query.legs()[0].offers.iter().map(|offer| Resource::Staff(offer.staff.id.clone()));
            let starting =
                people.flat_map(|it| diary.on(start.date_naive(), &it)).filter(|it| it.during.start == start);
            ids.extend(
                starting.filter_map(|busy| if let BusyBy::Booking(id) = &busy.by { Some(id.clone()) } else { None }),
            );
        }
        let found = context.store.bookings(&ids).await?;
        let mut found =
            ids.iter().map(|id| found.get(id).ok_or_else(|| Fault::transient("a booking was being written")));
        let is_this = |it: &Booking| {
            it.customer.phone == self.phone && it.customer.is_called(self.name) && self.query.describes(&it.plan)
        };
        found.find_map(|it| it.map(|it| it.series.clone().filter(|_| is_this(it))).transpose()).transpose()
    }
}
