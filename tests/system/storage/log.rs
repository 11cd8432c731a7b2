//! What the audit log records.

use std::collections::BTreeSet;

use serde_json::json;
use slotkeeper_store::Shelf;
use slotkeeper_tests::receiver::Receiver;
use slotkeeper_tests::shop::*;
use slotkeeper_tests::tables::scan;

#[tokio::test]
async fn every_call_is_logged_once_however_it_ends() {
    let shop = Shop::open(salon()).await;
    shop.advance(86_400);
    let id = shop.book(json!({"time": "09:00"})).await;
    shop.advance(7200);
    shop.cancel(&id).await;
    shop.ask(json!({"date": "2027-01-17"})).await;
    shop.ask(json!({"service": null})).await;
    shop.call("find_slots", json!([1])).await;
    shop.call("approve", json!({})).await;
    shop.call("ring +5511955550100", json!({})).await;
    shop.rpc_with(&[("mcp-protocol-version", "1999-01-01")], "tools/call", json!({"name": "list_services"})).await;

    let entries = shop.all("audit", "entries", json!({"from": "2027-01-12", "to": "2027-01-12"})).await;
    let mut logged: Vec<_> = each(&entries, "tool").into_iter().zip(each(&entries, "outcome")).collect();
    logged.sort();
    let wanted = [
        ("(unknown)", "refused"),
        ("approve", "refused"),
        ("cancel_booking", "needs_approval"),
        ("create_booking", "ok"),
        ("create_booking", "ok"),
        ("create_booking", "refused"),
        ("create_booking", "refused"),
        ("find_slots", "refused"),
        ("list_services", "refused"),
    ];
    assert_eq!(logged, wanted);
}

#[tokio::test]
async fn the_log_and_the_receipts_hold_nothing_personal() {
    let shop = Shop::open(salon()).await;
    let id = shop.book(json!({})).await;
    shop.seat(json!({"date": THU, "notes": "Carla is allergic"})).await;
    shop.ask(json!({"service": "Carla's usual"})).await;
    done(
        shop.call("cancel_booking", json!({"booking_id": id, "customer_phone": CARLA, "reason": "Carla is ill"})).await,
    );
    let stored = format!("{:?}", [scan(&shop.database, "audit"), scan(&shop.database, "scratch")]);
    assert!(stored.contains("+551•••100") && !stored.to_lowercase().contains("carla") && !stored.contains(&CARLA[3..]));
}

#[tokio::test]
async fn only_the_shelves_that_erasure_knows_of_hold_anything_personal() {
    let mut file = with(salon(), json!({"waitlist": true, "take_messages": true}));
    file["services"][2]["deposit"] = json!(10);
    let shop = Shop::open(file).await;
    let receiver = Receiver::added_to(&shop).await;
    slotkeeper_tests::twilio::Twilio::added_to(&shop).await;
    let carla = shop.as_role(json!({"role": "customer"})).await.called_from(CARLA);
    done(carla.cancel(&carla.book(json!({"date": TODAY})).await).await);
    shop.seat(json!({"notes": "Carla is allergic", "repeat": {"count": 2}})).await;
    let waits = json!({"service": "cut", "date": THU, "customer_name": "Carla Dias", "customer_phone": CARLA});
    done(shop.call("join_waitlist", waits).await);
    done(shop.staff("set_customer", json!({"customer_phone": CARLA, "note": "Carla pays late", "barred": true})).await);
    done(carla.call("leave_message", json!({"text": "Carla is late"})).await);
    shop.seat(json!({"customer_name": "Carla", "date": THU})).await;
    shop.seat(json!({"service": "nails", "staff": "bia", "time": "15:00", "deposit": true})).await;
    receiver.hears(&shop).await;
    let personal = || -> BTreeSet<String> {
        let items = ["diary", "audit", "scratch"].into_iter().flat_map(|table| scan(&shop.database, table));
        let is_personal = |text: String| text.to_lowercase().contains("carla") || text.contains(&CARLA[3..]);
        items.filter(|item| is_personal(item.0.to_string())).map(|item| item.shelf().into()).collect()
    };
    let described = Shelf::ALL.iter().filter(|shelf| slotkeeper_store::erasure::holds_personal_data(**shelf));
    // One of these holds a hash of her name, and only a diary of format 2 has the other.
    let in_the_clear = described.filter(|shelf| ![Shelf::Namesakes, Shelf::TermsOfFormat2].contains(shelf));
    assert_eq!(personal(), in_the_clear.map(Shelf::to_string).collect());
    done(shop.staff("erase", json!({"customer_phone": CARLA, "everyone": true})).await);
    assert_eq!(personal(), BTreeSet::new());
    assert!(scan(&shop.database, "diary").iter().all(|item| item.shelf() != "customer_names"));
}

#[tokio::test]
async fn a_long_log_is_listed_and_verified_page_by_page() {
    let shop = Shop::open(salon()).await;
    for _ in 0..300 {
        done(shop.call("list_services", json!({})).await);
    }
    assert_eq!(shop.verify(json!({})).await["entries"], 302);
    let entries = shop.all("audit", "entries", json!({})).await;
    assert_eq!(each(&entries, "tool").iter().filter(|tool| **tool == "list_services").count(), 300);
}

#[tokio::test]
async fn log_entries_are_stamped_with_the_same_format_as_the_diary() {
    let shop = Shop::open(salon()).await;
    shop.book(json!({})).await;
    let formats = |table| -> BTreeSet<String> {
        scan(&shop.database, table).iter().map(|item| item.0["format"]["N"].to_string()).collect()
    };
    assert_eq!(formats("audit"), formats("diary"));
    assert_eq!(formats("audit").len(), 1);
}
