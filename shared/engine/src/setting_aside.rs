//! Whether staff could make a booking or a move that the owner's assistant was refused.
//!
//! A refusal names only the first rule that is broken, and the time may be taken as well. So the step is also decided as staff's
//! own, and nothing of that is saved.

use chrono::NaiveDateTime;
use slotkeeper_rules::access::caller::Caller;
use slotkeeper_rules::base::refusal::{BadInput, Refusal};
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::lifecycle::{Actor, Amendment, Command};
use slotkeeper_store::Stored;

use crate::booking::by_staff::{self, BookingDetails};
use crate::booking::steps;
use crate::{Call, CallContext, Failure};

/// Whether the caller is the owner's assistant, there is a hosted desk, and `refusal` is of a rule that does not bind staff.
pub fn is_for_the_desk(context: &CallContext, refusal: &Refusal) -> bool {
    context.actor() == Actor::Owner && context.call.host.desk_site.is_some() && staff_are_free_of(refusal)
}

fn staff_are_free_of(refusal: &Refusal) -> bool {
    match refusal {
        Refusal::ForPartyMember { refusal, .. } | Refusal::CourseTooLong { refusal, .. } => staff_are_free_of(refusal),
        Refusal::Barred
        | Refusal::InPast
        | Refusal::AlreadyStarted
        | Refusal::TooFar { .. }
        | Refusal::NeedsFirst { .. }
        | Refusal::Closed { .. }
        | Refusal::OutsideHours
        | Refusal::OffGrid { .. }
        | Refusal::NoSession
        | Refusal::StaffOff
        | Refusal::Elsewhere { .. }
        | Refusal::AddOnAlone { .. }
        | Refusal::StaffOnly { .. }
        | Refusal::NoNewCustomers { .. }
        | Refusal::DayLimit { .. }
        | Refusal::UpcomingLimit { .. } => true,
        _ => false,
    }
}

/// Refuses a booking that staff would be refused too.
pub async fn check_booking(
    context: &mut CallContext<'_>,
    details: &BookingDetails<'_>,
    wall: NaiveDateTime,
) -> Result<(), Failure> {
    let call = from_staff(context);
    unless_naming_someone_would_do(by_staff::book(&mut context.for_a_trial(&call), details, wall).await)
}

/// Refuses a move that staff would be refused too.
pub async fn check_move(
    context: &mut CallContext<'_>,
    booking: &Stored<Booking>,
    amendment: Amendment<'_>,
) -> Result<(), Failure> {
    let call = from_staff(context);
    let command = Command::Amend(amendment);
    unless_naming_someone_would_do(steps::decide(&mut context.for_a_trial(&call), booking, command).await)
}

fn from_staff(context: &CallContext) -> Call {
    Call { caller: Caller::staff(), ..context.call.clone() }
}

/// To book someone who is not at work, staff must name them and the place, which they can do in the form.
fn unless_naming_someone_would_do<T>(outcome: Result<T, Failure>) -> Result<(), Failure> {
    match outcome {
        Ok(_) | Err(Failure::Refused(Refusal::NoOneAtWork | Refusal::BadInput(BadInput::PlaceNeeded { .. }), _)) => {
            Ok(())
        }
        Err(failure) => Err(failure),
    }
}
