//! What the views share: the business's header and footer, a booking's summary, and forms and links.

use chrono::NaiveDateTime;
use maud::{Markup, html};
use slotkeeper_engine::view::joined;
use slotkeeper_frame::Frame;
use slotkeeper_language::{DateFormatter, Phrase, quote};
use slotkeeper_rules::base::money::Money;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::plan::Plan;
use slotkeeper_rules::business::About;

use crate::details::{Details, Member};
use crate::form::members_field;
use crate::link::OpenLink;

/// Google's address for a search, which a phone opens in its maps app if it has Google's.
const MAP: &str = "https://www.google.com/maps/search/";

pub const FRAME: Frame = Frame { stylesheet: include_str!("../style.css"), form_action: "'self'" };

/// A query string with those of `fields` that have a value.
pub(super) fn query(fields: &[(&str, Option<&str>)]) -> String {
    format!("?{}", serde_urlencoded::to_string(fields).unwrap_or_default())
}

pub(super) fn services(booking: &Booking) -> String {
    joined(booking.plan.segments(), |it| &it.service)
}

pub(super) fn staff(booking: &Booking) -> String {
    joined(booking.plan.segments(), |it| &it.staff)
}

/// Writes the views of one request.
pub struct View<'a> {
    pub(super) details: &'a Details<'a>,
    pub(super) link: &'a OpenLink,
    pub(super) dates: DateFormatter,
}

impl<'a> View<'a> {
    pub fn of(details: &'a Details<'a>) -> Self {
        let link = details.link;
        Self { details, link, dates: DateFormatter::new(&link.business, details.language) }
    }

    pub(super) fn say(&self, phrase: Phrase) -> &'static str {
        phrase.said(self.details.language)
    }

    pub(super) fn say_with(&self, phrase: Phrase, name: &str, value: impl ToString) -> String {
        phrase.filled(self.details.language, &[(name, &value.to_string())])
    }

    pub(super) fn price(&self, money: Money, is_from: bool) -> Markup {
        html! { span.price { (quote(money, is_from, &self.link.business, self.details.language)) } }
    }

    pub(super) fn price_of(&self, plan: &Plan) -> Markup {
        self.price(plan.price(), plan.is_price_from())
    }

    pub(super) fn place(&self, plan: &Plan) -> Option<String> {
        self.link.business.place_of(plan).map(|place| place.name)
    }

    pub(super) fn when(&self, wall: NaiveDateTime) -> String {
        format!("{}, {}", self.dates.date(wall.date()), self.dates.time(wall.time()))
    }

    pub(super) fn start(&self, booking: &Booking) -> String {
        self.when(self.link.business.zone.wall(booking.plan.start()))
    }

    pub(super) fn start_and_end(&self, booking: &Booking) -> String {
        let end = self.link.business.zone.wall(booking.plan.during().end);
        // The word joiner keeps both times on one line.
        format!("{}–\u{2060}{}", self.start(booking), self.dates.time(end.time()))
    }

    /// What a member of a party is called. Her place in it tells her apart if she has no name to show, or shares one.
    pub(super) fn label(&self, member: &Member) -> String {
        let members = &self.details.members;
        let place = 1 + members.iter().take_while(|other| other.booking.id != member.booking.id).count();
        let Some(name) = member.first_name() else { return self.say_with(Phrase::Person, "number", place) };
        let namesakes = members.iter().filter(|other| other.first_name().as_ref() == Some(&name)).count();
        if namesakes > 1 { format!("{name} ({place})") } else { name }
    }

    /// A whole page: the business's name, any `problem`, the `content`, and where the business is.
    pub(super) fn page(&self, problem: Option<Phrase>, content: Markup) -> String {
        let business = &self.link.business;
        let body = html! {
            header { h1 { (business.name) } }
            main {
                @if let Some(problem) = problem { p.card.problem role="alert" { (self.say(problem)) } }
                (content)
            }
            footer { (self.about()) (self.texts()) }
        };
        FRAME.document(self.details.language, &business.name, body)
    }

    fn about(&self) -> Markup {
        let business = &self.link.business;
        let place = business.listed_place_of(&self.link.booking.plan);
        let about = About {
            address: place.map(|place| place.address.clone()).or_else(|| business.location_of(&self.link.booking.plan)),
            phone: place.and_then(|place| place.phone.clone()).or(business.about.phone.clone()),
            about: business.about.about.clone(),
        };
        html! {
            @if about.about.is_some() || about.address.is_some() || about.phone.is_some() {
                section.card {
                    h3 { (business.name) @if let Some(place) = place { " · " (place.name) } }
                    @if let Some(words) = &about.about { p.about { (words) } }
                    @if let Some(address) = &about.address { p { (address) } }
                    div.small {
                        @if let Some(address) = &about.address {
                            @let search = query(&[("api", Some("1")), ("query", Some(address.as_str()))]);
                            a.button href={ (MAP) (search) } rel="noreferrer" { (self.say(Phrase::Map)) }
                        }
                        @if let Some(phone) = &about.phone {
                            @let digits = phone.replace(|c: char| !c.is_ascii_digit() && c != '+', "");
                            a.button href={ "tel:" (digits) } { (phone) }
                        }
                    }
                }
            }
        }
    }

    fn texts(&self) -> Markup {
        html! {
            form.texts method="post" {
                @if self.details.gets_texts {
                    button.plain name="press" value="stop_texts" { (self.say(Phrase::StopTexts)) }
                } @else {
                    button.plain name="press" value="start_texts" { (self.say(Phrase::StartTexts)) }
                    p.muted { (self.say(Phrase::ReplyStart)) }
                }
            }
        }
    }

    /// Who a booking is for, and what, when, with whom and for how much.
    pub(super) fn summary(&self, member: &Member) -> Markup {
        let booking = &member.booking;
        let name = if self.details.is_party() { Some(self.label(member)) } else { member.first_name() };
        html! {
            @if let Some(name) = name { p.muted.whose { (self.say_with(Phrase::For, "name", name)) } }
            h2 { (services(booking)) }
            p.when.off[booking.status.is_called_off()] { (self.start_and_end(booking)) }
            dl {
                dt { (self.say(Phrase::With)) } dd { (staff(booking)) }
                @if let Some(place) = self.place(&booking.plan) { dt { (self.say(Phrase::Where)) } dd { (place) } }
                @if booking.status.is_active() {
                    dt { (self.say(Phrase::Price)) } dd { (self.price_of(&booking.plan)) }
                    @if let Some(credit) = booking.bill.credits.first() { dt { (self.say(Phrase::Pack)) } dd { (credit.name) } }
                    @if booking.bill.received() > 0 {
                        dt { (self.say(Phrase::Paid)) } dd { (self.price(booking.money(booking.bill.received()), false)) }
                    }
                    @if booking.paid().minor > 0 && booking.balance().minor > 0 {
                        dt { (self.say(Phrase::Balance)) } dd { (self.price(booking.balance(), booking.plan.is_price_from())) }
                    }
                }
            }
        }
    }

    /// Says what a change to `member`'s booking leaves as it is: the rest of her party, or of her series.
    pub(super) fn what_stays(&self, member: &Member) -> Markup {
        html! {
            @if self.details.upcoming().count() > 1 {
                p.notice { (self.say_with(Phrase::OnlyThisPerson, "name", self.label(member))) }
            }
            @if self.details.other_dates().next().is_some() { p.notice { (self.say(Phrase::OnlyThisDate)) } }
        }
    }

    /// A form that presses `button` for these `members`, at the revisions that she is shown.
    pub(super) fn form(&self, button: &str, members: &[&Member], fields: Markup) -> Markup {
        let is_for_own = matches!(members, [only] if self.details.is_own(only));
        html! {
            form method="post" {
                input type="hidden" name="press" value=(button);
                @if is_for_own {
                    input type="hidden" name="revision" value=(self.link.booking.revision());
                } @else {
                    @let members = members_field(self.link, members.iter().map(|member| &member.booking));
                    input type="hidden" name="members" value=(members);
                }
                (fields)
            }
        }
    }

    /// The address of the view `show` for `member`, with any `more` fields.
    pub(super) fn address(&self, show: &str, member: &Member, more: &[(&str, Option<&str>)]) -> String {
        let who = (!self.details.is_own(member)).then(|| self.link.handle(&member.booking));
        query(&[&[("show", Some(show)), ("who", who.as_deref())][..], more].concat())
    }

    pub(super) fn button_to(&self, address: &str, label: Phrase) -> Markup {
        html! { a.button href=(address) { (self.say(label)) } }
    }

    pub(super) fn back(&self) -> Markup {
        self.button_to("?", Phrase::Back)
    }
}
