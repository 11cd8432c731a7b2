//! The booking as a file for the customer's own calendar.

use icalendar::{Calendar, Component, Event, EventLike, EventStatus};
use slotkeeper_engine::view::joined;
use slotkeeper_rules::base::status::Status;
use slotkeeper_rules::booking::Booking;

use crate::link::OpenLink;

/// The file holds neither the link nor the booking's id, because a calendar may be shared.
///
/// It has one event for each time at which someone of the `party` is still due, or else the link's own booking.
pub fn file(link: &OpenLink, party: &[Booking]) -> String {
    let mut due: Vec<&Booking> = party.iter().filter(|booking| booking.is_upcoming(link.now)).collect();
    due.sort_by_key(|booking| (booking.plan.start(), booking.id != link.booking.id));
    due.dedup_by_key(|booking| booking.plan.start());
    if due.is_empty() {
        due.push(&link.booking);
    }
    Calendar::from_iter(due.into_iter().map(|booking| event(link, booking))).to_string()
}

fn event(OpenLink { business, config, now, .. }: &OpenLink, booking: &Booking) -> Event {
    let plan = &booking.plan;
    let uid = config.fingerprint(&["calendar file", booking.id.as_str()]);
    let status = match booking.status {
        status if status.is_called_off() => EventStatus::Cancelled,
        Status::PendingConfirmation => EventStatus::Tentative,
        _ => EventStatus::Confirmed,
    };
    let mut event = Event::with_uid(&uid.as_str()[..32]);
    if let Some(location) = business.location_of(plan) {
        event.location(&location);
    }
    let summary = format!(
        "{} ({}), {}",
        joined(plan.segments(), |it| &it.service),
        joined(plan.segments(), |it| &it.staff),
        business.name
    );
    event
        .sequence(booking.changes)
        .timestamp(*now)
        .starts(plan.start())
        .ends(plan.during().end)
        .summary(&summary)
        .status(status);
    event.done()
}
