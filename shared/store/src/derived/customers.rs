//! Reading customers: by key, by the start of their terms, or all of them.

use std::collections::BTreeMap;

use futures::future::try_join_all;
use slotkeeper_rules::customer::identity::CustomerKey;
use slotkeeper_rules::customer::record::Customer;
use slotkeeper_rules::customer::search::{Candidates, Search};

use crate::db::item::ItemKey;
use crate::{BusinessStore, Fault, Shelf};

const PAGE: usize = 1500;

impl BusinessStore<'_> {
    /// Those of `keys` that exist.
    pub async fn customers(
        &self,
        keys: impl Iterator<Item = &CustomerKey>,
    ) -> Result<BTreeMap<CustomerKey, Customer>, Fault> {
        let found = self.get_many(keys.map(ItemKey::customer).collect()).await?;
        found.values().map(|item| item.value().map(|customer: Customer| (customer.person.key(), customer))).collect()
    }

    /// `None` if the terms cannot narrow the search.
    pub async fn candidates(&self, search: &Search) -> Result<Option<Candidates>, Fault> {
        let read = |prefix: String| async move {
            let range = self.shelf(Shelf::Terms).between(&prefix, format!("{prefix}{}", char::MAX));
            let items = self.query(range, usize::MAX).await?;
            let terms = items.iter().map(|item| Ok((item.sk.clone(), item.value()?)));
            Ok::<_, Fault>((prefix, terms.collect::<Result<_, Fault>>()?))
        };
        Ok(Candidates::of(&try_join_all(search.prefixes().into_iter().map(read)).await?))
    }

    /// Calls `visit` for every customer, holding one page at a time.
    pub async fn walk_customers(&self, mut visit: impl FnMut(Customer)) -> Result<(), Fault> {
        let mut after = None;
        loop {
            let mut items = self.query(self.shelf(Shelf::Customers).after(after.as_deref()), PAGE).await?;
            items.iter().try_for_each(|item| item.value().map(&mut visit))?;
            if items.len() < PAGE {
                return Ok(());
            }
            after = items.pop().map(|last| last.sk);
        }
    }
}
