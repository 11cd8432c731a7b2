//! Surveys. A new business file or a block goes through many bookings before it commits, to find those that it conflicts with.
//!
//! No write condition can cover all those bookings, so such a change commits only if nothing has been logged since it began. On a
//! large and busy diary, something always has. The change then adds the bookings that were changed meanwhile to its list of
//! suspects, without reading them, and commits after them.

use slotkeeper_rules::audit::{Change, ChangeKind, Entry, Head};
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::conflict::Conflict;
use slotkeeper_rules::business::Business;

use crate::db::item::ItemKey;
use crate::db::log;
use crate::db::write::Survey;
use crate::records::bookings::review::conflicts::{self, InConflict};
use crate::records::bookings::review::prerequisites;
use crate::records::bookings::review::suspects::{self, Suspects};
use crate::{BusinessStore, Fault, Shelf, UnitOfWork, Writes};

/// The cause under which a new business file lists its suspects.
const FILE: &str = "file";
/// The cause for applying an unchanged file again. That call changes no record, so it could overtake a call that does, and must
/// not overwrite that call's list.
const SAME_FILE: &str = "same-file";
/// How many log entries [`catch_up`] reads at a time.
const MAX_ENTRIES: usize = 1000;

/// Lets this change commit after other changes that overtake it. Their bookings are noted under `cause`.
pub fn allow_overtaking(work: &mut UnitOfWork<'_>, cause: &str, has_new_prerequisites: bool) {
    work.writes.survey = Some(Survey { cause: cause.into(), has_new_prerequisites, changed: vec![] });
}

/// As [`allow_overtaking`], for a new business file.
pub fn allow_overtaking_file(work: &mut UnitOfWork<'_>, has_new_prerequisites: bool) {
    allow_overtaking(work, FILE, has_new_prerequisites);
}

/// Judges every `upcoming` booking under `business`, and notes the findings in place of those for the last file. Gives the
/// bookings in conflict, and how many bookings lack a prerequisite.
pub async fn for_file(
    work: &mut UnitOfWork<'_>,
    business: &Business,
    upcoming: Vec<Booking>,
    is_changed: bool,
) -> Result<(Vec<InConflict>, usize), Fault> {
    let cause = if is_changed { FILE } else { SAME_FILE };
    for shelf in [Shelf::Conflicts, Shelf::UnmetPrerequisites] {
        suspects::clear(work, shelf, SAME_FILE).await?;
        if is_changed {
            suspects::clear(work, shelf, FILE).await?;
        }
    }
    let lacking = prerequisites::note_all(work, cause, business, &upcoming).await?;
    let found = conflicts::judge(work, business, upcoming).await?;

    // A booking that conflicts only with a block stays on that block's list alone, which is emptied when the block is lifted.
    let lists = Suspects::read(work.store, Shelf::Conflicts, work.now).await?;
    let listed_elsewhere = lists.ids(|other| !other.starts_with(FILE) && !other.starts_with(SAME_FILE));
    let belongs_elsewhere = |(booking, open): &&InConflict| {
        open.iter().all(Conflict::is_from_outside_the_file) && listed_elsewhere.contains(&booking.id)
    };
    let own = found.iter().filter(|it| !belongs_elsewhere(it)).map(|(it, _)| (it.id.clone(), it.plan.start()));
    suspects::put(&mut work.writes, Shelf::Conflicts, cause, own.collect())?;
    Ok((found, lacking))
}

/// Adds the changes after `head` to the survey that `writes` rest on, and moves `head` past them. False if that cannot be done,
/// and the call must be decided again.
pub async fn catch_up(store: BusinessStore<'_>, writes: &mut Writes, head: &mut Head) -> Result<bool, Fault> {
    let Some(mut survey) = writes.survey.take() else { return Ok(false) };
    let changes = match log::changes_from(store, head.seq + 1, MAX_ENTRIES).await {
        Err(fault) if fault.transient => vec![],
        changes => changes?,
    };
    for logged in changes {
        if !add_change(&mut survey, &logged.entry) {
            return Ok(false);
        }
        *head = Head { seq: logged.entry.seq, hash: logged.hash };
    }
    let cause = format!("{}#meanwhile", survey.cause);
    suspects::put(writes, Shelf::Conflicts, &cause, survey.changed.clone())?;
    if survey.has_new_prerequisites {
        suspects::put(writes, Shelf::UnmetPrerequisites, &cause, survey.changed.clone())?;
    }
    writes.survey = Some(survey);
    Ok(true)
}

/// False if `entry` means that the survey must be made again, as when it lifted a block.
fn add_change(survey: &mut Survey, entry: &Entry) -> bool {
    let Some(Change { event, record, booking, .. }) = &entry.change else { return true };
    if let Some((id, facts)) = entry.summary.booking_id.as_ref().zip(booking.as_ref()) {
        survey.changed.push((id.clone(), facts.starts_at));
        return !survey.has_new_prerequisites || matches!(event, ChangeKind::Booked | ChangeKind::Imported);
    }
    let bears_on_conflicts = [Shelf::Business, Shelf::Blocks, Shelf::ClassSessions, Shelf::Calendars];
    ItemKey::from_name(record).is_some_and(|key| !bears_on_conflicts.contains(&key.shelf))
}
