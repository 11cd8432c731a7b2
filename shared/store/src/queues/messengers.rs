//! Whether anything is connected that could send a customer a message.
//!
//! No tool may read an endpoint's record, which holds its secret until the diary is upgraded. So each endpoint that can reach
//! customers also has an empty item here.

use slotkeeper_rules::events::endpoint::Endpoint;

use crate::db::write::Write;
use crate::{BusinessStore, Fault, Shelf, UnitOfWork};

pub async fn any(store: BusinessStore<'_>) -> Result<bool, Fault> {
    Ok(!store.query(store.shelf(Shelf::Messengers), 1).await?.is_empty())
}

/// Keeps the list in step with `endpoint`. The same transaction must write its record, or be conditional on it.
pub fn note(work: &mut UnitOfWork<'_>, endpoint: &Endpoint) -> Result<(), Fault> {
    if endpoint.target.can_reach_customers() {
        let write = if endpoint.removed { Write::delete() } else { Write::put(&true, None)? };
        work.writes.items.insert(Shelf::Messengers.at(&endpoint.id), write);
    }
    Ok(())
}
