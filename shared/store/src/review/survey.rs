//! Changes that go through many bookings before they commit, to find those that they conflict with: a new file, or a block.
//!
//! No write condition can cover all those bookings, so such a change commits only at the place in the log where it began. On a
//! large and busy diary that place is always taken. The change then adds the bookings that were changed meanwhile to its list of
//! suspects, unread, and commits after them.

use slotkeeper_rules::audit::{Chain, Change, ChangeKind, Entry, Head};
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::conflict::Conflict;
use slotkeeper_rules::business::Business;

use crate::db::item::ItemKey;
use crate::review::suspects::Suspect;
use crate::{BusinessStore, Fault, InConflict, Shelf, UnitOfWork, Writes};

const FILE: &str = "file";
/// A call that changes nothing may overtake one that does, so applying the same file again keeps its findings apart.
const SAME_FILE: &str = "same-file";
const MAX_TAKEN_IN_AT_A_TIME: usize = 1000;
const MAX_LOOKS: u32 = 20;

/// What a change needs to know to take in the changes that overtake it.
#[derive(Clone, Debug)]
pub struct Survey {
    cause: String,
    /// It brings in a rule about what a service needs first. A change to one booking can then leave another without that.
    has_new_prerequisites: bool,
    changed: Vec<Suspect>,
}

impl Survey {
    /// False if the survey must be made again, as when a block has been lifted meanwhile.
    fn take_in(&mut self, entry: &Entry) -> bool {
        let Some(Change { event, record, booking, .. }) = &entry.change else { return true };
        if let Some((id, facts)) = entry.summary.booking_id.as_ref().zip(booking.as_ref()) {
            self.changed.push((id.clone(), facts.starts_at));
            return !self.has_new_prerequisites || matches!(event, ChangeKind::Booked | ChangeKind::Imported);
        }
        let bears_on_conflicts = [Shelf::Business, Shelf::Blocks, Shelf::Sessions, Shelf::Calendars];
        ItemKey::named(record).is_some_and(|place| !bears_on_conflicts.contains(&place.shelf))
    }
}

impl UnitOfWork<'_> {
    /// Lets this change commit after others that overtake it. Their bookings are noted under `cause`.
    pub fn may_be_overtaken(&mut self, cause: &str, has_new_prerequisites: bool) {
        self.writes.survey = Some(Survey { cause: cause.into(), has_new_prerequisites, changed: vec![] });
    }

    /// As [`Self::may_be_overtaken`], for a new business file.
    pub fn file_may_be_overtaken(&mut self, has_new_prerequisites: bool) {
        self.may_be_overtaken(FILE, has_new_prerequisites);
    }

    /// Judges every `upcoming` booking under `business`, and notes the findings in place of those for the last file. Gives the
    /// bookings in conflict, and how many lack what they need first.
    pub async fn survey_for_file(
        &mut self,
        business: &Business,
        upcoming: Vec<Booking>,
        is_changed: bool,
    ) -> Result<(Vec<InConflict>, usize), Fault> {
        let cause = if is_changed { FILE } else { SAME_FILE };
        for shelf in [Shelf::Conflicts, Shelf::Unmet] {
            self.empty_list(shelf, SAME_FILE).await?;
            if is_changed {
                self.empty_list(shelf, FILE).await?;
            }
        }
        let lacking = self.note_all_unmet(cause, business, &upcoming).await?;
        let found = self.judge(business, upcoming).await?;
        // A block's own list is emptied when it is lifted, and this one would not be.
        let listed = self.noted(|other| ![FILE, SAME_FILE].iter().any(|it| other.starts_with(it))).await?;
        let is_elsewhere = |(booking, open): &&InConflict| {
            open.iter().all(Conflict::is_from_outside_the_file) && listed.contains(&booking.id)
        };
        self.note_suspects(cause, found.iter().filter(|it| !is_elsewhere(it)).map(|(booking, _)| booking))?;
        Ok((found, lacking))
    }
}

impl BusinessStore<'_> {
    /// The end of the `changes` chain, once all that its transaction wrote can be read.
    pub async fn last_whole_change(&self) -> Result<Head, Fault> {
        let head = self.head(&Chain::changes()).await?;
        let entry = ItemKey::entry(&Chain::changes(), head.seq);
        let mut looks = 1;
        loop {
            match self.check_settled([&entry]).await {
                Err(fault) if fault.transient && looks < MAX_LOOKS => looks += 1,
                settled => return settled.map(|()| head),
            }
        }
    }

    /// Takes the changes after `head` into the survey that `writes` rest on, and moves `head` past them. False if that cannot be
    /// done, and the call must be decided again.
    pub async fn take_in_changes(&self, writes: &mut Writes, head: &mut Head) -> Result<bool, Fault> {
        let Some(mut survey) = writes.survey.take() else { return Ok(false) };
        let changes = match self.changes_from(head.seq + 1, MAX_TAKEN_IN_AT_A_TIME).await {
            Err(fault) if fault.transient => vec![],
            changes => changes?,
        };
        for logged in changes {
            if !survey.take_in(&logged.entry) {
                return Ok(false);
            }
            *head = Head { seq: logged.entry.seq, hash: logged.hash };
        }
        let cause = format!("{}#meanwhile", survey.cause);
        writes.list(Shelf::Conflicts, &cause, survey.changed.clone())?;
        if survey.has_new_prerequisites {
            writes.list(Shelf::Unmet, &cause, survey.changed.clone())?;
        }
        writes.survey = Some(survey);
        Ok(true)
    }
}
