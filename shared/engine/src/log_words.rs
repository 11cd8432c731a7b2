//! Entries of the log, as a person would say them. No customer is named, because the log holds no names.

use slotkeeper_rules::access::key::Key;
use slotkeeper_rules::access::quota::PUBLIC;
use slotkeeper_rules::audit::{Change, ChangeKind, Facts};
use slotkeeper_rules::base::status::{PaymentStatus, Status};
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::booking::plan::Plan;
use slotkeeper_rules::business::Business;
use slotkeeper_rules::events::notice::events_of;
use slotkeeper_rules::lifecycle::{Event, EventKind};

use crate::view::joined;

/// Names an entry's actor. For example, "person:PR-22222222:Ana" is "Ana", and a key goes by its name.
pub fn who(actor: &str, keys: &[Key]) -> String {
    let (kind, rest) = actor.split_once(':').unwrap_or((actor, ""));
    let name = rest.split_once(':').map_or(rest, |(_, name)| name);
    match kind {
        "person" => name.into(),
        "assistant" => format!("{name}'s assistant"),
        "oauth" => format!("{rest}'s assistant"),
        "key" => {
            let name = keys.iter().find(|key| key.id.as_str() == rest).and_then(|key| key.name.as_deref());
            format!("Agent: {}", name.unwrap_or(rest))
        }
        "staff" if rest.is_empty() => "Staff".into(),
        "staff" => format!("Staff, signed \"{rest}\""),
        "page" => "The customer, by their link".into(),
        "sync" => "Someone's own calendar".into(),
        "payments" => "The payments timer, or Stripe".into(),
        PUBLIC => "Agent: the public address".into(),
        _ => actor.into(),
    }
}

pub fn when(business: &Business, at: Instant) -> String {
    business.zone.wall(at).format("%a %-d %b %Y at %H:%M").to_string()
}

fn services_and_staff(plan: &Plan) -> String {
    format!("{} with {}", joined(plan.segments(), |it| &it.service), joined(plan.segments(), |it| &it.staff))
}

fn status(facts: &Facts) -> String {
    let was = facts.was.as_ref().map(|was| was.status);
    let amount = facts.paid.as_ref().unwrap_or(&facts.price);
    let said = match (facts.status, facts.payment_status) {
        (status, PaymentStatus::Captured) if was == Some(status) => return format!("Paid {amount}."),
        (status, PaymentStatus::Refunded) if was == Some(status) => "Refunded.",
        (status, PaymentStatus::Authorized) if was == Some(status) => "Payment authorised.",
        (status, PaymentStatus::None) if was == Some(status) => "Marked as not paid.",
        (Status::Confirmed, PaymentStatus::None) if facts.ends_a_hold() => "Confirmed, with no deposit.",
        (Status::Confirmed, _) if was == Some(Status::PendingConfirmation) => "Confirmed.",
        (Status::Confirmed, _) => "Restored.",
        (Status::Completed, _) => "Marked completed.",
        (Status::NoShow, _) => "Marked a no-show.",
        (Status::Rejected, _) => "Declined.",
        (Status::Cancelled, _) => "Cancelled.",
        (Status::PendingConfirmation, _) => "Awaits confirmation.",
    };
    // The log does not say whether the payment came with this change.
    if facts.payment_status == PaymentStatus::Captured { format!("{said} {amount} is paid.") } else { said.into() }
}

fn event(business: &Business, facts: &Facts, Event { kind, request, .. }: &Event) -> String {
    let at = when(business, facts.starts_at);
    let asks = match request.as_ref().and_then(|request| request.asks.plan()) {
        Some(to) => format!("to move to {}", when(business, to.start())),
        None => "to cancel".into(),
    };
    match (kind, &facts.was, facts.plan.as_ref().map(services_and_staff)) {
        (EventKind::Created, _, what) => {
            let held = if facts.deposit_due.is_some() { " It is held for a deposit." } else { "" };
            format!("Booked {} for {at}.{held}", what.unwrap_or(facts.service_id.to_string()))
        }
        (EventKind::Rescheduled, Some(was), what) => {
            let moved = (was.starts_at != facts.starts_at)
                .then(|| format!("Moved from {} to {at}.", when(business, was.starts_at)));
            let changed = was
                .plan
                .as_deref()
                .zip(what)
                .map(|(was, is)| format!("Changed from {} to {is}.", services_and_staff(was)));
            moved.into_iter().chain(changed).reduce(|a, b| format!("{a} {b}")).unwrap_or("Rearranged.".into())
        }
        (EventKind::Rescheduled, ..) => format!("Moved to {at}."),
        (EventKind::Cancelled, ..) => format!("Cancelled {at}{}.", if facts.late { ", late" } else { "" }),
        (EventKind::StatusChanged, ..) => status(facts),
        (EventKind::Requested, ..) => format!("Asked {asks}."),
        (EventKind::Approved, ..) => format!("Approved the request {asks}."),
        (EventKind::Rejected, ..) => format!("Rejected the request {asks}."),
        (EventKind::Withdrawn, ..) => format!("Withdrew the request {asks}."),
        (EventKind::Superseded, ..) => format!("Ended the request {asks}."),
    }
}

/// Says what a change did, such as "Booked Cut with Ana for Wed 13 Jan 2027 at 10:00."
pub fn what(business: &Business, change: &Change) -> String {
    let events = events_of(change);
    let said = match (&change.booking, change.event) {
        (_, ChangeKind::Erased) => "Erased a customer's details.",
        (Some(facts), kind @ (ChangeKind::Paid | ChangeKind::Refunded | ChangeKind::DepositPassed)) => {
            let did = match kind {
                ChangeKind::Paid => "Recorded a payment.",
                ChangeKind::Refunded => "Gave money or a credit back.",
                _ => "Passed it the deposit of an earlier date.",
            };
            let is_confirmed = facts.ends_a_hold() && facts.status == Status::Confirmed;
            let paid = facts.paid.as_deref().unwrap_or("Nothing");
            return format!("{did} {paid} is paid in all.{}", if is_confirmed { " Confirmed." } else { "" });
        }
        (_, ChangeKind::Released) => "Stopped holding it for the deposit of its series.",
        (_, ChangeKind::Lapsed) => "Cancelled, because its deposit was not paid in time.",
        (_, ChangeKind::Overdue) => "Left it to staff, because its deposit was not paid in time.",
        (_, ChangeKind::RefundFollowed) => "Heard from Stripe that a refund is made or under way.",
        (_, ChangeKind::RefundFailed) => "Heard from Stripe that a refund has failed.",
        (_, ChangeKind::CheckoutChanged) => "Noted how a request for a deposit stands.",
        (_, ChangeKind::PackSold) => "Sold a pack.",
        (_, ChangeKind::PackAdjusted) => "Adjusted a customer's pack.",
        (_, ChangeKind::PackRefunded) => "Gave money back for a pack.",
        (Some(facts), _) if !events.is_empty() => {
            return events.iter().map(|it| event(business, facts, it)).collect::<Vec<_>>().join(" ");
        }
        (Some(facts), ChangeKind::Imported) => return format!("Imported, for {}.", when(business, facts.starts_at)),
        (Some(facts), ChangeKind::Marked) => {
            let paid = facts.paid.as_ref().map(|paid| format!(", and {paid} is paid")).unwrap_or_default();
            return format!("Changed a note or an amount: the price is {}{paid}.", facts.price);
        }
        (_, ChangeKind::Edited) => "Corrected the name, number, length or notes.",
        (Some(facts), ChangeKind::Dismissed) if facts.status.is_called_off() => "Kept what was paid for it.",
        (Some(_), ChangeKind::Dismissed) => "Looked at it, and kept it.",
        (None, ChangeKind::Dismissed) => "Dealt with a message, or with a possible duplicate.",
        (Some(_), ChangeKind::Linked) => "Filed it under the customer's record and present number.",
        (None, ChangeKind::Linked) => "Filed a message under the customer's present name and number.",
        (_, ChangeKind::CustomersMerged) => "Merged a customer's record into another.",
        (_, ChangeKind::MarkedTold) => "Told the customer, whom no text had reached.",
        (_, ChangeKind::Attending) => "Said \"I'll be there\".",
        (_, ChangeKind::FileApplied) => "Changed the settings.",
        (_, ChangeKind::HoursKept) => "Kept the earlier working hours, for reports.",
        (_, ChangeKind::PartMarked) => "Marked their own part of the visit.",
        (_, ChangeKind::CustomerSet) => "Changed a customer's record, or a number's bar, note or texts.",
        (_, ChangeKind::SignedIn) => "Signed a device or an assistant in.",
        // Any other kind is said well enough by its name: `key_created` becomes "Key created."
        (_, kind) => {
            let name = serde_json::json!(kind).as_str().unwrap_or_default().replace('_', " ");
            return format!("{}{}.", name[..1].to_uppercase(), &name[1..]);
        }
    };
    said.into()
}
