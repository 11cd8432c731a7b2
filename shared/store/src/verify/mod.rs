//! Checks that the log is whole and that the diary is what the log says, a page at a time.

mod chains;
mod links;
mod diary;

use std::collections::BTreeMap;

use chrono::{NaiveDate, TimeDelta};
use serde::{Deserialize, Serialize};
use slotkeeper_rules::audit::{Chain, Head};
use slotkeeper_rules::base::id::BusinessId;
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::calendars::calendar::month_of;

use crate::db::item::ItemKey;
use crate::shelf::{Contents, Shelf};
use crate::{BusinessStore, Fault};

const PAGE: usize = 256;
const MAX_LOOKS: usize = 6;

pub type Heads = BTreeMap<Chain, Head>;

/// The end of every chain at one time. Kept out of the tables' reach, it shows a cut tail or a recomputed chain.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Checkpoint {
    pub business: BusinessId,
    pub at: Instant,
    pub heads: Heads,
    /// The first day of a month. The chains of calls from earlier months are finished and were verified to their ends, so the
    /// hourly check passes over them. Their heads stay above, for a full check.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sealed_before: Option<NaiveDate>,
    /// Every later checkpoint carries these on, so that a fresh start is always on the record.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub restarts: Vec<Restart>,
}

/// Someone gave up a checkpoint that the log could no longer meet.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Restart {
    pub at: Instant,
    pub by: String,
    pub reason: String,
    pub gave_up: Heads,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Extent {
    /// Every entry and every record.
    Everything,
    /// The entries after the checkpoint, and the records that they changed.
    SinceCheckpoint,
}

/// How far a check has come. Its size depends on the number of chains, not of entries.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Progress {
    extent: Extent,
    /// The heads that the chains must pass through.
    anchors: Heads,
    sealed_before: Option<NaiveDate>,
    restarts: Vec<Restart>,
    /// When the checkpoint that it goes by was made.
    pub against: Option<Instant>,
    stage: usize,
    /// The `changes` chain is checked first, and the chains of calls after it.
    has_checked_changes: bool,
    after: Option<String>,
    /// Whether the last page of the log ended on an entry that the checkpoint does not vouch for.
    is_in_new_entries: bool,
    /// The last good entry of each chain.
    heads: Heads,
    /// For the hosted desk, whose role cannot read them.
    #[serde(skip)]
    pub skips_secrets: bool,
    pub entries: u64,
    pub items: u64,
}

/// The first month whose chains of calls may still grow at `now`. A day is far longer than any call takes.
fn first_open_month(now: Instant) -> NaiveDate {
    month_of((now - TimeDelta::days(1)).date_naive())
}

impl Progress {
    pub fn start(extent: Extent, checkpoint: Option<Checkpoint>, now: Instant) -> Self {
        let (anchors, sealed_before, restarts, against) =
            checkpoint.map(|it| (it.heads, it.sealed_before, it.restarts, Some(it.at))).unwrap_or_default();
        Self {
            extent,
            anchors,
            // A checkpoint that was made under a clock set ahead must not seal the present.
            sealed_before: sealed_before.filter(|_| extent == Extent::SinceCheckpoint).min(Some(first_open_month(now))),
            restarts,
            against,
            stage: 0,
            has_checked_changes: false,
            after: None,
            is_in_new_entries: false,
            heads: Heads::new(),
            skips_secrets: false,
            entries: 0,
            items: 0,
        }
    }

    pub fn is_done(&self) -> bool {
        self.stage >= if self.extent == Extent::Everything { Shelf::ALL.len() } else { 1 }
    }

    pub fn has_checked_changes(&self) -> bool {
        self.has_checked_changes
    }

    /// All that has been verified so far, by this check or before it.
    pub fn checkpoint(&self, business: &BusinessId, at: Instant) -> Checkpoint {
        let mut heads = self.anchors.clone();
        let is_further = |(chain, head): &(&Chain, &Head)| self.anchors.get(*chain).is_none_or(|it| it.seq < head.seq);
        heads.extend(self.heads.iter().filter(is_further).map(|(chain, head)| (chain.clone(), head.clone())));
        let sealed_before = if self.is_done() { Some(first_open_month(at)) } else { self.sealed_before };
        Checkpoint { business: business.clone(), at, heads, sealed_before, restarts: self.restarts.clone() }
    }

    fn skips(&self, shelf: Shelf) -> bool {
        self.skips_secrets && shelf.rests_on_secrets()
    }

    fn next_stage(&mut self) {
        let is_unchecked = |shelf: &&Shelf| shelf.contents() == Contents::Scratch || self.skips(**shelf);
        let passed_over = Shelf::ALL.iter().skip(self.stage + 1).take_while(is_unchecked).count();
        (self.stage, self.after) = (self.stage + 1 + passed_over, None);
    }
}

/// Something that is not as the log says.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub message: String,
    /// The items that disagree, with the sequence numbers that they had.
    seen: Vec<(ItemKey, Option<u64>)>,
}

#[derive(Debug)]
pub enum Stop {
    Broken(Finding),
    Fault(Fault),
}

impl<E: Into<Fault>> From<E> for Stop {
    fn from(error: E) -> Self {
        Self::Fault(error.into())
    }
}

fn broken<T>(message: String, seen: impl Into<Vec<(ItemKey, Option<u64>)>>) -> Result<T, Stop> {
    Err(Stop::Broken(Finding { message, seen: seen.into() }))
}

impl BusinessStore<'_> {
    /// Checks one more page.
    ///
    /// Reads can see half of a transaction, or one item before a change and another after it. So a finding counts only
    /// if it comes again, exactly, once no transaction is writing the items in question.
    pub async fn verify_page(&self, progress: &Progress, now: Instant) -> Result<Progress, Stop> {
        let mut suspected = None;
        for _ in 0..MAX_LOOKS {
            let mut next = progress.clone();
            let Some(&shelf) = Shelf::ALL.get(progress.stage) else { return Ok(next) };
            let checked = match shelf.contents() {
                Contents::Log => self.check_log_page(&mut next, now).await,
                Contents::Records => self.check_records(&self.shelf_page(shelf, &mut next).await?).await,
                Contents::Copies | Contents::Derived => {
                    self.check_derived(&self.shelf_page(shelf, &mut next).await?).await
                }
                Contents::Scratch => {
                    next.next_stage();
                    Ok(())
                }
            };
            match checked {
                Err(Stop::Broken(finding)) if suspected.as_ref() != Some(&finding) => {
                    self.check_settled(finding.seen.iter().map(|(key, _)| key)).await?;
                    suspected = Some(finding);
                }
                checked => return checked.map(|()| next),
            }
        }
        Err(Fault::transient("the diary kept changing under a check").into())
    }
}
