//! The staff actions: one JSON object in, one out. The staff function, the desk and the command all come here.

mod access;
mod action;
mod bookings;
mod cursor;
mod customers;
mod diary;
mod function;
mod import;
mod log;
mod log_words;
mod parse;
mod pending;
mod setup;
mod view;

pub use access::people::{Invited, PersonView};
pub use action::{Action, DESK_SHAPES};
pub use function::latest::{LATEST, Latest};
pub use function::request::Invocation;
pub use function::tool::CALL_TOOL;

use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use slotkeeper_engine::{Call, Engine, Failure, Handler, Reply, WriteMode};
use slotkeeper_rules::access::url_policy::UrlPolicy;
use slotkeeper_rules::base::refusal::{BadInput, Refusal};
use slotkeeper_store::Fault;
use slotkeeper_vault::Vault;
use tokio::time::Instant;

use crate::function::request::Request;
use crate::function::{latest, tool};

/// How long one call works on a long job before it hands back a cursor.
const WORK_SLICE: Duration = Duration::from_secs(10);

type Mend = dyn Fn() -> Result<(), Fault> + Send + Sync;

#[derive(Clone)]
pub struct StaffFunction {
    pub engine: Engine,
    vault: Vault,
    url_policy: UrlPolicy,
    /// The origin of the hosted desk, if there is one.
    site: Option<String>,
    mend: Option<Arc<Mend>>,
}

fn refused(failure: Failure, id: &str) -> Reply {
    match failure {
        Failure::Refused(refusal, _) => Reply::refusal(&refusal),
        Failure::Fault(fault) => {
            tracing::error!(%fault, id, "unavailable");
            Reply::refusal(&fault.refusal())
        }
    }
}

impl StaffFunction {
    pub fn new(engine: Engine, vault: Vault, url_policy: UrlPolicy) -> Self {
        Self { engine, vault, url_policy, site: None, mend: None }
    }

    pub fn with_desk(self, site: Option<String>) -> Self {
        Self { site, ..self }
    }

    /// For a database whose indexes can be edited: `mend` runs before the log is read through them.
    pub fn mending(self, mend: impl Fn() -> Result<(), Fault> + Send + Sync + 'static) -> Self {
        Self { mend: Some(Arc::new(mend)), ..self }
    }

    pub async fn answer(&self, payload: Value, invocation: &Invocation) -> Reply {
        let call = async {
            let request = Request::read(payload)?;
            if Action::named(&request.action).is_none() && ![CALL_TOOL, LATEST].contains(&request.action.as_str()) {
                return Ok(action::list(&request.action));
            }
            let call = request.into_call(&self.engine, invocation, self.url_policy).await?;
            if call.tool == CALL_TOOL { tool::call(&self.engine, call).await } else { self.try_perform(call).await }
        };
        call.await.unwrap_or_else(|failure| refused(failure, &invocation.request_id))
    }

    /// Takes the action that `call` names, for a caller who is known already.
    pub async fn perform(&self, call: Call) -> Reply {
        let id = call.id.clone();
        self.try_perform(call).await.unwrap_or_else(|failure| refused(failure, &id))
    }

    async fn try_perform(&self, mut call: Call) -> Result<Reply, Failure> {
        if call.tool == LATEST {
            return Ok(latest::answer(&self.engine, &call).await?);
        }
        let Some(action) = Action::named(&call.tool) else {
            return Ok(self.engine.refuse(&Refusal::NotAllowed, &call).await);
        };
        let is_left_out = |name: &str| call.arguments[name].is_null() || call.arguments[name] == "";
        let begins = is_left_out("cursor") && action.handler().allowed.admits(&call.caller);
        if let Some(mend) = self.mend.as_ref().filter(|_| begins && [Action::Audit, Action::Verify].contains(&action)) {
            mend()?;
        }
        if begins && action == Action::Verify && is_left_out("checkpoint") {
            call.arguments["checkpoint"] = serde_json::json!(self.vault.latest(&call.business).await?);
        }
        Ok(match (action, &self.site) {
            (Action::Invite, None) => self.engine.refuse(&BadInput::NoHostedDesk.into(), &call).await,
            (Action::Invite, Some(site)) => with_url(self.run(action.handler(), call).await, site),
            _ => self.run(action.handler(), call).await,
        })
    }

    /// A change can be larger than one transaction. It then hands back a cursor, and goes on here for another round.
    async fn run(&self, handler: &Handler, first: Call) -> Reply {
        let (deadline, mut call, mut round) = (Instant::now() + WORK_SLICE, first.clone(), 1);
        loop {
            let reply = self.engine.run(handler, &call).await;
            match reply.0.get("cursor") {
                Some(cursor) if handler.write_mode != WriteMode::NoChanges && Instant::now() < deadline => {
                    call.arguments["cursor"] = cursor.clone()
                }
                _ => return reply,
            }
            // Going on under a file that has been replaced would cost each round a second attempt.
            if let Ok(Some(config)) = self.engine.store.of(&call.business).config().await {
                call.config = config;
            }
            round += 1;
            call.id = format!("{}.{round}", first.id);
        }
    }
}

/// An invitation, with its whole address.
pub fn with_url(mut reply: Reply, site: &str) -> Reply {
    if let Some(path) = reply.0["path"].as_str() {
        reply.0["url"] = format!("{site}{path}").into();
    }
    reply
}
