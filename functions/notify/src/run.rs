//! Running a business's notifications, and scheduling its next run.
//!
//! Before a run starts, a timer ([`Timer`]) is stored for it, and only the run's success removes that timer. So if the run
//! dies, the schedule starts another.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use chrono::TimeDelta;
use futures::future::join_all;
use slotkeeper_rules::audit::Chain;
use slotkeeper_rules::base::id::BusinessId;
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::events::due::Due;
use slotkeeper_rules::events::endpoint::Endpoint;
use slotkeeper_store::{Fault, Timer, log, timers};
use tokio::task::JoinSet;

use crate::notifier::Notifier;
use crate::sender::Run;
use crate::{delivery, outbox, texts};

/// From this attempt on, even a transient fault raises the alarm.
const ALARMING_ATTEMPT: u32 = 3;
/// How often a run is tried straight away after a transient fault, such as a collision with another run.
const QUICK_TRIES: u64 = 3;
/// Timers fall on whole minutes, so an invocation waits by itself, once, for what is due this soon.
const SHORT_WAIT: TimeDelta = TimeDelta::seconds(3);
/// How often `serve` looks whether the diary has changed.
const BETWEEN_LOOKS: Duration = Duration::from_millis(500);

/// The first multiple of `minutes` after `instant`.
fn next_multiple(instant: Instant, minutes: i64) -> Instant {
    Instant::UNIX_EPOCH + TimeDelta::minutes((instant.timestamp() / 60 / minutes + 1) * minutes)
}

impl Notifier {
    /// Does all that is due for `business`. Says when more will be due, even if the diary does not change.
    pub async fn run(&self, business: &BusinessId) -> Result<Due, Fault> {
        let store = self.engine.store.of(business);
        let now = self.engine.world.now();
        let mut endpoints = store.all_values::<Endpoint>().await?;
        let sends_texts = |it: &Endpoint| it.target.is_for_customers() && !it.removed;
        // A text that was printed counts as told, so nothing is printed that a new sender would take over.
        if let Some(printer) = &self.printer
            && !endpoints.iter().any(|it| sends_texts(it) || it.awaits_replacement(now))
        {
            endpoints.push(printer.endpoint(business));
        }
        if endpoints.is_empty() {
            return Ok(Due::NEVER);
        }
        let business = store.config().await?.ok_or_else(|| Fault::permanent("the business is gone"))?.business()?;
        let filled = outbox::fill(self, store, &business, &endpoints).await?;
        let run = Run { notifier: self, store, business: &business, head: filled.as_ref().map_or(0, |it| it.head) };

        let (for_customers, others): (Vec<_>, Vec<_>) = endpoints.iter().partition(|it| it.target.is_for_customers());
        let texts = async {
            match for_customers.iter().max_by_key(|it| (!it.removed, it.removed_at)) {
                Some(endpoint) => Box::pin(texts::send_all(run, endpoint)).await,
                None => Ok(Due::NEVER),
            }
        };
        let (texts, others) = futures::join!(texts, join_all(others.into_iter().map(|it| delivery::deliver(run, it))));
        let mut next = filled.and_then(|it| it.next_reminder).map_or(Due::NEVER, Due::at);
        for due in others.into_iter().chain([texts]) {
            next = next.or(due.or_else(|interrupted| interrupted.due(self))?);
        }
        Ok(next)
    }

    /// Runs `business` whenever its diary has changed or something is due, for ever. This is what the stream and the schedule do
    /// on AWS. Runs may overlap, so that a slow receiver holds up no one else.
    pub async fn watch(self, business: BusinessId) {
        let mut looks = tokio::time::interval(BETWEEN_LOOKS);
        looks.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
        let mut runs = JoinSet::new();
        let mut seen = None;
        let mut next = Due::NEVER;
        loop {
            looks.tick().await;
            while let Some(ended) = runs.try_join_next() {
                next = next.or(ended.unwrap_or(Due::NOW));
            }
            let head = log::head(self.engine.store.of(&business), &Chain::changes()).await.ok();
            if head == seen && !next.has_come(self.clocks()) {
                continue;
            }
            seen = head;
            next = Due::NEVER;
            let notifier = self.clone();
            let business = business.clone();
            runs.spawn(async move {
                let ran = notifier.run(&business).await;
                ran.inspect_err(|fault| tracing::warn!(%fault, "news was not sent")).unwrap_or(Due::NOW)
            });
        }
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
        let run = || Box::pin(self.run(&timer.business));
        let mut next = run().await?.instant();
        if let Some(wait) = next.map(|at| at - self.outside.now()).filter(|wait| *wait <= SHORT_WAIT) {
            tokio::time::sleep(wait.to_std().unwrap_or_default()).await;
            next = run().await?.instant();
        }
        if let Some(more) = next {
            let at = next_multiple(more.max(self.engine.world.now()), 1);
            timers::set(store, &Timer::new(timer.business.clone(), at, 0, by)).await?;
        }
        timers::clear(store, timer).await
    }
}
