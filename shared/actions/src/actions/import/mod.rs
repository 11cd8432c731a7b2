//! Bringing in rows of a diary that was kept elsewhere, under the same rules as `book`.

mod clients;
mod lookalikes;
mod row;
mod visit;
mod wanted;

use std::collections::{BTreeMap, BTreeSet};

use futures::future::try_join_all;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::{CallContext, Decided, Failure, Operation, WriteMode};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_rules::base::time::Dates;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::plan::Plan;
use slotkeeper_rules::business::Business;
use slotkeeper_rules::scheduling::availability::days_needed;
use slotkeeper_store::{Fault, Needs};

pub use self::clients::{Client, ImportClients};
use self::lookalikes::{Candidates, Lookalike};
pub use self::row::{Earlier, Row};
use self::visit::Former;
use self::wanted::Wanted;

/// In one call.
pub const MOST_ROWS: usize = 500;
/// More than one transaction takes.
pub const MOST_ADDED: usize = 25;

#[derive(Deserialize, JsonSchema)]
pub struct Import {
    #[schemars(with = "serde_json::Value")]
    rows: Vec<Row>,
    #[serde(default)]
    dry_run: bool,
    /// What the last call of a dry run gave. With rows sent in time order, it shows overlaps between calls.
    #[serde(default)]
    #[schemars(with = "serde_json::Value")]
    supposed: Vec<Booking>,
}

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
}

impl RowResult {
    fn of(outcome: RowOutcome) -> Self {
        Self {
            outcome,
            error: None,
            message: None,
            outside_hours: false,
            lacks_phone: false,
            former: vec![],
            lookalikes: None,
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

struct Known {
    /// Which ids are taken, counting the rows of this call.
    ids: BTreeMap<BookingId, Option<Booking>>,
    /// What the diary has at the rows' times.
    booked: Vec<Booking>,
    /// Where erased bookings are on those dates, and where their rows had put them.
    erased: Vec<Plan>,
}

enum Admission {
    New(Box<Decided>),
    Present { lacks_phone: bool },
    Erased,
}

impl Known {
    /// Reads the bookings, days and phones of all the rows together.
    async fn load(context: &mut CallContext<'_>, rows: &[&Wanted<'_>]) -> Result<Self, Fault> {
        let ids: Vec<BookingId> = rows
            .iter()
            .flat_map(|row| [row.id(0)].into_iter().chain(row.other_ids.clone()).chain(row.first_line_ids.clone()))
            .collect();
        let active = || rows.iter().filter(|row| row.row.status().is_active());
        let needs = Needs {
            days: active().map(|row| days_needed(context.business, Dates::single(row.wall.date()))).collect(),
            phones: active().filter_map(|row| Some(row.phone.as_ref()?.phone.clone())).collect(),
            people: active().map(|row| row.person()).collect(),
            ..Needs::default()
        };
        let (store, zone) = (context.store, &context.business.zone);
        let dates = rows.iter().map(|row| row.wall.date()).collect();
        let walls = &rows.iter().map(|row| row.wall).collect::<BTreeSet<_>>();
        let runs = Dates::runs(&dates).into_iter().map(|run| async move {
            let (mut made, mut erased) = (vec![], vec![]);
            let keep = |booking: Booking| match walls.contains(&booking.plan.promised) {
                true if booking.customer.is_erased() => erased.push(booking.plan),
                true => made.push(booking),
                false => {}
            };
            let ((), moved) =
                futures::try_join!(store.walk_agenda(zone.span(run), keep), store.erased_rows(zone.span(run)))?;
            Ok::<_, Fault>((made, [erased, moved].concat()))
        });
        let (found, made, ()) = futures::try_join!(store.bookings(&ids), try_join_all(runs), context.work.load(needs))?;
        let ids = ids.into_iter().map(|id| (id.clone(), found.get(&id).map(|it| it.value.clone()))).collect();
        let (made, erased): (Vec<_>, Vec<_>) = made.into_iter().unzip();
        Ok(Self { ids, booked: made.concat(), erased: erased.concat() })
    }

    /// The answer for an erased booking goes by its time alone, so that it confirms no guess at whose it was.
    async fn admit<'r, 'c: 'r>(
        &mut self,
        context: &mut CallContext<'c>,
        row: Wanted<'r>,
    ) -> Result<Admission, Failure> {
        let present = |found: &Booking| {
            let lacks_phone = row.phone.is_some() && found.customer.phone.is_none() && !found.customer.is_erased();
            Ok(Admission::Present { lacks_phone })
        };
        let mut collisions = 0;
        loop {
            let id = row.id(collisions);
            if !self.ids.contains_key(&id) {
                self.ids.insert(id.clone(), context.store.booking(&id).await?.map(|stored| stored.value));
            }
            let others = || row.other_ids.iter().filter_map(|id| self.ids.get(id)?.as_ref());
            match &self.ids[&id] {
                Some(found) if found.customer.is_erased() && row.row.own_id().is_none() => {
                    return Ok(Admission::Erased);
                }
                Some(found) if row.is(found)? => return present(found),
                Some(_) => collisions += 1,
                None if others().any(|found| {
                    found.customer.is_erased() && row.may_be(found.imported_as.as_deref().unwrap_or(&found.plan))
                }) =>
                {
                    return Ok(Admission::Erased);
                }
                None if let Some(found) = others().find(|found| !matches!(row.was(found), Ok(false))) => {
                    return row.was(found).map_err(Failure::from).and_then(|_| present(found));
                }
                None if let Some(found) = row.first_line_ids.iter().find_map(|id| self.ids.get(id)?.as_ref()) => {
                    if found.customer.is_erased() {
                        return Ok(Admission::Erased);
                    }
                    row.check_first_line(found)?;
                    return present(found);
                }
                None if let Some(found) = self.booked.iter().find(|other| row.repeats(other)) => return present(found),
                None if self.erased.iter().any(|plan| row.may_be(plan)) => return Ok(Admission::Erased),
                None => {
                    row.check_is_no_correction(&self.booked)?;
                    let new = row.into_new(context, id.clone());
                    let decided = context.decide_new(new).await?;
                    self.ids.insert(id, Some(decided.booking().clone()));
                    return Ok(Admission::New(decided.into()));
                }
            }
        }
    }
}

impl Operation for Import {
    const NAME: &str = "import";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::Staff;
    type Output = Imported;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Imported, Failure> {
        if self.rows.len() > MOST_ROWS {
            return Err(Refusal::BadInput(format!("Send at most {MOST_ROWS} \"rows\" at a time.")).into());
        }
        let former: Vec<Former> = self.rows.iter().map(|row| Former::of(row, context)).collect();
        let rows: Vec<_> =
            self.rows.iter().zip(&former).map(|(row, former)| Wanted::read(row, former, context)).collect();
        let last_date = rows.iter().flatten().map(|row| row.wall.date()).max();
        let mut known = Known::load(context, &rows.iter().flatten().collect::<Vec<_>>()).await?;
        if !self.dry_run {
            context.work.load_to_add(rows.iter().flatten().take(MOST_ADDED).map(Wanted::person).collect()).await?;
        }
        let mut supposed = if self.dry_run { self.supposed } else { vec![] };
        for booking in &supposed {
            context.work.suppose(booking).await?;
        }

        let mut results = vec![];
        let mut candidates = Candidates::default();
        for (row, sent) in rows.into_iter().zip(&self.rows) {
            let alike = match &row {
                Ok(row) if self.dry_run => Candidates::of(row, context)?,
                _ => vec![],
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
                    if self.dry_run {
                        context.work.suppose(booking).await?;
                        supposed.extend(Some(booking).filter(|booking| !booking.uses().is_empty()).cloned());
                    } else if !save_if_room(context, &decided, results.is_empty()).await? {
                        break;
                    }
                    result
                }
                Ok(Admission::Present { lacks_phone }) => {
                    RowResult { lacks_phone, ..RowResult::of(RowOutcome::Present) }
                }
                Ok(Admission::Erased) => RowResult::of(RowOutcome::Erased),
                Err(Failure::Refused(refusal, _)) => {
                    // A booking that is only supposed has no id that staff could look up.
                    let unnamed = |message: String, it: &Booking| message.replace(it.id.as_str(), "an earlier row");
                    RowResult::refused(&refusal, supposed.iter().fold(refusal.to_string(), unnamed))
                }
                Err(fault) => return Err(fault),
            };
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
