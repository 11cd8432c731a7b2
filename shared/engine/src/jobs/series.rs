//! Booking a series: the same appointment every so many weeks.

use chrono::{NaiveDate, NaiveDateTime};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_rules::base::id::{BookingId, SeriesId};
use slotkeeper_rules::base::parse;
use slotkeeper_rules::base::refusal::{BadInput, Refusal};
use slotkeeper_rules::base::time::{Dates, Instant};
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::hold::{BusyBy, Resource};
use slotkeeper_rules::lifecycle::{Grouping, Invoicing, Source};
use slotkeeper_rules::scheduling::availability::days_needed;
use slotkeeper_store::{Fault, Needs, bookings};

use super::{Batch, Job, PreviousReply, Tally};
use crate::booking::by_staff::BookingDetails;
use crate::booking::repeating::{Clash, MAX_OCCURRENCES, MAX_WEEKS_APART, starts_of};
use crate::booking::steps;
use crate::view::Warning;
use crate::{CallContext, Failure};

#[derive(Clone, Copy, Deserialize, JsonSchema)]
pub struct Repeat {
    /// How many weeks apart the bookings are. The default is 1.
    pub(super) every_weeks: Option<u64>,
    /// Make it a standing appointment, with this many bookings in all.
    pub(super) count: u64,
}

impl Repeat {
    fn starts(self, first: NaiveDateTime) -> Result<Vec<NaiveDateTime>, Refusal> {
        let weeks = self.every_weeks.unwrap_or(1);
        if !(1..=MAX_WEEKS_APART).contains(&weeks) || !(1..=MAX_OCCURRENCES).contains(&self.count) {
            return Err(
                BadInput::RepeatOutOfRange { max_every_weeks: MAX_WEEKS_APART, max_count: MAX_OCCURRENCES }.into()
            );
        }
        let starts = starts_of(first, weeks, self.count);
        starts.map(|start| parse::diary_date(&start.date().to_string()).map(|_| start)).collect()
    }
}

/// One booking of a series.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Occurrence {
    pub(super) id: BookingId,
    pub(super) date: NaiveDate,
}

impl Occurrence {
    pub(super) fn of(booking: &Booking) -> Self {
        Self { id: booking.id.clone(), date: booking.plan.promised.date() }
    }
}

/// A series, as far as it has been booked.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Series {
    series_id: SeriesId,
    /// Each date that was asked for and now has a booking, new or not.
    booked: Vec<Occurrence>,
    /// All the bookings that the series had before this action, for example when it is being extended.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    existing: Vec<Occurrence>,
    clashes: Vec<Clash>,
}

impl Series {
    fn dates_done(&self) -> usize {
        self.booked.len() + self.clashes.len()
    }
}

/// The fields of the reply that each round adds to.
#[derive(Deserialize)]
pub struct SeriesResults {
    pub warnings: Vec<Warning>,
    #[serde(flatten)]
    pub series: Series,
}

pub struct BookSeries<'a> {
    pub details: BookingDetails<'a>,
    pub first_start: NaiveDateTime,
    pub repeat: Repeat,
    /// The series that these dates are to join, if that is known.
    pub series: Option<SeriesId>,
}

#[derive(Serialize, Deserialize)]
pub struct SeriesPosition {
    /// With this, the remaining days can be loaded in the same round trip as the previous reply.
    dates_done: usize,
    previous: PreviousReply,
}

impl Job for BookSeries<'_> {
    type Position = SeriesPosition;
    /// With the first booking of the series.
    type Outcome = (Booking, SeriesResults);

    async fn next_batch(
        self,
        context: &mut CallContext<'_>,
        from: Option<SeriesPosition>,
        _: &mut Tally,
    ) -> Result<Batch<Self::Outcome, SeriesPosition>, Failure> {
        let mut details = self.details;
        let store = context.store;
        let starts = self.repeat.starts(self.first_start)?;
        let remaining = starts.get(from.as_ref().map_or(0, |from| from.dates_done)..).unwrap_or_default();

        let days = remaining.iter().map(|start| days_needed(context.business, Dates::single(start.date()))).collect();
        let needs = Needs { days, phones: Vec::from_iter(details.phone.clone()), ..Needs::default() };
        let previous = PreviousReply::read(from.as_ref().map(|from| &from.previous), store);
        let (previous, ()) = futures::try_join!(previous, async { Ok(context.work.load(needs).await?) })?;
        let SeriesResults { mut series, mut warnings } = match previous {
            Some(results) => results,
            None => {
                let begun = match self.series {
                    Some(series) => Some(series),
                    None => series_begun_earlier(context, &details, &starts).await?,
                };
                let series_id = begun.unwrap_or_else(|| {
                    let new = SeriesId::random(&mut context.rng);
                    context.work.expect_new_series(&new);
                    new
                });
                let series = Series { series_id, booked: vec![], existing: vec![], clashes: vec![] };
                SeriesResults { series, warnings: vec![] }
            }
        };
        let mut stored = bookings::of_series(store, &series.series_id, Instant::UNIX_EPOCH).await?;
        stored.retain(|booking| !booking.status.is_called_off() && context.call.caller.reaches(booking));
        if from.is_none() {
            series.existing = stored.iter().map(Occurrence::of).collect();
        }
        let mut first = match series.booked.first() {
            Some(first) => Some(context.booking(first.id.as_str(), |_| true).await?.value),
            None => None,
        };

        let mut first_refusal = None;
        for start in remaining {
            // Every occurrence is with the staff of the first, and at its place.
            if let Some(pinned) = first.as_ref().and_then(|first| details.query.pinned_to(&first.plan)) {
                details.query = pinned;
            }
            if let Some(there) = stored.iter().find(|booking| booking.plan.promised.date() == start.date()) {
                series.booked.push(Occurrence::of(there));
                first.get_or_insert_with(|| there.clone());
                continue;
            }
            // One event has the words for the whole series: that of its first booking that has not started.
            let last_start = series.booked.last().map(|last| last.date.and_time(start.time()));
            let grouping = if last_start.is_some_and(|last| context.business.zone.reaching(last) > context.now) {
                Grouping::Further
            } else if starts.len() > 1 {
                Grouping::FirstOfSeries
            } else {
                Grouping::Alone
            };
            let mut new = details.at(*start, Source::Series(series.series_id.clone(), grouping), context);
            if let Some(first) = first.as_ref().or(stored.first()) {
                new.invoicing = Invoicing::following(first);
            }
            match steps::decide_new(context, new).await {
                Ok(decided) => {
                    if !steps::save_if_room(context, &decided).await? {
                        break;
                    }
                    series.booked.push(Occurrence::of(decided.booking()));
                    first.get_or_insert_with(|| decided.booking().clone());
                    Warning::add_new(&mut warnings, &decided);
                }
                Err(Failure::Refused(refusal, _)) => {
                    series.clashes.push(Clash::of(start.date(), &refusal));
                    first_refusal.get_or_insert(refusal);
                }
                Err(fault) => return Err(fault),
            }
        }

        let first = first.ok_or(first_refusal.unwrap_or(Refusal::SlotTaken { obstacles: vec![] }))?;
        let dates_done = series.dates_done();
        let next = (dates_done < starts.len())
            .then(|| SeriesPosition { dates_done, previous: PreviousReply::of_this_round(context) });
        Ok(Batch { outcome: (first, SeriesResults { series, warnings }), next })
    }
}

/// Finds the series that an interrupted run of the same action began, by its bookings at any of these very `starts`.
async fn series_begun_earlier(
    context: &CallContext<'_>,
    details: &BookingDetails<'_>,
    starts: &[NaiveDateTime],
) -> Result<Option<SeriesId>, Fault> {
    let mut ids = vec![];
    for start in starts.iter().filter_map(|start| context.business.zone.instant(*start)) {
        for offer in &details.query.legs()[0].offers {
            for busy in context.work.diary().on(start.date_naive(), &Resource::Staff(offer.staff.id.clone())) {
                if let BusyBy::Booking(id) = &busy.by
                    && busy.during.start == start
                {
                    ids.push(id.clone());
                }
            }
        }
    }
    let bookings = bookings::by_ids(context.store, &ids).await?;
    for id in &ids {
        let booking = bookings.get(id).ok_or_else(|| Fault::transient("a booking was being written"))?;
        let is_same_customer = booking.customer.phone == details.phone && booking.customer.is_called(details.name);
        if booking.series.is_some() && is_same_customer && details.query.describes(&booking.plan) {
            return Ok(booking.series.clone());
        }
    }
    Ok(None)
}

/// The bookings of `booking`'s series that are its customer's and start at `from` or later, in order. Fails if it is in no series.
pub async fn of_its_customer(
    context: &CallContext<'_>,
    booking: &Booking,
    from: Instant,
) -> Result<Vec<Booking>, Failure> {
    let series = booking.series.as_ref().ok_or(BadInput::NotInASeries)?;
    let mut all = bookings::of_series(context.store, series, from).await?;
    // Format 2 left a booking in its series when it was edited to another customer.
    all.retain(|it| it.customer.is_same_customer(&booking.customer));
    Ok(all)
}
