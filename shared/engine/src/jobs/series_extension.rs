//! Adding dates to the end of a series.

use chrono::{Datelike, NaiveDateTime, TimeDelta};
use serde::{Deserialize, Serialize};
use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::base::refusal::{BadInput, Refusal};
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::repeats::Repeats;
use slotkeeper_rules::customer::identity::CustomerIdentity;
use slotkeeper_rules::scheduling::moving::NewServices;
use slotkeeper_rules::scheduling::query::SlotQuery;

use super::series::{self, BookSeries, Repeat, SeriesPosition, SeriesResults};
use super::{Batch, Job, Tally};
use crate::booking::by_staff::BookingDetails;
use crate::booking::repeating::MAX_WEEKS_APART;
use crate::{CallContext, Failure};

pub struct ExtendSeries<'a> {
    /// Any booking of the series.
    pub booking_id: &'a str,
    pub count: u64,
    /// `None` keeps the series' own rhythm.
    pub every_weeks: Option<u64>,
    pub strict: bool,
}

/// How the series goes on. The first round settles it, since the series has another last date after that.
#[derive(Serialize, Deserialize)]
pub struct Pattern {
    /// The booking whose services, staff, place and price the new ones have.
    like: BookingId,
    first_start: NaiveDateTime,
    every_weeks: u64,
}

impl Pattern {
    fn of(series: &[Booking], every_weeks: Option<u64>, now: NaiveDateTime) -> Result<Self, Refusal> {
        let every_weeks = every_weeks.or(Repeats::weeks_of(series).map(u64::from)).ok_or(BadInput::NoRhythm)?;
        let standing: Vec<&Booking> = series.iter().filter(|it| !it.status.is_called_off()).collect();
        // The last date may have been moved by itself, so the new ones follow the last that is like the one before it.
        let habit =
            |it: &Booking| (it.plan.promised.weekday(), it.plan.promised.time(), it.plan.first().staff_id.clone());
        let usual = standing.windows(2).rfind(|pair| habit(pair[0]) == habit(pair[1])).map(|pair| pair[1]);
        let last = standing.last().copied().or(series.last()).ok_or(Refusal::NoBooking)?;
        let like = usual.unwrap_or(last);
        // Booking the series refuses a number of weeks that is out of range.
        let step = TimeDelta::weeks(every_weeks.clamp(1, MAX_WEEKS_APART) as i64);
        let mut first_start = like.plan.promised;
        while first_start <= now.max(last.plan.promised + step / 2) {
            first_start += step;
        }
        Ok(Self { like: like.id.clone(), first_start, every_weeks })
    }
}

impl Job for ExtendSeries<'_> {
    type Position = (Pattern, SeriesPosition);
    /// With the first of the new bookings.
    type Outcome = (Booking, SeriesResults);

    async fn next_batch(
        self,
        context: &mut CallContext<'_>,
        from: Option<Self::Position>,
        tally: &mut Tally,
    ) -> Result<Batch<Self::Outcome, Self::Position>, Failure> {
        let business = context.business;
        let (pattern, from) = match from {
            Some((pattern, position)) => (pattern, Some(position)),
            None => {
                let named = context.booking(self.booking_id, |_| true).await?;
                let series = series::of_its_customer(context, &named, Instant::UNIX_EPOCH).await?;
                (Pattern::of(&series, self.every_weeks, business.zone.wall(context.now))?, None)
            }
        };
        let like = context.booking(pattern.like.as_str(), |_| true).await?;
        context.call.caller.check_is_all_theirs(&like)?;
        let customer = CustomerIdentity::of(&like.customer).ok_or(BadInput::BookingErased)?;
        let query = SlotQuery::moving(business, &like.id, &like.plan, NewServices::default(), None, None)?;
        let details = BookingDetails {
            asks_deposit: false,
            query: query.with_its_staff()?,
            name: &customer.name,
            phone: customer.phone.clone(),
            is_phone_doubtful: false,
            notes: None,
            strict: self.strict,
        };
        let repeat = Repeat { every_weeks: Some(pattern.every_weeks), count: self.count };
        let job = BookSeries { details, first_start: pattern.first_start, repeat, series: like.series.clone() };
        let Batch { outcome, next } = job.next_batch(context, from, tally).await?;
        Ok(Batch { outcome, next: next.map(|position| (pattern, position)) })
    }
}
