//! Serves a page on loopback so that no other web page, and no other user of the machine, can act through it.

use anyhow::Result;
use axum::extract::{Path, Request};
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::{Next, from_fn};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use slotkeeper_desk::page::{Page, picture};
use slotkeeper_rules::access::site::Hosts;
use slotkeeper_rules::base::digest::Digest;
use slotkeeper_rules::base::id;

use crate::printing::terminal::say;
use crate::servers::port::{listen, run};

/// Serves `page` at `/`, and `routes` to those who have the token.
pub async fn serve(page: &'static Page, port: u16, routes: axum::Router) -> Result<()> {
    let listener = listen(port).await?;
    let port = listener.local_addr()?.port();
    let token = id::secret(&mut rand::rng());
    // The token is printed rather than handed to a browser, whose command line other users could read. As a fragment
    // it stays out of requests and their logs.
    say(&format!("Open http://127.0.0.1:{port}/#{token}"))?;

    let digest = Digest::of(&token);
    let check_token = move |request: Request, next: Next| {
        let has_token = Digest::of(text(request.headers(), "x-page-token")) == digest;
        async move { if has_token { next.run(request).await } else { StatusCode::UNAUTHORIZED.into_response() } }
    };
    let pictures = async |Path(name): Path<String>| picture(&name).ok_or(StatusCode::NOT_FOUND);
    let app = routes.layer(from_fn(check_token)).route("/", get(async || page.response()));
    run(listener, app.route("/{name}", axum::routing::any(pictures)).layer(from_fn(keep_to_own_origin))).await
}

fn text<'a>(headers: &'a HeaderMap, name: &str) -> &'a str {
    headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
}

async fn keep_to_own_origin(request: Request, next: Next) -> Response {
    let headers = request.headers();
    let host = text(headers, "host");
    let is_foreign = headers.contains_key(header::ORIGIN) && !Hosts::Loopback.is_own(host, text(headers, "origin"));
    if is_foreign || Hosts::Loopback.site(host).is_none() {
        StatusCode::FORBIDDEN.into_response()
    } else {
        next.run(request).await
    }
}
