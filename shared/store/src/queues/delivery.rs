//! How far each endpoint has come through the outbox, what it has set aside, and what it never got.

use chrono::TimeDelta;
use serde::{Deserialize, Serialize};
use slotkeeper_rules::base::id::EndpointId;
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::events::delivery::{Delivery, Held, Queued};

use crate::db::item::{Item, ItemKey, past};
use crate::unit_of_work::Write;
use crate::queues::outbox::KEPT_FOR;
use crate::shelf::Shelf;
use crate::{BusinessStore, Fault, Versioned};

const DROPPED_LISTED_FOR: TimeDelta = TimeDelta::days(30);

/// Why a notice was not delivered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// The endpoint would not take it. Staff can have it sent again.
    GivenUp,
    /// It had ceased to be true or useful.
    Dropped,
}

impl Fate {
    fn prefix(self, endpoint: &EndpointId) -> String {
        if self == Self::GivenUp { endpoint.to_string() } else { format!("dropped#{endpoint}") }
    }

    pub(crate) fn place(self, endpoint: &EndpointId, number: u64) -> ItemKey {
        Shelf::Failed.at(format!("{}#{number:012}", self.prefix(endpoint)))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Failed {
    pub queued: Queued,
    pub error: String,
}

/// One sender's view of one endpoint, with what it has done since it last saved.
#[derive(Debug)]
pub struct Sending {
    endpoint: EndpointId,
    pub delivery: Versioned<Delivery>,
    saved: Delivery,
    pub(crate) unsaved: Vec<(ItemKey, Write)>,
}

fn held(endpoint: &EndpointId, number: u64) -> ItemKey {
    Shelf::Held.at(format!("{endpoint}#{number:012}"))
}

impl Sending {
    pub fn hold(&mut self, notice: &Held) -> Result<(), Fault> {
        let write = Write::put(notice, Some(notice.queued.queued_at + KEPT_FOR))?;
        self.unsaved.push((held(&self.endpoint, notice.queued.number), write));
        Ok(())
    }

    pub fn release(&mut self, number: u64) {
        self.unsaved.push((held(&self.endpoint, number), Write::default()));
    }

    pub fn list(&mut self, fate: Fate, failed: &Failed, now: Instant) -> Result<(), Fault> {
        let write = Write::put(failed, (fate == Fate::Dropped).then_some(now + DROPPED_LISTED_FOR))?;
        self.unsaved.push((fate.place(&self.endpoint, failed.queued.number), write));
        Ok(())
    }

    /// Whether it must be saved before one transaction would no longer hold it.
    pub fn is_full(&self) -> bool {
        self.unsaved.len() >= 90
    }
}

impl BusinessStore<'_> {
    pub async fn sending(&self, endpoint: &EndpointId) -> Result<Sending, Fault> {
        let delivery: Versioned<Delivery> = self.versioned(Shelf::Post.at(endpoint)).await?;
        Ok(Sending { endpoint: endpoint.clone(), saved: delivery.value.clone(), delivery, unsaved: vec![] })
    }

    /// False if another sender has taken over.
    pub async fn save_sending(&self, sending: &mut Sending) -> Result<bool, Fault> {
        if sending.unsaved.is_empty() && sending.saved == sending.delivery.value {
            return Ok(true);
        }
        self.claim(sending).await
    }

    /// The same even if nothing has changed, so that of two senders only one goes on.
    pub async fn claim(&self, sending: &mut Sending) -> Result<bool, Fault> {
        let mut writes = std::mem::take(&mut sending.unsaved);
        writes.push((Shelf::Post.at(&sending.endpoint), sending.delivery.write(None)?));
        sending.delivery.version += 1;
        sending.saved = sending.delivery.value.clone();
        self.write_versioned(writes).await
    }

    /// Oldest first.
    pub async fn held(&self, endpoint: &EndpointId) -> Result<Vec<Held>, Fault> {
        let items = self.query(self.shelf(Shelf::Held).between(endpoint, past(endpoint)), usize::MAX).await?;
        items.iter().map(Item::value).collect()
    }

    /// The oldest that were given up on, or the latest that were dropped.
    pub async fn undelivered(&self, fate: Fate, endpoint: &EndpointId, limit: usize) -> Result<Vec<Failed>, Fault> {
        let range = self.shelf(Shelf::Failed).between(fate.prefix(endpoint), past(fate.prefix(endpoint)));
        let range = if fate == Fate::Dropped { range.backwards() } else { range };
        self.query(range, limit).await?.iter().map(Item::value).collect()
    }
}
