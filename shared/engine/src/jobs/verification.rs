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
/// A batch is about 10,000 entries, so that a long check shows progress.
const PAGES_PER_BATCH: usize = 40;

pub struct VerifyLog {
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
        if let Some(other) = self.checkpoint.as_ref().filter(|checkpoint| checkpoint.business != *business) {
            return Err(BadInput::OtherBusinessCheckpoint { business: other.business.to_string() }.into());
        }
        let mut progress = from.unwrap_or_else(|| Progress::start(Extent::Everything, self.checkpoint, context.now));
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
