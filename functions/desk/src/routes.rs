//! Every address that the desk serves.
//!
//! Each handler extracts a [`DeskRequest`], so the host and the size are checked before anything else, even for a 404.

use axum::Router;
use axum::extract::Path;
use axum::extract::rejection::PathRejection;
use axum::http::StatusCode;
use axum::response::Response;
use axum::routing::{MethodRouter, any};
use serde::Deserialize;
use slotkeeper_rules::access::site::DESK;

use crate::oauth::{authorize, issuer, registration, token};
use crate::request::{Desk, DeskRequest};
use crate::{join, page, response, staff};

pub fn routes(desk: Desk) -> Router {
    // A gateway may drop the last slash, so a redirect from `/desk` to `/desk/` could loop. The page adds the slash instead.
    let desk_page = only().get(async |_: DeskRequest| page::DESK.response());
    Router::new()
        .route("/", only().get(redirect_to_desk))
        .route("/desk", desk_page.clone())
        .route("/desk/", desk_page)
        .route("/desk/{name}", only().get(picture))
        .route("/desk/staff", only().post(staff::take_action))
        .route("/desk/join", only().post(join::open_invitation))
        .route("/.well-known/oauth-authorization-server/desk/oauth/{business}", only().get(issuer::metadata))
        .route("/desk/oauth/{business}/register", only().post(registration::register))
        .route("/desk/oauth/{business}/authorize", only().get(authorize::authorize).post(authorize::authorize))
        .route("/desk/oauth/{business}/token", only().post(token::exchange))
        .route("/desk/oauth/{business}/revoke", only().post(token::revoke))
        .fallback(only())
        .with_state(desk)
}

/// A route that answers 404, and not 405, to every method but those that are then added to it.
fn only() -> MethodRouter<Desk> {
    any(async |_: DeskRequest| not_found())
}

fn not_found() -> Response {
    response::text(StatusCode::NOT_FOUND, "There is nothing at this address.")
}

async fn redirect_to_desk(request: DeskRequest) -> Response {
    let query = request.parts.uri.query().map(|query| format!("?{query}")).unwrap_or_default();
    response::see_other(&format!("{DESK}{query}"))
}

#[derive(Deserialize)]
struct Picture {
    name: String,
}

async fn picture(path: Result<Path<Picture>, PathRejection>, _: DeskRequest) -> Response {
    path.ok().and_then(|path| page::picture(&path.name)).unwrap_or_else(not_found)
}
