//! Finding out whether a text arrived, and telling staff whom to ring.

use slotkeeper_tests::browser::Browser;
use slotkeeper_tests::receiver::Receiver;

use super::*;

async fn texts(shop: &Shop, booking: &str) -> Value {
    done(shop.staff("booking", json!({"booking_id": booking})).await)["texts"].take()
}

async fn minutes_later(shop: &Shop, twilio: &Twilio, minutes: i64) -> Vec<String> {
    shop.advance(minutes * 60);
    twilio.words(shop).await
}

#[tokio::test]
async fn a_booking_shows_its_last_text_and_whether_it_arrived() {
    let (shop, twilio, booking) = with_a_booking().await;
    done(shop.staff("move", json!({"booking_id": booking, "new_time": "11:00", "message": "Sorry!"})).await);
    twilio.hears(&shop).await;
    let words = moved("Wed, 13 Jan at 11:00") + " Sorry!";
    let last = json!({"kind": "moved", "at": "2027-01-11T08:00:00-03:00", "words": words, "outcome": "sent"});
    assert_eq!(texts(&shop, &booking).await, json!({"last": last, "waiting": false, "untold": null}));
    minutes_later(&shop, &twilio, 3).await;
    let exported = shop.staff("export_customer", json!({"customer_id": shop.customer_id("carla").await})).await;
    assert_eq!(exported["bookings"][0]["last_text"], with(last, json!({"outcome": "delivered"})));
}

#[tokio::test]
async fn twilio_is_asked_three_times_about_a_text_that_gets_no_receipt() {
    let (shop, twilio) = open(no_reminders()).await;
    twilio.state().outcome = Some(("sent", None));
    let booking = shop.seat(json!({})).await;
    twilio.hears(&shop).await;
    for _ in 0..20 {
        minutes_later(&shop, &twilio, 10).await;
    }
    assert_eq!(twilio.state().requests, 4);
    assert_eq!((texts(&shop, &booking).await["last"]["outcome"].take(), untold(&shop).await), ("sent".into(), vec![]));
}

#[tokio::test]
async fn a_change_that_was_not_delivered_is_listed_and_announced_until_staff_have_told_her() {
    let (shop, twilio, booking) = with_a_booking().await;
    twilio.state().outcome = Some(("undelivered", Some(30003)));
    cancel(&shop, &booking).await;
    twilio.hears(&shop).await;
    let news = Receiver::added_to(&shop).await;
    assert_eq!(untold(&shop).await, NOTHING);
    minutes_later(&shop, &twilio, 3).await;
    let why = "The phone could not be reached; see twilio.com/docs/api/errors/30003";
    let pending = shop.staff("pending", json!({})).await;
    assert_eq!((each(&pending["untold"], "why"), &pending["texts_failing"]), (vec![why], &Value::Null));
    let heard = news.hears(&shop).await;
    assert_eq!((each(&heard, "type"), &heard[0]["data"]["why"]), (vec!["booking.untold"], &json!(why)));
    assert_eq!(texts(&shop, &booking).await["untold"], why);

    done(shop.staff("mark_told", json!({"booking_id": booking})).await);
    assert_eq!(untold(&shop).await, NOTHING);
    done(shop.verify(json!({})).await);
}

#[tokio::test]
async fn an_unregistered_sender_shows_as_failing_until_a_text_is_delivered() {
    let (shop, twilio) = open(no_reminders()).await;
    twilio.state().outcome = Some(("undelivered", Some(30034)));
    let booking = shop.seat(json!({})).await;
    twilio.hears(&shop).await;
    minutes_later(&shop, &twilio, 3).await;
    let failing = async || shop.staff("pending", json!({})).await["texts_failing"].take();
    assert!(failing().await["why"].to_string().contains("not registered"));
    assert_eq!(untold(&shop).await, [booking]);

    twilio.state().outcome = None;
    done(shop.staff("resend_webhook", json!({"webhook_id": twilio.webhook_id})).await);
    assert!(twilio.words(&shop).await.concat().contains("is booked for"));
    minutes_later(&shop, &twilio, 3).await;
    assert_eq!((failing().await, untold(&shop).await), (Value::Null, vec![]));
}

#[tokio::test]
async fn an_opt_out_that_shows_only_later_is_kept() {
    let (shop, twilio) = open(no_reminders()).await;
    twilio.state().outcome = Some(("failed", Some(21610)));
    shop.seat(json!({})).await;
    twilio.hears(&shop).await;
    minutes_later(&shop, &twilio, 3).await;
    assert_eq!(shop.staff("customers", json!({})).await["customers"][0]["opted_out"], true);
}

#[tokio::test]
async fn someone_who_gets_no_texts_is_listed_for_the_businesss_changes_and_not_for_her_own() {
    let (shop, twilio) = open(no_reminders()).await;
    done(shop.staff("set_customer", json!({"customer_phone": CARLA, "texts": false})).await);
    let booking = shop.seat(json!({})).await;
    let no_number = shop.seat(json!({"date": THU, "customer_phone": null, "customer_name": "Walter"})).await;
    twilio.hears(&shop).await;
    done(shop.reschedule(&booking, WED, "11:00").await);
    cancel(&shop, &no_number).await;
    assert_eq!((twilio.words(&shop).await, untold(&shop).await), (vec![], vec![]));
    move_to(&shop, &booking, WED, "12:00").await;
    assert_eq!((twilio.words(&shop).await, untold(&shop).await), (vec![], vec![booking]));
    shop.at("2027-01-13T12:00:00-03:00");
    assert_eq!(untold(&shop).await, NOTHING);
}

#[tokio::test]
async fn a_change_after_staff_have_rung_is_listed_again_even_if_it_goes_back() {
    let (shop, twilio, booking) = with_a_booking().await;
    done(shop.set_customer("carla", json!({"texts": false})).await);
    for time in ["11:00", "10:00"] {
        move_to(&shop, &booking, WED, time).await;
        twilio.hears(&shop).await;
        assert_eq!(untold(&shop).await, [&*booking]);
        done(shop.staff("mark_told", json!({"booking_id": booking})).await);
    }
}

#[tokio::test]
async fn a_series_is_one_call_to_make() {
    let (shop, twilio) = open(no_reminders()).await;
    done(shop.staff("set_customer", json!({"customer_phone": CARLA, "texts": false})).await);
    let series = shop.all("book", "booked", wish(json!({"repeat": {"count": 40}}))).await;
    twilio.hears(&shop).await;
    shop.all("cancel", "cancelled", json!({"booking_id": series[0]["id"], "rest_of_series": true})).await;
    twilio.hears(&shop).await;
    let listed = shop.staff("pending", json!({})).await["untold"].take();
    assert_eq!(
        (list(&listed).len(), &listed[0]["booking"]["id"], list(&listed[0]["also"]).len()),
        (1, &series[0]["id"], 39)
    );
    done(shop.staff("mark_told", json!({"booking_id": series[0]["id"], "if_revision": 2})).await);
    assert_eq!(untold(&shop).await, NOTHING);
}

#[tokio::test]
async fn a_professional_is_shown_and_can_mark_only_her_own_customers() {
    let (shop, twilio) = open(no_reminders()).await;
    done(shop.staff("set_customer", json!({"customer_phone": CARLA, "texts": false})).await);
    let anas = shop.seat(json!({})).await;
    let bias = shop.seat(json!({"staff": "bia", "date": THU})).await;
    cancel(&shop, &anas).await;
    cancel(&shop, &bias).await;
    twilio.hears(&shop).await;
    let bia = Browser::of(&shop, json!({"role": "professional", "staff": "bia"})).await;
    let listed = bia.staff("day", json!({})).await["pending"]["untold"].take();
    assert_eq!((list(&listed).len(), &listed[0]["booking"]["id"]), (1, &json!(bias)));
    assert_eq!(outcome(&bia.staff("mark_told", json!({"booking_id": anas})).await), "not_found");
    done(bia.staff("mark_told", json!({"booking_id": bias})).await);
    assert_eq!(untold(&shop).await, [anas]);
}
