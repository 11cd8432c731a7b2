//! The page's views. They have no script, and nothing that a caller wrote.

use chrono::NaiveDateTime;
use maud::{DOCTYPE, Markup, PreEscaped, html};
use slotkeeper_engine::view::joined;
use slotkeeper_language::{Dates, Phrase, code};
use slotkeeper_rules::base::status::Status;
use slotkeeper_rules::booking::request::Asks;
use slotkeeper_rules::business::LateCancel;
use slotkeeper_rules::business::texts::Language;

use crate::change::WALL;
use crate::link::Visit;
use crate::times::Free;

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

/// Where the business is not known.
pub fn in_every_language(phrase: Phrase) -> String {
    let each = [Language::En, Language::Pt, Language::Es];
    document(
        Language::En,
        phrase.said(Language::En),
        html! { @for language in each { p lang=(code(language)) { (phrase.said(language)) } } },
    )
}

impl Visit<'_> {
    fn say(&self, phrase: Phrase) -> &'static str {
        phrase.said(self.business.language)
    }

    fn when(&self, wall: NaiveDateTime) -> String {
        let dates = Dates::of(&self.business);
        format!("{}, {}", dates.date(wall.date()), dates.time(wall.time()))
    }

    /// The booking's facts, and then `rest`.
    fn page(&self, problem: Option<Phrase>, rest: Markup) -> String {
        let (Self { business, booking, .. }, plan) = (self, &self.booking.plan);
        let end = Dates::of(business).time(business.zone.wall(plan.during().end).time());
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

    fn form(&self, press: &str, fields: Markup) -> Markup {
        html! {
            form method="post" {
                input type="hidden" name="press" value=(press);
                input type="hidden" name="revision" value=(self.booking.revision());
                (fields)
            }
        }
    }

    fn move_to(&self, wall: NaiveDateTime, is_agreed: bool, label: Phrase) -> Markup {
        let fields = html! {
            input type="hidden" name="to" value=(wall.format(WALL));
            input type="hidden" name="agreed" value=(is_agreed);
            button { (self.say(label)) }
        };
        self.form("move", fields)
    }

    fn link(&self, query: &str, label: Phrase) -> Markup {
        html! { a.button href={ "?" (query) } { (self.say(label)) } }
    }

    fn standing(&self) -> Markup {
        let (booking, is_upcoming) = (&self.booking, self.booking.is_upcoming(self.now));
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

pub fn booking(visit: &Visit, problem: Option<Phrase>) -> String {
    let booking = &visit.booking;
    let rest = html! {
        (visit.standing())
        @if booking.is_upcoming(visit.now) {
            @if booking.request.is_some() {
                (visit.move_to(booking.plan.promised, false, Phrase::Keep))
            } @else if !booking.is_attending() {
                (visit.form("attend", html! { button { (visit.say(Phrase::Attend)) } }))
            }
            (visit.link("show=calendar", Phrase::AddToCalendar))
            (visit.link("show=move", Phrase::Move))
            div.alarm {
                (visit.link("show=cancel", Phrase::Cancel))
                @if visit.may_disown() { (visit.link("show=disown", Phrase::Disown)) }
            }
        }
    };
    visit.page(problem, rest)
}

pub fn sure(visit: &Visit, disowns: bool) -> String {
    let must_wait = !disowns && visit.is_late() && visit.business.rules.late_cancel == LateCancel::Ask;
    let rest = html! {
        h2 { (visit.say(Phrase::Sure)) }
        @if must_wait { p.notice { (visit.say(Phrase::IsLate)) } }
        (visit.form(if disowns { "disown" } else { "cancel" }, html! { button.alarm { (visit.say(Phrase::Yes)) } }))
        (visit.link("", Phrase::Back))
    };
    visit.page(None, rest)
}

pub fn times(visit: &Visit, free: &Free, problem: Option<Phrase>) -> String {
    let dates = Dates::of(&visit.business);
    let choices = |times: &[NaiveDateTime]| {
        html! {
            div.times { @for wall in times { label { input type="radio" name="to" value=(wall.format(WALL)) required; " " (dates.time(wall.time())) } } }
            button { (visit.say(Phrase::MoveIt)) }
        }
    };
    let rest = html! {
        h2 { (visit.say(Phrase::Choose)) }
        @if visit.is_late() { p.notice { (visit.say(Phrase::IsLate)) } }
        @for (date, times) in &free.days { details name="day" { summary { (dates.date(*date)) } (visit.form("move", choices(times))) } }
        @if free.days.is_empty() { p { (visit.say(Phrase::NoTimes)) } }
        @if let Some(later) = free.later { (visit.link(&format!("show=move&from={later}"), Phrase::Later)) }
        (visit.link("", Phrase::Back))
    };
    visit.page(problem, rest)
}

pub fn new_price(visit: &Visit, wall: NaiveDateTime, price: &str) -> String {
    let rest = html! {
        h2 { (visit.when(wall)) }
        p.notice { (visit.say(Phrase::NewPrice)) " " (price) }
        (visit.move_to(wall, true, Phrase::MoveIt))
        (visit.link("", Phrase::Back))
    };
    visit.page(None, rest)
}
