//! The working time of earlier business files. Each is stored under the first date on which it was no longer in force.

use chrono::NaiveDate;
use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::time::Dates;
use slotkeeper_rules::business::Business;
use slotkeeper_rules::config::PastHours;

use crate::item::Item;
use crate::{BusinessStore, Fault, Shelf, StoredConfig, UnitOfWork};

impl BusinessStore<'_> {
    /// The hours that were in force on any of `dates` and have since been replaced, oldest first. Each comes with the date on which
    /// it was replaced.
    pub async fn past_hours(&self, dates: Dates) -> Result<Vec<(NaiveDate, Business)>, Fault> {
        let shelf = self.shelf(Shelf::PastHours);
        let replaced_during = shelf.clone().between(dates.first, dates.last).after(Some(&dates.first.to_string()));
        let replaced_next = shelf.after(Some(&dates.last.to_string()));
        let (during, next) = futures::try_join!(self.query(replaced_during, usize::MAX), self.query(replaced_next, 1))?;
        let read = |item: &Item| {
            let unreadable = || Fault::lasting(format!("the hours from before {} cannot be read", item.sk));
            let business = item.value::<PastHours>()?.business().map_err(|_| unreadable())?;
            Ok((item.sk.parse().map_err(|_| unreadable())?, business))
        };
        during.iter().chain(&next).map(read).collect()
    }
}

impl UnitOfWork<'_> {
    /// Keeps the hours of the `old` file for the days before `today`, if the `new` one changes them.
    ///
    /// Only the day's first change keeps any, since the files in between were in force on no earlier day.
    pub fn keep_past_hours(
        &mut self,
        old: &StoredConfig,
        new: &mut StoredConfig,
        today: NaiveDate,
    ) -> Result<(), Fault> {
        let hours = PastHours::of(&old.file);
        let is_first_today = old.hours_changed_on.is_none_or(|date| date < today);
        if is_first_today && hours != PastHours::of(&new.file) && hours.business().is_ok() {
            new.hours_changed_on = Some(today);
            let place = Shelf::PastHours.at(today);
            self.put(ChangeKind::HoursKept, place.clone(), None, &hours)?;
            // The condition on the business file already lets only one change write it.
            self.writes.items.entry(place).and_modify(|write| write.expect = None);
        }
        Ok(())
    }
}
