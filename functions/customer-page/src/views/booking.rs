//! The first view: how a booking or a party stands, with its buttons.

use maud::{Markup, html};
use slotkeeper_language::{MoneyWords, PayLink, Phrase, how_often};
use slotkeeper_rules::access::pay_link;
use slotkeeper_rules::base::money::Money;
use slotkeeper_rules::base::status::Status;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::money_news::MoneyNews;
use slotkeeper_rules::booking::repeats::Repeats;

use super::parts::{View, services, staff};
use crate::details::Member;
use crate::form::TIME_FORMAT;

/// How many further dates of a series are listed.
const DATES_LISTED: usize = 5;

/// Whether "I'll be there" is offered for an upcoming booking.
fn may_attend(booking: &Booking) -> bool {
    booking.request.is_none() && !booking.is_attending() && booking.bill.open_invoice().is_none()
}

impl View<'_> {
    pub fn booking(&self, problem: Option<Phrase>) -> String {
        let content = html! {
            @if !self.details.gets_texts { p.card role="status" { (self.say(Phrase::TextsStopped)) } }
            @if let [only] = self.details.members.as_slice() { (self.alone(only)) } @else { (self.party()) }
            (self.series())
        };
        self.page(problem, content)
    }

    fn alone(&self, member: &Member) -> Markup {
        let booking = &member.booking;
        let is_upcoming = booking.is_upcoming(self.link.now);
        html! {
            section.card {
                (self.summary(member))
                @if let Some(request) = self.request(booking) {
                    (request)
                } @else {
                    p.notice.alarm[booking.status.is_called_off()] role="status" {
                        (self.say(self.status(booking).0))
                        @if is_upcoming && booking.is_attending() { " " (self.say(Phrase::Attending)) }
                    }
                }
                (self.money())
                @if is_upcoming {
                    div.stack {
                        (self.keep(member))
                        @if may_attend(booking) {
                            (self.form("attend", &[member], html! { button { (self.say(Phrase::Attend)) } }))
                        }
                        (self.button_to("?show=calendar", Phrase::AddToCalendar))
                        (self.button_to("?show=move", Phrase::Move))
                        a.button.alarm href="?show=cancel" { (self.say(Phrase::Cancel)) }
                        (self.disown_button())
                    }
                }
            }
        }
    }

    fn party(&self) -> Markup {
        let members = &self.details.members;
        let upcoming: Vec<&Member> = self.details.upcoming().collect();
        let undecided: Vec<&Member> = upcoming.iter().copied().filter(|it| may_attend(&it.booking)).collect();
        let prices = members.iter().filter(|it| it.booking.status.is_active()).map(|it| it.booking.plan.price());
        let total = prices.reduce(|sum, price| Money { minor: sum.minor + price.minor, ..sum });
        html! {
            section.card {
                p.muted.whose { (self.say_with(Phrase::ForPeople, "count", members.len())) }
                h2 { (services(&self.link.booking)) }
                @for member in members { (self.member(member)) }
                @if let Some(total) = total {
                    p.spread.total { span { (self.say(Phrase::Total)) } (self.price(total, members.iter().any(|it| it.booking.plan.is_price_from()))) }
                }
                (self.money())
                @if !upcoming.is_empty() {
                    div.stack {
                        @if undecided.len() > 1 {
                            (self.form("attend", &undecided, html! { button { (self.say(Phrase::AttendAll)) } }))
                        }
                        (self.button_to("?show=calendar", Phrase::AddToCalendar))
                        @if upcoming.len() > 1 {
                            a.button.alarm href="?show=cancel_all" { (self.say(Phrase::CancelAll)) }
                        }
                        (self.disown_button())
                    }
                }
            }
        }
    }

    /// The deposit that is due, with the way to pay it, or what became of one.
    fn money(&self) -> Markup {
        let business = &self.link.business;
        let words = MoneyWords { business, language: self.details.language };
        let members = self.details.members.iter().map(|member| &member.booking);
        let awaited = self.details.other_dates().filter(|_| self.link.booking.bill.invoice.is_some());
        let today = business.zone.date(self.link.now);
        html! {
            @for news in MoneyNews::of(&members.chain(awaited).collect::<Vec<_>>()) {
                p.notice { (words.sentence(&news, Some(today), PayLink::Unsaid)) }
                @if let MoneyNews::Due { invoice, .. } = &news {
                    @if let Some(url) = pay_link::url("", business, invoice) { div.stack { (self.button_to(&url, Phrase::PayDeposit)) } }
                }
            }
        }
    }

    /// One person of a party, with her own buttons.
    fn member(&self, member: &Member) -> Markup {
        let booking = &member.booking;
        let label = self.label(member);
        let is_off = booking.status.is_called_off();
        html! {
            section.member aria-label=(label) {
                div.spread { h3 { (label) } span.status.alarm[is_off] { (self.say(self.status(booking).1)) } }
                p.off[is_off] { (self.start_and_end(booking)) }
                p.spread.muted {
                    span {
                        @if services(booking) != services(&self.link.booking) { (services(booking)) " · " }
                        (self.say(Phrase::With)) " " (staff(booking))
                        @if let Some(place) = self.place(&booking.plan) { " · " (place) }
                    }
                    @if booking.status.is_active() { (self.price_of(&booking.plan)) }
                }
                @if let Some(request) = self.request(booking) { (request) (self.keep(member)) }
                @if booking.is_upcoming(self.link.now) {
                    div.small {
                        @if may_attend(booking) {
                            (self.form("attend", &[member], html! { button.button { (self.say(Phrase::AttendOne)) } }))
                        }
                        (self.button_to(&self.address("move", member, &[]), Phrase::MoveOne))
                        a.button.alarm href=(self.address("cancel", member, &[])) { (self.say(Phrase::CancelOne)) }
                        @if member.may_disown {
                            a.button.alarm href=(self.address("disown_one", member, &[])) { (self.say(Phrase::DisownOne)) }
                        }
                    }
                }
            }
        }
    }

    /// The booking's status, as a sentence and as a word or two.
    fn status(&self, booking: &Booking) -> (Phrase, Phrase) {
        match booking.status {
            Status::Cancelled => (Phrase::Cancelled, Phrase::IsCancelled),
            Status::Rejected => (Phrase::Declined, Phrase::IsDeclined),
            _ if !booking.is_upcoming(self.link.now) => (Phrase::Started, Phrase::IsOver),
            _ if booking.bill.open_invoice().is_some() => (Phrase::Held, Phrase::IsAwaiting),
            Status::PendingConfirmation => (Phrase::Awaiting, Phrase::IsAwaiting),
            _ if booking.is_attending() => (Phrase::Booked, Phrase::IsComing),
            _ => (Phrase::Booked, Phrase::IsBooked),
        }
    }

    /// What she has asked for, if that waits for staff.
    fn request(&self, booking: &Booking) -> Option<Markup> {
        let asks = &booking.request.as_ref().filter(|_| booking.is_upcoming(self.link.now))?.asks;
        Some(html! {
            p.notice role="status" {
                @if let Some(to) = asks.plan() {
                    (self.say(Phrase::AsksToMove)) " " (self.when(to.promised))
                    @if to.first().staff_id != booking.plan.first().staff_id { " · " (to.first().staff) }
                } @else {
                    (self.say(Phrase::AsksToCancel))
                }
            }
        })
    }

    /// The button that withdraws a waiting request, by moving the booking to its own time.
    fn keep(&self, member: &Member) -> Markup {
        let fields = html! {
            input type="hidden" name="to" value=(member.booking.plan.promised.format(TIME_FORMAT));
            button { (self.say(Phrase::Keep)) }
        };
        html! { @if member.booking.request.is_some() { (self.form("move", &[member], fields)) } }
    }

    fn disown_button(&self) -> Markup {
        let members = self.details.members.iter().filter(|member| member.may_disown);
        html! {
            @if let Some(member) = members.min_by_key(|member| !self.details.is_own(member)) {
                a.button.alarm href=(self.address("disown", member, &[])) { (self.say(Phrase::Disown)) }
            }
        }
    }

    fn series(&self) -> Markup {
        let language = self.details.language;
        let others: Vec<&Booking> = self.details.other_dates().take(DATES_LISTED).collect();
        let repeats = Repeats::of(&self.details.series, self.link.now).map(|Repeats { weeks, until }| {
            let how_often = how_often(weeks, language);
            let until = self.dates.date_with_year(until);
            Phrase::Repeats.filled(language, &[("how_often", &how_often), ("date", &until)])
        });
        html! {
            @if !others.is_empty() {
                section.card {
                    h3 { (self.say(Phrase::Standing)) }
                    @if let Some(repeats) = repeats { p { (repeats) } }
                    p.muted { (self.say(Phrase::OtherDates)) }
                    ul { @for other in &others { li { (self.start(other)) } } }
                    @if self.link.booking.is_upcoming(self.link.now) { p.notice { (self.say(Phrase::OnlyThisDate)) } }
                }
            }
        }
    }
}
