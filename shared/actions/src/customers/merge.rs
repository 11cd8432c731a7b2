//! Making one customer of two records.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::cursor::Cursor;
use slotkeeper_engine::customer::numbers;
use slotkeeper_engine::customer::search::{self, CustomerMatch};
use slotkeeper_engine::jobs::customer_change::{self, Joining, Merged};
use slotkeeper_engine::personal::Personal;
use slotkeeper_engine::view::{Warning, clock};
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode, jobs, shelves};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::base::time::Zone;
use slotkeeper_rules::booking::Booking;
use slotkeeper_store::Access;

use super::view::CustomerView;
use crate::description::{CommandLine, HelpGroup, StaffAction, Usage};

/// Make one customer of two records, with both their histories and notes. It cannot be undone.
#[derive(Deserialize, JsonSchema)]
pub struct MergeCustomers {
    /// The id of the customer whose name and number stay.
    keep: String,
    /// The id of the customer to merge into her.
    merge: String,
    /// Only show what she would then be.
    #[serde(default)]
    dry_run: bool,
    cursor: Option<Cursor>,
}

#[derive(Serialize, JsonSchema)]
pub struct CustomersMerged {
    dry_run: bool,
    customer: Personal<CustomerView>,
    /// How many bookings the merged record had, and how many of those are upcoming.
    bookings: usize,
    upcoming: usize,
    /// Her upcoming bookings that overlap another of hers. They are all kept.
    overlaps: Vec<BookingId>,
    /// The same bookings in pairs, earliest first.
    overlap_pairs: Vec<OverlapPair>,
    #[serde(skip_serializing_if = "Option::is_none")]
    warnings: Option<Personal<Vec<Warning>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cursor: Option<Cursor>,
}

#[derive(Serialize, JsonSchema)]
struct OverlapPair {
    /// The date on which the first of the two starts.
    date: String,
    start: String,
    booking_id: BookingId,
    other_start: String,
    other_id: BookingId,
}

impl OverlapPair {
    fn of((first, second): &(Booking, Booking), zone: &Zone) -> Self {
        let start = zone.wall(first.plan.start());
        Self {
            date: start.date().to_string(),
            start: clock(start),
            booking_id: first.id.clone(),
            other_start: clock(zone.wall(second.plan.start())),
            other_id: second.id.clone(),
        }
    }
}

impl StaffAction for MergeCustomers {
    const COMMAND: CommandLine = CommandLine::Derived(HelpGroup::Customers, &[Usage::Positional(&["keep", "merge"])]);
    const EXAMPLE: &str = r#"{"keep": "CU-7QF3M2XA", "merge": "CU-4TW9C6HD", "dry_run": true}"#;
}

impl Operation for MergeCustomers {
    const NAME: &str = "merge_customers";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::FRONT_DESK;
    const ACCESS: Access = shelves::BRING_OVER;
    type Output = CustomersMerged;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<CustomersMerged, Failure> {
        let job = customer_change::MergeCustomers { keep: &self.keep, merge: &self.merge, dry_run: self.dry_run };
        let round = jobs::round(context, job, self.cursor).await?;
        let (Merged { customer, history, overlaps }, Joining { bookings, upcoming, bar }) = round.outcome;
        let warnings = bar.warnings(context).await?;
        let number = customer.phone.as_ref().map(|phone| numbers::record_of(context, phone)).transpose()?;
        let mut kept = [CustomerMatch::of(customer, Some(&history), number, context.now)];
        search::note_opt_outs(context, &mut kept).await?;
        let [kept] = kept;
        let customer = Personal::once(CustomerView::of(kept, &context.business.zone));
        let overlapping: BTreeSet<_> = overlaps.iter().flat_map(|(first, second)| [&first.id, &second.id]).collect();
        Ok(CustomersMerged {
            dry_run: self.dry_run,
            customer,
            bookings,
            upcoming,
            overlaps: overlapping.into_iter().cloned().collect(),
            overlap_pairs: overlaps.iter().map(|pair| OverlapPair::of(pair, &context.business.zone)).collect(),
            warnings: (!warnings.is_empty()).then(|| Personal::once(warnings)),
            cursor: round.cursor,
        })
    }
}
