//! Cancelling as staff: one booking, or it and the rest of its series.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::base::refusal::BadInput;
use slotkeeper_rules::lifecycle::{Cancellation, Command, Grouping};

use crate::cursor::Cursor;
use crate::view::{Occurrence, StaffBooking};

#[derive(Deserialize, JsonSchema)]
pub struct Cancel {
    booking_id: String,
    reason: Option<String>,
    /// For the customer's text.
    #[schemars(length(max = 300))]
    message: Option<String>,
    #[serde(default)]
    rest_of_series: bool,
    /// Limits `rest_of_series` to the bookings with these ids, as the desk's Undo does to those that it booked.
    only: Option<Vec<String>>,
    if_revision: Option<u32>,
    cursor: Option<Cursor<Vec<Occurrence>>>,
}

#[derive(Serialize, JsonSchema)]
pub struct Cancelled {
    booking: StaffBooking,
    /// The later bookings of the series.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    cancelled: Vec<Occurrence>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cursor: Option<Cursor<Vec<Occurrence>>>,
}

impl Operation for Cancel {
    const NAME: &str = "cancel";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::DIARY;
    type Output = Cancelled;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Cancelled, Failure> {
        let old = context.booking(&self.booking_id, |_| true).await?;
        // A later round finds the booking as the first round left it.
        old.check_revision(self.if_revision.filter(|_| self.cursor.is_none()))?;
        let cancel = |among| {
            Command::Cancel(Cancellation { reason: self.reason.as_deref(), message: self.message.as_deref(), among })
        };
        let later = match &old.series {
            _ if !self.rest_of_series => vec![],
            Some(series) => context.store.series(series, old.plan.start()).await?,
            None => return Err(BadInput::NotInASeries.into()),
        };
        let only: Option<Vec<BookingId>> =
            self.only.as_ref().map(|typed| typed.iter().filter_map(|it| BookingId::parse(it)).collect());
        let later: Vec<BookingId> = later
            .into_iter()
            .filter(|it| only.as_ref().is_none_or(|only| only.contains(&it.id)))
            .filter(|it| it.id != old.id && it.status.is_active() && context.call.caller.reaches(it))
            .map(|it| it.id)
            .collect();
        let first = context
            .change(&old, cancel(if later.is_empty() { Grouping::Alone } else { Grouping::FirstOfSeries }))
            .await?;
        // The customer is told of the first that is cancelled and has not started.
        let mut is_told = self.cursor.is_some() || (first.step().is_some() && !old.has_started(context.now));
        let stored = context.store.bookings(&later).await?;
        let (mut cancelled, mut has_more) = (self.cursor.map(|cursor| cursor.0).unwrap_or_default(), false);
        for next in later.iter().filter_map(|id| stored.get(id)).filter(|it| it.status.is_active()) {
            let decided =
                context.decide(next, cancel(if is_told { Grouping::Further } else { Grouping::FirstOfSeries })).await?;
            is_told |= !next.has_started(context.now);
            has_more = !context.save_if_room(&decided).await?;
            if has_more {
                break;
            }
            cancelled.push(Occurrence::of(next));
        }
        let shown = StaffBooking::of(first.booking(), context);
        Ok(Cancelled { booking: shown, cursor: has_more.then(|| Cursor(cancelled.clone())), cancelled })
    }
}
