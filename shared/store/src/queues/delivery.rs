//! How far each endpoint has come through the outbox, the notices that it holds for later, and those that it never got.

use std::collections::BTreeMap;

use chrono::TimeDelta;
use serde::{Deserialize, Serialize};
use slotkeeper_rules::base::id::EndpointId;
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::events::delivery::{Delivery, Held, Queued};

use crate::db::commit;
use crate::db::item::ItemKey;
use crate::db::write::Write;
use crate::{BusinessStore, Fault, Shelf, Versioned};

/// How long a notice is kept after it is queued, whether in the outbox or held by an endpoint.
pub(super) const NOTICES_KEPT_FOR: TimeDelta = TimeDelta::days(90);
const DROPPED_LISTED_FOR: TimeDelta = TimeDelta::days(30);
/// A sender saves once it has this many writes, so that they still fit in one transaction.
const MAX_UNSAVED: usize = 90;

/// Why a notice was not delivered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// The endpoint would not take the notice. Staff can have it sent again.
    GivenUp,
    /// The notice had ceased to be true or useful.
    Dropped,
}

impl Fate {
    fn prefix(self, endpoint: &EndpointId) -> String {
        if self == Self::GivenUp { endpoint.to_string() } else { format!("dropped#{endpoint}") }
    }

    pub(super) fn key(self, endpoint: &EndpointId, number: u64) -> ItemKey {
        Shelf::FailedNotices.at(format!("{}#{number:012}", self.prefix(endpoint)))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FailedNotice {
    pub queued: Queued,
    pub error: String,
}

/// One sender's view of one endpoint's progress, with the writes that the sender has yet to save.
#[derive(Debug)]
pub struct Sending {
    endpoint: EndpointId,
    pub delivery: Versioned<Delivery>,
    saved: Delivery,
    pub(super) unsaved: BTreeMap<ItemKey, Write>,
}

impl Sending {
    fn held_key(&self, number: u64) -> ItemKey {
        Shelf::HeldNotices.at(format!("{}#{number:012}", self.endpoint))
    }

    /// Sets a notice aside, to be tried later.
    pub fn hold(&mut self, notice: &Held) -> Result<(), Fault> {
        let write = Write::put(notice, Some(notice.queued.queued_at + NOTICES_KEPT_FOR))?;
        self.unsaved.insert(self.held_key(notice.queued.number), write);
        Ok(())
    }

    /// Stops holding a notice.
    pub fn release(&mut self, number: u64) {
        self.unsaved.insert(self.held_key(number), Write::delete());
    }

    /// Lists a notice among those that were not delivered.
    pub fn list(&mut self, fate: Fate, failed: &FailedNotice, now: Instant) -> Result<(), Fault> {
        let write = Write::put(failed, (fate == Fate::Dropped).then_some(now + DROPPED_LISTED_FOR))?;
        self.unsaved.insert(fate.key(&self.endpoint, failed.queued.number), write);
        Ok(())
    }

    /// Takes a notice off the list of those that were given up on.
    pub fn unlist(&mut self, number: u64) {
        self.unsaved.insert(Fate::GivenUp.key(&self.endpoint, number), Write::delete());
    }

    /// Whether the sender must save now, while its writes still fit in one transaction.
    pub fn is_full(&self) -> bool {
        self.unsaved.len() >= MAX_UNSAVED
    }
}

pub async fn progress(store: BusinessStore<'_>, endpoint: &EndpointId) -> Result<Sending, Fault> {
    let delivery: Versioned<Delivery> = store.versioned(Shelf::OutboxProgress.at(endpoint)).await?;
    Ok(Sending { endpoint: endpoint.clone(), saved: delivery.value.clone(), delivery, unsaved: BTreeMap::new() })
}

/// Saves the sender's progress, if it has made any. False if another sender has taken over.
pub async fn save(store: BusinessStore<'_>, sending: &mut Sending) -> Result<bool, Fault> {
    if sending.unsaved.is_empty() && sending.saved == sending.delivery.value {
        return Ok(true);
    }
    claim(store, sending).await
}

/// As [`save`], but writes even if nothing has changed, so that only one of two senders goes on.
pub async fn claim(store: BusinessStore<'_>, sending: &mut Sending) -> Result<bool, Fault> {
    let mut writes = Vec::from_iter(std::mem::take(&mut sending.unsaved));
    writes.push((Shelf::OutboxProgress.at(&sending.endpoint), sending.delivery.write(None)?));
    sending.delivery.version += 1;
    sending.saved = sending.delivery.value.clone();
    commit::unlogged(store, writes).await
}

/// The notices that an endpoint holds for later, oldest first.
pub async fn held(store: BusinessStore<'_>, endpoint: &EndpointId) -> Result<Vec<Held>, Fault> {
    store.values(store.shelf(Shelf::HeldNotices).under(endpoint), usize::MAX).await
}

/// The oldest notices that were given up on, or the latest that were dropped.
pub async fn undelivered(
    store: BusinessStore<'_>,
    fate: Fate,
    endpoint: &EndpointId,
    limit: usize,
) -> Result<Vec<FailedNotice>, Fault> {
    let range = store.shelf(Shelf::FailedNotices).under(fate.prefix(endpoint));
    store.values(if fate == Fate::Dropped { range.backwards() } else { range }, limit).await
}
