//! The keys that agents call with.

use slotkeeper_rules::access::key::{Key, KeyToken};
use slotkeeper_rules::base::id::KeyId;

use crate::db::record::{Record, Standalone};
use crate::records::business_file;
use crate::{BusinessStore, Fault, Shelf, Stored, StoredConfig};

impl Record for Key {
    const SHELF: Shelf = Shelf::Keys;
    type Id = KeyId;

    fn id(&self) -> KeyId {
        self.id.clone()
    }
}

impl Standalone for Key {}

/// The key and its business file, read in one request, or `None` unless `token` is one that works.
pub async fn admit(store: BusinessStore<'_>, token: &KeyToken) -> Result<Option<(Key, Stored<StoredConfig>)>, Fault> {
    let found = business_file::with_record::<Key>(store, &token.key).await?;
    Ok(found.filter(|(key, config)| key.token_digest == token.digest && config.honours(key)))
}
