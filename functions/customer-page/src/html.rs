//! The page's views. They have no script, and show no text that a caller wrote.

use chrono::NaiveDateTime;
use maud::{DOCTYPE, Markup, PreEscaped, html};
use slotkeeper_engine::view::joined;
use slotkeeper_language::{DateFormatter, Phrase, code};
use slotkeeper_rules::base::money::Money;
use slotkeeper_rules::base::status::Status;
use slotkeeper_rules::booking::request::Asks;
use slotkeeper_rules::business::LateCancel;
use slotkeeper_rules::business::texts::Language;

use crate::change::TIME_FORMAT;
use crate::link::OpenLink;
use crate::times::FreeTimes;

fn document(language: Language, title: &str, body: Markup) -> String {
    let markup = html! {
        (DOCTYPE)
        html lang=(code(language)) {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                link rel="icon" href="data:,";
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body { main { (body) } }
        }
    };
    markup.into_string()
}

/// A page for when the business, and so its language, is not known.
pub fn in_every_language(phrase: Phrase) -> String {
    let each = [Language::En, Language::Pt, Language::Es];
    document(
        Language::En,
        phrase.said(Language::En),
        html! { @for language in each { p lang=(code(language)) { (phrase.said(language)) } } },
    )
}

impl OpenLink {
    fn say(&self, phrase: Phrase) -> &'static str {
        phrase.said(self.business.language)
    }

    fn when(&self, wall: NaiveDateTime) -> String {
        let dates = DateFormatter::of(&self.business);
        format!("{}, {}", dates.date(wall.date()), dates.time(wall.time()))
    }

    /// A whole page: any `problem`, the booking's details, and then `rest`.
    fn page(&self, problem: Option<Phrase>, rest: Markup) -> String {
        let Self { business, booking, .. } = self;
        let plan = &booking.plan;
        let end = DateFormatter::of(business).time(business.zone.wall(plan.during().end).time());
        let body = html! {
            div { (business.name) }
            h1 { (joined(plan.segments(), |it| &it.service)) }
            @if let Some(problem) = problem { p.notice.alarm role="alert" { (self.say(problem)) } }
            dl {
                dt { (self.say(Phrase::When)) } dd { (self.when(business.zone.wall(plan.start()))) " – " (end) }
                dt { (self.say(Phrase::With)) } dd { (joined(plan.segments(), |it| &it.staff)) }
                @if let Some(address) = &business.about.address { dt { (self.say(Phrase::Where)) } dd { (address) } }
                @if booking.status.is_active() { dt { (self.say(Phrase::Price)) } dd { (plan.price()) } }
                @if let Some(phone) = &business.about.phone {
                    dt { (self.say(Phrase::Phone)) }
                    dd { a href={ "tel:" (phone.replace(|c: char| !c.is_ascii_digit() && c != '+', "")) } { (phone) } }
                }
            }
            @if booking.party.is_some() { p.notice { (self.say(Phrase::InAParty)) } }
            (rest)
        };
        document(business.language, &business.name, body)
    }

    fn form(&self, button: &str, fields: Markup) -> Markup {
        html! {
            form method="post" {
                input type="hidden" name="press" value=(button);
                input type="hidden" name="revision" value=(self.booking.revision());
                (fields)
            }
        }
    }

    fn move_to(&self, wall: NaiveDateTime, is_agreed: bool, label: Phrase) -> Markup {
        let fields = html! {
            input type="hidden" name="to" value=(wall.format(TIME_FORMAT));
            input type="hidden" name="agreed" value=(is_agreed);
            button { (self.say(label)) }
        };
        self.form("move", fields)
    }

    fn button_to(&self, query: &str, label: Phrase) -> Markup {
        html! { a.button href={ "?" (query) } { (self.say(label)) } }
    }

    fn status_notice(&self) -> Markup {
        let booking = &self.booking;
        let is_upcoming = booking.is_upcoming(self.now);
        let asks = booking.request.as_ref().map(|request| &request.asks).filter(|_| is_upcoming);
        let phrase = match (booking.status, asks) {
            (Status::Cancelled, _) => Phrase::Cancelled,
            (Status::Rejected, _) => Phrase::Declined,
            _ if !is_upcoming => Phrase::Started,
            (_, Some(Asks::Cancel)) => Phrase::AsksToCancel,
            (_, Some(_)) => Phrase::AsksToMove,
            (Status::PendingConfirmation, _) => Phrase::Awaiting,
            _ => Phrase::Booked,
        };
        html! {
            p.notice.alarm[booking.status.is_called_off()] role="status" {
                (self.say(phrase))
                @if let Some(to) = asks.and_then(Asks::plan) { " " (self.when(to.promised)) }
                @if is_upcoming && asks.is_none() && booking.is_attending() { " " (self.say(Phrase::Attending)) }
            }
        }
    }
}

pub fn booking(link: &OpenLink, problem: Option<Phrase>) -> String {
    let booking = &link.booking;
    let rest = html! {
        (link.status_notice())
        @if booking.is_upcoming(link.now) {
            @if booking.request.is_some() {
                (link.move_to(booking.plan.promised, false, Phrase::Keep))
            } @else if !booking.is_attending() {
                (link.form("attend", html! { button { (link.say(Phrase::Attend)) } }))
            }
            (link.button_to("show=calendar", Phrase::AddToCalendar))
            (link.button_to("show=move", Phrase::Move))
            div.alarm {
                (link.button_to("show=cancel", Phrase::Cancel))
                @if link.may_disown() { (link.button_to("show=disown", Phrase::Disown)) }
            }
        }
    };
    link.page(problem, rest)
}

/// Asks "Are you sure?" before the booking is cancelled or, if `disowns`, reported as someone else's.
pub fn confirm_cancelling(link: &OpenLink, disowns: bool) -> String {
    let must_wait = !disowns && link.is_late() && link.business.rules.late_cancel == LateCancel::Ask;
    let rest = html! {
        h2 { (link.say(Phrase::Sure)) }
        @if must_wait { p.notice { (link.say(Phrase::IsLate)) } }
        (link.form(if disowns { "disown" } else { "cancel" }, html! { button.alarm { (link.say(Phrase::Yes)) } }))
        (link.button_to("", Phrase::Back))
    };
    link.page(None, rest)
}

pub fn times(link: &OpenLink, free: &FreeTimes, problem: Option<Phrase>) -> String {
    let dates = DateFormatter::of(&link.business);
    let choices = |times: &[NaiveDateTime]| {
        html! {
            div.times { @for wall in times { label { input type="radio" name="to" value=(wall.format(TIME_FORMAT)) required; " " (dates.time(wall.time())) } } }
            button { (link.say(Phrase::MoveIt)) }
        }
    };
    let rest = html! {
        h2 { (link.say(Phrase::Choose)) }
        @if link.is_late() { p.notice { (link.say(Phrase::IsLate)) } }
        @for (date, times) in &free.days { details name="day" { summary { (dates.date(*date)) } (link.form("move", choices(times))) } }
        @if free.days.is_empty() { p { (link.say(Phrase::NoTimes)) } }
        @if let Some(later) = free.later { (link.button_to(&format!("show=move&from={later}"), Phrase::Later)) }
        (link.button_to("", Phrase::Back))
    };
    link.page(problem, rest)
}

pub fn new_price(link: &OpenLink, wall: NaiveDateTime, price: Money) -> String {
    let rest = html! {
        h2 { (link.when(wall)) }
        p.notice { (link.say(Phrase::NewPrice)) " " (price) }
        (link.move_to(wall, true, Phrase::MoveIt))
        (link.button_to("", Phrase::Back))
    };
    link.page(None, rest)
}
