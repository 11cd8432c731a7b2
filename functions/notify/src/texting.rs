//! What a customer is to be told of a notice, and whether a text may go now.

use chrono::{NaiveTime, TimeDelta};
use slotkeeper_engine::view::joined;
use slotkeeper_language::Text;
use slotkeeper_rules::audit::Facts;
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::booking::plan::Plan;
use slotkeeper_rules::booking::verification::Verification;
use slotkeeper_rules::booking::{Booking, By};
use slotkeeper_rules::business::Business;
use slotkeeper_rules::business::texts::TextKind;
use slotkeeper_rules::events::notice::News;
use slotkeeper_rules::events::texting::ChangeText;
use slotkeeper_rules::scheduling::search::MAX_OFFERED;
use slotkeeper_rules::scheduling::waitlist::WaitlistEntry;

use crate::content::{Body, Verdict};

/// For this long, a text is the answer to what was just done.
const FRESH: TimeDelta = TimeDelta::minutes(15);

pub struct Draft {
    pub to: Phone,
    pub is_verified: bool,
    pub text: Text,
    /// Whose page it links to.
    pub booking: Option<Booking>,
    /// One number gets one text for one cause.
    pub cause: String,
    /// Staff have recorded that the number wants none.
    pub is_unwanted: bool,
    /// For a change. A reminder or an opening has been judged already.
    change: Option<Change>,
}

struct Change {
    at: Instant,
    is_by_the_customer: bool,
    /// A later change has a text of its own, which says all that this one does.
    is_overtaken: bool,
    /// The booking's start, or its old one if that was earlier.
    matters_at: Instant,
}

impl Draft {
    /// Whether a stranger could have caused it, and so it counts toward their share of the caps.
    pub fn counts_apart(&self) -> bool {
        !self.is_verified && self.text.message.is_none()
    }

    fn of(booking: Booking, plan: &Plan, kind: TextKind, cause: String, business: &Business) -> Option<Self> {
        let start = business.zone.wall(plan.start());
        let (service, staff) = (joined(plan.segments(), |it| &it.service), joined(plan.segments(), |it| &it.staff));
        Some(Self {
            to: booking.customer.phone.clone()?,
            is_verified: booking.counts_as() == Verification::Verified,
            text: Text {
                kind,
                also: None,
                service,
                staff,
                date: start.date(),
                times: vec![start.time()],
                message: None,
            },
            booking: Some(booking),
            cause,
            is_unwanted: false,
            change: None,
        })
    }

    pub fn of_change(
        booking: Booking,
        facts: &Facts,
        told: &ChangeText,
        at: Instant,
        business: &Business,
        now: Instant,
    ) -> Option<Self> {
        let plan = facts.plan.as_ref().filter(|plan| plan.start() > now)?;
        let message = facts.revision.and_then(|revision| booking.customer.message_for(revision)).map(String::from);
        let said = |plan: &Plan| {
            (plan.start(), plan.segments().map(|it| (it.service_id.clone(), it.staff_id.clone())).collect::<Vec<_>>())
        };
        let also = told.also(&booking);
        let change = Change {
            at,
            is_by_the_customer: facts.by == Some(By::Customer),
            is_overtaken: (booking.status != facts.status || said(&booking.plan) != said(plan))
                && also.is_none_or(|also| also == TextKind::OneOfParty)
                && message.is_none(),
            matters_at: facts
                .was
                .iter()
                .map(|was| was.starts_at)
                .filter(|was| *was > now)
                .fold(plan.start(), Instant::min),
        };
        let draft =
            Self::of(booking, plan, told.kind, format!("{} {}", told.call, plan.start().timestamp()), business)?;
        Some(Self { text: Text { also, message, ..draft.text }, change: Some(change), ..draft })
    }

    /// A party that still starts together gets one.
    pub fn of_reminder(booking: Booking, hours: u32, business: &Business) -> Option<Self> {
        let (plan, first) = (booking.plan.clone(), booking.party.as_ref().unwrap_or(&booking.id));
        let cause = format!("{first} {} {hours}", plan.start().timestamp());
        Self::of(booking, &plan, TextKind::Reminder, cause, business)
    }

    pub fn of_opening(cause: &str, entry: &WaitlistEntry, times: &[&String], business: &Business) -> Option<Self> {
        let wanted = std::iter::once(&entry.criteria.service).chain(&entry.criteria.extra_services);
        let services: Vec<&str> =
            wanted.map(|id| Some(business.service_by_id(id)?.name.as_str())).collect::<Option<_>>()?;
        let text = Text {
            kind: TextKind::Opening,
            also: None,
            service: services.join(" + "),
            staff: entry
                .criteria
                .staff
                .iter()
                .filter_map(|id| business.member_by_id(id))
                .map(|it| it.name.as_str())
                .collect(),
            date: entry.criteria.date,
            times: times
                .iter()
                .filter_map(|time| NaiveTime::parse_from_str(time, "%H:%M").ok())
                .take(MAX_OFFERED)
                .collect(),
            message: None,
        };
        let is_verified = entry.verification == Verification::Verified;
        Some(Self {
            to: entry.phone.clone(),
            is_verified,
            text,
            booking: None,
            cause: cause.into(),
            is_unwanted: false,
            change: None,
        })
    }
}

/// For an endpoint that texts customers.
pub fn judge(body: Body, business: &Business, now: Instant) -> Verdict {
    let Some(draft) = &body.draft else { return Verdict::Skip };
    if draft.is_unwanted {
        return Verdict::Drop("The customer wants no texts.");
    }
    if !draft.is_verified && !draft.to.is_in(business.country) {
        return Verdict::Drop("The number is not verified, and is abroad or not in use.");
    }
    let Some(change) = &draft.change else { return Verdict::Send(body) };
    let is_fresh = now - change.at <= FRESH;
    // Nor does it wait past the appointment itself, for someone who would otherwise come in vain.
    let quiet = business.rules.quiet_hours.around(now, &business.zone);
    match quiet.filter(|quiet| !(is_fresh && change.is_by_the_customer) && quiet.end < change.matters_at) {
        quiet if change.is_overtaken && (quiet.is_some() || !is_fresh) => Verdict::Drop("The booking had changed."),
        Some(quiet) => Verdict::Wait(quiet.end),
        None => Verdict::Send(body),
    }
}

/// Staff are not woken either, but for an appointment that starts before the quiet hours end.
pub fn judge_for_staff(body: Body, news: &News, business: &Business, now: Instant) -> Verdict {
    match (news, business.rules.quiet_hours.around(now, &business.zone)) {
        (News::Test, _) | (_, None) => Verdict::Send(body),
        (News::Change { facts, .. }, Some(quiet)) if facts.starts_at <= quiet.end => Verdict::Send(body),
        (_, Some(quiet)) => Verdict::Wait(quiet.end),
    }
}
