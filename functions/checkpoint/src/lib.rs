//! Verifies each business's log from its last checkpoint, and keeps the next.

use std::collections::{BTreeSet, VecDeque};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use slotkeeper_engine::Engine;
use slotkeeper_rules::base::id::BusinessId;
use slotkeeper_rules::base::time;
use slotkeeper_store::verify::{Checkpoint, Extent, Progress, Restart, Stop};
use slotkeeper_store::{Access, Fault, Partition, Verb, verify};
use slotkeeper_vault::Vault;
use tokio::time::Instant;

/// The function writes only to the vault, and never to the tables.
pub const ACCESS: Access = verify::ACCESS.with(Verb::List, Partition::Businesses);

/// How much of the function's 15 minutes is spent verifying. If a log has more new entries than that allows, it is checkpointed
/// as far as it was verified, and the run fails.
const WORK_TIME: Duration = Duration::from_secs(12 * 60);

/// The function's event. The schedule sends an empty one.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Order {
    pub restart: Option<RestartOrder>,
}

/// Gives up a checkpoint that the log no longer matches, for example after a backup was restored.
#[derive(Debug, Serialize, Deserialize)]
pub struct RestartOrder {
    pub business: BusinessId,
    pub by: String,
    pub reason: String,
}

#[derive(Debug, Serialize)]
pub struct Summary {
    ok: bool,
    pub businesses: usize,
    /// How many log entries were verified on this run.
    pub entries: u64,
}

/// Fails, after trying every business, if any could not be verified to its end.
pub async fn run(engine: &Engine, vault: &Vault, order: Order) -> Result<Summary, String> {
    run_until(Instant::now() + WORK_TIME, engine, vault, order).await
}

/// As [`run`], but no page is begun after `deadline`.
pub async fn run_until(deadline: Instant, engine: &Engine, vault: &Vault, order: Order) -> Result<Summary, String> {
    let engine = &engine.limited_to("the checkpoint function", ACCESS);
    let businesses = match &order.restart {
        Some(restart) => BTreeSet::from([restart.business.clone()]),
        None => businesses(engine, vault).await.map_err(|fault| fault.to_string())?,
    };
    let mut failures = vec![];
    let mut fail = |business: &BusinessId, stop: Stop| {
        let why = match stop {
            Stop::Broken(finding) => finding.message,
            Stop::Fault(fault) => format!("It could not be checked: {fault}."),
        };
        tracing::error!(%business, why, "the log did not verify");
        failures.push(format!("{business}: {why}"));
    };

    // Businesses take turns, a page at a time, and every business's changes come before anyone's other calls. So one busy
    // business cannot use up the time in which another's changes would have been checked.
    let mut at_changes = VecDeque::new();
    let mut at_calls = VecDeque::new();
    for business in &businesses {
        match Check::start(engine, vault, business, order.restart.as_ref()).await {
            Ok(check) => at_changes.push_back(check),
            Err(fault) => fail(business, fault.into()),
        }
    }
    let mut entries = 0;
    while let Some(mut check) = at_changes.pop_front().or_else(|| at_calls.pop_front()) {
        match check.take_turn(engine, vault, deadline).await {
            Ok(()) if check.progress.is_done() => entries += check.progress.entries,
            Ok(()) if check.progress.has_checked_changes() => at_calls.push_back(check),
            Ok(()) => at_changes.push_back(check),
            Err(stop) => fail(check.business, stop),
        }
    }
    if failures.is_empty() {
        Ok(Summary { ok: true, businesses: businesses.len(), entries })
    } else {
        Err(failures.join("\n"))
    }
}

/// The businesses that have a checkpoint in the vault count too. Otherwise, deleting a whole business would go unnoticed.
async fn businesses(engine: &Engine, vault: &Vault) -> Result<BTreeSet<BusinessId>, Fault> {
    Ok(engine.store.businesses(usize::MAX).await?.into_iter().chain(vault.businesses().await?).collect())
}

/// The progress of one business's check.
struct Check<'a> {
    business: &'a BusinessId,
    started_at: time::Instant,
    /// The checkpoint that stays in force if nothing is new. `None` if there is none, or it is being given up.
    last: Option<Checkpoint>,
    progress: Progress,
}

impl<'a> Check<'a> {
    async fn start(
        engine: &Engine,
        vault: &Vault,
        business: &'a BusinessId,
        restart: Option<&RestartOrder>,
    ) -> Result<Self, Fault> {
        let last = vault.latest(business).await?;
        let now = engine.world.now();
        let Some(RestartOrder { by, reason, .. }) = restart else {
            let progress = Progress::start(Extent::SinceCheckpoint, last.clone(), now);
            return Ok(Self { business, started_at: now, last, progress });
        };
        let mut last = last.ok_or_else(|| Fault::permanent("it has no checkpoint to give up"))?;
        let gave_up = std::mem::take(&mut last.heads);
        last.restarts.push(Restart { at: now, by: by.clone(), reason: reason.clone(), gave_up });
        Ok(Self {
            business,
            started_at: now,
            last: None,
            progress: Progress::start(Extent::Everything, Some(last), now),
        })
    }

    /// Verifies one page of the log, and stores the next checkpoint once the check is done, or has run out of time.
    async fn take_turn(&mut self, engine: &Engine, vault: &Vault, deadline: Instant) -> Result<(), Stop> {
        if Instant::now() >= deadline {
            if self.progress.entries > 0 {
                self.store_checkpoint(vault).await?;
            }
            let left = if self.progress.has_checked_changes() { "its other calls" } else { "its changes" };
            return Err(Fault::permanent(format!(
                "time ran out before the end of {left}; the next run goes on from there"
            ))
            .into());
        }
        self.progress = verify::next_page(engine.store.of(self.business), &self.progress, engine.world.now()).await?;
        if self.progress.is_done() {
            self.store_checkpoint(vault).await?;
        }
        Ok(())
    }

    async fn store_checkpoint(&self, vault: &Vault) -> Result<(), Fault> {
        let next = self.progress.checkpoint(self.business, self.started_at);
        let is_the_same = |last: &Checkpoint| last.heads == next.heads && last.sealed_before == next.sealed_before;
        if self.last.as_ref().is_some_and(is_the_same) { Ok(()) } else { vault.keep(&next).await }
    }
}
