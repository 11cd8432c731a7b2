//! What agents may sell, and to whom.

use serde_json::{Value, json};
use slotkeeper_tests::shop::*;

async fn open(pointer: &str, changes: Value) -> Shop {
    let mut file = with(salon(), json!({"waitlist": true}));
    let entry = file.pointer_mut(pointer).expect("an entry");
    *entry = with(entry.take(), changes);
    Shop::open(file).await
}

/// Ana takes no new customers, and has seen Carla.
async fn with_a_full_book() -> Shop {
    let shop = open("/staff/0", json!({"new_customers": false})).await;
    shop.seat(json!({"date": "2026-12-01"})).await;
    shop
}

fn davi(changes: Value) -> Value {
    with(json!({"customer_name": "Davi", "customer_phone": phone(1)}), changes)
}

async fn warnings(shop: &Shop, changes: Value) -> Vec<String> {
    let booked = done(shop.staff("book", wish(changes)).await);
    each(&booked["warnings"], "code").into_iter().map(String::from).collect()
}

async fn change(shop: &Shop, id: &str, changes: Value) -> Value {
    let changes = with(json!({"booking_id": id, "customer_phone": CARLA}), changes);
    let first = shop.call("reschedule_booking", changes.clone()).await;
    if outcome(&first) != "preview" {
        return first;
    }
    shop.call("reschedule_booking", with(changes, json!({"customer_confirmed": true}))).await
}

#[tokio::test]
async fn someone_who_takes_no_new_customers_is_offered_only_to_her_own() {
    let shop = with_a_full_book().await;
    let (carla, new) = (shop.caller(CARLA).await, shop.caller(&phone(1)).await);
    let offered = |found: Value| list(&found["slots"]).iter().any(|run| run["staff"].to_string().contains("Ana"));
    assert!(offered(carla.slots(json!({"staff": null})).await));
    assert!(!offered(new.slots(json!({"staff": null})).await));
    assert_eq!(outcome(&new.ask(davi(json!({}))).await), "ask_staff");
    let waiting = davi(json!({"service": "cut", "date": WED, "staff": "ana"}));
    assert_eq!(outcome(&new.call("join_waitlist", waiting).await), "ask_staff");
    assert_eq!(new.ask(davi(json!({"staff": null}))).await["preview"]["staff_id"], "bia");
    // Her daughter shares her phone, but not her past.
    assert_eq!(outcome(&carla.ask(json!({"customer_name": "Nina Dias"})).await), "ask_staff");
    carla.book(json!({})).await;
}

#[tokio::test]
async fn an_unverified_caller_learns_nothing_of_whom_she_has_seen() {
    let shop = with_a_full_book().await;
    let stranger = shop.as_role(json!({"role": "customer"})).await;
    for who in [json!({}), davi(json!({"time": "14:00"}))] {
        assert_eq!(stranger.ask(with(who.clone(), json!({"staff": null}))).await["preview"]["staff_id"], "bia");
        done(stranger.ask(who.clone()).await);
        assert_eq!(stranger.confirm(who).await["booking"]["status"], "pending_confirmation");
    }
}

#[tokio::test]
async fn a_new_customer_cannot_be_moved_to_her_but_keeps_what_staff_gave() {
    let shop = with_a_full_book().await;
    let new = shop.caller(&phone(1)).await;
    let as_davi = |changes| with(json!({"customer_phone": phone(1)}), changes);
    let with_bia = new.book(davi(json!({"staff": "bia", "date": THU}))).await;
    assert_eq!(outcome(&change(&new, &with_bia, as_davi(json!({"staff": "ana"}))).await), "ask_staff");

    let booked = done(shop.staff("book", wish(davi(json!({})))).await);
    assert_eq!(each(&booked["warnings"], "code"), ["ask_staff"]);
    let moved = change(&new, booked["booking"]["id"].as_str().unwrap(), as_davi(json!({"new_time": "15:00"}))).await;
    assert_eq!([&moved["booking"]["staff_id"], &moved["booking"]["status"]], ["ana", "confirmed"]);
}

#[tokio::test]
async fn an_add_on_is_sold_only_with_another_service() {
    let shop = open("/services/2", json!({"offer": "add_on"})).await;
    let alone = json!({"service": "nails", "staff": "bia"});
    assert_eq!(shop.ask(alone.clone()).await["reason"], "add_on_alone");
    assert_eq!(shop.slots(alone.clone()).await["reason"], "add_on_alone");
    let id = shop.book(json!({"extra_services": ["nails"], "staff": "bia"})).await;
    assert_eq!(change(&shop, &id, json!({"service": "nails"})).await["reason"], "add_on_alone");
    assert_eq!(warnings(&shop, with(alone, json!({"date": THU}))).await, ["bad_input"]);
}

#[tokio::test]
async fn what_only_staff_book_is_not_listed_but_can_be_moved_and_cancelled() {
    let shop = open("/services/2", json!({"offer": "staff_only"})).await;
    assert_eq!(each(&shop.call("list_services", json!({})).await["services"], "id"), ["cut", "colour"]);
    assert!(!shop.ask(json!({"service": "massage"})).await.to_string().contains("Manicure"));
    let nails = json!({"service": "nails", "staff": "bia"});
    assert_eq!(outcome(&shop.ask(nails.clone()).await), "ask_staff");
    let cut = shop.book(json!({"staff": "bia", "date": THU})).await;
    assert_eq!(outcome(&change(&shop, &cut, json!({"service": "nails"})).await), "ask_staff");

    let id = shop.seat(nails).await;
    assert_eq!(outcome(&shop.reschedule(&id, WED, "15:00").await), "rescheduled");
    assert_eq!(outcome(&shop.cancel(&id).await), "cancelled");
}

#[tokio::test]
async fn a_starting_price_is_given_as_one_until_staff_settle_it() {
    let shop = open("/services/0", json!({"price_from": true})).await;
    assert_eq!(shop.call("list_services", json!({})).await["services"][0]["price"], "from 80.00 BRL");
    assert_eq!(shop.slots(json!({})).await["suggested"][0]["price"], "from 80.00 BRL");
    let visit = json!({"extra_services": ["nails"], "staff": "bia", "language": "pt"});
    let preview = shop.ask(visit.clone()).await;
    assert_eq!(each(&preview["preview"]["segments"], "price"), ["from 80.00 BRL", "45.50 BRL"]);
    assert!(preview["say"].to_string().contains("a partir de R$"), "{preview}");
    let id = shop.book(visit).await;
    assert_eq!(shop.reschedule(&id, THU, "10:00").await["booking"]["price"], "from 125.50 BRL");
    let settled = done(shop.staff("set_status", json!({"booking_id": id, "price": "125.50"})).await);
    assert_eq!(settled["booking"]["price"], "125.50 BRL");
}

#[tokio::test]
async fn a_service_that_asks_something_needs_notes() {
    let ask = "Ask whether she has gel on her nails.";
    let shop = open("/services/2", json!({"ask": ask})).await;
    let nails = json!({"service": "nails", "staff": "bia"});
    for notes in [Value::Null, json!("  ")] {
        let refused = shop.ask(with(nails.clone(), json!({"notes": notes}))).await;
        assert!(refused["field"] == "notes" && refused["message"].to_string().contains(ask), "{refused}");
    }
    let answered = shop.book(with(nails.clone(), json!({"notes": "No gel"}))).await;
    assert_eq!(outcome(&shop.reschedule(&answered, WED, "15:00").await), "rescheduled");

    let cut = shop.book(json!({"staff": "bia", "date": THU})).await;
    assert_eq!(change(&shop, &cut, json!({"service": "nails"})).await["reason"], "needs_notes");
    done(change(&shop, &cut, json!({"service": "nails", "notes": "Gel"})).await);
    assert_eq!(shop.staff("booking", json!({"booking_id": cut})).await["booking"]["notes"], "Gel");
    assert_eq!(warnings(&shop, with(nails, json!({"date": "2027-01-15"}))).await, ["bad_input"]);
}
