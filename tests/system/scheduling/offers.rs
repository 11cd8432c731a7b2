//! The times that staff are offered, and what a booking there would cost.

use serde_json::{Value, json};
use slotkeeper_tests::shop::*;

fn with_anas_own_price() -> Value {
    let mut file = salon();
    file["staff"][0]["overrides"] = json!({"cut": {"price": 99}});
    file
}

#[tokio::test]
async fn a_time_for_a_move_shows_the_price_that_the_move_keeps() {
    let shop = Shop::open(with_anas_own_price()).await;
    let id = shop.seat(json!({"staff": "bia"})).await;
    let found =
        shop.staff("find_slots", json!({"booking_id": id, "staff": "ana", "date": THU, "detailed": true})).await;
    let moved = shop.staff("move", json!({"booking_id": id, "staff": "ana", "new_date": THU})).await;
    assert_eq!(
        [&found["best"][0]["price"], &found["offers"][0]["price"], &moved["booking"]["price"]],
        ["80.00 BRL"; 3]
    );
    let new = shop.staff("find_slots", json!({"service": "cut", "staff": "ana", "date": THU, "detailed": true})).await;
    assert_eq!(new["offers"][0]["price"], "99.00 BRL");
}

#[tokio::test]
async fn staff_search_past_the_agents_horizon() {
    let shop = Shop::open(with(salon(), json!({"rules": {"max_days_ahead": 7}}))).await;
    let far = json!({"service": "cut", "date": "2027-09-01"});
    assert_eq!(outcome(&shop.call("find_slots", far.clone()).await), "too_far");
    assert_eq!(times(&shop.staff("find_slots", far.clone()).await)[0], "09:00");
    let mondays = shop.staff("find_slots", with(far, json!({"until": "2027-12-31", "weekdays": ["mon"]}))).await;
    assert_eq!(each(&mondays["days"], "date").last(), Some(&"2027-12-06"));
}

async fn instead_of(shop: &Shop, date: &str) -> Vec<String> {
    shop.seat(json!({"date": date, "time": "10:00"})).await;
    let refused = shop.staff("book", wish(json!({"date": date, "customer_phone": phone(1)}))).await;
    list(&refused["alternatives"]).iter().map(|it| format!("{} {}", it["date"], it["time"]).replace('"', "")).collect()
}

#[tokio::test]
async fn what_is_free_instead_keeps_to_neither_the_agents_notice_nor_their_horizon() {
    let shop = Shop::open(salon()).await;
    assert_eq!(instead_of(&shop, TODAY).await, ["2027-01-11 09:00", "2027-01-11 11:00", "2027-01-12 10:00"]);
    assert_eq!(instead_of(&shop, "2027-09-01").await, ["2027-09-01 09:00", "2027-09-01 11:00", "2027-08-31 10:00"]);
}

/// Ana teaches yoga on Wednesdays at 10:00, in one of so many `studios`, and Bia could too.
fn with_yoga(studios: u32) -> Value {
    let mut file = with(salon(), json!({"resources": [{"id": "studio", "name": "Studio", "count": studios}]}));
    let sessions = json!([{"day": "wed", "time": "10:00", "staff": "ana"}]);
    file["services"][2] = json!({"id": "nails", "name": "Yoga", "minutes": 60, "price": 30, "needs": ["studio"], "seats": 5, "sessions": sessions});
    file["staff"][0]["services"] = json!(["cut", "colour", "nails"]);
    file
}

#[tokio::test]
async fn a_second_teacher_cannot_have_the_studio_that_a_class_is_using() {
    let shop = Shop::open(with_yoga(1)).await;
    let seat = wish(json!({"service": "Yoga", "staff": "bia"}));
    let refused = shop.staff("book", seat.clone()).await;
    assert_eq!(refused["message"], "That time is taken. Studio is in use for a class from 10:00 to 11:00.");
    assert_eq!(shop.staff("import", json!({"rows": [seat]})).await["results"][0]["outcome"], "refused");
    let id = shop.seat(json!({"service": "Yoga"})).await;
    assert_eq!(outcome(&shop.staff("move", json!({"booking_id": id, "staff": "bia"})).await), "slot_taken");
}

#[tokio::test]
async fn with_a_studio_to_spare_a_second_teacher_is_a_warning() {
    let booked = Shop::open(with_yoga(2)).await.staff("book", wish(json!({"service": "Yoga", "staff": "bia"}))).await;
    let warning = "That session is taught by Ana Lima, so this seat would be a class of its own.";
    assert_eq!(each(&booked["warnings"], "message"), [warning]);
}
