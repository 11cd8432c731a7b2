//! Finding, moving and cancelling a booking, in good time and late.

use serde_json::json;
use slotkeeper_tests::receiver::Receiver;
use slotkeeper_tests::shop::*;

#[tokio::test]
async fn a_move_ignores_its_own_time_and_keeps_what_was_agreed() {
    let shop = Shop::open(with(salon(), json!({"rules": {"max_bookings_per_day": 1}}))).await;
    let id = shop.book(json!({})).await;
    let mut config = with(salon(), json!({"rules": {"max_bookings_per_day": 1}}));
    config["services"][0] = json!({"id": "cut", "name": "Cut and dry", "minutes": 90, "price": 99});
    done(shop.staff("apply", json!({"config": config})).await);
    let moved = shop.reschedule(&id, WED, "10:15").await["booking"].take();
    assert_eq!(
        [&moved["id"], &moved["end"], &moved["price"], &moved["service"]],
        [&id, "11:15", "80.00 BRL", "Haircut"]
    );
    assert_eq!(times(&shop.slots(json!({})).await)[0], "11:15");
}

#[tokio::test]
async fn a_move_stays_with_the_same_person_though_a_colleague_is_less_busy() {
    let shop = Shop::open(salon()).await;
    let id = shop.book(json!({"staff": "bia"})).await;
    shop.seat(json!({"date": THU, "staff": "bia", "customer_phone": null})).await;
    assert_eq!(shop.reschedule(&id, THU, "14:00").await["booking"]["staff_id"], "bia");
}

#[tokio::test]
async fn repeating_a_move_or_a_cancellation_changes_nothing() {
    let shop = Shop::open(salon()).await;
    let id = shop.book(json!({})).await;
    assert_eq!(shop.reschedule(&id, THU, "11:00").await, shop.reschedule(&id, THU, "11:00").await);
    assert_eq!(shop.cancel(&id).await, shop.cancel(&id).await);
    assert_eq!(outcome(&shop.reschedule(&id, THU, "12:00").await), "not_found");
    let entries = shop.all("audit", "entries", json!({"booking_id": id})).await;
    assert_eq!(list(&entries).iter().filter(|entry| entry["chain"] == "changes").count(), 3);
}

#[tokio::test]
async fn exactly_a_day_ahead_is_free_and_a_second_later_waits() {
    let shop = Shop::open(salon()).await;
    let (first, second) =
        (shop.book(json!({})).await, shop.book(json!({"staff": "bia", "customer_name": "Davi"})).await);
    shop.at("2027-01-12T10:00:00-03:00");
    assert_eq!(outcome(&shop.cancel(&first).await), "cancelled");
    shop.advance(1);
    assert_eq!(outcome(&shop.cancel(&second).await), "pending_approval");
    shop.at("2027-01-13T10:00:00-03:00");
    assert_eq!(outcome(&shop.cancel(&second).await), "in_past");
}

#[tokio::test]
async fn a_late_cancellation_shows_on_its_booking_until_staff_decide_and_they_may_do_so_after_the_start() {
    let shop = Shop::open(salon()).await;
    let id = shop.book(json!({"date": TODAY, "time": "11:00"})).await;
    let request = shop.cancel(&id).await["request"].take();
    let found = shop.call("find_bookings", json!({"customer_phone": CARLA})).await;
    assert_eq!(found["bookings"][0]["pending_request"]["id"], request);
    assert_eq!(shop.staff("pending", json!({})).await["requests"][0]["id"], request);
    done(shop.staff("reject", json!({"request_id": request})).await);
    assert_eq!(shop.staff("pending", json!({})).await["requests"], json!([]));

    let again = json!({"request_id": shop.cancel(&id).await["request"]});
    shop.at("2027-01-11T11:20:00-03:00");
    assert_eq!(shop.staff("approve", again).await["booking"]["status"], "cancelled");
}

#[tokio::test]
async fn a_booking_has_one_request_and_a_move_makes_it_stale() {
    let shop = Shop::open(salon()).await;
    let id = shop.book(json!({"date": TODAY, "time": "15:00"})).await;
    let cancel = shop.cancel(&id).await["request"].take();
    assert_eq!(shop.cancel(&id).await["request"], cancel);
    let reschedule = shop.reschedule(&id, WED, "10:00").await["request"].take();
    assert_eq!(shop.reschedule(&id, WED, "10:00").await["request"], reschedule);
    assert_eq!(outcome(&shop.staff("approve", json!({"request_id": cancel})).await), "stale_request");
    done(shop.staff("move", json!({"booking_id": id, "new_date": TODAY, "new_time": "16:00"})).await);
    assert_eq!(outcome(&shop.staff("reject", json!({"request_id": reschedule})).await), "stale_request");
    assert_eq!(outcome(&shop.staff("approve", json!({"request_id": "RQ-23456789"})).await), "not_found");
}

#[tokio::test]
async fn approval_judges_notice_as_of_the_request_and_the_rest_as_of_now() {
    let shop = Shop::open(salon()).await;
    let id = shop.book(json!({"date": TODAY})).await;
    let request = json!({"request_id": shop.reschedule(&id, TODAY, "11:00").await["request"]});
    let rival = shop.seat(json!({"date": TODAY, "time": "11:30", "customer_phone": null})).await;
    shop.at("2027-01-11T10:30:00-03:00");
    assert_eq!(outcome(&shop.staff("approve", request.clone()).await), "slot_taken");
    assert_eq!(list(&shop.staff("pending", json!({})).await["requests"]).len(), 1);
    done(shop.staff("cancel", json!({"booking_id": rival})).await);
    assert_eq!(shop.staff("approve", request).await["booking"]["start"], "11:00");
    assert_eq!(shop.staff("pending", json!({})).await["requests"], json!([]));
}

#[tokio::test]
async fn a_service_that_needs_confirmation_needs_it_again_after_a_move() {
    let shop = Shop::open(salon()).await;
    let id = shop.book(json!({"service": "colour"})).await;
    assert_eq!(outcome(&shop.confirm(json!({"service": "colour"})).await), "pending_confirmation");
    assert_eq!(each(&shop.staff("pending", json!({})).await["unconfirmed"], "id"), [&id]);
    done(shop.staff("set_status", json!({"booking_id": id, "status": "confirmed"})).await);
    assert_eq!(shop.staff("pending", json!({})).await["unconfirmed"], json!([]));
    assert_eq!(shop.reschedule(&id, THU, "10:00").await["booking"]["status"], "pending_confirmation");
}

#[tokio::test]
async fn include_past_adds_the_latest_twenty_others() {
    let shop = Shop::open(salon()).await;
    for day in 1..=22 {
        shop.seat(json!({"date": format!("2026-12-{day:02}")})).await;
    }
    let upcoming = shop.book(json!({})).await;
    done(shop.cancel(&shop.book(json!({"date": THU})).await).await);
    assert_eq!(
        each(&shop.call("find_bookings", json!({"customer_phone": CARLA})).await["bookings"], "id"),
        [&upcoming]
    );
    let all = shop.call("find_bookings", json!({"customer_phone": CARLA, "include_past": true})).await;
    let dates = each(&all["bookings"], "date");
    assert_eq!((dates.len(), dates[0], dates[19], dates[20]), (21, "2026-12-04", WED, THU));
}

#[tokio::test]
async fn a_suggestion_for_a_visit_by_two_people_can_be_taken_with_its_staff_id() {
    let shop = Shop::open(salon()).await;
    let id = shop.seat(json!({"date": THU, "time": "15:00", "extra_services": ["cut"], "staff": "ana + bia"})).await;
    shop.seat(json!({"date": THU, "customer_phone": null})).await;
    let offer =
        shop.call("find_slots", json!({"booking_id": id, "date": THU, "before": "09:00"})).await["suggested"][0].take();
    let mut taken =
        json!({"booking_id": id, "customer_phone": CARLA, "new_time": offer["time"], "staff": offer["staff_id"]});
    for _ in 0..2 {
        let moved = shop.call("reschedule_booking", taken.clone()).await;
        assert_eq!(
            (&moved["booking"]["start"], each(&moved["booking"]["segments"], "staff_id")),
            (&json!("09:00"), vec!["ana", "bia"])
        );
    }
    taken["new_time"].take();
    taken["staff"] = "ana".into();
    assert_eq!(outcome(&shop.call("reschedule_booking", taken.clone()).await), "slot_taken");
    assert_eq!(
        shop.call("reschedule_booking", with(taken, json!({"new_time": "13:00"}))).await["booking"]["staff"],
        "Ana Lima"
    );
}

#[tokio::test]
async fn another_service_at_the_same_time_needs_no_notice_and_leaves_what_was_paid() {
    let shop = Shop::open(salon()).await;
    let (id, receiver) = (shop.seat(json!({"date": TODAY, "time": "09:05"})).await, Receiver::added_to(&shop).await);
    done(shop.staff("set_status", json!({"booking_id": id, "payment_status": "captured"})).await);
    let instead = json!({"booking_id": id, "customer_phone": CARLA, "service": "colour", "customer_confirmed": true});
    assert_eq!(outcome(&shop.call("reschedule_booking", instead.clone()).await), "preview");
    let request = shop.call("reschedule_booking", instead).await["request"].take();
    let changed = done(shop.staff("approve", json!({"request_id": request})).await)["booking"].take();
    assert_eq!([&changed["start"], &changed["price"], &changed["paid"]], ["09:05", "250.00 BRL", "80.00 BRL"]);
    let heard = receiver.hears(&shop).await;
    let event = list(&heard).iter().find(|event| event["type"] == "booking.rescheduled").unwrap();
    assert_eq!([&event["data"]["previous"]["service"], &event["data"]["booking"]["service"]], ["Haircut", "Coloração"]);
}

#[tokio::test]
async fn a_caller_is_not_led_to_a_change_that_she_cannot_make() {
    let shop = Shop::open(with(salon(), json!({"rules": {"max_bookings_per_day": 1}}))).await;
    let carla = shop.as_role(json!({"role": "customer"})).await.called_from(CARLA);
    let id = carla.book(json!({})).await;
    assert_eq!(each(&carla.slots(json!({"until": THU})).await["suggested"], "date"), [THU]);
    assert_eq!(carla.slots(json!({"booking_id": id})).await["suggested"][0]["date"], WED);
    assert_eq!(outcome(&carla.slots(json!({"until": THU, "weekdays": ["mon"]})).await), "bad_input");
    shop.at("2027-01-13T10:10:00-03:00");
    assert_eq!(outcome(&carla.slots(json!({"booking_id": id})).await), "in_past");
}
