//! The money that was taken or given back for packs, by time.

use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::time::Interval;
use slotkeeper_rules::customer::packs::PackSale;

use crate::db::item::{sortable, sortable_bound};
use crate::{BusinessStore, Fault, Shelf, UnitOfWork};

/// `paid` is what the pack has then cost her, which tells apart two refunds in one second.
pub fn add(work: &mut UnitOfWork<'_>, sale: &PackSale, paid: u64) -> Result<(), Fault> {
    let kind = if sale.is_a_refund { ChangeKind::PackRefunded } else { ChangeKind::PackSold };
    work.put_at(kind, Shelf::PackSales.at(format!("{}#{}#{paid}", sortable(sale.at), sale.pack)), None, sale)
}

pub async fn during(store: BusinessStore<'_>, span: Interval) -> Result<Vec<PackSale>, Fault> {
    let range = store.shelf(Shelf::PackSales).between(sortable_bound(span.start), sortable_bound(span.end));
    store.values(range, usize::MAX).await
}
