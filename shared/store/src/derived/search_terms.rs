//! The index that customers are found through. A term is a word of a name or the end of a number, and lists everyone who has it.

use futures::future::try_join_all;
use slotkeeper_rules::base::id::CustomerId;
use slotkeeper_rules::customer::record::Customer;
use slotkeeper_rules::customer::search::{Candidates, Search, SearchTerm};

use crate::db::item::ItemKey;
use crate::db::record::{Derived, Link};
use crate::{BusinessStore, Fault, Shelf};

pub(crate) fn key(term: &str) -> ItemKey {
    Shelf::SearchTerms.at(term)
}

impl Derived for SearchTerm {
    fn sources(self, own_key: &ItemKey, _: u64) -> Option<Vec<Link>> {
        let source = |id: &CustomerId| {
            let term = own_key.sk.clone();
            Link::to(Shelf::Customers.at(id), move |it: Customer| it.search_terms().contains(&term))
        };
        Some(self.customers.iter().map(source).collect())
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
