//! The file's list of packs.

use serde::Deserialize;

use super::check_range;
use super::entries::{ServiceEntry, check_known, price};
use crate::base::id::{PackId, ServiceId};
use crate::base::mistake::Mistake;
use crate::base::money::{Amount, Currency};
use crate::business::pack::Pack;
use crate::customer::packs::MAX_CREDITS;

/// A customer's record keeps the services of each pack that she has.
const MAX_SERVICES: usize = 50;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a pack")]
pub struct PackEntry {
    pub id: PackId,
    pub name: String,
    services: Vec<ServiceId>,
    count: u32,
    price: Amount,
    valid_days: u32,
}

impl PackEntry {
    pub fn check(&self, path: &str, services: &[ServiceEntry]) -> Result<(), Mistake> {
        check_range(&format!("{path}.services"), self.services.len(), 1..=MAX_SERVICES)?;
        check_known(&format!("{path}.services"), &self.services, services)?;
        check_range(&format!("{path}.count"), self.count, 1..=MAX_CREDITS)?;
        check_range(&format!("{path}.valid_days"), self.valid_days, 1..=10 * 365)
    }

    pub fn build(self, path: &str, currency: Currency) -> Result<Pack, Mistake> {
        Ok(Pack {
            id: self.id,
            name: self.name.trim().into(),
            services: self.services,
            count: self.count,
            price: price(&format!("{path}.price"), &self.price, currency)?,
            valid_days: self.valid_days,
        })
    }
}
