//! The owner's report, and what counts as revenue.

use serde_json::{Value, json};
use slotkeeper_tests::shop::*;

async fn open(file: Value) -> Shop {
    Shop::open(file).await.as_role(json!({"role": "owner"})).await
}

/// Each row and then the total, as its values in order.
async fn report(shop: &Shop, from: &str, to: &str, by: &str) -> Value {
    let reply = done(shop.call("get_report", json!({"from": from, "to": to, "by": by})).await);
    let values = |row: &Value| row.as_object().expect("a row").values().cloned().collect::<Value>();
    list(&reply["rows"]).iter().chain([&reply["total"]]).map(values).collect()
}

#[tokio::test]
async fn rows_share_out_a_visit_and_what_was_paid_for_it() {
    let shop = open(salon()).await;
    shop.import(vec![
        wish(json!({"date": "2026-12-31", "time": "15:00", "service": "cut + nails", "staff": "ana + bia", "status": "completed", "amount_paid": "100"})),
        wish(json!({"date": "2027-01-02", "status": "no_show", "payment_status": "captured", "amount_paid": "25"})),
        wish(json!({"date": "2027-01-02", "time": "12:00", "status": "cancelled", "payment_status": "refunded", "amount_paid": "80"})),
        wish(json!({"date": "2027-01-04", "status": "completed", "payment_status": "captured"})),
    ])
    .await;
    let (from, to) = ("2026-12-31", "2027-01-02");
    // name, bookings, completed, no-shows, cancelled, minutes booked and open, revenue, any refunds
    let total = json!([3, 1, 1, 1, 165, 3240, 12500, 8000]);
    assert_eq!(
        report(&shop, from, to, "staff").await,
        json!([["Ana Lima", 3, 1, 1, 1, 120, 1620, 8875, 8000], ["Bia Rocha", 1, 1, 0, 0, 45, 1620, 3625], total])
    );
    assert_eq!(
        report(&shop, from, to, "service").await,
        json!([["Haircut", 3, 1, 1, 1, 120, 8875, 8000], ["Manicure", 1, 1, 0, 0, 45, 3625], total])
    );
    assert_eq!(
        report(&shop, from, to, "month").await,
        json!([["2026-12", 1, 1, 0, 0, 105, 1080, 10000], ["2027-01", 2, 0, 1, 1, 60, 2160, 2500, 8000], total])
    );
    assert_eq!(report(&shop, from, to, "day").await[1], json!(["2027-01-01", 0, 0, 0, 0, 0, 1080, 0]));
    let bia = shop.as_role(json!({"role": "professional", "staff": "bia"})).await;
    assert_eq!(
        report(&bia, from, to, "staff").await,
        json!([["Bia Rocha", 1, 1, 0, 0, 45, 1620, 3625], [1, 1, 0, 0, 45, 1620, 3625]])
    );
    assert_eq!(
        outcome(&bia.call("get_report", json!({"from": from, "to": to, "professionalId": "ana"})).await),
        "not_found"
    );
    let shared = bia.call("get_appointments_today", json!({"date": from})).await["appointments"][0].take();
    assert_eq!(shared["paidCents"], 3625);
    let own_part =
        json!({"appointmentId": shared["id"], "professionalId": "bia", "status": "completed", "paidCents": 4550});
    assert_eq!(outcome(&bia.call("update_appointment_status", own_part).await), "not_allowed");
    for (from, to, by, wanted) in [
        ("2027-01-01", "2028-12-31", "month", "ok"),
        ("2027-01-01", "2029-01-01", "month", "bad_input"),
        ("2027-07-01", "2027-08-31", "day", "ok"),
        ("2027-07-01", "2027-09-01", "day", "bad_input"),
        (to, from, "day", "bad_input"),
    ] {
        assert_eq!(outcome(&shop.call("get_report", json!({"from": from, "to": to, "by": by})).await), wanted, "{to}");
    }
}

#[tokio::test]
async fn open_time_is_real_time_less_blocks_and_a_class_takes_it_once() {
    let mut file = with(salon(), json!({"time_zone": "Europe/Lisbon", "hours": {"sat": ["20:00-04:00"]}}));
    file["services"][2] = json!({"id": "nails", "name": "Yoga", "minutes": 60, "price": 20, "seats": 5, "sessions": [{"day": "sat", "time": "20:00", "staff": "bia"}]});
    file["staff"][0]["hours"] = json!({"sat": ["18:00-22:00"]});
    let shop = open(file).await;
    // The clocks go forward that night.
    let date = "2027-03-27";
    for n in 0..3 {
        shop.seat(
            json!({"service": "nails", "staff": "bia", "date": date, "time": "20:00", "customer_phone": phone(n)}),
        )
        .await;
    }
    for (start, end) in [("19:00", "20:30"), ("20:15", "20:45"), ("21:00", "22:00")] {
        let block = shop.staff("block", json!({"staff": "ana", "date": date, "start": start, "end": end})).await;
        if start == "21:00" {
            done(shop.staff("unblock", json!({"block_id": block["block_id"]})).await);
        }
    }
    let rows = report(&shop, date, "2027-03-28", "staff").await;
    assert_eq!(
        rows,
        json!([["Ana Lima", 0, 0, 0, 0, 0, 75, 0], ["Bia Rocha", 3, 0, 0, 0, 60, 420, 0], [3, 0, 0, 0, 60, 495, 0]])
    );
}

#[tokio::test]
async fn what_was_paid_counts_in_place_of_the_price_and_can_be_corrected() {
    let shop = open(salon()).await;
    let id = shop.seat(json!({"date": "2027-01-08"})).await;
    let revenue =
        async || shop.call("get_revenue_summary", json!({"period": "week"})).await["totalRevenueCents"].take();
    for (fields, wanted) in [
        (json!({"status": "no_show", "paid": 25}), 2500),
        (json!({"paid": "52.50"}), 5250),
        (json!({"price": 90}), 5250),
        (json!({"payment_status": "refunded"}), 0),
        (json!({"payment_status": "none"}), 0),
        (json!({"payment_status": "captured"}), 9000),
    ] {
        done(shop.staff("set_status", with(json!({"booking_id": id}), fields.clone())).await);
        assert_eq!(revenue().await, wanted, "{fields}");
    }
    assert_eq!(outcome(&shop.staff("set_status", json!({"booking_id": id, "paid": -1})).await), "bad_input");
    done(shop.staff("set_status", json!({"booking_id": id, "payment_status": "none"})).await);
    let mark = json!({"appointmentId": id, "professionalId": "ana", "status": "no_show", "paidCents": 1000});
    let marked = shop.call("update_appointment_status", mark).await;
    assert_eq!(
        json!([marked["appointment"]["paidCents"], marked["noChange"], revenue().await]),
        json!([1000, false, 1000])
    );
}

#[tokio::test]
async fn the_agenda_shows_a_request_and_whose_words_its_reason_is() {
    let shop = Shop::open(salon()).await;
    let id = shop.book(json!({"date": TODAY, "time": "15:00"})).await;
    let asked = shop.call("cancel_booking", json!({"booking_id": id, "customer_phone": CARLA, "reason": "Ill"})).await;
    let agenda = shop.as_role(json!({"role": "owner"})).await.call("get_appointments_today", json!({})).await;
    let appointment = &agenda["appointments"][0];
    assert_eq!(
        appointment["pendingRequest"],
        json!({"id": asked["request"], "type": "cancel", "askedAt": NOW, "reason": "Ill"})
    );
    assert_eq!(appointment["customerWords"], json!(["customerName", "pendingRequest.reason"]));
}
