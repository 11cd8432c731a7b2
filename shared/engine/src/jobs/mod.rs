//! Work that is too large for one transaction, such as booking a series or erasing a customer.
//!
//! A job runs in rounds. Each round is an ordinary call, with its own transaction and log entry, in which the job does one
//! batch. If more remains, the reply has a [`Cursor`], and the same arguments with that cursor start the next round.
//! [`run_rounds`] does so for as long as a caller can be kept waiting, and after that the caller does.

pub mod cancellation;
pub mod class_session;
pub mod customer_change;
pub mod erasure;
pub mod flood;
pub mod marking_told;
pub mod series;
pub mod series_extension;
pub mod series_move;
pub mod sign_out;
pub mod upgrade;
mod upgrade_secrets;
pub mod verification;

use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use slotkeeper_rules::base::digest::Digest;
use slotkeeper_store::{BusinessStore, Fault, receipts};
use tokio::time::Instant;

use crate::call::receipt;
use crate::cursor::{self, Cursor};
use crate::{Call, CallContext, Engine, Failure, Handler, Reply, WriteMode};

/// How long one request works on a job before it hands the cursor back to the caller.
const WORK_SLICE: Duration = Duration::from_secs(10);
/// How many bookings a batch reads ahead. It is more than one transaction can change.
const BOOKINGS_PER_BATCH: usize = 25;

pub trait Job: Send {
    /// Where the next round goes on from. It travels in the cursor, so it must not grow as the job goes on.
    /// It is `()` if the diary itself shows what is left to do.
    type Position: Serialize + DeserializeOwned + Send;
    /// What the reply says besides the [`Tally`].
    type Outcome;

    /// Notes one transaction's worth of writes, and counts them in `tally`. `from` is `None` in the first round.
    ///
    /// Like [`crate::Operation::decide`], it runs again after a lost race.
    fn next_batch(
        self,
        context: &mut CallContext<'_>,
        from: Option<Self::Position>,
        tally: &mut Tally,
    ) -> impl Future<Output = Result<Batch<Self::Outcome, Self::Position>, Failure>> + Send;
}

pub struct Batch<Outcome, Position> {
    pub outcome: Outcome,
    /// `None` once the job is done.
    pub next: Option<Position>,
}

/// What a job has done in all its rounds so far. Each job counts only some of these.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Tally {
    pub cancelled: usize,
    pub moved: usize,
    pub erased: usize,
    /// The customers whose records were erased.
    #[serde(default)]
    pub records: usize,
    /// Staff's notes on customers. A number's own record, such as its bar, counts as one.
    pub notes: usize,
    pub messages: usize,
    pub waitlist_entries: usize,
}

/// What an action builds its reply from.
pub struct Round<Outcome> {
    pub outcome: Outcome,
    pub tally: Tally,
    /// The reply must give this in a field named `cursor`.
    pub cursor: Option<Cursor>,
}

/// The state in a job's cursor.
#[derive(Serialize, Deserialize)]
struct Progress<Position> {
    /// An idempotency key has one receipt for each cursor, so no two rounds may give the same cursor.
    rounds: u32,
    tally: Tally,
    position: Position,
}

/// Does the round of `job` that `cursor` stands for, or its first.
pub async fn round<J: Job>(
    context: &mut CallContext<'_>,
    job: J,
    cursor: Option<Cursor>,
) -> Result<Round<J::Outcome>, Failure> {
    let action = &context.call.tool;
    let (rounds, mut tally, from) = match cursor {
        Some(cursor) => {
            let Progress { rounds, tally, position } = cursor.read(action)?;
            (rounds.saturating_add(1), tally, Some(position))
        }
        None => (1, Tally::default(), None),
    };
    let Batch { outcome, next } = job.next_batch(context, from, &mut tally).await?;
    let cursor = next.map(|position| Cursor::new(action, &Progress { rounds, tally, position })).transpose()?;
    Ok(Round { outcome, tally, cursor })
}

/// Runs a call and, if it is a job that writes, its further rounds until the job is done or [`WORK_SLICE`] is used up.
///
/// A call that only reads is answered at once, because its caller wants to see each page.
pub async fn run_rounds(engine: &Engine, handler: &Handler, mut call: Call) -> Reply {
    let deadline = Instant::now() + WORK_SLICE;
    let first_id = call.id.clone();
    let mut rounds = 1;
    loop {
        let reply = engine.run(handler, &call).await;
        let may_go_on = handler.write_mode != WriteMode::NoChanges && Instant::now() < deadline;
        // The cursor is taken from the finished reply, since a round that is repeated is answered from its receipt.
        match reply.0.get("cursor") {
            Some(cursor) if may_go_on => call.arguments["cursor"] = cursor.clone(),
            _ => return reply,
        }
        // If the business file has been replaced, each further round would otherwise lose a race before it read the new one.
        if let Ok(Some(config)) = engine.store.of(&call.business).config().await {
            call.config = config;
        }
        rounds += 1;
        call.id = format!("{first_id}.{rounds}");
    }
}

/// Points to the reply of the previous round, for a job whose reply lists its results one by one.
///
/// Every change stores its reply in a receipt, in the same transaction. So the cursor holds the key of that receipt and not
/// the lists, and the next round reads them back and adds to them. Receipts are kept for a week.
#[derive(Serialize, Deserialize)]
pub struct PreviousReply(Digest);

impl PreviousReply {
    /// Points to the reply that this round is about to give. The round must change the diary, or its reply is not kept.
    fn of_this_round(context: &CallContext) -> Self {
        Self(receipt::call_key(context.call))
    }

    /// Reads the fields of `T` from the reply, if there was a previous round. The action must have flattened a `T` into it.
    async fn read<T: DeserializeOwned>(
        previous: Option<&Self>,
        store: BusinessStore<'_>,
    ) -> Result<Option<T>, Failure> {
        let Some(Self(key)) = previous else { return Ok(None) };
        let reply = receipts::get(store, key).await?.and_then(|receipt| receipt.reply);
        let reply = reply.ok_or_else(|| cursor::refusal("it is over a week old, or of another diary"))?;
        Ok(Some(serde_json::from_value(reply).map_err(Fault::from)?))
    }
}
