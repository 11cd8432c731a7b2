//! Answers, each with the headers that keep it out of caches and frames.

use http::header::{CONTENT_SECURITY_POLICY, CONTENT_TYPE, RETRY_AFTER};
use http::{HeaderName, HeaderValue, Response, StatusCode};
use serde_json::Value;
use slotkeeper_engine::Reply;
use slotkeeper_rules::base::refusal::Refusal;

pub type Answer = Response<Vec<u8>>;

pub const POLICY: &str = "default-src 'none'; base-uri 'none'; frame-ancestors 'none'";
const HEADERS: [(&str, &str); 5] = [
    ("cache-control", "no-store"),
    // With no referrer at all, a browser would also hide a form's origin from us.
    ("referrer-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("x-frame-options", "DENY"),
    ("x-robots-tag", "noindex"),
];

pub fn with(mut answer: Answer, name: HeaderName, value: &str) -> Answer {
    if let Ok(value) = HeaderValue::from_str(value) {
        answer.headers_mut().insert(name, value);
    }
    answer
}

pub fn of(status: StatusCode, kind: &str, body: impl Into<Vec<u8>>) -> Answer {
    let mut answer = Response::new(body.into());
    *answer.status_mut() = status;
    answer
        .headers_mut()
        .extend(HEADERS.map(|(name, it)| (HeaderName::from_static(name), HeaderValue::from_static(it))));
    let answer = with(with(answer, CONTENT_TYPE, kind), CONTENT_SECURITY_POLICY, POLICY);
    if status == StatusCode::TOO_MANY_REQUESTS { with(answer, RETRY_AFTER, "60") } else { answer }
}

pub fn text(status: StatusCode, text: &'static str) -> Answer {
    of(status, "text/plain; charset=utf-8", text)
}

pub fn html(status: StatusCode, html: String, policy: &str) -> Answer {
    with(of(status, "text/html; charset=utf-8", html), CONTENT_SECURITY_POLICY, &format!("{POLICY}; {policy}"))
}

pub fn json(status: StatusCode, body: &Value) -> Answer {
    of(status, "application/json", body.to_string())
}

pub fn status_of(refusal: &Refusal) -> StatusCode {
    match refusal {
        Refusal::SignedOut => StatusCode::UNAUTHORIZED,
        Refusal::TooManyAttempts => StatusCode::TOO_MANY_REQUESTS,
        Refusal::Unavailable | Refusal::DiskFull => StatusCode::SERVICE_UNAVAILABLE,
        _ => StatusCode::BAD_REQUEST,
    }
}

/// For a request that came to no action.
pub fn refusal(refusal: &Refusal) -> Answer {
    json(status_of(refusal), &Reply::refusal(refusal).0)
}

pub fn cross_site() -> Answer {
    text(StatusCode::FORBIDDEN, "Only the desk's own page may send this.")
}
