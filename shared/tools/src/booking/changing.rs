//! What finding, moving and cancelling share: whose booking it is, and the late change that waits for staff.

use schemars::JsonSchema;
use serde::Serialize;
use slotkeeper_engine::{CallContext, Failure, view};
use slotkeeper_rules::access::caller::Claimed;
use slotkeeper_rules::access::role::Role;
use slotkeeper_rules::audit::{ChangeKind, Outcome};
use slotkeeper_rules::base::id::RequestId;
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::request::Asks;
use slotkeeper_store::Stored;

#[derive(Serialize, JsonSchema)]
pub struct Changed {
    /// pending_approval: nothing has changed yet, and staff will decide.
    status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    request: Option<String>,
    booking: view::Booking,
}

/// The phone that the caller acts for.
pub fn claim(context: &mut CallContext, typed: Option<&str>) -> Result<Claimed, Refusal> {
    let claimed = context.call.caller.claim(context.business, typed)?;
    context.summary.phone = Some(claimed.phone.masked());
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

pub fn changed(context: &CallContext, status: &'static str, booking: &Booking) -> Changed {
    Changed { status, request: None, booking: view::Booking::of(booking, &context.business.zone) }
}

/// The reply for a booking whose request waits.
pub fn waiting(context: &mut CallContext, booking: &Booking) -> Changed {
    context.summary.outcome = Outcome::NeedsApproval;
    context.summary.request_id = booking.request.as_ref().map(|request| request.id.clone());
    let request = context.summary.request_id.as_ref().map(ToString::to_string);
    Changed { request, ..changed(context, "pending_approval", booking) }
}

pub async fn ask_staff(
    context: &mut CallContext<'_>,
    booking: &Stored<Booking>,
    asks: Asks,
    reason: Option<&str>,
) -> Result<Changed, Failure> {
    let asking = booking.asking(RequestId::random(&mut context.rng), asks, reason, context.now);
    context.work.put_booking(ChangeKind::Requested, Some(booking), &asking).await?;
    Ok(waiting(context, &asking))
}

/// Whether a booking is within reach of the phone claimed, if one is needed.
pub fn reaches(claimed: Option<&Claimed>) -> impl Fn(&Booking) -> bool {
    move |booking| claimed.is_none_or(|claimed| claimed.owns(booking))
}
