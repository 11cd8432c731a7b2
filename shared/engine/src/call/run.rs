//! The one way through: parse, load, decide, commit together with the log entry, and after a lost race go round again.

use std::time::Duration;

use rand::RngExt;
use rand::rngs::StdRng;
use serde_json::Value;
use slotkeeper_rules::access::caller::Entrance;
use slotkeeper_rules::audit::{CallSummary, Chain, Head, Outcome};
use slotkeeper_rules::base::digest::Digest;
use slotkeeper_rules::base::refusal::{BadInput, Refusal};
use slotkeeper_rules::config;
use slotkeeper_store::{BusinessStore, Commit, Fault, Receipt, Rejection, Store, Stored, StoredConfig, Writes};
use tokio::time::{Instant, sleep};
use tracing::Instrument;

use super::problem::Problem;
use super::replay::replayed;
use crate::names::loggable_name;
use crate::personal::{blanked, shown};
use crate::{Call, CallContext, Failure, Handler, Reply, World, WriteMode};

/// How long contention is waited out. The HTTP API gives up after 30 seconds.
const PATIENCE: Duration = Duration::from_secs(20);
/// A call that took long to decide, as fetching a calendar can, still has this long from the first race that it loses.
const MIN_PATIENCE: Duration = Duration::from_secs(5);
/// Each of these comes after the SDK's own three attempts.
const MAX_FAULTS: u32 = 4;
/// For this long, a survey of the diary that another change overtakes starts again, so that its reply lists all that it
/// conflicts with. After that it takes such changes in, as it might never finish on a large and busy diary.
const EXACT_FOR: Duration = Duration::from_secs(1);

/// Answers calls. No reply leaves it before its log entry is stored, unless the reply is `unavailable`.
#[derive(Clone)]
pub struct Engine {
    pub store: Store,
    pub world: World,
}

#[derive(Clone, Copy)]
enum Task<'a> {
    Decide(&'a Handler),
    Refuse(&'a Refusal),
}

impl Engine {
    pub async fn run(&self, handler: &Handler, call: &Call) -> Reply {
        if !handler.allowed.admits(&call.caller) {
            let is_a_person = call.caller.entrance == Entrance::Desk;
            return self.refuse(if is_a_person { &Refusal::NotAllowed } else { &Refusal::UnknownTool }, call).await;
        }
        self.answer(Task::Decide(handler), call).await
    }

    /// Logs and answers a call that never reaches a handler.
    pub async fn refuse(&self, refusal: &Refusal, call: &Call) -> Reply {
        self.answer(Task::Refuse(refusal), call).await
    }

    async fn answer(&self, task: Task<'_>, call: &Call) -> Reply {
        let span =
            tracing::info_span!("call", id = call.id, business = %call.business, tool = loggable_name(&call.tool));
        let work = async {
            let mut reply = Run::new(self, task, call, PATIENCE).finish().await;
            let mut refusal = Refusal::Unavailable;
            if let Err(fault) = &reply {
                tracing::error!(%fault, "unavailable");
                refusal = fault.refusal();
                // The receipt of this entry also stops a write still in flight, or shows that it landed after all.
                reply = Run::new(self, Task::Refuse(&refusal), call, Duration::from_secs(2)).finish().await;
            }
            let reply = reply.unwrap_or_else(|_| Reply::refusal(&refusal));
            tracing::info!(outcome = reply.error().unwrap_or("ok"), "answered");
            reply
        };
        // Boxed, as the SDK's futures would make every caller's own too large for the stack.
        Box::pin(work.instrument(span)).await
    }
}

/// A reply, and what must be stored before it is given.
struct Decision {
    reply: Reply,
    /// What the receipt keeps of it, if the call changes anything.
    kept: Option<Value>,
    writes: Writes,
    summary: CallSummary,
}

/// One call on its way through.
struct Run<'a> {
    task: Task<'a>,
    call: &'a Call,
    store: BusinessStore<'a>,
    world: &'a World,
    rng: StdRng,
    config: Stored<StoredConfig>,
    began: Instant,
    deadline: Instant,
    races_lost: u32,
    faults: u32,
}

impl<'a> Run<'a> {
    fn new(engine: &'a Engine, task: Task<'a>, call: &'a Call, patience: Duration) -> Self {
        Self {
            task,
            call,
            store: engine.store.of(&call.business),
            world: &engine.world,
            rng: engine.world.rng(),
            config: call.config.clone(),
            began: Instant::now(),
            deadline: Instant::now() + patience,
            races_lost: 0,
            faults: 0,
        }
    }

    async fn finish(mut self) -> Result<Reply, Fault> {
        loop {
            match self.attempt().await {
                Ok(Some(reply)) => return Ok(reply),
                Ok(None) => {}
                Err(fault) => self.after_fault(fault).await?,
            }
        }
    }

    fn write_mode(&self) -> WriteMode {
        match self.task {
            Task::Decide(handler) => handler.write_mode,
            Task::Refuse(_) => WriteMode::NoChanges,
        }
    }

    /// `None` if what it decided on changed before it could commit.
    async fn attempt(&mut self) -> Result<Option<Reply>, Fault> {
        let (store, changes, write_mode) = (self.store, Chain::changes(), self.write_mode());
        let calls = Chain::for_call(self.world.now(), self.races_lost, &mut self.rng);
        let head_before =
            if write_mode == WriteMode::ChangesAlone { Some(store.last_whole_change().await?) } else { None };
        let mut taken_in = head_before.clone().unwrap_or_default();
        let changes_head = async {
            if write_mode == WriteMode::Changes { store.head(&changes).await.map(Some) } else { Ok(head_before) }
        };
        let (mut decision, calls_head, changes_head) =
            futures::try_join!(self.decide(), store.head(&calls), changes_head)?;

        let changing = decision.writes.changes_anything();
        let is_alone = changing && write_mode == WriteMode::ChangesAlone && !decision.writes.is_covered_by_conditions;
        let mut place = match changes_head {
            Some(head) if changing => Some((changes.clone(), head)),
            None if changing && write_mode == WriteMode::SeldomChanges => None,
            None if changing => return Err(Fault::permanent("a call that only reads made a change")),
            _ => Some((calls, calls_head)),
        };
        loop {
            match self.commit(&decision, place.take()).await {
                Ok(()) => return Ok(Some(decision.reply)),
                // Another call with the same idempotency key won. Deciding again finds its reply, and logs this call.
                Err(Rejection::Repeated(receipt))
                    if changing
                        && self.call.idempotency_key.is_some()
                        && receipt.answered != self.answered(&decision.reply) =>
                {
                    return self.after_race().await.map(|()| None);
                }
                Err(Rejection::Repeated(receipt)) => return self.repeated(decision, receipt).await.map(Some),
                // A call that changes nothing has other chains to try at once.
                Err(Rejection::Contended) if !changing && self.races_lost < 8 => self.races_lost += 1,
                Err(Rejection::Contended) if !is_alone => self.after_race().await?,
                Err(Rejection::Fault(fault)) if !is_alone => self.after_fault(fault).await?,
                Err(Rejection::Fault(fault)) => return Err(fault),
                Err(rejection @ (Rejection::Stale | Rejection::Contended)) => {
                    self.after_race().await?;
                    if matches!(rejection, Rejection::Contended)
                        && self.began.elapsed() > EXACT_FOR
                        && store.take_in_changes(&mut decision.writes, &mut taken_in).await?
                    {
                        place = Some((changes.clone(), taken_in.clone()));
                        continue;
                    }
                    if changing && let Some(config) = store.config().await? {
                        self.config = config;
                    }
                    return Ok(None);
                }
            }
        }
    }

    async fn decide(&mut self) -> Result<Decision, Fault> {
        let needs_file = matches!(self.task, Task::Decide(handler) if handler.needs_file);
        let business = match self.config.business() {
            Err(fault) if !needs_file => config::blank(&self.call.business).map_err(|_| fault)?,
            business => business?,
        };
        let mut context = CallContext::new(self.call, &self.config, &business, self.store, self.world);
        let decided = match (self.task, self.earlier_change().await?) {
            (Task::Refuse(refusal), _) => Err(refusal.clone().into()),
            (Task::Decide(_), Some(receipt)) => self.replay(receipt).await,
            (Task::Decide(handler), None) => (handler.decide)(&mut context).await,
        };
        let decided = decided.and_then(|reply| Ok(context.work.writes.check_size().map(|()| reply)?));
        let (reply, writes) = match decided {
            Ok(reply) => (reply, context.work.writes),
            Err(Failure::Fault(fault)) => return Err(fault),
            Err(Failure::Refused(refusal, alternatives)) => (
                Reply::problem(&Problem::in_call(&context, refusal, alternatives)),
                context.work.writes.despite_a_refusal(),
            ),
        };
        let outcome = if reply.is_ok() { context.summary.outcome } else { Outcome::Refused };
        Ok(Decision {
            summary: CallSummary { outcome, error: reply.error().map(String::from), ..context.summary },
            kept: writes.changes_anything().then(|| blanked(reply.0.clone())),
            reply: Reply(shown(reply.0)),
            writes,
        })
    }

    /// Commits at `place`, or else at the present end of a suitable chain.
    async fn commit(&mut self, decision: &Decision, place: Option<(Chain, Head)>) -> Result<(), Rejection> {
        let Decision { reply, kept, writes, summary } = decision;
        let changing = writes.changes_anything();
        let (chain, head) = match place {
            Some(place) => place,
            None => {
                let chain = if changing {
                    Chain::changes()
                } else {
                    Chain::for_call(summary.at, self.races_lost, &mut self.rng)
                };
                let head = self.store.head(&chain).await?;
                (chain, head)
            }
        };
        let receipt =
            Receipt { asked: self.asked(), answered: self.answered(reply), reply: kept.clone(), booking: None };
        // A refusal does not use up an idempotency key.
        let mut receipt_keys = vec![Digest::of_parts(&["call", &self.call.id])];
        receipt_keys.extend(self.idempotency_key().filter(|_| changing));
        let (config, chain, head) = (&self.config, &chain, &head);
        self.store
            .commit(Commit { config, writes, chain, head, summary, receipt_keys: &receipt_keys, receipt: &receipt })
            .await
    }

    /// The call turns out to be logged already, so the answer must be the one that was logged.
    async fn repeated(&self, decision: Decision, receipt: Receipt) -> Result<Reply, Fault> {
        if receipt.answered == self.answered(&decision.reply) {
            return Ok(decision.reply);
        }
        match self.replay(receipt).await {
            Ok(reply) => Ok(reply),
            Err(Failure::Refused(refusal, _)) => Ok(Reply::refusal(&refusal)),
            Err(Failure::Fault(fault)) => Err(fault),
        }
    }

    async fn replay(&self, receipt: Receipt) -> Result<Reply, Failure> {
        if receipt.asked != self.asked() {
            return Err(BadInput::IdempotencyKeyReused.into());
        }
        replayed(self.store, receipt, &self.call.caller).await
    }

    async fn earlier_change(&self) -> Result<Option<Receipt>, Fault> {
        match self.idempotency_key().filter(|_| self.write_mode() != WriteMode::NoChanges) {
            Some(key) => self.store.receipt(&key).await,
            None => Ok(None),
        }
    }

    fn idempotency_key(&self) -> Option<Digest> {
        // Each round of a long change has its own cursor, and so its own receipt.
        let cursor = self.call.arguments["cursor"].as_str().unwrap_or_default();
        self.call.idempotency_key.as_ref().map(|key| Digest::of_parts(&["idempotency", key, cursor]))
    }

    fn asked(&self) -> Digest {
        let mut arguments = self.call.arguments.clone();
        arguments.sort_all_objects();
        Digest::of_parts(&[&self.call.tool, &arguments.to_string()])
    }

    fn answered(&self, reply: &Reply) -> Digest {
        Digest::of_parts(&[&self.call.id, &reply.0.to_string()])
    }

    async fn after_race(&mut self) -> Result<(), Fault> {
        if self.races_lost == 0 && self.began.elapsed() > MIN_PATIENCE {
            self.deadline = self.deadline.max(Instant::now() + MIN_PATIENCE);
        }
        self.races_lost += 1;
        self.pause(10 << self.races_lost.min(6), Fault::permanent("contention outlasted the deadline")).await
    }

    async fn after_fault(&mut self, fault: Fault) -> Result<(), Fault> {
        self.faults += 1;
        if !fault.transient || self.faults >= MAX_FAULTS {
            return Err(fault);
        }
        tracing::warn!(%fault, "trying again");
        self.pause(25 << self.faults, fault).await
    }

    /// Waits a random time of up to `millis`, or fails with `fault` once the deadline has passed.
    async fn pause(&mut self, millis: u64, fault: Fault) -> Result<(), Fault> {
        if Instant::now() >= self.deadline {
            return Err(Fault { transient: false, ..fault });
        }
        sleep(Duration::from_millis(self.rng.random_range(0..millis))).await;
        Ok(())
    }
}
