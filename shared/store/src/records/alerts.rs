//! The daily allowances that were reached. Each is recorded once a day, so that staff are told once.

use chrono::NaiveDate;
use slotkeeper_rules::access::quota::AllowanceReached;
use slotkeeper_rules::audit::ChangeKind;

use crate::{BusinessStore, Fault, Shelf, UnitOfWork, Writes};

pub async fn on(store: BusinessStore<'_>, date: NaiveDate) -> Result<Vec<AllowanceReached>, Fault> {
    store.values(store.shelf(Shelf::Alerts).under(date), usize::MAX).await
}

/// Records that an allowance was reached, unless that has been recorded today. The call is about to be refused, so this replaces
/// its other writes, and is committed despite the refusal.
pub async fn record_once(work: &mut UnitOfWork<'_>, today: NaiveDate, reached: &AllowanceReached) -> Result<(), Fault> {
    let key = Shelf::Alerts.at(format!("{today}#{}", reached.through));
    if work.store.value_at::<AllowanceReached>(key.clone()).await?.is_none() {
        work.writes = Writes { outlast_a_refusal: true, ..Writes::default() };
        work.put_at(ChangeKind::AllowanceReached, key, None, reached)?;
    }
    Ok(())
}
