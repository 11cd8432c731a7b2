//! Bringing a diary that an earlier version stored up to date.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::cursor::Cursor;
use slotkeeper_engine::jobs::upgrade::UpgradeDiary;
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode, jobs, shelves};
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_store::{Access, Shelf};

use crate::description::{CommandLine, HelpGroup, StaffAction};

/// Bring a diary from an earlier version up to date. On this machine, that happens by itself.
#[derive(Deserialize, JsonSchema)]
pub struct Upgrade {
    cursor: Option<Cursor>,
}

#[derive(Serialize)]
pub struct Upgraded {
    /// How many bookings have been gone through, by this run and any before it.
    bookings: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    cursor: Option<Cursor>,
}

impl StaffAction for Upgrade {
    const COMMAND: CommandLine = CommandLine::Derived(HelpGroup::Upkeep, &[]);
}

impl Operation for Upgrade {
    const NAME: &str = "upgrade";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::Staff;
    const ACCESS: Access = shelves::CHANGE_FILE
        .and(shelves::HAND_OVER_BOOKING)
        .lists(&[Shelf::Bookings, Shelf::PhoneRecords, Shelf::TermsOfFormat2, Shelf::Endpoints, Shelf::Calendars])
        .gets(&[Shelf::Endpoints])
        .puts(&[Shelf::Endpoints, Shelf::Calendars, Shelf::Messengers])
        .deletes(&[Shelf::TermsOfFormat2]);
    const NEEDS_FILE: bool = false;
    type Output = Upgraded;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Upgraded, Failure> {
        let round = jobs::round(context, UpgradeDiary, self.cursor).await?;
        Ok(Upgraded { bookings: round.outcome, cursor: round.cursor })
    }
}
