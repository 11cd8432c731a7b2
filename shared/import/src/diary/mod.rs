//! Bringing in rows of a diary that was kept elsewhere, under the same rules as `book`.

mod clients;
#[path = "existing.rs"]
mod known;
mod lookalikes;
mod parts;
#[path = "../wire/row.rs"]
mod row;
#[path = "services.rs"]
mod visit;
#[path = "parsed_row.rs"]
mod wanted;

use serde::{Deserialize, Serialize};
use slotkeeper_engine::{CallContext, Decided, Failure};
use slotkeeper_rules::base::refusal::{BadInput, Refusal};
use slotkeeper_rules::base::time::Dates;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::business::Business;
use slotkeeper_store::Fault;

pub use self::clients::{Client, add_clients};
use self::known::{Admission, Known};
use self::lookalikes::{Candidates, Lookalike};
use self::parts::VisitPart;
pub use self::row::{Earlier, Row};
use self::visit::Former;
use self::wanted::Wanted;

/// In one call.
pub const MAX_ROWS: usize = 500;
/// More than one transaction takes.
pub const MAX_ADDED: usize = 25;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RowOutcome {
    Added,
    Present,
    /// A booking at its time was erased, and it may be that customer's.
    Erased,
    Refused,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct RowResult {
    pub outcome: RowOutcome,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// It is upcoming, and the business is closed or the person is off then.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub outside_hours: bool,
    /// It is present, and its booking has no phone though the row has one.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub lacks_phone: bool,
    /// The services and people in it that the business does not have.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub former: Vec<String>,
    /// In a dry run, for an upcoming row that is not in the diary: the bookings that it may be. One that was given for an
    /// earlier row of the call is not given again.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lookalikes: Option<Vec<Lookalike>>,
    /// In a dry run, the services of imported visits that the row still describes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub kept_parts: Vec<VisitPart>,
    /// In a dry run, for a row that is not in the diary: the services of imported visits that it may be, unless another
    /// row of the file keeps them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub like_parts: Vec<VisitPart>,
}

impl RowResult {
    pub fn of(outcome: RowOutcome) -> Self {
        Self {
            outcome,
            error: None,
            message: None,
            outside_hours: false,
            lacks_phone: false,
            former: vec![],
            lookalikes: None,
            kept_parts: vec![],
            like_parts: vec![],
        }
    }

    fn added(booking: &Booking, business: &Business) -> Self {
        let former =
            booking.plan.former(business).into_iter().filter(|it| *it != visit::UNASSIGNED).map(String::from).collect();
        Self { outside_hours: !booking.accepted.is_empty(), former, ..Self::of(RowOutcome::Added) }
    }

    fn refused(refusal: &Refusal, message: String) -> Self {
        Self { error: Some(refusal.code().into()), message: Some(message), ..Self::of(RowOutcome::Refused) }
    }
}

#[derive(Serialize)]
pub struct Imported {
    /// For the first rows, in order: as many as one transaction holds or, in a dry run, all.
    results: Vec<RowResult>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    supposed: Vec<Booking>,
}

pub async fn add_rows(
    context: &mut CallContext<'_>,
    sent: &[Row],
    dry_run: bool,
    supposed: Vec<Booking>,
) -> Result<Imported, Failure> {
    if sent.len() > MAX_ROWS {
        return Err(BadInput::TooManyRows { argument: "rows".into(), max: MAX_ROWS }.into());
    }
    let former: Vec<Former> = sent.iter().map(|row| Former::of(row, context)).collect();
    let rows: Vec<_> = sent.iter().zip(&former).map(|(row, former)| Wanted::read(row, former, context)).collect();
    let last_date = rows.iter().flatten().map(|row| row.wall.date()).max();
    let readable: Vec<_> = rows.iter().flatten().collect();
    let mut known = Known::load(context, &readable).await?;
    if dry_run {
        known.load_other_visits(context, &readable).await?;
    } else {
        context.work.load_to_add(rows.iter().flatten().take(MAX_ADDED).map(Wanted::person).collect()).await?;
    }
    let mut supposed = if dry_run { supposed } else { vec![] };
    for booking in &supposed {
        context.work.suppose(booking).await?;
    }

    let mut results = vec![];
    let mut candidates = Candidates::default();
    for (row, sent) in rows.into_iter().zip(sent) {
        let alike = match &row {
            Ok(row) if dry_run => Candidates::of(row, context)?,
            _ => vec![],
        };
        let (kept_parts, like_parts) = match &row {
            Ok(row) if dry_run => {
                let visits = known.visits_of(row);
                let kept = row.lines().iter().filter_map(|line| Some(parts::described_by(line, &visits)?.0));
                (kept.collect(), parts::like(row, &visits))
            }
            _ => (vec![], vec![]),
        };
        let booking = match row {
            Ok(row) => known.admit(context, row).await,
            Err(refusal) => Err(refusal.into()),
        };
        // A row that has moved by a few minutes is refused, as it overlaps its own old booking.
        let is_absent = match &booking {
            Ok(admission) => matches!(admission, Admission::New(_)),
            Err(failure) => !matches!(failure, Failure::Refused(Refusal::BadInput(_), _)),
        };
        let mut result = match booking {
            Ok(Admission::New(decided)) => {
                let (booking, result) = (decided.booking(), RowResult::added(decided.booking(), context.business));
                if dry_run {
                    context.work.suppose(booking).await?;
                    supposed.extend(Some(booking).filter(|booking| !booking.uses().is_empty()).cloned());
                } else if !save_if_room(context, &decided, results.is_empty()).await? {
                    break;
                }
                result
            }
            Ok(Admission::Present { lacks_phone, parts }) => {
                let kept_parts = if dry_run { parts } else { vec![] };
                RowResult { lacks_phone, kept_parts, ..RowResult::of(RowOutcome::Present) }
            }
            Ok(Admission::Erased) => RowResult::of(RowOutcome::Erased),
            Err(Failure::Refused(refusal, _)) => {
                // A booking that is only supposed has no id that staff could look up.
                let unnamed = |message: String, it: &Booking| message.replace(it.id.as_str(), "an earlier row");
                RowResult::refused(&refusal, supposed.iter().fold(refusal.to_string(), unnamed))
            }
            Err(fault) => return Err(fault),
        };
        if result.kept_parts.is_empty() {
            result.kept_parts = kept_parts;
        }
        if is_absent {
            result.like_parts = like_parts;
        }
        if is_absent && !alike.is_empty() {
            result.lookalikes = Some(vec![]);
            candidates.add(results.len(), sent.id.is_some(), alike);
        }
        results.push(result);
    }
    candidates.report(context, &mut results).await?;

    // Later rows start on the last date or after it.
    if let Some(from) = last_date.map(|date| context.business.zone.span(Dates::single(date)).start) {
        supposed.retain(|booking| booking.uses().iter().any(|used| used.busy.during.end > from));
    }
    Ok(Imported { results, supposed })
}

/// An upcoming booking whose service or person is gone waits for staff, as it did where it was exported. Noting that takes
/// an action, so such a booking only ever comes first in a transaction.
async fn save_if_room(context: &mut CallContext<'_>, decided: &Decided, is_first: bool) -> Result<bool, Fault> {
    let booking = decided.booking();
    if booking.is_upcoming(context.now) && !booking.plan.former(context.business).is_empty() {
        if !is_first {
            return Ok(false);
        }
        context.work.note_conflicts(booking.id.as_str(), &[(booking.clone(), vec![])])?;
    }
    context.save_if_room(decided).await
}
