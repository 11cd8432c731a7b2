//! What a tool is, and who may use each.

use schemars::JsonSchema;
use serde_json::Value;
use slotkeeper_engine::schema::{self, Schema};
use slotkeeper_engine::{Call, Handler, Operation};
use slotkeeper_rules::access::role::Role;
use slotkeeper_rules::base::refusal::Refusal;

use crate::ALL;

/// What a tool does to the diary, as MCP's annotations tell a client.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Reads,
    Adds,
    Alters,
}

#[derive(Debug)]
pub struct Tool {
    pub handler: Handler,
    pub title: &'static str,
    pub effect: Effect,
    /// The setting in the business file that must be true for this tool to be offered.
    pub switch: Option<&'static str>,
    pub output_schema: fn() -> Schema,
}

impl Tool {
    pub(crate) const fn of<T: Operation<Output: JsonSchema>>(title: &'static str, effect: Effect) -> Self {
        Self { handler: Handler::of::<T>(), title, effect, switch: None, output_schema: schema::of_reply::<T::Output> }
    }

    /// The tools that `role` may call. It takes the business `file` as JSON, so that the router need not parse it.
    pub fn open_to(role: Role, file: &Value) -> impl Iterator<Item = &'static Self> {
        ALL.iter().copied().filter(move |tool| {
            tool.handler.allowed.admits_role(role) && tool.switch.is_none_or(|key| file[key] == true)
        })
    }

    /// The tool that `call` names. A tool outside the caller's role gets the same refusal as one that does not exist.
    pub fn of_call(call: &Call) -> Result<&'static Self, Refusal> {
        Self::open_to(call.caller.role, &call.config.file)
            .find(|tool| tool.handler.name == call.tool)
            .ok_or(Refusal::UnknownTool)
    }
}
