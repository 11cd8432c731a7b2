//! The views that ask "Are you sure?" before a booking is cancelled or disowned.

use maud::{Markup, html};
use slotkeeper_engine::booking::disowning::Unconfirmed;
use slotkeeper_language::Phrase;
use slotkeeper_rules::business::LateCancel;

use super::parts::{View, services, staff};
use crate::details::Member;

/// How many of a number's unconfirmed bookings are listed. The rest are counted.
const BOOKINGS_LISTED: usize = 20;

impl View<'_> {
    pub fn cancel_one(&self, member: &Member) -> String {
        self.ask_about_one(member, "cancel", self.link.rules().is_late(&member.booking))
    }

    pub fn disown_one(&self, member: &Member) -> String {
        self.ask_about_one(member, "disown_one", false)
    }

    fn ask_about_one(&self, member: &Member, button: &str, is_late: bool) -> String {
        let content = html! {
            section.card { (self.summary(member)) }
            section.card {
                h3 { (self.say(Phrase::Sure)) }
                @if is_late { p.notice.alarm { (self.lateness()) } }
                (self.forfeit(&[member]))
                (self.what_stays(member))
                (self.yes_or_back(button, &[member], Phrase::Yes))
            }
        };
        self.page(None, content)
    }

    pub fn cancel_all(&self) -> String {
        let members: Vec<&Member> = self.details.upcoming().collect();
        let late = members.iter().filter(|member| self.link.rules().is_late(&member.booking));
        let late: Vec<String> = late.map(|member| self.label(member)).collect();
        let content = html! {
            section.card {
                h2 { (self.say(Phrase::SureOfAll)) }
                ul {
                    @for member in &members {
                        @let booking = &member.booking;
                        li {
                            strong { (self.label(member)) } br;
                            (self.start(booking)) br;
                            span.muted { (services(booking)) " · " (staff(booking)) }
                        }
                    }
                }
                @if !late.is_empty() {
                    p.notice.alarm { @if late.len() < members.len() { (late.join(", ")) ": " } (self.lateness()) }
                }
                (self.forfeit(&members))
                (self.yes_or_back("cancel", &members, Phrase::YesToAll))
            }
        };
        self.page(None, content)
    }

    /// Lists all that "This wasn't me" would clear.
    pub fn disown(&self, member: &Member, unconfirmed: &Unconfirmed) -> String {
        let Unconfirmed { bookings, waitlist_entries, messages } = unconfirmed;
        let counts = [
            (Phrase::MoreBookings, bookings.len().saturating_sub(BOOKINGS_LISTED)),
            (Phrase::WaitlistEntries, waitlist_entries.len()),
            (Phrase::Messages, messages.len()),
        ];
        let content = html! {
            section.card {
                h2 { (self.say(Phrase::NotYours)) }
                p { (self.say(Phrase::ClearsAll)) }
                ul {
                    @for listed in bookings.iter().take(BOOKINGS_LISTED) {
                        li {
                            strong { (self.start(&listed.booking)) } br;
                            span.muted { (services(&listed.booking)) " · " (staff(&listed.booking)) }
                            @if !listed.may_disown { p.notice.alarm { (self.lateness()) } }
                        }
                    }
                    @for (phrase, count) in counts {
                        @if count > 0 { li { (self.say_with(phrase, "count", count)) } }
                    }
                }
                @if bookings.len() > 1 { p.notice { (self.say(Phrase::KeepYours)) } }
                (self.yes_or_back("disown", &[member], Phrase::YesClear))
            }
        };
        self.page(None, content)
    }

    /// A warning, if cancelling may cost her a deposit or a credit.
    fn forfeit(&self, members: &[&Member]) -> Markup {
        let may_cost = members.iter().any(|it| it.booking.must_say_whose(&self.link.business, self.link.now));
        html! { @if may_cost { p.notice.alarm { (self.say(Phrase::Forfeits)) } } }
    }

    /// What it means at this business to cancel late.
    fn lateness(&self) -> &'static str {
        let must_wait = self.link.business.rules.late_cancel == LateCancel::Ask;
        self.say(if must_wait { Phrase::IsLate } else { Phrase::CountsAsLate })
    }

    fn yes_or_back(&self, button: &str, members: &[&Member], yes: Phrase) -> Markup {
        html! { div.stack { (self.form(button, members, html! { button.alarm { (self.say(yes)) } })) (self.back()) } }
    }
}
