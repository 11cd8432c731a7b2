//! The bookings whose prerequisite may not be met, as when the patch test before a colour is cancelled. `suspects.rs` says how
//! they are listed.

use std::collections::{BTreeMap, BTreeSet};

use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::verification::Verification;
use slotkeeper_rules::business::Business;
use slotkeeper_rules::customer::history::BookingHistory;
use slotkeeper_rules::customer::identity::CustomerIdentity;
use slotkeeper_rules::customer::prerequisites::{Prerequisites, Unsure, check_plan, in_words};
use slotkeeper_rules::scheduling::waitlist::WaitlistEntry;

use crate::db::item::ItemKey;
use crate::derived::histories;
use crate::records::bookings::read as bookings;
use crate::records::bookings::review::suspects::{self, Suspects};
use crate::{BusinessStore, Fault, Needs, Shelf, UnitOfWork};

/// What a waitlist entry's services require first, and when its customer has had that. An unverified entry is held to none, since
/// its times would tell a stranger of her history.
pub async fn of_entry(
    work: &mut UnitOfWork<'_>,
    business: &Business,
    entry: &WaitlistEntry,
) -> Result<Prerequisites, Fault> {
    let services = || entry.criteria.service_ids();
    if entry.verification == Verification::Unverified || in_words(business, services()).is_none() {
        return Ok(Prerequisites::default());
    }
    let identity = CustomerIdentity { name: entry.name.clone(), phone: Some(entry.phone.clone()) };
    work.load(Needs { names: vec![identity.clone()], ..Needs::default() }).await?;
    let history = work.history_by_name(&identity)?.map_or(&[][..], |history| &history.bookings);
    Ok(Prerequisites::of(business, services(), None, history.iter(), work.now))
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
        let batch = with_prerequisites(business, stored.values().map(|it| &it.value).filter(|it| wanted(it)), now);
        let histories = histories_of(store, &batch).await?;
        for (key, booking) in batch {
            let listed = histories.get(&key).into_iter().flat_map(|history| &history.bookings);
            if let Err(refusal) = check_plan(business, &booking.plan, &booking.id, listed, now) {
                found.insert(booking.id.clone(), (booking.clone(), refusal));
            }
        }
    }
    let mut found: Vec<(Booking, Refusal)> = found.into_values().collect();
    found.sort_by_key(|(booking, _)| booking.plan.start());
    found.truncate(limit);
    Ok(found)
}
