use schemars::JsonSchema;
use serde::Deserialize;
use slotkeeper_engine::booking::needs_change::Suspected;
use slotkeeper_engine::booking::steps;
use slotkeeper_engine::{Access, CallContext, Failure, Operation, Shelf, WriteMode, shelves};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::lifecycle::{Cancellation, Command};

use super::changing::{Changed, claim_with_id};
use crate::{Effect, Tool};

pub static TOOL: Tool = Tool::of::<CancelBooking>("Cancel a booking", Effect::Alters);

/// Cancels a booking for good, so check with the customer first. Close to the appointment it may return pending_approval
/// instead: the booking stands until staff agree.
#[derive(Deserialize, JsonSchema)]
struct CancelBooking {
    booking_id: String,
    /// Needed unless the platform supplies the caller's number.
    customer_phone: Option<String>,
    /// In the customer's words, for staff.
    reason: Option<String>,
}

impl Operation for CancelBooking {
    const NAME: &str = "cancel_booking";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = super::ALLOWED;
    const ACCESS: Access =
        shelves::CALL_OFF_BOOKING.and(shelves::CLAIM_BOOKING).and(shelves::JUDGE_BOOKINGS).puts(&[Shelf::Requests]);
    type Output = Changed;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Changed, Failure> {
        let claimed = claim_with_id(context, self.customer_phone.as_deref())?;
        let suspected = Suspected::read(context);
        let found = context.claimed_booking(&self.booking_id, claimed.as_ref(), Default::default());
        let (suspected, booking) = futures::try_join!(suspected, found)?;
        let cancellation = Cancellation { reason: self.reason.as_deref(), ..Cancellation::default() };
        let cancelled = steps::change(context, &booking, Command::Cancel(cancellation)).await?;
        suspected.judge(context, [cancelled.booking()]).await?;
        Ok(Changed::of("cancelled", cancelled.booking(), context))
    }
}
