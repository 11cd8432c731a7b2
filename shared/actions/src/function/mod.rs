//! The staff function, which turns a payload into a call.

pub mod latest;
pub mod request;
pub mod tool;

use std::sync::Arc;

use futures::future::BoxFuture;
use serde_json::Value;
use slotkeeper_engine::{Call, Checkpoints, Engine, Failure, Host, Reply, Secrets, jobs};
use slotkeeper_rules::access::url_policy::UrlPolicy;
use slotkeeper_rules::base::id::BusinessId;
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_store::verify::Checkpoint;
use slotkeeper_store::{Access, Fault, Partition, Shelf, Verb};
use slotkeeper_vault::Vault;

use self::latest::Latest;
use self::request::{Invocation, Request};
use crate::action::{self, Action, CALL_TOOL, LATEST};

#[derive(Clone)]
pub struct StaffFunction {
    pub engine: Engine,
    host: Host,
}

struct VaultCheckpoints(Vault);

impl Checkpoints for VaultCheckpoints {
    fn latest<'a>(&'a self, business: &'a BusinessId) -> BoxFuture<'a, Result<Option<Checkpoint>, Fault>> {
        Box::pin(self.0.latest(business))
    }
}

/// The reply to a payload that failed before it reached the engine's loop.
fn refused(failure: Failure, id: &str) -> Reply {
    match failure {
        Failure::Refused(refusal, _) => Reply::refusal(&refusal),
        Failure::Fault(fault) => {
            tracing::error!(%fault, id, "unavailable");
            Reply::refusal(&fault.refusal())
        }
    }
}

/// What the staff function may do to the tables: find a business, take any action, and call any tool.
pub fn access() -> Access {
    let actions = Action::ALL.iter().map(|action| action.handler());
    let tools = slotkeeper_tools::ALL.iter().map(|tool| &tool.handler);
    let finding_a_business = Access::NONE.with(Verb::List, Partition::Businesses).gets(&[Shelf::Business]);
    actions.chain(tools).fold(finding_a_business, |access, handler| access.and(handler.access))
}

impl StaffFunction {
    pub fn new(engine: Engine, vault: Vault, url_policy: UrlPolicy) -> Self {
        let host = Host { url_policy, checkpoints: Some(Arc::new(VaultCheckpoints(vault))), ..Host::default() };
        Self { engine, host }
    }

    /// Without `secrets`, an action that would store one answers `unavailable`.
    pub fn with_secrets(mut self, secrets: Arc<dyn Secrets>) -> Self {
        self.host.secrets = Some(secrets);
        self
    }

    /// `site` is the origin that new links name.
    pub fn with_site(mut self, site: String) -> Self {
        self.host.site = Some(site);
        self
    }

    /// `site` is the origin of the hosted desk, if there is one.
    pub fn with_desk(mut self, site: Option<String>) -> Self {
        self.host.desk_site = site;
        self
    }

    /// For a database whose indexes can be edited. `repair` runs before the log is read through them.
    pub fn with_index_repair(mut self, repair: impl Fn() -> Result<(), Fault> + Send + Sync + 'static) -> Self {
        self.host.index_repair = Some(Arc::new(repair));
        self
    }

    /// Answers a payload that was sent to the staff function.
    pub async fn answer(&self, payload: Value, invocation: &Invocation) -> Reply {
        let call = async {
            let request = Request::read(payload)?;
            if Action::named(&request.action).is_none() && ![CALL_TOOL, LATEST].contains(&request.action.as_str()) {
                return Ok(action::refuse_unknown(&request.action));
            }
            let engine = self.engine.limited_to("the staff function", access());
            let call = request.into_call(&engine, invocation, self.host.clone()).await?;
            if call.tool == CALL_TOOL { tool::call(&engine, call).await } else { self.try_perform(call).await }
        };
        call.await.unwrap_or_else(|failure| refused(failure, &invocation.request_id))
    }

    /// Takes the action that `call` names, for someone who is signed in at the desk. The desk's site is the one in `call`,
    /// because a desk can be reached under several.
    pub async fn perform(&self, mut call: Call) -> Reply {
        call.host = Host { site: call.host.site, desk_site: call.host.desk_site, ..self.host.clone() };
        let id = call.id.clone();
        self.try_perform(call).await.unwrap_or_else(|failure| refused(failure, &id))
    }

    async fn try_perform(&self, call: Call) -> Result<Reply, Failure> {
        if call.tool == LATEST {
            return Ok(Reply::success(&Latest::of(&self.engine, &call).await?)?);
        }
        let Some(action) = Action::named(&call.tool) else {
            return Ok(self.engine.refuse(&Refusal::NotAllowed, &call, action::known_name(&call.tool)).await);
        };
        Ok(jobs::run_rounds(&self.engine, action.handler(), call).await)
    }
}
