//! Booking as staff, who need no preview, and what else they may do with a booking.

use chrono::NaiveDateTime;
use schemars::JsonSchema;
use serde::Serialize;
use slotkeeper_rules::base::id::{BookingId, InvoiceId};
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_rules::base::status::Status;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::contact::Contact;
use slotkeeper_rules::lifecycle::{Invoicing, NewBooking, Source, Transition};
use slotkeeper_rules::scheduling::query::SlotQuery;

use super::steps;
use crate::{CallContext, Failure};

/// Which staff member an action that involves `services` is for.
///
/// A professional need not name themselves, and is refused a colleague or a service that they do not offer. For every
/// other caller it is whoever was `typed`.
pub fn staff_in_reach<'a>(
    context: &CallContext,
    typed: Option<String>,
    services: impl IntoIterator<Item = &'a String>,
) -> Result<Option<String>, Refusal> {
    let business = context.business;
    let caller = &context.call.caller;
    let Some(own) = caller.staff.as_ref().and_then(|id| business.member_by_id(id)) else { return Ok(typed) };
    let is_not_offered = |typed: &String| business.service(typed).is_ok_and(|it| !own.services.contains(&it.id));
    if services.into_iter().any(is_not_offered) || caller.scope(business, typed.as_deref()).is_err() {
        return Err(Refusal::OthersDiary);
    }
    Ok(Some(own.id.to_string()))
}

/// What staff book and for whom: all of a booking but its time.
pub struct BookingDetails<'a> {
    pub query: SlotQuery<'a>,
    pub name: &'a str,
    pub phone: Option<Phone>,
    /// The number probably has a digit missing or doubled.
    pub is_phone_doubtful: bool,
    pub notes: Option<&'a str>,
    /// Refuses whatever would otherwise be booked with a warning.
    pub strict: bool,
    /// Holds the booking until its services' deposit is paid.
    pub asks_deposit: bool,
}

impl<'a> BookingDetails<'a> {
    pub(crate) fn at(&self, wall: NaiveDateTime, source: Source, context: &mut CallContext) -> NewBooking<'a> {
        let mut customer = Contact::new(self.name, self.phone.clone(), &mut context.rng);
        customer.add_note(self.notes);
        NewBooking {
            id: BookingId::random(&mut context.rng),
            query: self.query.clone(),
            wall,
            customer,
            source,
            invoicing: if self.asks_deposit {
                Invoicing::IfDue(InvoiceId::random(&mut context.rng))
            } else {
                Invoicing::Never
            },
            strict: self.strict,
            is_phone_doubtful: self.is_phone_doubtful,
        }
    }
}

pub async fn book(
    context: &mut CallContext<'_>,
    details: &BookingDetails<'_>,
    wall: NaiveDateTime,
) -> Result<Transition, Failure> {
    let source = Source::Single { shown: None, through: context.call.actor.clone(), party: None };
    let new = details.at(wall, source, context);
    steps::create(context, new).await
}

/// Something that the caller could do with a booking as it stands, if the diary has room for it.
#[derive(Clone, Copy, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Can {
    Confirm,
    Reject,
    Complete,
    NoShow,
    Restore,
    Cancel,
    Move,
    Edit,
    Pay,
    Refund,
}

impl Can {
    pub fn all(booking: &Booking, context: &CallContext) -> Vec<Self> {
        let caller = &context.call.caller;
        let status = booking.status_of(caller.staff.as_ref());
        let is_all_theirs = caller.check_is_all_theirs(booking).is_ok();
        let has_marked_own_part = caller.staff.as_ref().is_some_and(|own| booking.part_marks.contains_key(own));
        let may_become = |to| to != status && status.may_become(to, booking.has_started(context.now));
        // To overrule the marks on the parts of a shared visit, staff give the visit the status that it already has.
        let overrules = |to| is_all_theirs && to == status && booking.part_marks.values().any(|mark| *mark != to);
        let may_restore = !status.is_active() && (is_all_theirs || has_marked_own_part);
        let options = [
            (Self::Confirm, may_become(Status::Confirmed) && is_all_theirs),
            (Self::Reject, may_become(Status::Rejected) && is_all_theirs),
            (Self::Complete, may_become(Status::Completed) || overrules(Status::Completed)),
            (Self::NoShow, may_become(Status::NoShow) || overrules(Status::NoShow)),
            (Self::Restore, may_restore || overrules(Status::Confirmed)),
            (Self::Cancel, may_become(Status::Cancelled) && is_all_theirs),
            (Self::Move, status.is_active() && is_all_theirs),
            (Self::Edit, !booking.customer.is_erased() && is_all_theirs),
            (Self::Pay, is_all_theirs),
            (Self::Refund, caller.staff.is_none() && (booking.bill.received() > 0 || !booking.bill.credits.is_empty())),
        ];
        options.into_iter().filter_map(|(option, is_open)| is_open.then_some(option)).collect()
    }
}
