//! The bookings whose prerequisite may not be met, as when the patch test before a colour is cancelled. `suspects.rs` says how
//! they are listed.

use std::collections::{BTreeMap, BTreeSet};

use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::verification::Verification;
use slotkeeper_rules::business::Business;
use slotkeeper_rules::customer::history::{BookingHistory, ListedBooking};
use slotkeeper_rules::customer::identity::CustomerIdentity;
use slotkeeper_rules::customer::prerequisites::{Unsure, check_plan};
use slotkeeper_rules::scheduling::waitlist::WaitlistEntry;

use crate::db::item::ItemKey;
use crate::derived::histories;
use crate::records::bookings::read as bookings;
use crate::records::bookings::review::suspects::{self, Suspects};
use crate::{BusinessStore, Fault, Needs, Shelf, UnitOfWork};

/// The bookings that a waitlist entry's customer has had, as far as they decide what she may book. An unverified entry has `None`.
pub async fn history_of(
    work: &mut UnitOfWork<'_>,
    business: &Business,
    entry: &WaitlistEntry,
) -> Result<Option<Vec<ListedBooking>>, Fault> {
    if entry.verification == Verification::Unverified || !business.goes_by_history() {
        return Ok(None);
    }
    let identity = CustomerIdentity { name: entry.name.clone(), phone: Some(entry.phone.clone()) };
    work.load(Needs { names: vec![identity.clone()], ..Needs::default() }).await?;
    Ok(Some(work.history_by_name(&identity)?.map(|history| history.bookings.clone()).unwrap_or_default()))
}

/// The upcoming bookings in these loaded histories whose prerequisite may not be met.
pub(crate) fn unsure(
    work: &UnitOfWork<'_>,
    business: &Business,
    histories: &[ItemKey],
) -> Result<BTreeSet<Unsure>, Fault> {
    let mut unsure = BTreeSet::new();
    for key in histories {
        if let Some(history) = work.history_at(key)? {
            unsure.extend(history.unsure(business, work.now));
        }
    }
    Ok(unsure)
}

/// Notes the bookings that the latest change to the booking `changed` has made `unsure`.
pub(crate) fn note_after_change(
    work: &mut UnitOfWork<'_>,
    changed: &Booking,
    mut unsure: BTreeSet<Unsure>,
) -> Result<(), Fault> {
    unsure.retain(|it| it.booking != changed.id || !changed.waived);
    work.left_lacking.extend(unsure.iter().filter(|it| it.is_lacking && it.booking != changed.id).map(|it| it.start));
    note(work, &format!("{}#{}", changed.id, changed.revision()), &unsure)
}

/// Notes those of `upcoming` whose prerequisite under `business` may not be met, and gives how many lack it already.
pub(super) async fn note_all(
    work: &mut UnitOfWork<'_>,
    cause: &str,
    business: &Business,
    upcoming: &[Booking],
) -> Result<usize, Fault> {
    let bookings = with_prerequisites(business, upcoming.iter(), work.now);
    let histories = histories_of(work.store, &bookings).await?;
    let ids: BTreeSet<_> = bookings.iter().map(|(_, booking)| &booking.id).collect();
    let mut unsure: BTreeSet<Unsure> = histories.values().flat_map(|it| it.unsure(business, work.now)).collect();
    unsure.retain(|it| ids.contains(&it.booking));
    note(work, cause, &unsure)?;
    Ok(unsure.iter().filter(|it| it.is_lacking).count())
}

fn note(work: &mut UnitOfWork<'_>, cause: &str, unsure: &BTreeSet<Unsure>) -> Result<(), Fault> {
    let listed = unsure.iter().map(|it| (it.booking.clone(), it.start)).collect();
    suspects::put(&mut work.writes, Shelf::UnmetPrerequisites, cause, listed)
}

/// Those of `bookings` that are upcoming and have a prerequisite which staff have not waived, each with its history's key.
fn with_prerequisites<'b>(
    business: &Business,
    bookings: impl Iterator<Item = &'b Booking>,
    now: Instant,
) -> Vec<(ItemKey, &'b Booking)> {
    let has_prerequisite = |booking: &&Booking| {
        let mut services = booking.plan.segments().filter_map(|segment| business.service_by_id(&segment.service_id));
        booking.is_upcoming(now) && !booking.waived && services.any(|service| service.requires.is_some())
    };
    bookings.filter(has_prerequisite).filter_map(|it| Some((histories::key_of(&it.customer)?, it))).collect()
}

async fn histories_of(
    store: BusinessStore<'_>,
    bookings: &[(ItemKey, &Booking)],
) -> Result<BTreeMap<ItemKey, BookingHistory>, Fault> {
    histories::at(store, bookings.iter().map(|(key, _)| key.clone()).collect()).await
}

/// The bookings that have been noted. Any other has what it needs.
pub async fn noted(store: BusinessStore<'_>, business: &Business, now: Instant) -> Result<BTreeSet<BookingId>, Fault> {
    if !business.has_prerequisites() {
        return Ok(BTreeSet::new());
    }
    Ok(Suspects::read(store, Shelf::UnmetPrerequisites, now).await?.ids(|_| true).into_iter().cloned().collect())
}

/// Those of `bookings` that lack a prerequisite which staff have not waived.
pub async fn judge(
    store: BusinessStore<'_>,
    business: &Business,
    bookings: Vec<&Booking>,
    now: Instant,
) -> Result<Vec<(Booking, Refusal)>, Fault> {
    let bookings = with_prerequisites(business, bookings.into_iter(), now);
    let histories = histories_of(store, &bookings).await?;
    let lacking = bookings.into_iter().filter_map(|(key, booking)| {
        let listed = histories.get(&key).into_iter().flat_map(|history| &history.bookings);
        Some((booking.clone(), check_plan(business, &booking.plan, &booking.id, listed, now).err()?))
    });
    Ok(lacking.collect())
}

/// The earliest `limit` bookings that were noted, are `wanted`, and still lack a prerequisite that staff have not waived.
pub async fn unmet(
    store: BusinessStore<'_>,
    business: &Business,
    now: Instant,
    limit: usize,
    wanted: impl Fn(&Booking) -> bool,
) -> Result<Vec<(Booking, Refusal)>, Fault> {
    if !business.has_prerequisites() {
        return Ok(vec![]);
    }
    let mut suspects = Suspects::read(store, Shelf::UnmetPrerequisites, now).await?;
    let mut found = BTreeMap::new();
    while let Some(ids) = suspects.next_batch(&found, limit) {
        let stored = bookings::by_ids(store, &ids).await?;
        let batch = stored.values().map(|it| &it.value).filter(|it| wanted(it));
        found.extend(judge(store, business, batch.collect(), now).await?.into_iter().map(|it| (it.0.id.clone(), it)));
    }
    let mut found: Vec<(Booking, Refusal)> = found.into_values().collect();
    found.sort_by_key(|(booking, _)| booking.plan.start());
    found.truncate(limit);
    Ok(found)
}
