//! Reading keys and feeds.

use slotkeeper_rules::access::feed::Feed;
use slotkeeper_rules::access::key::{Key, Token};
use slotkeeper_rules::base::id::{FeedId, KeyId};

use crate::db::item::{Item, ItemKey, Stored};
use crate::shelf::Shelf;
use crate::{BusinessStore, Fault, StoredConfig};

impl BusinessStore<'_> {
    pub async fn key_by_id(&self, id: &KeyId) -> Result<Option<Stored<Key>>, Fault> {
        self.get(Shelf::Keys.at(id)).await
    }

    pub async fn keys(&self) -> Result<Vec<Key>, Fault> {
        self.query(self.shelf(Shelf::Keys), usize::MAX).await?.iter().map(Item::value).collect()
    }

    pub async fn feed(&self, id: &FeedId) -> Result<Option<Stored<Feed>>, Fault> {
        self.get(Shelf::Feeds.at(id)).await
    }

    pub async fn feeds(&self) -> Result<Vec<Feed>, Fault> {
        self.query(self.shelf(Shelf::Feeds), usize::MAX).await?.iter().map(Item::value).collect()
    }

    /// The key and its business, in one request, if `token` is one that works.
    pub async fn admit(&self, token: &Token) -> Result<Option<(Key, Stored<StoredConfig>)>, Fault> {
        let place = Shelf::Keys.at(&token.key);
        let found = self.get_many([place.clone(), ItemKey::config()].into()).await?;
        let (Some(key), Some(config)) = (found.get(&place), found.get(&ItemKey::config())) else { return Ok(None) };
        let (key, config): (Key, Stored<StoredConfig>) = (key.value()?, config.stored()?);
        Ok((key.token_digest == token.digest && config.honours(&key)).then_some((key, config)))
    }
}
