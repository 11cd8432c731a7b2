//! The text that each booking is owed, the last that it had, and the texts whose outcome is still unknown.
//!
//! Only the sender of texts writes these, together with its lease.

use std::collections::BTreeMap;

use chrono::TimeDelta;
use serde::de::DeserializeOwned;
use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::events::health::TextsStatus;
use slotkeeper_rules::events::owed::OwedText;
use slotkeeper_rules::events::sent::{LastText, Lookup};

use crate::db::item::{ItemKey, sortable};
use crate::db::write::Write;
use crate::queues::delivery::Sending;
use crate::{BusinessStore, Fault, Shelf};

/// How long each of these is kept after the time that it is about.
const KEPT_FOR: TimeDelta = TimeDelta::days(30);

async fn of_bookings<T: DeserializeOwned>(
    store: BusinessStore<'_>,
    shelf: Shelf,
    ids: &[BookingId],
) -> Result<BTreeMap<BookingId, T>, Fault> {
    let items = store.items_at(ids.iter().map(|id| shelf.at(id)).collect()).await?;
    let found = ids.iter().filter_map(|id| Some((id, items.get(&shelf.at(id))?)));
    found.map(|(id, item)| Ok((id.clone(), item.value()?))).collect()
}

pub async fn all_owed(store: BusinessStore<'_>) -> Result<Vec<OwedText>, Fault> {
    store.values(store.shelf(Shelf::OwedTexts), usize::MAX).await
}

pub async fn owed(store: BusinessStore<'_>, booking: &BookingId) -> Result<Option<OwedText>, Fault> {
    store.value_at(Shelf::OwedTexts.at(booking)).await
}

pub fn put_owed(sending: &mut Sending, owed: &OwedText) -> Result<(), Fault> {
    sending.unsaved.insert(Shelf::OwedTexts.at(&owed.booking), Write::put(owed, Some(owed.until + KEPT_FOR))?);
    Ok(())
}

pub fn remove_owed(sending: &mut Sending, booking: &BookingId) {
    sending.unsaved.insert(Shelf::OwedTexts.at(booking), Write::delete());
}

/// The last text of each of these bookings that has had one.
pub async fn last(store: BusinessStore<'_>, bookings: &[BookingId]) -> Result<BTreeMap<BookingId, LastText>, Fault> {
    of_bookings(store, Shelf::LastTexts, bookings).await
}

pub fn put_last(sending: &mut Sending, last: &LastText) -> Result<(), Fault> {
    sending.unsaved.insert(Shelf::LastTexts.at(&last.booking), Write::put(last, Some(last.said.start + KEPT_FOR))?);
    Ok(())
}

fn lookup_key(lookup: &Lookup) -> Option<ItemKey> {
    Some(Shelf::Lookups.at(format!("{}#{}", sortable(lookup.due()?), lookup.attempt)))
}

/// The lookup that is due first.
pub async fn next_lookup(store: BusinessStore<'_>) -> Result<Option<Lookup>, Fault> {
    Ok(store.values(store.shelf(Shelf::Lookups), 1).await?.pop())
}

/// Does nothing if Twilio has been asked often enough.
pub fn put_lookup(sending: &mut Sending, lookup: &Lookup) -> Result<(), Fault> {
    let write = Write::put(lookup, Some(lookup.sent_at + KEPT_FOR))?;
    sending.unsaved.extend(lookup_key(lookup).map(|key| (key, write)));
    Ok(())
}

pub fn remove_lookup(sending: &mut Sending, lookup: &Lookup) {
    sending.unsaved.extend(lookup_key(lookup).map(|key| (key, Write::delete())));
}

pub async fn status(store: BusinessStore<'_>) -> Result<TextsStatus, Fault> {
    Ok(store.value_at(Shelf::TextsStatus.at("all")).await?.unwrap_or_default())
}

pub fn put_status(sending: &mut Sending, status: &TextsStatus) -> Result<(), Fault> {
    sending.unsaved.insert(Shelf::TextsStatus.at("all"), Write::put(status, None)?);
    Ok(())
}
