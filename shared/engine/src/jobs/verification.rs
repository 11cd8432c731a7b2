//! Verifying the audit log, and the diary against it. This job only reads, so its caller sees every round.

use slotkeeper_rules::access::caller::Entrance;
use slotkeeper_rules::base::refusal::{BadInput, Refusal};
use slotkeeper_rules::base::time::Instant;
use slotkeeper_store::verify;
use slotkeeper_store::verify::{Checkpoint, Extent, Progress, Stop};

use super::{Batch, Job, Tally, WORK_SLICE};
use crate::{CallContext, Failure};

/// This is the one cursor that grows with the diary. It holds the head of each of the log's chains, as a checkpoint does,
/// and every month adds chains.
pub const MAX_CURSOR_CHARACTERS: usize = 5_000_000;
/// A batch is about 12,000 entries, so that a long check shows progress. A small diary, with a page on each shelf, takes one batch.
const PAGES_PER_BATCH: usize = 48;

pub struct VerifyLog {
    /// `None` stands for the latest checkpoint that is kept, if there is one.
    pub checkpoint: Option<Checkpoint>,
}

pub struct Checked {
    pub entries: u64,
    pub items: u64,
    /// When the checkpoint that the log was compared with was made.
    pub against: Option<Instant>,
    /// A new checkpoint, once everything has been checked.
    pub checkpoint: Option<Checkpoint>,
}

impl VerifyLog {
    async fn start(self, context: &CallContext<'_>) -> Result<Progress, Failure> {
        let business = &context.call.business;
        context.call.host.repair_log_indexes()?;
        let checkpoint = match self.checkpoint {
            Some(checkpoint) => Some(checkpoint),
            None => context.call.host.latest_checkpoint(business).await?,
        };
        if let Some(other) = checkpoint.as_ref().filter(|checkpoint| checkpoint.business != *business) {
            return Err(BadInput::OtherBusinessCheckpoint { business: other.business.to_string() }.into());
        }
        Ok(Progress::start(Extent::Everything, checkpoint, context.now))
    }
}

impl Job for VerifyLog {
    type Position = Progress;
    type Outcome = Checked;

    async fn next_batch(
        self,
        context: &mut CallContext<'_>,
        from: Option<Progress>,
        _: &mut Tally,
    ) -> Result<Batch<Checked, Progress>, Failure> {
        let business = &context.business.id;
        let mut progress = match from {
            Some(progress) => progress,
            None => self.start(context).await?,
        };
        progress.skips_secrets = context.call.caller.entrance == Entrance::Desk;
        let deadline = tokio::time::Instant::now() + WORK_SLICE;
        for _ in 0..PAGES_PER_BATCH {
            progress = verify::next_page(context.store, &progress, context.now).await.map_err(|stop| match stop {
                Stop::Broken(finding) => Refusal::AuditBroken { finding: finding.message }.into(),
                Stop::Fault(fault) => Failure::Fault(fault),
            })?;
            if progress.is_done() || tokio::time::Instant::now() > deadline {
                break;
            }
        }
        let Progress { entries, items, against, .. } = progress;
        let checkpoint = progress.is_done().then(|| progress.checkpoint(business, context.now));
        let next = checkpoint.is_none().then_some(progress);
        Ok(Batch { outcome: Checked { entries, items, against, checkpoint }, next })
    }
}
