//! A booking, as it is stored.

use std::collections::BTreeMap;

use chrono::TimeDelta;
use serde::{Deserialize, Serialize};

use crate::base::id::{BookingId, SeriesId, StaffId};
use crate::base::money::Money;
use crate::base::phone::Phone;
use crate::base::refusal::Refusal;
use crate::base::status::{PaymentStatus, Status};
use crate::base::time::{Instant, minutes};
use crate::booking::bill::Bill;
use crate::booking::conflict::Conflict;
use crate::booking::contact::Contact;
use crate::booking::hold::ResourceUse;
use crate::booking::plan::Plan;
use crate::booking::request::ChangeRequest;
use crate::booking::verification::{Doubt, Verification};
use crate::business::Business;

/// Who made or changed a booking.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum By {
    Customer,
    Owner,
    Staff,
    /// A timer, as when a deposit is not paid in time.
    System,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
// `stored.rs` wraps the functions that this derives.
#[serde(remote = "Self")]
pub struct Booking {
    pub id: BookingId,
    pub plan: Plan,
    pub status: Status,
    #[serde(default, skip_serializing_if = "Bill::is_empty")]
    pub bill: Bill,
    // These two are emptied into `bill` as the booking is read.
    #[serde(default, rename = "payment", skip_serializing)]
    pub(crate) payment_in_format_2: Option<PaymentStatus>,
    #[serde(default, rename = "paid", skip_serializing)]
    pub(crate) paid_in_format_2: Option<Money>,
    /// Whether the caller who made the booking was verified, or the holder of its number has said "I'll be there".
    #[serde(rename = "pool")]
    pub verification: Verification,
    pub customer: Contact,
    /// The customer's late change that waits for staff, if there is one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub request: Option<ChangeRequest>,
    /// For an imported booking, a fingerprint of its row. Erasure replaces it with an empty text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub origin: Option<String>,
    /// The standing appointment that the booking belongs to, if any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub series: Option<SeriesId>,
    /// The first booking of the party that this one was made with. While they start together, a party's bookings count
    /// as one toward their phone's limits.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub party: Option<BookingId>,
    pub created_at: Instant,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub moved_at: Option<Instant>,
    /// How many times the booking has changed.
    #[serde(default)]
    pub changes: u32,
    /// Whether the customer cancelled inside the late window, at once or with staff's approval.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub late: bool,
    /// Whether a completed booking still holds its seat. A pupil who is marked as completed is still in the class.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub keeps_seat: bool,
    /// Who made the booking. Format 1 did not record that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub made_by: Option<By>,
    /// For an unverified booking, the key that it came through, as the log names that key.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub through: Option<String>,
    /// Whether the booking was made unverified, and has since been moved by a verified caller with its number.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub adopted: bool,
    /// The start time for which the customer pressed "I'll be there". After a move it no longer matches.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub attending: Option<Instant>,
    /// The revision at which staff last said that they had told the customer themselves.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub marked_told: Option<u32>,
    /// Why staff should look at this unverified booking. It stays until they dismiss it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub doubt: Option<Doubt>,
    /// The conflicts that staff chose when they booked or moved it, or have dismissed since.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub accepted: Vec<Conflict>,
    /// Whether staff allowed the booking without its services' prerequisites.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub waived: bool,
    /// For an imported booking that has been moved, the plan that its row gave it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub imported_as: Option<Box<Plan>>,
    /// On a visit that several staff share, the status that each has given their own part: completed or no-show.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub part_marks: BTreeMap<StaffId, Status>,
}

impl Booking {
    /// The booking's version, counted from 1. Staff pass it back to act only on the state that they saw.
    pub fn revision(&self) -> u32 {
        self.changes + 1
    }

    /// Refuses if the caller has `seen` a revision, and the booking has changed since.
    pub fn check_revision(&self, seen: Option<u32>) -> Result<(), Refusal> {
        if seen.is_none_or(|seen| seen == self.revision()) {
            Ok(())
        } else {
            Err(Refusal::StaleRevision { revision: self.revision() })
        }
    }

    pub fn has_started(&self, now: Instant) -> bool {
        self.plan.start() <= now
    }

    pub fn is_upcoming(&self, now: Instant) -> bool {
        self.status.is_active() && !self.has_started(now)
    }

    /// Whether the booking starts in less than `free_change_hours`, and any grace period is over.
    pub fn is_in_late_window(&self, business: &Business, now: Instant) -> bool {
        let rules = &business.rules;
        // An imported booking was made earlier than its record was.
        let is_in_grace =
            rules.grace_minutes > 0 && self.origin.is_none() && now - self.created_at <= minutes(rules.grace_minutes);
        self.plan.start() - now < TimeDelta::hours(rules.free_change_hours.into()) && !is_in_grace
    }

    pub fn is_attending(&self) -> bool {
        self.attending == Some(self.plan.start()) && !self.status.is_called_off()
    }

    pub fn is_verified(&self) -> bool {
        self.verification == Verification::Verified
    }

    /// Whether the booking is known to belong to its phone number, and so counts toward that number's limits.
    pub fn counts_as(&self) -> Verification {
        if self.adopted { Verification::Verified } else { self.verification }
    }

    /// Whether the booking is upcoming, and nothing vouches for it: neither its number's holder, nor a payment.
    pub fn rests_on_a_strangers_word(&self, now: Instant) -> bool {
        self.counts_as() == Verification::Unverified && self.is_upcoming(now) && !self.bill.has_stake()
    }

    /// Whether staff or a verified caller gave the name. Otherwise it is a stranger's words, which no agent is told to use.
    pub fn has_trusted_name(&self) -> bool {
        // Format 2 did not mark such a name, but only an unverified caller's booking has `through`.
        let is_named_by_a_stranger =
            self.customer.is_named_by_a_stranger || (self.customer.id.is_none() && self.through.is_some());
        self.is_verified() && !is_named_by_a_stranger
    }

    /// The plan as the log may keep it. A title from another diary may name the customer.
    pub fn plan_without_name(&self, business: &Business) -> Plan {
        let mut plan = self.plan.clone();
        if self.origin.is_some() && !self.customer.is_erased() {
            plan.remove_name(&self.customer.name, business);
        }
        plan
    }

    /// Whether it is one date of a series that staff booked, which does not count toward the limit of upcoming bookings.
    pub fn is_standing(&self) -> bool {
        // A phone's list of format 2 does not say so, until the upgrade has given the booking its customer's id.
        self.series.is_some() && self.made_by.is_none_or(|by| by == By::Staff) && self.customer.id.is_some()
    }

    pub fn has_phone(&self, phone: &Phone) -> bool {
        self.customer.phone.as_ref() == Some(phone)
    }

    /// Whether the name, and whether the notes, may have been written by a customer. Both may have been if the booking
    /// was imported or its maker is unknown.
    pub fn customers_words(&self) -> (bool, bool) {
        let is_unknown = self.made_by.is_none() || self.origin.is_some();
        let is_hers = self.made_by == Some(By::Customer) || self.customer.wrote_name;
        let name = (is_unknown || is_hers) && self.customer.name != Contact::ERASED;
        (name, (is_unknown || self.customer.wrote_notes) && !self.customer.notes.is_empty())
    }

    pub fn open_doubt(&self) -> Option<Doubt> {
        self.doubt.filter(|_| self.status.is_active())
    }

    /// Whether the business has yet to accept the booking. While a deposit is awaited, it is not asked to.
    pub fn is_unconfirmed(&self) -> bool {
        self.status == Status::PendingConfirmation && self.bill.open_invoice().is_none()
    }

    /// Whether the booking would be confirmed, but for any deposit.
    pub fn needs_no_staff(&self) -> bool {
        self.bill.invoice.as_ref().map_or(self.status != Status::PendingConfirmation, |invoice| !invoice.needs_staff)
    }

    /// Whether staff have something to decide: a request, a confirmation, a doubt or a refund.
    pub fn waits(&self) -> bool {
        self.request.is_some() || self.is_unconfirmed() || self.open_doubt().is_some() || self.bill.waits_for_staff()
    }

    /// The holds that the booking has now. One that is over or called off has none, unless it keeps a seat.
    pub fn uses(&self) -> Vec<ResourceUse> {
        if self.status.is_active() || self.keeps_seat { self.plan.uses(&self.id) } else { vec![] }
    }

    /// Whether every staff member in the visit has marked their own part.
    pub fn is_marked_by_everyone(&self) -> bool {
        self.plan.segments().all(|segment| self.part_marks.contains_key(&segment.staff_id))
    }

    /// The status that `staff` has given their own part, or else the status of the whole visit.
    pub fn status_of(&self, staff: Option<&StaffId>) -> Status {
        staff.and_then(|staff| self.part_marks.get(staff)).copied().unwrap_or(self.status)
    }
}
