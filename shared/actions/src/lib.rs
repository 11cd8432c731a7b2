//! The staff actions: one JSON object in, one out. The staff function, the desk and the command all come here.

mod actions;
mod cursor;
mod parse;
mod request;
mod tool;
mod view;

pub use actions::Action;
pub use actions::import::{Client, Earlier, MOST_ADDED, MOST_ROWS, Row, RowOutcome, RowResult};
pub use request::Invocation;
pub use tool::CALL_TOOL;

use std::time::Duration;

use serde_json::Value;
use slotkeeper_engine::{Call, Engine, Failure, Handler, Reply, WriteMode};
use slotkeeper_rules::access::url_policy::UrlPolicy;
use slotkeeper_vault::Vault;
use tokio::time::Instant;

use crate::request::Request;

/// How long one call works on a long job before it hands back a cursor.
const WORK_SLICE: Duration = Duration::from_secs(10);

#[derive(Clone)]
pub struct StaffFunction {
    engine: Engine,
    vault: Vault,
    url_policy: UrlPolicy,
}

impl StaffFunction {
    pub fn new(engine: Engine, vault: Vault, url_policy: UrlPolicy) -> Self {
        Self { engine, vault, url_policy }
    }

    pub async fn answer(&self, payload: Value, invocation: &Invocation) -> Reply {
        match self.try_answer(payload, invocation).await {
            Ok(reply) => reply,
            Err(Failure::Refused(refusal, _)) => Reply::refusal(&refusal),
            Err(Failure::Fault(fault)) => {
                tracing::error!(%fault, id = invocation.request_id, "unavailable");
                Reply::refusal(&fault.refusal())
            }
        }
    }

    async fn try_answer(&self, payload: Value, invocation: &Invocation) -> Result<Reply, Failure> {
        let request = Request::read(payload)?;
        if request.action == CALL_TOOL {
            return tool::call(&self.engine, request.into_call(&self.engine, invocation, self.url_policy).await?).await;
        }
        let Some(action) = Action::named(&request.action) else { return Ok(actions::list(&request.action)) };
        let mut call = request.into_call(&self.engine, invocation, self.url_policy).await?;
        let is_left_out = |name: &str| call.arguments[name].is_null() || call.arguments[name] == "";
        if action == Action::Verify && is_left_out("checkpoint") && is_left_out("cursor") {
            call.arguments["checkpoint"] = serde_json::json!(self.vault.latest(&call.business).await?);
        }
        Ok(self.run(action.handler(), call).await)
    }

    /// A change can be larger than one transaction. It then hands back a cursor, and goes on here for another round.
    async fn run(&self, handler: &Handler, first: Call) -> Reply {
        let (deadline, mut call, mut round) = (Instant::now() + WORK_SLICE, first.clone(), 1);
        loop {
            let reply = self.engine.run(handler, &call).await;
            match reply.0.get("cursor") {
                Some(cursor) if handler.write_mode != WriteMode::Reads && Instant::now() < deadline => {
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
