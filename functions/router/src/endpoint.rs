//! MCP's Streamable HTTP, with no session: every request stands alone, and gets plain JSON.
//!
//! A request is checked in this order: its host, its path, its web origin, its size, its credentials, and its JSON.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use axum::Json;
use axum::body::{Body, Bytes, to_bytes};
use axum::extract::{FromRequestParts, Path, Request, State};
use axum::http::header::{ACCEPT, CONTENT_LENGTH, HOST, ORIGIN};
use axum::http::request::Parts;
use axum::http::{HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::any;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use serde::Deserialize;
use serde_json::Value;
use slotkeeper_engine::{Engine, Reply};
use slotkeeper_rules::access::role::Role;
use slotkeeper_rules::access::site::Hosts;
use slotkeeper_rules::access::url_policy::UrlPolicy;
use slotkeeper_rules::base::id::BusinessId;
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_tools::Tool;

use crate::access::ACCESS;
use crate::address::{Address, METADATA};
use crate::admission::{Admission, Denial, Gate, header};
use crate::dispatch::Dispatcher;
use crate::invoke::{InProcess, Invoke};
use crate::metadata::Metadata;
use crate::oauth::Issuers;
use crate::protocol::{Calls, Server};
use crate::response::{error, unauthorized, unavailable};

const MAX_BYTES: usize = 256 * 1024;

#[derive(Clone)]
pub struct Router {
    gate: Gate,
    dispatcher: Dispatcher,
}

#[derive(Clone)]
struct Shared {
    router: Router,
    hosts: Hosts,
}

impl Router {
    pub fn new(engine: Engine, tools: impl Invoke + 'static, url_policy: UrlPolicy) -> Self {
        let engine = engine.limited_to("the router", ACCESS);
        let gate = Gate { engine: engine.clone(), issuers: Issuers::new(url_policy).into(), has_desk: false };
        Self { gate, dispatcher: Dispatcher { engine, tools: Arc::new(tools), desk_site: None, site: None } }
    }

    /// Runs the tools in this process instead of in their own functions.
    pub fn in_process(engine: Engine) -> Self {
        Self::new(engine.clone(), InProcess(engine), UrlPolicy::PublicOrLoopback)
    }

    /// `site` is the origin of the links at which deposits are paid.
    pub fn with_site(mut self, site: String) -> Self {
        self.dispatcher.site = Some(site);
        self
    }

    /// `site` is the origin of the hosted desk, if there is one. Assistants can sign in through it, and tools link to it.
    pub fn with_desk(mut self, site: Option<String>) -> Self {
        self.gate.has_desk = site.is_some();
        self.dispatcher.desk_site = site;
        self
    }

    pub fn routes(self, hosts: Hosts) -> axum::Router {
        let mcp = any(mcp);
        let metadata = any(metadata);
        let mut routes = axum::Router::new();
        for (path, handler) in [
            ("/mcp".into(), &mcp),
            ("/mcp/{business}".into(), &mcp),
            ("/mcp/{business}/{suffix}".into(), &mcp),
            (METADATA.into(), &metadata),
            (format!("{METADATA}/mcp/{{business}}"), &metadata),
            (format!("{METADATA}/mcp/{{business}}/{{suffix}}"), &metadata),
        ] {
            // People paste addresses with a slash at the end, and not every client follows a redirect.
            routes = routes.route(&path, handler.clone()).route(&format!("{path}/"), handler.clone());
        }
        routes.fallback(async |_: Site| not_found()).with_state(Shared { router: self, hosts })
    }
}

fn not_found() -> Response {
    error(StatusCode::NOT_FOUND, "The MCP endpoint is /mcp.")
}

/// The origin at which the request reached us. Extracting it refuses a host that is not served.
struct Site(String);

impl FromRequestParts<Shared> for Site {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, shared: &Shared) -> Result<Self, Response> {
        let site = shared.hosts.site(header(&parts.headers, HOST).unwrap_or_default());
        site.map(Self).ok_or_else(|| {
            error(StatusCode::FORBIDDEN, "That host is not served here. For a tunnel, use serve --public-url.")
        })
    }
}

#[derive(Deserialize)]
struct PathParameters {
    business: Option<BusinessId>,
    suffix: Option<Suffix>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Suffix {
    Signin,
}

impl FromRequestParts<Shared> for Address {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, shared: &Shared) -> Result<Self, Response> {
        let Site(origin) = Site::from_request_parts(parts, shared).await?;
        let Path(PathParameters { business, suffix }) =
            Path::from_request_parts(parts, shared).await.map_err(|_| not_found())?;
        Ok(Self { origin, business, is_signin: suffix.is_some() })
    }
}

async fn metadata(State(Shared { router, .. }): State<Shared>, address: Address) -> Response {
    match Metadata::of(address, &router.gate.engine.store, router.gate.has_desk).await {
        Ok(Some(metadata)) => Json(metadata).into_response(),
        Ok(None) => error(StatusCode::NOT_FOUND, "No one signs in at this address."),
        Err(fault) => unavailable(&fault),
    }
}

async fn mcp(State(Shared { router, hosts }): State<Shared>, address: Address, request: Request) -> Response {
    let (parts, body) = request.into_parts();
    let host = header(&parts.headers, HOST).unwrap_or_default();
    let is_allowed = |origin| hosts.is_own(host, origin) || hosts.lets_in_assistants_from(origin);
    if parts.headers.contains_key(ORIGIN) && !header(&parts.headers, ORIGIN).is_some_and(is_allowed) {
        return error(StatusCode::FORBIDDEN, "Requests from other web origins are not allowed.");
    }
    match to_bytes(body, MAX_BYTES).await {
        Ok(body) => answer_message(&router, &address, parts, body).await,
        Err(_) => error(StatusCode::PAYLOAD_TOO_LARGE, "The request must arrive whole, and within 256 KiB."),
    }
}

async fn answer_message(router: &Router, address: &Address, parts: Parts, body: Bytes) -> Response {
    let message: Option<Value> = serde_json::from_slice(&body).ok();
    let call = message.as_ref().filter(|message| message["method"] == "tools/call");

    let admission = match router.gate.admit(address, &parts.headers, call.is_some()).await {
        Ok(admission) => Some(Arc::new(admission)),
        Err(Denial::Unknown) => return unauthorized(address, None),
        Err(Denial::BadToken(why)) => {
            tracing::warn!(address = address.resource(), why, "a token was refused");
            return unauthorized(address, Some(why));
        }
        Err(Denial::NotListed(subject)) => {
            let message = format!(
                "The business file does not list this account. To let it in, add subject = {subject:?} to [oauth].users."
            );
            return error(StatusCode::FORBIDDEN, &message);
        }
        Err(Denial::Fault(fault)) => {
            let response = unavailable(&fault);
            // A tool call gets the refusal `unavailable` instead, which a model can read and act on.
            if call.is_none() {
                return response;
            }
            None
        }
    };
    // rmcp is given the message as it was parsed here, so that the two cannot disagree on whether it is a call.
    let Some(text) = message.as_ref().map(Value::to_string).or(body.is_empty().then(String::new)) else {
        return error(StatusCode::BAD_REQUEST, "The body is not JSON.");
    };
    let was_called = Arc::new(AtomicBool::new(false));
    let response = speak_mcp(server(&router.dispatcher, admission.clone(), was_called.clone()), parts, text).await;

    // A call that rmcp turned away is logged all the same.
    if let (Some(call), Some(admission)) = (call, &admission)
        && !was_called.load(Ordering::Relaxed)
    {
        router.dispatcher.call(admission, call["params"]["name"].as_str().unwrap_or_default(), None).await;
    }
    response
}

/// The MCP server for one request. `admission` is `None` if the credentials could not be checked, and every call is then
/// refused as `unavailable`.
fn server(dispatcher: &Dispatcher, admission: Option<Arc<Admission>>, was_called: Arc<AtomicBool>) -> Server {
    let (role, file) = match admission.as_ref().map(|admission| &admission.identity.requester) {
        Some(requester) => (requester.caller.role, &requester.config.file),
        None => (Role::Customer, &Value::Null),
    };
    let tools = Tool::open_to(role, file).collect();
    let dispatcher = dispatcher.clone();
    let calls: Calls = Arc::new(move |tool, arguments| {
        was_called.store(true, Ordering::Relaxed);
        let dispatcher = dispatcher.clone();
        let admission = admission.clone();
        Box::pin(async move {
            match admission {
                Some(admission) => dispatcher.call(&admission, &tool, Some(arguments)).await,
                None => Reply::refusal(&Refusal::Unavailable),
            }
        })
    });
    Server { role, tools, calls }
}

async fn speak_mcp(server: Server, mut parts: Parts, body: String) -> Response {
    // rmcp insists that the client accept both types, though it only ever sends JSON. Real clients say `*/*` or JSON alone.
    parts.headers.insert(ACCEPT, HeaderValue::from_static("application/json, text/event-stream"));
    parts.headers.remove(CONTENT_LENGTH);
    let config = StreamableHttpServerConfig::default().with_legacy_session_mode(false).with_json_response(true);
    // `Site` has checked the host already.
    let config = config.disable_allowed_hosts();
    let service =
        StreamableHttpService::new(move || Ok(server.clone()), Arc::new(NeverSessionManager::default()), config);
    let (parts, body) = service.handle(Request::from_parts(parts, Body::from(body))).await.into_parts();
    // Collecting the body waits for the call to finish, even if rmcp chose to stream its answer.
    let body = to_bytes(Body::new(body), usize::MAX).await.unwrap_or_default();
    Response::from_parts(parts, body.into())
}
