//! Checks that the log is whole and that the diary is what the log says, a page at a time.
//!
//! Nothing here knows a kind of record. Each shelf's line in `shelf.rs` says how that shelf is checked.

mod chains;
mod checks;
mod diary;
mod finding;
mod progress;

pub use finding::{Finding, Stop};
pub use progress::{Checkpoint, Extent, Heads, Progress, Restart};

use slotkeeper_rules::base::time::Instant;

use self::checks::{Check, check_of};
use crate::shelf::{Contents, Shelf};
use crate::{Access, BusinessStore, Fault, Partition, Verb};

/// What a check reads: the log, and every shelf that the log accounts for.
pub const ACCESS: Access = {
    let mut access = Access::NONE.with(Verb::List, Partition::LogIndexes);
    let mut shelves = Shelf::ALL;
    while let [shelf, rest @ ..] = shelves {
        if !matches!(shelf.contents(), Contents::Scratch) {
            access = access.lists(&[*shelf]).gets(&[*shelf]);
        }
        shelves = rest;
    }
    access
};

/// How many times one page is checked before the check gives up on a diary that keeps changing.
const MAX_ATTEMPTS: usize = 6;

/// Checks one more page, and gives the progress after it.
///
/// Reads can see half of a transaction, or one item before a change and another after it. So a finding counts only
/// if it comes again, exactly, once no transaction is writing the items in question.
pub async fn next_page(store: BusinessStore<'_>, progress: &Progress, now: Instant) -> Result<Progress, Stop> {
    let mut suspected = None;
    for _ in 0..MAX_ATTEMPTS {
        let mut next = progress.clone();
        match check_page(store, &mut next, now).await {
            Err(Stop::Broken(finding)) if suspected.as_ref() != Some(&finding) => {
                store.check_settled(&finding.keys()).await?;
                suspected = Some(finding);
            }
            checked => return checked.map(|()| next),
        }
    }
    Err(Fault::transient("the diary kept changing under a check").into())
}

async fn check_page(store: BusinessStore<'_>, progress: &mut Progress, now: Instant) -> Result<(), Stop> {
    let Some(&shelf) = Shelf::ALL.get(progress.stage) else { return Ok(()) };
    match check_of(shelf) {
        Check::Chains => chains::check_page(store, progress, now).await,
        Check::AgainstLog(_) => diary::check_records(store, &diary::read_page(store, shelf, progress).await?).await,
        Check::AgainstSources(sources) => {
            diary::check_sources(store, &diary::read_page(store, shelf, progress).await?, sources).await
        }
        Check::Nothing => {
            progress.next_stage();
            Ok(())
        }
    }
}
