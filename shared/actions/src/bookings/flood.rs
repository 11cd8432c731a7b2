//! Clearing what unverified callers have booked, waited for and said.

use chrono::DateTime;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::cursor::{Cursor, PAGE_SIZE};
use slotkeeper_engine::jobs::flood::Flood;
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode, jobs, shelves};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::business::Business;
use slotkeeper_rules::lifecycle::Actor;
use slotkeeper_store::{Access, Shelf};

use crate::description::{CommandLine, HelpGroup, StaffAction, Usage};
use crate::view::StaffBooking;

/// Cancel the upcoming bookings, and remove the waitlist entries and messages, that unverified callers have made.
#[derive(Deserialize, JsonSchema)]
pub struct CancelUnverified {
    /// Those made from then on: 2027-01-13, or "2027-01-13 14:00".
    since: String,
    /// Only those made through this key, or "public".
    ///
    /// Left out, it means all keys. A blank names none.
    #[schemars(length(min = 0))]
    key_id: Option<String>,
    /// List them, and cancel nothing.
    #[serde(default)]
    dry_run: bool,
    cursor: Option<Cursor>,
}

#[derive(Serialize, JsonSchema)]
pub struct Cleared {
    dry_run: bool,
    cancelled: usize,
    waitlist_removed: usize,
    messages_dismissed: usize,
    /// In a dry run, the first of those that would be cancelled.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    bookings: Vec<StaffBooking>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cursor: Option<Cursor>,
}

/// Reads an RFC 3339 instant, or a local date with an optional time, such as "2027-01-11 14:00".
fn instant(business: &Business, typed: &str) -> Result<Instant, Refusal> {
    if let Ok(instant) = DateTime::parse_from_rfc3339(typed) {
        return Ok(instant.to_utc());
    }
    let (date, time) = typed.split_once(['T', ' ']).unwrap_or((typed, "00:00"));
    Ok(business.zone.reaching(Actor::Staff.start(business, date, time)?))
}

impl StaffAction for CancelUnverified {
    const COMMAND: CommandLine = CommandLine::Derived(
        HelpGroup::Pending,
        &[
            Usage::Flag { field: "since", name: "since", value: "WHEN" },
            Usage::Flag { field: "key_id", name: "key", value: "ID" },
        ],
    );
    const EXAMPLE: &str = r#"{"since": "2027-01-13 14:00", "dry_run": true, "by": "Ana"}"#;
}

impl Operation for CancelUnverified {
    const NAME: &str = "cancel_unverified";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::FRONT_DESK;
    const ACCESS: Access = shelves::CHANGE_BOOKING
        .and(shelves::DISMISS_MESSAGE)
        .lists(&[Shelf::Agenda, Shelf::Inbox, Shelf::WaitlistByDate])
        .gets(&[Shelf::Keys])
        .deletes(&[Shelf::WaitlistByPhone, Shelf::WaitlistByDate]);
    type Output = Cleared;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Cleared, Failure> {
        let flood = Flood::new(context, instant(context.business, &self.since)?, self.key_id.as_deref()).await?;
        let (tally, bookings, cursor) = if self.dry_run {
            let (tally, bookings) = flood.dry_run(context).await?;
            (tally, bookings, None)
        } else {
            let round = jobs::round(context, flood, self.cursor).await?;
            (round.tally, vec![], round.cursor)
        };
        Ok(Cleared {
            dry_run: self.dry_run,
            cancelled: tally.cancelled,
            waitlist_removed: tally.waitlist_entries,
            messages_dismissed: tally.messages,
            bookings: bookings.iter().take(PAGE_SIZE).map(|booking| StaffBooking::of(booking, context)).collect(),
            cursor,
        })
    }
}
