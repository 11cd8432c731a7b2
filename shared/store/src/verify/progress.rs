//! Checkpoints, and how far a check has come.

use std::collections::BTreeMap;

use chrono::{NaiveDate, TimeDelta};
use serde::{Deserialize, Serialize};
use slotkeeper_rules::audit::{Chain, Head};
use slotkeeper_rules::base::id::BusinessId;
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::calendars::calendar::month_of;

use crate::shelf::{Contents, Shelf};

pub(super) const PAGE_SIZE: usize = 256;

pub type Heads = BTreeMap<Chain, Head>;

/// The end of every chain at one time. It is kept outside the tables, so it shows up a chain that was cut short or recomputed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Checkpoint {
    pub business: BusinessId,
    pub at: Instant,
    pub heads: Heads,
    /// The first day of a month. The chains of calls from earlier months are finished and were verified to their ends, so the
    /// hourly check passes over them. Their heads stay in `heads`, for a full check.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sealed_before: Option<NaiveDate>,
    /// Every later checkpoint carries these on, so that a fresh start is always on the record.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub restarts: Vec<Restart>,
}

/// A record that someone gave up a checkpoint which the log could no longer meet, as after restoring a backup.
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
    pub(super) extent: Extent,
    /// The checkpoint's heads, which the chains must pass through.
    pub(super) anchors: Heads,
    pub(super) sealed_before: Option<NaiveDate>,
    restarts: Vec<Restart>,
    /// When the checkpoint that this check goes by was made.
    pub against: Option<Instant>,
    /// The index in [`Shelf::ALL`] of the shelf that is being checked.
    pub(super) stage: usize,
    /// The `changes` chain is checked first, and the chains of calls after it.
    pub(super) has_checked_changes: bool,
    /// The last sort key that was checked on that shelf.
    pub(super) after: Option<String>,
    /// Whether the last page of the log ended on an entry that the checkpoint does not vouch for.
    pub(super) is_in_new_entries: bool,
    /// The last good entry of each chain.
    pub(super) heads: Heads,
    /// Leaves out the shelves that hold outside services' secrets, which the hosted desk's role cannot read.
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
        let sealed_before = checkpoint.as_ref().and_then(|it| it.sealed_before);
        Self {
            extent,
            // A checkpoint that was made under a clock set ahead must not seal the present.
            sealed_before: sealed_before.filter(|_| extent == Extent::SinceCheckpoint).min(Some(first_open_month(now))),
            against: checkpoint.as_ref().map(|it| it.at),
            restarts: checkpoint.as_ref().map(|it| it.restarts.clone()).unwrap_or_default(),
            anchors: checkpoint.map(|it| it.heads).unwrap_or_default(),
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

    /// The checkpoint of all that has been verified so far, by this check or before it.
    pub fn checkpoint(&self, business: &BusinessId, at: Instant) -> Checkpoint {
        let mut heads = self.anchors.clone();
        let is_further = |(chain, head): &(&Chain, &Head)| self.anchors.get(*chain).is_none_or(|it| it.seq < head.seq);
        heads.extend(self.heads.iter().filter(is_further).map(|(chain, head)| (chain.clone(), head.clone())));
        let sealed_before = if self.is_done() { Some(first_open_month(at)) } else { self.sealed_before };
        Checkpoint { business: business.clone(), at, heads, sealed_before, restarts: self.restarts.clone() }
    }

    pub(super) fn skips(&self, shelf: Shelf) -> bool {
        self.skips_secrets && shelf.rests_on_secrets()
    }

    pub(super) fn next_stage(&mut self) {
        let is_unchecked = |shelf: &&Shelf| shelf.contents() == Contents::Scratch || self.skips(**shelf);
        let passed_over = Shelf::ALL.iter().skip(self.stage + 1).take_while(is_unchecked).count();
        self.stage += 1 + passed_over;
        self.after = None;
    }

    /// The checkpoint's head of `chain`, if entry `seq` is before it and need not be checked again.
    pub(super) fn anchor_to_skip_to(&self, chain: &Chain, seq: u64) -> Option<Head> {
        self.anchors.get(chain).filter(|anchor| self.extent == Extent::SinceCheckpoint && seq < anchor.seq).cloned()
    }

    pub(super) fn last_good(&self, chain: &Chain) -> Head {
        let skipped = || self.anchor_to_skip_to(chain, 0).map(|anchor| Head { seq: anchor.seq - 1, ..Head::default() });
        self.heads.get(chain).cloned().or_else(skipped).unwrap_or_default()
    }
}
