//! Asking for a deposit, and holding a booking until it is paid.

use chrono::TimeDelta;
use rand::Rng;

use super::transition::Draft;
use super::{Actor, EventKind, Lifecycle, credits, refunds};
use crate::base::id::InvoiceId;
use crate::base::refusal::{BadInput, Refusal};
use crate::base::status::Status;
use crate::base::time::minutes;
use crate::booking::Booking;
use crate::booking::bill::{Invoice, InvoiceKind};
use crate::booking::plan::Segment;
use crate::business::deposit::DepositFrom;

/// For this long after a no-show, a customer counts as new.
const NO_SHOW_COUNTS_FOR: TimeDelta = TimeDelta::days(365);

/// Whether a new booking is asked for a deposit.
#[derive(Clone, Debug, Default)]
pub enum Invoicing {
    #[default]
    Never,
    /// Under this id, if its services and its customer call for one. Staff who choose this want one from any customer.
    IfDue(InvoiceId),
    /// It is a later date of a series whose first date has this invoice.
    LaterDate(Invoice),
}

impl Invoicing {
    /// For the dates of a series that follow `first`.
    pub fn following(first: &Booking) -> Self {
        first.bill.open_invoice().cloned().map_or(Self::Never, Self::LaterDate)
    }
}

/// Whether the booking's customer pays deposits, when `actor` books for her. A stranger always does, and so learns nothing.
fn is_liable(lifecycle: &Lifecycle, actor: Actor, booking: &Booking) -> bool {
    let history = || lifecycle.customer.bookings().filter(|listed| listed.id != booking.id);
    let is_new = || {
        !history().any(|it| it.is_a_visit(lifecycle.now))
            || history().any(|it| it.status == Status::NoShow && lifecycle.now - it.start() <= NO_SHOW_COUNTS_FOR)
    };
    let by_the_rule = || lifecycle.business.rules.deposit_from == DepositFrom::Everyone || is_new();
    [Actor::STRANGER, Actor::Staff].contains(&actor)
        || lifecycle.customer.record.and_then(|record| record.pays_deposits).unwrap_or_else(by_the_rule)
}

fn deposit_on<'s>(lifecycle: &Lifecycle, segments: impl Iterator<Item = &'s Segment>) -> u64 {
    let of =
        |it: &Segment| Some(lifecycle.business.service_by_id(&it.service_id)?.deposit?.on(it.price, it.is_price_from));
    segments.filter_map(of).sum()
}

fn hold(lifecycle: &Lifecycle, booking: &mut Booking, id: InvoiceId, kind: InvoiceKind) {
    let due_at = lifecycle.now + minutes(lifecycle.business.rules.hold_minutes);
    booking.bill.invoice =
        Some(Invoice { id, due_at, kind, needs_staff: !booking.needs_no_staff(), is_overdue: false });
    booking.status = Status::PendingConfirmation;
}

/// Spends what credits a new `booking` can, and holds it for any deposit on the rest.
pub(super) fn charge_new(lifecycle: &Lifecycle, booking: &mut Booking, invoicing: Invoicing) -> Result<(), Refusal> {
    credits::spend(lifecycle, booking, |_| true);
    match invoicing {
        Invoicing::Never => {}
        Invoicing::IfDue(id) => {
            if lifecycle.actor == Actor::Staff && deposit_on(lifecycle, booking.plan.segments()) == 0 {
                return Err(BadInput::NoDepositToAsk.into());
            }
            let deposit = deposit_on(lifecycle, booking.charged_segments());
            if deposit > 0 && is_liable(lifecycle, lifecycle.actor, booking) {
                booking.bill.deposit = Some(deposit);
                hold(lifecycle, booking, id, InvoiceKind::Hold);
            }
        }
        Invoicing::LaterDate(invoice) => {
            let needs_staff = !booking.needs_no_staff();
            booking.bill.invoice = Some(Invoice { kind: InvoiceKind::LaterDate, needs_staff, ..invoice });
            booking.status = Status::PendingConfirmation;
        }
    }
    Ok(())
}

/// Judges the credits and the deposit again, after `asker` has changed the booking's time, services or customer.
///
/// The deposit changes by as much as the change makes it, so a move keeps it, and what staff once waived stays waived. Another
/// customer has none of that.
pub(super) fn judge_change(
    lifecycle: &Lifecycle,
    draft: &mut Draft,
    asker: Actor,
    is_for_another: bool,
    rng: &mut impl Rng,
) {
    let before = draft.before;
    let booking = &mut draft.booking;
    credits::reassign(lifecycle, before, booking);
    let charged = |booking: &Booking| Vec::from_iter(booking.charged_segments().map(|it| it.service_id.clone()));
    if is_for_another || charged(before) != charged(booking) {
        let is_liable = is_liable(lifecycle, asker, booking) || (!is_for_another && before.bill.deposit > Some(0));
        let wanted = |booking: &Booking| if is_liable { deposit_on(lifecycle, booking.charged_segments()) } else { 0 };
        let old = before.bill.deposit.unwrap_or(0);
        let new = if is_for_another { wanted(booking) } else { (old + wanted(booking)).saturating_sub(wanted(before)) };
        // The later dates of a series wait for this one's deposit, and must not be let off by a change to it.
        let holds_a_series = before.series.is_some() && before.bill.is_an_unpaid_hold();
        // Nor may a late change to another service free a deposit that a late cancellation would keep.
        let is_forfeitable = before.must_say_whose(lifecycle.business, lifecycle.now);
        let least = if holds_a_series || is_forfeitable { old.min(booking.charge()) } else { 0 };
        let new = if asker == Actor::Staff { new.min(old) } else { new.max(least) };
        if new != old {
            booking.bill.deposit = Some(new);
        }
        if new > old && new > booking.bill.secured() {
            match &mut booking.bill.invoice {
                Some(Invoice { kind: kind @ InvoiceKind::LaterDate, .. }) => *kind = InvoiceKind::Hold,
                Some(Invoice { is_overdue: false, .. }) => {}
                _ => hold(lifecycle, booking, InvoiceId::random(rng), InvoiceKind::Difference),
            }
        }
    }
    // What she has paid beyond a lower final price is hers.
    if booking.charge() < before.charge() && !booking.plan.is_price_from() {
        refunds::give_back(lifecycle, booking, booking.bill.at_stake().saturating_sub(booking.charge()));
    }
    release_if_paid(booking);
    let as_told = |booking: &Booking| (booking.status, booking.bill.deposit_due());
    if as_told(booking) != as_told(before) && !draft.has_event(EventKind::Rescheduled) {
        draft.happened(EventKind::Rescheduled);
    }
}

/// Says whether the business has yet to accept `booking`. One that waits for a deposit goes on waiting either way.
pub(super) fn set_needs_staff(booking: &mut Booking, needs_staff: bool) {
    match &mut booking.bill.invoice {
        Some(invoice) => invoice.needs_staff = needs_staff,
        None => booking.status = if needs_staff { Status::PendingConfirmation } else { Status::Confirmed },
    }
}

/// Ends the wait for a deposit, which confirms the booking unless it also needs staff.
pub(super) fn release(booking: &mut Booking) {
    if let Some(invoice) = booking.bill.invoice.take() {
        set_needs_staff(booking, invoice.needs_staff);
    }
}

/// As [`release`], if the booking waits for its own deposit and that is paid.
pub(super) fn release_if_paid(booking: &mut Booking) {
    if booking.bill.deposit_due() == 0
        && booking.bill.invoice.as_ref().is_some_and(|it| it.kind != InvoiceKind::LaterDate)
    {
        release(booking);
    }
}

/// Lets the booking stand on whatever has been paid. Only staff may.
pub(super) fn waive(lifecycle: &Lifecycle, booking: &mut Booking) -> Result<(), Refusal> {
    if booking.bill.invoice.is_some() && lifecycle.actor != Actor::Staff {
        return Err(Refusal::DepositUnpaid);
    }
    booking.bill.invoice = None;
    booking.bill.deposit = booking.bill.deposit.map(|deposit| deposit.min(booking.bill.secured()));
    Ok(())
}
