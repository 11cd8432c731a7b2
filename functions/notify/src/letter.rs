//! What staff are told of a notice, by mail and by text, in the business's language.

use chrono::NaiveDate;
use slotkeeper_engine::view::joined;
use slotkeeper_language::staff::{self as words, Wording};
use slotkeeper_language::{DateFormatter, quote, sms};
use slotkeeper_rules::access::quota::PUBLIC;
use slotkeeper_rules::access::site::{DeskPlace, desk_link};
use slotkeeper_rules::base::id::KeyId;
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::plan::Plan;
use slotkeeper_rules::booking::request::ChangeRequest;
use slotkeeper_rules::business::Business;
use slotkeeper_rules::customer::message::Words;
use slotkeeper_rules::lifecycle::{EventKind, Grouping};

use crate::news::{BookingChange, FailingCalendar, LeftMessage, LoadedNews};

/// A text to staff has only the `subject`, the `booking`, the number to `ring` and the link, so none of those may hold a
/// caller's own words.
#[derive(Default)]
pub struct Letter {
    subject: String,
    /// The booking's service, staff and time.
    booking: Option<String>,
    ring: Option<Phone>,
    /// The mail's further lines.
    details: Vec<String>,
    /// Each command's purpose, and its words after `slotkeeper`.
    commands: Vec<(Wording, String)>,
    /// Where the link opens the desk.
    place: DeskPlace,
}

/// Keeps a name or a message on one line, so that it cannot pass for one of the letter's commands.
fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

fn quoted(text: &str) -> String {
    format!("{:?}", one_line(text))
}

fn services(plan: &Plan) -> String {
    one_line(&joined(plan.segments(), |it| &it.service))
}

impl Letter {
    /// Gives `None` if staff have nothing to do, as when they have decided the matter since the notice was queued.
    pub fn of(news: &LoadedNews, business: &Business) -> Option<Self> {
        let writer = Writer { business, dates: DateFormatter::new(business, business.language) };
        match news {
            LoadedNews::Change(change) if change.kind == EventKind::Requested => writer.request(change),
            LoadedNews::Change(change) if change.facts.money_waits => writer.money(&change.booking),
            LoadedNews::Change(change) if change.facts.is_unconfirmed() => writer.unconfirmed(change),
            LoadedNews::Change(change) => writer.customers_change(change),
            LoadedNews::Message(message) => (!message.is_dismissed).then(|| writer.message(message)),
            LoadedNews::Untold { booking, why } => Some(writer.untold(booking, why)),
            LoadedNews::AllowanceReached { key_id, date } => Some(writer.allowance(key_id, *date)),
            LoadedNews::CalendarFailing(calendar) => Some(writer.failing_calendar(calendar)),
            LoadedNews::TextsFailing { why } => Some(writer.failing_texts(why)),
            LoadedNews::TextsCapped { .. } => Some(writer.capped_texts()),
            LoadedNews::Test => Some(Self {
                subject: writer.say(words::TEST),
                details: vec![writer.say(words::TEST_DETAILS)],
                ..Self::default()
            }),
            LoadedNews::Reminder { .. } | LoadedNews::Opened { .. } => None,
        }
    }

    /// The mail's subject and body. `desk` is the origin of the hosted desk, and `command` is what each command starts with.
    pub fn as_mail(&self, business: &Business, desk: Option<&str>, command: &str) -> (String, String) {
        let language = business.language;
        let heading = words::HEADING.said(language, &[("subject", &self.subject), ("business", &business.name)]);
        let mut lines = vec![format!("{heading}."), String::new()];
        lines.extend(self.booking.iter().map(|booking| words::BOOKING.said(language, &[("booking", booking)])));
        lines.extend_from_slice(&self.details);
        lines.push(String::new());
        if let Some(site) = desk {
            let link = desk_link(site, &business.id, &self.place);
            lines.extend([words::ON_THE_DESK.said(language, &[("link", &link)]), String::new()]);
        }
        for (purpose, rest) in &self.commands {
            lines.push(format!("{}: {command} {rest}", purpose.said(language, &[])));
        }
        (format!("Slotkeeper: {}", self.subject), lines.join("\n"))
    }

    pub fn as_text(&self, business: &Business, desk: Option<&str>) -> String {
        let booking = self.booking.as_ref().map(|it| format!(" ({it})")).unwrap_or_default();
        let mut parts = vec![format!("{}: {}{booking}.", business.name, self.subject)];
        parts.extend(self.ring.iter().map(Phone::to_string));
        parts.extend(desk.map(|site| desk_link(site, &business.id, &self.place)));
        sms::cheapest(parts.join(" "), business.language)
    }
}

/// Writes each kind of letter for one business.
struct Writer<'a> {
    business: &'a Business,
    dates: DateFormatter,
}

impl Writer<'_> {
    fn say(&self, wording: Wording) -> String {
        self.fill(wording, &[])
    }

    fn fill(&self, wording: Wording, values: &[(&str, &str)]) -> String {
        wording.said(self.business.language, values)
    }

    fn when(&self, at: Instant) -> String {
        let wall = self.business.zone.wall(at);
        self.fill(words::WHEN, &[("date", &self.dates.date(wall.date())), ("time", &self.dates.time(wall.time()))])
    }

    fn summary(&self, plan: &Plan) -> String {
        let place = self.business.place_of(plan).map(|place| format!(" ({})", place.name)).unwrap_or_default();
        let staff = one_line(&(joined(plan.segments(), |it| &it.staff) + &place));
        self.fill(
            words::SUMMARY,
            &[("service", &services(plan)), ("staff", &staff), ("when", &self.when(plan.start()))],
        )
    }

    fn caveat(&self, is_verified: bool) -> String {
        if is_verified { String::new() } else { self.say(words::NOT_VERIFIED) }
    }

    fn why(&self, why: &str) -> String {
        self.fill(words::WHY, &[("why", &one_line(why))])
    }

    /// The parts that every letter about a booking has.
    fn about(&self, booking: &Booking, plan: &Plan) -> Letter {
        let name = quoted(&booking.customer.name) + &self.caveat(booking.has_trusted_name());
        Letter {
            booking: Some(self.summary(plan)),
            details: vec![self.fill(words::CUSTOMER, &[("name", &name)])],
            ..Letter::default()
        }
    }

    fn request(&self, change: &BookingChange) -> Option<Letter> {
        let still_waits = |asked: &&ChangeRequest| change.booking.request.as_ref().is_some_and(|it| it.id == asked.id);
        let ChangeRequest { id, asks, .. } = change.facts.request.as_ref().filter(still_waits)?;
        let mut letter = Letter {
            subject: self.say(words::ASKS_TO_CANCEL),
            commands: vec![(words::TO_AGREE, format!("approve {id}")), (words::TO_REFUSE, format!("reject {id}"))],
            place: DeskPlace::Waiting(id.to_string()),
            ..self.about(&change.booking, change.plan())
        };
        if let Some(to) = asks.plan() {
            letter.subject = self.fill(words::ASKS_TO_MOVE, &[("when", &self.when(to.start()))]);
            if self.business.place_of(to) != self.business.place_of(change.plan()) {
                letter.details.insert(0, format!("→ {}", self.summary(to)));
            }
            if services(to) != services(change.plan()) {
                let price = quote(to.price(), to.is_price_from(), self.business, self.business.language);
                let instead = self.fill(words::IN_ITS_PLACE, &[("service", &services(to)), ("price", &price)]);
                letter.details.insert(0, instead);
            }
        }
        Some(letter)
    }

    fn unconfirmed(&self, change: &BookingChange) -> Option<Letter> {
        let booking = &change.booking;
        let still_waits = booking.is_unconfirmed() && booking.plan.has_same_staff_and_times(change.plan());
        let mark = |status| format!("set-status {} {status} --if-revision {}", booking.id, booking.revision());
        still_waits.then(|| Letter {
            subject: self.say(words::AWAITS),
            commands: vec![(words::TO_AGREE, mark("confirmed")), (words::TO_REFUSE, mark("rejected"))],
            place: DeskPlace::Waiting(booking.id.to_string()),
            ..self.about(booking, change.plan())
        })
    }

    fn money(&self, booking: &Booking) -> Option<Letter> {
        let command = |action| format!("{action} {} --if-revision {}", booking.id, booking.revision());
        booking.bill.waits_for_staff().then(|| Letter {
            subject: self.say(words::MONEY_WAITS),
            commands: vec![(words::TO_GIVE_BACK, command("refund")), (words::TO_KEEP, command("dismiss"))],
            place: DeskPlace::Waiting(format!("money-{}", booking.id)),
            ..self.about(booking, &booking.plan)
        })
    }

    /// What a customer did that needs no decision. Only a phone that asked for everything is told of it.
    fn customers_change(&self, change: &BookingChange) -> Option<Letter> {
        let plan = change.plan();
        let moved_from = change.facts.was.as_ref().map(|was| was.starts_at).filter(|start| *start != plan.start());
        let subject = match (change.kind, moved_from) {
            (EventKind::Created, _) => self.say(words::BOOKED),
            (EventKind::Rescheduled, Some(start)) => self.fill(words::MOVED, &[("when", &self.when(start))]),
            (EventKind::Rescheduled, None) => self.say(words::CHANGED),
            (EventKind::Cancelled, _) => self.say(words::CANCELLED),
            _ => return None,
        };
        let summary = self.summary(plan);
        let booking = match change.grouping {
            Grouping::FirstOfParty => self.fill(words::WITH_PARTY, &[("booking", &summary)]),
            Grouping::FirstOfSeries => self.fill(words::WITH_SERIES, &[("booking", &summary)]),
            _ => summary,
        };
        let place = DeskPlace::Day(self.business.business_day_of(plan.start()));
        Some(Letter { subject, booking: Some(booking), place, ..Letter::default() })
    }

    fn untold(&self, booking: &Booking, why: &str) -> Letter {
        let phone = booking.customer.phone.as_ref();
        let mut letter = Letter {
            subject: self.say(if booking.status.is_active() { words::UNTOLD } else { words::UNTOLD_CANCELLED }),
            // A stranger could have given a number that is dear to ring.
            ring: phone.filter(|_| booking.is_verified()).cloned(),
            commands: vec![(
                words::ONCE_TOLD,
                format!("mark-told {} --if-revision {}", booking.id, booking.revision()),
            )],
            place: DeskPlace::Waiting(format!("untold-{}", booking.id)),
            ..self.about(booking, &booking.plan)
        };
        letter.details.extend(phone.map(|phone| self.fill(words::PHONE, &[("phone", &phone.to_string())])));
        letter.details.push(self.why(why));
        letter
    }

    fn message(&self, message: &LeftMessage) -> Letter {
        let Words { name, phone, text, ring_back, .. } = &message.words;
        let caveat = self.caveat(message.is_verified);
        let from = match name.as_deref().filter(|name| !name.is_empty()) {
            Some(name) => format!("{}, {phone}{caveat}", quoted(name)),
            None => format!("{phone}{caveat}"),
        };
        let mut details = vec![self.fill(words::FROM, &[("from", &from)])];
        details.extend(ring_back.iter().map(|number| self.fill(words::RING_BACK, &[("phone", &number.to_string())])));
        details.push(self.fill(words::IN_THEIR_WORDS, &[("text", &quoted(text))]));
        Letter {
            subject: self.say(words::LEFT_A_MESSAGE),
            booking: message.booking.as_ref().map(|booking| self.summary(&booking.plan)),
            ring: None,
            details,
            commands: vec![(words::ONCE_DEALT_WITH, format!("dismiss {}", message.id))],
            place: DeskPlace::Waiting(message.id.to_string()),
        }
    }

    fn allowance(&self, key: &str, date: NaiveDate) -> Letter {
        let only = if key == PUBLIC || KeyId::parse(key).is_some() { format!(" --key {key}") } else { String::new() };
        let cancel = format!("cancel-unverified --since {date}{only}");
        Letter {
            subject: self.say(words::ALLOWANCE),
            details: vec![self.fill(words::ALLOWANCE_DETAILS, &[("key", &one_line(key))])],
            commands: vec![
                (words::TO_SEE_WHAT_THEY_BOOKED, format!("{cancel} --dry-run")),
                (words::TO_CANCEL_ALL, cancel),
            ],
            ..Letter::default()
        }
    }

    fn failing_calendar(&self, calendar: &FailingCalendar) -> Letter {
        let since = self.when(calendar.read_at);
        let mut details =
            vec![self.fill(words::CALENDAR_DETAILS, &[("staff", &one_line(&calendar.staff)), ("when", &since)])];
        details.extend(calendar.error.iter().map(|error| self.why(error)));
        Letter {
            subject: self.say(words::CALENDAR),
            details,
            commands: vec![(words::IF_ITS_ADDRESS_CHANGED, format!("remove-calendar {}", calendar.id))],
            ..Letter::default()
        }
    }

    fn failing_texts(&self, why: &str) -> Letter {
        Letter {
            subject: self.say(words::TEXTS_FAILING),
            details: vec![self.why(why), self.say(words::TEXTS_FAILING_DETAILS)],
            commands: vec![(words::TO_SEE_WHOM_TO_RING, "pending".into())],
            ..Letter::default()
        }
    }

    fn capped_texts(&self) -> Letter {
        let cap = self.business.rules.texts_per_day.to_string();
        Letter {
            subject: self.say(words::TEXTS_CAPPED),
            details: vec![self.fill(words::TEXTS_CAPPED_DETAILS, &[("cap", &cap)])],
            commands: vec![(words::TO_SEE_WHICH, "webhooks".into())],
            ..Letter::default()
        }
    }
}
