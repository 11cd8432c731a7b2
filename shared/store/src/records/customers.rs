//! Customers' records. They are found by id, by a name on a number, by any of their numbers, and in order of name.

use std::collections::BTreeMap;

use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::id::CustomerId;
use slotkeeper_rules::base::name::fold;
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::customer::identity::CustomerIdentity;
use slotkeeper_rules::customer::matching::{self, Namesakes};
use slotkeeper_rules::customer::record::Customer;
use slotkeeper_rules::customer::search::SearchTerm;

use crate::db::item::ItemKey;
use crate::db::record::{DiaryState, Link, Record};
pub use crate::derived::phones::{READ_OF_A_NUMBER, on_number};
use crate::derived::{namesakes, search_terms};
use crate::{BusinessStore, Fault, Position, ResultPage, Shelf, UnitOfWork};

/// How much of a name decides its place in the list.
const SORTED_BYTES: usize = 200;

impl Record for Customer {
    const SHELF: Shelf = Shelf::Customers;
    type Id = CustomerId;

    fn id(&self) -> CustomerId {
        self.id.clone()
    }

    fn copies(&self) -> Vec<ItemKey> {
        if !self.exists() {
            return vec![];
        }
        let name = fold(&self.name);
        // The first character keeps the key within a shelf's range, and the space puts "Ana" before "Ana Dias".
        let mut copies = vec![Shelf::CustomersByName.at(format!(
            "={}  {}",
            &name[..name.floor_char_boundary(SORTED_BYTES)],
            self.id
        ))];
        // Verified customers come first, so that strangers' names cannot push one out of what a call reads.
        let rank = u8::from(!self.is_verified);
        copies.extend(
            self.phones().map(|it| Shelf::CustomersByPhone.at(format!("{}#{rank}#{}", it.identity(), self.id))),
        );
        if !self.possible_duplicates.is_empty() || !self.left_behind.is_empty() {
            copies.push(Shelf::CustomersToReview.at(format!("{rank}#{}", self.id)));
        }
        copies
    }

    fn phone(&self) -> Option<&Phone> {
        self.phone.as_ref()
    }

    fn links(&self, _: DiaryState) -> Vec<Link> {
        let mut links = vec![];
        for identity in self.identities() {
            let id = self.id.clone();
            links.push(Link::to(namesakes::key(&identity), move |it: Namesakes| it.0.contains(&id)));
        }
        for term in self.search_terms() {
            let id = self.id.clone();
            links.push(Link::to(search_terms::key(&term), move |it: SearchTerm| it.finds(&id)));
        }
        links
    }
}

/// The records with those of `ids` that exist. Some may be blank.
pub async fn by_ids(store: BusinessStore<'_>, ids: &[CustomerId]) -> Result<BTreeMap<CustomerId, Customer>, Fault> {
    let found = store.items_at(ids.iter().map(|id| Shelf::Customers.at(id)).collect()).await?;
    found.values().map(|item| item.value().map(|customer: Customer| (customer.id.clone(), customer))).collect()
}

/// The customer whom a name and number lead to, for a caller that writes nothing on the strength of it.
pub async fn named(store: BusinessStore<'_>, identity: &CustomerIdentity) -> Result<Option<Customer>, Fault> {
    let Namesakes(ids) = store.value_at(namesakes::key(identity)).await?.unwrap_or_default();
    Ok(matching::named(&identity.name, by_ids(store, &ids).await?.values()).cloned())
}

/// Up to `limit` customers in order of name, each with the position after her.
pub async fn by_name(
    store: BusinessStore<'_>,
    after: Option<&Position>,
    limit: usize,
) -> Result<ResultPage<(Customer, Position)>, Fault> {
    let range = store.shelf(Shelf::CustomersByName).after(after.map(|position| position.0.as_str()));
    let mut items = store.query(range, limit + 1).await?;
    let has_more = items.len() > limit;
    items.truncate(limit);
    let next = items.last().filter(|_| has_more).map(|last| Position(last.sk.clone()));
    let items = items.into_iter().map(|item| Ok((item.value()?, Position(item.sk)))).collect::<Result<_, Fault>>()?;
    Ok(ResultPage { items, next })
}

pub async fn count(store: BusinessStore<'_>) -> Result<usize, Fault> {
    store.count(Shelf::CustomersByName).await
}

/// Calls `each` for every customer, holding one page in memory at a time.
pub async fn walk(store: BusinessStore<'_>, mut each: impl FnMut(Customer)) -> Result<(), Fault> {
    store.walk(Shelf::CustomersByName, |_, customer| each(customer)).await
}

/// The first `limit` customers who have a possible duplicate or an unfinished change, the verified ones first.
pub async fn to_review(store: BusinessStore<'_>, limit: usize) -> Result<Vec<Customer>, Fault> {
    store.values(store.shelf(Shelf::CustomersToReview), limit).await
}

/// Stores a new record, or one that was loaded, with its names and search terms. An unchanged one only becomes a condition of
/// the commit.
pub async fn put(work: &mut UnitOfWork<'_>, event: ChangeKind, new: &Customer) -> Result<(), Fault> {
    work.put_customer(Some(event), new).await
}

/// As [`put`], for the customer of the booking that is stored next. A new record is logged in that booking's entry.
pub async fn put_for_a_booking(work: &mut UnitOfWork<'_>, new: &Customer) -> Result<(), Fault> {
    let is_known = work.customer(&new.id).is_some();
    work.put_customer(is_known.then_some(ChangeKind::CustomerSet), new).await
}
