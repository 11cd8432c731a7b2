//! A customer's packs as callers see them.

use chrono::NaiveDate;
use schemars::JsonSchema;
use serde::Serialize;
use slotkeeper_rules::base::id::OwnedPackId;
use slotkeeper_rules::customer::record::Customer;

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct PackView {
    /// Only staff are given it.
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<OwnedPackId>,
    name: String,
    left: u32,
    until: NaiveDate,
}

impl PackView {
    /// Every pack that her record has, in the order in which they end.
    pub fn all(customer: &Customer, spent: &[OwnedPackId]) -> Vec<Self> {
        let mut all: Vec<Self> = customer
            .packs
            .iter()
            .map(|pack| Self {
                id: Some(pack.id.clone()),
                name: pack.name.clone(),
                left: pack.left(spent),
                until: pack.until,
            })
            .collect();
        all.sort_by_key(|pack| pack.until);
        all
    }

    /// Those that she can still use.
    pub fn usable(customer: &Customer, spent: &[OwnedPackId], today: NaiveDate) -> Vec<Self> {
        let all = Self::all(customer, spent).into_iter();
        all.filter(|pack| pack.left > 0 && pack.until >= today).map(|pack| Self { id: None, ..pack }).collect()
    }
}
