//! The outbox, which holds a business's notices in numbered order. Every endpoint reads it at its own pace.

use chrono::TimeDelta;
use serde::{Deserialize, Serialize};
use slotkeeper_rules::audit::Head;
use slotkeeper_rules::base::id::EndpointId;
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::events::delivery::Queued;
use slotkeeper_rules::events::notice::Notice;
use slotkeeper_rules::events::reminders::ReminderTimes;

use crate::db::commit;
use crate::db::item::ItemKey;
use crate::db::write::Write;
use crate::queues::delivery::{Fate, NOTICES_KEPT_FOR};
use crate::{BusinessStore, Fault, Shelf, Versioned};

/// This many notices keep an item far below DynamoDB's limit of 400 KB.
const NOTICES_PER_ITEM: usize = 50;
const ITEMS_PER_READ: usize = 4;
/// How many failed notices one transaction can queue again.
pub const MAX_RESENT: usize = 50;

/// How far the business's changes and reminders have been turned into notices.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Outbox {
    /// The last entry of the `changes` chain that was read.
    pub read: Head,
    /// The time of that entry.
    pub read_at: Instant,
    pub reminded_until: Instant,
    /// The reminder settings that were in force at `reminded_until`.
    #[serde(default)]
    pub reminded_by: Option<ReminderTimes>,
    /// The number of the last notice.
    queued: u64,
}

fn progress_key() -> ItemKey {
    Shelf::OutboxProgress.at("outbox")
}

pub async fn progress(store: BusinessStore<'_>) -> Result<Versioned<Outbox>, Fault> {
    store.versioned(progress_key()).await
}

/// Adds `notices` and saves `outbox` together, so that each notice is queued exactly once. `resent` names the failed notices that
/// are now queued again. False if another process got there first.
pub async fn add(
    store: BusinessStore<'_>,
    mut outbox: Versioned<Outbox>,
    notices: Vec<Notice>,
    resent: &[(EndpointId, u64)],
    now: Instant,
) -> Result<bool, Fault> {
    let mut writes: Vec<_> =
        resent.iter().map(|(endpoint, number)| (Fate::GivenUp.key(endpoint, *number), Write::delete())).collect();
    for batch in notices.chunks(NOTICES_PER_ITEM) {
        let number = |notice: &Notice| {
            outbox.value.queued += 1;
            Queued { number: outbox.value.queued, queued_at: now, notice: notice.clone() }
        };
        let batch: Vec<Queued> = batch.iter().map(number).collect();
        // An item's key is the number of its last notice.
        let key = Shelf::Notices.at(format!("{:012}", outbox.value.queued));
        writes.push((key, Write::put(&batch, Some(now + NOTICES_KEPT_FOR))?));
    }
    writes.push((progress_key(), outbox.write(None)?));
    commit::unlogged(store, writes).await
}

/// Adds a notice that no log entry leads to.
pub async fn announce(store: BusinessStore<'_>, notice: Notice, now: Instant) -> Result<(), Fault> {
    while !add(store, progress(store).await?, vec![notice.clone()], &[], now).await? {}
    Ok(())
}

/// Some of the notices after `number`, in order. The list is empty only if there are none.
pub async fn notices_after(store: BusinessStore<'_>, number: u64, now: Instant) -> Result<Vec<Queued>, Fault> {
    let range = store.shelf(Shelf::Notices).after(Some(&format!("{number:012}")));
    let batches: Vec<Vec<Queued>> = store.values(range, ITEMS_PER_READ).await?;
    let queued: Vec<Queued> = batches.into_iter().flatten().filter(|queued| queued.number > number).collect();
    // A query can see a later part of a transaction before an earlier one, so a gap before a fresh notice will soon be filled.
    // A gap before an older notice is real: the notices in it have expired.
    let is_settled = queued.first().is_some_and(|first| first.queued_at < now - TimeDelta::seconds(30));
    let follows = queued.first().is_none_or(|first| first.number == number + 1) || is_settled;
    let unbroken = queued.chunk_by(|a, b| a.number + 1 == b.number).next().unwrap_or_default();
    if follows { Ok(unbroken.to_vec()) } else { Err(Fault::transient("notices were being written")) }
}
