//! Compares the diary with the log, in both directions.

use std::collections::BTreeMap;

use futures::future::try_join_all;
use slotkeeper_rules::audit::{Change, Entry, RecordVersion};
use slotkeeper_rules::base::digest::Digest;
use slotkeeper_rules::base::time::Instant;

use super::checks::{Check, check_of};
use super::finding::{Stop, broken};
use super::progress::{PAGE_SIZE, Progress};
use crate::BusinessStore;
use crate::db::item::{Item, ItemKey};
use crate::db::log::{self, change_key};
use crate::db::record::{DiaryState, Link};
use crate::shelf::{Contents, Shelf};

const QUERIES_AT_ONCE: usize = 32;

type Items = BTreeMap<ItemKey, Item>;

fn seen(key: &ItemKey, items: &Items) -> (ItemKey, Option<u64>) {
    (key.clone(), items.get(key).map(|item| item.seq))
}

/// Whether the log says that entry `revision.seq` left `record` with that digest.
fn is_logged(record: &str, revision: &RecordVersion, entries: &Items) -> bool {
    let change = entries.get(&change_key(revision.seq)).and_then(|item| item.value::<Entry>().ok()?.change);
    change.is_some_and(|change| change.records().any(|logged| logged == (record, &revision.digest)))
}

/// An item as a finding names it. Only a record's key is shown, as other keys may hold a name or a number, or confirm a guess at one.
fn name_in_finding(key: &ItemKey) -> String {
    match key.shelf.contents() {
        Contents::Records => key.name(),
        Contents::Log => "An item".into(),
        Contents::Copies | Contents::Derived | Contents::Scratch => format!("An item of {}", key.shelf),
    }
}

/// From the log to the diary: each change built on the one before, and the last one left what is stored.
pub(super) async fn check_changes(
    store: BusinessStore<'_>,
    entries: &[Entry],
    progress: &Progress,
    now: Instant,
) -> Result<(), Stop> {
    let changes: Vec<(&Entry, &Digest, ItemKey)> = entries
        .iter()
        .flat_map(|entry| entry.change.iter().flat_map(Change::records).map(move |logged| (entry, logged)))
        .filter_map(|(entry, (record, digest))| Some((entry, digest, ItemKey::from_name(record)?)))
        .filter(|(_, _, key)| !progress.skips(key.shelf))
        .collect();
    if changes.is_empty() {
        return Ok(());
    }
    let diary = DiaryState { now };
    let revised: Vec<_> = entries
        .iter()
        .filter_map(|entry| Some((entry.seq, entry.change.as_ref()?)))
        .filter(|(_, change)| ItemKey::from_name(&change.record).is_some_and(|key| !progress.skips(key.shelf)))
        .filter_map(|(seq, change)| Some((seq, change, change.before.as_ref()?)))
        .collect();
    let earlier = revised.iter().map(|(_, _, before)| change_key(before.seq)).collect();
    let keys = changes.iter().map(|(_, _, key)| key.clone()).collect();
    let (earlier, records) = futures::try_join!(store.items_at(earlier), store.items_at(keys))?;

    for batch in revised.chunks(QUERIES_AT_ONCE) {
        try_join_all(batch.iter().map(|(seq, change, before)| check_base(store, *seq, change, before, &earlier)))
            .await?;
    }

    let mut links = vec![];
    for (entry, digest, key) in &changes {
        let logged = RecordVersion { seq: entry.seq, digest: (*digest).clone() };
        let problem = match records.get(key) {
            Some(record) if record.seq > entry.seq || record.revision() == logged => {
                if let Check::AgainstLog(dependants) = check_of(key.shelf) {
                    links.extend(dependants(record, entry, diary).into_iter().map(|link| (key, link)));
                }
                continue;
            }
            Some(_) => "was edited",
            None => "was deleted",
        };
        let message = format!("{} {problem} directly in the table, after entry {} of changes.", key.name(), entry.seq);
        return broken(message, [seen(key, &records)]);
    }
    check_links(store, &records, links, |record, dependant| {
        format!("{} was edited or deleted directly in the table's {}.", record.name(), dependant.shelf)
    })
    .await
}

/// Checks that a change started from what the log last said, and not from an edit or from an older revision that was put back.
async fn check_base(
    store: BusinessStore<'_>,
    seq: u64,
    change: &Change,
    before: &RecordVersion,
    earlier: &Items,
) -> Result<(), Stop> {
    // The index may lag, which can hide a skipped entry for a moment but never invent one.
    let between =
        log::entries_about(store, &change.record).between(change_key(before.seq + 1).sk, change_key(seq - 1).sk);
    let skipped = store.query(between, 1).await?.first().and_then(log::chain_and_seq);
    if skipped.is_none() && is_logged(&change.record, before, earlier) {
        return Ok(());
    }
    let message = format!("{} was edited directly in the table, before entry {seq} of changes.", change.record);
    broken(message, [(change_key(seq), None)])
}

/// Reads the next page of `shelf`, and moves `progress` past it.
pub(super) async fn read_page(store: BusinessStore<'_>, shelf: Shelf, progress: &mut Progress) -> Result<Items, Stop> {
    let items = store.query(store.shelf(shelf).after(progress.after.as_deref()), PAGE_SIZE).await?;
    progress.items += items.len() as u64;
    match items.last() {
        Some(last) if items.len() == PAGE_SIZE => progress.after = Some(last.sk.clone()),
        _ => progress.next_stage(),
    }
    Ok(items.into_iter().map(|item| (shelf.at(&item.sk), item)).collect())
}

/// From the diary to the log: no record is stored that the log does not account for.
pub(super) async fn check_records(store: BusinessStore<'_>, records: &Items) -> Result<(), Stop> {
    let entries = store.items_at(records.values().map(|record| change_key(record.seq)).collect()).await?;
    for (key, record) in records {
        if !is_logged(&key.name(), &record.revision(), &entries) {
            let message = format!("{} was added or edited directly in the table, or its entry is gone.", key.name());
            return broken(message, [seen(key, records), seen(&change_key(record.seq), &entries)]);
        }
    }
    Ok(())
}

/// From copies and derived items to records: none is stored that its `sources` do not bear out.
pub(super) async fn check_sources(
    store: BusinessStore<'_>,
    items: &Items,
    sources: fn(&ItemKey, &Item) -> Option<Vec<Link>>,
) -> Result<(), Stop> {
    let mut links = vec![];
    for (key, item) in items {
        let Some(sources) = sources(key, item) else {
            // A key may start with a phone number, so only its end is shown. A search term is personal to its end.
            let end = key.sk.rsplit_once('#').filter(|_| key.shelf != Shelf::SearchTerms);
            let end = end.map(|(_, end)| format!(", for {end:?}")).unwrap_or_default();
            return broken(format!("The table's {} holds a stray item{end}.", key.shelf), [seen(key, items)]);
        };
        links.extend(sources.into_iter().map(|link| (key, link)));
    }
    check_links(store, items, links, |key, source| {
        format!("{} was added or edited directly in the table's {}.", name_in_finding(source), key.shelf)
    })
    .await
}

/// Checks `links`, each of which starts from one of `items`. `message` describes a broken link, given the keys at its two ends.
async fn check_links(
    store: BusinessStore<'_>,
    items: &Items,
    links: Vec<(&ItemKey, Link)>,
    message: fn(&ItemKey, &ItemKey) -> String,
) -> Result<(), Stop> {
    let linked = store.items_at(links.iter().map(|(_, link)| link.key.clone()).collect()).await?;
    for (key, link) in &links {
        if !linked.get(&link.key).is_some_and(|other| link.holds(other)) {
            return broken(message(key, &link.key), [seen(key, items), seen(&link.key, &linked)]);
        }
    }
    Ok(())
}
