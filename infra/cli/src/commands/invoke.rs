//! Sends one payload from standard input to the staff function, as the AWS console would.

use anyhow::{Context, Result};
use slotkeeper_engine::Reply;
use slotkeeper_rules::base::refusal::BadInput;

use crate::backend::{Backend, Options};
use crate::input;
use crate::printing::terminal;

/// This is Lambda's own limit on a payload.
const MAX_PAYLOAD_MIB: u64 = 6;

/// Prints the reply as JSON, and returns whether the action was done.
pub async fn invoke(options: &Options) -> Result<bool> {
    let text = input::read(std::io::stdin(), "The payload", MAX_PAYLOAD_MIB);
    let reply = match text.and_then(|text| serde_json::from_str(&text).context("The payload is not JSON")) {
        Ok(payload) => Backend::open(options).await?.invoke(payload).await?,
        Err(error) => Reply::refusal(&BadInput::CommandFailed { why: format!("{error:#}") }.into()),
    };
    terminal::json(&reply.0)?;
    Ok(reply.is_ok())
}
