//! The page's one address. A GET shows a view of the booking, and a POST submits one of its forms.

use axum::Router;
use axum::body::Bytes;
use axum::extract::{FromRequestParts, State};
use axum::http::header::{ALLOW, CONTENT_DISPOSITION, CONTENT_TYPE, LOCATION, RETRY_AFTER};
use axum::http::request::Parts;
use axum::http::{HeaderValue, StatusCode, Uri};
use axum::middleware::map_response;
use axum::response::{Html, IntoResponse, Response};
use axum::routing::any;
use chrono::NaiveDate;
use serde::Deserialize;
use slotkeeper_engine::Engine;
use slotkeeper_language::Phrase;
use slotkeeper_rules::access::link::PREFIX;
use slotkeeper_store::Fault;

use crate::change::{self, ACCESS, Submitted};
use crate::link::OpenLink;
use crate::{calendar, html, times};

const HEADERS: [(&str, &str); 5] = [
    ("cache-control", "no-store"),
    ("referrer-policy", "no-referrer"),
    (
        "content-security-policy",
        "default-src 'none'; style-src 'unsafe-inline'; img-src data:; form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
    ),
    ("x-content-type-options", "nosniff"),
    ("x-robots-tag", "noindex"),
];

pub fn routes(engine: Engine) -> Router {
    let other_method = async |_: OpenLink| (StatusCode::METHOD_NOT_ALLOWED, [(ALLOW, "GET, HEAD, POST")], Html(""));
    Router::new()
        .route(&format!("{PREFIX}{{token}}"), any(other_method).get(show).post(submit))
        .fallback(async || NoPage::Gone)
        .layer(map_response(add_headers))
        .with_state(engine.limited_to("the customer's page", ACCESS))
}

async fn add_headers(mut response: Response) -> Response {
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

/// Why no booking is shown. The business may be unknown, so these pages are in every language.
pub enum NoPage {
    Gone,
    TooManyRequests,
    Fault(Fault),
}

impl From<Fault> for NoPage {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

impl IntoResponse for NoPage {
    fn into_response(self) -> Response {
        let try_again = || Html(html::in_every_language(Phrase::TryAgain));
        match self {
            Self::Gone => (StatusCode::NOT_FOUND, Html(html::in_every_language(Phrase::Gone))).into_response(),
            Self::TooManyRequests => {
                (StatusCode::TOO_MANY_REQUESTS, [(RETRY_AFTER, "60")], try_again()).into_response()
            }
            Self::Fault(fault) => {
                tracing::error!(%fault, "unavailable");
                (StatusCode::SERVICE_UNAVAILABLE, try_again()).into_response()
            }
        }
    }
}

impl FromRequestParts<Engine> for OpenLink {
    type Rejection = NoPage;

    async fn from_request_parts(parts: &mut Parts, engine: &Engine) -> Result<Self, NoPage> {
        let link = Self::at(engine, parts.uri.path()).await?.ok_or(NoPage::Gone)?;
        if link.count_request().await? { Ok(link) } else { Err(NoPage::TooManyRequests) }
    }
}

#[derive(Default, Deserialize)]
struct Query {
    show: Option<View>,
    /// The first date on which to offer times.
    from: Option<NaiveDate>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum View {
    Calendar,
    Move,
    Cancel,
    Disown,
}

async fn show(link: OpenLink, uri: Uri) -> Result<Response, NoPage> {
    let query: Query = serde_urlencoded::from_str(uri.query().unwrap_or_default()).unwrap_or_default();
    let page = match query.show {
        Some(View::Calendar) => {
            let headers = [
                (CONTENT_TYPE, "text/calendar; charset=utf-8"),
                (CONTENT_DISPOSITION, "attachment; filename=\"booking.ics\""),
            ];
            return Ok((headers, calendar::file(&link)).into_response());
        }
        _ if !link.booking.is_upcoming(link.now) => html::booking(&link, None),
        Some(View::Move) => match times::free(&link, query.from).await? {
            Some(free) => html::times(&link, &free, None),
            None => html::booking(&link, Some(Phrase::ContactUs)),
        },
        Some(View::Disown) if link.may_disown() => html::confirm_cancelling(&link, true),
        Some(View::Cancel | View::Disown) => html::confirm_cancelling(&link, false),
        None => html::booking(&link, None),
    };
    Ok(Html(page).into_response())
}

async fn submit(State(engine): State<Engine>, link: OpenLink, uri: Uri, form: Bytes) -> Result<Response, NoPage> {
    Ok(match change::submit(&link, &form).await {
        // After a redirect, reloading the page does not submit the form again.
        Submitted::Done => (StatusCode::SEE_OTHER, [(LOCATION, link.token.as_str())], Html("")).into_response(),
        Submitted::NewPrice { to, price } => Html(html::new_price(&link, to, price)).into_response(),
        Submitted::Refused(why) => {
            // The refusal may mean that the booking has changed, so it is read again.
            let link = OpenLink::at(&engine, uri.path()).await?.unwrap_or(link);
            let free = if why == Phrase::Taken { times::free(&link, None).await? } else { None };
            let page = match free {
                Some(free) => html::times(&link, &free, Some(why)),
                None => html::booking(&link, Some(why)),
            };
            (StatusCode::CONFLICT, Html(page)).into_response()
        }
    })
}
