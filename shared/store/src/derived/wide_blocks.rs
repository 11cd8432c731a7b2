//! The blocks that are for everyone, or last several days. They would touch too many day items, so they share one item instead.

use slotkeeper_rules::booking::block::{Block, WideBlocks};

use crate::Shelf;
use crate::db::item::ItemKey;
use crate::db::record::{Derived, Link};

pub(crate) fn key() -> ItemKey {
    Shelf::WideBlocks.at("all")
}

impl Derived for WideBlocks {
    fn sources(self, own_key: &ItemKey, _: u64) -> Option<Vec<Link>> {
        let source = |block: Block| {
            Link::to(Shelf::Blocks.at(&block.id), move |it: Block| it == block && it.is_wide() && !it.lifted)
        };
        (*own_key == key()).then(|| self.blocks.into_iter().map(source).collect())
    }
}
