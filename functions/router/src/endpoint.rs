//! Streamable HTTP with no session: every request stands alone, and gets plain JSON.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use bytes::Bytes;
use http::header::{ACCEPT, CONTENT_LENGTH, HOST, ORIGIN, WWW_AUTHENTICATE};
use http::request::Parts;
use http::{HeaderValue, Request, Response, StatusCode};
use http_body_util::{BodyExt, Full, Limited};
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use serde_json::Value;
use slotkeeper_engine::Reply;
use slotkeeper_rules::access::role::Role;
use slotkeeper_rules::access::site::Hosts;
use slotkeeper_rules::base::refusal::{BadInput, Refusal};
use slotkeeper_store::Fault;
use slotkeeper_tools::Tool;

use crate::Router;
use crate::address::{Address, Route};
use crate::admission::Denial;
use crate::dispatch::Session;
use crate::protocol::{Calls, Server};
use crate::response::{self as answer, Answer, header, problem};

const MAX_BYTES: usize = 256 * 1024;

fn unavailable(fault: &Fault) -> Answer {
    tracing::error!(%fault, "unavailable");
    problem(StatusCode::SERVICE_UNAVAILABLE, &Refusal::Unavailable.to_string())
}

fn unauthorized(address: &Address, why: Option<&str>) -> Answer {
    // The body says why too, as something in front may rename the header.
    let message = why.unwrap_or("Send a valid key or token as \"Authorization: Bearer …\".");
    let mut answer = problem(StatusCode::UNAUTHORIZED, message);
    answer.headers_mut().extend(HeaderValue::try_from(address.challenge(why)).map(|it| (WWW_AUTHENTICATE, it)));
    answer
}

impl Router {
    pub async fn answer<B>(&self, request: Request<B>, hosts: &Hosts) -> Answer
    where
        B: http_body::Body<Error: Into<Box<dyn std::error::Error + Send + Sync>>>,
    {
        let (parts, body) = request.into_parts();
        let host = header(&parts.headers, HOST).unwrap_or_default();
        let Some(site) = hosts.site(host) else {
            return problem(
                StatusCode::FORBIDDEN,
                "That host is not served here. For a tunnel, use serve --public-url.",
            );
        };
        let address = match Route::of(parts.uri.path(), site) {
            Some(Route::Mcp(address)) => address,
            Some(Route::Metadata(address)) => return self.metadata(address).await,
            None => return problem(StatusCode::NOT_FOUND, "The MCP endpoint is /mcp."),
        };
        let is_allowed = |origin| hosts.is_own(host, origin) || hosts.lets_in_assistants_from(origin);
        if parts.headers.contains_key(ORIGIN) && !header(&parts.headers, ORIGIN).is_some_and(is_allowed) {
            return problem(StatusCode::FORBIDDEN, "Requests from other web origins are not allowed.");
        }
        match Limited::new(body, MAX_BYTES).collect().await {
            Ok(body) => self.answer_whole(&address, parts, body.to_bytes()).await,
            Err(_) => problem(StatusCode::PAYLOAD_TOO_LARGE, "The request must arrive whole, and within 256 KiB."),
        }
    }

    async fn metadata(&self, address: Address) -> Answer {
        match self.describe(address).await {
            Ok(metadata) => answer::json(StatusCode::OK, &metadata),
            Err(Denial::Fault(fault)) => unavailable(&fault),
            Err(_) => problem(StatusCode::NOT_FOUND, "No one signs in at this address."),
        }
    }

    async fn answer_whole(&self, address: &Address, parts: Parts, body: Bytes) -> Answer {
        let message: Option<Value> = serde_json::from_slice(&body).ok();
        let call = message.as_ref().filter(|message| message["method"] == "tools/call");

        let session = match self.admit(address, &parts.headers, call.is_some()).await {
            Ok(session) => Some(Arc::new(session)),
            Err(Denial::Unknown) => return unauthorized(address, None),
            Err(Denial::BadToken(why)) => {
                tracing::warn!(address = address.resource(), why, "a token was refused");
                return unauthorized(address, Some(why));
            }
            Err(Denial::NotListed(subject)) => {
                let message = format!(
                    "The business file does not list this account. To let it in, add subject = {subject:?} to [oauth].users."
                );
                return problem(StatusCode::FORBIDDEN, &message);
            }
            Err(Denial::Fault(fault)) => match unavailable(&fault) {
                answer if call.is_none() => return answer,
                _ => None,
            },
        };
        // rmcp is given the message as it was read here, so that the two cannot disagree on whether it is a call.
        let Some(text) = message.as_ref().map(Value::to_string).or(body.is_empty().then(String::new)) else {
            return problem(StatusCode::BAD_REQUEST, "The body is not JSON.");
        };
        let called = Arc::new(AtomicBool::new(false));
        let answer = speak_mcp(self.server(session.clone(), called.clone()), parts, text).await;

        // A call that the protocol turned away is logged all the same.
        if let (Some(call), Some(session), false) = (call, &session, called.load(Ordering::Relaxed)) {
            let malformed = BadInput::BrokenProtocol.into();
            self.call(session, call["params"]["name"].as_str().unwrap_or_default(), Value::Null, Some(malformed)).await;
        }
        answer
    }

    /// Without a session, because the key could not be checked, every call is `unavailable`.
    fn server(&self, session: Option<Arc<Session>>, called: Arc<AtomicBool>) -> Server {
        let (router, role) =
            (self.clone(), session.as_ref().map_or(Role::Customer, |session| session.identity.caller.role));
        let tools = Tool::open_to(role, session.as_ref().map_or(&Value::Null, |it| &it.identity.config.file)).collect();
        let calls: Calls = Arc::new(move |name, arguments| {
            called.store(true, Ordering::Relaxed);
            let (router, session) = (router.clone(), session.clone());
            Box::pin(async move {
                match session {
                    Some(session) => router.call(&session, &name, arguments, None).await,
                    None => Reply::refusal(&Refusal::Unavailable),
                }
            })
        });
        Server { tools, calls }
    }
}

async fn speak_mcp(server: Server, mut parts: Parts, body: String) -> Answer {
    // rmcp insists that both be accepted, though only JSON is ever sent. Real clients say `*/*` or JSON alone.
    parts.headers.insert(ACCEPT, HeaderValue::from_static("application/json, text/event-stream"));
    parts.headers.remove(CONTENT_LENGTH);
    let config = StreamableHttpServerConfig::default().with_legacy_session_mode(false).with_json_response(true);
    // The host has been judged already.
    let config = config.disable_allowed_hosts();
    let service =
        StreamableHttpService::new(move || Ok(server.clone()), Arc::new(NeverSessionManager::default()), config);
    let (parts, body) = service.handle(Request::from_parts(parts, Full::<Bytes>::from(body))).await.into_parts();
    let Ok(body) = body.collect().await;
    Response::from_parts(parts, Full::new(body.to_bytes()))
}
