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
    segments(imported_plan(booking)).filter(|_| booking.origin.is_some()).map(|(imported_at, segment)| {
        let part = VisitPart { booking_id: booking.id.clone(), imported_at, service_id: segment.service_id.clone() };
        (part, segment)
    })
}

/// The part of one of `visits` that `line` describes. Staff may have changed the visit's status since.
pub fn described_by<'b>(line: &ParsedRow, visits: &[&'b Booking]) -> Option<(VisitPart, &'b Booking)> {
    let mut visits = visits.iter().filter(|it| it.changes > 0 || it.status == line.sent.status());
    visits.find_map(|visit| {
        let (part, _) = of(visit).find(|(part, segment)| line.is_segment(part.imported_at, segment))?;
        Some((part, *visit))
    })
}

/// The parts of those `visits` that have a service of `row` on its date. Only the nearest few visits count, so that a reply
/// stays small.
pub fn on_the_date_of(row: &ParsedRow, visits: &[&Booking]) -> Vec<VisitPart> {
    let is_like_the_row = |part: &VisitPart| {
        part.imported_at.date() == row.wall.date() && row.service_ids().any(|id| *id == part.service_id)
    };
    let distance = |visit: &Booking| {
        of(visit).filter(|(part, _)| is_like_the_row(part)).map(|(part, _)| (part.imported_at - row.wall).abs()).min()
    };
    let mut near: Vec<_> = visits.iter().filter_map(|visit| Some((distance(visit)?, *visit))).collect();
    near.sort_by_key(|(distance, _)| *distance);
    near.into_iter().take(MAX_SEGMENTS).flat_map(|(_, visit)| of(visit)).map(|(part, _)| part).collect()
}

/// The parts of a visit that has a service at the time of one of the lines of `row`.
pub fn at_the_time_of(row: &ParsedRow, visits: &[&Booking]) -> Vec<VisitPart> {
    let is_at_a_line = |part: &VisitPart| row.lines().iter().any(|line| line.wall == part.imported_at);
    let visit = visits.iter().find(|visit| of(visit).any(|(part, _)| is_at_a_line(&part)));
    visit.into_iter().flat_map(|visit| of(visit)).map(|(part, _)| part).collect()
}
