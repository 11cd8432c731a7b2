//! The booking as a file for the customer's own calendar.

use icalendar::{Calendar, Component, Event, EventLike, EventStatus};
use slotkeeper_engine::view::joined;
use slotkeeper_rules::base::status::Status;

use crate::link::OpenLink;

/// The file holds neither the link nor the booking's id, because a calendar may be shared.
pub fn file(OpenLink { business, booking, config, now, .. }: &OpenLink) -> String {
    let plan = &booking.plan;
    let uid = config.fingerprint(&["calendar file", booking.id.as_str()]);
    let status = match booking.status {
        status if status.is_called_off() => EventStatus::Cancelled,
        Status::PendingConfirmation => EventStatus::Tentative,
        _ => EventStatus::Confirmed,
    };
    let mut event = Event::with_uid(&uid.as_str()[..32]);
    if let Some(address) = &business.about.address {
        event.location(address);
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
    Calendar::from_iter([event.done()]).to_string()
}
