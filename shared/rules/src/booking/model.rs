//! A booking, as it is stored.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::base::id::{BookingId, SeriesId, StaffId};
use crate::base::money::Money;
use crate::base::phone::PhoneLookup;
use crate::base::refusal::Refusal;
use crate::base::status::{Payment, Status};
use crate::base::time::Instant;
use crate::booking::conflict::Conflict;
use crate::booking::contact::Contact;
use crate::booking::hold::ResourceUse;
use crate::booking::plan::{Plan, Segment};
use crate::booking::request::{Asks, Request};
use crate::booking::verification::{Doubt, Verification};

/// Who did something, as bookings and events say.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum By {
    Customer,
    Owner,
    Staff,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Booking {
    pub id: BookingId,
    pub plan: Plan,
    pub status: Status,
    pub payment: Payment,
    /// What was really received, where that is recorded apart from the price.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub paid: Option<Money>,
    /// Of whoever made it, and so wrote its name.
    #[serde(rename = "pool")]
    pub verification: Verification,
    pub customer: Contact,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub request: Option<Request>,
    /// For an imported booking, a fingerprint of its row. Erasure leaves it empty.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub origin: Option<String>,
    /// For a standing appointment.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub series: Option<SeriesId>,
    /// The first of those that were booked together with it. At one time, they count as one toward their phone's limits.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub party: Option<BookingId>,
    pub created_at: Instant,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub moved_at: Option<Instant>,
    /// How many times it has changed.
    #[serde(default)]
    pub changes: u32,
    /// The customer cancelled inside the late window, where the business allows that.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub late: bool,
    /// A pupil who is marked completed is still in the class.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub keeps_seat: bool,
    /// `None` if it was made in format 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub made_by: Option<By>,
    /// For an unverified one, the key that it came through, as the log names that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub through: Option<String>,
    /// It was made unverified, and has since been moved by the verified caller whose number it has.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub adopted: bool,
    /// The start for which the customer has said that they will be there.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub attending: Option<Instant>,
    /// Until staff dismiss it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub doubt: Option<Doubt>,
    /// The conflicts that staff chose when they placed it, or have dismissed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub accepted: Vec<Conflict>,
    /// Staff let it stand without what its services require first.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub waived: bool,
    /// For an imported booking that has moved, where its row put it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub imported_as: Option<Box<Plan>>,
    /// On a visit that several people share, each professional who has marked her own part as completed or a no-show.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub part_marks: BTreeMap<StaffId, Status>,
}

impl Booking {
    /// What staff quote to act only on the state that they saw. It counts from 1.
    pub fn revision(&self) -> u32 {
        self.changes + 1
    }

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

    pub fn is_attending(&self) -> bool {
        self.attending == Some(self.plan.start()) && !self.status.is_called_off()
    }

    pub fn is_verified(&self) -> bool {
        self.verification == Verification::Verified
    }

    /// Whether it is known to be that number's own, and so counts toward its limits.
    pub fn counts_as(&self) -> Verification {
        if self.adopted { Verification::Verified } else { self.verification }
    }

    pub fn has_phone(&self, lookup: &PhoneLookup) -> bool {
        let phone = self.customer.phone.as_ref();
        phone == Some(&lookup.phone) || (self.made_by.is_none() && phone.is_some() && phone == lookup.former.as_ref())
    }

    /// Whether the name, and the notes, may be a customer's own words. What came from elsewhere may be anyone's.
    pub fn customers_words(&self) -> (bool, bool) {
        let is_unknown = self.made_by.is_none() || self.origin.is_some();
        let name = (is_unknown || self.made_by == Some(By::Customer)) && self.customer.name != Contact::ERASED;
        (name, (is_unknown || self.customer.wrote_notes) && !self.customer.notes.is_empty())
    }

    /// Its plan, with each price replaced by that service's share of the revenue. `None` until payment is captured.
    pub fn as_paid(&self) -> Option<Cow<'_, Plan>> {
        let shared_out = || self.paid.map_or(Cow::Borrowed(&self.plan), |paid| Cow::Owned(self.sharing_out(paid)));
        (self.payment == Payment::Captured).then(shared_out)
    }

    pub fn open_doubt(&self) -> Option<Doubt> {
        self.doubt.filter(|_| self.status.is_active())
    }

    /// Whether staff have something to decide.
    pub fn waits(&self) -> bool {
        self.request.is_some() || self.status == Status::PendingConfirmation || self.open_doubt().is_some()
    }

    pub fn uses(&self) -> Vec<ResourceUse> {
        if self.status.is_active() || self.keeps_seat { self.plan.uses(&self.id) } else { vec![] }
    }

    /// Whether everyone who has a part in it has marked that part.
    pub fn is_marked_by_everyone(&self) -> bool {
        self.plan.segments().all(|segment| self.part_marks.contains_key(&segment.staff_id))
    }

    /// Its plan, with each price replaced by that service's share of what was `paid`. A part that was marked a no-show has no share,
    /// unless all were.
    fn sharing_out(&self, paid: Money) -> Plan {
        let is_missed = |segment: &Segment| self.part_marks.get(&segment.staff_id) == Some(&Status::NoShow);
        let mut segments: Vec<Segment> = self.plan.segments().cloned().collect();
        if !segments.iter().all(is_missed) {
            for segment in segments.iter_mut().filter(|segment| is_missed(segment)) {
                segment.price.minor = 0;
            }
        }
        let mut plan = Plan::new(self.plan.promised, segments.into_iter()).unwrap_or_else(|| self.plan.clone());
        plan.set_price(paid);
        plan
    }

    /// The status that `staff` has given her own part, or else the whole visit's.
    pub fn status_of(&self, staff: Option<&StaffId>) -> Status {
        staff.and_then(|staff| self.part_marks.get(staff)).copied().unwrap_or(self.status)
    }

    /// The booking as `staff` is shown it: only her services, with their times, prices, status and share of what was paid.
    /// With no one named it is the whole booking, and for someone who has no part in it, `None`.
    pub fn part_for(&self, staff: Option<&StaffId>) -> Option<Cow<'_, Self>> {
        let Some(staff) = staff.filter(|staff| self.plan.is_shared_by(staff)) else { return Some(Cow::Borrowed(self)) };
        let share_of = |paid| Some(self.sharing_out(paid).only(staff)?.price());
        let her_part_of = |mut request: Request| {
            if let Asks::Reschedule { to, .. } = &mut request.asks {
                **to = to.only(staff)?;
            }
            Some(request)
        };
        Some(Cow::Owned(Self {
            plan: self.plan.only(staff)?,
            status: self.status_of(Some(staff)),
            paid: self.paid.and_then(share_of),
            request: self.request.clone().and_then(her_part_of),
            part_marks: Default::default(),
            ..self.clone()
        }))
    }
}
