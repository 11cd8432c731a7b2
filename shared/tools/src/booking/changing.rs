//! What finding, moving and cancelling share: whose booking it is, and the reply.

use schemars::JsonSchema;
use serde::Serialize;
use slotkeeper_engine::money::view::HowToPay;
use slotkeeper_engine::{CallContext, schema};
use slotkeeper_rules::access::caller::Claimed;
use slotkeeper_rules::access::role::Role;
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::lifecycle::Actor;

use super::telling::{Shown, record_read, speaker};

#[derive(Serialize, JsonSchema)]
#[schemars(transform = schema::abridge)]
pub struct Changed {
    /// pending_approval: nothing has changed yet, and staff will decide.
    status: &'static str,
    say: String,
    #[serde(flatten)]
    how_to_pay: HowToPay,
    #[serde(skip_serializing_if = "Option::is_none")]
    request: Option<String>,
    booking: Shown,
}

impl Changed {
    /// `status` is what to say if the change went through. A move or cancellation that goes through ends any earlier request, so a
    /// request that the booking still has must be this change, waiting for staff.
    pub fn of(status: &'static str, booking: &Booking, context: &CallContext) -> Self {
        let request = booking.request.as_ref().map(|request| request.id.to_string());
        // A stranger must not hear of the customer's other bookings.
        let left_lacking: Vec<_> =
            context.work.left_lacking.iter().copied().filter(|_| context.actor() != Actor::STRANGER).collect();
        let speaker = speaker(booking, record_read(booking, context), context);
        Self {
            status: if request.is_some() { "pending_approval" } else { status },
            say: speaker.booking(booking, context.needs_change(booking), Some(&left_lacking)),
            request,
            how_to_pay: HowToPay::of([booking], context),
            booking: Shown::of(booking, context),
        }
    }

    /// After a change of name alone, which never waits and leaves any request as it was.
    pub fn renamed(booking: &Booking, context: &CallContext) -> Self {
        Self { status: "rescheduled", request: None, ..Self::of("rescheduled", booking, context) }
    }

    /// For a change that would leave `booking` as `after`.
    pub fn not_yet(booking: &Booking, after: &Booking, context: &CallContext) -> Self {
        let say = speaker(booking, record_read(booking, context), context).change(booking, after);
        Self {
            status: "preview",
            say,
            request: None,
            how_to_pay: HowToPay::default(),
            booking: Shown::of(booking, context),
        }
    }
}

/// Finds the number that the caller acts for, and notes it for the log.
pub fn claim(context: &mut CallContext, typed: Option<&str>) -> Result<Claimed, Refusal> {
    let claimed = context.call.caller.claim(context.business, typed)?;
    context.summary.phone = Some(claimed.phone().masked());
    Ok(claimed)
}

/// Whether a booking's id is enough. The owner reaches every booking, and a walk-in has no phone.
pub fn needs_no_phone(context: &CallContext, typed: Option<&str>) -> bool {
    context.call.caller.role == Role::Owner && typed.is_none()
}

/// As [`claim`], for a call that names a booking.
pub fn claim_with_id(context: &mut CallContext, typed: Option<&str>) -> Result<Option<Claimed>, Refusal> {
    if needs_no_phone(context, typed) { Ok(None) } else { claim(context, typed).map(Some) }
}
