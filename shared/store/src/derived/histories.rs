//! Each customer's history, which lists her bookings. Its key starts with her number, so one query gives a whole family's.

use std::collections::{BTreeMap, BTreeSet};

use slotkeeper_rules::base::id::CustomerId;
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::contact::Contact;
use slotkeeper_rules::customer::history::{BookingHistory, ListedBooking};
use slotkeeper_rules::customer::identity::{CustomerIdentity, CustomerRef};
use slotkeeper_rules::customer::record::Customer;

use crate::db::item::ItemKey;
use crate::db::record::{Derived, Link};
use crate::{BusinessStore, Fault, Shelf};

pub(crate) fn key(customer: &CustomerRef) -> ItemKey {
    Shelf::Histories.at(format!("{}#{}", customer.phone.as_ref().map(Phone::identity).unwrap_or_default(), customer.id))
}

pub(crate) fn key_in_format_2(identity: &CustomerIdentity) -> ItemKey {
    Shelf::Histories.at(identity.key_in_format_2())
}

/// The history that lists a booking. One that the upgrade has yet to reach stays where format 2 listed it.
pub(crate) fn key_of(contact: &Contact) -> Option<ItemKey> {
    match CustomerRef::of(contact) {
        Some(customer) => Some(key(&customer)),
        None => CustomerIdentity::of(contact).as_ref().map(key_in_format_2),
    }
}

fn customer_of(key: &ItemKey) -> Option<CustomerId> {
    CustomerId::parse(key.sk.split_once('#')?.1)
}

impl Derived for BookingHistory {
    fn sources(self, own_key: &ItemKey, _: u64) -> Option<Vec<Link>> {
        let ids: BTreeSet<_> = self.bookings.iter().map(|listed| &listed.id).collect();
        if ids.len() < self.bookings.len() {
            return None;
        }
        let mut links = vec![];
        if self.person.is_none() {
            let id = customer_of(own_key).filter(|_| !self.is_empty())?;
            let own_key = own_key.clone();
            // A record that was merged no longer knows its number. The one that took it in does, until its bookings have moved.
            let is_hers = move |it: Customer| {
                let mut places = it.left_behind.iter().map(|left| left.under.clone()).chain([it.reference()]);
                it.merged_into.is_some() || (it.exists() && places.any(|place| key(&place) == own_key))
            };
            links.push(Link::to(Shelf::Customers.at(id), is_hers));
        }
        for listed in self.bookings {
            let own_key = own_key.clone();
            links.push(Link::to(Shelf::Bookings.at(&listed.id), move |booking: Booking| {
                ListedBooking::of(&booking) == listed && key_of(&booking.customer).as_ref() == Some(&own_key)
            }));
        }
        Some(links)
    }
}

pub(crate) async fn at(
    store: BusinessStore<'_>,
    keys: BTreeSet<ItemKey>,
) -> Result<BTreeMap<ItemKey, BookingHistory>, Fault> {
    store.items_at(keys).await?.into_iter().map(|(key, item)| Ok((key, item.value()?))).collect()
}

/// The histories of those of `customers` who have a booking.
pub async fn of(
    store: BusinessStore<'_>,
    customers: &[CustomerRef],
) -> Result<BTreeMap<CustomerId, BookingHistory>, Fault> {
    let found = at(store, customers.iter().map(key).collect()).await?;
    Ok(found.into_iter().filter_map(|(key, history)| Some((customer_of(&key)?, history))).collect())
}

/// Calls `each` for every history, holding one page in memory at a time.
pub async fn walk(store: BusinessStore<'_>, mut each: impl FnMut(CustomerId, BookingHistory)) -> Result<(), Fault> {
    let visit = |key, history| {
        if let Some(id) = customer_of(&key) {
            each(id, history);
        }
    };
    store.walk(Shelf::Histories, visit).await
}
