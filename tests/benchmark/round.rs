//! One call of every tool, on a business that is open on any date.

use std::time::{Duration, Instant};

use chrono::Days;
use serde_json::{Value, json};
use slotkeeper_tests::shop::*;

pub fn business() -> Value {
    let hours: Value =
        ["mon", "tue", "wed", "thu", "fri", "sat", "sun"].map(|day| (day, ["09:00-18:00"])).into_iter().collect();
    with(salon(), json!({"hours": hours, "waitlist": true, "take_messages": true}))
}

/// Each call's tool and time. It leaves nothing booked, and `n` tells its customer from other rounds'.
pub async fn play(owner: &Shop, n: usize) -> Vec<(&'static str, Duration)> {
    let mut times = vec![];
    let mut call = async |tool: &'static str, arguments: Value| {
        let started = Instant::now();
        let reply = done(owner.call(tool, arguments).await);
        times.push((tool, started.elapsed()));
        reply
    };
    let date = (owner.engine.world.now().date_naive() + Days::new(5 + n as u64 % 50)).to_string();
    let (who, what) = (json!({"customer_phone": phone(n)}), json!({"service": "cut", "date": date}));
    call("list_services", json!({})).await;
    call("find_slots", what.clone()).await;
    let asked = wish(with(what.clone(), who.clone()));
    call("create_booking", asked.clone()).await;
    let id = call("create_booking", with(asked, json!({"customer_confirmed": true}))).await["booking"]["id"].take();
    call("find_bookings", who.clone()).await;
    call("reschedule_booking", with(who.clone(), json!({"booking_id": id, "new_date": date, "new_time": "14:00"})))
        .await;
    call("join_waitlist", with(with(what, who.clone()), json!({"customer_name": "Carla Dias"}))).await;
    call("leave_waitlist", who.clone()).await;
    call("leave_message", with(who.clone(), json!({"text": "Running late"}))).await;
    call("get_appointments_today", json!({"date": date})).await;
    call("get_customer_by_phone", json!({"phone": phone(n)})).await;
    call("get_revenue_summary", json!({"period": "year"})).await;
    call("get_report", json!({"from": "2027-01-01", "to": "2027-01-15", "by": "staff"})).await;
    let customer = call("find_customers", json!({"query": phone(n)})).await["customers"][0]["customerId"].take();
    call("add_customer_note", json!({"customerId": customer, "note": "6N, 20 vol"})).await;
    call("get_waiting", json!({})).await;
    let paid =
        json!({"appointmentId": id, "professionalId": "ana", "status": "confirmed", "paymentStatus": "authorized"});
    call("update_appointment_status", paid).await;
    let block = call("block_time", json!({"date": date, "start": "16:00"})).await["blockId"].take();
    call("block_time", json!({"undo": block})).await;
    call("cancel_booking", with(who, json!({"booking_id": id}))).await;
    times
}
