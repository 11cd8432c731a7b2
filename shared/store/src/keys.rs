//! Reading keys and feeds.

use slotkeeper_rules::access::{Key, Token};
use slotkeeper_rules::feed::Feed;
use slotkeeper_rules::id::{FeedId, KeyId};

use crate::item::{Item, Place, Shelf, Stored};
use crate::{Books, Fault, Setup};

impl Books<'_> {
    pub async fn key_by_id(&self, id: &KeyId) -> Result<Option<Stored<Key>>, Fault> {
        self.get(Shelf::Keys.at(id)).await
    }

    pub async fn keys(&self) -> Result<Vec<Key>, Fault> {
        self.store.query(self.shelf(Shelf::Keys), usize::MAX).await?.iter().map(Item::value).collect()
    }

    pub async fn feed(&self, id: &FeedId) -> Result<Option<Stored<Feed>>, Fault> {
        self.get(Shelf::Feeds.at(id)).await
    }

    pub async fn feeds(&self) -> Result<Vec<Feed>, Fault> {
        self.store.query(self.shelf(Shelf::Feeds), usize::MAX).await?.iter().map(Item::value).collect()
    }

    /// The key and its business, in one request, if `token` is one that works.
    pub async fn admit(&self, token: &Token) -> Result<Option<(Key, Stored<Setup>)>, Fault> {
        let place = Shelf::Keys.at(&token.key);
        let found = self.get_many([place.clone(), Place::setup()].into()).await?;
        let (Some(key), Some(setup)) = (found.get(&place), found.get(&Place::setup())) else { return Ok(None) };
        let (key, setup): (Key, Stored<Setup>) = (key.value()?, setup.stored()?);
        Ok((key.token_digest == token.digest && setup.honours(&key)).then_some((key, setup)))
    }
}
