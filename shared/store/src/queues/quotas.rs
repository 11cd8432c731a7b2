//! Each day's counts against a [`Quota`], and the record of an allowance that was reached.

use chrono::{NaiveDate, TimeDelta};
use slotkeeper_rules::access::quota::{AllowanceReached, PUBLIC, Quota};
use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::base::refusal::Refusal;

use crate::db::item::{Item, ItemKey, past};
use crate::unit_of_work::Write;
use crate::{BusinessStore, Fault, Shelf, UnitOfWork, Versioned, Writes};

/// A quota, and how much of it had been used today.
#[derive(Debug)]
pub struct Count {
    pub quota: Quota,
    place: ItemKey,
    used: Versioned<u32>,
    /// What this call adds.
    more: u32,
}

impl Count {
    /// Each of a party takes from an allowance. To a caller's own changes, it is one.
    pub fn for_party(self, size: usize) -> Self {
        Self { more: if matches!(self.quota, Quota::Allowance { .. }) { size as u32 } else { 1 }, ..self }
    }

    pub fn check(&self) -> Result<(), Refusal> {
        self.quota.check(self.used.value + self.more)
    }
}

fn alert(today: NaiveDate, through: &str) -> ItemKey {
    Shelf::Alerts.at(format!("{today}#{through}"))
}

impl BusinessStore<'_> {
    pub async fn count(&self, quota: Option<Quota>, today: NaiveDate) -> Result<Option<Count>, Fault> {
        let Some(quota) = quota else { return Ok(None) };
        let place = match &quota {
            Quota::Allowance { through, .. } if through == PUBLIC => Shelf::Public.at(today),
            Quota::Allowance { through, .. } => Shelf::Public.at(format!("{today}#{through}")),
            Quota::Caller(phone) => Shelf::Callers.at(format!("{}#{today}", phone.identity())),
            Quota::Messages(phone) => Shelf::Callers.at(format!("{}#{today}#messages", phone.identity())),
            Quota::Booking(id) => Shelf::Callers.at(format!("{id}#{today}")),
        };
        Ok(Some(Count { used: self.versioned(place.clone()).await?, quota, place, more: 1 }))
    }

    pub async fn allowances_reached(&self, today: NaiveDate) -> Result<Vec<AllowanceReached>, Fault> {
        self.query(self.shelf(Shelf::Alerts).between(today, past(today)), usize::MAX)
            .await?
            .iter()
            .map(Item::value)
            .collect()
    }
}

impl UnitOfWork<'_> {
    /// On condition that no one else has counted meanwhile.
    pub fn add_to_count(&mut self, Count { place, used, more, .. }: Count) -> Result<(), Fault> {
        let write = Versioned { value: used.value + more, ..used }.write(Some(self.now + TimeDelta::days(2)))?;
        self.writes.items.insert(place, write);
        Ok(())
    }

    /// In place of any other write, unless it has been recorded today. The call is then refused.
    pub async fn record_once(&mut self, today: NaiveDate, reached: &AllowanceReached) -> Result<(), Fault> {
        let place = alert(today, &reached.through);
        if self.store.get::<AllowanceReached>(place.clone()).await?.is_none() {
            self.writes = Writes { outlast_a_refusal: true, ..Writes::default() };
            self.put(ChangeKind::AllowanceReached, place, None, reached)?;
        }
        Ok(())
    }

    /// Removes some of the phone's counts. False if it has none.
    pub async fn erase_counts(&mut self, phone: &Phone) -> Result<bool, Fault> {
        let range = self.store.shelf(Shelf::Callers).between(phone.identity(), past(phone.identity()));
        let counts = self.store.query(range, 10).await?;
        self.writes.items.extend(counts.iter().map(|item| (Shelf::Callers.at(&item.sk), Write::default())));
        Ok(!counts.is_empty())
    }
}
