//! The JSON body of a webhook: `{type, timestamp, data}`.

use serde_json::{Value, json};
use slotkeeper_engine::personal::{self, Detail, Personal};
use slotkeeper_engine::view::{self, joined, stamp};
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::plan::Plan;
use slotkeeper_rules::business::Business;
use slotkeeper_rules::customer::message::Words;
use slotkeeper_rules::events::notice::Notice;

use crate::content::NoticeContent;
use crate::news::{BookingChange, FailingCalendar, LoadedNews};

/// The words that the customer would be texted, for a receiver that sends its own messages.
pub struct CustomerText {
    pub words: String,
    /// The address of the booking's page, if the endpoint asked for links.
    pub link: Option<String>,
}

pub fn of(notice: &Notice, content: &NoticeContent, business: &Business, text: Option<CustomerText>) -> Value {
    let mut data = data(&content.news, business);
    if let Some(shown) = data.get_mut("customer") {
        let record = content.customer.as_deref();
        shown["id"] = json!(record.map(|customer| &customer.id));
        shown["email"] = json!(record.and_then(|customer| customer.email.as_ref()));
        shown["language"] = json!(record.and_then(|customer| customer.language));
    }
    data["business"] = json!({"id": business.id, "name": business.name});
    for (name, fact) in [("address", &business.about.address), ("phone", &business.about.phone)] {
        if let Some(fact) = fact {
            data["business"][name] = json!(fact);
        }
    }
    if let Some(CustomerText { words, link }) = text {
        data["text"] = words.into();
        if let Some(link) = link {
            data["link"] = link.into();
        }
    }
    json!({"type": notice.news.name(), "timestamp": stamp(notice.at, &business.zone), "data": data})
}

fn data(news: &LoadedNews, business: &Business) -> Value {
    let zone = &business.zone;
    let verified = !news.is_unverified();
    match news {
        LoadedNews::Change(change) => change_data(change, business),
        LoadedNews::Reminder { booking, hours_before } => {
            json!({"booking": as_it_is(booking, business), "customer": customer_of(booking), "hours_before": hours_before})
        }
        LoadedNews::Untold { booking, why } => {
            json!({"booking": as_it_is(booking, business), "customer": customer_of(booking), "why": why})
        }
        LoadedNews::Opened { entry, times } => {
            let customer = json!({"name": entry.name, "phone": entry.phone, "verified": verified});
            json!({"wish": view::WaitlistEntry::of(entry), "times": times, "customer": customer})
        }
        LoadedNews::Message(message) => {
            let Words { name, phone, text, ring_back, .. } = &message.words;
            let customer = json!({"name": name, "phone": phone, "verified": verified});
            let mut data = json!({"message": {"id": message.id, "text": text}, "customer": customer});
            if let Some(ring_back) = ring_back {
                data["message"]["ring_back"] = json!(ring_back);
            }
            if let Some(booking) = &message.booking {
                data["booking"] = as_it_is(booking, business);
            }
            data
        }
        LoadedNews::AllowanceReached { key_id, date } => json!({"key_id": key_id, "date": date}),
        LoadedNews::CalendarFailing(FailingCalendar { id, staff_id, staff, read_at, error }) => {
            let read_at = stamp(*read_at, zone);
            json!({"calendar_id": id, "staff_id": staff_id, "staff": staff, "read_at": read_at, "error": error})
        }
        LoadedNews::TextsCapped { date } => json!({"date": date, "per_day": business.rules.texts_per_day}),
        LoadedNews::TextsFailing { why } => json!({"why": why}),
        LoadedNews::Test => json!({}),
    }
}

fn change_data(change: &BookingChange, business: &Business) -> Value {
    let zone = &business.zone;
    let BookingChange { kind, booking, facts, .. } = change;
    let mut as_changed = with_contact_details(
        view::Booking::then(booking, change.plan(), facts.status, business),
        booking,
        change.plan(),
        business,
    );
    as_changed["payment_status"] = json!(facts.payment_status);
    if facts.late {
        as_changed["late"] = true.into();
    }
    let mut data = json!({"booking": as_changed, "customer": customer_of(booking)});
    if let Some(was) = &facts.was {
        data["previous"] = json!({"starts_at": stamp(was.starts_at, zone), "status": was.status});
        if let Some(plan) = &was.plan {
            data["previous"]["service"] = joined(plan.segments(), |it| &it.service).into();
            data["previous"]["staff"] = joined(plan.segments(), |it| &it.staff).into();
            if let Some(place) = business.place_of(plan) {
                data["previous"]["place"] = place.name.into();
            }
        }
    }
    if let Some(request) = &facts.request {
        data["request"] = json!(view::Request::of(request, business));
    }
    if kind.ends_a_request() {
        data["decision"] = json!(kind);
    }
    if let Some(by) = facts.by {
        data["by"] = json!(by);
    }
    if let Some(reason) = facts.revision.and_then(|revision| booking.customer.reason_for(revision)) {
        data["reason"] = reason.into();
    }
    data
}

fn as_it_is(booking: &Booking, business: &Business) -> Value {
    with_contact_details(
        view::Booking::of(booking, Some(Personal::on(booking, Detail::Name)), business),
        booking,
        &booking.plan,
        business,
    )
}

/// A webhook shows a booking as the tools do, and adds the customer's number and the address of the `plan`'s place.
fn with_contact_details(view: view::Booking, booking: &Booking, plan: &Plan, business: &Business) -> Value {
    let mut json = personal::shown(json!(view));
    json["phone"] = json!(booking.customer.phone);
    if let Some(place) = business.listed_place_of(plan) {
        json["address"] = json!(place.address);
    }
    json
}

fn customer_of(booking: &Booking) -> Value {
    json!({"name": booking.customer.name, "phone": booking.customer.phone, "verified": booking.has_trusted_name()})
}
