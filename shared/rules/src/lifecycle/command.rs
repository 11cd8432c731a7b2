//! What can be asked of a booking that exists.

use chrono::NaiveDate;

use super::{Amendment, Cancellation, CardPayment, Correction, Grouping, Mark, Paying, RefundNews, Refunding};
use crate::base::id::{RequestId, StaffId};
use crate::base::status::Status;
use crate::base::time::Instant;
use crate::booking::Booking;
use crate::booking::bill::PassedDeposit;
use crate::booking::contact::Contact;
use crate::booking::request::Asks;
use crate::business::{Business, Staff};
use crate::customer::identity::CustomerRef;

/// A step that can be applied to an existing booking.
#[derive(Clone, Copy, Debug)]
pub enum Command<'a> {
    /// Moves the booking, or changes its services or staff. Moving it to its own time withdraws a waiting request.
    Amend(Amendment<'a>),
    Cancel(Cancellation<'a>),
    /// The customer says that they will be there.
    Attend,
    /// The holder of the number says that they did not make the booking. The field is when they were first texted about
    /// it.
    Disown {
        first_texted_at: Instant,
    },
    /// Records a status, a payment or a price.
    Mark(Mark<'a>),
    /// A professional marks her own part of a visit that she shares. `Confirmed` takes her mark back.
    MarkPart {
        staff: &'a StaffId,
        status: Status,
        reason: Option<&'a str>,
    },
    /// Corrects the customer, the length or the notes.
    Edit(Correction<'a>),
    /// Moves a pupil to the session's new teacher, whose time the session already holds.
    Follow {
        teacher: &'a Staff,
        reason: Option<&'a str>,
        message: Option<&'a str>,
    },
    Approve(&'a RequestId),
    Reject(&'a RequestId),
    /// Staff have looked at a booking that is doubtful or in conflict, and keep it.
    Dismiss,
    /// Staff have told the customer themselves how the booking stands, since no text reached her.
    MarkTold,
    /// Puts the booking under its customer's id and main number.
    Link(&'a CustomerRef),
    Pay(Paying<'a>),
    Refund(Refunding<'a>),
    /// Money has come through Stripe.
    Receive(CardPayment<'a>),
    /// The deposit that a later date of a series waited for is no longer due.
    Release,
    /// The deposit was not paid in time.
    Lapse {
        to_staff: bool,
        grouping: Grouping,
    },
    /// Takes over the deposit of an earlier date of its series, which was cancelled in time.
    Inherit(&'a PassedDeposit),
    /// Stripe has answered about the refund that has this idempotency key.
    FollowRefund {
        key: &'a str,
        news: &'a RefundNews,
    },
    /// Removes the customer's details, and cancels the booking if it is upcoming.
    Erase,
}

impl Command<'_> {
    /// The customer whose state must be loaded for this step. After a new name, that is whom the name leads to.
    pub fn customer(&self, booking: &Booking) -> Contact {
        match self {
            Self::Edit(correction) => correction.of(&booking.customer),
            Self::Amend(Amendment { name: Some(new), .. }) => new.on(&booking.customer),
            _ => booking.customer.clone(),
        }
    }

    /// Whether this step may pass the booking's deposit to the next date of its series, which must then be looked for.
    pub fn may_pass_deposit(&self, booking: &Booking) -> bool {
        let calls_off = match self {
            Self::Cancel(cancellation) => !cancellation.ends_series,
            Self::Mark(mark) => mark.status.is_some_and(Status::is_called_off),
            _ => false,
        };
        calls_off && booking.series.is_some() && booking.status.is_active() && booking.bill.deposit > Some(0)
    }

    /// The date whose diary must be loaded for this step, if any.
    pub fn date(&self, booking: &Booking, business: &Business) -> Option<NaiveDate> {
        match (self, booking.request.as_ref().map(|request| &request.asks)) {
            (Self::Amend(amendment), _) => Some(amendment.date(booking)),
            (Self::Approve(_), Some(Asks::Reschedule { to, .. })) => Some(to.promised.date()),
            (Self::Dismiss | Self::Edit(_) | Self::MarkPart { .. }, _) => {
                Some(business.zone.date(booking.plan.start()))
            }
            (Self::Mark(mark), _) if mark.status.is_some_and(|status| status != booking.status) => {
                Some(business.zone.date(booking.plan.start()))
            }
            _ => None,
        }
    }
}
