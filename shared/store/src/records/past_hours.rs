//! The working hours of earlier business files, which reports on the past go by.
//!
//! The key is the minute in which the file was replaced, and then the file's revision.

use chrono::DurationRound;
use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::time::{Instant, Interval, minutes};
use slotkeeper_rules::business::Business;
use slotkeeper_rules::config::PastHours;

use crate::db::item::{Item, end_of, sortable};
use crate::{BusinessStore, Fault, Shelf, StoredConfig, UnitOfWork};

/// The hours that were in force during any of `span` and have since been replaced, oldest first. Each comes with the moment at
/// which it was replaced.
pub async fn during(store: BusinessStore<'_>, span: Interval) -> Result<Vec<(Instant, Business)>, Fault> {
    let end = end_of(sortable(span.end));
    let (replaced_during, replaced_next) = futures::try_join!(
        store.query(store.shelf(Shelf::PastHours).between(sortable(span.start), &end), usize::MAX),
        store.query(store.shelf(Shelf::PastHours).after(Some(&end)), 1)
    )?;
    let read = |item: &Item| {
        let unreadable = || Fault::permanent(format!("the hours that were kept as {} cannot be read", item.sk));
        let until = item.sk.split_once('#').and_then(|(until, _)| until.parse().ok()).ok_or_else(unreadable)?;
        Ok((until, item.value::<PastHours>()?.business().map_err(|_| unreadable())?))
    };
    replaced_during.iter().chain(&replaced_next).map(read).collect()
}

/// Keeps the hours of the `old` file, if the `new` one changes them.
pub fn keep(work: &mut UnitOfWork<'_>, old: &StoredConfig, new: &StoredConfig) -> Result<(), Fault> {
    let hours = PastHours::of(&old.file);
    if hours != PastHours::of(&new.file) && hours.business().is_ok() {
        let this_minute = work.now.duration_trunc(minutes(1)).unwrap_or(work.now);
        let key = Shelf::PastHours.at(format!("{}#{:08}", sortable(this_minute), old.applied));
        work.put_at(ChangeKind::HoursKept, key.clone(), None, &hours)?;
        // The condition on the business file already lets only one change write this item.
        work.writes.items.entry(key).and_modify(|write| write.expect = None);
    }
    Ok(())
}
