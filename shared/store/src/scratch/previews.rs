//! The previews that a caller has been shown and can still confirm.

use slotkeeper_rules::base::digest::Digest;
use slotkeeper_rules::scheduling::preview::{Previews, VALID_FOR};

use crate::db::write::Write;
use crate::{BusinessStore, Fault, Shelf, UnitOfWork};

pub async fn get(store: BusinessStore<'_>, key: &Digest) -> Result<Previews, Fault> {
    Ok(store.value_at(Shelf::Previews.at(key.as_str())).await?.unwrap_or_default())
}

/// The write has no condition. If two previews race, confirming the one that was overwritten gives a new preview.
pub fn put(work: &mut UnitOfWork<'_>, key: &Digest, previews: &Previews) -> Result<(), Fault> {
    work.writes.items.insert(Shelf::Previews.at(key.as_str()), Write::put(previews, Some(work.now + VALID_FOR))?);
    Ok(())
}
