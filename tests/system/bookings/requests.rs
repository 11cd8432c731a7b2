//! Late changes, new prices, and the events that say what became of them.

use serde_json::{Value, json};
use slotkeeper_tests::browser::Browser;
use slotkeeper_tests::receiver::Receiver;
use slotkeeper_tests::shop::*;

/// Bia takes longer and charges more.
fn with_a_senior() -> Value {
    let mut config = salon();
    config["staff"][1]["overrides"] = json!({"cut": {"minutes": 90, "price": 200}});
    config
}

async fn to_bia(shop: &Shop, id: &str, customer_confirmed: bool) -> Value {
    let to = json!({"new_date": THU, "new_time": "10:00", "staff": "bia", "customer_confirmed": customer_confirmed});
    shop.call("reschedule_booking", with(to, json!({"booking_id": id, "customer_phone": CARLA}))).await
}

#[tokio::test]
async fn each_event_says_who_caused_it_and_why() {
    let shop = Shop::open(salon()).await;
    let id = shop.book(json!({"date": TODAY, "time": "15:00"})).await;
    let receiver = Receiver::added_to(&shop).await;
    let owner = shop.as_role(json!({"role": "owner"})).await;
    let cancel = |reason: &str| json!({"booking_id": id, "customer_phone": CARLA, "reason": reason});
    done(shop.call("cancel_booking", cancel("Ill")).await);
    done(shop.reschedule(&id, TODAY, "15:00").await);
    done(shop.call("cancel_booking", cancel("Ill after all")).await);
    done(shop.reschedule(&id, WED, "10:00").await);
    done(shop.staff("set_status", json!({"booking_id": id, "price": 70})).await);
    let noted = json!({"appointmentId": id, "professionalId": "ana", "status": "confirmed", "reason": "Rang her"});
    done(owner.call("update_appointment_status", noted).await);
    done(shop.staff("cancel", json!({"booking_id": id, "reason": "No answer"})).await);
    done(shop.staff("set_status", json!({"booking_id": id, "status": "confirmed"})).await);
    done(owner.call("cancel_booking", cancel("Ana is away")).await);

    let told =
        |event: &Value| json!([event["type"], event["data"]["decision"], event["data"]["by"], event["data"]["reason"]]);
    let wanted = json!([
        ["request.created", null, "customer", "Ill"],
        ["request.decided", "withdrawn", "customer", null],
        ["request.created", null, "customer", "Ill after all"],
        ["request.decided", "superseded", "customer", null],
        ["request.created", null, "customer", null],
        ["request.decided", "superseded", "staff", "No answer"],
        ["booking.cancelled", null, "staff", "No answer"],
        ["booking.status_changed", null, "staff", null],
        ["booking.cancelled", null, "owner", "Ana is away"],
    ]);
    let events = receiver.hears(&shop).await;
    assert_eq!(list(&events).iter().map(told).collect::<Value>(), wanted);
    assert_eq!(
        [&events[3]["data"]["request"]["type"], &events[4]["data"]["request"]["type"]],
        ["cancel", "reschedule"]
    );
}

#[tokio::test]
async fn a_new_price_needs_its_own_preview_and_the_customers_yes() {
    let shop = Shop::open(with_a_senior()).await;
    let id = shop.book(json!({})).await;
    let shown = to_bia(&shop, &id, true).await;
    assert_eq!(
        [&shown["status"], &shown["preview"]["price"], &shown["booking"]["staff_id"]],
        ["preview", "200.00 BRL", "ana"]
    );
    assert_eq!(outcome(&to_bia(&shop, &id, false).await), "preview");
    assert_eq!(outcome(&to_bia(&shop.as_role(json!({"role": "front_desk"})).await, &id, true).await), "preview");

    let mut dearer = with_a_senior();
    dearer["staff"][1]["overrides"]["cut"]["price"] = 210.into();
    done(shop.staff("apply", json!({"config": dearer})).await);
    assert_eq!(to_bia(&shop, &id, true).await["preview"]["price"], "210.00 BRL");
    let moved = to_bia(&shop, &id, true).await;
    assert_eq!(
        [&moved["status"], &moved["booking"]["price"], &moved["booking"]["end"]],
        ["rescheduled", "210.00 BRL", "11:30"]
    );
    assert_eq!(to_bia(&shop, &id, true).await, moved);
}

#[tokio::test]
async fn a_late_move_is_approved_at_the_price_that_the_customer_agreed() {
    let shop = Shop::open(with_a_senior()).await;
    let id = shop.book(json!({"date": TODAY})).await;
    assert_eq!(outcome(&to_bia(&shop, &id, false).await), "preview");
    let asked = to_bia(&shop, &id, true).await;
    assert_eq!(
        [&asked["status"], &asked["booking"]["pending_request"]["new_price"]],
        ["pending_approval", "200.00 BRL"]
    );
    assert_eq!(to_bia(&shop, &id, false).await, asked);
    done(shop.staff("apply", json!({"config": salon()})).await);
    let approved = shop.staff("approve", json!({"request_id": asked["request"]})).await;
    assert_eq!([&approved["booking"]["price"], &approved["booking"]["end"]], ["200.00 BRL", "11:30"]);
}

#[tokio::test]
async fn the_owner_is_offered_and_can_book_what_is_inside_the_notice() {
    let shop = Shop::open(salon()).await;
    let owner = shop.as_role(json!({"role": "owner"})).await;
    let today = json!({"date": TODAY});
    assert_eq!([times(&shop.slots(today.clone()).await)[0], times(&owner.slots(today).await)[0]], ["10:00", "09:00"]);
    let id = owner.book(json!({"date": TODAY, "time": "09:00"})).await;
    assert_eq!(outcome(&owner.reschedule(&id, TODAY, "09:30").await), "rescheduled");
    assert_eq!(outcome(&owner.reschedule(&id, TODAY, "07:00").await), "in_past");
}

#[tokio::test]
async fn a_late_cancellation_that_is_allowed_is_marked_for_staff_and_in_its_event() {
    let shop = Shop::open(with(salon(), json!({"rules": {"late_cancel": "allow"}}))).await;
    let ids = [shop.book(json!({"date": TODAY})).await, shop.book(json!({})).await];
    let receiver = Receiver::added_to(&shop).await;
    for id in &ids {
        assert_eq!(outcome(&shop.cancel(id).await), "cancelled");
    }
    let (bookings, events) = (shop.all("bookings", "bookings", json!({})).await, receiver.hears(&shop).await);
    assert_eq!(json!([bookings[0]["late"], bookings[1]["late"]]), json!([true, null]));
    assert_eq!(
        json!([events[0]["data"]["booking"]["late"], events[1]["data"]["booking"]["late"]]),
        json!([true, null])
    );
}

/// Gives Ana `count` unconfirmed bookings, eight a day from the date `first`.
async fn leave_unconfirmed(shop: &Shop, first: &str, count: u64) {
    let first: chrono::NaiveDate = first.parse().expect("a date");
    let row = |n: u64| {
        let when = json!({"date": first + chrono::Days::new(n / 8), "time": format!("{}:00", 10 + n % 8)});
        with(
            when,
            json!({"service": "cut", "staff": "ana", "customer_name": format!("Guest {n}"), "status": "pending_confirmation"}),
        )
    };
    shop.import((0..count).map(row).collect()).await;
}

#[tokio::test]
async fn old_unconfirmed_bookings_hide_nothing_that_waits_today() {
    let shop = Shop::open(salon()).await;
    leave_unconfirmed(&shop, "2026-11-02", 201).await;
    done(shop.cancel(&shop.book(json!({"date": TODAY, "time": "15:00"})).await).await);
    let upcoming = shop.book(json!({"service": "colour"})).await;
    let pending = shop.staff("day", json!({})).await["pending"].take();
    assert_eq!(list(&pending["requests"]).len(), 1);
    assert_eq!(pending["unconfirmed"][0]["id"], upcoming);
    assert_eq!(pending["unconfirmed"][1]["date"], "2026-11-27");
}

#[tokio::test]
async fn a_colleagues_unconfirmed_bookings_hide_nothing_from_a_professional() {
    let shop = Shop::open(salon()).await;
    leave_unconfirmed(&shop, "2027-01-12", 201).await;
    shop.import(vec![wish(json!({"date": "2027-03-01", "staff": "bia", "status": "pending_confirmation"}))]).await;
    let bia = Browser::of(&shop, json!({"role": "professional", "staff": "bia"})).await;
    let pending = bia.staff("day", json!({})).await["pending"].take();
    assert_eq!(each(&pending["unconfirmed"], "date"), ["2027-03-01"]);
    assert!(pending["cursor"].is_null());
}

#[tokio::test]
async fn the_pages_of_pending_give_everything_once() {
    let shop = Shop::open(salon()).await;
    leave_unconfirmed(&shop, "2026-12-28", 205).await;
    done(shop.cancel(&shop.book(json!({"date": TODAY, "time": "15:00", "staff": "bia"})).await).await);
    let unconfirmed = shop.all("pending", "unconfirmed", json!({})).await;
    let ids: std::collections::BTreeSet<&str> = each(&unconfirmed, "id").into_iter().collect();
    assert_eq!([list(&unconfirmed).len(), ids.len()], [205, 205]);
    assert_eq!(list(&shop.all("pending", "requests", json!({})).await).len(), 1);
}
