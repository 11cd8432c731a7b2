//! The staff function, which turns a payload into a call.

pub mod latest;
pub mod request;
pub mod tool;

use std::sync::Arc;

use serde_json::Value;
use slotkeeper_engine::{Call, Engine, Failure, Reply, jobs};
use slotkeeper_rules::access::url_policy::UrlPolicy;
use slotkeeper_rules::base::refusal::{BadInput, Refusal};
use slotkeeper_store::{Access, Fault, Partition, Shelf, Verb};
use slotkeeper_vault::Vault;

use self::latest::Latest;
use self::request::{Invocation, Request};
use crate::action::{self, Action, CALL_TOOL, LATEST};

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

/// What the staff function may do to the tables: find a business, take any action, and call any tool.
pub fn access() -> Access {
    let actions = Action::ALL.iter().map(|action| action.handler());
    let tools = slotkeeper_tools::ALL.iter().map(|tool| &tool.handler);
    let finding_a_business = Access::NONE.with(Verb::List, Partition::Businesses).gets(&[Shelf::Business]);
    actions.chain(tools).fold(finding_a_business, |access, handler| access.and(handler.access))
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
                return Ok(action::refuse_unknown(&request.action));
            }
            let engine = self.engine.limited_to("the staff function", access());
            let call = request.into_call(&engine, invocation, self.url_policy).await?;
            let call = Call { desk: self.site.clone(), ..call };
            if call.tool == CALL_TOOL { tool::call(&engine, call).await } else { self.try_perform(call).await }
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
            return Ok(Reply::success(&Latest::of(&self.engine, &call).await?)?);
        }
        let Some(action) = Action::named(&call.tool) else {
            return Ok(self.engine.refuse(&Refusal::NotAllowed, &call, action::known_name(&call.tool)).await);
        };
        let is_left_out = |name: &str| call.arguments[name].is_null() || call.arguments[name] == "";
        let begins = is_left_out("cursor") && action.handler().allowed.admits(&call.caller);
        if let Some(mend) = self.mend.as_ref().filter(|_| begins && [Action::Audit, Action::Verify].contains(&action)) {
            mend()?;
        }
        if begins && action == Action::Verify && is_left_out("checkpoint") {
            call.arguments["checkpoint"] = serde_json::json!(self.vault.latest(&call.business).await?);
        }
        if action == Action::Invite && call.desk.is_none() {
            return Ok(self.engine.refuse(&BadInput::NoHostedDesk.into(), &call, Some(action.name())).await);
        }
        Ok(jobs::run_rounds(&self.engine, action.handler(), call).await)
    }
}
