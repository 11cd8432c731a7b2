//! Blocks: each under its id, and either in its person's days or among the wide ones.

use chrono::{Days, NaiveTime};
use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::id::BlockId;
use slotkeeper_rules::base::time::{Dates, Interval};
use slotkeeper_rules::booking::block::{Block, WideBlocks};

use crate::db::item::{Item, ItemKey, Stored};
use crate::{BusinessStore, Fault, Needs, Shelf, UnitOfWork};

impl BusinessStore<'_> {
    pub async fn block(&self, id: &BlockId) -> Result<Option<Stored<Block>>, Fault> {
        self.get(Shelf::Blocks.at(id)).await
    }

    /// Those in force that overlap `span`, by start. It reads every block there has been, which over a long span is less than
    /// its days.
    pub async fn blocks(&self, span: Interval) -> Result<Vec<Block>, Fault> {
        let items = self.query(self.shelf(Shelf::Blocks), usize::MAX).await?;
        let mut blocks = items.iter().map(Item::value).collect::<Result<Vec<Block>, _>>()?;
        blocks.retain(|block| !block.lifted && block.during.overlaps(span));
        blocks.sort_by_key(|block| block.during.start);
        Ok(blocks)
    }
}

impl UnitOfWork<'_> {
    /// Loads `days` for a call that only shows them, with the wide blocks that are too old to be read with every day.
    pub async fn load_to_show(&mut self, days: Dates) -> Result<(), Fault> {
        let [start, end] = [days.first, days.last + Days::new(1)].map(|day| day.and_time(NaiveTime::MIN).and_utc());
        let (store, is_long_past) = (self.store, start < WideBlocks::kept_from(self.now));
        let past = async { if is_long_past { store.blocks(Interval { start, end }).await } else { Ok(vec![]) } };
        let ((), mut past) = futures::try_join!(self.load(Needs { days: vec![days], ..Needs::default() }), past)?;
        past.retain(|block| block.is_wide() && self.diary.wide.get(&block.id).is_none());
        self.diary.wide.blocks.extend(past);
        Ok(())
    }

    /// For a wide block, `wide` is those that were loaded, with this one noted.
    pub async fn put_block(
        &mut self,
        event: ChangeKind,
        old: Option<&Stored<Block>>,
        new: &Block,
        wide: Option<WideBlocks>,
    ) -> Result<(), Fault> {
        self.replace_uses(old.map(|old| old.uses()).unwrap_or_default(), new.uses(), Needs::default()).await?;
        if let Some(wide) = wide {
            self.write_derived(ItemKey::wide_blocks(), Some(&wide))?;
            self.diary.wide = wide;
        }
        self.put(event, Shelf::Blocks.at(&new.id), old, new)
    }
}
