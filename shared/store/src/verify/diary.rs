//! Compares the diary with the log, in both directions.

use std::collections::BTreeMap;

use futures::future::try_join_all;
use slotkeeper_rules::audit::{Chain, Change, Entry, Revision};
use slotkeeper_rules::base::time::Instant;

use super::links::{dependants, left_by, sources};
use super::{PAGE, Progress, Stop, broken};
use crate::db::item::{Item, ItemKey};
use crate::db::log::position;
use crate::shelf::{Contents, Shelf};
use crate::{BusinessStore, StoredConfig};

const QUERIES_AT_ONCE: usize = 32;

type Found = BTreeMap<ItemKey, Item>;

fn seen(place: &ItemKey, found: &Found) -> (ItemKey, Option<u64>) {
    (place.clone(), found.get(place).map(|item| item.seq))
}

fn change_entry(seq: u64) -> ItemKey {
    ItemKey::entry(&Chain::changes(), seq)
}

/// Whether the log says that entry `revision.seq` left `record` with that digest.
fn is_logged(record: &str, revision: &Revision, entries: &Found) -> bool {
    let change = entries.get(&change_entry(revision.seq)).and_then(|item| item.value::<Entry>().ok()?.change);
    change.is_some_and(|change| change.record == record && change.digest == revision.digest)
}

/// An item as a finding names it. The keys of some hold a name or a number, or confirm a guess at one.
fn named(place: &ItemKey) -> String {
    if place.shelf.contents() == Contents::Records {
        place.name()
    } else if place.shelf == Shelf::Log {
        "An item".into()
    } else {
        format!("An item of {}", place.shelf)
    }
}

impl BusinessStore<'_> {
    /// From the log to the diary: each change built on the one before, and the last is what is stored.
    pub(super) async fn check_changes(&self, entries: &[Entry], progress: &Progress, now: Instant) -> Result<(), Stop> {
        let changes = entries.iter().filter_map(|entry| Some((entry, entry.change.as_ref()?)));
        let changes: Vec<(&Entry, &Change, ItemKey)> = changes
            .filter_map(|(entry, change)| Some((entry, change, ItemKey::named(&change.record)?)))
            .filter(|(_, _, place)| !progress.skips(place.shelf))
            .collect();
        if changes.is_empty() {
            return Ok(());
        }
        let befores = changes.iter().filter_map(|(_, change, _)| Some(change_entry(change.before.as_ref()?.seq)));
        let places = changes.iter().map(|(_, _, place)| place.clone());
        // Read first: the records that an upgrade makes are all there once this says so.
        let config = self.get_many([ItemKey::config()].into()).await?;
        let has_customers = config.values().any(|item| item.value().is_ok_and(|it: StoredConfig| it.has_customers));
        let (earlier, records) = futures::try_join!(self.get_many(befores.collect()), self.get_many(places.collect()))?;

        let revised: Vec<_> =
            changes.iter().filter_map(|(entry, it, _)| Some((entry.seq, *it, it.before.as_ref()?))).collect();
        for batch in revised.chunks(QUERIES_AT_ONCE) {
            try_join_all(batch.iter().map(|(seq, change, before)| self.check_base(*seq, change, before, &earlier)))
                .await?;
        }

        let mut current = vec![];
        for (entry, change, place) in &changes {
            let seq = &entry.seq;
            current.extend(records.get(place).and_then(|record| Some((place, record, left_by(entry, record)?))));
            let problem = match records.get(place) {
                Some(record) if record.seq > *seq => continue,
                Some(record) if record.revision() == (Revision { seq: *seq, digest: change.digest.clone() }) => {
                    current.extend(
                        dependants(place, record, has_customers, now).into_iter().map(|it| (place, record, it)),
                    );
                    continue;
                }
                Some(_) => "was edited",
                None => "was deleted",
            };
            let message = format!("{} {problem} directly in the table, after entry {seq} of changes.", change.record);
            return broken(message, [seen(place, &records)]);
        }

        let found = self.get_many(current.iter().map(|(_, _, (dependant, _))| dependant.clone()).collect()).await?;
        for (place, record, (dependant, link)) in &current {
            if !found.get(dependant).is_some_and(|item| link.holds(record, dependant, item)) {
                let message =
                    format!("{} was edited or deleted directly in the table's {}.", place.name(), dependant.shelf);
                return broken(message, [seen(place, &records), seen(dependant, &found)]);
            }
        }
        Ok(())
    }

    /// Checks that a change started from what the log last said, not from an edit or an older revision put back.
    async fn check_base(&self, seq: u64, change: &Change, before: &Revision, earlier: &Found) -> Result<(), Stop> {
        // The index may lag, which can hide a skipped entry for a moment but never invent one.
        let between =
            self.entries_about(&change.record).between(change_entry(before.seq + 1).sk, change_entry(seq - 1).sk);
        let skipped = self.query(between, 1).await?.first().and_then(position);
        if skipped.is_none() && is_logged(&change.record, before, earlier) {
            return Ok(());
        }
        let message = format!("{} was edited directly in the table, before entry {seq} of changes.", change.record);
        broken(message, [(change_entry(seq), None)])
    }

    pub(super) async fn shelf_page(&self, shelf: Shelf, progress: &mut Progress) -> Result<Found, Stop> {
        let items = self.query(self.shelf(shelf).after(progress.after.as_deref()), PAGE).await?;
        progress.items += items.len() as u64;
        match items.last() {
            Some(last) if items.len() == PAGE => progress.after = Some(last.sk.clone()),
            _ => progress.next_stage(),
        }
        Ok(items.into_iter().map(|item| (shelf.at(&item.sk), item)).collect())
    }

    /// From the diary to the log: nothing is stored that the log does not account for.
    pub(super) async fn check_records(&self, records: &Found) -> Result<(), Stop> {
        let entries = self.get_many(records.values().map(|record| change_entry(record.seq)).collect()).await?;
        for (place, record) in records {
            if !is_logged(&place.name(), &record.revision(), &entries) {
                let message =
                    format!("{} was added or edited directly in the table, or its entry is gone.", place.name());
                return broken(message, [seen(place, records), seen(&change_entry(record.seq), &entries)]);
            }
        }
        Ok(())
    }

    pub(super) async fn check_derived(&self, items: &Found) -> Result<(), Stop> {
        let mut wanted = vec![];
        for (place, item) in items {
            let Some(sources) = sources(place, item) else {
                // The key of a history item holds a phone number, so only its end is named.
                let end = place
                    .sk
                    .rsplit_once('#')
                    .filter(|_| place.shelf != Shelf::Terms)
                    .map(|(_, end)| format!(", for {end:?}"));
                return broken(
                    format!("The table's {} holds a stray item{}.", place.shelf, end.unwrap_or_default()),
                    [seen(place, items)],
                );
            };
            wanted.extend(sources.into_iter().map(|source| (place, item, source)));
        }
        let records = self.get_many(wanted.iter().map(|(_, _, (source, _))| source.clone()).collect()).await?;
        for (place, item, (source, link)) in &wanted {
            if !records.get(source).is_some_and(|record| link.holds(item, source, record)) {
                let message = format!("{} was added or edited directly in the table's {}.", named(source), place.shelf);
                return broken(message, [seen(place, items), seen(source, &records)]);
            }
        }
        Ok(())
    }
}
