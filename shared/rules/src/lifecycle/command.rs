//! What can be asked of a booking that exists.

use chrono::NaiveDate;

use super::{Amendment, Cancellation, Correction, Mark};
use crate::base::id::{RequestId, StaffId};
use crate::base::status::Status;
use crate::base::time::Instant;
use crate::booking::Booking;
use crate::booking::request::Asks;
use crate::business::{Business, Staff};
use crate::customer::identity::CustomerIdentity;

/// What is asked of a booking that exists.
#[derive(Clone, Copy, Debug)]
pub enum Command<'a> {
    /// To its own time, this withdraws a request.
    Amend(Amendment<'a>),
    Cancel(Cancellation<'a>),
    /// The customer says that they will be there.
    Attend,
    /// Whoever has the number says that they did not book it. They were `first_told` of it then.
    Disown {
        first_told: Instant,
    },
    Mark(Mark<'a>),
    /// A professional marks her own part of a visit that she shares. `Confirmed` takes her mark back.
    MarkPart {
        staff: &'a StaffId,
        status: Status,
        reason: Option<&'a str>,
    },
    Edit(Correction<'a>),
    /// A pupil goes with their session to its new teacher, whose time the session already holds.
    Follow {
        teacher: &'a Staff,
        reason: Option<&'a str>,
        message: Option<&'a str>,
    },
    Approve(&'a RequestId),
    Reject(&'a RequestId),
    /// Staff have looked at a booking that is doubtful or in conflict, and keep it.
    Dismiss,
    Erase,
}

impl Command<'_> {
    /// Whose standing the step goes by.
    pub fn person(&self, booking: &Booking) -> Option<CustomerIdentity> {
        match self {
            Self::Edit(correction) => CustomerIdentity::of(&correction.of(&booking.customer)),
            _ => CustomerIdentity::of(&booking.customer),
        }
    }

    /// The date whose diary the step goes by, if any.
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
