//! The MCP endpoint. It checks who is calling, the role and the rate, and hands each call to its tool.

mod address;
mod admission;
mod dispatch;
mod endpoint;
mod invoke;
mod oauth;
mod protocol;
mod rate;
mod response;

pub use invoke::{InProcess, Invoke, Lambda, function_name};
pub use oauth::metadata_urls;
pub use protocol::serve_stdio;
pub use slotkeeper_tools::Tool;

use std::sync::Arc;

use slotkeeper_engine::Engine;
use slotkeeper_rules::access::url_policy::UrlPolicy;

#[derive(Clone)]
pub struct Router {
    engine: Engine,
    tools: Arc<dyn Invoke>,
    issuers: Arc<oauth::Issuers>,
    /// Whether a hosted desk signs assistants in.
    has_desk: bool,
}

impl Router {
    pub fn new(engine: Engine, tools: impl Invoke + 'static, url_policy: UrlPolicy) -> Self {
        Self { engine, tools: Arc::new(tools), issuers: oauth::Issuers::new(url_policy).into(), has_desk: false }
    }

    pub fn with_desk(self, has_desk: bool) -> Self {
        Self { has_desk, ..self }
    }

    /// With the tools in this process instead of in their own functions.
    pub fn in_process(engine: Engine) -> Self {
        Self::new(engine.clone(), InProcess(engine), UrlPolicy::PublicOrLoopback)
    }
}
