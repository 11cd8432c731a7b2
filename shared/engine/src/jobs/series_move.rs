//! Moving one booking and the later ones of its series: each by as many days, and to the same time, staff and place.

use std::collections::BTreeMap;

use chrono::{NaiveDate, TimeDelta};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use slotkeeper_rules::base::digest::Digest;
use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::base::refusal::{BadInput, Refusal};
use slotkeeper_rules::base::time::{Dates, Instant};
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::lifecycle::{Amendment, Command, Grouping};
use slotkeeper_rules::scheduling::availability::days_needed;
use slotkeeper_store::{Needs, Stored, UnfinishedMove, bookings};

use super::series::{self, Occurrence};
use super::{Batch, Job, PreviousReply, Tally};
use crate::booking::repeating::Clash;
use crate::booking::steps::{self, Decided};
use crate::call::receipt;
use crate::view::Warning;
use crate::{Call, CallContext, Failure, cursor};

/// If an interrupted move is asked for again within this time of its start, it goes on from where it stopped.
const RESUMED_WITHIN: TimeDelta = TimeDelta::days(1);

pub struct MoveSeries<'a> {
    pub booking_id: &'a str,
    pub if_revision: Option<u32>,
    /// The move of the booking that is named.
    pub amendment: Amendment<'a>,
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct MovedDates {
    /// Each booking that is now as asked, with its new date.
    moved: Vec<Occurrence>,
    clashes: Vec<LeftDate>,
}

/// A booking that could not go to its new `date`, and is as it was.
#[derive(Serialize, Deserialize, JsonSchema)]
struct LeftDate {
    id: BookingId,
    stays_on: NaiveDate,
    #[serde(flatten)]
    clash: Clash,
}

/// The fields of the reply that each round adds to.
#[derive(Default, Deserialize)]
pub struct MoveResults {
    pub warnings: Vec<Warning>,
    #[serde(flatten)]
    pub dates: MovedDates,
}

impl MovedDates {
    fn has(&self, id: &BookingId) -> bool {
        self.moved.iter().map(|it| &it.id).chain(self.clashes.iter().map(|it| &it.id)).any(|done| done == id)
    }
}

impl Job for MoveSeries<'_> {
    /// The series' own item keeps the position, so that asking again without the cursor shifts no date twice.
    type Position = ();
    /// With the booking that was named.
    type Outcome = (Booking, MoveResults);

    async fn next_batch(
        self,
        context: &mut CallContext<'_>,
        position: Option<()>,
        _: &mut Tally,
    ) -> Result<Batch<Self::Outcome, ()>, Failure> {
        let named = context.booking(self.booking_id, |_| true).await?;
        let series = named.series.as_ref().ok_or(BadInput::NotInASeries)?;
        let (asked, now) = (what_is_asked(context.call), context.now);
        let begun = context.work.unfinished_move(series).await?;
        let begun = begun.filter(|it| it.asked == asked && now - it.began < RESUMED_WITHIN);
        if position.is_some() && begun.is_none() {
            return Err(cursor::refusal("that move has ended").into());
        }
        let previous = begun.as_ref().map(|it| PreviousReply(it.receipt.clone()));
        let previous = PreviousReply::read(previous.as_ref(), context.store).await?;
        let MoveResults { mut warnings, mut dates } = previous.unwrap_or_default();
        let old_date = named.plan.promised.date();
        let (began, from, days) = begun.as_ref().map_or_else(
            || (now, named.plan.start(), (self.amendment.date.unwrap_or(old_date) - old_date).num_days()),
            |it| (it.began, it.from, it.days),
        );
        let new_date = |booking: &Booking| booking.plan.promised.date() + TimeDelta::days(days);
        let mut left = left_to_move(context, &named, from, &dates).await?;
        // A booking may be going to where the next one is, so the one that leads the way goes first.
        if days > 0 {
            left.reverse();
        }
        let around = |date| days_needed(context.business, Dates::single(date));
        let days_needed = left.iter().flat_map(|it| [it.plan.promised.date(), new_date(it)]).map(around).collect();
        context.work.load(Needs { days: days_needed, ..steps::needs_for_customers(&left) }).await?;
        if begun.is_none() {
            named.check_revision(self.if_revision)?;
            check_alone(context, &named, &left, self.amendment).await?;
        }

        // The move's progress is written before any booking, so that the transaction has room for it.
        let this_round = UnfinishedMove { asked, began, from, days, receipt: receipt::call_key(context.call) };
        context.work.set_unfinished_move(series, Some(this_round))?;
        let mut shown = named.value.clone();
        let mut has_more = false;
        for booking in &left {
            let date = new_date(booking);
            let amendment = Amendment { date: Some(date), strict: false, grouping: Grouping::All, ..self.amendment };
            match decide(context, booking, amendment, booking.id == named.id).await {
                Ok(decided) => {
                    has_more = !steps::save_if_room(context, &decided).await?;
                    if has_more {
                        break;
                    }
                    dates.moved.push(Occurrence::of(decided.booking()));
                    Warning::add_new(&mut warnings, &decided);
                    if booking.id == named.id {
                        shown = decided.booking().clone();
                    }
                }
                Err(Failure::Refused(refusal, _)) => {
                    let (id, stays_on) = (booking.id.clone(), booking.plan.promised.date());
                    dates.clashes.push(LeftDate { id, stays_on, clash: Clash::of(date, &refusal) });
                }
                Err(fault) => return Err(fault),
            }
        }
        dates.moved.sort_by_key(|it| it.date);
        dates.clashes.sort_by_key(|it| it.stays_on);
        if !has_more {
            context.work.set_unfinished_move(series, None)?;
        }
        Ok(Batch { outcome: (shown, MoveResults { warnings, dates }), next: has_more.then_some(()) })
    }
}

/// A digest of the move's arguments. It leaves out the cursor and the revision, which differ when the same move is tried again.
fn what_is_asked(call: &Call) -> Digest {
    let arguments = call.arguments.as_object().into_iter().flatten();
    let arguments: BTreeMap<_, _> =
        arguments.filter(|(name, _)| !["cursor", "if_revision"].contains(&name.as_str())).collect();
    Digest::of_parts(&[&json!(arguments).to_string()])
}

/// The active bookings of the series from `from` on that no round has dealt with, in order.
async fn left_to_move(
    context: &CallContext<'_>,
    named: &Booking,
    from: Instant,
    done: &MovedDates,
) -> Result<Vec<Stored<Booking>>, Failure> {
    let mut later = series::of_its_customer(context, named, from).await?;
    later.retain(|it| context.call.caller.reaches(it) && !done.has(&it.id));
    let ids: Vec<BookingId> = later.into_iter().map(|booking| booking.id).collect();
    let mut stored = bookings::by_ids(context.store, &ids).await?;
    Ok(ids.iter().filter_map(|id| stored.remove(id)).filter(|it| it.status.is_active()).collect())
}

/// Refuses the whole move if the `named` booking could not be moved even with the `others` of its series out of the way.
async fn check_alone(
    context: &mut CallContext<'_>,
    named: &Stored<Booking>,
    others: &[Stored<Booking>],
    amendment: Amendment<'_>,
) -> Result<(), Failure> {
    let before = context.work.clone();
    for other in others.iter().filter(|other| other.id != named.id) {
        context.work.suppose_gone(other);
    }
    let trial = steps::decide(context, named, Command::Amend(amendment)).await;
    context.work = before;
    trial.map(drop)
}

/// Decides the move of one date. Staff have looked only at the date that they named, so on any other, a warning such as a
/// closed day is a refusal.
async fn decide(
    context: &mut CallContext<'_>,
    booking: &Stored<Booking>,
    amendment: Amendment<'_>,
    is_named: bool,
) -> Result<Decided, Failure> {
    let decided = steps::decide(context, booking, Command::Amend(amendment)).await?;
    let clash = decided.warnings().iter().find(|warning: &&Refusal| !is_named && warning.rules_out_a_date());
    clash.cloned().map_or(Ok(decided), |clash| Err(clash.into()))
}
