//! Reading and verifying the audit log.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::cursor::{Cursor, PAGE_SIZE};
use slotkeeper_engine::jobs::verification::{Checked, MAX_CURSOR_CHARACTERS, VerifyLog};
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode, jobs, log_words, shelves};
use slotkeeper_rules::access::key::Key;
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::audit::Entry;
use slotkeeper_rules::base::digest::Digest;
use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_rules::base::time::Instant;
use slotkeeper_store::verify::Checkpoint;
use slotkeeper_store::{Access, LogFilter, Logged, log};

use crate::description::{CommandLine, HelpGroup, StaffAction, Usage};
use crate::parse::span;

/// List the log.
#[derive(Deserialize, JsonSchema)]
pub struct Audit {
    /// Only the entries about this booking.
    booking_id: Option<String>,
    /// The first date.
    from: Option<String>,
    /// The last date.
    to: Option<String>,
    /// Give each entry exactly as it was hashed, for checking the hashes elsewhere.
    #[serde(default)]
    raw: bool,
    #[serde(default)]
    changes_only: bool,
    #[serde(default)]
    newest_first: bool,
    cursor: Option<Cursor>,
}

#[derive(Serialize, JsonSchema)]
pub struct Entries {
    entries: Vec<EntryView>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cursor: Option<Cursor>,
}

#[derive(Serialize, JsonSchema)]
struct EntryView {
    #[serde(flatten)]
    entry: Entry,
    hash: Digest,
    /// In the business's zone.
    local_time: String,
    who: String,
    /// What a change did.
    #[serde(skip_serializing_if = "Option::is_none")]
    what: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
}

impl StaffAction for Audit {
    const COMMAND: CommandLine =
        CommandLine::Derived(HelpGroup::Upkeep, &[Usage::Omitted(&["changes_only", "newest_first"])]);
    const EXAMPLE: &str = r#"{"booking_id": "BK-7QF3M2XA"}"#;
}

impl Operation for Audit {
    const NAME: &str = "audit";
    const WRITE_MODE: WriteMode = WriteMode::NoChanges;
    const ALLOWED: Allowed = Allowed::OWNER;
    const ACCESS: Access = shelves::READ_LOG;
    type Output = Entries;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Entries, Failure> {
        let during = span(context, self.from.as_deref(), self.to.as_deref())?;
        let booking = self.booking_id.map(|id| BookingId::parse(&id).ok_or(Refusal::NoBooking)).transpose()?;
        let after = self.cursor.map(|cursor| cursor.read(Self::NAME)).transpose()?;
        if after.is_none() {
            context.call.host.repair_log_indexes()?;
        }
        let filter = LogFilter { booking, during, changes_only: self.changes_only, newest_first: self.newest_first };
        let page = log::list(context.store, &filter, after.as_ref(), PAGE_SIZE).await?;
        let keys = context.store.all_values::<Key>().await?;
        let view = |Logged { entry, text, hash }| EntryView {
            who: log_words::who(&entry.summary.actor, &keys),
            what: entry.change.as_ref().map(|change| log_words::what(context.business, change)),
            local_time: context.business.zone.wall(entry.summary.at).format("%Y-%m-%d %H:%M:%S").to_string(),
            entry,
            hash,
            text: self.raw.then_some(text),
        };
        let cursor = page.next.map(|next| Cursor::new(Self::NAME, &next)).transpose()?;
        Ok(Entries { entries: page.items.into_iter().map(view).collect(), cursor })
    }
}

/// Check that the log is whole, and that the diary is what the log says.
#[derive(Deserialize, JsonSchema)]
pub struct Verify {
    #[schemars(with = "Option<serde_json::Value>")]
    checkpoint: Option<Checkpoint>,
    #[schemars(length(max = MAX_CURSOR_CHARACTERS))]
    cursor: Option<Cursor>,
}

#[derive(Serialize, JsonSchema)]
pub struct Verified {
    entries: u64,
    items: u64,
    /// When the checkpoint that the log was compared with was made. Without one, a cut tail or a recomputed chain cannot be seen.
    against: Option<Instant>,
    /// A new checkpoint, once everything has been checked.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(skip)]
    checkpoint: Option<Checkpoint>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cursor: Option<Cursor>,
}

impl StaffAction for Verify {
    const COMMAND: CommandLine = CommandLine::Custom(HelpGroup::Upkeep);
}

impl Operation for Verify {
    const NAME: &str = "verify";
    const WRITE_MODE: WriteMode = WriteMode::NoChanges;
    const ALLOWED: Allowed = Allowed::OWNER;
    const ACCESS: Access = slotkeeper_store::verify::ACCESS;
    type Output = Verified;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Verified, Failure> {
        let round = jobs::round(context, VerifyLog { checkpoint: self.checkpoint }, self.cursor).await?;
        let Checked { entries, items, against, checkpoint } = round.outcome;
        Ok(Verified { entries, items, against, checkpoint, cursor: round.cursor })
    }
}
