//! The page's one address. A GET shows a view of the booking, and a POST submits one of its forms.

use axum::Router;
use axum::body::Bytes;
use axum::extract::{FromRequestParts, State};
use axum::http::header::{ALLOW, CONTENT_DISPOSITION, CONTENT_TYPE, LOCATION, RETRY_AFTER};
use axum::http::request::Parts;
use axum::http::{StatusCode, Uri};
use axum::middleware::map_response;
use axum::response::{Html, IntoResponse, Response};
use axum::routing::any;
use chrono::NaiveDate;
use serde::Deserialize;
use slotkeeper_engine::Engine;
use slotkeeper_engine::booking::disowning::Unconfirmed;
use slotkeeper_language::Phrase;
use slotkeeper_rules::access::link::PREFIX;
use slotkeeper_store::{Fault, bookings};

use crate::details::Details;
use crate::form::{Form, Submitted};
use crate::link::OpenLink;
use crate::operation::ACCESS;
use crate::views::{FRAME, View};
use crate::{calendar, times};

pub fn routes(engine: Engine) -> Router {
    let other_method = async |_: OpenLink| (StatusCode::METHOD_NOT_ALLOWED, [(ALLOW, "GET, HEAD, POST")], Html(""));
    Router::new()
        .route(&format!("{PREFIX}{{token}}"), any(other_method).get(show).post(submit))
        .fallback(async || NoPage::Gone)
        .layer(map_response(add_headers))
        .with_state(engine.limited_to("the customer's page", ACCESS))
}

async fn add_headers(mut response: Response) -> Response {
    FRAME.add_headers(response.headers_mut());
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
        let try_again = || Html(FRAME.in_every_language(Phrase::TryAgain));
        match self {
            Self::Gone => (StatusCode::NOT_FOUND, Html(FRAME.in_every_language(Phrase::Gone))).into_response(),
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
        Self::at(engine, parts.uri.path()).await?.ok_or(NoPage::Gone)
    }
}

/// Counts the request against its page's limit, in the same round trip as `reading`.
async fn within_limit<T>(link: &OpenLink, reading: impl Future<Output = Result<T, Fault>>) -> Result<T, NoPage> {
    let (is_within, read) = futures::try_join!(link.count_request(), reading)?;
    if is_within { Ok(read) } else { Err(NoPage::TooManyRequests) }
}

#[derive(Default, Deserialize)]
struct Query {
    show: Option<Show>,
    /// The handle of one member of the party. Without it, a view is about the link's own booking.
    who: Option<String>,
    /// The first date on which to offer times.
    from: Option<NaiveDate>,
    /// The id of the staff member whose times to offer.
    with: Option<String>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Show {
    Calendar,
    Move,
    Cancel,
    CancelAll,
    Disown,
    DisownOne,
}

async fn show(link: OpenLink, uri: Uri) -> Result<Response, NoPage> {
    let query: Query = serde_urlencoded::from_str(uri.query().unwrap_or_default()).unwrap_or_default();
    if matches!(query.show, Some(Show::Calendar)) {
        let party = within_limit(&link, bookings::of_party(link.store(), &link.booking, link.now)).await?;
        let headers = [
            (CONTENT_TYPE, "text/calendar; charset=utf-8"),
            (CONTENT_DISPOSITION, "attachment; filename=\"booking.ics\""),
        ];
        return Ok((headers, calendar::file(&link, &party)).into_response());
    }
    let details = within_limit(&link, Details::of(&link)).await?;
    let member = details.member(query.who.as_deref()).filter(|member| member.booking.is_upcoming(link.now));
    let page = match (query.show, member) {
        (Some(Show::CancelAll), _) if details.upcoming().next().is_some() => View::of(&details).cancel_all(),
        (Some(Show::Move), Some(member)) => {
            match times::free(&link, &member.booking, query.from, query.with.as_deref()).await? {
                Some(free) => View::of(&details).times(member, &free, None),
                None => View::of(&details).booking(Some(Phrase::ContactUs)),
            }
        }
        (Some(Show::Disown), Some(member)) if member.may_disown => {
            let unconfirmed = Unconfirmed::under(&link.phone, link.rules()).await?;
            View::of(&details).disown(member, &unconfirmed)
        }
        (Some(Show::DisownOne), Some(member)) if member.may_disown => View::of(&details).disown_one(member),
        (Some(Show::Cancel | Show::Disown | Show::DisownOne), Some(member)) => View::of(&details).cancel_one(member),
        _ => View::of(&details).booking(None),
    };
    Ok(Html(page).into_response())
}

async fn submit(State(engine): State<Engine>, link: OpenLink, uri: Uri, body: Bytes) -> Result<Response, NoPage> {
    let party = within_limit(&link, bookings::of_party(link.store(), &link.booking, link.now)).await?;
    let form = serde_urlencoded::from_bytes::<Form>(&body).ok();
    let submitted = match &form {
        Some(form) => form.submit(&link, &party).await,
        None => Submitted::Refused(Phrase::TryAgain),
    };
    let (status, new_plan, problem) = match submitted {
        // After a redirect, reloading the page does not submit the form again.
        Submitted::Done => {
            return Ok((StatusCode::SEE_OTHER, [(LOCATION, link.token.as_str())], Html("")).into_response());
        }
        Submitted::NewPlan(plan) => (StatusCode::OK, Some(plan), None),
        Submitted::Refused(why) => (StatusCode::CONFLICT, None, Some(why)),
    };
    // A refusal may mean that the booking has changed, so it is read again.
    let link = if problem.is_some() { OpenLink::at(&engine, uri.path()).await?.ok_or(NoPage::Gone)? } else { link };
    let details = Details::of(&link).await?;
    let with = form.as_ref().and_then(|form| form.with.as_deref());
    let moving = form.as_ref().and_then(|form| details.member(form.who()).zip(form.to()));
    let page = match (moving, new_plan) {
        (Some((member, _)), Some(plan)) => View::of(&details).new_plan(member, with, &plan),
        (Some((member, to)), None) if problem == Some(Phrase::Taken) => {
            match times::free(&link, &member.booking, Some(to.date()), with).await? {
                Some(free) => View::of(&details).times(member, &free, problem),
                None => View::of(&details).booking(problem),
            }
        }
        _ => View::of(&details).booking(problem),
    };
    Ok((status, Html(page)).into_response())
}
