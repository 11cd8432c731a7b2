//! How far the paying of each invoice has got.

use slotkeeper_rules::base::id::InvoiceId;
use slotkeeper_rules::booking::checkout::Checkout;

use crate::db::item::ItemKey;
use crate::db::record::{Record, Standalone};
use crate::{BusinessStore, Fault, Shelf};

impl Record for Checkout {
    const SHELF: Shelf = Shelf::Checkouts;
    type Id = InvoiceId;

    fn id(&self) -> InvoiceId {
        self.invoice.clone()
    }

    fn copies(&self) -> Vec<ItemKey> {
        Vec::from_iter(self.is_open().then(|| Shelf::OpenCheckouts.at(&self.invoice)))
    }
}

impl Standalone for Checkout {}

/// The checkouts whose session can still be paid, even if their bookings are gone.
pub async fn open(store: BusinessStore<'_>) -> Result<Vec<Checkout>, Fault> {
    store.values(store.shelf(Shelf::OpenCheckouts), usize::MAX).await
}
