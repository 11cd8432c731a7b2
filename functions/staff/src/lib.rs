//! The staff function: one JSON object in, one out. IAM decides who may invoke it, and the router may not.

mod actions;
mod cursor;
mod request;
mod tool;
mod typed;
mod view;

pub use actions::import::{MOST_ROWS, RowOutcome, RowResult};
pub use actions::row::Row;
pub use actions::{ACTIONS, action};
pub use request::Invocation;
pub use tool::CALL_TOOL;

use std::time::Duration;

use serde_json::Value;
use slotkeeper_checkpoint::Vault;
use slotkeeper_rules::endpoint::Receivers;
use slotkeeper_rules::refusal::Refusal;
use slotkeeper_tools::call::{Call, Failure, Handler, Office, Reach, Reply};
use tokio::time::Instant;

use crate::request::Request;

/// How long one call works on a long job before it hands back a cursor.
const WORK_SLICE: Duration = Duration::from_secs(10);

#[derive(Clone)]
pub struct StaffFunction {
    office: Office,
    vault: Vault,
    receivers: Receivers,
}

impl StaffFunction {
    pub fn new(office: Office, vault: Vault, receivers: Receivers) -> Self {
        Self { office, vault, receivers }
    }

    pub async fn answer(&self, payload: Value, invocation: &Invocation) -> Reply {
        match self.try_answer(payload, invocation).await {
            Ok(reply) => reply,
            Err(Failure::Refused(refusal, _)) => Reply::refusal(&refusal),
            Err(Failure::Fault(fault)) => {
                tracing::error!(%fault, id = invocation.request_id, "unavailable");
                Reply::refusal(&Refusal::Unavailable)
            }
        }
    }

    async fn try_answer(&self, payload: Value, invocation: &Invocation) -> Result<Reply, Failure> {
        let request = Request::read(payload)?;
        if request.action == CALL_TOOL {
            return tool::call(&self.office, request.into_call(&self.office, invocation, self.receivers).await?).await;
        }
        let Some(handler) = action(&request.action) else { return Ok(actions::list(&request.action)) };
        let mut call = request.into_call(&self.office, invocation, self.receivers).await?;
        let is_left_out = |name: &str| call.arguments[name].is_null() || call.arguments[name] == "";
        if call.tool == actions::VERIFY.name && is_left_out("checkpoint") && is_left_out("cursor") {
            call.arguments["checkpoint"] = serde_json::json!(self.vault.latest(&call.business).await?);
        }
        Ok(self.run(handler, call).await)
    }

    /// A change can be larger than one transaction. It then hands back a cursor, and goes on here for another round.
    async fn run(&self, handler: &Handler, first: Call) -> Reply {
        let (deadline, mut call, mut round) = (Instant::now() + WORK_SLICE, first.clone(), 1);
        loop {
            let reply = self.office.run(handler, &call).await;
            match reply.0.get("cursor") {
                Some(cursor) if handler.reach != Reach::Reads && Instant::now() < deadline => {
                    call.arguments["cursor"] = cursor.clone()
                }
                _ => return reply,
            }
            round += 1;
            call.id = format!("{}.{round}", first.id);
        }
    }
}
