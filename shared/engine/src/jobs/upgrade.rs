//! Bringing a diary that an earlier release stored up to the present format.

use super::{Batch, Job, Tally};
use crate::{CallContext, Failure};
use slotkeeper_store::upgrade;

pub struct UpgradeDiary;

impl Job for UpgradeDiary {
    /// The diary records how far the upgrade has come, so that any later run can finish it.
    type Position = ();
    /// How many bookings this run and all earlier ones have gone through.
    type Outcome = u64;

    async fn next_batch(
        self,
        context: &mut CallContext<'_>,
        _: Option<()>,
        _: &mut Tally,
    ) -> Result<Batch<u64, ()>, Failure> {
        let progress = upgrade::next_batch(&mut context.work, context.config).await?;
        Ok(Batch { outcome: progress.bookings, next: (!progress.is_done).then_some(()) })
    }
}
