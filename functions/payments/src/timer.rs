//! The run that the schedule starts every minute.

use std::collections::BTreeSet;
use std::time::Duration;

use futures::{StreamExt, stream};
use slotkeeper_engine::money::invoices::InvoiceState;
use slotkeeper_rules::base::id::BusinessId;
use slotkeeper_store::{Fault, bookings, checkouts};
use tokio::time::Instant;

use crate::function::Payments;
use crate::till::{Stopped, Till};

/// How many businesses are seen to at once.
const AT_ONCE: usize = 16;
/// No work on an invoice or a refund starts later than this. One can take 30 seconds, and the function has 90.
const LAST_START: Duration = Duration::from_secs(45);

impl Payments {
    /// Takes in what has been paid, ends the holds that have run out, and makes refunds, for every business.
    pub async fn run(&self) -> Result<(), Fault> {
        let last_start = Instant::now() + LAST_START;
        let each = async |business: BusinessId| {
            if let Err(fault) = Box::pin(self.run_business(&business, last_start)).await {
                Stopped::Fault(fault).log(&business);
            }
        };
        stream::iter(self.engine.store.businesses(usize::MAX).await?).for_each_concurrent(AT_ONCE, each).await;
        Ok(())
    }

    async fn run_business(&self, business: &BusinessId, last_start: Instant) -> Result<(), Fault> {
        let store = self.engine.store.of(business);
        let now = self.engine.world.now();
        let (due, open) = futures::try_join!(bookings::with_money_due(store, now), checkouts::open(store))?;
        // An invoice needs nothing while it has a deposit due, time left, and no session.
        let invoices =
            || due.iter().filter_map(|booking| Some((booking.bill.open_invoice()?, booking.bill.deposit_due())));
        let in_time: BTreeSet<_> =
            invoices().filter(|(it, due)| *due > 0 && it.due_at > now).map(|(it, _)| &it.id).collect();
        let mut ids: BTreeSet<_> = invoices().map(|(it, _)| &it.id).filter(|id| !in_time.contains(id)).collect();
        ids.extend(open.iter().map(|checkout| &checkout.invoice));
        let refunded: Vec<_> = due.iter().filter(|booking| booking.bill.refunds_to_follow().next().is_some()).collect();
        if ids.is_empty() && refunded.is_empty() {
            return Ok(());
        }
        let Some(till) = Till::of(self, business).await? else { return Ok(()) };
        // One that fails must not hold up the rest.
        for id in ids.into_iter().take_while(|_| Instant::now() < last_start) {
            if let Err(stopped) = till.attend(InvoiceState::read(store, id).await?).await {
                stopped.log(business);
            }
        }
        for booking in refunded.into_iter().take_while(|_| Instant::now() < last_start) {
            if let Err(stopped) = till.follow_refunds(booking).await {
                stopped.log(business);
            }
        }
        Ok(())
    }
}
