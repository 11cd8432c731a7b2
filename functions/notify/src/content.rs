//! What a notice says, with the customer as they are known at the moment of sending.

use serde_json::{Value, json};
use slotkeeper_engine::personal::{self, Detail, Personal};
use slotkeeper_engine::view::{self, stamp};
use slotkeeper_rules::access::quota::key_id;
use slotkeeper_rules::base::status::Status;
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::request::{Asks, Request};
use slotkeeper_rules::booking::verification::Verification;
use slotkeeper_rules::business::Business;
use slotkeeper_rules::customer::message::Words;
use slotkeeper_rules::events::notice::{News, Notice};
use slotkeeper_rules::events::reminders::ReminderTimes;
use slotkeeper_rules::lifecycle::EventKind;
use slotkeeper_store::{BusinessStore, Fault, UnitOfWork};

use crate::texting::Draft;
use crate::waitlist;

pub struct Body {
    /// `{type, timestamp, data}`.
    pub json: Value,
    /// The booking's revision now, if staff have yet to decide what the notice is about.
    pub waits_at: Option<u32>,
    /// If its customer has a number, and it is not too late to tell them.
    pub draft: Option<Box<Draft>>,
}

/// What is to become of a notice, as things now stand.
pub enum Verdict {
    Send(Body),
    /// Until then, or until the diary changes.
    Wait(Instant),
    /// With what staff are shown.
    Drop(&'static str),
    /// There is nothing to say to this endpoint.
    Skip,
}

const ERASED: Verdict = Verdict::Drop("The customer was erased.");

/// `None` if the reminder is to be sent now.
async fn against_reminding(
    store: BusinessStore<'_>,
    business: &Business,
    booking: &Booking,
    hours: u32,
    now: Instant,
) -> Result<Option<Verdict>, Fault> {
    let all = ReminderTimes::of(business).all(booking, &business.zone);
    if all.iter().any(|later| later.hours < hours && later.due <= now) && !booking.has_started(now) {
        return Ok(Some(Verdict::Drop("A later reminder was due.")));
    }
    let asks_to_cancel = booking.request.as_ref().is_some_and(|request| request.asks == Asks::Cancel);
    let is_unsettled = asks_to_cancel
        || booking.status == Status::PendingConfirmation
        || UnitOfWork::new(store, now).is_in_conflict(business, booking).await?;
    let (start, quiet) = (booking.plan.start(), business.rules.quiet_hours.around(now, &business.zone));
    Ok(match () {
        _ if booking.has_started(now) => Some(Verdict::Drop("The appointment started before it could be sent.")),
        _ if is_unsettled => Some(Verdict::Wait(start)),
        _ => quiet.map(|quiet| Verdict::Wait(quiet.end.min(start))),
    })
}

pub async fn of(
    store: BusinessStore<'_>,
    business: &Business,
    notice: &Notice,
    now: Instant,
) -> Result<Verdict, Fault> {
    let zone = &business.zone;
    let load = async |id| -> Result<Booking, Fault> {
        Ok(store.booking(id).await?.ok_or_else(|| Fault::transient("a booking was being written"))?.value)
    };
    let about = |booking: &Booking, shown: view::Booking| {
        let mut data = json!({"booking": personal::shown(json!(shown)), "customer": {"name": booking.customer.name, "phone": booking.customer.phone, "verified": booking.is_verified()}});
        data["booking"]["phone"] = json!(booking.customer.phone);
        data
    };

    let (mut waits_at, mut draft) = (None, None);
    let mut data = match &notice.news {
        News::Test => json!({}),
        News::TextsCapped => json!({"date": zone.date(notice.at), "per_day": business.rules.texts_per_day}),
        News::AllowanceReached { through } => json!({"key_id": key_id(through), "date": zone.date(notice.at)}),
        News::CalendarFailing { id } => {
            let Some(calendar) = store.calendar(id).await?.filter(|calendar| calendar.is_failing) else {
                return Ok(Verdict::Drop("The calendar could be read again, or was removed."));
            };
            let (status, staff) = (store.calendar_status(&calendar).await?, &calendar.holder.staff);
            let name = business.member_by_id(staff).map_or(staff.as_str(), |it| &it.name);
            json!({"calendar_id": id, "staff_id": staff, "staff": name, "read_at": stamp(status.read_at, zone), "error": status.error})
        }
        News::Message { id } => {
            let message =
                store.message(id).await?.ok_or_else(|| Fault::transient("a message was being written"))?.value;
            let Some(Words { name, phone, text, .. }) = &message.words else { return Ok(ERASED) };
            let customer = json!({"name": name, "phone": phone, "verified": message.is_verified()});
            let mut data = json!({"message": {"id": id, "text": text}, "customer": customer});
            if let Some(id) = &message.booking {
                let booking = load(id).await?;
                let shown = view::Booking::of(&booking, Some(Personal::on(&booking, Detail::Name)), zone);
                data["booking"] = about(&booking, shown)["booking"].take();
            }
            waits_at = (!message.is_dismissed).then_some(1);
            data
        }
        News::Opened { wish, date, times } => {
            let Some(entry) = store.waitlist_entry(*date, wish).await? else {
                return Ok(Verdict::Drop("The customer is no longer on the waitlist."));
            };
            let free = waitlist::free_for(&mut UnitOfWork::new(store, now), business, &entry, now).await?;
            let times: Vec<&String> = times.iter().filter(|time| free.contains(time)).collect();
            if times.is_empty() {
                return Ok(Verdict::Drop("The time had passed or been taken."));
            }
            if let Some(quiet) = business.rules.quiet_hours.around(now, zone) {
                return Ok(Verdict::Wait(quiet.end));
            }
            draft = Draft::of_opening(&notice.id, &entry, &times, business);
            json!({"wish": view::WaitlistEntry::of(&entry), "times": times, "customer": {"name": entry.name, "phone": entry.phone, "verified": entry.verification == Verification::Verified}})
        }
        News::Reminder { booking, starts_at, hours } => {
            let booking = load(booking).await?;
            if booking.customer.is_erased() {
                return Ok(ERASED);
            }
            if !booking.status.is_active() || booking.plan.start() != *starts_at {
                return Ok(Verdict::Drop("The booking had changed."));
            }
            if let Some(verdict) = against_reminding(store, business, &booking, *hours, now).await? {
                return Ok(verdict);
            }
            let mut data =
                about(&booking, view::Booking::of(&booking, Some(Personal::on(&booking, Detail::Name)), zone));
            data["hours_before"] = json!(hours);
            draft = Draft::of_reminder(booking, *hours, business);
            data
        }
        News::Change { kind, booking, facts, told } => {
            let booking = load(booking).await?;
            // A receiver that keeps its own diary must still hear that the time is free.
            if booking.customer.is_erased() && *kind != EventKind::Cancelled {
                return Ok(ERASED);
            }
            let plan = facts.plan.as_ref().unwrap_or(&booking.plan);
            let mut data = about(&booking, view::Booking::then(&booking, plan, facts.status, zone));
            data["booking"]["payment_status"] = json!(facts.payment_status);
            if let Some(was) = &facts.was {
                data["previous"] = json!({"starts_at": stamp(was.starts_at, zone), "status": was.status});
                if let Some(plan) = &was.plan {
                    data["previous"]["service"] = view::joined(plan.segments(), |it| &it.service).into();
                    data["previous"]["staff"] = view::joined(plan.segments(), |it| &it.staff).into();
                }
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
            draft = told.as_ref().and_then(|told| Draft::of_change(booking, facts, told, notice.at, business, now));
            data
        }
    };
    if let Some(draft) = &mut draft {
        draft.is_unwanted = store.phone_records(&[&draft.to]).await?.values().any(|record| record.wants_no_texts);
    }
    data["business"] = json!({"id": business.id, "name": business.name});
    for (name, fact) in [("address", &business.about.address), ("phone", &business.about.phone)] {
        fact.iter().for_each(|fact| data["business"][name] = fact.as_str().into());
    }
    Ok(Verdict::Send(Body {
        json: json!({"type": notice.news.name(), "timestamp": stamp(notice.at, zone), "data": data}),
        waits_at,
        draft: draft.map(Box::new),
    }))
}
