//! The calendar feeds that staff subscribe to.

use slotkeeper_rules::access::feed::Feed;
use slotkeeper_rules::base::id::FeedId;

use crate::Shelf;
use crate::db::record::{Record, Standalone};

impl Record for Feed {
    const SHELF: Shelf = Shelf::Feeds;
    type Id = FeedId;

    fn id(&self) -> FeedId {
        self.id.clone()
    }
}

impl Standalone for Feed {}
