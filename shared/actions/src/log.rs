//! Reading and verifying the audit log.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode};
use slotkeeper_rules::access::caller::Entrance;
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::audit::Entry;
use slotkeeper_rules::base::digest::Digest;
use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::base::refusal::{BadInput, Refusal};
use slotkeeper_store::verify::{Checkpoint, Extent, Progress, Stop};
use slotkeeper_store::{LogFilter, Logged, Position};
use tokio::time::Instant;

use crate::cursor::Cursor;
use crate::parse::span;
use crate::{WORK_SLICE, log_words as words};

/// About 10,000 entries, so that a long check shows progress.
const PAGES_PER_CALL: usize = 40;

#[derive(Deserialize, JsonSchema)]
pub struct Audit {
    booking_id: Option<String>,
    from: Option<String>,
    to: Option<String>,
    /// Adds each entry's stored text, for checking the hashes elsewhere.
    #[serde(default)]
    raw: bool,
    #[serde(default)]
    changes_only: bool,
    #[serde(default)]
    newest_first: bool,
    cursor: Option<Cursor<Position>>,
}

#[derive(Serialize, JsonSchema)]
pub struct Entries {
    entries: Vec<EntryView>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cursor: Option<Cursor<Position>>,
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

impl Operation for Audit {
    const NAME: &str = "audit";
    const WRITE_MODE: WriteMode = WriteMode::NoChanges;
    const ALLOWED: Allowed = Allowed::OWNER;
    type Output = Entries;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Entries, Failure> {
        let during = span(context, self.from.as_deref(), self.to.as_deref())?;
        let booking = self.booking_id.map(|id| BookingId::parse(&id).ok_or(Refusal::NoBooking)).transpose()?;
        let after = self.cursor.as_ref().map(|cursor| &cursor.0);
        let page = context
            .store
            .log(
                &LogFilter { booking, during, changes_only: self.changes_only, newest_first: self.newest_first },
                after,
                crate::action::PAGE,
            )
            .await?;
        let keys = context.store.keys().await?;
        let view = |Logged { entry, text, hash }| EntryView {
            who: words::who(&entry.summary.actor, &keys),
            what: entry.change.as_ref().map(|change| words::what(context.business, change)),
            local_time: context.business.zone.wall(entry.summary.at).format("%Y-%m-%d %H:%M:%S").to_string(),
            entry,
            hash,
            text: self.raw.then_some(text),
        };
        Ok(Entries { entries: page.items.into_iter().map(view).collect(), cursor: page.next.map(Cursor) })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Verify {
    #[schemars(with = "Option<serde_json::Value>")]
    checkpoint: Option<Checkpoint>,
    cursor: Option<Cursor<Progress>>,
}

#[derive(Serialize, JsonSchema)]
pub struct Verified {
    entries: u64,
    items: u64,
    /// When the checkpoint that it went by was made. Without one, a cut tail or a recomputed chain cannot be seen.
    against: Option<slotkeeper_rules::base::time::Instant>,
    /// Only once everything has been checked.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(skip)]
    checkpoint: Option<Checkpoint>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cursor: Option<Cursor<Progress>>,
}

impl Operation for Verify {
    const NAME: &str = "verify";
    const WRITE_MODE: WriteMode = WriteMode::NoChanges;
    const ALLOWED: Allowed = Allowed::OWNER;
    type Output = Verified;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<Verified, Failure> {
        let business = context.business.id.clone();
        if let Some(other) = self.checkpoint.as_ref().filter(|checkpoint| checkpoint.business != business) {
            return Err(BadInput::OtherBusinessCheckpoint { business: other.business.to_string() }.into());
        }
        let start = || Progress::start(Extent::Everything, self.checkpoint, context.now);
        let (mut progress, deadline) = (self.cursor.map_or_else(start, |it| it.0), Instant::now() + WORK_SLICE);
        progress.skips_secrets = context.call.caller.entrance == Entrance::Desk;
        for _ in 0..PAGES_PER_CALL {
            progress = context.store.verify_page(&progress, context.now).await.map_err(|stop| match stop {
                Stop::Broken(finding) => Refusal::AuditBroken { finding: finding.message }.into(),
                Stop::Fault(fault) => Failure::Fault(fault),
            })?;
            if progress.is_done() || Instant::now() > deadline {
                break;
            }
        }
        let Progress { entries, items, against, .. } = progress;
        let checkpoint = progress.is_done().then(|| progress.checkpoint(&business, context.now));
        Ok(Verified { entries, items, against, cursor: checkpoint.is_none().then_some(Cursor(progress)), checkpoint })
    }
}
