//! Jobs whose caller passes the cursor back after every round, as happens when the database is slow.

use serde_json::{Value, json};
use slotkeeper_tests::shop::*;

/// Gives the last reply of a job that takes several rounds, none of whose cursors may be long.
async fn round_by_round(shop: &Shop, action: &str, mut arguments: Value) -> Value {
    let mut rounds = 0;
    loop {
        let reply = done(shop.one_round(action, arguments.clone()).await);
        rounds += 1;
        let Some(cursor) = reply["cursor"].as_str() else {
            assert!(rounds > 2, "{action} took {rounds} rounds");
            return reply;
        };
        assert!(cursor.len() < 400, "{cursor}");
        arguments["cursor"] = cursor.into();
    }
}

fn weekly(count: usize) -> Value {
    wish(json!({"repeat": {"count": count}}))
}

#[tokio::test]
async fn the_last_reply_of_a_series_lists_the_results_of_every_round() {
    let shop = Shop::open(salon()).await;
    let begun = done(shop.staff("book", weekly(2)).await);
    let third_week = "2027-01-27";
    shop.seat(json!({"date": third_week, "customer_name": "Nina", "customer_phone": phone(1)})).await;

    let series = round_by_round(&shop, "book", weekly(104)).await;
    assert_eq!(series["existing"], begun["booked"]);
    assert_eq!(series["booking"]["id"], begun["booking"]["id"]);
    assert_eq!(series["clashes"][0]["date"], third_week);
    assert_eq!(list(&series["booked"]).len() + list(&series["clashes"]).len(), 104);
    let stored = shop.all("bookings", "bookings", json!({"customer_phone": CARLA})).await;
    assert_eq!(each(&series["booked"], "id"), each(&stored, "id"));
}

#[tokio::test]
async fn the_last_reply_of_a_cancellation_lists_only_what_it_cancelled() {
    let shop = Shop::open(salon()).await;
    let mut booked = list(&done(shop.staff("book", weekly(104)).await)["booked"]).to_vec();
    done(shop.staff("cancel", json!({"booking_id": booked.remove(5)["id"]})).await);

    let rest = json!({"booking_id": booked.remove(0)["id"], "rest_of_series": true});
    assert_eq!(round_by_round(&shop, "cancel", rest).await["cancelled"], json!(booked));
}

#[tokio::test]
async fn a_cursor_is_refused_by_any_other_action() {
    let shop = Shop::open(salon()).await;
    done(shop.staff("book", weekly(104)).await);
    let cursor = shop.one_round("erase", json!({"customer_phone": CARLA})).await["cursor"].take();

    // These two jobs keep the same state in their cursors.
    let refused = shop.staff("upgrade", json!({"cursor": cursor})).await;
    assert_eq!((outcome(&refused), &refused["field"]), ("bad_input", &json!("cursor")));
    assert!(refused["message"].as_str().unwrap().contains("another action gave it"), "{refused}");
}

#[tokio::test]
async fn a_cursor_is_refused_once_the_earlier_results_are_gone() {
    let shop = Shop::open(salon()).await;
    let cursor = shop.one_round("book", weekly(104)).await["cursor"].take();

    let elsewhere = Shop::open(salon()).await;
    let refused = elsewhere.staff("book", with(weekly(104), json!({"cursor": cursor}))).await;
    assert_eq!((outcome(&refused), &refused["field"]), ("bad_input", &json!("cursor")));
    assert_eq!(elsewhere.all("bookings", "bookings", json!({})).await, json!([]));
}
