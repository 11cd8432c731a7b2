//! What a rule reads about a phone number: its active bookings, which count toward its limits, the copy of what staff have
//! recorded about it, and the copies of its customers' records.

use std::collections::BTreeSet;

use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::customer::limits::ActiveBookings;
use slotkeeper_rules::customer::record::Customer;

use crate::db::item::ItemKey;
use crate::db::record::{Derived, Link};
use crate::{BusinessStore, Fault, Shelf, Stored};

/// How many of a number's customers a call reads. A family has a few, but a diary may have put all its walk-ins on one number.
pub const READ_OF_A_NUMBER: usize = 50;

pub(crate) fn active_bookings_key(phone: &Phone) -> ItemKey {
    Shelf::ActiveBookings.at(phone.identity())
}

pub(crate) fn record_key(phone: &Phone) -> ItemKey {
    Shelf::PhoneRecordsByPhone.at(phone.identity())
}

/// The first `limit` customers who have `phone` as any of their numbers, the verified ones first.
pub async fn on_number(store: BusinessStore<'_>, phone: &Phone, limit: usize) -> Result<Vec<Stored<Customer>>, Fault> {
    let mut found: Vec<Stored<Customer>> =
        store.records(store.shelf(Shelf::CustomersByPhone).under(phone.identity()), limit).await?;
    // A query can see a customer who is being verified under both her keys.
    let mut seen = BTreeSet::new();
    found.retain(|customer| seen.insert(customer.id.clone()));
    Ok(found)
}

impl Derived for ActiveBookings {
    fn sources(self, key: &ItemKey, _: u64) -> Option<Vec<Link>> {
        let ids: BTreeSet<&BookingId> = self.ids().collect();
        if ids.is_empty() || ids.len() < self.ids().count() {
            return None;
        }
        let source = |id: &BookingId| {
            let active = self.clone();
            let key = key.clone();
            Link::to(Shelf::Bookings.at(id), move |booking: Booking| {
                active.lists(&booking) && booking.customer.phone.is_some_and(|it| active_bookings_key(&it) == key)
            })
        };
        Some(ids.into_iter().map(source).collect())
    }
}
