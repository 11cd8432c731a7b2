//! Numbers that act for a customer, and callers who ask about someone else.

use serde_json::{Value, json};
use slotkeeper_tests::shop::*;
use slotkeeper_tests::twilio::Twilio;

/// Edna and Otto share a number, and a carer acts for Edna.
struct Scene {
    shop: Shop,
    carer: Shop,
    ednas: String,
    ottos: String,
}

impl Scene {
    async fn with(rules: Value) -> Self {
        let shop = Shop::open(with(salon(), json!({"take_messages": true, "waitlist": true, "rules": rules}))).await;
        let ednas = shop.book(json!({"customer_name": "Edna Dias"})).await;
        let ottos = shop.book(json!({"customer_name": "Otto Dias", "date": THU})).await;
        done(shop.set_customer("edna", json!({"other_phones": [phone(1)]})).await);
        Self { carer: shop.caller(&phone(1)).await, shop, ednas, ottos }
    }

    async fn new() -> Self {
        Self::with(json!({})).await
    }
}

fn waiting(name: &str) -> Value {
    json!({"service": "cut", "date": THU, "customer_name": name})
}

async fn entries_seen_by(caller: &Shop) -> usize {
    done(caller.call("find_bookings", json!({})).await)["waitlist"].as_array().map_or(0, Vec::len)
}

fn for_edna(changes: Value) -> Value {
    with(json!({"customer_name": "Edna Dias", "date": THU, "time": "15:00"}), changes)
}

#[tokio::test]
async fn a_carer_finds_books_moves_and_cancels_whether_or_not_the_model_types_the_patients_number() {
    for typed in [json!(CARLA), json!(phone(1))] {
        let Scene { shop, carer, ednas, .. } = Scene::new().await;
        let call = async |tool, fields| done(carer.call(tool, with(json!({"customer_phone": typed}), fields)).await);
        let made = carer.book(for_edna(json!({"customer_phone": typed}))).await;
        assert_eq!(carer.confirm(for_edna(json!({"customer_phone": typed}))).await["booking"]["id"], made);
        assert_eq!(each(&call("find_bookings", json!({})).await["bookings"], "id"), [&ednas, &made]);
        done(carer.call("find_slots", json!({"booking_id": made, "date": THU})).await);
        call("reschedule_booking", json!({"booking_id": made, "new_time": "16:00"})).await;
        call("cancel_booking", json!({"booking_id": ednas})).await;
        let hers = shop.staff("booking", json!({"booking_id": made})).await["booking"].take();
        assert_eq!([&hers["phone"], &hers["customer_id"]], [CARLA, &shop.customer_id("edna").await]);
        done(shop.verify(json!({})).await);
    }
}

#[tokio::test]
async fn a_carer_learns_nothing_of_anyone_else_on_the_number() {
    let Scene { carer, ottos, .. } = Scene::with(json!({"max_bookings_per_day": 1})).await;
    let heard = [
        carer.call("list_services", json!({})).await,
        carer.call("find_bookings", json!({"include_past": true})).await,
        carer.ask(json!({"customer_name": "Otto", "customer_phone": null, "date": "2027-01-15"})).await,
        // Otto's booking has used up the number's limit for this day.
        carer.ask(for_edna(json!({}))).await,
    ];
    assert_eq!(each(&heard[0]["caller"]["people"], "name"), ["Edna Dias"]);
    assert_eq!(heard[2]["names_on_file"], json!(["Edna Dias"]));
    assert!(!json!(heard.map(done)).to_string().contains("Otto Dias"));
    assert_eq!(outcome(&carer.ask(for_edna(json!({"date": WED}))).await), "limit_reached");
    assert_eq!(carer.cancel(&ottos).await, carer.cancel("BK-23456789").await);
    assert_eq!(carer.ask(json!({"customer_name": "Otto Dias"})).await["reason"], "other_caller");
}

#[tokio::test]
async fn a_bar_on_either_number_stops_the_carer_but_for_cancelling() {
    for barred in [CARLA.to_owned(), phone(1)] {
        let Scene { shop, carer, ednas, .. } = Scene::new().await;
        done(shop.staff("set_customer", json!({"customer_phone": barred, "barred": true})).await);
        assert_eq!(outcome(&carer.ask(for_edna(json!({}))).await), "ask_staff");
        assert_eq!(outcome(&carer.call("join_waitlist", waiting("Edna Dias")).await), "ask_staff");
        assert_eq!(outcome(&carer.reschedule(&ednas, THU, "15:00").await), "ask_staff");
        assert_eq!(outcome(&carer.cancel(&ednas).await), "cancelled");
    }
}

#[tokio::test]
async fn a_carers_number_reaches_nothing_if_it_is_only_claimed_or_has_been_taken_off() {
    let Scene { shop, carer, ednas, .. } = Scene::new().await;
    let stranger = shop.as_role(json!({"role": "customer"})).await;
    let cancel = json!({"booking_id": ednas, "customer_phone": phone(1)});
    assert_eq!(outcome(&stranger.call("cancel_booking", cancel.clone()).await), "not_found");
    let claimed = stranger.book(for_edna(json!({"customer_phone": phone(1)}))).await;
    assert_eq!(shop.staff("booking", json!({"booking_id": claimed})).await["booking"]["phone"], phone(1));
    let edna = shop.customers(CARLA).await[0]["customer_id"].take();
    done(shop.staff("set_customer", json!({"customer_id": edna, "other_phones": []})).await);
    assert_eq!(outcome(&carer.call("cancel_booking", cancel).await), "not_found");
}

#[tokio::test]
async fn a_carer_who_books_with_her_patient_gets_a_text_of_her_own() {
    let Scene { shop, carer, .. } = Scene::new().await;
    let twilio = Twilio::added_to(&shop).await;
    carer.book(for_edna(json!({"also_for": ["Dora Reis"], "staff": null, "customer_phone": null}))).await;
    let heard = twilio.hears(&shop).await;
    assert_eq!(each(&heard, "To"), [CARLA, &phone(1)]);
    done(shop.verify(json!({})).await);
}

#[tokio::test]
async fn anyone_else_is_told_plainly_and_can_leave_a_number_to_ring_back() {
    let Scene { shop, ednas, .. } = Scene::new().await;
    let son = shop.caller(&phone(2)).await;
    for refused in [son.cancel(&ednas).await, son.call("find_bookings", json!({"customer_phone": CARLA})).await] {
        let message = refused["message"].as_str().unwrap();
        assert!(message.contains("say plainly that you cannot") && message.contains("leave_message"), "{refused}");
    }
    done(son.call("leave_message", json!({"text": "Mum is in hospital", "customer_phone": phone(3)})).await);
    let message = shop.staff("pending", json!({})).await["messages"][0].take();
    assert_eq!([&message["phone"], &message["ring_back"]], [&phone(2), &phone(3)]);
}

#[tokio::test]
async fn a_carer_joins_sees_and_leaves_the_waitlist_for_her_patient_alone() {
    for typed in [json!(CARLA), Value::Null] {
        let Scene { shop, carer, .. } = Scene::new().await;
        let home = shop.caller(CARLA).await;
        let call = async |tool, fields| done(carer.call(tool, with(json!({"customer_phone": typed}), fields)).await);
        let ottos = done(home.call("join_waitlist", waiting("Otto Dias")).await)["wish"]["id"].take();
        let ednas = call("join_waitlist", waiting("Edna Dias")).await["wish"]["id"].take();
        assert_eq!([entries_seen_by(&home).await, entries_seen_by(&carer).await], [2, 1]);
        assert_eq!(call("leave_waitlist", json!({"wish_id": ottos})).await["removed"], json!([]));
        assert_eq!(json!(each(&call("leave_waitlist", json!({})).await["removed"], "id")), json!([ednas]));
        assert_eq!(entries_seen_by(&home).await, 1);
    }
}

#[tokio::test]
async fn what_a_former_carer_left_is_out_of_her_reach_and_is_exported_and_erased_with_the_patient() {
    let Scene { shop, carer, ednas, .. } = Scene::new().await;
    let entry = done(carer.call("join_waitlist", waiting("Edna Dias")).await)["wish"]["id"].take();
    let by_name = json!({"text": "Late", "customer_name": "Edna Dias"});
    for message in [by_name.clone(), by_name, json!({"text": "Edna needs the ramp", "booking_id": ednas})] {
        done(carer.call("leave_message", message).await);
    }
    done(carer.call("leave_message", json!({"text": "Do you do nails?", "customer_name": "Cida"})).await);
    done(shop.set_customer("edna", json!({"other_phones": []})).await);
    assert_eq!(entries_seen_by(&carer).await, 0);
    assert_eq!(carer.call("leave_waitlist", json!({"wish_id": entry})).await["removed"], json!([]));

    let whose = json!({"customer_id": shop.customer_id("edna").await});
    let export = done(shop.staff("export_customer", whose.clone()).await);
    assert_eq!(each(&export["messages"], "ring_back"), [phone(1).as_str(); 2]);
    assert_eq!(list(&export["waitlist"]).len(), 1);
    done(shop.staff("erase", whose).await);
    assert_eq!([shop.holds("edna"), shop.holds("do you do nails")], [false, true]);
    done(shop.verify(json!({})).await);
}
