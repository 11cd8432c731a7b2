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
use slotkeeper_rules::scheduling::availability::days_needed;
use slotkeeper_store::{Fault, Needs};

use super::row::{Row, Wanted};

/// In one call.
pub const MOST_ROWS: usize = 500;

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
            ..Needs::default()
        };
        let (store, zone) = (context.store, &context.business.zone);
        let dates = rows.iter().map(|row| row.wall.date()).collect();
        let runs = Dates::runs(&dates).into_iter().map(|run| async move {
            let mut made = vec![];
            let keep = |booking: Booking| made.extend(Some(booking).filter(|booking| booking.origin.is_none()));
            store.walk_agenda(zone.span(run), keep).await.map(|()| made)
        });
        let (found, made, ()) = futures::try_join!(store.bookings(&ids), try_join_all(runs), context.work.load(needs))?;
        let ids = ids.into_iter().map(|id| (id.clone(), found.get(&id).map(|it| it.value.clone()))).collect();
        Ok(Self { ids, made_here: made.concat() })
    }

    /// The booking to add for `row`, or `None` if it is there already.
    async fn admit<'r, 'c: 'r>(
        &mut self,
        context: &mut CallContext<'c>,
        row: Wanted<'r>,
    ) -> Result<Option<Decided>, Failure> {
        let former = row.former_id.as_ref().and_then(|id| self.ids.get(id)?.as_ref());
        if former.is_some_and(|booking| booking.made_by.is_none()) {
            return Ok(None);
        }
        let mut collisions = 0;
        loop {
            let id = row.id(collisions);
            if !self.ids.contains_key(&id) {
                self.ids.insert(id.clone(), context.store.booking(&id).await?.map(|stored| stored.value));
            }
            match &self.ids[&id] {
                Some(found) if row.is(found)? => return Ok(None),
                Some(_) => collisions += 1,
                None if self.made_here.iter().any(|made| row.repeats(made)) => return Ok(None),
                None => {
                    let new = row.into_new(context, id.clone());
                    let decided = context.decide_new(new).await?;
                    self.ids.insert(id, Some(decided.booking().clone()));
                    return Ok(Some(decided));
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
                Ok(Some(decided)) if self.dry_run => {
                    context.work.suppose(decided.booking()).await?;
                    supposed.extend(Some(decided.booking()).filter(|booking| !booking.uses().is_empty()).cloned());
                    (RowOutcome::Added, None)
                }
                Ok(Some(decided)) if context.save_if_room(&decided).await? => (RowOutcome::Added, None),
                Ok(Some(_)) => break,
                Ok(None) => (RowOutcome::Present, None),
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
