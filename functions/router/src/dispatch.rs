//! What happens to a call between the protocol and its tool.

use serde_json::Value;
use slotkeeper_engine::{Call, Reply};
use slotkeeper_rules::access::caller::Caller;
use slotkeeper_rules::base::digest::Digest;
use slotkeeper_rules::base::id::{self, BusinessId};
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_store::{Meter, Stored, StoredConfig};
use slotkeeper_tools::Tool;

use crate::Router;

/// Who is calling, and the business file that says so.
pub struct Identity {
    pub actor: String,
    pub caller: Caller,
    pub calls_per_minute: u32,
    /// It is a `customer` key, whose verified and unverified callers each have a share of its rate.
    pub has_many_callers: bool,
    pub config: Stored<StoredConfig>,
}

/// One admitted request.
pub struct Session {
    pub business: BusinessId,
    pub identity: Identity,
    pub meter_key: Digest,
    /// Empty for a request that is not a tool call.
    pub meter: Meter,
}

impl Router {
    /// Answers a `tools/call`, or logs that it was refused for being `malformed`.
    pub(crate) async fn call(
        &self,
        session: &Session,
        name: &str,
        arguments: Value,
        malformed: Option<Refusal>,
    ) -> Reply {
        let Session { business, identity: Identity { actor, caller, config, .. }, .. } = session;
        let call = Call {
            id: id::secret(&mut self.engine.world.rng()),
            business: business.clone(),
            config: config.clone(),
            actor: actor.clone(),
            caller: caller.clone(),
            tool: name.into(),
            arguments,
            idempotency_key: None,
            url_policy: Default::default(),
        };
        let store = self.engine.store.of(business);
        let rate = match session.rate(store).await {
            Ok(rate) => rate,
            Err(fault) => {
                tracing::error!(%fault, id = call.id, "unavailable");
                return self.engine.refuse(&fault.refusal(), &call).await;
            }
        };
        let answer = async {
            match rate.calls.saturating_sub(rate.limit.into()) {
                0 => self.dispatch(&call, malformed).await,
                1 => self.engine.refuse(&Refusal::RateLimited { per_minute: rate.limit }, &call).await,
                // A flood is not allowed to flood the log too.
                _ => Reply::refusal(&Refusal::RateLimited { per_minute: rate.limit }),
            }
        };
        let (reply, kept) = futures::join!(answer, session.settle_rate(store, &rate));
        if let Err(fault) = kept {
            tracing::warn!(%fault, "a rate counter was not put right");
        }
        reply
    }

    async fn dispatch(&self, call: &Call, malformed: Option<Refusal>) -> Reply {
        let refusal = match (Tool::of_call(call), malformed) {
            (Err(refusal), _) | (_, Some(refusal)) => refusal,
            (Ok(tool), None) => match self.tools.invoke(tool, call).await {
                Ok(reply) => return reply,
                Err(fault) => {
                    tracing::error!(%fault, id = call.id, tool = call.tool, "unavailable");
                    Refusal::Unavailable
                }
            },
        };
        self.engine.refuse(&refusal, call).await
    }
}
