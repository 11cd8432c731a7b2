//! The text that a customer is to get about a notice.

use chrono::NaiveTime;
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
use slotkeeper_rules::events::texting::ChangeText;
use slotkeeper_rules::scheduling::search::MAX_OFFERED;
use slotkeeper_rules::scheduling::waitlist::WaitlistEntry;

pub struct TextDraft {
    pub to: Phone,
    pub is_verified: bool,
    pub text: Text,
    /// The booking whose page the text links to.
    pub booking: Option<Booking>,
    /// A number gets only one text for each cause. For example, the bookings of one party share a cause.
    pub cause: String,
    /// Staff have recorded that this number wants no texts.
    pub is_unwanted: bool,
    /// Set for a text about a change. Whether a reminder or an opening may go now was decided when it was loaded.
    pub urgency: Option<Urgency>,
}

/// What decides whether a text about a change goes at once, waits for the quiet hours to end, or is dropped.
pub struct Urgency {
    pub changed_at: Instant,
    pub is_by_the_customer: bool,
    /// A later change has a text of its own, which says all that this one does.
    pub is_overtaken: bool,
    /// When the customer would set out: the booking's start, or its old start if that was earlier.
    pub matters_at: Instant,
}

impl TextDraft {
    /// Whether a stranger could have caused this text. Such texts may use only a share of the daily caps.
    pub fn counts_as_unverified(&self) -> bool {
        !self.is_verified && self.text.message.is_none()
    }

    fn of(booking: &Booking, plan: &Plan, kind: TextKind, cause: String, business: &Business) -> Option<Self> {
        let start = business.zone.wall(plan.start());
        let text = Text {
            kind,
            also: None,
            service: joined(plan.segments(), |it| &it.service),
            staff: joined(plan.segments(), |it| &it.staff),
            date: start.date(),
            times: vec![start.time()],
            message: None,
        };
        Some(Self {
            to: booking.customer.phone.clone()?,
            is_verified: booking.counts_as() == Verification::Verified,
            text,
            booking: Some(booking.clone()),
            cause,
            is_unwanted: false,
            urgency: None,
        })
    }

    pub fn of_change(
        booking: &Booking,
        facts: &Facts,
        change: &ChangeText,
        changed_at: Instant,
        business: &Business,
        now: Instant,
    ) -> Option<Self> {
        let plan = facts.plan.as_ref().filter(|plan| plan.start() > now)?;
        let message = facts.revision.and_then(|revision| booking.customer.message_for(revision)).map(String::from);
        let also = change.also(booking);
        let what_is_texted = |plan: &Plan| {
            (plan.start(), plan.segments().map(|it| (it.service_id.clone(), it.staff_id.clone())).collect::<Vec<_>>())
        };
        let has_changed_again = booking.status != facts.status || what_is_texted(&booking.plan) != what_is_texted(plan);
        let says_more = message.is_some() || also.is_some_and(|also| also != TextKind::OneOfParty);
        let old_start = facts.was.as_ref().map(|was| was.starts_at).filter(|start| *start > now);
        let urgency = Urgency {
            changed_at,
            is_by_the_customer: facts.by == Some(By::Customer),
            is_overtaken: has_changed_again && !says_more,
            matters_at: old_start.map_or(plan.start(), |old| old.min(plan.start())),
        };
        let cause = format!("{} {}", change.call, plan.start().timestamp());
        let draft = Self::of(booking, plan, change.kind, cause, business)?;
        Some(Self { text: Text { also, message, ..draft.text }, urgency: Some(urgency), ..draft })
    }

    /// The members of a party who still start together get one reminder between them.
    pub fn of_reminder(booking: &Booking, hours: u32, business: &Business) -> Option<Self> {
        let first = booking.party.as_ref().unwrap_or(&booking.id);
        let cause = format!("{first} {} {hours}", booking.plan.start().timestamp());
        Self::of(booking, &booking.plan, TextKind::Reminder, cause, business)
    }

    pub fn of_opening(cause: &str, entry: &WaitlistEntry, times: &[String], business: &Business) -> Option<Self> {
        let criteria = &entry.criteria;
        let wanted = std::iter::once(&criteria.service).chain(&criteria.extra_services);
        let services: Vec<&str> =
            wanted.map(|id| Some(business.service_by_id(id)?.name.as_str())).collect::<Option<_>>()?;
        let staff = criteria.staff.as_ref().and_then(|id| business.member_by_id(id));
        let times = times.iter().filter_map(|time| NaiveTime::parse_from_str(time, "%H:%M").ok());
        let text = Text {
            kind: TextKind::Opening,
            also: None,
            service: services.join(" + "),
            staff: staff.map(|it| it.name.clone()).unwrap_or_default(),
            date: criteria.date,
            times: times.take(MAX_OFFERED).collect(),
            message: None,
        };
        Some(Self {
            to: entry.phone.clone(),
            is_verified: entry.verification == Verification::Verified,
            text,
            booking: None,
            cause: cause.into(),
            is_unwanted: false,
            urgency: None,
        })
    }
}
