//! Reads the staff function's replies, for commands that go on only if a reply is good.

use anyhow::{Result, anyhow};
use serde_json::Value;
use slotkeeper_engine::Reply;
use slotkeeper_rules::business::Business;
use slotkeeper_rules::config;

/// The reply's fields, or its refusal as an error.
pub fn accepted(reply: Reply) -> Result<Value> {
    if reply.is_ok() { Ok(reply.0) } else { Err(anyhow!("{}", reply.0["message"].as_str().unwrap_or_default())) }
}

/// Reads the business file that the `config` action gave.
pub fn read_business(file: &Value) -> Result<Business> {
    config::read_stored(file).map_err(|mistake| anyhow!("the business file is for another version: {mistake}"))
}
