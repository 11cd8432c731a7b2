//! Checks or adds one call's rows of bookings.

use std::collections::BTreeSet;

use slotkeeper_engine::booking::steps;
use slotkeeper_engine::{CallContext, Decided, Failure};
use slotkeeper_rules::base::refusal::{BadInput, Refusal};
use slotkeeper_rules::base::time::Dates;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::business::Business;
use slotkeeper_store::{Fault, Needs, conflicts};

use super::existing::{Admission, ExistingBookings};
use super::lookalikes::Candidates;
use super::parsed_row::ParsedRow;
use super::services::{StandIns, UNASSIGNED};
use super::{main_numbers, parts};
use crate::wire::result::{Imported, RowOutcome, RowResult};
use crate::wire::row::{MAX_ADDED, MAX_ROWS, Row};

/// Adds as many of `rows` as one transaction holds. A dry run adds nothing, and says what would become of every row.
///
/// `supposed` is what the previous call of a dry run gave.
pub async fn add_rows(
    context: &mut CallContext<'_>,
    rows: &[Row],
    dry_run: bool,
    supposed: Vec<Booking>,
) -> Result<Imported, Failure> {
    if rows.len() > MAX_ROWS {
        return Err(BadInput::TooManyRows { argument: "rows".into(), max: MAX_ROWS }.into());
    }
    let stand_ins: Vec<StandIns> = rows.iter().map(|row| StandIns::of(row, context)).collect();
    let mut rows: Vec<_> =
        rows.iter().zip(&stand_ins).map(|(row, stand_ins)| ParsedRow::read(row, stand_ins, context)).collect();
    let first: Vec<_> = rows.iter_mut().flatten().take(if dry_run { MAX_ROWS } else { MAX_ADDED }).collect();
    let needs = Needs { names: first.iter().map(|row| row.customer()).collect(), ..Needs::default() };
    if dry_run {
        context.work.load(needs).await?;
    } else {
        context.work.load_to_add(needs).await?;
    }
    main_numbers::apply(context, first).await?;
    let readable: Vec<_> = rows.iter().flatten().collect();
    let mut existing = ExistingBookings::load(context, &readable).await?;
    if dry_run {
        existing.load_other_visits(context, &readable).await?;
        check(context, existing, rows, supposed).await
    } else {
        add(context, existing, rows).await
    }
}

async fn add(
    context: &mut CallContext<'_>,
    mut existing: ExistingBookings,
    rows: Vec<Result<ParsedRow<'_>, Refusal>>,
) -> Result<Imported, Failure> {
    let mut results = vec![];
    for row in rows {
        let admission = match row {
            Ok(row) => existing.admit(context, row).await?,
            Err(refusal) => Admission::Refused(refusal),
        };
        if let Admission::New(decided) = &admission
            && !save_if_room(context, decided, results.is_empty()).await?
        {
            break;
        }
        results.push(result_of(&admission, context.business));
    }
    Ok(Imported { results, supposed: vec![] })
}

/// The dry run. Each new row is supposed to be in the diary from then on, so that a later row that overlaps it is refused.
async fn check(
    context: &mut CallContext<'_>,
    mut existing: ExistingBookings,
    rows: Vec<Result<ParsedRow<'_>, Refusal>>,
    mut supposed: Vec<Booking>,
) -> Result<Imported, Failure> {
    let last_date = rows.iter().flatten().map(|row| row.wall.date()).max();
    for booking in &supposed {
        context.work.suppose(booking).await?;
    }
    let mut results = vec![];
    let mut candidates = Candidates::default();
    for row in rows {
        let row = match row {
            Ok(row) => row,
            Err(refusal) => {
                results.push(RowResult::refused(&refusal));
                continue;
            }
        };
        let has_id = row.sent.id.is_some();
        let alike = Candidates::of(&row, context)?;
        let visits = existing.visits_of(&row);
        let (kept_parts, kept_visits): (Vec<_>, Vec<_>) =
            row.lines().iter().filter_map(|line| parts::described_by(line, &visits)).unzip();
        let mut other_parts: BTreeSet<_> = kept_visits.into_iter().flat_map(parts::of).map(|(part, _)| part).collect();
        let same_date_parts = parts::on_the_date_of(&row, &visits);
        let same_time_parts = parts::at_the_time_of(&row, &visits);
        let services: Vec<_> = row.service_ids().filter(|_| row.sent.may_have_been_joined()).cloned().collect();

        let admission = existing.admit(context, row).await?;
        let mut result = RowResult { kept_parts, ..result_of(&admission, context.business) };
        if admission.is_absent() {
            result.absent_services = services;
            other_parts.extend(same_date_parts);
            if !alike.is_empty() {
                result.lookalikes = Some(vec![]);
                candidates.add(results.len(), has_id, alike);
            }
        } else if matches!(admission, Admission::Refused(_)) {
            // The row is reported already, as a visit's with other details. So its own services have not left that visit.
            result
                .kept_parts
                .extend(same_time_parts.iter().filter(|part| services.contains(&part.service_id)).cloned());
            other_parts.extend(same_time_parts);
        }
        match admission {
            Admission::New(decided) => {
                // A new customer's id is not kept in a dry run, so her later rows must know her by name.
                let mut booking = decided.booking().clone();
                booking.customer.id.take_if(|id| context.work.customer(id).is_none());
                context.work.suppose(&booking).await?;
                if !booking.uses().is_empty() {
                    supposed.push(booking);
                }
            }
            Admission::Present { parts, .. } if !parts.is_empty() => result.kept_parts = parts,
            Admission::Refused(_) => result.message = result.message.map(|it| without_supposed_ids(it, &supposed)),
            Admission::Present { .. } | Admission::Erased => {}
        }
        result.other_parts = other_parts.into_iter().filter(|part| !result.kept_parts.contains(part)).collect();
        results.push(result);
    }
    candidates.report(context, &mut results).await?;

    // The next call's rows start on the last date or after it, so they cannot overlap a booking that has ended by then.
    if let Some(from) = last_date.map(|date| context.business.zone.span(Dates::single(date)).start) {
        supposed.retain(|booking| booking.uses().iter().any(|used| used.busy.during.end > from));
    }
    Ok(Imported { results, supposed })
}

/// A booking that is only supposed has no id that staff could look up.
fn without_supposed_ids(message: String, supposed: &[Booking]) -> String {
    supposed.iter().fold(message, |message, booking| message.replace(booking.id.as_str(), "an earlier row"))
}

fn result_of(admission: &Admission, business: &Business) -> RowResult {
    match admission {
        Admission::New(decided) => {
            let booking = decided.booking();
            let former = booking.plan.former(business).into_iter().filter(|name| *name != UNASSIGNED);
            RowResult {
                outside_hours: !booking.accepted.is_empty(),
                former: former.map(String::from).collect(),
                ..RowResult::of(RowOutcome::Added)
            }
        }
        Admission::Present { lacks_phone, .. } => {
            RowResult { lacks_phone: *lacks_phone, ..RowResult::of(RowOutcome::Present) }
        }
        Admission::Erased => RowResult::of(RowOutcome::Erased),
        Admission::Refused(refusal) => RowResult::refused(refusal),
    }
}

/// Returns false if the transaction has no room for the booking.
///
/// An upcoming booking whose service or staff member is gone waits for staff as a conflict, as it did where it was exported.
/// Noting the conflict takes one more action, so such a booking is only ever the first in its transaction.
async fn save_if_room(context: &mut CallContext<'_>, decided: &Decided, is_first: bool) -> Result<bool, Fault> {
    let booking = decided.booking();
    if booking.is_upcoming(context.now) && !booking.plan.former(context.business).is_empty() {
        if !is_first {
            return Ok(false);
        }
        conflicts::note(&mut context.work, booking.id.as_str(), &[(booking.clone(), vec![])])?;
    }
    steps::save_if_room(context, decided).await
}
