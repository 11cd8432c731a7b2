//! Marking one person's part of a visit that several people share.

use std::collections::BTreeMap;

use super::status::{close, confirm};
use super::transition::{Draft, check_status_change};
use super::{Lifecycle, Step, Transition};
use crate::base::id::StaffId;
use crate::base::refusal::Refusal;
use crate::base::status::Status;
use crate::booking::Booking;

/// The visit stays confirmed, and so holds all its time, until everyone has marked their part. It is then completed
/// if any part is, and otherwise a no-show.
pub(super) fn mark_part(
    lifecycle: &Lifecycle,
    booking: &Booking,
    staff: &StaffId,
    status: Status,
    reason: Option<&str>,
) -> Result<Transition, Refusal> {
    let was = booking.status_of(Some(staff));
    let mut draft = Draft::of(booking, lifecycle.actor);
    if status != was {
        let is_taken_back = status == Status::Confirmed && booking.part_marks.contains_key(staff);
        if booking.status.is_called_off() || !(is_taken_back || matches!(status, Status::Completed | Status::NoShow)) {
            return Err(Refusal::OthersDiary);
        }
        // A status that closed the whole visit stands for each part that was not marked.
        let parts = booking.plan.segments().map(|it| (it.staff_id.clone(), booking.status_of(Some(&it.staff_id))));
        let mut marks: BTreeMap<StaffId, Status> = parts.filter(|(_, status)| !status.is_active()).collect();
        if is_taken_back {
            marks.remove(staff);
            if !booking.status.is_active() {
                confirm(lifecycle, &mut draft, false)?;
            }
        } else {
            check_status_change(was, status, booking.has_started(lifecycle.now))?;
            marks.insert(staff.clone(), status);
        }
        let is_any_completed = marks.values().any(|mark| *mark == Status::Completed);
        let whole = if is_any_completed { Status::Completed } else { Status::NoShow };
        draft.booking.part_marks = marks;
        if draft.booking.is_marked_by_everyone() && whole != booking.status {
            close(lifecycle, &mut draft, whole)?;
        }
    }
    let note = draft.add_note(reason, status != was)?;
    Ok(draft.finish(Step::PartMarked, note))
}
