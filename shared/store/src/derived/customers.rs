//! Each customer's record, which lists their bookings. It is worked out from those bookings and from staff's notes.
//!
//! Customers are found through search terms. A term is a word of a name or the end of a number, and lists everyone who has it.

use std::collections::{BTreeMap, BTreeSet};

use futures::future::try_join_all;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::customer::identity::{CustomerIdentity, CustomerKey};
use slotkeeper_rules::customer::phone_record::PhoneRecord;
use slotkeeper_rules::customer::record::{Customer, ListedBooking};
use slotkeeper_rules::customer::search::{Candidates, Search, SearchTerm};

use crate::db::item::ItemKey;
use crate::db::record::{Derived, Link};
use crate::derived::phones;
use crate::{BusinessStore, Fault, Shelf};

const PAGE_SIZE: usize = 1500;

pub(crate) fn key(customer: &CustomerKey) -> ItemKey {
    Shelf::Customers.at(customer.as_str())
}

pub(crate) fn term_key(term: &str) -> ItemKey {
    Shelf::SearchTerms.at(term)
}

impl Derived for Customer {
    fn sources(self, own_key: &ItemKey, _: u64) -> Option<Vec<Link>> {
        let customer = self.identity.key();
        let ids: BTreeSet<_> = self.bookings.iter().map(|listed| &listed.id).collect();
        if key(&customer) != *own_key || self.is_empty() || ids.len() < self.bookings.len() {
            return None;
        }
        let mut links = vec![];
        for term in self.identity.search_terms() {
            let customer = customer.clone();
            links.push(Link::to(term_key(&term), move |it: SearchTerm| it.finds(&customer)));
        }
        if self.is_noted {
            let customer = customer.clone();
            let names_them = move |record: PhoneRecord| record.customers().any(|it| it.key() == customer);
            links.push(Link::to(phones::record_key(self.identity.phone.as_ref()?), names_them));
        }
        for listed in self.bookings {
            let customer = customer.clone();
            links.push(Link::to(Shelf::Bookings.at(&listed.id), move |booking: Booking| {
                ListedBooking::of(&booking) == listed
                    && CustomerIdentity::of(&booking.customer).is_some_and(|it| it.key() == customer)
            }));
        }
        Some(links)
    }
}

impl Derived for SearchTerm {
    fn sources(self, own_key: &ItemKey, _: u64) -> Option<Vec<Link>> {
        let source = |customer: &CustomerKey| {
            let term = own_key.sk.clone();
            Link::to(key(customer), move |it: Customer| it.identity.search_terms().contains(&term))
        };
        Some(self.customers.iter().map(source).collect())
    }
}

/// The records of those of `customers` who exist.
pub async fn by_keys(
    store: BusinessStore<'_>,
    customers: impl Iterator<Item = &CustomerKey>,
) -> Result<BTreeMap<CustomerKey, Customer>, Fault> {
    let found = store.items_at(customers.map(key).collect()).await?;
    found.values().map(|item| item.value().map(|customer: Customer| (customer.identity.key(), customer))).collect()
}

/// Calls `each` for every customer, holding one page in memory at a time.
pub async fn walk(store: BusinessStore<'_>, mut each: impl FnMut(Customer)) -> Result<(), Fault> {
    let mut after = None;
    loop {
        let mut items = store.query(store.shelf(Shelf::Customers).after(after.as_deref()), PAGE_SIZE).await?;
        for item in &items {
            each(item.value()?);
        }
        if items.len() < PAGE_SIZE {
            return Ok(());
        }
        after = items.pop().map(|last| last.sk);
    }
}

/// The customers who may match `search`, or `None` if the terms cannot narrow it down.
pub async fn candidates(store: BusinessStore<'_>, search: &Search) -> Result<Option<Candidates>, Fault> {
    let read = |prefix: String| async move {
        let range = store.shelf(Shelf::SearchTerms).between(&prefix, format!("{prefix}{}", char::MAX));
        let items = store.query(range, usize::MAX).await?;
        let terms = items.iter().map(|item| Ok((item.sk.clone(), item.value()?)));
        Ok::<_, Fault>((prefix, terms.collect::<Result<_, Fault>>()?))
    };
    Ok(Candidates::of(&try_join_all(search.prefixes().into_iter().map(read)).await?))
}
