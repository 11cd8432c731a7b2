//! A professional sees and marks only her own part of a visit, at the desk and through her assistant alike.

use serde_json::{Value, json};
use slotkeeper_tests::browser::Browser;
use slotkeeper_tests::shop::*;

const DURING_ANAS_PART: &str = "2027-01-13T11:00:00-03:00";

/// Ana's colour from 10:00 for 250, and then Bia's manicure for 45.50.
async fn shared_visit() -> (Shop, String) {
    let shop = Shop::open(salon()).await;
    let id = shop.seat(json!({"service": "colour", "extra_services": ["nails"], "staff": "ana + bia"})).await;
    (shop, id)
}

async fn desk_of(shop: &Shop, staff: &str) -> Browser {
    Browser::of(shop, json!({"role": "professional", "staff": staff})).await
}

async fn mark(desk: &Browser, id: &str, status: &str) -> Value {
    desk.staff("set_status", json!({"booking_id": id, "status": status})).await
}

async fn whole(shop: &Shop, id: &str) -> Value {
    shop.staff("booking", json!({"booking_id": id})).await["booking"].take()
}

#[tokio::test]
async fn she_sees_only_her_own_services_price_and_share_of_the_payment() {
    let (shop, id) = shared_visit().await;
    done(shop.staff("set_status", json!({"booking_id": id, "paid": 591})).await);
    let day = desk_of(&shop, "bia").await.staff("day", json!({"date": WED})).await;
    let seen = &day["bookings"][&id];
    let shown = ["service", "start", "price", "paid", "visit"].map(|field| seen[field].as_str().unwrap());
    assert_eq!(shown, ["Manicure", "12:00", "45.50 BRL", "91.00 BRL", "Coloração + Manicure"]);
    assert!(["295.50", "250.00", "591.00"].iter().all(|amount| !day.to_string().contains(amount)), "{day}");
    assert_eq!(seen["can"], json!([]));
}

#[tokio::test]
async fn she_is_not_shown_the_whole_price_of_a_move_that_waits() {
    let (shop, id) = shared_visit().await;
    shop.at("2027-01-12T15:00:00-03:00");
    assert_eq!(outcome(&shop.reschedule(&id, THU, "10:00").await), "pending_approval");
    let day = desk_of(&shop, "bia").await.staff("day", json!({"date": WED})).await;
    assert_eq!(each(&day["pending"]["requests"], "new_price"), ["45.50 BRL"]);
    assert!(!day.to_string().contains("295.50"), "{day}");
}

#[tokio::test]
async fn she_cannot_cancel_confirm_dismiss_or_take_payment_for_the_visit() {
    let shop = Shop::open(salon()).await;
    let id = shop.book(json!({"service": "colour", "extra_services": ["nails"]})).await;
    let (desk, before) = (desk_of(&shop, "bia").await, whole(&shop, &id).await);
    assert_eq!(before["status"], "pending_confirmation");
    for fields in [
        json!({"status": "confirmed"}),
        json!({"status": "rejected"}),
        json!({"paid": 1}),
        json!({"payment_status": "refunded"}),
    ] {
        assert_eq!(outcome(&desk.staff("set_status", with(fields, json!({"booking_id": id}))).await), "not_allowed");
    }
    assert_eq!(outcome(&desk.staff("cancel", json!({"booking_id": id})).await), "not_allowed");
    assert_eq!(outcome(&desk.staff("dismiss", json!({"id": id})).await), "not_allowed");

    let assistant = shop.as_role(json!({"role": "professional", "staff": "bia"})).await;
    let paid = json!({"status": "pending_confirmation", "paymentStatus": "captured"});
    for fields in [json!({"status": "confirmed"}), json!({"status": "cancelled"}), paid] {
        let fields = with(fields, json!({"appointmentId": id, "professionalId": "bia"}));
        assert_eq!(outcome(&assistant.call("update_appointment_status", fields).await), "not_allowed");
    }
    assert_eq!(whole(&shop, &id).await, before);
}

#[tokio::test]
async fn her_mark_leaves_her_colleagues_time_held_until_both_have_marked() {
    let (shop, id) = shared_visit().await;
    let ana = desk_of(&shop, "ana").await;
    assert_eq!(outcome(&mark(&ana, &id, "completed").await), "bad_transition");
    shop.at(DURING_ANAS_PART);
    assert_eq!(mark(&ana, &id, "completed").await["booking"]["status"], "completed");
    let visit = whole(&shop, &id).await;
    assert_eq!((&visit["status"], &visit["part_marks"]), (&json!("confirmed"), &json!({"ana": "completed"})));
    let other = wish(json!({"staff": "bia", "time": "12:00", "customer_phone": phone(1)}));
    assert_eq!(outcome(&shop.staff("book", other).await), "slot_taken");

    let bia = shop.as_role(json!({"role": "professional", "staff": "bia"})).await;
    let missed = json!({"appointmentId": id, "professionalId": "bia", "status": "no_show"});
    assert_eq!(bia.call("update_appointment_status", missed.clone()).await["appointment"]["status"], "no_show");
    assert_eq!(bia.call("update_appointment_status", missed).await["noChange"], true);
    assert_eq!(whole(&shop, &id).await["status"], "completed");
    let rows = shop.staff("report", json!({"from": WED, "to": WED, "per": "staff"})).await["rows"].take();
    let counts = |row: &Value| [row["completed"].as_u64(), row["noShows"].as_u64()].map(Option::unwrap);
    assert_eq!(list(&rows).iter().map(counts).collect::<Vec<_>>(), [[1, 0], [0, 1]]);
    done(shop.verify(json!({})).await);
}

#[tokio::test]
async fn she_can_take_back_her_own_mark_and_no_one_elses() {
    let (shop, id) = shared_visit().await;
    let (ana, bia) = (desk_of(&shop, "ana").await, desk_of(&shop, "bia").await);
    shop.at(DURING_ANAS_PART);
    done(mark(&ana, &id, "no_show").await);
    done(mark(&bia, &id, "no_show").await);
    assert_eq!(whole(&shop, &id).await["status"], "no_show");
    done(mark(&bia, &id, "confirmed").await);
    let visit = whole(&shop, &id).await;
    assert_eq!((&visit["status"], &visit["part_marks"]), (&json!("confirmed"), &json!({"ana": "no_show"})));

    done(shop.staff("set_status", json!({"booking_id": id, "status": "completed"})).await);
    assert_eq!(outcome(&mark(&bia, &id, "confirmed").await), "not_allowed");
}

/// The same visit once it has started, with Ana's part marked.
async fn marked_by_ana(status: &str) -> (Shop, String) {
    let (shop, id) = shared_visit().await;
    shop.at(DURING_ANAS_PART);
    done(mark(&desk_of(&shop, "ana").await, &id, status).await);
    (shop, id)
}

#[tokio::test]
async fn her_mark_outlasts_what_the_front_desk_does_to_the_rest_of_the_visit() {
    let (shop, id) = marked_by_ana("no_show").await;
    for (action, fields) in [
        ("set_status", json!({"status": "completed"})),
        ("set_status", json!({"status": "confirmed"})),
        ("move", json!({"new_time": "10:05"})),
        ("cancel", json!({})),
    ] {
        let changed = done(shop.staff(action, with(fields, json!({"booking_id": id}))).await);
        assert_eq!(changed["booking"]["part_marks"], json!({"ana": "no_show"}), "{action}");
    }
    let day = shop.staff("set_status", json!({"booking_id": id, "status": "confirmed"})).await;
    let columns = done(shop.staff("day", json!({"date": day["booking"]["date"]})).await)["pages"][0]["columns"].take();
    assert_eq!([&columns[0]["parts"][0]["mark"], &columns[1]["parts"][0]["mark"]], [&json!("no_show"), &Value::Null]);
    let moved = shop.staff("move", json!({"booking_id": id, "new_date": THU})).await;
    assert_eq!(done(moved)["booking"].get("part_marks"), None);
}

#[tokio::test]
async fn the_front_desk_overrules_the_marks_by_giving_the_status_that_the_visit_has() {
    let (shop, id) = marked_by_ana("no_show").await;
    assert!(list(&whole(&shop, &id).await["can"]).contains(&json!("restore")));
    let overruled = done(shop.staff("set_status", json!({"booking_id": id, "status": "confirmed"})).await);
    assert_eq!(overruled["booking"].get("part_marks"), None);
}

#[tokio::test]
async fn a_part_that_was_missed_has_no_share_of_what_was_paid() {
    let (shop, id) = marked_by_ana("no_show").await;
    done(shop.staff("set_status", json!({"booking_id": id, "status": "completed", "paid": "45.50"})).await);
    let rows = shop.staff("report", json!({"from": WED, "to": WED, "per": "service"})).await["rows"].take();
    let figures = |row: &Value| [row["noShows"].as_u64(), row["revenueCents"].as_u64()].map(Option::unwrap);
    assert_eq!(list(&rows).iter().map(figures).collect::<Vec<_>>(), [[1, 0], [0, 4550]]);
}

#[tokio::test]
async fn a_repeated_key_shows_her_nothing_of_a_booking_that_went_to_a_colleague() {
    let shop = Shop::open(salon()).await;
    let (bia, asked) = (desk_of(&shop, "bia").await, wish(json!({"staff": "bia", "idempotency_key": "once"})));
    let id = done(bia.staff("book", asked.clone()).await)["booking"]["id"].take();
    assert_eq!(bia.staff("book", asked.clone()).await["booking"]["id"], id);
    done(shop.staff("move", json!({"booking_id": id, "staff": "ana"})).await);
    assert_eq!(outcome(&bia.staff("book", asked).await), "not_found");
}
