//! Running a business's notifications, and scheduling its next run.
//!
//! Before a run starts, a timer ([`Timer`]) is stored for it, and only the run's success removes that timer. So if the run
//! dies, the schedule starts another.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use chrono::TimeDelta;
use futures::future::join_all;
use slotkeeper_rules::base::id::BusinessId;
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::events::endpoint::Endpoint;
use slotkeeper_store::{Fault, Timer, timers};

use crate::notifier::Notifier;
use crate::{delivery, outbox};

/// From this attempt on, even a transient fault raises the alarm.
const ALARMING_ATTEMPT: u32 = 3;
/// How often a run is tried straight away after a transient fault, such as a collision with another run.
const QUICK_TRIES: u64 = 3;

/// The first multiple of `minutes` after `instant`.
fn next_multiple(instant: Instant, minutes: i64) -> Instant {
    Instant::UNIX_EPOCH + TimeDelta::minutes((instant.timestamp() / 60 / minutes + 1) * minutes)
}

impl Notifier {
    /// Does all that is due for `business`. Says when more will be due, even if the diary does not change.
    pub async fn run(&self, business: &BusinessId) -> Result<Option<Instant>, Fault> {
        let store = self.engine.store.of(business);
        let mut endpoints: Vec<_> = store.all::<Endpoint>().await?.into_iter().map(|stored| stored.value).collect();
        if let Some(printer) = &self.printer
            && !endpoints.iter().any(|it| it.target.is_for_customers() && !it.removed)
        {
            endpoints.push(printer.endpoint(business));
        }
        if endpoints.is_empty() {
            return Ok(None);
        }
        let business = store.config().await?.ok_or_else(|| Fault::permanent("the business is gone"))?.business()?;
        let next_reminder = outbox::fill(self, store, &business, &endpoints).await;
        let retries = join_all(endpoints.iter().map(|it| delivery::deliver(self, store, &business, it))).await;
        let times = retries.into_iter().chain([next_reminder]).collect::<Result<Vec<_>, _>>()?;
        Ok(times.into_iter().flatten().min())
    }

    /// Sets a timer for each business whose diary has just changed, and gives those timers to run. `by` is this invocation's id.
    pub async fn runs_after_changes(&self, businesses: BTreeSet<BusinessId>, by: &str) -> Result<Vec<Timer>, Fault> {
        let store = &self.engine.store;
        let mut runs = vec![];
        for business in businesses {
            if !store.of(&business).all::<Endpoint>().await?.is_empty() {
                let timer =
                    Timer::new(business, next_multiple(self.engine.world.now() + TimeDelta::seconds(30), 1), 0, by);
                timers::set(store, &timer).await?;
                runs.push(timer);
            }
        }
        Ok(runs)
    }

    /// Gives one run for each business whose timers are due. Those timers are replaced by one, which is further off after
    /// each failure.
    pub async fn runs_due(&self, by: &str) -> Result<Vec<Timer>, Fault> {
        let store = &self.engine.store;
        let now = self.engine.world.now();
        let mut runs = vec![];
        let mut due = BTreeMap::<BusinessId, Vec<Timer>>::new();
        for timer in timers::due(store, now).await? {
            due.entry(timer.business.clone()).or_default().push(timer);
        }
        for (business, old) in due {
            let attempts = old.iter().map(|timer| timer.attempts).max().unwrap_or(0) + 1;
            // Timers fall on whole multiples, so that those of changes made meanwhile come to coincide.
            let timer = Timer::new(business, next_multiple(now, 1 << attempts.min(6)), attempts, by);
            timers::set(store, &timer).await?;
            for replaced in old {
                timers::clear(store, &replaced).await?;
            }
            runs.push(timer);
        }
        Ok(runs)
    }

    /// Does one of those runs. If it fails, that is logged, and its timer stays.
    pub async fn run_timer(&self, timer: &Timer, by: &str) {
        for tries in 1..=QUICK_TRIES {
            let Err(fault) = self.run_and_reschedule(timer, by).await else { return };
            if !fault.transient || timer.attempts >= ALARMING_ATTEMPT {
                return tracing::error!(%fault, business = %timer.business, "news was not sent");
            }
            tracing::warn!(%fault, business = %timer.business, "news will be tried again");
            tokio::time::sleep(Duration::from_millis(50 * tries)).await;
        }
    }

    async fn run_and_reschedule(&self, timer: &Timer, by: &str) -> Result<(), Fault> {
        let store = &self.engine.store;
        if let Some(more) = self.run(&timer.business).await? {
            let at = next_multiple(more.max(self.engine.world.now()), 1);
            timers::set(store, &Timer::new(timer.business.clone(), at, 0, by)).await?;
        }
        timers::clear(store, timer).await
    }
}
