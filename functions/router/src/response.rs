//! The responses to requests that never reach the protocol.

use axum::Json;
use axum::http::header::WWW_AUTHENTICATE;
use axum::http::{HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use serde_json::json;
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_store::Fault;

use crate::address::Address;

/// An HTTP error, with a JSON-RPC error as its body.
pub fn error(status: StatusCode, message: &str) -> Response {
    let body = json!({"jsonrpc": "2.0", "id": null, "error": {"code": -32000, "message": message}});
    (status, Json(body)).into_response()
}

/// Also logs the fault.
pub fn unavailable(fault: &Fault) -> Response {
    tracing::error!(%fault, "unavailable");
    error(StatusCode::SERVICE_UNAVAILABLE, &Refusal::Unavailable.to_string())
}

pub fn unauthorized(address: &Address, why: Option<&str>) -> Response {
    // The body says why too, because a gateway in front may rename the header.
    let message = why.unwrap_or("Send a valid key or token as \"Authorization: Bearer …\".");
    let mut response = error(StatusCode::UNAUTHORIZED, message);
    if let Ok(challenge) = HeaderValue::try_from(address.challenge(why)) {
        response.headers_mut().insert(WWW_AUTHENTICATE, challenge);
    }
    response
}
