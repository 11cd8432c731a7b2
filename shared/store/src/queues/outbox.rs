//! The outbox: a business's notices, numbered.

use chrono::{NaiveDate, TimeDelta};
use serde::{Deserialize, Serialize};
use slotkeeper_rules::audit::Head;
use slotkeeper_rules::base::id::EndpointId;
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::events::delivery::Queued;
use slotkeeper_rules::events::endpoint::Endpoint;
use slotkeeper_rules::events::notice::Notice;
use slotkeeper_rules::events::reminders::ReminderTimes;

use crate::db::item::{Item, Stored};
use crate::unit_of_work::Write;
use crate::queues::delivery::Fate;
use crate::shelf::Shelf;
use crate::{BusinessStore, Fault, Versioned};

pub(crate) const KEPT_FOR: TimeDelta = TimeDelta::days(90);
/// So that an item stays far below DynamoDB's 400 KB.
const NOTICES_PER_ITEM: usize = 50;
/// In one transaction, beside the notices.
pub const MAX_RESENT: usize = 50;

/// How far the business's changes and reminders have been turned into notices.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Outbox {
    /// The last entry of the `changes` chain that was read, and its time.
    pub read: Head,
    pub read_at: Instant,
    pub reminded_until: Instant,
    /// The rules by which it came that far.
    #[serde(default)]
    pub reminded_by: Option<ReminderTimes>,
    /// The last date on which staff were told that the texts had reached their cap.
    #[serde(default)]
    pub cap_told_on: Option<NaiveDate>,
    queued: u64,
}

impl BusinessStore<'_> {
    pub async fn endpoints(&self) -> Result<Vec<Stored<Endpoint>>, Fault> {
        self.query(self.shelf(Shelf::Endpoints), usize::MAX).await?.iter().map(Item::stored).collect()
    }

    pub async fn outbox(&self) -> Result<Versioned<Outbox>, Fault> {
        self.versioned(Shelf::Post.at("outbox")).await
    }

    /// Adds `notices` and saves `outbox` together, so that none is queued twice or not at all. `resent` are failures
    /// that are now queued again. False if another process got there first.
    pub async fn queue(
        &self,
        mut outbox: Versioned<Outbox>,
        notices: Vec<Notice>,
        resent: &[(EndpointId, u64)],
        now: Instant,
    ) -> Result<bool, Fault> {
        let mut writes: Vec<_> =
            resent.iter().map(|(id, number)| (Fate::GivenUp.place(id, *number), Write::default())).collect();
        for batch in notices.chunks(NOTICES_PER_ITEM) {
            let number = |notice: &Notice| {
                outbox.value.queued += 1;
                Queued { number: outbox.value.queued, queued_at: now, notice: notice.clone() }
            };
            let batch: Vec<Queued> = batch.iter().map(number).collect();
            writes.push((
                Shelf::Notices.at(format!("{:012}", outbox.value.queued)),
                Write::put(&batch, Some(now + KEPT_FOR))?,
            ));
        }
        writes.push((Shelf::Post.at("outbox"), outbox.write(None)?));
        self.write_versioned(writes).await
    }

    /// Some of the notices after `number`, in order. Empty only if there are none.
    pub async fn notices_after(&self, number: u64, now: Instant) -> Result<Vec<Queued>, Fault> {
        let items = self.query(self.shelf(Shelf::Notices).after(Some(&format!("{number:012}"))), 4).await?;
        let batches = items.iter().map(Item::value).collect::<Result<Vec<Vec<Queued>>, _>>()?;
        let queued: Vec<Queued> = batches.into_iter().flatten().filter(|queued| queued.number > number).collect();
        // A query can see a later part of a transaction before an earlier one. Only expiry leaves a real gap.
        let is_expired = queued.first().is_some_and(|first| first.queued_at < now - TimeDelta::seconds(30));
        let follows = queued.first().is_none_or(|first| first.number == number + 1) || is_expired;
        let unbroken = queued.chunk_by(|a, b| a.number + 1 == b.number).next().unwrap_or_default();
        if follows { Ok(unbroken.to_vec()) } else { Err(Fault::transient("notices were being written")) }
    }
}
