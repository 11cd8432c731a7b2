//! The stored business file, and the small item that has its revision.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use slotkeeper_rules::access::account::Account;
use slotkeeper_rules::access::key::{Holder, Key};
use slotkeeper_rules::access::oauth::OAuth;
use slotkeeper_rules::audit::{ChangeKind, Entry, RecordVersion};
use slotkeeper_rules::base::digest::Digest;
use slotkeeper_rules::base::id::StaffId;
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::business::Business;
use slotkeeper_rules::config::{self, Edits, PastHours};

use crate::db::commit::file_revision_key;
use crate::db::item::{Item, ItemKey};
use crate::db::record::{DiaryState, Link, Record};
use crate::{BusinessStore, Fault, Shelf, Stored, UnitOfWork};

fn key() -> ItemKey {
    Shelf::Business.at("file")
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoredConfig {
    /// The file as it was applied.
    #[serde(rename = "config")]
    pub file: Value,
    /// How many files have been applied.
    pub applied: u64,
    #[serde(default, skip_serializing_if = "Edits::is_empty")]
    pub edits: Edits,
    /// For each staff member, the number of the file that added them. Someone who leaves and comes back gets a new number, so
    /// their old keys stay dead.
    joined: BTreeMap<StaffId, u64>,
    /// A random value that makes the ids of imported bookings repeatable, yet not guessable.
    secret: String,
    /// Whether every booking has its customer's id. In a diary of format 1 or 2, that takes an upgrade.
    #[serde(default)]
    pub(crate) has_customer_ids: bool,
    /// Whether no one's own calendar has ever been added, so a call need not ask for their busy times.
    #[serde(default)]
    pub(crate) has_no_calendars: bool,
    /// If there were bookings before there were places, the hours of the file that brought the places.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub first_with_places: Option<PastHours>,
    /// If Stripe is connected, the name of the secret that has its key.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stripe: Option<String>,
}

impl StoredConfig {
    /// Stands in for the stored file of a business that is about to be created.
    pub fn unstored(file: Value, secret: String) -> Stored<Self> {
        let revision = RecordVersion { seq: 0, digest: Digest::default() };
        Stored {
            value: Self {
                file,
                applied: 0,
                edits: Edits::default(),
                joined: BTreeMap::new(),
                secret,
                has_customer_ids: true,
                has_no_calendars: true,
                first_with_places: None,
                stripe: None,
            },
            revision,
        }
    }

    pub fn is_new(&self) -> bool {
        self.applied == 0
    }

    pub fn check_upgraded(&self) -> Result<(), Refusal> {
        if self.has_customer_ids { Ok(()) } else { Err(Refusal::NeedsUpgrade) }
    }

    pub fn business(&self) -> Result<Business, Fault> {
        let read = config::read_stored(&self.file).and_then(|it| it.with_first_places(self.first_with_places.as_ref()));
        let unreadable =
            |mistake| Fault::permanent(format!("the stored file cannot be read, and must be applied again: {mistake}"));
        Ok(Business { takes_cards: self.stripe.is_some(), ..read.map_err(unreadable)? })
    }

    pub fn oauth(&self) -> Option<OAuth> {
        config::oauth(&self.file)
    }

    /// What is stored once `file` is applied. `business` is that file, parsed.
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

    /// Whether an account works: it is not removed, and its holder has not left.
    pub fn counts(&self, account: &Account) -> bool {
        !account.is_removed && self.still_has(account.holder.as_ref())
    }

    /// Whether `holder` has been on the staff without a break. True if there is no holder.
    pub fn still_has(&self, holder: Option<&Holder>) -> bool {
        holder.is_none_or(|holder| self.joined.get(&holder.staff) == Some(&holder.joined))
    }

    /// A digest of `parts` that no one can work out without this business's secret.
    pub fn fingerprint(&self, parts: &[&str]) -> Digest {
        Digest::of_parts(&[&[self.secret.as_str()], parts].concat())
    }

    /// Starts the unit of work of a call. Its change commits only if this file is still current, so it can trust what the
    /// file's item says about calendars, and skip a query.
    pub fn start_work<'a>(&self, store: BusinessStore<'a>, now: Instant) -> UnitOfWork<'a> {
        UnitOfWork::new(store, now)
            .assuming_no_calendars(self.has_no_calendars)
            .assuming_upgraded(self.has_customer_ids)
    }
}

impl BusinessStore<'_> {
    /// The business file, or `None` if there is no such business.
    pub async fn config(self) -> Result<Option<Stored<StoredConfig>>, Fault> {
        self.stored_at(key()).await
    }
}

/// A record together with the business file, read in one request.
pub(crate) async fn with_record<R: Record>(
    store: BusinessStore<'_>,
    id: &R::Id,
) -> Result<Option<(R, Stored<StoredConfig>)>, Fault> {
    let record_key = R::SHELF.at(id);
    let found = store.items_at([record_key.clone(), key()].into()).await?;
    let (Some(record), Some(config)) = (found.get(&record_key), found.get(&key())) else { return Ok(None) };
    Ok(Some((record.value()?, config.stored()?)))
}

/// Stores a newly applied file.
pub fn put(work: &mut UnitOfWork<'_>, old: &Stored<StoredConfig>, new: &StoredConfig) -> Result<(), Fault> {
    work.writes.registers = old.is_new();
    put_as(work, ChangeKind::FileApplied, old, new)
}

/// Connects Stripe with the secret of this name or, with none, disconnects it.
pub fn set_stripe(work: &mut UnitOfWork<'_>, old: &Stored<StoredConfig>, stripe: Option<String>) -> Result<(), Fault> {
    let event = if stripe.is_some() { ChangeKind::PaymentsConnected } else { ChangeKind::PaymentsRemoved };
    put_as(work, event, old, &StoredConfig { stripe, ..old.value.clone() })
}

/// Every write of the business file's item goes through here, which keeps its revision item in step.
pub(crate) fn put_as(
    work: &mut UnitOfWork<'_>,
    event: ChangeKind,
    old: &Stored<StoredConfig>,
    new: &StoredConfig,
) -> Result<(), Fault> {
    work.overwrite_derived(file_revision_key(), Some(Digest::of(&serde_json::to_string(new)?)))?;
    work.put_at(event, key(), Some(old).filter(|old| !old.is_new()), new)
}

/// The file must have a revision item, unless format 1 or 2 wrote it. Nothing follows from the shelf's other item, the upgrade.
pub(crate) fn dependants(item: &Item, entry: &Entry, _: DiaryState) -> Vec<Link> {
    if item.sk != key().sk || item.seq != entry.seq || item.format <= 2 {
        return vec![];
    }
    let file = item.revision();
    vec![Link::to_item(file_revision_key(), move |revision| revision_in(revision).as_ref() == Some(&file))]
}

pub(crate) fn revision_sources(own_key: &ItemKey, item: &Item) -> Option<Vec<Link>> {
    let revision = revision_in(item);
    (*own_key == file_revision_key()).then(|| vec![Link::to_item(key(), move |file| Some(file.revision()) == revision)])
}

/// The revision of the business file that a revision item stands for.
fn revision_in(item: &Item) -> Option<RecordVersion> {
    Some(RecordVersion { seq: item.seq, digest: item.value().ok()? })
}
