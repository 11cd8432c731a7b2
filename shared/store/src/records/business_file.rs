//! The stored business file, and the list of businesses.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use slotkeeper_rules::access::key::{Holder, Key};
use slotkeeper_rules::access::oauth::OAuth;
use slotkeeper_rules::base::digest::Digest;
use slotkeeper_rules::base::id::{BusinessId, StaffId};
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_rules::business::Business;
use slotkeeper_rules::config::{self, Edits};

use crate::db::item::{ItemKey, Stored};
use crate::db::store::Range;
use crate::{BusinessStore, Fault, Store};

/// It belongs to no business. No id can start with `#`.
pub(crate) const REGISTRY: &str = "#businesses";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoredConfig {
    /// The file as it was applied.
    #[serde(rename = "config")]
    pub file: Value,
    /// How many files have been applied.
    pub applied: u64,
    #[serde(default, skip_serializing_if = "Edits::is_empty")]
    pub edits: Edits,
    /// Which of them added each staff member.
    joined: BTreeMap<StaffId, u64>,
    /// Makes the ids of imported bookings repeatable, yet not guessable.
    secret: String,
    /// Whether every booking is in its customer's record. In a diary of format 1, that takes an upgrade.
    #[serde(default)]
    pub(crate) has_customers: bool,
    /// No one's own calendar has ever been added, so a call need not ask for their busy times.
    #[serde(default)]
    pub(crate) has_no_calendars: bool,
}

impl StoredConfig {
    /// A business that has not been stored yet.
    pub fn unstored(file: Value, secret: String) -> Stored<Self> {
        let revision = slotkeeper_rules::audit::Revision { seq: 0, digest: Digest::default() };
        Stored {
            value: Self {
                file,
                applied: 0,
                edits: Edits::default(),
                joined: BTreeMap::new(),
                secret,
                has_customers: true,
                has_no_calendars: true,
            },
            revision,
        }
    }

    pub fn is_new(&self) -> bool {
        self.applied == 0
    }

    pub fn check_upgraded(&self) -> Result<(), Refusal> {
        if self.has_customers { Ok(()) } else { Err(Refusal::NeedsUpgrade) }
    }

    pub fn business(&self) -> Result<Business, Fault> {
        config::read_stored(&self.file).map_err(|mistake| {
            Fault::permanent(format!("the stored file cannot be read, and must be applied again: {mistake}"))
        })
    }

    pub fn oauth(&self) -> Option<OAuth> {
        config::oauth(&self.file)
    }

    /// After `file`, which reads as `business`, is applied.
    pub fn replaced(&self, file: Value, business: &Business, edits: Edits) -> Self {
        let applied = self.applied + 1;
        let joined = business.staff.iter().map(|it| (it.id.clone(), *self.joined.get(&it.id).unwrap_or(&applied)));
        Self { file, applied, edits, joined: joined.collect(), ..self.clone() }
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

    pub fn fingerprint(&self, parts: &[&str]) -> Digest {
        Digest::of_parts(&[&[self.secret.as_str()], parts].concat())
    }
}

impl BusinessStore<'_> {
    pub async fn config(&self) -> Result<Option<Stored<StoredConfig>>, Fault> {
        self.get(ItemKey::config()).await
    }
}

impl Store {
    /// The first `limit` businesses, by id.
    pub async fn businesses(&self, limit: usize) -> Result<Vec<BusinessId>, Fault> {
        let items = self.query(Range::whole(&self.tables.diary, REGISTRY.into()), limit).await?;
        items.iter().map(|item| item.value()).collect()
    }
}
