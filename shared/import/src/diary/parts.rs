//! The services of imported visits. A file's line may be one of them, though the file no longer joins it to the others.

use chrono::NaiveDateTime;
use slotkeeper_rules::base::limits::MAX_SEGMENTS;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::plan::{Plan, Segment};

use super::parsed_row::ParsedRow;
use crate::wire::result::VisitPart;

/// The plan that `booking` had when it was imported, before any move here.
pub fn imported_plan(booking: &Booking) -> &Plan {
    booking.imported_as.as_deref().unwrap_or(&booking.plan)
}

/// Each segment of `plan` with its wall time. A plan of one service is no visit, and gives none.
pub fn segments(plan: &Plan) -> impl Iterator<Item = (NaiveDateTime, &Segment)> {
    let is_a_visit = plan.segments().nth(1).is_some();
    plan.segments().filter(move |_| is_a_visit).map(|it| (plan.promised + (it.during.start - plan.start()), it))
}

/// The parts that `booking` was imported with. A booking that was made here has none.
pub fn of(booking: &Booking) -> impl Iterator<Item = (VisitPart, &Segment)> {
    segments(imported_plan(booking))
        .filter(|_| booking.origin.is_some())
        .map(|(imported_at, segment)| (VisitPart { booking_id: booking.id.clone(), imported_at }, segment))
}

/// The part of one of `visits` that `line` describes. Staff may have changed the visit's status since.
pub fn described_by<'b>(line: &ParsedRow, visits: &[&'b Booking]) -> Option<(VisitPart, &'b Booking)> {
    let mut visits = visits.iter().filter(|it| it.changes > 0 || it.status == line.sent.status());
    visits.find_map(|visit| {
        let (part, _) = of(visit).find(|(part, segment)| line.is_segment(part.imported_at, segment))?;
        Some((part, *visit))
    })
}

/// The parts of `visits` that have a service of `row`. Only the nearest few are given, so that a reply stays small.
pub fn like(row: &ParsedRow, visits: &[&Booking]) -> Vec<VisitPart> {
    let parts = visits.iter().flat_map(|visit| of(visit));
    let mut parts: Vec<VisitPart> = parts
        .filter(|(_, segment)| row.service_ids().any(|it| *it == segment.service_id))
        .map(|(part, _)| part)
        .collect();
    parts.sort_by_key(|part| (part.imported_at - row.wall).abs());
    parts.truncate(MAX_SEGMENTS);
    parts
}
