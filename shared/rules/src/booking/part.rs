//! One person's part of a visit that several people share.

use std::borrow::Cow;

use crate::base::id::StaffId;
use crate::base::money::Money;
use crate::base::status::Status;
use crate::booking::Booking;
use crate::booking::plan::{Plan, Segment};
use crate::booking::request::{Asks, Request};

impl Plan {
    /// Whether anyone but `staff` has a part in it.
    pub fn is_shared_by(&self, staff: &StaffId) -> bool {
        self.segments().any(|segment| segment.staff_id != *staff)
    }

    /// The services that `staff` does, as a plan of their own. `None` if she does none.
    fn only(&self, staff: &StaffId) -> Option<Self> {
        let wait = self.part_of(Some(staff)).next()?.during.start - self.start();
        Self::new(self.promised + wait, self.part_of(Some(staff)).cloned())
    }
}

impl Booking {
    /// Whether everyone who has a part in it has marked that part.
    pub fn is_marked_by_everyone(&self) -> bool {
        self.plan.segments().all(|segment| self.part_marks.contains_key(&segment.staff_id))
    }

    /// Its plan, with each price replaced by that service's share of what was `paid`. A part that was marked a no-show has no share,
    /// unless all were.
    pub(super) fn sharing_out(&self, paid: Money) -> Plan {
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
