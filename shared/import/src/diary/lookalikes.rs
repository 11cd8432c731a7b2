//! Finds the imported bookings that a new row may be, if the other diary has moved them since.

use std::collections::BTreeMap;

use slotkeeper_engine::CallContext;
use slotkeeper_rules::base::id::BookingId;
use slotkeeper_store::{Fault, bookings};

use super::fingerprints::Fingerprints;
use super::parsed_row::ParsedRow;
use super::parts::imported_plan;
use crate::wire::result::{Lookalike, RowResult};

/// The bookings that customers' records suggest. Each is kept for the first row that it fits, so that a reply stays small.
#[derive(Default)]
pub struct Candidates(BTreeMap<BookingId, Candidate>);

struct Candidate {
    /// The position of the row among the call's results.
    row: usize,
    row_has_id: bool,
}

impl Candidates {
    /// The ids of the customer's upcoming bookings for the services of `row`, if `row` is upcoming too.
    pub fn of(row: &ParsedRow, context: &CallContext) -> Result<Vec<BookingId>, Fault> {
        let is_upcoming = row.sent.status().is_active() && context.business.zone.reaching(row.wall) > context.now;
        if !is_upcoming || row.sent.exported_id().is_some() {
            return Ok(vec![]);
        }
        let history = context.work.history_by_name(&row.customer())?;
        let upcoming = history.into_iter().flat_map(|it| &it.bookings).filter(|it| it.is_upcoming(context.now));
        // Lines with one id may have been joined in another way, so one service in common is enough for them.
        let alike = upcoming.filter(|it| {
            let mut services = it.parts.iter().map(|part| &part.service);
            if row.sent.shares_its_id() {
                services.any(|service| row.service_ids().any(|own| own == service))
            } else {
                services.eq(row.service_ids())
            }
        });
        Ok(alike.map(|it| it.id.clone()).collect())
    }

    pub fn add(&mut self, row: usize, row_has_id: bool, ids: Vec<BookingId>) {
        for id in ids {
            self.0.entry(id).or_insert(Candidate { row, row_has_id });
        }
    }

    /// Reads the bookings together, and adds those that were imported to their rows' results.
    pub async fn report(self, context: &mut CallContext<'_>, results: &mut [RowResult]) -> Result<(), Fault> {
        let ids: Vec<BookingId> = self.0.keys().cloned().collect();
        for (id, stored) in bookings::by_ids(context.store, &ids).await? {
            let booking = stored.value;
            let Some(fingerprints) = Fingerprints::of(&booking) else { continue };
            let candidate = &self.0[&id];
            // The other diary gave the row and the booking different ids, so they are different appointments.
            if candidate.row_has_id && fingerprints.has_id() {
                continue;
            }
            let imported_at = imported_plan(&booking).promised;
            results[candidate.row].lookalikes.get_or_insert_default().push(Lookalike {
                id,
                starts_at: booking.plan.promised,
                imported_at,
            });
        }
        Ok(())
    }
}
