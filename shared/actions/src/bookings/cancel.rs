//! Cancelling as staff: one booking, or it and the rest of its series.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::cursor::Cursor;
use slotkeeper_engine::jobs::cancellation::{CancelBookings, CancellationResults};
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode, jobs, shelves};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::base::limits::MAX_ADDED_MESSAGE;
use slotkeeper_rules::lifecycle::Whose;
use slotkeeper_store::Access;

use crate::description::{CommandLine, HelpGroup, StaffAction, Usage};
use crate::view::StaffBooking;

/// Cancel a booking.
#[derive(Deserialize, JsonSchema)]
pub struct Cancel {
    booking_id: String,
    reason: Option<String>,
    /// For the customer to read, in their text.
    #[schemars(length(max = MAX_ADDED_MESSAGE))]
    message: Option<String>,
    /// customer or business. A late cancellation keeps a deposit or credit only if it is the customer's.
    whose: Option<Whose>,
    /// Also cancel the later bookings of its series.
    #[serde(default)]
    rest_of_series: bool,
    /// Limits `rest_of_series` to the bookings with these ids, as the desk's Undo does to those that it booked.
    only: Option<Vec<String>>,
    /// Do it only if the booking is still at this revision.
    if_revision: Option<u32>,
    cursor: Option<Cursor>,
}

#[derive(Serialize, JsonSchema)]
pub struct Cancelled {
    booking: StaffBooking,
    #[serde(flatten)]
    results: CancellationResults,
    #[serde(skip_serializing_if = "Option::is_none")]
    cursor: Option<Cursor>,
}

impl StaffAction for Cancel {
    const COMMAND: CommandLine =
        CommandLine::Derived(HelpGroup::Diary, &[Usage::Positional(&["booking_id"]), Usage::Omitted(&["only"])]);
    const EXAMPLE: &str = r#"{"booking_id": "BK-7QF3M2XA", "reason": "Rang to cancel", "by": "Ana"}"#;
}

impl Operation for Cancel {
    const NAME: &str = "cancel";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::DIARY;
    const ACCESS: Access = shelves::CALL_OFF_BOOKING;
    type Output = Cancelled;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Cancelled, Failure> {
        let job = CancelBookings {
            booking_id: &self.booking_id,
            if_revision: self.if_revision,
            reason: self.reason.as_deref(),
            message: self.message.as_deref(),
            whose: self.whose,
            rest_of_series: self.rest_of_series,
            only: self.only.map(|ids| ids.iter().filter_map(|typed| BookingId::parse(typed)).collect()),
        };
        let round = jobs::round(context, job, self.cursor).await?;
        let (booking, results) = round.outcome;
        Ok(Cancelled { booking: StaffBooking::of(&booking, context), results, cursor: round.cursor })
    }
}
