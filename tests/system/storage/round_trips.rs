//! What a call costs in DynamoDB requests, and what it says when they fail.

use std::time::Duration;

use serde_json::{Value, json};
use slotkeeper_embedded::Database;
use slotkeeper_tests::line::Line;
use slotkeeper_tests::shop::*;

/// Under tokio's paused clock each request takes one second, so the seconds of a call are its round trips in series.
async fn open() -> (Shop, Line) {
    let (shop, line) = Line::to(Database::in_memory().expect("a database")).await;
    let shop = shop.furnished(salon()).await.as_role(json!({"role": "owner"})).await;
    // A key's very first call also creates its rate counter.
    done(shop.call("list_services", json!({})).await);
    line.state().delay = Duration::from_secs(1);
    (shop, line)
}

/// Each kind of call once, with its round trips and the bytes that it read.
async fn costs(shop: &Shop, line: &Line, date: &str) -> Vec<(&'static str, u64, usize)> {
    let mut costs = vec![];
    let mut measure = async |tool: &'static str, arguments: Value| {
        let (started, read) = (tokio::time::Instant::now(), line.state().bytes_read);
        let reply = shop.call(tool, arguments).await;
        assert!(reply["ok"] == true || reply["alternatives"].is_array(), "{reply}");
        costs.push((tool, started.elapsed().as_secs(), line.state().bytes_read - read));
        reply
    };
    let carla = json!({"customer_phone": CARLA});
    measure("list_services", json!({})).await;
    measure("find_slots", json!({"service": "cut", "date": date})).await;
    measure("create_booking", wish(json!({"date": date}))).await;
    let id = measure("create_booking", wish(json!({"date": date, "customer_confirmed": true}))).await["booking"]["id"]
        .take();
    measure("create_booking", wish(json!({"date": date, "customer_phone": phone(1)}))).await;
    measure("find_slots", json!({"service": "cut", "weekdays": ["thu"]})).await;
    measure("find_slots", json!({"booking_id": id, "date": date})).await;
    measure("find_bookings", carla.clone()).await;
    measure("get_appointments_today", json!({"date": date})).await;
    measure("get_revenue_summary", json!({"period": "week"})).await;
    let booking = with(carla, json!({"booking_id": id}));
    measure("reschedule_booking", with(booking.clone(), json!({"new_date": "2027-03-01", "new_time": "10:00"}))).await;
    measure(
        "update_appointment_status",
        json!({"appointmentId": id, "professionalId": "ana", "status": "confirmed", "paymentStatus": "authorized"}),
    )
    .await;
    measure("cancel_booking", booking).await;
    measure("get_customer_by_phone", json!({"phone": phone(1)})).await;
    costs
}

#[tokio::test(start_paused = true)]
async fn a_look_up_takes_three_round_trips_and_a_change_four() {
    let (shop, line) = open().await;
    let trips: Vec<u64> = costs(&shop, &line, WED).await.iter().map(|(_, trips, _)| *trips).collect();
    assert_eq!(trips, [3, 3, 3, 4, 3, 3, 3, 3, 3, 3, 4, 4, 4, 3]);
}

#[tokio::test(start_paused = true)]
async fn counting_a_caller_or_an_allowance_adds_no_round_trip() {
    let (shop, _) = open().await;
    let chat = shop.as_role(json!({"role": "customer"})).await;
    for (caller, date) in [(chat.clone(), WED), (chat.called_from(CARLA), THU)] {
        done(caller.call("list_services", json!({})).await);
        let mut trips = vec![];
        let mut measure = async |tool: &str, arguments: Value| {
            let started = tokio::time::Instant::now();
            let reply = done(caller.call(tool, arguments).await);
            trips.push(started.elapsed().as_secs());
            reply
        };
        measure("create_booking", wish(json!({"date": date}))).await;
        let made = measure("create_booking", wish(json!({"date": date, "customer_confirmed": true}))).await;
        let booking = json!({"booking_id": made["booking"]["id"], "customer_phone": CARLA});
        measure(
            "reschedule_booking",
            with(booking.clone(), json!({"new_date": "2027-03-01", "new_time": format!("{}:00", &date[8..])})),
        )
        .await;
        measure("cancel_booking", booking).await;
        measure("list_services", json!({})).await;
        measure("find_slots", json!({"service": "cut"})).await;
        let party = wish(json!({"date": date, "staff": null, "time": "15:00", "also_for": ["Nina"]}));
        measure("create_booking", party.clone()).await;
        measure("create_booking", with(party, json!({"customer_confirmed": true}))).await;
        assert_eq!(trips, [3, 4, 4, 4, 3, 3, 3, 4]);
    }
}

#[tokio::test(start_paused = true)]
async fn no_call_reads_more_as_history_grows() {
    let (shop, line) = open().await;
    let before = costs(&shop, &line, WED).await;
    // They are someone else's: a change does read its own customer's record.
    for n in 0..100 {
        shop.seat(json!({"date": format!("2026-{:02}-{:02}", n / 25 + 1, n % 25 + 1), "customer_phone": phone(2)}))
            .await;
    }
    for ((tool, trips, bytes), (_, trips_after, bytes_after)) in before.into_iter().zip(costs(&shop, &line, THU).await)
    {
        // A chain's last entry, and the booking cancelled above, may now be there to read. A hundred would be 70 KB.
        assert!(trips_after == trips && bytes > 0 && bytes_after < bytes + 2500, "{tool}: {bytes} then {bytes_after}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_database_fault_is_unavailable_and_never_an_answer() {
    let (shop, line) = open().await;
    done(shop.ask(json!({})).await);
    for requests_with in ["#days", "{"] {
        line.state().cut = Some(requests_with);
        assert_eq!(outcome(&shop.slots(json!({})).await), "unavailable");
        assert_eq!(outcome(&shop.confirm(json!({})).await), "unavailable");
        assert_eq!(outcome(&shop.staff("book", wish(json!({}))).await), "unavailable");
        line.state().cut = None;
    }
    assert_eq!(outcome(&shop.confirm(json!({})).await), "confirmed");
    let entries = shop.all("audit", "entries", json!({})).await;
    assert_eq!(
        each_or_blank(&entries, "error").iter().filter(|it| **it == "unavailable").count(),
        3,
        "logged where the log works"
    );
}
