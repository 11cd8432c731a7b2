//! The customers whom each name leads to, on one number or with none. Adding a customer writes this item, so two calls that
//! race cannot both add her.

use slotkeeper_rules::base::id::CustomerId;
use slotkeeper_rules::customer::identity::CustomerIdentity;
use slotkeeper_rules::customer::matching::Namesakes;
use slotkeeper_rules::customer::record::Customer;

use crate::Shelf;
use crate::db::item::ItemKey;
use crate::db::record::{Derived, Link};

pub(crate) fn key(identity: &CustomerIdentity) -> ItemKey {
    Shelf::Namesakes.at(identity.key())
}

impl Derived for Namesakes {
    fn sources(self, own_key: &ItemKey, _: u64) -> Option<Vec<Link>> {
        let source = |id: &CustomerId| {
            let own_key = own_key.clone();
            Link::to(Shelf::Customers.at(id), move |it: Customer| it.identities().any(|it| key(&it) == own_key))
        };
        (!self.0.is_empty()).then(|| self.0.iter().map(source).collect())
    }
}
