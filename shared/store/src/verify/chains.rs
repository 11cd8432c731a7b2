//! Walks the log: every entry is unedited, in its place, and on the way to the checkpoint.

use slotkeeper_rules::audit::{Chain, Entry, Head};
use slotkeeper_rules::base::time::Instant;

use super::{Extent, PAGE, Progress, Stop, broken};
use crate::BusinessStore;
use crate::item::{Item, Place};
use crate::log::position;
use crate::shelf::Shelf;

fn at<T>(chain: &Chain, seq: u64, problem: &str) -> Result<T, Stop> {
    broken(format!("Entry {seq} of the chain {chain} {problem}."), [(Place::entry(chain, seq), None)])
}

impl BusinessStore<'_> {
    pub(super) async fn check_log_page(&self, progress: &mut Progress, now: Instant) -> Result<(), Stop> {
        // Most chains have nothing new since the checkpoint, and a long page of each would be read for nothing.
        let has_news = progress.after.is_some() && progress.entries > 0;
        let limit = if progress.extent == Extent::Everything || has_news { PAGE } else { 4 };
        let items = self.query(self.shelf(Shelf::Log).after(progress.after.as_deref()), limit).await?;

        let mut entries = vec![];
        for item in &items {
            progress.after = Some(item.sk.clone());
            entries.extend(self.check_entry(item, progress)?);
        }
        self.check_changes(&entries, progress, now).await?;
        progress.entries += entries.len() as u64;

        if items.len() < limit {
            check_anchors_reached(progress)?;
            progress.next_stage();
        } else if let Some((chain, seq)) = items.last().and_then(position)
            && let Some(anchor) = progress.anchor_to_skip_to(&chain, seq)
        {
            progress.after = Some(Place::entry(&chain, anchor.seq - 1).sk);
        }
        Ok(())
    }

    /// Moves the chain's head on to `item`. Returns its entry, unless the checkpoint already vouches for it.
    fn check_entry(&self, item: &Item, progress: &mut Progress) -> Result<Option<Entry>, Stop> {
        let Some((chain, seq)) = position(item) else {
            return broken(format!("The log holds a stray item, {:?}.", item.sk), [(Shelf::Log.at(&item.sk), None)]);
        };
        if progress.anchor_to_skip_to(&chain, seq).is_some() {
            return Ok(None);
        }
        let anchor = progress.anchors.get(&chain).filter(|anchor| anchor.seq == seq);
        let vouched_for = anchor.is_some() && progress.extent == Extent::SinceCheckpoint;
        let last = progress.last_good(&chain);

        if !vouched_for && seq > last.seq + 1 {
            return at(&chain, last.seq + 1, "is missing");
        }
        let Ok(entry) = item.value::<Entry>() else { return at(&chain, seq, "is unreadable") };
        if entry.business != *self.business || Place::entry(&entry.chain, entry.seq).sk != item.sk {
            return at(&chain, seq, "is out of place: it was inserted, or entries were reordered");
        }
        if self.log_item(&entry, item.data.clone()) != *item {
            return at(&chain, seq, "was edited");
        }
        if !vouched_for && entry.prev != last.hash {
            return at(&chain, seq, "does not follow from the one before it, so one of the two was replaced");
        }
        let head = Head { seq, hash: item.hash.clone().unwrap_or_default() };
        if anchor.is_some_and(|anchor| *anchor != head) {
            return at(&chain, seq, "is not the one in the checkpoint: the chain was recomputed at or before it");
        }
        progress.heads.insert(chain, head);
        Ok((!vouched_for).then_some(entry))
    }
}

impl Progress {
    /// The checkpoint's head of `chain`, if entry `seq` is before it and need not be checked again.
    fn anchor_to_skip_to(&self, chain: &Chain, seq: u64) -> Option<Head> {
        self.anchors.get(chain).filter(|anchor| self.extent == Extent::SinceCheckpoint && seq < anchor.seq).cloned()
    }

    fn last_good(&self, chain: &Chain) -> Head {
        let skipped = || self.anchor_to_skip_to(chain, 0).map(|anchor| Head { seq: anchor.seq - 1, ..Head::default() });
        self.heads.get(chain).cloned().or_else(skipped).unwrap_or_default()
    }
}

fn check_anchors_reached(progress: &Progress) -> Result<(), Stop> {
    for (chain, anchor) in &progress.anchors {
        let reached = progress.last_good(chain).seq;
        if reached < anchor.seq {
            let lost = if reached == 0 { "the chain was wiped" } else { "the end of the chain was cut off" };
            return at(chain, reached + 1, &format!("is missing, though the checkpoint has {}: {lost}", anchor.seq));
        }
    }
    Ok(())
}
