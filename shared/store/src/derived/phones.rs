//! The two items that a rule reads about a phone number: its active bookings, which count toward its limits, and the copy of
//! what staff have recorded about it.

use std::collections::BTreeSet;

use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::customer::limits::ActiveBookings;

use crate::Shelf;
use crate::db::item::ItemKey;
use crate::db::record::{Derived, Link};

pub(crate) fn active_bookings_key(phone: &Phone) -> ItemKey {
    Shelf::ActiveBookings.at(phone.identity())
}

pub(crate) fn record_key(phone: &Phone) -> ItemKey {
    Shelf::PhoneRecordsByPhone.at(phone.identity())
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
