//! Applying a business file.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;
use slotkeeper_rules::access::caller::Entrance;
use slotkeeper_rules::base::id::{self, BusinessId};
use slotkeeper_rules::base::mistake::Mistake;
use slotkeeper_rules::base::money::Currency;
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::block::Block;
use slotkeeper_rules::booking::conflict::Conflict;
use slotkeeper_rules::business::Business;
use slotkeeper_rules::config::{self, Edits, List, PastHours};
use slotkeeper_store::{InConflict, Stored, StoredConfig, Writes, blocks, bookings, business_file, past_hours, survey};

use crate::view::Warning;
use crate::{CallContext, Engine, Failure};

/// These keys of the file decide who gets in, so they cannot be changed at the desk.
const ACCESS_KEYS: [&str; 3] = ["id", "oauth", "public"];

/// Those hours are kept in the business file's own item.
const MAX_BYTES_OF_FIRST_PLACES: usize = 96 * 1024;

pub struct NewFile {
    pub file: Value,
    /// If this is set, the file is an edit of the one in force, which must still be at this revision.
    pub if_revision: Option<u64>,
    /// Gives up earlier such edits that this file does not have.
    pub overwrite: bool,
    pub dry_run: bool,
}

pub struct AppliedFile {
    pub business: BusinessId,
    pub conflicts: Vec<InConflict>,
    pub warnings: Vec<Warning>,
}

/// Gives the call that applies a business's first `file` something to run under, as no file is stored yet.
///
/// A second business needs `may_add`. A mistyped id would otherwise quietly start an empty diary beside the real one.
pub async fn first_config(
    engine: &Engine,
    file: Value,
    may_add: bool,
) -> Result<(BusinessId, Stored<StoredConfig>), Failure> {
    let id = config::read_new(&file).map_err(Refusal::BadConfig)?.id;
    // The business that is found may be this very one, if another call has just applied its first file.
    if !may_add && engine.store.businesses(1).await?.iter().any(|other| *other != id) {
        let message = format!("there is no business \"{id}\"; to add it beside the others, set \"create\" (--create)");
        return Err(Refusal::BadConfig(Mistake::at("id", message)).into());
    }
    Ok((id, StoredConfig::unstored(file, id::secret(&mut engine.world.rng()))))
}

pub async fn apply(context: &mut CallContext<'_>, new: NewFile) -> Result<AppliedFile, Failure> {
    let old = context.config;
    let store = context.store;
    let business = config::read_new(&new.file).map_err(Refusal::BadConfig)?;
    let edits = edits_afterwards(context, &new)?;
    if business.goes_by_history() {
        old.check_upgraded()?;
    }
    let replaced_currency = Currency::deserialize(&old.file["currency"]).ok().filter(|old| *old != business.currency);
    if let Some(replaced) = replaced_currency
        && bookings::exist(store).await?
    {
        let why =
            format!("it cannot become {}, as there are bookings in {}", business.currency.code(), replaced.code());
        return Err(Refusal::BadConfig(Mistake::at("currency", why)).into());
    }

    let ahead = context.time_ahead();
    let mut upcoming = vec![];
    let keep = |booking: Booking| {
        if booking.is_upcoming(context.now) {
            upcoming.push(booking);
        }
    };
    let ((), blocks, has_bookings) = futures::try_join!(
        bookings::walk_agenda(store, ahead, keep),
        blocks::during(store, ahead),
        bookings::exist(store)
    )?;
    let first_with_places = first_with_places(context, &business, &new.file, has_bookings)?;
    let business = business.with_first_places(first_with_places.as_ref()).map_err(Refusal::BadConfig)?;
    check_ids_kept(context.business, &business, &upcoming, &blocks).map_err(Refusal::BadConfig)?;

    let is_changed = old.is_new() || old.file != new.file || old.edits.is_empty() != edits.is_empty();
    let (mut conflicts, lacking) = survey::for_file(&mut context.work, &business, upcoming, is_changed).await?;
    let has_new_prerequisites = business.has_new_prerequisites(context.business);
    // A single booking made meanwhile would rule out a new currency or a changed id, and the first would need a place. So such a
    // file must start again.
    let is_unplaced = context.business.places.is_empty() && !business.places.is_empty() && !has_bookings;
    if replaced_currency.is_none() && !is_unplaced && !config::seems_to_rename(context.business, &business) {
        survey::allow_overtaking_file(&mut context.work, has_new_prerequisites);
    }
    if new.dry_run {
        context.work.writes = Writes::default();
    } else if is_changed {
        let mut replacement = old.replaced(new.file, &business, edits);
        replacement.first_with_places = first_with_places;
        // A diary with no bookings is still being set up, so its old hours were never really in force.
        if has_bookings {
            past_hours::keep(&mut context.work, old, &replacement)?;
        }
        business_file::put(&mut context.work, old, &replacement)?;
    }

    conflicts.retain(|(_, open)| !open.iter().all(Conflict::is_from_outside_the_file));
    let contradictions = config::contradictions(&business, context.now).into_iter();
    let mut warnings: Vec<Warning> =
        contradictions.map(|explanation| Warning::of(&Refusal::Contradiction { explanation })).collect();
    if has_new_prerequisites && lacking > 0 {
        warnings.push(Warning::of(&Refusal::BookingsLack { bookings: lacking }));
    }
    Ok(AppliedFile { business: business.id, conflicts, warnings })
}

/// The hours that will say where the bookings from before there were places are: those of the `file` that brings the places.
fn first_with_places(
    context: &CallContext,
    business: &Business,
    file: &Value,
    has_bookings: bool,
) -> Result<Option<PastHours>, Refusal> {
    let kept = &context.config.first_with_places;
    // The file in force may be unreadable, so it is asked as JSON.
    let had_places = context.config.file["places"][0].is_object();
    if business.places.is_empty() || had_places || !has_bookings {
        return Ok(kept.clone().filter(|_| !business.places.is_empty()));
    }
    let hours = PastHours::of(file);
    if hours.bytes() > MAX_BYTES_OF_FIRST_PLACES {
        let why = format!(
            "the file that first has places may have {} KiB of hours; leave out past special hours and time off",
            MAX_BYTES_OF_FIRST_PLACES / 1024
        );
        return Err(Refusal::BadConfig(Mistake::at("places", why)));
    }
    Ok(Some(hours))
}

/// The edits that will be on record once `new` is applied. They stop a stale copy of the file from undoing the desk's work.
fn edits_afterwards(context: &CallContext, new: &NewFile) -> Result<Edits, Refusal> {
    let old = context.config;
    let is_at_the_desk = context.call.caller.entrance == Entrance::Desk;
    if is_at_the_desk && ACCESS_KEYS.iter().any(|key| old.file[key] != new.file[key]) {
        return Err(Refusal::NotAllowed);
    }
    match new.if_revision {
        Some(seen) if seen == old.applied => Ok(old.edits.and(&old.file, &new.file)),
        None if !is_at_the_desk => {
            if !new.overwrite {
                old.edits.check_kept(&old.file, &new.file)?;
            }
            Ok(Edits::default())
        }
        _ => Err(Refusal::StaleFile),
    }
}

/// Refuses a file that gives a new id to a staff member, resource or class that an upcoming booking or block holds.
fn check_ids_kept(old: &Business, new: &Business, upcoming: &[Booking], blocks: &[Block]) -> Result<(), Mistake> {
    // Each id that is held, with the name that a booking gives it, if any does.
    let mut held = BTreeMap::new();
    held.extend(blocks.iter().flat_map(|block| &block.staff).map(|id| ((List::Staff, id.as_str()), None)));
    for segment in upcoming.iter().flat_map(|booking| booking.plan.segments()) {
        held.insert((List::Staff, segment.staff_id.as_str()), Some(segment.staff.as_str()));
        held.extend(segment.needs.iter().map(|room| ((List::Resources, room.as_str()), None)));
        if segment.seat {
            held.insert((List::Services, segment.service_id.as_str()), Some(segment.service.as_str()));
        }
    }
    held.into_iter().try_for_each(|((list, id), name)| config::check_ids_kept(old, new, list, id, name))
}
