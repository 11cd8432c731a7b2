//! The times at which erased bookings were imported, for those that had been moved since.
//!
//! Importing the same file again looks here, so that it does not bring an erased customer back.

use serde::{Deserialize, Serialize};
use slotkeeper_rules::audit::{ChangeKind, Entry};
use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::base::time::Interval;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::plan::Plan;

use crate::db::item::{ItemKey, sortable, sortable_bound};
use crate::db::record::{Derived, Link};
use crate::{BusinessStore, Fault, Shelf};

/// The plan that an erased booking had when it was imported.
#[derive(Serialize, Deserialize)]
pub(crate) struct ErasedRow(pub Plan);

pub(crate) fn key(row: &Plan, booking: &BookingId) -> ItemKey {
    Shelf::ErasedRows.at(format!("{}#{booking}", sortable(row.start())))
}

impl ErasedRow {
    /// Erasure leaves an imported booking's origin empty.
    fn is_of(&self, booking: &Booking) -> bool {
        booking.origin.as_deref() == Some("") && booking.imported_as.as_deref() == Some(&self.0)
    }
}

impl Derived for ErasedRow {
    fn sources(self, own_key: &ItemKey, _: u64) -> Option<Vec<Link>> {
        let id = BookingId::parse(own_key.sk.rsplit('#').next()?)?;
        (key(&self.0, &id) == *own_key).then(|| vec![Link::to(Shelf::Bookings.at(id), move |it| self.is_of(&it))])
    }
}

/// The row that `entry` must have stored, if it erased `booking`.
pub(crate) fn link_left_by(entry: &Entry, booking: &Booking, is_latest: bool) -> Option<Link> {
    let erased = entry.change.as_ref().filter(|change| change.event == ChangeKind::Erased)?.booking.as_ref()?;
    // A booking that was first moved after its erasure has no such item, as it was then still where its row had put it.
    let row = booking.imported_as.as_ref().filter(|row| is_latest || row.start() != erased.starts_at)?;
    let booking = booking.clone();
    Some(Link::to(key(row, &booking.id), move |it: ErasedRow| it.is_of(&booking)))
}

/// The rows that start during `span`.
pub async fn during(store: BusinessStore<'_>, span: Interval) -> Result<Vec<Plan>, Fault> {
    let range = store.shelf(Shelf::ErasedRows).between(sortable_bound(span.start), sortable_bound(span.end));
    Ok(store.values(range, usize::MAX).await?.into_iter().map(|ErasedRow(plan)| plan).collect())
}
