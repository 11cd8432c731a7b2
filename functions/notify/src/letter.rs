//! What staff are told of a notice, by mail and by text.

use slotkeeper_engine::view::{clock, joined, stamp};
use slotkeeper_rules::access::quota::PUBLIC;
use slotkeeper_rules::access::site::desk_link;
use slotkeeper_rules::base::id::KeyId;
use slotkeeper_rules::base::status::Status;
use slotkeeper_rules::booking::plan::Plan;
use slotkeeper_rules::booking::request::ChangeRequest;
use slotkeeper_rules::business::Business;
use slotkeeper_rules::customer::message::Words;
use slotkeeper_rules::lifecycle::EventKind;

use crate::news::{BookingChange, FailingCalendar, LeftMessage, LoadedNews};

/// A text to staff has only the `subject`, the `booking` and the link, so none of those may hold a caller's own words.
#[derive(Default)]
pub struct Letter {
    subject: String,
    /// The booking's service, staff and time.
    booking: Option<String>,
    details: String,
    /// Each command's purpose, and its words after `slotkeeper`.
    commands: Vec<(&'static str, String)>,
    /// The id of the booking, request or message at which the link opens the desk.
    shows: Option<String>,
}

/// Keeps a name or a message on one line, so that it cannot pass for one of the letter's commands.
fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

fn services(plan: &Plan) -> String {
    one_line(&joined(plan.segments(), |it| &it.service))
}

fn summary(plan: &Plan, business: &Business) -> String {
    let staff = one_line(&joined(plan.segments(), |it| &it.staff));
    let start = business.zone.wall(plan.start());
    format!("{} with {staff}, {} at {}", services(plan), start.date(), clock(start))
}

fn caveat(is_verified: bool) -> &'static str {
    if is_verified { "" } else { " (number not verified)" }
}

impl Letter {
    /// Gives `None` if staff have nothing to do, as when they have decided the matter since the notice was queued.
    pub fn of(news: &LoadedNews, business: &Business) -> Option<Self> {
        match news {
            LoadedNews::Change(change) if change.kind == EventKind::Requested => Self::of_request(change, business),
            LoadedNews::Change(change) => Self::of_unconfirmed(change, business),
            LoadedNews::Message(message) => (!message.is_dismissed).then(|| Self::of_message(message, business)),
            LoadedNews::AllowanceReached { key_id, date } => Some(Self::of_allowance(key_id, *date)),
            LoadedNews::CalendarFailing(calendar) => Some(Self::of_failing_calendar(calendar, business)),
            LoadedNews::TextsCapped { .. } => Some(Self {
                subject: "Texts have reached today's cap".into(),
                details: format!(
                    "The cap is {} in all, of which a fifth may be about unverified bookings. Some customers are not being texted. \
                     To send those, raise texts_per_day in the business file, and then use resend-webhook.",
                    business.rules.texts_per_day
                ),
                commands: vec![("To see which", "webhooks".into())],
                ..Self::default()
            }),
            LoadedNews::Test => Some(Self {
                subject: "A test".into(),
                details: "What waits for staff will be told here.".into(),
                ..Self::default()
            }),
            LoadedNews::Reminder { .. } | LoadedNews::Opened { .. } => None,
            LoadedNews::Untold { .. } | LoadedNews::TextsFailing { .. } => None,
        }
    }

    /// The parts that every letter about a change has.
    fn about(change: &BookingChange, business: &Business) -> Self {
        let name = one_line(&change.booking.customer.name);
        Self {
            booking: Some(summary(change.plan(), business)),
            details: format!("Customer: {name:?}{}", caveat(change.booking.has_trusted_name())),
            ..Self::default()
        }
    }

    fn of_request(change: &BookingChange, business: &Business) -> Option<Self> {
        let still_waits = |asked: &&ChangeRequest| change.booking.request.as_ref().is_some_and(|it| it.id == asked.id);
        let ChangeRequest { id, asks, .. } = change.facts.request.as_ref().filter(still_waits)?;
        let mut letter = Self {
            subject: "A customer asks to cancel".into(),
            commands: vec![("To agree", format!("approve {id}")), ("To refuse", format!("reject {id}"))],
            shows: Some(id.to_string()),
            ..Self::about(change, business)
        };
        if let Some(to) = asks.plan() {
            letter.subject = format!("A customer asks to move to {} at {}", to.promised.date(), clock(to.promised));
            if services(to) != services(change.plan()) {
                letter.details = format!("In its place: {}, for {}\n{}", services(to), to.price(), letter.details);
            }
        }
        Some(letter)
    }

    fn of_unconfirmed(change: &BookingChange, business: &Business) -> Option<Self> {
        let booking = &change.booking;
        let still_waits =
            booking.status == Status::PendingConfirmation && booking.plan.has_same_staff_and_times(change.plan());
        let mark = |status| format!("set-status {} {status} --if-revision {}", booking.id, booking.revision());
        still_waits.then(|| Self {
            subject: "A booking awaits confirmation".into(),
            commands: vec![("To agree", mark("confirmed")), ("To refuse", mark("rejected"))],
            shows: Some(booking.id.to_string()),
            ..Self::about(change, business)
        })
    }

    fn of_message(message: &LeftMessage, business: &Business) -> Self {
        let Words { name, phone, text, ring_back, .. } = &message.words;
        let from = match name.as_deref().filter(|name| !name.is_empty()) {
            Some(name) => format!("{:?}, {phone}", one_line(name)),
            None => phone.to_string(),
        };
        let ring_back = ring_back.as_ref().map(|number| format!("\nRing back on: {number}")).unwrap_or_default();
        Self {
            subject: "A customer left a message".into(),
            booking: message.booking.as_ref().map(|booking| summary(&booking.plan, business)),
            details: format!(
                "From: {from}{}{ring_back}\nIn their words: {:?}",
                caveat(message.is_verified),
                one_line(text)
            ),
            commands: vec![("Once it is dealt with", format!("dismiss {}", message.id))],
            shows: Some(message.id.to_string()),
        }
    }

    fn of_allowance(key: &str, date: chrono::NaiveDate) -> Self {
        let only = if key == PUBLIC || KeyId::parse(key).is_some() { format!(" --key {key}") } else { String::new() };
        let cancel = format!("cancel-unverified --since {date}{only}");
        Self {
            subject: "Unverified callers have reached today's limit".into(),
            details: format!(
                "Callers whose number is not verified have booked as much as they may today (through {}). Until tomorrow \
                 they are asked to contact you directly. Verified callers can still book.\n\n\
                 If this is no busy day, someone may be filling the diary with invented numbers.",
                one_line(key)
            ),
            commands: vec![("To see what they booked", format!("{cancel} --dry-run")), ("To cancel all of it", cancel)],
            ..Self::default()
        }
    }

    fn of_failing_calendar(calendar: &FailingCalendar, business: &Business) -> Self {
        let remove = format!("remove-calendar {}", calendar.id);
        Self {
            subject: "A calendar cannot be read".into(),
            details: format!(
                "{}'s own calendar has not been readable since {}: {}.\n\n\
                 The times that it had then are still kept free, but agents can book over anything added since.",
                one_line(&calendar.staff),
                stamp(calendar.read_at, &business.zone),
                one_line(calendar.error.as_deref().unwrap_or_default())
            ),
            commands: vec![("If its address has changed, add the new one, and then", remove)],
            ..Self::default()
        }
    }

    fn link(&self, business: &Business, desk: Option<&str>) -> Option<String> {
        desk.map(|site| desk_link(site, &business.id, self.shows.as_deref()))
    }

    /// The mail's subject and body. `desk` is the origin of the hosted desk, and `command` is what each command starts with.
    pub fn as_mail(&self, business: &Business, desk: Option<&str>, command: &str) -> (String, String) {
        let booking = self.booking.as_ref().map(|it| format!("Booking: {it}\n")).unwrap_or_default();
        let link = self.link(business, desk).map(|link| format!("\nOn the desk: {link}\n"));
        let commands = self.commands.iter().map(|(purpose, words)| format!("\n{purpose}: {command} {words}"));
        let ways: String = link.into_iter().chain(commands).collect();
        let body = format!("{}, at {}.\n\n{booking}{}\n{ways}", self.subject, business.name, self.details);
        (format!("Slotkeeper: {}", self.subject), body)
    }

    pub fn as_text(&self, business: &Business, desk: Option<&str>) -> String {
        let booking = self.booking.as_ref().map(|it| format!(" ({it})")).unwrap_or_default();
        let link = self.link(business, desk).map(|link| format!(" {link}")).unwrap_or_default();
        format!("{}: {}{booking}.{link}", business.name, self.subject)
    }
}
