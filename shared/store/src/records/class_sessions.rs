//! The class sessions that staff have arranged otherwise than the timetable says.

use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::booking::arrangement::Arrangement;
use slotkeeper_rules::business::Business;
use slotkeeper_rules::scheduling::arranging::Meeting;

use crate::db::record::{DiaryState, Link, Record};
use crate::derived::days;
use crate::{BusinessStore, Fault, Needs, Shelf, Stored, UnitOfWork};

impl Record for Arrangement {
    const SHELF: Shelf = Shelf::ClassSessions;
    type Id = String;

    /// The same as the name of the arrangement's [`Meeting`].
    fn id(&self) -> String {
        format!("{}#{}", self.service, self.start.timestamp())
    }

    fn links(&self, _: DiaryState) -> Vec<Link> {
        days::links(self.uses())
    }
}

pub async fn get(store: BusinessStore<'_>, meeting: Meeting<'_>) -> Result<Option<Stored<Arrangement>>, Fault> {
    store.get(&meeting.name()).await
}

/// Stores an arrangement and marks it in its teachers' and rooms' days, unless it is unchanged.
pub async fn put(
    work: &mut UnitOfWork<'_>,
    business: &Business,
    old: Option<&Stored<Arrangement>>,
    new: &Arrangement,
) -> Result<(), Fault> {
    if old.is_some_and(|old| old.value == *new) {
        return Ok(());
    }
    work.update_days(old.map(|old| old.uses()).unwrap_or_default(), new.uses(), Needs::default()).await?;
    work.check_days_of_travel(&new.uses(), business.travel()).await?;
    work.put_record(ChangeKind::SessionArranged, old, new).map(drop)
}
