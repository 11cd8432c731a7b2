//! The address at which a deposit is paid. A GET shows the amount, and a POST leads to Stripe.
//!
//! Messaging apps fetch links to preview them, so a GET opens no session. The invoice's id is in the path, so no path is logged.

use axum::Router;
use axum::extract::State;
use axum::http::header::LOCATION;
use axum::http::{Method, StatusCode, Uri};
use axum::middleware::map_response;
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use slotkeeper_engine::money::invoices::InvoiceState;
use slotkeeper_language::Phrase;
use slotkeeper_rules::access::pay_link::{self, PREFIX};
use slotkeeper_rules::booking::checkout::CheckoutState;
use slotkeeper_store::Fault;

use crate::function::Payments;
use crate::page::{self, FRAME};
use crate::till::{BACK, Till};

/// The schedule's event is a POST to this path. The HTTP API has no route to it.
pub const TIMER_PATH: &str = "/timer";

impl Payments {
    pub fn routes(self) -> Router {
        Router::new()
            .route(&format!("{PREFIX}{{token}}"), get(answer).post(answer))
            .route(TIMER_PATH, post(run))
            .fallback(async || unknown())
            .layer(map_response(add_headers))
            .with_state(self)
    }
}

async fn add_headers(mut response: Response) -> Response {
    FRAME.add_headers(response.headers_mut());
    response
}

fn unknown() -> Response {
    (StatusCode::NOT_FOUND, Html(FRAME.in_every_language(Phrase::NothingToPay))).into_response()
}

fn unavailable(fault: Fault) -> Response {
    tracing::error!(%fault, "unavailable");
    (StatusCode::SERVICE_UNAVAILABLE, Html(FRAME.in_every_language(Phrase::TryAgain))).into_response()
}

async fn run(State(payments): State<Payments>, uri: Uri) -> Response {
    // `lambda_http` resolves dot segments after the HTTP API has chosen the route. Only the schedule's event names no host.
    if uri.host().is_some() {
        return unknown();
    }
    payments.run().await.map_or_else(unavailable, |()| StatusCode::NO_CONTENT.into_response())
}

async fn answer(State(payments): State<Payments>, method: Method, uri: Uri) -> Response {
    Box::pin(try_answer(&payments, uri.path(), method == Method::POST, uri.query() == Some(BACK)))
        .await
        .unwrap_or_else(unavailable)
}

async fn try_answer(payments: &Payments, path: &str, is_a_press: bool, is_back: bool) -> Result<Response, Fault> {
    let Some((business, id)) = pay_link::parse(path) else { return Ok(unknown()) };
    let store = payments.engine.store.of(&business);
    let (till, invoice) = futures::try_join!(Till::of(payments, &business), InvoiceState::read(store, &id))?;
    let Some(till) = till.filter(|_| invoice.checkout.is_some() || !invoice.bookings.is_empty()) else {
        return Ok(unknown());
    };
    let asked = if is_a_press && till.business.takes_cards {
        till.open_session(invoice).await
    } else if is_back {
        till.attend(invoice).await
    } else {
        Ok(invoice)
    };
    let invoice = match asked {
        Ok(invoice) => invoice,
        Err(stopped) => {
            stopped.log(&business);
            InvoiceState::read(store, &id).await?
        }
    };
    let is_payable = invoice.payable(till.now()).is_some();
    let (status, problem) = match invoice.state() {
        Some(CheckoutState::Open { url, .. }) if is_a_press && invoice.is_asked_rightly(till.now()) => {
            return Ok((StatusCode::SEE_OTHER, [(LOCATION, url.as_str())], Html("")).into_response());
        }
        Some(CheckoutState::Open { .. }) if is_back => (StatusCode::OK, Some(Phrase::Checking)),
        _ if is_a_press && is_payable => (StatusCode::SERVICE_UNAVAILABLE, Some(Phrase::CannotPay)),
        _ => (StatusCode::OK, None),
    };
    Ok((status, Html(page::of(&till, &invoice, problem).await?)).into_response())
}
