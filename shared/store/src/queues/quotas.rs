//! How much of each daily [`Quota`] has been used.

use chrono::{NaiveDate, TimeDelta};
use slotkeeper_rules::access::quota::{PUBLIC, Quota};
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::base::refusal::Refusal;

use crate::db::item::ItemKey;
use crate::db::write::Write;
use crate::{BusinessStore, Fault, Shelf, UnitOfWork, Versioned};

const KEPT_FOR: TimeDelta = TimeDelta::days(2);
/// How many of a phone's counts one transaction erases.
const MAX_ERASED: usize = 10;

/// A quota, how much of it has been used today, and how much this call would add.
#[derive(Clone, Debug)]
pub struct QuotaCount {
    pub quota: Quota,
    key: ItemKey,
    used: Versioned<u32>,
    added: u32,
}

impl QuotaCount {
    /// Each member of a party counts toward an allowance, but the whole party counts as one of the caller's own changes.
    pub fn for_party(self, size: usize) -> Self {
        Self { added: if matches!(self.quota, Quota::Allowance { .. }) { size as u32 } else { 1 }, ..self }
    }

    pub fn check(&self) -> Result<(), Refusal> {
        self.quota.check(self.used.value + self.added)
    }
}

pub async fn count(
    store: BusinessStore<'_>,
    quota: Option<Quota>,
    today: NaiveDate,
) -> Result<Option<QuotaCount>, Fault> {
    let Some(quota) = quota else { return Ok(None) };
    let key = match &quota {
        Quota::Allowance { through, .. } if through == PUBLIC => Shelf::AllowanceCounts.at(today),
        Quota::Allowance { through, .. } => Shelf::AllowanceCounts.at(format!("{today}#{through}")),
        Quota::Caller(phone) => Shelf::CallerCounts.at(format!("{}#{today}", phone.identity())),
        Quota::Messages(phone) => Shelf::CallerCounts.at(format!("{}#{today}#messages", phone.identity())),
        Quota::Booking(id) => Shelf::CallerCounts.at(format!("{id}#{today}")),
    };
    Ok(Some(QuotaCount { used: store.versioned(key.clone()).await?, quota, key, added: 1 }))
}

/// Adds this call to its count, if it has one, on condition that no other call has been counted meanwhile.
pub fn spend(work: &mut UnitOfWork<'_>, count: Option<QuotaCount>) -> Result<(), Fault> {
    if let Some(QuotaCount { key, used, added, .. }) = count {
        let write = Versioned { value: used.value + added, ..used }.write(Some(work.now + KEPT_FOR))?;
        work.writes.items.insert(key, write);
    }
    Ok(())
}

pub(crate) async fn erase(work: &mut UnitOfWork<'_>, phone: &Phone) -> Result<Option<usize>, Fault> {
    let counts = work.store.query(work.store.shelf(Shelf::CallerCounts).under(phone.identity()), MAX_ERASED).await?;
    work.writes.items.extend(counts.iter().map(|item| (Shelf::CallerCounts.at(&item.sk), Write::delete())));
    Ok((!counts.is_empty()).then_some(counts.len()))
}
