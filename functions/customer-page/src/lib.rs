//! The page that a text links to. Whoever has the link is taken for the verified caller of that one booking.
//!
//! Messaging apps fetch links, so a GET changes nothing. The token is in the path, so no path is ever logged.

mod calendar;
mod change;
mod html;
mod link;
mod times;

pub use change::USE_PAGE;

use chrono::NaiveDate;
use http::header::{self, HeaderName, HeaderValue};
use http::{Method, Response, StatusCode, Uri};
use serde::Deserialize;
use slotkeeper_engine::Engine;
use slotkeeper_language::Phrase;
use slotkeeper_store::Fault;

use crate::change::Pressed;
use crate::link::Visit;

const HEADERS: [(&str, &str); 6] = [
    ("content-type", "text/html; charset=utf-8"),
    ("cache-control", "no-store"),
    ("referrer-policy", "no-referrer"),
    (
        "content-security-policy",
        "default-src 'none'; style-src 'unsafe-inline'; img-src data:; form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
    ),
    ("x-content-type-options", "nosniff"),
    ("x-robots-tag", "noindex"),
];

/// What a link on the page asks to see.
#[derive(Default, Deserialize)]
struct Query {
    show: Option<Show>,
    /// The first date to offer.
    from: Option<NaiveDate>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Show {
    Calendar,
    Move,
    Cancel,
    Disown,
}

fn response(status: StatusCode, body: String, more: &[(HeaderName, &str)]) -> Response<String> {
    let mut response = Response::new(body);
    *response.status_mut() = status;
    for (name, value) in
        HEADERS.iter().map(|(name, value)| (HeaderName::from_static(name), *value)).chain(more.iter().cloned())
    {
        HeaderValue::from_str(value).into_iter().for_each(|value| _ = response.headers_mut().insert(&name, value));
    }
    response
}

pub async fn answer(engine: &Engine, method: &Method, uri: &Uri, body: &[u8]) -> Response<String> {
    try_answer(engine, method, uri, body).await.unwrap_or_else(|fault| {
        tracing::error!(%fault, "unavailable");
        response(StatusCode::SERVICE_UNAVAILABLE, html::in_every_language(Phrase::TryAgain), &[])
    })
}

async fn try_answer(engine: &Engine, method: &Method, uri: &Uri, body: &[u8]) -> Result<Response<String>, Fault> {
    let Some(visit) = Visit::of(engine, uri.path()).await? else {
        return Ok(response(StatusCode::NOT_FOUND, html::in_every_language(Phrase::Gone), &[]));
    };
    if !visit.is_within_its_rate().await? {
        return Ok(response(
            StatusCode::TOO_MANY_REQUESTS,
            html::in_every_language(Phrase::TryAgain),
            &[(header::RETRY_AFTER, "60")],
        ));
    }
    let page = |status, body| Ok(response(status, body, &[]));
    if method == Method::POST {
        return match change::press(&visit, body).await? {
            // So that reloading repeats nothing.
            Pressed::Done => {
                Ok(response(StatusCode::SEE_OTHER, String::new(), &[(header::LOCATION, visit.token.as_str())]))
            }
            Pressed::NewPrice(wall, price) => page(StatusCode::OK, html::new_price(&visit, wall, &price)),
            Pressed::Refused(why) => {
                let visit = Visit::of(engine, uri.path()).await?.unwrap_or(visit);
                let free = if why == Phrase::Taken { times::free(&visit, None).await? } else { None };
                page(
                    StatusCode::CONFLICT,
                    free.map_or_else(|| html::booking(&visit, Some(why)), |free| html::times(&visit, &free, Some(why))),
                )
            }
        };
    }
    if ![Method::GET, Method::HEAD].contains(method) {
        return Ok(response(StatusCode::METHOD_NOT_ALLOWED, String::new(), &[(header::ALLOW, "GET, HEAD, POST")]));
    }
    let query: Query = serde_urlencoded::from_str(uri.query().unwrap_or_default()).unwrap_or_default();
    let shown = match query.show {
        Some(Show::Calendar) => {
            let file = [
                (header::CONTENT_TYPE, "text/calendar; charset=utf-8"),
                (header::CONTENT_DISPOSITION, "attachment; filename=\"booking.ics\""),
            ];
            return Ok(response(StatusCode::OK, calendar::file(&visit), &file));
        }
        _ if !visit.booking.is_upcoming(visit.now) => html::booking(&visit, None),
        Some(Show::Move) => match times::free(&visit, query.from).await? {
            Some(free) => html::times(&visit, &free, None),
            None => html::booking(&visit, Some(Phrase::ContactUs)),
        },
        Some(Show::Disown) if visit.may_disown() => html::sure(&visit, true),
        Some(Show::Cancel | Show::Disown) => html::sure(&visit, false),
        None => html::booking(&visit, None),
    };
    page(StatusCode::OK, shown)
}
