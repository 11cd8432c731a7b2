//! The working time of earlier business files. Each is stored under the minute in which it was replaced, and its revision.

use chrono::DurationRound;
use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::time::{Instant, Interval, minutes};
use slotkeeper_rules::business::Business;
use slotkeeper_rules::config::PastHours;

use crate::db::item::{Item, past, sortable};
use crate::{BusinessStore, Fault, Shelf, StoredConfig, UnitOfWork};

impl BusinessStore<'_> {
    /// The hours that were in force during any of `span` and have since been replaced, oldest first. Each comes with the moment at
    /// which it was replaced.
    pub async fn past_hours(&self, span: Interval) -> Result<Vec<(Instant, Business)>, Fault> {
        let (shelf, end) = (self.shelf(Shelf::PastHours), past(sortable(span.end)));
        let replaced_during = self.query(shelf.clone().between(sortable(span.start), &end), usize::MAX);
        let (during, next) = futures::try_join!(replaced_during, self.query(shelf.after(Some(&end)), 1))?;
        let read = |item: &Item| {
            let unreadable = || Fault::permanent(format!("the hours that were kept as {} cannot be read", item.sk));
            let until = item.sk.split_once('#').and_then(|(until, _)| until.parse().ok()).ok_or_else(unreadable)?;
            Ok((until, item.value::<PastHours>()?.business().map_err(|_| unreadable())?))
        };
        during.iter().chain(&next).map(read).collect()
    }
}

impl UnitOfWork<'_> {
    /// Keeps the hours of the `old` file, if the `new` one changes them.
    pub fn keep_past_hours(&mut self, old: &StoredConfig, new: &StoredConfig) -> Result<(), Fault> {
        let hours = PastHours::of(&old.file);
        if hours != PastHours::of(&new.file) && hours.business().is_ok() {
            let this_minute = self.now.duration_trunc(minutes(1)).unwrap_or(self.now);
            let place = Shelf::PastHours.at(format!("{}#{:08}", sortable(this_minute), old.applied));
            self.put(ChangeKind::HoursKept, place.clone(), None, &hours)?;
            // The condition on the business file already lets only one change write it.
            self.writes.items.entry(place).and_modify(|write| write.expect = None);
        }
        Ok(())
    }
}
