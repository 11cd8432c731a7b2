//! Giving a customer a new number or name.

use serde_json::{Value, json};
use slotkeeper_tests::shop::*;
use slotkeeper_tests::twilio::Twilio;

async fn open() -> Shop {
    Shop::open(with(salon(), json!({"waitlist": true, "take_messages": true}))).await
}

async fn reached_by(shop: &Shop, number: &str) -> Value {
    done(shop.caller(number).await.call("find_bookings", json!({"include_past": true})).await)
}

#[tokio::test]
async fn a_new_number_takes_everything_and_the_old_one_reaches_nothing() {
    let shop = open().await;
    let twilio = Twilio::added_to(&shop).await;
    let past = shop.seat(json!({"date": "2026-12-01"})).await;
    let carla = shop.caller(CARLA).await;
    let upcoming = carla.book(json!({})).await;
    let link = twilio.path(&shop).await;
    done(carla.call("join_waitlist", json!({"service": "cut", "date": THU, "customer_name": "carla dias"})).await);
    done(carla.call("leave_message", json!({"text": "Ring me"})).await);
    let noted = json!({"customer_phone": CARLA, "note": "Allergic to PPD", "barred": true, "texts": false});
    done(shop.staff("set_customer", noted).await);

    assert_eq!(done(shop.set_customer("carla", json!({"customer_phone": phone(1)})).await)["moved"], 2);
    let her = shop.customers("carla").await[0].take();
    let fields = ["phone", "note", "barred", "opted_out", "visits"].map(|field| her[field].clone());
    assert_eq!(json!(fields), json!([phone(1), "Allergic to PPD", true, true, 1]));
    let reached = reached_by(&shop, &phone(1)).await;
    assert_eq!((each(&reached["bookings"], "id"), list(&reached["waitlist"]).len()), (vec![&*past, &upcoming], 1));
    assert_eq!(shop.staff("pending", json!({})).await["messages"][0]["phone"], phone(1));

    assert_eq!(reached_by(&shop, CARLA).await, json!({"ok": true, "bookings": []}));
    assert_eq!(shop.page("GET", &link, "").await.status(), 404);
    assert_eq!(shop.customers(CARLA).await, json!([]));
    assert_eq!(outcome(&carla.ask(json!({"staff": "bia"})).await), "preview");
    let over = shop.staff("booking", json!({"booking_id": past})).await["booking"].take();
    assert_eq!([&over["phone"], &over["current_phone"]], [CARLA, &phone(1)]);
    done(shop.verify(json!({})).await);
}

#[tokio::test]
async fn a_daughter_who_gets_her_own_number_leaves_her_mothers_things() {
    let shop = open().await;
    let family = shop.caller(CARLA).await;
    family.book(json!({"also_for": ["Nina Dias"], "staff": null})).await;
    done(family.call("join_waitlist", json!({"service": "cut", "date": THU, "customer_name": "Carla Dias"})).await);
    done(shop.staff("set_customer", json!({"customer_phone": CARLA, "note": "Dog at home", "barred": true})).await);
    done(shop.set_customer("nina", json!({"customer_phone": phone(1)})).await);
    let mothers = reached_by(&shop, CARLA).await;
    assert_eq!((each(&mothers["bookings"], "customer"), list(&mothers["waitlist"]).len()), (vec!["Carla Dias"], 1));
    assert_eq!(each(&reached_by(&shop, &phone(1)).await["bookings"], "customer"), ["Nina Dias"]);
    for customer in list(&shop.customers("dias").await) {
        assert_eq!((&customer["note"], &customer["barred"]), (&json!("Dog at home"), &json!(true)));
    }
    done(shop.verify(json!({})).await);
}

#[tokio::test]
async fn an_interrupted_change_waits_in_pending_and_any_later_change_finishes_it() {
    let shop = open().await;
    shop.seat(json!({"repeat": {"count": 40}})).await;
    let id = shop.customer_id("carla").await;
    let begun = done(shop.one_round("set_customer", json!({"customer_id": id, "customer_phone": phone(1)})).await);
    assert!(begun["cursor"].is_string() && begun["moved"].as_u64() > Some(0), "{begun}");
    done(shop.verify(json!({})).await);
    let unfinished = async || shop.staff("pending", json!({})).await["unfinished_customers"].take();
    assert_eq!(each(&unfinished().await, "customer_id"), [&id]);

    shop.seat(json!({"customer_phone": phone(1), "date": THU})).await;
    done(shop.staff("set_customer", json!({"customer_id": id, "customer_phone": phone(2)})).await);
    let mut counts = vec![];
    for number in [CARLA, &phone(1), &phone(2)] {
        counts.push(list(&reached_by(&shop, number).await["bookings"]).len());
    }
    assert_eq!((counts, unfinished().await), (vec![0, 0, 41], json!([])));
    done(shop.verify(json!({})).await);
}

#[tokio::test]
async fn a_new_name_is_the_one_that_the_agent_uses_and_the_old_one_is_free() {
    let shop = open().await;
    let caller = shop.caller(CARLA).await;
    caller.book(json!({})).await;
    done(caller.call("join_waitlist", json!({"service": "cut", "date": THU, "customer_name": "Carla Dias"})).await);
    done(shop.set_customer("carla", json!({"customer_name": "Nina Dias"})).await);
    assert_eq!(caller.call("list_services", json!({})).await["caller"]["name"], "Nina Dias");
    assert_eq!(each(&shop.staff("waitlist", json!({})).await["waitlist"], "customer"), ["Nina Dias"]);
    assert_eq!(outcome(&caller.ask(json!({"customer_name": "Nina Dias", "staff": "bia"})).await), "customer_busy");
    caller.book(json!({"staff": "bia"})).await;
    assert_eq!(each(&shop.customers("dias").await, "name"), ["Carla Dias", "Nina Dias"]);
    done(shop.verify(json!({})).await);
}

#[tokio::test]
async fn a_walk_in_who_gives_a_number_can_then_ring_about_her_booking() {
    let shop = open().await;
    let id = shop.seat(json!({"customer_phone": null})).await;
    done(shop.set_customer("carla", json!({"customer_phone": CARLA})).await);
    assert_eq!(each(&reached_by(&shop, CARLA).await["bookings"], "id"), [&id]);
    done(shop.set_customer("carla", json!({"no_phone": true})).await);
    assert_eq!(reached_by(&shop, CARLA).await["bookings"], json!([]));
    done(shop.verify(json!({})).await);
}

#[tokio::test]
async fn one_customers_choice_about_texts_is_not_her_whole_numbers() {
    let shop = open().await;
    let carlas = shop.seat(json!({})).await;
    let ninas = shop.seat(json!({"customer_name": "Nina Dias", "time": "15:00"})).await;
    done(shop.set_customer("nina", json!({"texts": false})).await);
    let twilio = Twilio::added_to(&shop).await;
    for (id, texts) in [(ninas, 0), (carlas, 1)] {
        done(shop.staff("cancel", json!({"booking_id": id})).await);
        assert_eq!(list(&twilio.hears(&shop).await).len(), texts);
    }
    done(shop.staff("set_customer", json!({"customer_phone": CARLA, "texts": true})).await);
    assert_eq!(shop.customers("nina").await[0]["opted_out"], false);
}

#[tokio::test]
async fn a_bar_that_comes_to_a_shared_number_or_stays_on_one_names_whom_it_stops() {
    let shop = open().await;
    shop.seat(json!({})).await;
    shop.seat(json!({"customer_name": "Rui Melo", "customer_phone": phone(1), "date": THU})).await;
    done(shop.set_customer("carla", json!({"barred": true})).await);
    for (change, warning) in [
        (json!({"customer_phone": phone(1)}), "A bar stops everyone on a number, so it now also stops Rui Melo."),
        (json!({"no_phone": true}), "The old number stays barred, which still stops Rui Melo."),
    ] {
        assert_eq!(each(&done(shop.set_customer("carla", change).await)["warnings"], "message"), [warning]);
    }
    done(shop.staff("erase", json!({"customer_phone": phone(1)})).await);
    assert!(!shop.holds("rui melo"));
}
