//! Blocked time. A block also appears either in its staff member's days or among the wide blocks.

use chrono::{Days, NaiveTime};
use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::id::BlockId;
use slotkeeper_rules::base::time::{Dates, Interval};
use slotkeeper_rules::booking::block::{Block, WideBlocks};

use crate::db::record::{DiaryState, Link, Record};
use crate::derived::{days, wide_blocks};
use crate::{BusinessStore, Fault, Needs, Shelf, Stored, UnitOfWork};

impl Record for Block {
    const SHELF: Shelf = Shelf::Blocks;
    type Id = BlockId;

    fn id(&self) -> BlockId {
        self.id.clone()
    }

    fn links(&self, diary: DiaryState) -> Vec<Link> {
        let mut links = days::links(self.uses());
        // A block may leave the wide blocks once it is over.
        if self.is_wide() && !self.lifted && self.during.end > diary.now {
            let block = self.clone();
            links.push(Link::to(wide_blocks::key(), move |wide: WideBlocks| wide.blocks.contains(&block)));
        }
        links
    }
}

/// The blocks in force that overlap `span`, by start. This reads every block there has been, which for a long span is less to
/// read than the span's days.
pub async fn during(store: BusinessStore<'_>, span: Interval) -> Result<Vec<Block>, Fault> {
    let mut blocks: Vec<Block> = store.values(store.shelf(Shelf::Blocks), usize::MAX).await?;
    blocks.retain(|block| !block.lifted && block.during.overlaps(span));
    blocks.sort_by_key(|block| block.during.start);
    Ok(blocks)
}

/// Loads `days` for a call that only shows them, and adds the wide blocks that are too old to be in the wide blocks' item.
pub async fn load_days_to_show(work: &mut UnitOfWork<'_>, days: Dates) -> Result<(), Fault> {
    let [start, end] = [days.first, days.last + Days::new(1)].map(|day| day.and_time(NaiveTime::MIN).and_utc());
    let store = work.store;
    let is_long_past = start < WideBlocks::kept_from(work.now);
    let old = async { if is_long_past { during(store, Interval { start, end }).await } else { Ok(vec![]) } };
    let ((), mut old) = futures::try_join!(work.load(Needs { days: vec![days], ..Needs::default() }), old)?;
    old.retain(|block| block.is_wide() && work.diary.wide.get(&block.id).is_none());
    work.diary.wide.blocks.extend(old);
    Ok(())
}

/// Stores a block. If it is wide, `wide` must be the wide blocks that were loaded, with this change made to them.
pub async fn put(
    work: &mut UnitOfWork<'_>,
    event: ChangeKind,
    old: Option<&Stored<Block>>,
    new: &Block,
    wide: Option<WideBlocks>,
) -> Result<(), Fault> {
    work.update_days(old.map(|old| old.uses()).unwrap_or_default(), new.uses(), Needs::default()).await?;
    if let Some(wide) = wide {
        work.write_derived(wide_blocks::key(), Some(&wide))?;
        work.diary.wide = wide;
    }
    work.put_record(event, old, new).map(drop)
}
