//! Verifies each business's log from its last checkpoint, and keeps the next.

use std::collections::BTreeSet;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use slotkeeper_engine::Engine;
use slotkeeper_rules::base::id::BusinessId;
use slotkeeper_store::Fault;
use slotkeeper_store::verify::{Checkpoint, Extent, Progress, Restart, Stop};
use slotkeeper_vault::Vault;
use tokio::time::Instant;

/// Of the function's 15 minutes. A log with more that is new is checkpointed as far as it was verified.
const WORK_TIME: Duration = Duration::from_secs(12 * 60);

/// The schedule sends an empty one.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Order {
    pub restart: Option<RestartOrder>,
}

/// Gives up a checkpoint that the log can no longer meet, as after restoring a backup.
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
    /// How many were verified on this run.
    pub entries: u64,
}

/// Fails, after trying every business, if any could not be verified.
pub async fn run(engine: &Engine, vault: &Vault, order: Order) -> Result<Summary, String> {
    let deadline = Instant::now() + WORK_TIME;
    let businesses = match &order.restart {
        Some(restart) => BTreeSet::from([restart.business.clone()]),
        None => businesses(engine, vault).await.map_err(|fault| fault.to_string())?,
    };
    let (mut entries, mut failures) = (0, vec![]);
    for business in &businesses {
        let why = match advance(engine, vault, business, order.restart.as_ref(), deadline).await {
            Ok(verified) => {
                entries += verified;
                continue;
            }
            Err(Stop::Broken(finding)) => finding.message,
            Err(Stop::Fault(fault)) => format!("It could not be checked: {fault}."),
        };
        tracing::error!(%business, why, "the log did not verify");
        failures.push(format!("{business}: {why}"));
    }
    if failures.is_empty() {
        Ok(Summary { ok: true, businesses: businesses.len(), entries })
    } else {
        Err(failures.join("\n"))
    }
}

/// Those in the vault count too, or wiping a business whole would go unnoticed.
async fn businesses(engine: &Engine, vault: &Vault) -> Result<BTreeSet<BusinessId>, Fault> {
    Ok(engine.store.businesses(usize::MAX).await?.into_iter().chain(vault.businesses().await?).collect())
}

async fn advance(
    engine: &Engine,
    vault: &Vault,
    business: &BusinessId,
    restart: Option<&RestartOrder>,
    deadline: Instant,
) -> Result<u64, Stop> {
    let (last, now) = (vault.latest(business).await?, engine.world.now());
    let mut progress = match (restart, last.clone()) {
        (None, last) => Progress::start(Extent::SinceCheckpoint, last),
        (Some(_), None) => return Err(Fault::lasting("it has no checkpoint to give up").into()),
        (Some(RestartOrder { by, reason, .. }), Some(mut last)) => {
            let gave_up = std::mem::take(&mut last.heads);
            last.restarts.push(Restart { at: now, by: by.clone(), reason: reason.clone(), gave_up });
            Progress::start(Extent::Everything, Some(last))
        }
    };
    loop {
        progress = engine.store.of(business).verify_page(&progress, engine.world.now()).await?;
        if progress.is_done() || Instant::now() > deadline {
            break;
        }
    }
    let next: Checkpoint = progress.checkpoint(business, now);
    if restart.is_some() || last.is_none_or(|last| last.heads != next.heads) {
        vault.keep(&next).await?;
    }
    Ok(progress.entries)
}
