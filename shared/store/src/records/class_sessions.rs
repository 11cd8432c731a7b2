//! The sessions that staff have arranged otherwise than the timetable says.

use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::booking::arrangement::Arrangement;
use slotkeeper_rules::scheduling::arranging::Meeting;

use crate::db::item::Stored;
use crate::{BusinessStore, Fault, Needs, Shelf, UnitOfWork};

impl BusinessStore<'_> {
    pub async fn arrangement(&self, meeting: Meeting<'_>) -> Result<Option<Stored<Arrangement>>, Fault> {
        self.get(Shelf::Sessions.at(meeting.name())).await
    }
}

impl UnitOfWork<'_> {
    pub async fn put_arrangement(
        &mut self,
        meeting: Meeting<'_>,
        old: Option<&Stored<Arrangement>>,
        new: &Arrangement,
    ) -> Result<(), Fault> {
        if old.is_some_and(|old| old.value == *new) {
            return Ok(());
        }
        self.replace_uses(old.map(|old| old.uses()).unwrap_or_default(), new.uses(), Needs::default()).await?;
        self.put(ChangeKind::SessionArranged, Shelf::Sessions.at(meeting.name()), old, new)
    }
}
