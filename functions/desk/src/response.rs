//! The desk's responses. Each has the headers that keep it out of caches and frames.

use axum::body::Body;
use axum::http::header::{CONTENT_SECURITY_POLICY, CONTENT_TYPE, LOCATION, RETRY_AFTER};
use axum::http::{HeaderName, HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use serde_json::Value;
use slotkeeper_engine::{Failure, Reply};
use slotkeeper_rules::base::refusal::Refusal;

const POLICY: &str = "default-src 'none'; base-uri 'none'; frame-ancestors 'none'";
const HEADERS: [(&str, &str); 6] = [
    ("cache-control", "no-store"),
    ("content-security-policy", POLICY),
    // With `no-referrer`, a browser would also hide the origin of our own forms from us.
    ("referrer-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("x-frame-options", "DENY"),
    ("x-robots-tag", "noindex"),
];

/// Sets a header, unless `value` cannot be one.
pub fn with_header(mut response: Response, name: HeaderName, value: &str) -> Response {
    if let Ok(value) = HeaderValue::from_str(value) {
        response.headers_mut().insert(name, value);
    }
    response
}

pub fn of(status: StatusCode, content_type: &'static str, body: impl Into<Body>) -> Response {
    let retry_after = (status == StatusCode::TOO_MANY_REQUESTS).then_some([(RETRY_AFTER, "60")]);
    (status, HEADERS, [(CONTENT_TYPE, content_type)], retry_after, body.into()).into_response()
}

pub fn text(status: StatusCode, text: &'static str) -> Response {
    of(status, "text/plain; charset=utf-8", text)
}

/// `allowed` holds the directives that this page adds to the content security policy.
pub fn html(status: StatusCode, html: String, allowed: &str) -> Response {
    with_header(of(status, "text/html; charset=utf-8", html), CONTENT_SECURITY_POLICY, &format!("{POLICY}; {allowed}"))
}

pub fn json(status: StatusCode, body: &Value) -> Response {
    of(status, "application/json", body.to_string())
}

pub fn see_other(location: &str) -> Response {
    with_header(text(StatusCode::SEE_OTHER, ""), LOCATION, location)
}

pub fn status_of(refusal: &Refusal) -> StatusCode {
    match refusal {
        Refusal::SignedOut => StatusCode::UNAUTHORIZED,
        Refusal::TooManyAttempts => StatusCode::TOO_MANY_REQUESTS,
        Refusal::Unavailable | Refusal::DiskFull => StatusCode::SERVICE_UNAVAILABLE,
        _ => StatusCode::BAD_REQUEST,
    }
}

/// Why a request stopped before it came to an action. A refusal by the action itself is sent with status 200 instead.
pub enum HttpError {
    UnknownHost,
    TooLarge,
    CrossSite,
    NoIssuer,
    Failed(Failure),
}

impl<T: Into<Failure>> From<T> for HttpError {
    fn from(failure: T) -> Self {
        Self::Failed(failure.into())
    }
}

impl IntoResponse for HttpError {
    fn into_response(self) -> Response {
        match self {
            Self::UnknownHost => {
                text(StatusCode::FORBIDDEN, "That host is not served here. For a tunnel, use serve --public-url.")
            }
            Self::TooLarge => text(StatusCode::PAYLOAD_TOO_LARGE, "The request is over 256 KiB."),
            Self::CrossSite => text(StatusCode::FORBIDDEN, "Only the desk's own page may send this."),
            Self::NoIssuer => text(StatusCode::NOT_FOUND, "No one signs in at this address."),
            Self::Failed(failure) => {
                let refusal = failure.into_refusal();
                json(status_of(&refusal), &Reply::refusal(&refusal).0)
            }
        }
    }
}
