//! Cancelling, confirming, marking and erasing a booking.

use rand::Rng;

use super::customer_checks::Kept;
use super::settling::{self, Settlement};
use super::transition::{Draft, check_notes, check_status_change};
use super::{
    Actor, EventKind, Grouping, Lifecycle, Step, Transition, Whose, customer_checks, deposits, stated_payments,
};
use crate::base::money::Money;
use crate::base::refusal::{BadInput, Refusal};
use crate::base::status::{PaymentStatus, Status};
use crate::booking::Booking;
use crate::booking::contact::Contact;
use crate::booking::request::Asks;
use crate::business::LateCancel;
use crate::scheduling::availability::RuleSet;
use crate::scheduling::obstacles;

/// The status, payment or price that the business records for a booking. Whatever is left out stays as it is.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mark<'a> {
    pub status: Option<Status>,
    pub payment: Option<PaymentStatus>,
    pub price: Option<Money>,
    /// The amount that was really received. Unless `payment` says otherwise, the payment becomes captured.
    pub paid: Option<Money>,
    /// A reason, which is added to the notes.
    pub reason: Option<&'a str>,
    /// Whether to refuse, rather than warn, if confirming the booking breaks a rule that staff may set aside.
    pub strict: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Cancellation<'a> {
    /// A reason, which is added to the notes.
    pub reason: Option<&'a str>,
    /// What staff want the customer to be told.
    pub message: Option<&'a str>,
    pub grouping: Grouping,
    /// Whose cancellation staff say that it is.
    pub whose: Option<Whose>,
    /// The later dates of its series are being cancelled too, so none can take over its deposit.
    pub ends_series: bool,
}

/// Cancels `booking` or, if a customer asks late and the business wants to be asked, records a request.
pub(super) fn cancel(
    lifecycle: &Lifecycle,
    booking: &Booking,
    Cancellation { reason, message, grouping, whose, .. }: Cancellation,
    rng: &mut impl Rng,
) -> Result<Transition, Refusal> {
    let mut draft = Draft::of(booking, lifecycle.actor);
    draft.message = message;
    if booking.status == Status::Cancelled {
        return Ok(draft.finish(Step::Cancelled, None));
    }
    lifecycle.check_not_started(booking)?;
    // The notes are checked before the reason is added, so notes that are only just full never prevent a cancellation.
    check_notes(&booking.customer, reason)?;
    let is_late = lifecycle.is_late(booking) && booking.status.is_active();
    if is_late && lifecycle.business.rules.late_cancel == LateCancel::Ask {
        if booking.request.as_ref().is_none_or(|request| request.asks != Asks::Cancel) {
            draft.ask(lifecycle.request(Asks::Cancel, rng), reason)?;
        }
        return Ok(draft.finish(Step::Requested, reason));
    }
    let whose = if lifecycle.actor.verification().is_some() { Some(Whose::Customer) } else { whose };
    let settlement = settling::of_cancellation(booking, whose, lifecycle.business, lifecycle.now);
    settling::call_off(lifecycle, &mut draft, settlement)?;
    if settlement == Settlement::Undecided && whose.is_none() && lifecycle.actor == Actor::Staff {
        return Err(BadInput::WhoseCancellation.into());
    }
    let is_hers_and_late =
        whose == Some(Whose::Customer) && booking.is_in_late_window(lifecycle.business, lifecycle.now);
    draft.booking.late = is_hers_and_late && !booking.bill.is_an_unpaid_hold();
    match lifecycle.actor {
        Actor::Customer(_) => draft.booking.customer.add_own_note(reason),
        Actor::Owner | Actor::Staff => draft.booking.customer.add_note(reason),
    }
    Ok(draft.finish(Step::Cancelled, reason).with_grouping(grouping))
}

pub(super) fn mark(lifecycle: &Lifecycle, booking: &Booking, mark: Mark) -> Result<Transition, Refusal> {
    let mut draft = Draft::of(booking, lifecycle.actor);
    let status = mark.status.filter(|it| *it != booking.status);
    match status {
        // An assistant repeats the status to record a payment. Staff repeat it to overrule the marks of single parts.
        None if mark.status.is_some() && lifecycle.actor == Actor::Staff => draft.booking.part_marks.clear(),
        None => {}
        Some(Status::Cancelled) => {
            // Staff who give a total as they cancel have said what is kept.
            let is_said = mark.paid.is_some() && lifecycle.actor == Actor::Staff;
            let settlement = if is_said {
                Settlement::Keep
            } else {
                settling::of_cancellation(booking, None, lifecycle.business, lifecycle.now)
            };
            settling::call_off(lifecycle, &mut draft, settlement)?;
        }
        Some(Status::Confirmed) => confirm(lifecycle, &mut draft, mark.strict)?,
        Some(status) => close(lifecycle, &mut draft, status)?,
    }
    draft.set_price(mark.price);
    stated_payments::state(lifecycle, &mut draft.booking, mark.payment, mark.paid.map(|paid| paid.minor))?;
    deposits::release_if_paid(&mut draft.booking);
    draft.note_payment_status();
    let note = draft.add_note(mark.reason, draft.has_events())?;
    Ok(draft.finish(if status == Some(Status::Cancelled) { Step::Cancelled } else { Step::Marked }, note))
}

/// Removes the customer's details, and cancels the booking if it is upcoming. Its prices and payments stay.
pub(super) fn erase(lifecycle: &Lifecycle, booking: &Booking, rng: &mut impl Rng) -> Result<Transition, Refusal> {
    let mut draft = Draft::of(booking, lifecycle.actor);
    draft.end_request(EventKind::Superseded)?;
    if booking.is_upcoming(lifecycle.now) {
        settling::call_off(lifecycle, &mut draft, Settlement::GiveBack)?;
    }
    draft.booking.customer = Contact::new(Contact::ERASED, None, rng);
    if let Some(fingerprint) = &mut draft.booking.origin {
        fingerprint.clear();
        for plan in std::iter::once(&mut draft.booking.plan).chain(draft.booking.imported_as.as_deref_mut()) {
            plan.remove_name(&booking.customer.name, lifecycle.business);
        }
    }
    Ok(draft.finish(Step::Erased, None))
}

/// Accepts a booking that awaits confirmation. Staff can also use it to undo any other status, if the time is still
/// free.
pub(super) fn confirm(lifecycle: &Lifecycle, draft: &mut Draft, strict: bool) -> Result<(), Refusal> {
    let before = draft.booking.clone();
    let kept = Kept::of(&before, false);
    let booking = &mut draft.booking;
    if lifecycle.actor == Actor::Staff && !booking.status.is_active() {
        customer_checks::check_customer_free(lifecycle, booking)?;
        obstacles::check_free(lifecycle.availability(RuleSet::Staff), &booking.plan, &booking.id)?;
        booking.accepted = lifecycle.accepted_conflicts(&booking.id, &booking.plan);
    } else {
        check_status_change(booking.status, Status::Confirmed, false)?;
    }
    // Only staff may set aside what a customer's bar or history rules out, and an unverified caller's booking has not yet been checked for
    // them.
    if lifecycle.actor == Actor::Owner {
        lifecycle.customer.check_not_barred(lifecycle.actor)?;
        customer_checks::check_seen(lifecycle, &booking.plan, kept)?;
        customer_checks::check_prerequisites(lifecycle, &booking.id, &booking.plan)
            .or_else(|lacks| if booking.waived { Ok(()) } else { Err(lacks) })?;
    }
    deposits::waive(lifecycle, booking)?;
    if !booking.status.is_active() {
        settling::reopen(lifecycle, booking);
    }
    booking.status = Status::Confirmed;
    booking.late = false;
    booking.keeps_seat = false;
    // A full set of part marks is what closes a visit, so reopening the visit clears them.
    if booking.is_marked_by_everyone() {
        booking.part_marks.clear();
    }
    draft.warnings = lifecycle.warnings(booking, kept, strict)?;
    draft.happened(EventKind::StatusChanged);
    Ok(())
}

/// Marks the booking as completed, a no-show or rejected.
pub(super) fn close(lifecycle: &Lifecycle, draft: &mut Draft, status: Status) -> Result<(), Refusal> {
    check_status_change(draft.booking.status, status, draft.booking.has_started(lifecycle.now))?;
    draft.end_request(EventKind::Superseded)?;
    let booking = &mut draft.booking;
    // A no-show who turns up after all may find that the seat has gone.
    let has_seat = booking.plan.first().seat
        && (booking.status.is_active() || lifecycle.has_free_seat(&booking.plan, &booking.id));
    booking.status = status;
    booking.keeps_seat = status == Status::Completed && has_seat;
    match status {
        Status::Rejected => settling::settle(lifecycle, draft, Settlement::GiveBack),
        Status::NoShow => settling::settle(lifecycle, draft, Settlement::Keep),
        _ if draft.before.status == Status::NoShow => settling::reopen(lifecycle, booking),
        _ => {}
    }
    draft.happened(EventKind::StatusChanged);
    Ok(())
}
