//! The packs that a customer has.
//!
//! A pack does not count down. Her history says which of her bookings have its credits, so a credit comes back as soon as its booking
//! lets go of it, and can neither be spent nor returned twice.

use chrono::{Days, NaiveDate};
use rand::Rng;
use serde::{Deserialize, Serialize};

use crate::base::id::{OwnedPackId, PackId, ServiceId};
use crate::base::money::{Money, average};
use crate::base::time::Instant;
use crate::business::Business;
use crate::business::pack::Pack;

/// The most credits that a pack may have. A history lists about a thousand bookings.
pub const MAX_CREDITS: u32 = 500;
/// The most packs that a customer's record keeps.
pub const MAX_OWNED: usize = 60;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OwnedPack {
    pub id: OwnedPackId,
    pub kind: PackId,
    pub name: String,
    /// What it paid for when she got it. While the business still sells the pack, the file's list counts instead.
    services: Vec<ServiceId>,
    /// How many credits it has in all, spent or not.
    pub credits: u32,
    /// One credit's share of the price, in minor units.
    pub credit_value: u64,
    /// The last date that it can pay for.
    pub until: NaiveDate,
    /// What she paid here for it, less any refunds, in minor units.
    pub paid: u64,
    /// How she paid that.
    pub method: Option<String>,
}

impl OwnedPack {
    /// A pack that she gets `today`, and that cost `price`.
    pub fn new(pack: &Pack, price: Money, today: NaiveDate, rng: &mut impl Rng) -> Self {
        Self {
            id: OwnedPackId::random(rng),
            kind: pack.id.clone(),
            name: pack.name.clone(),
            services: pack.services.clone(),
            credits: pack.count,
            credit_value: average(price.minor, pack.count.into()),
            until: today + Days::new(pack.valid_days.into()),
            paid: 0,
            method: None,
        }
    }

    pub fn services<'a>(&'a self, business: &'a Business) -> &'a [ServiceId] {
        business.packs.iter().find(|pack| pack.id == self.kind).map_or(&self.services, |pack| &pack.services)
    }

    /// How many of its credits are among those that she has `spent`.
    pub fn used<'a>(&self, spent: impl IntoIterator<Item = &'a OwnedPackId>) -> u32 {
        spent.into_iter().filter(|pack| **pack == self.id).count() as u32
    }

    pub fn left<'a>(&self, spent: impl IntoIterator<Item = &'a OwnedPackId>) -> u32 {
        self.credits.saturating_sub(self.used(spent))
    }
}

/// Money that was taken or given back for a pack. It names no customer, so reports keep it after she is erased.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PackSale {
    pub pack: OwnedPackId,
    pub at: Instant,
    pub amount: Money,
    pub is_a_refund: bool,
    pub method: String,
}
