//! The cookies in which a device keeps its passes. There is one for each business, so that one phone can serve several.

use axum::http::HeaderMap;
use axum::http::header::{COOKIE, SET_COOKIE};
use axum::response::Response;
use chrono::TimeDelta;
use cookie::{Cookie, SameSite};
use slotkeeper_rules::access::grant::IDLE_LIMIT;
use slotkeeper_rules::access::pass::{Pass, PassKind};

use crate::response::with_header;

/// A cookie's name is this, followed by the business's id.
const PREFIX: &str = "__Host-slotkeeper-";
const MAX_COOKIES: usize = 10;

/// The passes that a request's cookies hold. They have not been checked.
pub fn passes(headers: &HeaderMap) -> Vec<Pass> {
    let headers = headers.get_all(COOKIE).into_iter().filter_map(|it| it.to_str().ok());
    let pass = |cookie: Cookie| {
        let business = cookie.name().strip_prefix(PREFIX)?;
        Pass::parse(cookie.value()).filter(|pass| pass.kind == PassKind::Device && pass.business.as_str() == business)
    };
    headers.flat_map(Cookie::split_parse).flatten().filter_map(pass).take(MAX_COOKIES).collect()
}

/// Has the browser keep `pass` for as long as an unused device stays signed in.
pub fn keep(response: Response, pass: &Pass) -> Response {
    set(response, pass, IDLE_LIMIT)
}

pub fn forget(response: Response, pass: &Pass) -> Response {
    set(response, pass, TimeDelta::zero())
}

fn set(response: Response, pass: &Pass, max_age: TimeDelta) -> Response {
    // `Lax`, because a link in a mail and an assistant's request for consent both come from another site.
    let cookie = Cookie::build((format!("{PREFIX}{}", pass.business), pass.reveal()))
        .path("/")
        .secure(true)
        .http_only(true)
        .same_site(SameSite::Lax)
        .max_age(cookie::time::Duration::seconds(max_age.num_seconds()));
    with_header(response, SET_COOKIE, &cookie.to_string())
}
