//! What happens to a call between the protocol and its tool.

use std::sync::Arc;

use serde_json::Value;
use slotkeeper_actions::known_name;
use slotkeeper_engine::{Call, Engine, Reply};
use slotkeeper_rules::base::refusal::{BadInput, Refusal};
use slotkeeper_tools::Tool;

use crate::admission::Admission;
use crate::invoke::Invoke;
use crate::rate::Rate;

#[derive(Clone)]
pub struct Dispatcher {
    pub engine: Engine,
    pub tools: Arc<dyn Invoke>,
    /// The origin of the hosted desk, if there is one.
    pub desk_site: Option<String>,
    /// The origin of the links at which deposits are paid.
    pub site: Option<String>,
}

impl Dispatcher {
    /// Answers a `tools/call`. `arguments` is `None` if the request broke the protocol, and the call is only to be logged.
    pub async fn call(&self, admission: &Admission, tool: &str, arguments: Option<Value>) -> Reply {
        let is_malformed = arguments.is_none();
        let mut call =
            admission.identity.requester.clone().call(&self.engine.world, tool, arguments.unwrap_or_default());
        call.host.desk_site = self.desk_site.clone();
        call.host.site = self.site.clone();
        let store = self.engine.store.of(&call.business);
        let rate = match Rate::of(admission, store).await {
            Ok(rate) => rate,
            Err(fault) => {
                tracing::error!(%fault, id = call.id, "unavailable");
                return self.engine.refuse(&fault.refusal(), &call, known_name(&call.tool)).await;
            }
        };
        let rate_limited = Refusal::RateLimited { per_minute: rate.limit };
        let answer = async {
            match rate.calls.saturating_sub(rate.limit.into()) {
                0 => self.send_to_tool(&call, is_malformed).await,
                1 => self.engine.refuse(&rate_limited, &call, known_name(&call.tool)).await,
                // Only the first call over the limit is logged, or a flood of calls would flood the log too.
                _ => Reply::refusal(&rate_limited),
            }
        };
        let (reply, settled) = futures::join!(answer, rate.settle(admission, store));
        if let Err(fault) = settled {
            tracing::warn!(%fault, "a rate counter was not put right");
        }
        reply
    }

    async fn send_to_tool(&self, call: &Call, is_malformed: bool) -> Reply {
        let refusal = match Tool::of_call(call) {
            Err(refusal) => refusal,
            Ok(_) if is_malformed => BadInput::BrokenProtocol.into(),
            Ok(tool) => match self.tools.invoke(tool, call).await {
                Ok(reply) => return reply,
                Err(fault) => {
                    tracing::error!(%fault, id = call.id, tool = call.tool, "unavailable");
                    Refusal::Unavailable
                }
            },
        };
        self.engine.refuse(&refusal, call, known_name(&call.tool)).await
    }
}
