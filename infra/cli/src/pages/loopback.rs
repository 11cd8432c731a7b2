//! Serving a page on loopback so that no other web page, and no other user of the machine, can act through it.

use anyhow::Result;
use axum::extract::Request;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::{Next, from_fn};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use rust_embed::Embed;
use slotkeeper_rules::base::digest::Digest;
use slotkeeper_rules::base::id;

use crate::output::say;
use crate::port::{listen, run};

#[derive(Embed)]
#[folder = "web"]
struct Web;

/// Serves `page` at `/`, and `routes` to those who have the token.
pub async fn serve(page: &str, port: u16, routes: axum::Router) -> Result<()> {
    let listener = listen(port).await?;
    let (port, token) = (listener.local_addr()?.port(), id::secret(&mut rand::rng()));
    // The token is printed rather than handed to a browser, whose command line other users could read. As a fragment
    // it stays out of requests and their logs.
    say(&format!("Open http://127.0.0.1:{port}/#{token}"))?;

    let digest = Digest::of(&token);
    let check_token = move |request: Request, next: Next| {
        let has_token = Digest::of(text(request.headers(), "x-page-token")) == digest;
        async move { if has_token { next.run(request).await } else { StatusCode::UNAUTHORIZED.into_response() } }
    };
    let mut app = routes.layer(from_fn(check_token));
    for (name, file) in Web::iter().filter_map(|name| Web::get(&name).map(|file| (name, file))) {
        let answer = ([(header::CONTENT_TYPE, file.metadata.mimetype().to_owned())], file.data);
        app = app.route(&format!("/{}", if name == page { "" } else { &name }), get(async || answer));
    }
    run(listener, app.layer(from_fn(move |request, next| keep_to_own_origin(port, request, next)))).await
}

fn text<'a>(headers: &'a HeaderMap, name: &str) -> &'a str {
    headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
}

async fn keep_to_own_origin(port: u16, request: Request, next: Next) -> Response {
    let (headers, host) = (request.headers(), text(request.headers(), "host"));
    let is_own_host = ["127.0.0.1", "localhost"].iter().any(|name| host == format!("{name}:{port}"));
    if !is_own_host || (headers.contains_key(header::ORIGIN) && text(headers, "origin") != format!("http://{host}")) {
        return StatusCode::FORBIDDEN.into_response();
    }
    let mut response = next.run(request).await;
    let policies = [
        (
            header::CONTENT_SECURITY_POLICY,
            "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
        ),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    response.headers_mut().extend(policies.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}
