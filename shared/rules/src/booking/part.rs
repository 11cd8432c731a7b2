//! One person's part of a visit that several people share.

use std::borrow::Cow;

use crate::base::id::StaffId;
use crate::base::status::Status;
use crate::booking::Booking;
use crate::booking::plan::Plan;
use crate::booking::request::{Asks, Request};

impl Plan {
    /// The services that `staff` does, as a plan of their own. `None` if she does none.
    fn only(&self, staff: &StaffId) -> Option<Self> {
        let wait = self.part_of(Some(staff)).next()?.during.start - self.start();
        Self::new(self.promised + wait, self.part_of(Some(staff)).cloned())
    }
}

impl Booking {
    /// Whether anyone but `staff` has a part in it.
    pub fn is_shared_by(&self, staff: &StaffId) -> bool {
        self.plan.segments().any(|segment| segment.staff_id != *staff)
    }

    /// The status that `staff` has given her own part, or else the whole visit's.
    pub fn status_of(&self, staff: Option<&StaffId>) -> Status {
        staff.and_then(|staff| self.part_marks.get(staff)).copied().unwrap_or(self.status)
    }

    /// The booking as `staff` is shown it: only her services, with their times, prices, status and share of what was paid.
    /// With no one named it is the whole booking, and for someone who has no part in it, `None`.
    pub fn part_for(&self, staff: Option<&StaffId>) -> Option<Cow<'_, Self>> {
        let Some(staff) = staff.filter(|staff| self.is_shared_by(staff)) else { return Some(Cow::Borrowed(self)) };
        let share_of = |paid| {
            let mut shared = self.plan.clone();
            shared.set_price(paid);
            Some(shared.only(staff)?.price())
        };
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
