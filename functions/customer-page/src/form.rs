//! Reading one of the page's forms, and carrying it out.

use std::time::Duration;

use chrono::NaiveDateTime;
use serde::Deserialize;
use slotkeeper_engine::Problem;
use slotkeeper_engine::booking::by_link::{Proposal, Seen};
use slotkeeper_language::Phrase;
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_rules::booking::Booking;
use tokio::time::Instant;

use crate::link::OpenLink;
use crate::operation::{Button, Changed, UsePage};

/// How a form writes the local time to move to.
pub const TIME_FORMAT: &str = "%Y-%m-%dT%H:%M";
/// How long a press that needs several transactions goes on. She is then asked to press again.
const REPEAT_FOR: Duration = Duration::from_secs(10);

#[derive(Deserialize)]
pub struct Form {
    #[serde(rename = "press")]
    button: Button,
    /// The revision of the link's own booking, as the page showed it.
    revision: Option<u32>,
    /// In place of `revision`, the members of the party whom the press is about, as [`members_field`] writes them.
    members: Option<String>,
    to: Option<String>,
    /// The id of the staff member to move to.
    pub with: Option<String>,
    /// The customer has seen the new price.
    #[serde(default)]
    agreed: bool,
}

pub enum Submitted {
    Done,
    /// Nothing has changed yet. The customer must first agree to this price.
    NewPlan(Box<Proposal>),
    Refused(Phrase),
}

/// Writes each booking's handle with its revision: "1f0c9a7e.1 77b2d410.3".
pub fn members_field<'b>(link: &OpenLink, bookings: impl Iterator<Item = &'b Booking>) -> String {
    bookings.map(|it| format!("{}.{}", link.handle(it), it.revision())).collect::<Vec<_>>().join(" ")
}

impl Form {
    pub fn to(&self) -> Option<NaiveDateTime> {
        NaiveDateTime::parse_from_str(self.to.as_deref()?, TIME_FORMAT).ok()
    }

    /// The handle of the first member whom the form names, if it names any.
    pub fn who(&self) -> Option<&str> {
        self.members.as_deref()?.split('.').next()
    }

    /// The bookings that the form is about. Gives `None` if it names one that is not of the link's `party`, or no revision.
    fn seen(&self, link: &OpenLink, party: &[Booking]) -> Option<Vec<Seen>> {
        let Some(members) = &self.members else {
            let is_about_texts = matches!(self.button, Button::StopTexts | Button::StartTexts);
            let revision = if is_about_texts { link.booking.revision() } else { self.revision? };
            return Some(vec![Seen { booking_id: link.booking.id.clone(), revision }]);
        };
        let seen = |member: &str| {
            let (handle, revision) = member.split_once('.')?;
            let booking = party.iter().find(|booking| link.handle(booking) == handle)?;
            Some(Seen { booking_id: booking.id.clone(), revision: revision.parse().ok()? })
        };
        members.split(' ').take(party.len() + 1).map(seen).collect()
    }

    pub async fn submit(&self, link: &OpenLink, party: &[Booking]) -> Submitted {
        let Some(bookings) = self.seen(link, party) else { return Submitted::Refused(Phrase::Stale) };
        let operation = UsePage {
            button: self.button,
            bookings,
            to: self.to(),
            staff: self.with.clone(),
            customer_confirmed: self.agreed,
        };
        if self.button == Button::Move && operation.to.is_none() {
            return Submitted::Refused(Phrase::TryAgain);
        }
        let began = Instant::now();
        while began.elapsed() < REPEAT_FOR {
            match link.engine.perform(operation.clone(), link.requester()).await {
                Ok(Changed { has_more: true, .. }) => {}
                Ok(Changed { new_plan, .. }) => return new_plan.map_or(Submitted::Done, Submitted::NewPlan),
                Err(problem) => return Submitted::Refused(phrase_for(&problem)),
            }
        }
        Submitted::Refused(Phrase::TryAgain)
    }
}

fn phrase_for(problem: &Problem) -> Phrase {
    match problem.refusal() {
        Refusal::StaleRevision { .. } | Refusal::StaleRequest => Phrase::Stale,
        Refusal::Unavailable | Refusal::DiskFull => Phrase::TryAgain,
        _ if problem.is_about_the_time() => Phrase::Taken,
        _ => Phrase::ContactUs,
    }
}
