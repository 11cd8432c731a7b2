//! What a notice says, with the customer as they are known at the moment of sending.

use serde_json::{Value, json};
use slotkeeper_engine::view::{self, stamp};
use slotkeeper_rules::access::quota::key_id;
use slotkeeper_rules::base::status::Status;
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::request::Request;
use slotkeeper_rules::booking::verification::Verification;
use slotkeeper_rules::business::Business;
use slotkeeper_rules::events::notice::{News, Notice};
use slotkeeper_rules::lifecycle::EventKind;
use slotkeeper_store::{BusinessStore, Fault};

pub struct Body {
    /// `{type, timestamp, data}`.
    pub json: Value,
    /// The booking's revision now, if staff have yet to decide what the notice is about.
    pub waits_at: Option<u32>,
}

/// `None` if it should no longer be sent: the customer was erased or left the waitlist, or a reminder is overtaken.
pub async fn of(
    store: BusinessStore<'_>,
    business: &Business,
    notice: &Notice,
    now: Instant,
) -> Result<Option<Body>, Fault> {
    let zone = &business.zone;
    let load = async |id| -> Result<Option<Booking>, Fault> {
        let booking = store.booking(id).await?.ok_or_else(|| Fault::passing("a booking was being written"))?;
        Ok(Some(booking.value).filter(|booking| !booking.customer.is_erased()))
    };
    let about = |booking: &Booking, shown: view::Booking| {
        let mut data = json!({"booking": shown, "customer": {"name": booking.customer.name, "phone": booking.customer.phone, "verified": booking.is_verified()}});
        data["booking"]["phone"] = json!(booking.customer.phone);
        data
    };

    let mut waits_at = None;
    let mut data = match &notice.news {
        News::Test => json!({}),
        News::AllowanceReached { through } => json!({"key_id": key_id(through), "date": zone.date(notice.at)}),
        News::Opened { wish, date, times } => {
            let Some(entry) = store.waitlist_entry(*date, wish).await?.filter(|_| *date >= zone.date(now)) else {
                return Ok(None);
            };
            json!({"wish": view::WaitlistEntry::of(&entry), "times": times, "customer": {"name": entry.name, "phone": entry.phone, "verified": entry.verification == Verification::Verified}})
        }
        News::Reminder { booking, starts_at, hours } => {
            let booking =
                load(booking).await?.filter(|booking| booking.is_upcoming(now) && booking.plan.start() == *starts_at);
            let Some(booking) = booking else { return Ok(None) };
            let mut data = about(&booking, view::Booking::of(&booking, Some(&booking.customer.name), zone));
            data["hours_before"] = json!(hours);
            data
        }
        News::Change { kind, booking, facts } => {
            let Some(booking) = load(booking).await? else { return Ok(None) };
            let plan = facts.plan.as_ref().unwrap_or(&booking.plan);
            let mut data =
                about(&booking, view::Booking::then(&booking.id, plan, facts.status, &booking.customer.name, zone));
            data["booking"]["payment_status"] = json!(facts.payment_status);
            if let Some(was) = &facts.was {
                data["previous"] = json!({"starts_at": stamp(was.starts_at, zone), "status": was.status});
            }
            if let Some(request) = &facts.request {
                data["request"] = json!(view::Request::of(request, zone));
            }
            if kind.ends_a_request() {
                data["decision"] = json!(kind);
            }
            if facts.late {
                data["booking"]["late"] = true.into();
            }
            if let Some(by) = facts.by {
                data["by"] = json!(by);
            }
            if let Some(reason) = facts.revision.and_then(|revision| booking.customer.reason_for(revision)) {
                data["reason"] = reason.into();
            }
            let id = |request: &Option<Request>| request.as_ref().map(|request| request.id.clone());
            let still_waits = if *kind == EventKind::Requested {
                id(&booking.request) == id(&facts.request)
            } else {
                booking.status == Status::PendingConfirmation && booking.plan.is_placed_like(plan)
            };
            waits_at = still_waits.then(|| booking.revision());
            data
        }
    };
    data["business"] = json!({"id": business.id, "name": business.name});
    Ok(Some(Body {
        json: json!({"type": notice.news.name(), "timestamp": stamp(notice.at, zone), "data": data}),
        waits_at,
    }))
}
