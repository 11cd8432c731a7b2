//! The views for moving one booking: choosing a person and a time, and agreeing to a new price or place.

use chrono::{Datelike, NaiveDate, NaiveDateTime};
use maud::{Markup, html};
use slotkeeper_engine::booking::by_link::Proposal;
use slotkeeper_engine::view::joined;
use slotkeeper_language::{Phrase, quote};
use slotkeeper_rules::booking::plan::Segment;

use super::parts::View;
use crate::details::Member;
use crate::form::TIME_FORMAT;
use crate::times::FreeTimes;

impl View<'_> {
    pub fn times(&self, member: &Member, free: &FreeTimes, problem: Option<Phrase>) -> String {
        let with = free.with.map(|staff| staff.id.as_str());
        let chosen = with.unwrap_or(member.booking.plan.first().staff_id.as_str());
        let address = |from: Option<NaiveDate>, with: Option<&str>| {
            let from = from.map(|date| date.to_string());
            self.address("move", member, &[("from", from.as_deref()), ("with", with)])
        };
        let content = html! {
            section.card { (self.summary(member)) }
            section.card {
                h3 { (self.say(Phrase::Choose)) }
                (self.what_a_move_means(member))
                @if free.people.len() > 1 || with.is_some() {
                    nav.small aria-label=(self.say(Phrase::With)) {
                        @for staff in &free.people {
                            @let id = staff.id.as_str();
                            a.button href=(address(free.from, Some(id))) aria-current=[(id == chosen).then_some("true")] {
                                (staff.name)
                            }
                        }
                    }
                }
                @if free.days.is_empty() { p { (self.say(Phrase::NoTimes)) } } @else { (self.days(member, free)) }
                div.row {
                    @if free.earlier.is_some() { (self.button_to(&address(free.earlier, with), Phrase::Earlier)) }
                    @if free.later.is_some() { (self.button_to(&address(free.later, with), Phrase::Later)) }
                }
                div.stack { (self.back()) }
            }
        };
        self.page(problem, content)
    }

    /// A strip of dates, and a form of times for each. The dates are radio buttons, by which the stylesheet shows one form.
    fn days(&self, member: &Member, free: &FreeTimes) -> Markup {
        let wanted = free.from.unwrap_or(member.booking.plan.promised.date());
        let open = free.days.iter().position(|(date, _)| *date == wanted).unwrap_or(0);
        let choices = |date: NaiveDate, times: &[NaiveDateTime]| {
            html! {
                fieldset {
                    legend { (self.dates.date(date)) }
                    div.times {
                        @for wall in times {
                            label.time {
                                input type="radio" name="to" value=(wall.format(TIME_FORMAT)) required;
                                span { (self.dates.time(wall.time())) }
                            }
                        }
                    }
                }
                @if let Some(staff) = free.with { input type="hidden" name="with" value=(staff.id.as_str()); }
                button { (self.say(Phrase::MoveIt)) }
            }
        };
        html! {
            div.days {
                @for (n, (date, _)) in free.days.iter().enumerate() {
                    input type="radio" name="day" id={ "day-" (n) } aria-label=(self.dates.date(*date)) checked[n == open];
                    label for={ "day-" (n) } {
                        (self.dates.weekday(*date)) strong { (date.day()) } (self.dates.month(*date))
                    }
                }
                @for (n, (date, times)) in free.days.iter().enumerate() {
                    div class={ "day day-" (n) } { (self.form("move", &[member], choices(*date, times))) }
                }
            }
        }
    }

    /// Shows what she must agree to: what the move would give her.
    pub fn new_plan(&self, member: &Member, with: Option<&str>, proposal: &Proposal) -> String {
        let plan = &proposal.plan;
        let to = plan.promised;
        let fields = html! {
            input type="hidden" name="to" value=(to.format(TIME_FORMAT));
            @if let Some(id) = with { input type="hidden" name="with" value=(id); }
            input type="hidden" name="agreed" value="true";
            button { (self.say(Phrase::MoveIt)) }
        };
        let content = html! {
            section.card { (self.summary(member)) }
            section.card {
                h3 {
                    (self.when(to)) " · " (joined(plan.segments(), |it| &it.staff))
                    @if let Some(place) = self.place(plan) { " · " (place) }
                }
                p.notice { (self.say(Phrase::NewPrice)) " " strong { (self.price_of(plan)) } }
                @if proposal.deposit_due > 0 {
                    @let deposit = member.booking.money(proposal.deposit_due);
                    p.notice { (self.say(Phrase::Deposit)) ": " strong { (quote(deposit, false, &self.link.business, self.details.language)) } }
                }
                @if proposal.is_at_risk { p.notice.alarm { (self.say(Phrase::TooSoonToRefund)) } }
                (self.what_a_move_means(member))
                div.stack { (self.form("move", &[member], fields)) (self.back()) }
            }
        };
        self.page(None, content)
    }

    /// Says that staff must agree to the move or confirm the booking again, if so, and what the move leaves as it is.
    fn what_a_move_means(&self, member: &Member) -> Markup {
        let needs_confirming = |segment: &Segment| {
            self.link.business.service_by_id(&segment.service_id).is_some_and(|service| service.needs_confirmation)
        };
        html! {
            @if self.link.rules().is_late(&member.booking) {
                p.notice.alarm { (self.say(Phrase::IsLate)) }
            } @else if member.booking.plan.segments().any(needs_confirming) {
                p.notice.alarm { (self.say(Phrase::NeedsConfirming)) }
            }
            (self.what_stays(member))
        }
    }
}
