//! Walks the log: every entry is unedited, in its place, and on the way to the checkpoint.

use slotkeeper_rules::audit::{Chain, Entry, Head};
use slotkeeper_rules::base::time::Instant;

use super::{Extent, PAGE, Progress, Stop, broken};
use crate::BusinessStore;
use crate::db::item::{Item, ItemKey};
use crate::db::store::Range;
use crate::db::log::position;
use crate::shelf::Shelf;

fn at<T>(chain: &Chain, seq: u64, problem: &str) -> Result<T, Stop> {
    broken(format!("Entry {seq} of the chain {chain} {problem}."), [(ItemKey::entry(chain, seq), None)])
}

impl BusinessStore<'_> {
    pub(super) async fn check_log_page(&self, progress: &mut Progress, now: Instant) -> Result<(), Stop> {
        // Most chains have nothing new since the checkpoint, and a long page of each would be read for nothing.
        let limit = if progress.extent == Extent::Everything || progress.is_in_new_entries { PAGE } else { 4 };
        let part = self.part_of_log(progress);
        let items = self.query(part.clone().after(progress.after.as_deref()), limit).await?;

        let mut entries = vec![];
        for item in &items {
            progress.after = Some(item.sk.clone());
            let entry = self.check_entry(item, progress)?;
            progress.is_in_new_entries = entry.is_some();
            entries.extend(entry);
        }
        self.check_changes(&entries, progress, now).await?;
        progress.entries += entries.len() as u64;

        if items.len() < limit {
            check_anchors_reached(progress, &part)?;
            if progress.has_checked_changes {
                progress.next_stage();
            } else {
                progress.has_checked_changes = true;
                progress.is_in_new_entries = false;
                progress.after = None;
            }
        } else if let Some((chain, seq)) = items.last().and_then(position)
            && let Some(anchor) = progress.anchor_to_skip_to(&chain, seq)
        {
            progress.after = Some(ItemKey::entry(&chain, anchor.seq - 1).sk);
        }
        Ok(())
    }

    /// The keys that are being checked: those from `changes` on, and then those before it, less the sealed months.
    fn part_of_log(&self, progress: &Progress) -> Range<'_> {
        let whole = self.shelf(Shelf::Log);
        if !progress.has_checked_changes {
            return Range { from: format!("{}#", Chain::changes()), ..whole };
        }
        let from = progress.sealed_before.map_or_else(|| whole.from.clone(), Chain::prefix_of_calls);
        whole.between(from, format!("{}#", Chain::changes()))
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
        if entry.business != *self.business || ItemKey::entry(&entry.chain, entry.seq).sk != item.sk {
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

fn check_anchors_reached(progress: &Progress, part: &Range) -> Result<(), Stop> {
    let is_in_part = |chain: &Chain| (&part.from..=&part.to).contains(&&ItemKey::entry(chain, 1).sk);
    for (chain, anchor) in progress.anchors.iter().filter(|(chain, _)| is_in_part(chain)) {
        let reached = progress.last_good(chain).seq;
        if reached < anchor.seq {
            let lost = if reached == 0 { "the chain was wiped" } else { "the end of the chain was cut off" };
            return at(chain, reached + 1, &format!("is missing, though the checkpoint has {}: {lost}", anchor.seq));
        }
    }
    Ok(())
}
