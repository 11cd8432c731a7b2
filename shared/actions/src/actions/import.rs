//! Bringing in rows of a diary that was kept elsewhere, under the same rules as `book`.

use std::collections::BTreeMap;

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
use slotkeeper_rules::scheduling::availability::days_needed;
use slotkeeper_store::{Fault, Needs};

use super::row::{Row, Wanted};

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
    /// What was booked here, and not imported, on the rows' dates.
    made_here: Vec<Booking>,
    /// Where erased bookings are on those dates, and where their rows had put them.
    erased: Vec<Plan>,
}

enum Admission {
    New(Box<Decided>),
    Present,
    Erased,
}

impl Known {
    /// Reads the bookings, days and phones of all the rows together.
    async fn load(context: &mut CallContext<'_>, rows: &[&Wanted<'_>]) -> Result<Self, Fault> {
        let ids: Vec<BookingId> =
            rows.iter().flat_map(|row| [row.id(0)].into_iter().chain(row.former_id.clone())).collect();
        let active = || rows.iter().filter(|row| row.status().is_active());
        let needs = Needs {
            days: active().map(|row| days_needed(context.business, Dates::single(row.wall.date()))).collect(),
            phones: active().filter_map(|row| Some(row.phone.as_ref()?.phone.clone())).collect(),
            people: active().map(|row| row.person()).collect(),
            ..Needs::default()
        };
        let (store, zone) = (context.store, &context.business.zone);
        let dates = rows.iter().map(|row| row.wall.date()).collect();
        let runs = Dates::runs(&dates).into_iter().map(|run| async move {
            let (mut made, mut erased) = (vec![], vec![]);
            let keep = |booking: Booking| match booking.origin {
                _ if booking.customer.is_erased() => erased.push(booking.plan),
                None => made.push(booking),
                Some(_) => {}
            };
            let ((), moved) =
                futures::try_join!(store.walk_agenda(zone.span(run), keep), store.erased_rows(zone.span(run)))?;
            Ok::<_, Fault>((made, [erased, moved].concat()))
        });
        let (found, made, ()) = futures::try_join!(store.bookings(&ids), try_join_all(runs), context.work.load(needs))?;
        let ids = ids.into_iter().map(|id| (id.clone(), found.get(&id).map(|it| it.value.clone()))).collect();
        let (made, erased): (Vec<_>, Vec<_>) = made.into_iter().unzip();
        Ok(Self { ids, made_here: made.concat(), erased: erased.concat() })
    }

    /// The answer for an erased booking goes by its time alone, so that it confirms no guess at whose it was.
    async fn admit<'r, 'c: 'r>(
        &mut self,
        context: &mut CallContext<'c>,
        row: Wanted<'r>,
    ) -> Result<Admission, Failure> {
        let former = row.former_id.as_ref().and_then(|id| self.ids.get(id)?.as_ref());
        if let Some(found) = former.filter(|booking| booking.made_by.is_none()) {
            return Ok(if found.customer.is_erased() { Admission::Erased } else { Admission::Present });
        }
        let mut collisions = 0;
        loop {
            let id = row.id(collisions);
            if !self.ids.contains_key(&id) {
                self.ids.insert(id.clone(), context.store.booking(&id).await?.map(|stored| stored.value));
            }
            match &self.ids[&id] {
                Some(found) if found.customer.is_erased() && !row.is_exported() => return Ok(Admission::Erased),
                Some(found) if row.is(found)? => return Ok(Admission::Present),
                Some(_) => collisions += 1,
                None if self.made_here.iter().any(|made| row.repeats(made)) => return Ok(Admission::Present),
                None if self.erased.iter().any(|plan| row.may_be(plan)) => return Ok(Admission::Erased),
                None => {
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
        let rows: Vec<_> = self.rows.iter().map(|row| Wanted::read(row, context)).collect();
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
        for row in rows {
            let booking = match row {
                Ok(row) => known.admit(context, row).await,
                Err(refusal) => Err(refusal.into()),
            };
            let (outcome, refusal) = match booking {
                Ok(Admission::New(decided)) if self.dry_run => {
                    context.work.suppose(decided.booking()).await?;
                    supposed.extend(Some(decided.booking()).filter(|booking| !booking.uses().is_empty()).cloned());
                    (RowOutcome::Added, None)
                }
                Ok(Admission::New(decided)) if context.save_if_room(&decided).await? => (RowOutcome::Added, None),
                Ok(Admission::New(_)) => break,
                Ok(Admission::Present) => (RowOutcome::Present, None),
                Ok(Admission::Erased) => (RowOutcome::Erased, None),
                Err(Failure::Refused(refusal, _)) => (RowOutcome::Refused, Some(refusal)),
                Err(fault) => return Err(fault),
            };
            let error = refusal.as_ref().map(|refusal| refusal.code().into());
            // A booking that is only supposed has no id that staff could look up.
            let unnamed = |message: String, it: &Booking| message.replace(it.id.as_str(), "an earlier row");
            let message = refusal.map(|refusal| supposed.iter().fold(refusal.to_string(), unnamed));
            results.push(RowResult { outcome, error, message });
        }

        // Later rows start on the last date or after it.
        if let Some(from) = last_date.map(|date| context.business.zone.span(Dates::single(date)).start) {
            supposed.retain(|booking| booking.uses().iter().any(|used| used.busy.during.end > from));
        }
        Ok(Imported { results, supposed })
    }
}
