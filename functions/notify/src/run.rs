//! Which businesses to run, and when again. Each run has a promise standing behind it, which only its success removes.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use chrono::TimeDelta;
use slotkeeper_rules::base::id::BusinessId;
use slotkeeper_rules::base::time::Instant;
use slotkeeper_store::{Due, Fault};

use crate::Notifier;

/// From this attempt on, even a fault that would pass is worth an alarm.
const ALARMING_ATTEMPT: u32 = 3;
/// Of a run that meets another, at once.
const QUICK_TRIES: u64 = 3;

/// The first multiple of `minutes` after `instant`.
fn next(instant: Instant, minutes: i64) -> Instant {
    Instant::UNIX_EPOCH + TimeDelta::minutes((instant.timestamp() / 60 / minutes + 1) * minutes)
}

impl Notifier {
    /// The runs for businesses whose diaries have just changed. `by` is this invocation's id.
    pub async fn runs_after_changes(&self, businesses: BTreeSet<BusinessId>, by: &str) -> Result<Vec<Due>, Fault> {
        let (store, mut runs) = (&self.engine.store, vec![]);
        for business in businesses {
            if !store.of(&business).endpoints().await?.is_empty() {
                let due = Due::new(business, next(self.engine.world.now() + TimeDelta::seconds(30), 1), 0, by);
                store.promise(&due).await?;
                runs.push(due);
            }
        }
        Ok(runs)
    }

    /// One run for each business that is due. Its promises become one, which is further off after each failure.
    pub async fn runs_due(&self, by: &str) -> Result<Vec<Due>, Fault> {
        let (store, now, mut runs) = (&self.engine.store, self.engine.world.now(), vec![]);
        let mut promises = BTreeMap::<BusinessId, Vec<Due>>::new();
        store.due(now).await?.into_iter().for_each(|due| promises.entry(due.business.clone()).or_default().push(due));
        for (business, old) in promises {
            let attempts = old.iter().map(|due| due.attempts).max().unwrap_or(0) + 1;
            // Whole multiples, so that the promises of changes made meanwhile come to fall together.
            let due = Due::new(business, next(now, 1 << attempts.min(6)), attempts, by);
            store.promise(&due).await?;
            for due in old {
                store.keep_promise(&due).await?;
            }
            runs.push(due);
        }
        Ok(runs)
    }

    /// Does one of those runs. If it fails, that is logged, and its promise stands.
    pub async fn keep(&self, due: &Due, by: &str) {
        for tries in 1..=QUICK_TRIES {
            let Err(fault) = self.run_and_promise(due, by).await else { return };
            if !fault.transient || due.attempts >= ALARMING_ATTEMPT {
                return tracing::error!(%fault, business = %due.business, "news was not sent");
            }
            tracing::warn!(%fault, business = %due.business, "news will be tried again");
            tokio::time::sleep(Duration::from_millis(50 * tries)).await;
        }
    }

    async fn run_and_promise(&self, due: &Due, by: &str) -> Result<(), Fault> {
        let store = &self.engine.store;
        if let Some(more) = self.run(&due.business).await? {
            store.promise(&Due::new(due.business.clone(), next(more.max(self.engine.world.now()), 1), 0, by)).await?;
        }
        store.keep_promise(due).await
    }
}
