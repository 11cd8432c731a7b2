//! When reminders and openings go, and what becomes of those that cannot.

use std::sync::atomic::Ordering;

use serde_json::{Value, json};
use slotkeeper_tests::receiver::{Receiver, notify};
use slotkeeper_tests::shop::*;

async fn open(rules: Value) -> (Shop, Receiver) {
    let shop = Shop::open(with(salon(), json!({"rules": rules, "waitlist": true}))).await;
    let receiver = Receiver::added_to(&shop).await;
    (shop, receiver)
}

/// The `hours_before` of each reminder that comes at `time`, such as "13T10:00".
async fn reminded(shop: &Shop, receiver: &Receiver, time: &str) -> Vec<u64> {
    shop.at(&format!("2027-01-{time}:00-03:00"));
    list(&receiver.hears(shop).await).iter().filter_map(|event| event["data"]["hours_before"].as_u64()).collect()
}

async fn dropped(shop: &Shop) -> Vec<String> {
    each(&shop.staff("webhooks", json!({})).await["dropped"], "error").into_iter().map(String::from).collect()
}

#[tokio::test]
async fn after_downtime_only_the_latest_is_sent_and_the_rest_are_listed() {
    let (shop, receiver) = open(json!({"reminder_hours": [48, 24, 2]})).await;
    shop.book(json!({"date": THU, "time": "15:00"})).await;
    assert_eq!(reminded(&shop, &receiver, "14T13:10").await, [2]);
    assert_eq!(dropped(&shop).await, ["A later reminder was due."; 2]);

    shop.book(json!({"date": "2027-01-15", "time": "12:00"})).await;
    assert!(reminded(&shop, &receiver, "15T12:30").await.is_empty());
    assert_eq!(dropped(&shop).await[0], "The appointment started before it could be sent.");
}

#[tokio::test]
async fn a_reminder_waits_for_the_morning_or_goes_the_evening_before() {
    let (shop, receiver) = open(json!({"reminder_hours": [2]})).await;
    shop.book(json!({"time": "09:00"})).await;
    shop.seat(json!({"time": "08:30", "staff": "bia", "customer_phone": phone(1)})).await;
    let mut sent_at = vec![];
    while let Some(next) = notify(&shop).await {
        shop.at(&next.to_rfc3339());
        sent_at.extend(
            list(&receiver.hears(&shop).await)
                .iter()
                .filter(|it| it["type"] == "booking.reminder")
                .map(|it| it["timestamp"].clone()),
        );
    }
    assert_eq!(sent_at, ["2027-01-12T20:30:00-03:00", "2027-01-13T08:00:00-03:00"]);
}

#[tokio::test]
async fn one_that_downtime_pushes_into_the_night_waits_and_holds_up_nothing() {
    let (shop, receiver) = open(json!({})).await;
    let id = shop.book(json!({"time": "15:00"})).await;
    assert!(reminded(&shop, &receiver, "12T23:00").await.is_empty());
    done(shop.staff("set_status", json!({"booking_id": id, "payment_status": "authorized"})).await);
    assert_eq!(each(&receiver.hears(&shop).await, "type"), ["booking.status_changed"]);
    assert_eq!(reminded(&shop, &receiver, "13T08:00").await, [24]);

    let (shop, receiver) = open(json!({"quiet_hours": "", "reminder_hours": [12]})).await;
    shop.book(json!({"time": "15:00"})).await;
    assert_eq!(reminded(&shop, &receiver, "13T03:00").await, [12]);
}

#[tokio::test]
async fn a_longer_notice_loses_no_reminder_and_repeats_none() {
    let (shop, receiver) = open(json!({})).await;
    shop.book(json!({"time": "09:00"})).await;
    shop.book(json!({"time": "17:00"})).await;
    assert_eq!(reminded(&shop, &receiver, "12T10:00").await, [24]);
    done(shop.staff("apply", json!({"config": with(salon(), json!({"rules": {"reminder_hours": [48]}}))})).await);
    assert_eq!(reminded(&shop, &receiver, "12T10:01").await, [48]);
    assert!(reminded(&shop, &receiver, "12T18:00").await.is_empty());
}

#[tokio::test]
async fn no_one_is_reminded_of_a_booking_that_waits_for_staff_until_they_keep_it() {
    let (shop, receiver) = open(json!({"free_change_hours": 72})).await;
    let unconfirmed = shop.book(json!({"service": "colour", "customer_phone": phone(1)})).await;
    let request = shop.cancel(&shop.book(json!({"staff": "bia"})).await).await["request"].take();
    let blocked = shop.book(json!({"time": "14:00", "customer_phone": phone(2)})).await;
    done(shop.staff("block", json!({"staff": "ana", "date": WED, "start": "14:00", "end": "18:00"})).await);
    assert!(reminded(&shop, &receiver, "12T15:00").await.is_empty());
    for (action, fields) in [
        ("set_status", json!({"booking_id": unconfirmed, "status": "confirmed"})),
        ("reject", json!({"request_id": request})),
        ("dismiss", json!({"id": blocked})),
    ] {
        done(shop.staff(action, fields).await);
        let events = receiver.hears(&shop).await;
        let types = each(&events, "type");
        assert_eq!(types.iter().position(|it| *it == "booking.reminder"), Some(types.len() - 1), "{action}");
    }
}

#[tokio::test]
async fn an_opening_waits_for_the_morning_and_goes_only_if_it_is_still_open() {
    for is_taken in [false, true] {
        let (shop, receiver) = open(json!({"reminder_hours": []})).await;
        let id = shop.book(json!({})).await;
        let wish = json!({"service": "cut", "staff": "ana", "date": WED, "after": "10:00", "before": "10:00", "customer_name": "Rui", "customer_phone": phone(1)});
        done(shop.call("join_waitlist", wish).await);
        shop.at("2027-01-11T23:00:00-03:00");
        done(shop.cancel(&id).await);
        assert_eq!(each(&receiver.hears(&shop).await, "type"), ["booking.created", "booking.cancelled"]);
        if is_taken {
            shop.import(
                vec![slotkeeper_tests::shop::wish(json!({}))]
                    .into_iter()
                    .map(|row| with(row, json!({"customer_name": "Lia"})))
                    .collect(),
            )
            .await;
        }
        shop.at("2027-01-12T08:00:00-03:00");
        let opened = each(&receiver.hears(&shop).await, "type") == ["waitlist.opened"];
        assert_eq!((opened, dropped(&shop).await.len()), (!is_taken, usize::from(is_taken)));
    }
}

#[tokio::test]
async fn a_refused_event_holds_up_only_its_own_booking() {
    let (shop, receiver) = open(json!({"reminder_hours": []})).await;
    receiver.status.store(400, Ordering::Relaxed);
    let refused = shop.book(json!({})).await;
    receiver.hears(&shop).await;
    receiver.status.store(200, Ordering::Relaxed);
    done(shop.cancel(&refused).await);
    let other = shop.book(json!({"date": THU})).await;
    assert_eq!(
        list(&receiver.hears(&shop).await).iter().map(|it| &it["data"]["booking"]["id"]).collect::<Vec<_>>(),
        [&json!(other)]
    );
    assert_eq!(shop.staff("webhooks", json!({})).await["webhooks"][0]["held"], 2);
    shop.advance(1);
    assert_eq!(each(&receiver.hears(&shop).await, "type"), ["booking.created", "booking.cancelled"]);
    assert_eq!(shop.staff("webhooks", json!({})).await["webhooks"][0]["held"], 0);
}

#[tokio::test]
async fn an_endpoint_that_is_down_is_not_sent_every_event_to_find_that_out() {
    let (shop, receiver) = open(json!({"reminder_hours": []})).await;
    receiver.status.store(503, Ordering::Relaxed);
    for n in 0..8 {
        shop.seat(json!({"time": format!("{}:00", 9 + n)})).await;
    }
    assert_eq!(list(&receiver.hears(&shop).await).len(), 2);
    receiver.status.store(200, Ordering::Relaxed);
    shop.advance(1);
    assert_eq!(list(&receiver.hears(&shop).await).len(), 8);
    assert_eq!(notify(&shop).await, None);
}
