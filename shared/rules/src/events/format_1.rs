//! Works out the events of a log entry of format 1, which may not state them. An upgraded diary can still have such
//! entries whose news is unsent.

use crate::audit::{ChangeKind, Facts};
use crate::base::status::Status;
use crate::lifecycle::{Event, EventKind};

pub(super) fn events(change: ChangeKind, facts: &Facts) -> Vec<Event> {
    let was_active = facts.was.as_ref().is_some_and(|was| was.status.is_active());
    let is_cancelled = facts.status == Status::Cancelled && was_active;
    let kinds: &[EventKind] = match change {
        ChangeKind::Booked => &[EventKind::Created],
        ChangeKind::Rescheduled => &[EventKind::Rescheduled],
        ChangeKind::Cancelled | ChangeKind::Marked if is_cancelled => &[EventKind::Cancelled],
        ChangeKind::Marked => &[EventKind::StatusChanged],
        ChangeKind::Requested => &[EventKind::Requested],
        ChangeKind::Approved if is_cancelled => &[EventKind::Approved, EventKind::Cancelled],
        ChangeKind::Approved => &[EventKind::Approved, EventKind::Rescheduled],
        ChangeKind::Declined => &[EventKind::Rejected],
        _ => &[],
    };
    kinds
        .iter()
        .map(|kind| Event { kind: *kind, request: facts.request.clone(), grouping: Default::default() })
        .collect()
}
