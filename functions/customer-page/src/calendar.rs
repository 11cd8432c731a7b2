//! The booking as a file for the customer's own calendar.

use icalendar::{Calendar, Component, Event, EventLike, EventStatus};
use slotkeeper_engine::view::joined;
use slotkeeper_rules::base::status::Status;

use crate::link::Visit;

/// It has neither the link nor the booking's id, as a calendar may be shared.
pub fn file(Visit { business, booking, config, now, .. }: &Visit) -> String {
    let (plan, uid) = (&booking.plan, config.fingerprint(&["calendar file", booking.id.as_str()]));
    let status = match booking.status {
        status if status.is_called_off() => EventStatus::Cancelled,
        Status::PendingConfirmation => EventStatus::Tentative,
        _ => EventStatus::Confirmed,
    };
    let mut event = Event::with_uid(&uid.as_str()[..32]);
    business.about.address.iter().for_each(|address| _ = event.location(address));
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
