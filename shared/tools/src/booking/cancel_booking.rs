use schemars::JsonSchema;
use serde::Deserialize;
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode};
use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::status::Status;
use slotkeeper_rules::booking::request::Asks;

use super::changing::{Changed, ask_staff, changed, claim_with_id, reaches, waiting};
use crate::{Effect, Tool};

pub static TOOL: Tool = Tool::of::<CancelBooking>("Cancel a booking", Effect::Alters, super::ROLES);

/// Cancels a booking for good, so check with the customer first. Close to the appointment it returns pending_approval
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
    type Output = Changed;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Changed, Failure> {
        let claimed = claim_with_id(context, self.customer_phone.as_deref())?;
        let booking = context.booking(&self.booking_id, reaches(claimed.as_ref())).await?;
        if booking.status == Status::Cancelled {
            return Ok(changed(context, "cancelled", &booking));
        }
        booking.check_not_started(context.now)?;
        let cancelled = booking.cancelled(self.reason.as_deref())?;

        if booking.request.as_ref().is_some_and(|request| request.asks == Asks::Cancel) {
            return Ok(waiting(context, &booking));
        }
        if booking.is_late_to_change(&context.business.rules, context.now) {
            return ask_staff(context, &booking, Asks::Cancel, self.reason.as_deref()).await;
        }
        context.work.put_booking(ChangeKind::Cancelled, Some(&booking), &cancelled).await?;
        Ok(changed(context, "cancelled", &cancelled))
    }
}
