//! Serves MCP on standard input and output. It calls tools through the staff function, and so needs no key.

use std::sync::Arc;

use anyhow::{Result, anyhow};
use serde_json::{Value, json};
use slotkeeper_actions::CALL_TOOL;
use slotkeeper_engine::Reply;
use slotkeeper_router::Tool;
use slotkeeper_rules::access::role::Role;
use slotkeeper_rules::base::refusal::Refusal;

use crate::backend::{Backend, read_business};
use crate::printing::terminal::complain;

pub async fn serve(mut backend: Backend, role: Role, staff: Option<String>) -> Result<()> {
    let file = backend.config().await?;
    let business = read_business(&file)?;
    role.holder(&business, staff.as_deref())?;
    let tools = Tool::open_to(role, &file).collect();
    // The business is fixed now, so that adding a second business does not break a client that is running.
    backend.options.business = Some(business.id.to_string());
    backend.options.by.get_or_insert("stdio".into());
    let call = move |tool: String, arguments: Value| {
        let payload = json!({"action": CALL_TOOL, "role": role, "staff": staff, "tool": tool, "arguments": arguments});
        let backend = backend.clone();
        Box::pin(async move {
            backend.invoke(payload).await.unwrap_or_else(|error| {
                complain(&format!("{error:#}"));
                Reply::refusal(&Refusal::Unavailable)
            })
        }) as _
    };
    slotkeeper_router::serve_stdio(role, tools, Arc::new(call)).await.map_err(|error| anyhow!(error))
}
