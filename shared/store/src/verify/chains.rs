//! Walks the log, and checks that every entry is unedited and in its place, and that each chain passes through the checkpoint.

use slotkeeper_rules::audit::{Chain, Entry, Head};
use slotkeeper_rules::base::time::Instant;

use super::diary;
use super::finding::{Stop, broken};
use super::progress::{Extent, PAGE_SIZE, Progress};
use crate::db::item::Item;
use crate::db::log;
use crate::db::range::Range;
use crate::{BusinessStore, Shelf};

fn broken_at<T>(chain: &Chain, seq: u64, problem: &str) -> Result<T, Stop> {
    broken(format!("Entry {seq} of the chain {chain} {problem}."), [(log::key(chain, seq), None)])
}

pub(super) async fn check_page(store: BusinessStore<'_>, progress: &mut Progress, now: Instant) -> Result<(), Stop> {
    // Most chains have nothing new since the checkpoint, and a long page of each would be read for nothing.
    let limit = if progress.extent == Extent::Everything || progress.is_in_new_entries { PAGE_SIZE } else { 4 };
    let part = part_of_log(store, progress);
    let items = store.query(part.clone().after(progress.after.as_deref()), limit).await?;

    let mut entries = vec![];
    for item in &items {
        progress.after = Some(item.sk.clone());
        let entry = check_entry(store, item, progress)?;
        progress.is_in_new_entries = entry.is_some();
        entries.extend(entry);
    }
    diary::check_changes(store, &entries, progress, now).await?;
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
    } else if let Some((chain, seq)) = items.last().and_then(log::chain_and_seq)
        && let Some(anchor) = progress.anchor_to_skip_to(&chain, seq)
    {
        progress.after = Some(log::key(&chain, anchor.seq - 1).sk);
    }
    Ok(())
}

/// The part of the log that is being checked. The `changes` chain comes first, and then the chains of calls, whose keys sort
/// before it. Sealed months are left out.
fn part_of_log<'a>(store: BusinessStore<'a>, progress: &Progress) -> Range<'a> {
    let whole = store.shelf(Shelf::Log);
    if !progress.has_checked_changes {
        return Range { from: format!("{}#", Chain::changes()), ..whole };
    }
    let from = progress.sealed_before.map_or_else(|| whole.from.clone(), Chain::prefix_of_calls);
    whole.between(from, format!("{}#", Chain::changes()))
}

/// Moves the chain's head on to `item`. Returns its entry, unless the checkpoint already vouches for it.
fn check_entry(store: BusinessStore<'_>, item: &Item, progress: &mut Progress) -> Result<Option<Entry>, Stop> {
    let Some((chain, seq)) = log::chain_and_seq(item) else {
        return broken(format!("The log holds a stray item, {:?}.", item.sk), [(Shelf::Log.at(&item.sk), None)]);
    };
    if progress.anchor_to_skip_to(&chain, seq).is_some() {
        return Ok(None);
    }
    let anchor = progress.anchors.get(&chain).filter(|anchor| anchor.seq == seq);
    let vouched_for = anchor.is_some() && progress.extent == Extent::SinceCheckpoint;
    let last = progress.last_good(&chain);

    if !vouched_for && seq > last.seq + 1 {
        return broken_at(&chain, last.seq + 1, "is missing");
    }
    let Ok(entry) = item.value::<Entry>() else { return broken_at(&chain, seq, "is unreadable") };
    if entry.business != *store.business || log::key(&entry.chain, entry.seq).sk != item.sk {
        return broken_at(&chain, seq, "is out of place: it was inserted, or entries were reordered");
    }
    // An entry keeps the format that wrote it, and reading it has shown that to be a known one.
    if (Item { format: item.format, ..log::item(store, &entry, item.data.clone()) }) != *item {
        return broken_at(&chain, seq, "was edited");
    }
    if !vouched_for && entry.prev != last.hash {
        return broken_at(&chain, seq, "does not follow from the one before it, so one of the two was replaced");
    }
    let head = Head { seq, hash: item.hash.clone().unwrap_or_default() };
    if anchor.is_some_and(|anchor| *anchor != head) {
        return broken_at(&chain, seq, "is not the one in the checkpoint: the chain was recomputed at or before it");
    }
    progress.heads.insert(chain, head);
    Ok((!vouched_for).then_some(entry))
}

fn check_anchors_reached(progress: &Progress, part: &Range) -> Result<(), Stop> {
    let is_in_part = |chain: &Chain| (&part.from..=&part.to).contains(&&log::key(chain, 1).sk);
    for (chain, anchor) in progress.anchors.iter().filter(|(chain, _)| is_in_part(chain)) {
        let reached = progress.last_good(chain).seq;
        if reached < anchor.seq {
            let lost = if reached == 0 { "the chain was wiped" } else { "the end of the chain was cut off" };
            return broken_at(
                chain,
                reached + 1,
                &format!("is missing, though the checkpoint has {}: {lost}", anchor.seq),
            );
        }
    }
    Ok(())
}
