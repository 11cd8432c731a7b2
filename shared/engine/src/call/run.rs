//! The loop that every call goes through: parse, load, decide, and commit together with the log entry. A call that loses a
//! race starts again.

use std::time::Duration;

use futures::future::BoxFuture;
use futures::{FutureExt, TryFutureExt};
use rand::RngExt;
use rand::rngs::StdRng;
use serde::de::DeserializeOwned;
use serde_json::Value;
use slotkeeper_rules::access::caller::Entrance;
use slotkeeper_rules::audit::{CallSummary, Chain, Head, Outcome};
use slotkeeper_rules::base::digest::Digest;
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_rules::config;
use slotkeeper_store::{
    Access, BusinessStore, Commit, Fault, Receipt, Rejection, Store, Stored, StoredConfig, Writes, log, receipts,
    survey,
};
use tokio::time::{Instant, sleep};
use tracing::Instrument;

use super::context::CallContext;
use super::failure::Failure;
use super::host::Host;
use super::operation::{Handler, Operation, WriteMode};
use super::problem::Problem;
use super::receipt;
use super::reply::{Done, Reply};
use super::request::{Call, Requester};
use super::secret_changes::{SecretAttempts, SecretChanges};
use super::world::World;
use crate::personal::{blanked, shown};

/// How long contention is waited out. The HTTP API gives up after 30 seconds.
const PATIENCE: Duration = Duration::from_secs(20);
/// A call that took long to decide, as fetching a calendar can, still has this long from the first race that it loses.
const MIN_PATIENCE: Duration = Duration::from_secs(5);
/// How many transient faults end a call. The SDK has already made three attempts before each.
const MAX_FAULTS: u32 = 4;
/// A [`WriteMode::ChangesAlone`] call that another change overtakes starts again, so that its reply lists every conflict. On a
/// large and busy diary that might never end, so after this long it adds the overtaking changes to its list and commits.
const EXACT_FOR: Duration = Duration::from_secs(1);

/// Answers calls. No reply leaves it before its log entry is stored, unless the reply is `unavailable`.
#[derive(Clone)]
pub struct Engine {
    pub store: Store,
    pub world: World,
}

/// Decides once, and gives the output both typed and as JSON.
type DecideTyped<'a, O> =
    dyn for<'t, 'c> Fn(&'t mut CallContext<'c>) -> BoxFuture<'t, Result<(O, Reply), Failure>> + Sync + 'a;

enum Task<'a, O> {
    Decide(&'a Handler, &'a DecideTyped<'a, O>),
    /// A refusal, with the name of the tool or action that was asked for.
    Refuse(Refusal, &'static str),
}

impl<O> Task<'_, O> {
    /// The name that the log gives the call. It is never [`Call::tool`], which may be a model's own text: that could hold a
    /// customer's details, and erasure cannot reach into the log.
    fn logged_name(&self) -> &'static str {
        match self {
            Self::Decide(handler, _) => handler.name,
            Self::Refuse(_, name) => name,
        }
    }
}

/// One answer in both its forms. The log and the receipt need the JSON even if the caller does not.
struct TypedReply<O> {
    typed: Result<O, Problem>,
    reply: Reply,
}

impl<O> TypedReply<O> {
    fn refused(problem: Problem) -> Self {
        Self { reply: Reply::problem(&problem), typed: Err(problem) }
    }
}

impl Engine {
    /// The same engine for `holder`, an operation or a function, whose requests are held to `access`.
    pub fn limited_to(&self, holder: &'static str, access: Access) -> Self {
        Self { store: self.store.limited_to(holder, access), world: self.world.clone() }
    }

    /// Runs an operation for Rust code, which builds its arguments and uses its output as they are typed.
    ///
    /// The output must be `Deserialize`, because a call whose commit was not acknowledged is answered from its receipt.
    pub async fn perform<T>(&self, operation: T, requester: Requester) -> Result<T::Output, Problem>
    where
        T: Operation + Clone + Sync,
        T::Output: DeserializeOwned + Send + Sync,
    {
        self.perform_on(Host::default(), operation, requester).await
    }

    /// As [`Self::perform`], for an operation that needs something of its `host`, such as secrets.
    pub async fn perform_on<T>(&self, host: Host, operation: T, requester: Requester) -> Result<T::Output, Problem>
    where
        T: Operation + Clone + Sync,
        T::Output: DeserializeOwned + Send + Sync,
    {
        let call = Call { host, ..requester.call(&self.world, T::NAME, Value::Null) };
        let decide: &DecideTyped<T::Output> = &|context| {
            let operation = operation.clone();
            Box::pin(async move {
                let output = operation.decide(context).await?;
                let reply = Reply::success(&output)?;
                Ok((output, reply))
            })
        };
        self.answer(Task::Decide(&Handler::of::<T>(), decide), &call).await.typed
    }

    /// Runs a call whose arguments arrived as JSON, and whose reply will be sent as JSON.
    pub async fn run(&self, handler: &Handler, call: &Call) -> Reply {
        let decide: &DecideTyped<Done> = &|context| (handler.decide)(context).map_ok(|reply| (Done {}, reply)).boxed();
        self.answer(Task::Decide(handler, decide), call).await.reply
    }

    /// Logs and answers a call that never reaches a handler.
    ///
    /// `known_name` is the name of the tool or action that the call asks for, taken from the caller's own list of them. If the
    /// call asks for none of those, the log says `(unknown)`.
    pub async fn refuse(&self, refusal: &Refusal, call: &Call, known_name: Option<&'static str>) -> Reply {
        self.answer(Task::<Done>::Refuse(refusal.clone(), known_name.unwrap_or("(unknown)")), call).await.reply
    }

    async fn answer<O: DeserializeOwned>(&self, task: Task<'_, O>, call: &Call) -> TypedReply<O> {
        let name = task.logged_name();
        let task = match task {
            Task::Decide(handler, _) if !handler.allowed.admits(&call.caller) => {
                // An agent does not learn that a tool exists which its role may not call.
                let is_a_person = call.caller.entrance == Entrance::Desk;
                Task::Refuse(if is_a_person { Refusal::NotAllowed } else { Refusal::UnknownTool }, name)
            }
            task => task,
        };
        let engine = match &task {
            Task::Decide(handler, _) => self.limited_to(handler.name, handler.access),
            Task::Refuse(..) => self.clone(),
        };
        let span = tracing::info_span!("call", id = call.id, business = %call.business, tool = name);
        let work = async {
            let secrets = &mut SecretAttempts::default();
            let answer = match Run::new(&engine, task, call, secrets, PATIENCE).finish().await {
                Ok(answer) => answer,
                Err(fault) => {
                    tracing::error!(%fault, "unavailable");
                    // Logging the failure writes the call's receipt. That stops a commit which is still in flight, or
                    // shows that it landed after all.
                    let logging =
                        Run::new(&engine, Task::Refuse(fault.refusal(), name), call, secrets, Duration::from_secs(2));
                    logging.finish().await.unwrap_or_else(|_| TypedReply::refused(fault.refusal().into()))
                }
            };
            tracing::info!(outcome = answer.reply.error().unwrap_or("ok"), "answered");
            answer
        };
        // Unboxed, a whole call's future would be part of every caller's.
        Box::pin(work.instrument(span)).await
    }
}

/// An answer, and what must be stored before it is given.
struct Decision<O> {
    answer: TypedReply<O>,
    /// What the receipt keeps of the reply, if the call changes anything.
    kept: Option<Value>,
    writes: Writes,
    summary: CallSummary,
    /// The digest of its changes to secrets, if it has any.
    secrets: Option<Digest>,
}

/// One call, over all its attempts.
struct Run<'a, O> {
    task: Task<'a, O>,
    call: &'a Call,
    store: BusinessStore<'a>,
    world: &'a World,
    secrets: &'a mut SecretAttempts,
    rng: StdRng,
    config: Stored<StoredConfig>,
    began: Instant,
    deadline: Instant,
    races_lost: u32,
    faults: u32,
}

impl<'a, O: DeserializeOwned> Run<'a, O> {
    fn new(
        engine: &'a Engine,
        task: Task<'a, O>,
        call: &'a Call,
        secrets: &'a mut SecretAttempts,
        patience: Duration,
    ) -> Self {
        Self {
            task,
            call,
            store: engine.store.of(&call.business),
            world: &engine.world,
            secrets,
            rng: engine.world.rng(),
            config: call.config.clone(),
            began: Instant::now(),
            deadline: Instant::now() + patience,
            races_lost: 0,
            faults: 0,
        }
    }

    async fn finish(mut self) -> Result<TypedReply<O>, Fault> {
        loop {
            match self.attempt().await {
                Ok(Some(answer)) => return Ok(answer),
                Ok(None) => {}
                Err(fault) => self.after_fault(fault).await?,
            }
        }
    }

    fn write_mode(&self) -> WriteMode {
        match self.task {
            Task::Decide(handler, _) => handler.write_mode,
            Task::Refuse(..) => WriteMode::NoChanges,
        }
    }

    /// Decides and commits. Gives `None` if something that the decision rested on changed before the commit.
    async fn attempt(&mut self) -> Result<Option<TypedReply<O>>, Fault> {
        let store = self.store;
        let changes = Chain::changes();
        let write_mode = self.write_mode();
        let calls = Chain::for_call(self.world.now(), self.races_lost, &mut self.rng);
        let head_before =
            if write_mode == WriteMode::ChangesAlone { Some(log::settled_head(store).await?) } else { None };
        let mut taken_in = head_before.clone().unwrap_or_default();
        let changes_head = async {
            if write_mode == WriteMode::Changes { log::head(store, &changes).await.map(Some) } else { Ok(head_before) }
        };
        let (mut decision, calls_head, changes_head) =
            futures::try_join!(self.decide(), log::head(store, &calls), changes_head)?;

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
                Ok(receipt) => {
                    self.secrets.settle(self.call, &receipt).await;
                    return Ok(Some(decision.answer));
                }
                // Another call with the same idempotency key won. Deciding again finds its reply, and logs this call.
                Err(Rejection::Repeated(receipt))
                    if decision.kept.is_some()
                        && self.call.idempotency_key.is_some()
                        && receipt.answered != receipt::answered(self.call, &decision.answer.reply) =>
                {
                    return self.after_race().await.map(|()| None);
                }
                Err(Rejection::Repeated(receipt)) => {
                    self.secrets.settle(self.call, &receipt).await;
                    return self.repeated(decision, receipt).await.map(Some);
                }
                // A call that changes nothing has other chains to try at once.
                Err(Rejection::Contended) if !changing && self.races_lost < 8 => self.races_lost += 1,
                Err(Rejection::Contended) if !is_alone => self.after_race().await?,
                Err(Rejection::Fault(fault)) if !is_alone => self.after_fault(fault).await?,
                Err(Rejection::Fault(fault)) => return Err(fault),
                Err(rejection @ (Rejection::Stale | Rejection::Contended)) => {
                    self.after_race().await?;
                    if matches!(rejection, Rejection::Contended)
                        && self.began.elapsed() > EXACT_FOR
                        && survey::catch_up(store, &mut decision.writes, &mut taken_in).await?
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

    async fn decide(&mut self) -> Result<Decision<O>, Fault> {
        let needs_file = matches!(self.task, Task::Decide(handler, _) if handler.needs_file);
        let business = match self.config.business() {
            Err(fault) if !needs_file => config::blank(&self.call.business).map_err(|_| fault)?,
            business => business?,
        };
        let mut context =
            CallContext::new(self.call, self.task.logged_name(), &self.config, &business, self.store, self.world);
        let earlier = self.earlier_change().await?;
        let is_replayed = earlier.is_some();
        let decided = match (&self.task, earlier) {
            (Task::Refuse(refusal, _), _) => Err(refusal.clone().into()),
            (Task::Decide(..), Some(receipt)) => self.replay(receipt).await,
            (Task::Decide(_, decide), None) => {
                decide(&mut context).await.map(|(output, reply)| TypedReply { typed: Ok(output), reply })
            }
        };
        let decided = decided.and_then(|answer| Ok(context.work.writes.check_size().map(|()| answer)?));
        let (TypedReply { typed, reply }, writes) = match decided {
            Ok(answer) => (answer, context.work.writes),
            Err(Failure::Fault(fault)) => return Err(fault),
            Err(Failure::Refused(refusal, alternatives)) => {
                let problem = Problem::from(refusal).in_call(self.call, &business, context.today(), alternatives);
                (TypedReply::refused(problem.with_desk_url(context.desk_url)), context.work.writes.despite_a_refusal())
            }
        };
        let secret_changes = if typed.is_ok() { context.secrets } else { SecretChanges::default() };
        let mut summary = context.summary;
        if let Err(problem) = &typed {
            summary.outcome = Outcome::Refused;
            summary.error = Some(problem.explanation.error.into());
        }
        // A round of a job may write only scratch items. Its reply is kept too, or a repeat of the job would stop at that round.
        let is_mid_job = !is_replayed && self.write_mode() != WriteMode::NoChanges && reply.0["cursor"].is_string();
        let kept = (writes.changes_anything() || is_mid_job).then(|| blanked(reply.0.clone(), &writes.titles));
        let secrets = self.secrets.prepare(self.call, secret_changes).await?;
        Ok(Decision { answer: TypedReply { typed, reply: Reply(shown(reply.0)) }, kept, writes, summary, secrets })
    }

    /// Commits with the log entry at `place`, or else at the present end of a suitable chain. Gives the receipt that it stored.
    async fn commit(&mut self, decision: &Decision<O>, place: Option<(Chain, Head)>) -> Result<Receipt, Rejection> {
        let Decision { answer, kept, writes, summary, secrets } = decision;
        let changing = writes.changes_anything();
        let (chain, head) = match place {
            Some(place) => place,
            None => {
                let chain = if changing {
                    Chain::changes()
                } else {
                    Chain::for_call(summary.at, self.races_lost, &mut self.rng)
                };
                let head = log::head(self.store, &chain).await?;
                (chain, head)
            }
        };
        let receipt = Receipt {
            asked: receipt::asked(self.call),
            answered: receipt::answered(self.call, &answer.reply),
            reply: kept.clone(),
            secrets: secrets.clone(),
        };
        // A refusal does not use up an idempotency key.
        let mut receipt_keys = vec![receipt::call_key(self.call)];
        receipt_keys.extend(receipt::idempotency_key(self.call).filter(|_| kept.is_some()));
        Commit {
            file_seq: self.config.seq(),
            writes,
            chain: &chain,
            head: &head,
            summary,
            receipt_keys: &receipt_keys,
            receipt: &receipt,
        }
        .send(self.store)
        .await?;
        Ok(receipt)
    }

    /// The call turns out to be logged already, so the answer must be the one that was logged.
    async fn repeated(&self, decision: Decision<O>, receipt: Receipt) -> Result<TypedReply<O>, Fault> {
        if receipt.answered == receipt::answered(self.call, &decision.answer.reply) {
            return Ok(decision.answer);
        }
        match self.replay(receipt).await {
            Ok(answer) => Ok(answer),
            Err(Failure::Refused(refusal, _)) => Ok(TypedReply::refused(refusal.into())),
            Err(Failure::Fault(fault)) => Err(fault),
        }
    }

    async fn replay(&self, receipt: Receipt) -> Result<TypedReply<O>, Failure> {
        let reply = receipt::replay(self.store, receipt, self.call).await?;
        // A refusal has a receipt with a reply only if it also raised an alert. It is repeated as JSON, but not typed.
        let typed = if reply.is_ok() {
            Ok(O::deserialize(&reply.0).map_err(Fault::from)?)
        } else {
            Err(Refusal::Unavailable.into())
        };
        Ok(TypedReply { typed, reply })
    }

    /// The receipt of the change that was already made under the call's idempotency key.
    async fn earlier_change(&self) -> Result<Option<Receipt>, Fault> {
        match receipt::idempotency_key(self.call).filter(|_| self.write_mode() != WriteMode::NoChanges) {
            Some(key) => receipts::get(self.store, &key).await,
            None => Ok(None),
        }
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
