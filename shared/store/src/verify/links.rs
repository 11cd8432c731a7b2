//! Which items follow from which, and what it takes for two of them to agree.

use std::collections::BTreeSet;

use chrono::NaiveDate;
use serde::de::DeserializeOwned;
use slotkeeper_rules::audit::{Chain, ChangeKind, Entry};
use slotkeeper_rules::base::digest::Digest;
use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::arrangement::Arrangement;
use slotkeeper_rules::booking::block::{Block, WideBlocks};
use slotkeeper_rules::booking::diary::{Busy, BusyBy, ResourceUse};
use slotkeeper_rules::booking::plan::Plan;
use slotkeeper_rules::calendars::calendar::{AwayMonth, Calendar};
use slotkeeper_rules::customer::identity::{CustomerIdentity, CustomerKey};
use slotkeeper_rules::customer::limits::ActiveBookings;
use slotkeeper_rules::customer::message::Message;
use slotkeeper_rules::customer::phone_record::PhoneRecord;
use slotkeeper_rules::customer::record::{Customer, Listed};
use slotkeeper_rules::customer::search::SearchTerm;

use crate::db::item::{Item, ItemKey};
use crate::unit_of_work::DayItem;
use crate::shelf::Shelf;

/// What one item says of another.
pub(super) enum Link {
    /// They are a record and its copy.
    Same,
    /// That revision item is of this business file.
    HasRevision,
    /// That business file is the one that this revision item is of.
    IsRevisionOf,
    /// That day shows this use.
    Shows(ResourceUse),
    /// That booking, block or session makes this use.
    Makes(ResourceUse),
    /// The wide blocks have this one.
    Keeps(Block),
    /// That block is this wide one.
    Is(Block),
    /// That month of a calendar has this digest.
    HasDigest(Digest),
    /// That calendar has this digest for this month.
    Vouches(NaiveDate, Digest),
    /// That customer's record lists this booking.
    Lists(Listed),
    /// That booking is this customer's, and is as listed.
    IsAs(CustomerKey, Listed),
    /// That customer's record knows that their phone's names them.
    IsNoted,
    /// That phone's record names this customer.
    Names(CustomerKey),
    /// That term finds this customer.
    Finds(CustomerKey),
    /// That customer has this term.
    Has(String),
    /// That phone's active bookings list this booking.
    Counts,
    /// That booking has this phone, and is as these active bookings list it.
    IsCounted,
    /// That request leads to this booking.
    LeadsTo(BookingId),
    /// That log entry made this request, for the booking that it leads to.
    Requested,
    /// That erased row is where this booking was imported.
    KeepsRow,
    /// That booking is erased, and was imported as this row.
    WasImportedAs,
}

impl Link {
    /// Whether `other`, which is at `place`, bears out what `item` says of it.
    pub fn holds(&self, item: &Item, place: &ItemKey, other: &Item) -> bool {
        match self {
            Self::Same => item.revision() == other.revision(),
            Self::HasRevision => is_revision_of(other, item),
            Self::IsRevisionOf => is_revision_of(item, other),
            Self::Shows(used) => other.value().is_ok_and(|day: DayItem| day.holds.contains(&used.busy)),
            Self::Makes(used) => uses(place, other).contains(used),
            Self::Keeps(block) => other.value().is_ok_and(|wide: WideBlocks| wide.blocks.contains(block)),
            Self::Is(block) => other.value().is_ok_and(|it: Block| it == *block && it.is_wide() && !it.lifted),
            Self::HasDigest(digest) => other.value().is_ok_and(|month: AwayMonth| month.digest() == *digest),
            Self::Vouches(month, digest) => {
                other.value().is_ok_and(|it: Calendar| it.months.get(month) == Some(digest))
            }
            Self::Lists(listed) => other.value().is_ok_and(|customer: Customer| {
                customer.listing(&listed.id).map_or(customer.unlisted > 0, |found| found == listed)
            }),
            Self::IsAs(key, listed) => other.value().is_ok_and(|booking: Booking| {
                Listed::of(&booking) == *listed
                    && CustomerIdentity::of(&booking.customer).is_some_and(|it| it.key() == *key)
            }),
            Self::IsNoted => other.value().is_ok_and(|customer: Customer| customer.is_noted),
            Self::Names(key) => other.value().is_ok_and(|it: PhoneRecord| it.people().any(|it| it.key() == *key)),
            Self::Finds(key) => other.value().is_ok_and(|term: SearchTerm| term.finds(key)),
            Self::Has(term) => other.value().is_ok_and(|it: Customer| it.person.terms().contains(term)),
            Self::Counts => {
                both(item, other).is_some_and(|(booking, active): (Booking, ActiveBookings)| active.lists(&booking))
            }
            Self::IsCounted => both(item, other).is_some_and(|(active, booking): (ActiveBookings, Booking)| {
                active.lists(&booking)
                    && booking.customer.phone.is_some_and(|it| ItemKey::active_bookings(&it).sk == item.sk)
            }),
            Self::LeadsTo(booking) => other.value().is_ok_and(|it: BookingId| it == *booking),
            Self::Requested => both(item, other).is_some_and(|(booking, entry): (BookingId, Entry)| {
                request_made(&entry) == Some((Shelf::Requests.at(&item.sk), booking))
            }),
            Self::KeepsRow => both(item, other).is_some_and(|(booking, row)| is_row_of(&row, &booking)),
            Self::WasImportedAs => both(item, other).is_some_and(|(row, booking)| is_row_of(&row, &booking)),
        }
    }
}

fn both<A: DeserializeOwned, B: DeserializeOwned>(item: &Item, other: &Item) -> Option<(A, B)> {
    item.value().ok().zip(other.value().ok())
}

fn is_revision_of(revision: &Item, file: &Item) -> bool {
    revision.seq == file.seq && revision.value().is_ok_and(|digest: Digest| digest == file.revision().digest)
}

/// Erasure leaves an imported booking's origin empty.
fn is_row_of(row: &Plan, booking: &Booking) -> bool {
    booking.origin.as_deref() == Some("") && booking.imported_as.as_deref() == Some(row)
}

/// Where the request that `entry` made is looked up, and its booking.
fn request_made(entry: &Entry) -> Option<(ItemKey, BookingId)> {
    entry.change.as_ref().filter(|change| change.event == ChangeKind::Requested)?;
    Some((Shelf::Requests.at(entry.summary.request_id.as_ref()?), entry.summary.booking_id.clone()?))
}

/// The item that `entry` left for good, whatever has happened to its `record` since.
pub(super) fn left_by(entry: &Entry, record: &Item) -> Option<(ItemKey, Link)> {
    if let Some((place, booking)) = request_made(entry) {
        return Some((place, Link::LeadsTo(booking)));
    }
    let erased = entry.change.as_ref().filter(|change| change.event == ChangeKind::Erased)?.booking.as_ref()?;
    let booking: Booking = record.value().ok()?;
    // A booking that was first moved after its erasure has no such item. It was then still where its row had put it.
    let row = booking.imported_as.filter(|row| record.seq == entry.seq || row.start() != erased.starts_at)?;
    Some((ItemKey::erased_row(&row, &booking.id), Link::KeepsRow))
}

fn uses(place: &ItemKey, record: &Item) -> Vec<ResourceUse> {
    match place.shelf {
        Shelf::Bookings => record.value::<Booking>().map(|booking| booking.uses()).unwrap_or_default(),
        Shelf::Blocks => record.value::<Block>().map(|block| block.uses()).unwrap_or_default(),
        Shelf::Sessions => record.value::<Arrangement>().map(|it| it.uses()).unwrap_or_default(),
        _ => vec![],
    }
}

/// The items that must follow from a record. A booking need be in its customer's only once the diary `has_customers`,
/// and a block among the wide ones only until it is over.
pub(super) fn dependants(place: &ItemKey, record: &Item, has_customers: bool, now: Instant) -> Vec<(ItemKey, Link)> {
    let mut links = vec![];
    for used in uses(place, record) {
        links.extend(
            used.busy.during.days().iter().map(|day| (ItemKey::day(day, &used.resource), Link::Shows(used.clone()))),
        );
    }
    // Formats 1 and 2 had no revision item.
    if *place == ItemKey::config() && record.format > 2 {
        links.push((ItemKey::file_revision(), Link::HasRevision));
    }
    if place.shelf == Shelf::Bookings
        && let Ok(booking) = record.value::<Booking>()
    {
        links.extend(ItemKey::copies(&booking).into_iter().map(|copy| (copy, Link::Same)));
        let person = CustomerIdentity::of(&booking.customer).filter(|_| has_customers);
        links.extend(person.map(|it| (ItemKey::customer(&it.key()), Link::Lists(Listed::of(&booking)))));
        let phone = booking.customer.phone.as_ref().filter(|_| ActiveBookings::must_list(&booking, now));
        links.extend(phone.map(|phone| (ItemKey::active_bookings(phone), Link::Counts)));
    }
    if place.shelf == Shelf::Blocks
        && let Ok(block) = record.value::<Block>()
    {
        links.extend(
            (block.is_wide() && !block.lifted && block.during.end > now)
                .then(|| (ItemKey::wide_blocks(), Link::Keeps(block))),
        );
    }
    if place.shelf == Shelf::Calendars
        && let Ok(Calendar { id, months, .. }) = record.value()
    {
        links.extend(months.into_iter().map(|(month, digest)| (ItemKey::away(month, &id), Link::HasDigest(digest))));
    }
    if place.shelf == Shelf::Messages
        && let Ok(message) = record.value()
    {
        links.extend(ItemKey::copies_of_message(&message).into_iter().map(|copy| (copy, Link::Same)));
    }
    if place.shelf == Shelf::PhoneRecords
        && let Ok(phone_record) = record.value::<PhoneRecord>()
    {
        links.extend(phone_record.phone.iter().map(|phone| (ItemKey::phone_record(phone), Link::Same)));
        links.extend(phone_record.people().map(|it| (ItemKey::customer(&it.key()), Link::IsNoted)));
    }
    links
}

/// The items that must bear out a copy or a derived item. `None` if it does not belong where it is.
pub(super) fn sources(place: &ItemKey, item: &Item) -> Option<Vec<(ItemKey, Link)>> {
    match place.shelf {
        Shelf::Days => {
            let day = item.value::<DayItem>().ok().filter(|day| ItemKey::day(day.day, &day.resource) == *place)?;
            let source = |busy: Busy| {
                let record = match &busy.by {
                    BusyBy::Booking(id) => Shelf::Bookings.at(id),
                    BusyBy::Block(id) => Shelf::Blocks.at(id),
                    BusyBy::Class(_) => Shelf::Sessions.at(busy.session.as_ref()?.class_and_start()),
                };
                Some((record, Link::Makes(ResourceUse { resource: day.resource.clone(), busy })))
            };
            day.holds.iter().cloned().map(source).collect()
        }
        Shelf::FileRevision => {
            (*place == ItemKey::file_revision()).then(|| vec![(ItemKey::config(), Link::IsRevisionOf)])
        }
        Shelf::WideBlocks => {
            let wide = item.value::<WideBlocks>().ok().filter(|_| *place == ItemKey::wide_blocks())?;
            Some(wide.blocks.into_iter().map(|block| (Shelf::Blocks.at(&block.id), Link::Is(block))).collect())
        }
        Shelf::Away => {
            let ((month, id), digest) = (place.sk.split_once('#')?, item.value::<AwayMonth>().ok()?.digest());
            Some(vec![(Shelf::Calendars.at(id), Link::Vouches(month.parse().ok()?, digest))])
        }
        Shelf::Visits => {
            let active = item.value::<ActiveBookings>().ok()?;
            let ids: BTreeSet<&BookingId> = active.ids().collect();
            let is_well_formed = !ids.is_empty() && ids.len() == active.ids().count();
            is_well_formed.then(|| ids.into_iter().map(|id| (Shelf::Bookings.at(id), Link::IsCounted)).collect())
        }
        Shelf::Requests => Some(vec![(ItemKey::entry(&Chain::changes(), item.seq), Link::Requested)]),
        Shelf::Erased => {
            let booking = BookingId::parse(place.sk.rsplit('#').next()?)?;
            (ItemKey::erased_row(&item.value().ok()?, &booking) == *place)
                .then(|| vec![(Shelf::Bookings.at(booking), Link::WasImportedAs)])
        }
        Shelf::Customers => of_customer(place, item.value().ok()?),
        Shelf::Terms => {
            let people = item.value::<SearchTerm>().ok()?.people;
            Some(people.iter().map(|key| (ItemKey::customer(key), Link::Has(place.sk.clone()))).collect())
        }
        Shelf::Inbox | Shelf::Senders => {
            let message = item.value::<Message>().ok().filter(|it| ItemKey::copies_of_message(it).contains(place))?;
            Some(vec![(Shelf::Messages.at(message.id), Link::Same)])
        }
        Shelf::Phones => {
            let record = item.value::<PhoneRecord>().ok()?;
            (ItemKey::phone_record(&record.phone?) == *place)
                .then(|| vec![(Shelf::PhoneRecords.at(record.id), Link::Same)])
        }
        _ => {
            let booking = item.value::<Booking>().ok().filter(|booking| ItemKey::copies(booking).contains(place))?;
            Some(vec![(Shelf::Bookings.at(&booking.id), Link::Same)])
        }
    }
}

fn of_customer(place: &ItemKey, customer: Customer) -> Option<Vec<(ItemKey, Link)>> {
    let key = customer.person.key();
    let ids: BTreeSet<_> = customer.bookings.iter().map(|listed| &listed.id).collect();
    if ItemKey::customer(&key) != *place || customer.is_empty() || ids.len() < customer.bookings.len() {
        return None;
    }
    let mut links: Vec<_> =
        customer.person.terms().iter().map(|it| (Shelf::Terms.at(it), Link::Finds(key.clone()))).collect();
    if customer.is_noted {
        links.push((ItemKey::phone_record(customer.person.phone.as_ref()?), Link::Names(key.clone())));
    }
    links.extend(customer.bookings.into_iter().map(|it| (Shelf::Bookings.at(&it.id), Link::IsAs(key.clone(), it))));
    Some(links)
}
