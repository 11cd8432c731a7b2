//! The tools as MCP describes and answers them.

use std::sync::Arc;

use futures::future::BoxFuture;
use rmcp::model::{
    CacheScope, CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig, ToolAnnotations,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::Value;
use slotkeeper_engine::Reply;
use slotkeeper_rules::access::role::Role;
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_tools::{Effect, Tool, instructions};

/// Answers a call, given the tool's name and its arguments.
pub type Calls = Arc<dyn Fn(String, Value) -> BoxFuture<'static, Reply> + Send + Sync>;

#[derive(Clone)]
pub struct Server {
    pub role: Role,
    pub tools: Vec<&'static Tool>,
    pub calls: Calls,
}

/// Serves the `tools` of `role` on standard input and output, until input ends.
pub async fn serve_stdio(
    role: Role,
    tools: Vec<&'static Tool>,
    calls: Calls,
) -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
    match (Server { role, tools, calls }).serve(rmcp::transport::stdio()).await {
        Err(rmcp::service::ServerInitializeError::ConnectionClosed(_)) => {}
        running => drop(running?.waiting().await?),
    }
    Ok(())
}

fn describe(tool: &Tool) -> rmcp::model::Tool {
    let mut input = (tool.handler.input_schema)();
    let description = input.shift_remove("description").and_then(|text| text.as_str().map(String::from));
    // Every tool can be repeated safely, and none reaches beyond the diary.
    let hints = ToolAnnotations::new()
        .read_only(tool.effect == Effect::Reads)
        .destructive(tool.effect == Effect::Alters)
        .idempotent(true)
        .open_world(false);
    rmcp::model::Tool::new(tool.handler.name, description.unwrap_or_default(), input)
        .with_title(tool.title)
        .with_raw_output_schema((tool.output_schema)().into())
        .with_annotations(hints)
}

impl Server {
    async fn call(&self, name: &str, arguments: Value) -> Result<CallToolResult, ErrorData> {
        let reply = (self.calls)(name.into(), arguments).await;
        match reply.error() {
            None => Ok(CallToolResult::structured(reply.0)),
            Some(code) if code == Refusal::UnknownTool.code() => Err(ErrorData::invalid_params("Unknown tool", None)),
            // Text only: some clients check an error's structured content against the output schema.
            Some(_) => Ok(CallToolResult::error(vec![ContentBlock::text(reply.0.to_string())])),
        }
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("slotkeeper", env!("CARGO_PKG_VERSION")))
            .with_instructions(instructions(self.role))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let tools = self.tools.iter().copied().map(describe);
        // The list depends on the key, so no shared cache may keep it.
        Ok(ListToolsResult::with_all_items(tools.collect()).with_cache_scope(CacheScope::Private).with_ttl_ms(300_000))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        self.call(&request.name, request.arguments.map_or(Value::Null, Value::Object)).await.map(Into::into)
    }
}
