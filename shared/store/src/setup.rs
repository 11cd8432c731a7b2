//! The stored business file, and the list of businesses.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use slotkeeper_rules::access::{Holder, Key};
use slotkeeper_rules::audit::Digest;
use slotkeeper_rules::business::Business;
use slotkeeper_rules::file;
use slotkeeper_rules::id::{BusinessId, StaffId};

use crate::item::{Place, Stored};
use crate::read::Range;
use crate::{Books, Fault, Store};

/// It belongs to no business. No id can start with `#`.
pub(crate) const REGISTRY: &str = "#businesses";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Setup {
    /// The file as it was applied.
    pub config: Value,
    /// How many files have been applied.
    applied: u64,
    /// Which of them added each staff member.
    joined: BTreeMap<StaffId, u64>,
    /// Makes the ids of imported bookings repeatable, yet not guessable.
    secret: String,
}

impl Setup {
    /// A business that has not been stored yet.
    pub fn unstored(config: Value, secret: String) -> Stored<Self> {
        let revision = slotkeeper_rules::audit::Revision { seq: 0, digest: Digest::default() };
        Stored { value: Self { config, applied: 0, joined: BTreeMap::new(), secret }, revision }
    }

    pub fn is_new(&self) -> bool {
        self.applied == 0
    }

    pub fn business(&self) -> Result<Business, Fault> {
        file::read(&self.config).map_err(|mistake| Fault::lasting(format!("the stored file is invalid: {mistake}")))
    }

    /// After `config`, which reads as `business`, is applied.
    pub fn replaced(&self, config: Value, business: &Business) -> Self {
        let applied = self.applied + 1;
        let joined = business.staff.iter().map(|it| (it.id.clone(), *self.joined.get(&it.id).unwrap_or(&applied)));
        Self { config, applied, joined: joined.collect(), secret: self.secret.clone() }
    }

    pub fn holder(&self, staff: &StaffId) -> Option<Holder> {
        self.joined.get(staff).map(|joined| Holder { staff: staff.clone(), joined: *joined })
    }

    /// Whether `key` works: it is not revoked, and its holder has not left.
    pub fn honours(&self, key: &Key) -> bool {
        key.revoked_at.is_none() && self.still_has(key.holder.as_ref())
    }

    pub fn still_has(&self, holder: Option<&Holder>) -> bool {
        holder.is_none_or(|holder| self.joined.get(&holder.staff) == Some(&holder.joined))
    }

    /// Without reading the whole file, which the router has no other need to do.
    pub fn has_waitlist(&self) -> bool {
        self.config["waitlist"] == true
    }

    pub fn fingerprint(&self, parts: &[&str]) -> Digest {
        Digest::of_parts(&[&[self.secret.as_str()], parts].concat())
    }
}

impl Books<'_> {
    pub async fn setup(&self) -> Result<Option<Stored<Setup>>, Fault> {
        self.get(Place::setup()).await
    }
}

impl Store {
    /// The first `limit` businesses, by id.
    pub async fn businesses(&self, limit: usize) -> Result<Vec<BusinessId>, Fault> {
        let items = self.query(Range::whole(&self.tables.diary, REGISTRY.into()), limit).await?;
        items.iter().map(|item| item.value()).collect()
    }
}
