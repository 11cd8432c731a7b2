//! The page that stands in for Stripe's own, and says so.

use axum::Router;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::get;
use maud::{DOCTYPE, html};

use crate::{PretendStripe, SessionStatus};

pub const PREFIX: &str = "/pretend-checkout/";

impl PretendStripe {
    pub fn routes(self) -> Router {
        Router::new().route(&format!("{PREFIX}{{session}}"), get(show).post(pay)).with_state(self)
    }
}

fn ended() -> Response {
    (StatusCode::NOT_FOUND, "This pretend checkout has ended.").into_response()
}

async fn show(State(stripe): State<PretendStripe>, Path(id): Path<String>) -> Response {
    let ledger = stripe.ledger();
    let Some(session) = ledger.sessions.iter().find(|it| it.id == id && it.status == SessionStatus::Open) else {
        return ended();
    };
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head { meta charset="utf-8"; meta name="viewport" content="width=device-width, initial-scale=1"; title { "Pretend checkout" } }
            body style="max-width: 28rem; margin: 1rem auto; padding: 1rem; border: 0.5rem dashed #b45309; font: 1.1rem system-ui" {
                main {
                    h1 { "Pretend checkout" }
                    p { "This is a trial. It is not Stripe, it takes no card, and no money moves." }
                    p { strong { (session.title) } }
                    form method="post" { button style="padding: 0.8rem; font: inherit" { "Pretend to pay" } }
                    p { a href=(session.cancel_url) { "Go back without paying" } }
                }
            }
        }
    };
    Html(page.into_string()).into_response()
}

async fn pay(State(stripe): State<PretendStripe>, Path(id): Path<String>) -> Response {
    stripe.ledger().pay(&id).map_or_else(ended, |session| Redirect::to(&session.success_url).into_response())
}
