//! Entries of the audit log, and how they are hashed into chains.

use std::fmt;

use chrono::NaiveDate;
use rand::{Rng, RngExt};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::digest::Digest;
use crate::base::id::{BookingId, BusinessId, RequestId, ServiceId, StaffId};
use crate::base::status::{PaymentStatus, Status};
use crate::base::time::Instant;
use crate::booking::plan::Plan;
use crate::booking::request::ChangeRequest;
use crate::booking::{Booking, By};
use crate::business::Business;
use crate::lifecycle::{Event, Step, Transition};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct Chain(pub String);

impl Chain {
    /// The chain that has every change to a business, in one order.
    pub fn changes() -> Self {
        Self("changes".into())
    }

    /// One of this month's parallel chains for calls that change nothing.
    ///
    /// A quiet business uses four. Each lost race picks among more, so that callers do not queue behind one another.
    pub fn for_call(now: Instant, races_lost: u32, rng: &mut impl Rng) -> Self {
        let width = [4, 32].get(races_lost as usize).copied().unwrap_or(128);
        Self(format!("{}{:03}", Self::prefix_of_calls(now.date_naive()), rng.random_range(0..width)))
    }

    /// The prefix that the chains of calls have in the month of `date`. Those of later months sort after it.
    pub fn prefix_of_calls(date: NaiveDate) -> String {
        date.format("calls-%Y-%m-").to_string()
    }
}

impl fmt::Display for Chain {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0)
    }
}

/// The last entry of a chain. An empty chain has sequence number 0 and an empty hash.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Head {
    pub seq: u64,
    pub hash: Digest,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Ok,
    Refused,
    NeedsApproval,
}

/// What an entry says of its call. It holds no name, free text or whole phone number, so customers can be erased.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct CallSummary {
    pub at: Instant,
    /// The call's id. For the staff function it is Lambda's request id, which CloudTrail also records.
    pub call: String,
    pub actor: String,
    pub tool: String,
    pub outcome: Outcome,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub booking_id: Option<BookingId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub request_id: Option<RequestId>,
    /// Masked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub phone: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ChangeKind {
    Booked,
    Imported,
    Rescheduled,
    Cancelled,
    Marked,
    PartMarked,
    Edited,
    Requested,
    Withdrawn,
    Approved,
    Declined,
    Dismissed,
    MarkedTold,
    Attending,
    Linked,
    Paid,
    Refunded,
    Released,
    Lapsed,
    Overdue,
    DepositPassed,
    RefundFollowed,
    RefundFailed,
    Erased,
    CheckoutChanged,
    PackSold,
    PackAdjusted,
    PackRefunded,
    PaymentsConnected,
    PaymentsRemoved,
    Blocked,
    Unblocked,
    KeyCreated,
    KeyRevoked,
    FileApplied,
    /// A new file changed who works when, so the previous file's hours were kept for reports.
    HoursKept,
    EndpointAdded,
    EndpointChanged,
    EndpointTested,
    EndpointResent,
    EndpointRemoved,
    FeedCreated,
    FeedRevoked,
    AllowanceReached,
    CustomerSet,
    CustomersMerged,
    MessageLeft,
    SessionArranged,
    /// The business added its first calendar.
    CalendarsEnabled,
    CalendarAdded,
    CalendarChanged,
    CalendarFailing,
    CalendarRemoved,
    PossibleHolidaysChanged,
    HolidayDismissed,
    Upgraded,
    Invited,
    SignedIn,
    SignedOut,
    PersonRemoved,
}

impl From<Step> for ChangeKind {
    fn from(step: Step) -> Self {
        match step {
            Step::Booked => Self::Booked,
            Step::Imported => Self::Imported,
            Step::Rescheduled => Self::Rescheduled,
            Step::Cancelled => Self::Cancelled,
            Step::Marked => Self::Marked,
            Step::PartMarked => Self::PartMarked,
            Step::Edited => Self::Edited,
            Step::Requested => Self::Requested,
            Step::Withdrawn => Self::Withdrawn,
            Step::Approved => Self::Approved,
            Step::Declined => Self::Declined,
            Step::Dismissed => Self::Dismissed,
            Step::MarkedTold => Self::MarkedTold,
            Step::Attending => Self::Attending,
            Step::Linked => Self::Linked,
            Step::Paid => Self::Paid,
            Step::Refunded => Self::Refunded,
            Step::Released => Self::Released,
            Step::Lapsed => Self::Lapsed,
            Step::Overdue => Self::Overdue,
            Step::DepositPassed => Self::DepositPassed,
            Step::RefundFollowed => Self::RefundFollowed,
            Step::RefundFailed => Self::RefundFailed,
            Step::Erased => Self::Erased,
        }
    }
}

/// The version of a stored record: the entry that wrote it, and the digest of what was written.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RecordVersion {
    pub seq: u64,
    pub digest: Digest,
}

/// What an entry on the `changes` chain did to one record.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Change {
    pub event: ChangeKind,
    /// The record's shelf and key, such as `bookings#BK-7QF3M2XA`.
    pub record: String,
    /// The digest of the record's stored text after the change.
    pub digest: Digest,
    /// The version that the change replaced. Without this, an honest change would hide an earlier edit made directly in
    /// the table.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub before: Option<RecordVersion>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub booking: Option<Facts>,
    /// The customer's record, if this change to a booking made it. It has no entry of its own until it changes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub made: Option<Made>,
}

/// A record that was made together with another's change.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Made {
    pub record: String,
    pub digest: Digest,
}

impl Change {
    /// Each record that the change wrote, with its digest.
    pub fn records(&self) -> impl Iterator<Item = (&str, &Digest)> {
        let made = self.made.iter().map(|made| (made.record.as_str(), &made.digest));
        std::iter::once((self.record.as_str(), &self.digest)).chain(made)
    }
}

/// A booking after the change, without the customer: for people reading the log, and for notices.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Facts {
    pub starts_at: Instant,
    pub service_id: ServiceId,
    pub staff_id: StaffId,
    pub status: Status,
    pub payment_status: PaymentStatus,
    pub price: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub paid: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub plan: Option<Plan>,
    /// In a notice, the request that its event is about.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub request: Option<ChangeRequest>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub was: Option<Was>,
    /// Who made the change. `None` in an entry of format 1 that does not state its events.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub by: Option<By>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub events: Vec<Event>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub revision: Option<u32>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub late: bool,
    /// While the booking waits for a deposit, its own part of that, in minor units.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub deposit_due: Option<u64>,
    /// Whether the change left staff money to give back, or to decide about.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub money_waits: bool,
    /// Whether the change gave the booking a number that it did not have.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_new_number: bool,
}

/// What a booking was before a change.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Was {
    pub starts_at: Instant,
    pub status: Status,
    /// The earlier plan, only if the services, staff or place have changed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub plan: Option<Box<Plan>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub deposit_due: Option<u64>,
}

impl Was {
    fn of(before: &Booking, after: &Plan, business: &Business) -> Self {
        let plan = before.plan_without_name(business);
        let is_alike = plan.has_services_of(after)
            && plan.place == after.place
            && plan.segments().zip(after.segments()).all(|(a, b)| a.staff_id == b.staff_id);
        Self {
            starts_at: before.plan.start(),
            status: before.status,
            plan: (!is_alike).then(|| plan.into()),
            deposit_due: before.bill.awaited(),
        }
    }
}

impl Facts {
    /// Whether the booking then waited for the business to accept it.
    pub fn is_unconfirmed(&self) -> bool {
        self.status == Status::PendingConfirmation && self.deposit_due.is_none()
    }

    /// Whether the change ended the booking's wait for a deposit.
    pub fn ends_a_hold(&self) -> bool {
        self.deposit_due.is_none() && self.was.as_ref().is_some_and(|was| was.deposit_due.is_some())
    }

    pub fn of(before: Option<&Booking>, transition: &Transition, business: &Business) -> Self {
        let after = transition.booking();
        let plan = after.plan_without_name(business);
        // The upgrade may read a number in another way, which is no new number to its customer.
        let is_upgrade = |before: &Booking| before.customer.id.is_none() && transition.step() == Some(Step::Linked);
        let had_another = |before: &Booking| before.customer.phone != after.customer.phone && !is_upgrade(before);
        Self {
            has_new_number: after.customer.phone.is_some() && before.is_some_and(had_another),
            starts_at: after.plan.start(),
            service_id: plan.first().service_id.clone(),
            staff_id: after.plan.first().staff_id.clone(),
            status: after.status,
            payment_status: after.bill.status(),
            deposit_due: after.bill.awaited(),
            money_waits: after.bill.waits_for_staff() && before.is_none_or(|before| !before.bill.waits_for_staff()),
            price: after.plan.price().to_string(),
            paid: (after.bill.status() != PaymentStatus::None).then(|| after.paid().to_string()),
            plan: Some(plan.clone()).filter(|_| !transition.events().is_empty()),
            request: None,
            by: Some(transition.by()),
            events: transition.events().to_vec(),
            revision: Some(after.revision()),
            late: after.late,
            was: before.map(|before| Was::of(before, &plan, business)),
        }
    }
}

/// Its hash is the digest of its JSON text, exactly as stored.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Entry {
    pub business: BusinessId,
    pub chain: Chain,
    pub seq: u64,
    /// The hash of the entry before it.
    pub prev: Digest,
    #[serde(flatten)]
    pub summary: CallSummary,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(skip)]
    pub change: Option<Change>,
}
