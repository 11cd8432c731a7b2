//! A booking as staff see it.

use std::collections::{BTreeMap, BTreeSet};

use chrono::NaiveDate;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::personal::{Detail, Personal};
use slotkeeper_engine::{CallContext, view};
use slotkeeper_rules::base::id::{BookingId, SeriesId, StaffId};
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_rules::base::status::{Payment, Status};
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::conflict::Conflict;
use slotkeeper_rules::lifecycle::Transition;
use slotkeeper_store::InConflict;

#[derive(Serialize, JsonSchema)]
pub struct StaffBooking {
    #[serde(flatten)]
    shown: view::Booking,
    revision: u32,
    minutes: i64,
    /// For each service.
    cleanup_minutes: Vec<u32>,
    phone: Option<Personal>,
    payment_status: Payment,
    /// What was really received, where that was recorded apart from the price.
    #[serde(skip_serializing_if = "Option::is_none")]
    paid: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    late: bool,
    /// The customer has pressed "I'll be there".
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    attending: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    notes: Option<Personal>,
    /// The reply had room for only the start of the notes. The action `booking` gives all of them.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    notes_truncated: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    series_id: Option<SeriesId>,
    /// For a professional who is shown only her own part: all the services of the visit.
    #[serde(skip_serializing_if = "Option::is_none")]
    visit: Option<String>,
    /// The professionals who have marked their own parts of a visit that they share.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    part_marks: BTreeMap<StaffId, Status>,
    /// The names of the rooms and equipment that it holds.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    resources: BTreeSet<String>,
    can: Vec<Can>,
}

/// What the caller could do with a booking as it stands, if the diary has room for it.
#[derive(Clone, Copy, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Can {
    Confirm,
    Reject,
    Complete,
    NoShow,
    Restore,
    Cancel,
    Move,
    Edit,
    Pay,
}

impl Can {
    fn all(booking: &Booking, context: &CallContext) -> Vec<Self> {
        let caller = &context.call.caller;
        let status = booking.status_of(caller.staff.as_ref());
        let is_theirs = caller.check_is_all_theirs(booking).is_ok();
        let has_marked_her_part = caller.staff.as_ref().is_some_and(|own| booking.part_marks.contains_key(own));
        let becomes = |to| to != status && status.check_change(to, booking.has_started(context.now)).is_ok();
        // Staff give a visit the status that it has already, to overrule the marks of its parts.
        let overrules = |to| is_theirs && to == status && booking.part_marks.values().any(|mark| *mark != to);
        let each = [
            (Self::Confirm, becomes(Status::Confirmed) && is_theirs),
            (Self::Reject, becomes(Status::Rejected) && is_theirs),
            (Self::Complete, becomes(Status::Completed) || overrules(Status::Completed)),
            (Self::NoShow, becomes(Status::NoShow) || overrules(Status::NoShow)),
            (Self::Restore, !status.is_active() && (is_theirs || has_marked_her_part) || overrules(Status::Confirmed)),
            (Self::Cancel, becomes(Status::Cancelled) && is_theirs),
            (Self::Move, status.is_active() && is_theirs),
            (Self::Edit, !booking.customer.is_erased() && is_theirs),
            (Self::Pay, is_theirs),
        ];
        each.into_iter().filter_map(|(can, holds)| holds.then_some(can)).collect()
    }
}

impl StaffBooking {
    pub fn of(whole: &Booking, context: &CallContext) -> Self {
        let part = whole.part_for(context.call.caller.staff.as_ref());
        let booking = part.as_deref().unwrap_or(whole);
        let notes = context.notes.show(booking);
        let held =
            context.business.rooms.iter().filter(|room| booking.plan.segments().any(|it| it.needs.contains(&room.id)));
        let mut shown = context.shown(booking);
        shown.verified = Some(booking.is_verified());
        Self {
            shown,
            revision: booking.revision(),
            late: booking.late,
            attending: whole.is_attending(),
            minutes: booking.plan.during().length().num_minutes(),
            cleanup_minutes: booking.plan.segments().map(|segment| segment.cleanup_minutes).collect(),
            phone: Personal::on(booking, Detail::Phone).unless_empty(),
            payment_status: booking.payment,
            paid: booking.paid.map(|paid| paid.to_string()),
            notes: notes.text,
            notes_truncated: notes.is_truncated,
            series_id: booking.series.clone(),
            visit: view::whole_visit(whole, booking),
            part_marks: booking.part_marks.clone(),
            can: Can::all(whole, context),
            resources: held.map(|room| room.name.clone()).collect(),
        }
    }
}

/// A rule that staff have set aside.
#[derive(Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Warning {
    code: String,
    message: String,
}

impl Warning {
    pub fn all(transition: &Transition) -> Vec<Self> {
        transition.warnings().iter().map(Self::of).collect()
    }

    pub fn of(rule: &Refusal) -> Self {
        Self { code: rule.code().into(), message: rule.to_string() }
    }
}

/// The reply of an action on one booking.
#[derive(Serialize, JsonSchema)]
pub struct OneBooking {
    booking: StaffBooking,
    pub warnings: Vec<Warning>,
}

impl OneBooking {
    pub fn of(transition: &Transition, context: &CallContext) -> Self {
        Self { booking: StaffBooking::of(transition.booking(), context), warnings: Warning::all(transition) }
    }
}

/// One booking of a standing appointment.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Occurrence {
    pub id: BookingId,
    pub date: NaiveDate,
}

impl Occurrence {
    pub fn of(booking: &Booking) -> Self {
        Self { id: booking.id.clone(), date: booking.plan.promised.date() }
    }
}

/// A booking that staff should look at.
#[derive(Serialize, JsonSchema)]
pub struct Flagged {
    pub booking: StaffBooking,
    pub why: String,
}

impl Flagged {
    /// How many bookings in conflict a reply shows in full.
    pub const MAX: usize = 500;

    /// The earliest of them, as many as a reply holds.
    pub fn conflicts(found: &[InConflict], context: &CallContext) -> Vec<Self> {
        let why = |open: &[Conflict]| open.iter().map(Conflict::to_string).collect::<Vec<_>>().join(" ");
        found
            .iter()
            .filter(|(booking, _)| context.call.caller.reaches(booking))
            .take(Self::MAX)
            .map(|(booking, open)| Self { booking: StaffBooking::of(booking, context), why: why(open) })
            .collect()
    }
}

/// The bookings that a change is in conflict with. They are kept.
#[derive(Serialize, JsonSchema)]
pub struct Conflicts {
    conflicts: Vec<BookingId>,
    /// It could be more than a receipt holds.
    conflicting: Personal<Vec<Flagged>>,
}

impl Conflicts {
    pub fn of(found: &[InConflict], context: &CallContext) -> Self {
        let reached = found.iter().filter(|(booking, _)| context.call.caller.reaches(booking));
        let conflicts = reached.map(|(booking, _)| booking.id.clone()).collect();
        Self { conflicts, conflicting: Personal::once(Flagged::conflicts(found, context)) }
    }
}
