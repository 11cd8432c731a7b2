//! Marking one person's part of a visit that several people share.

use super::transition::Draft;
use super::{Lifecycle, Step, Transition};
use crate::base::id::StaffId;
use crate::base::refusal::Refusal;
use crate::base::status::Status;
use crate::booking::Booking;

impl Lifecycle<'_, '_> {
    /// The visit stays confirmed, and so holds her colleagues' time, until everyone has marked their part. It is then completed
    /// if any part is, and otherwise a no-show.
    pub(super) fn mark_part(
        &self,
        booking: &Booking,
        staff: &StaffId,
        status: Status,
        reason: Option<&str>,
    ) -> Result<Transition, Refusal> {
        let was = booking.status_of(Some(staff));
        let mut marks = booking.part_marks.clone();
        match status {
            _ if status == was => {}
            Status::Completed | Status::NoShow => {
                was.check_change(status, booking.has_started(self.now))?;
                if marks.is_empty() && !booking.status.is_active() {
                    // Someone marked the whole visit, and that mark stands for each of the other parts.
                    marks.extend(booking.plan.segments().map(|segment| (segment.staff_id.clone(), booking.status)));
                }
                marks.insert(staff.clone(), status);
            }
            Status::Confirmed if marks.contains_key(staff) => _ = marks.remove(staff),
            _ => return Err(Refusal::OthersDiary),
        }

        let mut draft = Draft::of(booking, self.actor);
        let is_over = booking.plan.segments().all(|segment| marks.contains_key(&segment.staff_id));
        let whole =
            if marks.values().any(|mark| *mark == Status::Completed) { Status::Completed } else { Status::NoShow };
        if is_over && whole != booking.status {
            self.close(&mut draft, whole)?;
        } else if !is_over && status != was && !booking.status.is_active() {
            self.confirm(&mut draft, false)?;
        }
        draft.booking.part_marks = marks;
        let note = draft.add_note(reason, status != was)?;
        Ok(draft.finish(Step::PartMarked, note))
    }
}
