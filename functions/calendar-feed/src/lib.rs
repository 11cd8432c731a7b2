//! The diary as iCalendar, for whoever has a feed's secret path.

use std::collections::VecDeque;

use axum::Router;
use axum::extract::State;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::http::{StatusCode, Uri};
use axum::response::IntoResponse;
use axum::routing::get;
use chrono::TimeDelta;
use icalendar::{Calendar, Component, Event, EventLike, EventStatus};
use slotkeeper_engine::{Access, Engine, Shelf};
use slotkeeper_rules::access::feed::{self, Feed};
use slotkeeper_rules::base::digest::Digest;
use slotkeeper_rules::base::status::Status;
use slotkeeper_rules::base::time::Interval;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::business::{Business, Place};
use slotkeeper_store::{Fault, bookings};

pub const ACCESS: Access = Access::NONE.gets(&[Shelf::Feeds, Shelf::Business]).lists(&[Shelf::Agenda]);

const BEHIND: TimeDelta = TimeDelta::days(30);
const AHEAD: TimeDelta = TimeDelta::days(730);
/// How many events fit in Lambda's 6 MB response, at [`EVENT_BYTES`] each. Fewer fit if each carries an address.
const MAX_EVENTS: usize = 12_000;
const EVENT_BYTES: usize = 500;

pub fn routes(engine: Engine) -> Router {
    let engine = engine.limited_to("the calendar feed", ACCESS);
    Router::new().route(&format!("{}{{*secret}}", feed::PREFIX), get(respond)).with_state(engine)
}

async fn respond(State(engine): State<Engine>, uri: Uri) -> impl IntoResponse {
    let (status, content_type, body) = match calendar(&engine, uri.path()).await {
        Ok(Some(calendar)) => (StatusCode::OK, "text/calendar; charset=utf-8", calendar.to_string()),
        Ok(None) => (StatusCode::NOT_FOUND, "text/plain", "There is no such calendar.".into()),
        // This must not be an empty calendar, or the app would think that every booking was gone.
        Err(fault) => {
            tracing::error!(%fault, "unavailable");
            (StatusCode::SERVICE_UNAVAILABLE, "text/plain", "The diary cannot be reached just now.".into())
        }
    };
    (status, [(CONTENT_TYPE, content_type), (CACHE_CONTROL, "private, no-cache")], body)
}

async fn calendar(engine: &Engine, path: &str) -> Result<Option<Calendar>, Fault> {
    let Some((business, id)) = feed::named_by(path) else { return Ok(None) };
    let store = engine.store.of(&business);
    let now = engine.world.now();
    let Some(feed) = store.get::<Feed>(&id).await?.filter(|feed| !feed.revoked && feed.path_digest == Digest::of(path))
    else {
        return Ok(None);
    };
    let Some(config) = store.config().await?.filter(|config| config.still_has(feed.holder.as_ref())) else {
        return Ok(None);
    };
    let business = config.business()?;

    // If there are too many events, past ones are left out first, from the oldest on, and then those that were called off.
    let locations = business.places.iter().map(Place::with_address).chain(business.about.address.clone());
    let location_bytes = locations.map(|location| 20 + location.len() * 5 / 4).max().unwrap_or(0);
    let max_events = MAX_EVENTS * EVENT_BYTES / (EVENT_BYTES + location_bytes);
    let mut past = VecDeque::new();
    let mut coming = vec![];
    let mut called_off = vec![];
    let add = |booking: Booking| {
        let events = events(&booking, &feed, &business);
        if booking.plan.during().end <= now {
            past.extend(events);
            past.drain(..past.len().saturating_sub(max_events));
        } else {
            let list = if booking.status.is_called_off() { &mut called_off } else { &mut coming };
            list.extend(events.take(max_events - list.len()));
        }
    };
    bookings::walk_agenda(store, Interval { start: now - BEHIND, end: now + AHEAD }, add).await?;
    coming.extend(called_off.into_iter().take(max_events - coming.len()));
    let all = past.split_off(past.len().saturating_sub(max_events - coming.len())).into_iter().chain(coming);
    let holder =
        business.staff.iter().find(|staff| feed.holder.as_ref().is_some_and(|holder| holder.staff == staff.id));
    let mut calendar: Calendar = all.collect();
    calendar.name(&holder.map_or(business.name.clone(), |staff| format!("{} at {}", staff.name, business.name)));
    calendar.ttl(&TimeDelta::minutes(30));
    Ok(Some(calendar))
}

/// One event for each segment of the booking that belongs in the feed. Times are in UTC, so that they do not depend on the app's zone rules.
fn events(booking: &Booking, feed: &Feed, business: &Business) -> impl Iterator<Item = Event> {
    let status = match booking.status {
        Status::PendingConfirmation => EventStatus::Tentative,
        Status::Cancelled | Status::Rejected => EventStatus::Cancelled,
        Status::Confirmed | Status::Completed | Status::NoShow => EventStatus::Confirmed,
    };
    let segments = booking.plan.segments().enumerate();
    let own =
        segments.filter(|(_, segment)| feed.holder.as_ref().is_none_or(|holder| holder.staff == segment.staff_id));
    own.map(move |(n, segment)| {
        let doubt = if booking.is_verified() { "" } else { "(unverified) " };
        let customer =
            feed.customer_names.then(|| format!(": {doubt}{}", booking.customer.name.replace(char::is_control, " ")));
        let staff = feed.holder.is_none().then(|| format!(" ({})", segment.staff));
        let mut event = Event::with_uid(&format!("{}-{n}@{}.slotkeeper", booking.id, business.id));
        if let Some(location) = business.location_of(&booking.plan) {
            event.location(&location);
        }
        event
            .sequence(booking.changes)
            .timestamp(booking.moved_at.unwrap_or(booking.created_at))
            .starts(segment.during.start)
            .ends(segment.during.end)
            .summary(&format!("{}{}{}", segment.service, customer.unwrap_or_default(), staff.unwrap_or_default()))
            .status(status)
            .done()
    })
}
