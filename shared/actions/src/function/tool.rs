//! Calling an MCP tool as staff, which is how `slotkeeper stdio` needs no key. Staff can already do more than any role.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use slotkeeper_engine::{Call, Engine, Failure, Reply, arguments};
use slotkeeper_rules::access::caller::Caller;
use slotkeeper_rules::access::role::Role;
use slotkeeper_rules::base::digest::Digest;
use slotkeeper_tools::Tool;

#[derive(Deserialize, JsonSchema)]
struct CallTool {
    role: Role,
    staff: Option<String>,
    tool: String,
    #[serde(default)]
    arguments: Value,
}

pub async fn call(engine: &Engine, call: Call) -> Result<Reply, Failure> {
    let CallTool { role, staff, tool, arguments } = arguments::read(&call.arguments)?;
    let caller = Caller::of(role, role.holder(&call.config.business()?, staff.as_deref())?);
    // A preview changes nothing, yet repeating its call could confirm it. So the key stands for the whole call.
    let id = call.idempotency_key.map_or(call.id, |key| Digest::of(&key).as_str()[..32].into());
    let call = Call { id, caller, tool, arguments, idempotency_key: None, ..call };
    Ok(match Tool::of_call(&call) {
        Ok(tool) => engine.run(&tool.handler, &call).await,
        Err(refusal) => engine.refuse(&refusal, &call, crate::action::known_name(&call.tool)).await,
    })
}
