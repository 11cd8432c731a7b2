//! The staff function's own actions.

use serde_json::json;
use slotkeeper_actions::Invocation;
use slotkeeper_tests::shop::*;
use slotkeeper_tests::tables::scan;

#[tokio::test]
async fn staff_are_free_of_every_rule_but_overlaps() {
    let shop = Shop::open(with(salon(), json!({"rules": {"max_upcoming_bookings": 1}}))).await;
    for (date, time) in [("2020-02-29", "03:07"), ("2027-01-17", "23:50"), ("2030-01-01", "10:00")] {
        shop.seat(json!({"date": date, "time": time})).await;
    }
    let after_midnight = json!({"date": "2027-01-18", "time": "00:49"});
    assert_eq!(
        outcome(&shop.staff("book", wish(with(after_midnight.clone(), json!({"customer_phone": null})))).await),
        "slot_taken"
    );
    assert_eq!(
        outcome(&shop.staff("book", wish(with(after_midnight, json!({"staff": "bia"})))).await),
        "customer_busy"
    );
    assert_eq!(shop.staff("book", wish(json!({"service": "colour"}))).await["booking"]["status"], "confirmed");
}

#[tokio::test]
async fn an_idempotency_key_makes_a_change_once() {
    let shop = Shop::open(salon()).await;
    let blocker = shop.seat(json!({"customer_phone": null})).await;
    let book = wish(json!({"idempotency_key": "one", "notes": "By the window"}));
    assert_eq!(outcome(&shop.staff("book", book.clone()).await), "slot_taken");
    done(shop.staff("cancel", json!({"booking_id": blocker})).await);

    let first = done(shop.staff("book", book.clone()).await);
    done(shop.staff("move", json!({"booking_id": first["booking"]["id"], "new_date": THU, "new_time": "10:00"})).await);
    assert_eq!(shop.staff("book", book.clone()).await, first);
    assert_eq!(outcome(&shop.staff("book", with(book, json!({"time": "15:00"}))).await), "bad_input");
    assert_eq!(each(&shop.all("bookings", "bookings", json!({})).await, "status"), ["cancelled", "confirmed"]);

    let key = json!({"role": "owner", "idempotency_key": "two"});
    let (made, again) = (shop.staff("create_key", key.clone()).await, shop.staff("create_key", key).await);
    assert!(made["key"].is_string() && again["key"].is_null() && made["key_id"] == again["key_id"]);
}

#[tokio::test]
async fn a_block_stops_agents_keeps_bookings_and_can_be_undone() {
    let shop = Shop::open(salon()).await;
    shop.seat(json!({"service": "nails", "staff": "bia", "time": "11:15"})).await;
    let inside = shop.seat(json!({"staff": "bia", "time": "14:00"})).await;
    let afternoon = json!({"staff": "bia", "date": WED, "start": "12:00", "end": "24:00"});
    let block = shop.staff("block", afternoon.clone()).await;
    assert_eq!(block["conflicts"], json!([inside]), "clean-up alone is no conflict");
    assert_eq!(shop.staff("block", afternoon.clone()).await, block);
    assert_eq!(each(&shop.staff("blocks", json!({})).await["blocks"], "start"), ["12:00"]);
    assert_eq!(outcome(&shop.staff("block", with(afternoon, json!({"end": "11:00"}))).await), "bad_input");

    let evening = json!({"staff": "bia", "time": "17:00", "customer_phone": phone(1)});
    assert_eq!(outcome(&shop.ask(evening.clone()).await), "staff_off");
    for _ in 0..2 {
        done(shop.staff("unblock", json!({"block_id": block["block_id"]})).await);
    }
    assert_eq!(outcome(&shop.ask(evening).await), "preview");
    done(shop.verify(json!({})).await);
}

#[tokio::test]
async fn erasing_leaves_no_trace_in_any_table_but_keeps_the_revenue() {
    let shop = Shop::open(salon()).await.as_role(json!({"role": "owner"})).await;
    for day in 1..=30 {
        let id = shop.seat(json!({"date": format!("2026-12-{day:02}"), "notes": "Carla likes tea"})).await;
        done(shop.staff("set_status", json!({"booking_id": id, "payment_status": "captured"})).await);
    }
    shop.book(json!({"customer_name": "Carla's son"})).await;
    let late = shop.book(json!({"date": TODAY})).await;
    let carla = shop.as_role(json!({"role": "customer"})).await.called_from(CARLA);
    done(carla.call("cancel_booking", json!({"booking_id": late, "reason": "Carla is ill"})).await);
    let walk_in = shop.seat(json!({"date": THU, "customer_phone": null})).await;

    let traces = || {
        let stored = format!("{:?}", ["diary", "audit", "scratch"].map(|table| scan(&shop.database, table)));
        [stored.to_lowercase().contains("carla"), stored.contains(&CARLA[3..])]
    };
    assert_eq!(traces(), [true; 2]);
    assert_eq!(outcome(&shop.staff("erase", json!({"booking_id": late})).await), "bad_input");
    let erased = shop.staff("erase", json!({"customer_phone": "(11) 95555-0100", "everyone": true})).await;
    assert_eq!(erased, json!({"ok": true, "records": 2, "erased": 32, "cancelled": 2, "notes": 0, "messages": 0}));
    assert_eq!(shop.staff("erase", json!({"booking_id": walk_in})).await["erased"], 1);
    assert_eq!(traces(), [false; 2]);
    assert_eq!(shop.call("get_revenue_summary", json!({"period": "year"})).await["totalRevenueCents"], 30 * 8000);
    done(shop.verify(json!({})).await);
}

#[tokio::test]
async fn an_alias_confines_staff_to_their_business() {
    let shop = Shop::open(salon()).await;
    let id = shop.book(json!({})).await;
    let other = json!({"config": with(salon(), json!({"id": "other"}))});
    assert_eq!(outcome(&shop.staff("apply", other.clone()).await), "bad_config");
    done(shop.staff("apply", with(other, json!({"create": true}))).await);
    assert_eq!(outcome(&shop.staff("bookings", json!({})).await), "bad_input");

    let payloads = [
        (":other", json!({"action": "bookings"}), "ok"),
        (":other", json!({"action": "bookings", "business": "aurora"}), "not_found"),
        (":other", json!({"action": "cancel", "booking_id": id}), "not_found"),
        (":other", json!({"action": "apply", "config": salon(), "create": true}), "not_found"),
        (":third", json!({"action": "keys"}), "not_found"),
        (":$LATEST", json!({"action": "keys", "business": "aurora"}), "ok"),
        (":12", json!({"action": "keys", "business": "aurora"}), "ok"),
    ];
    for (n, (qualifier, payload, wanted)) in payloads.into_iter().enumerate() {
        let through =
            Invocation::through(&format!("arn:aws:lambda:eu-west-1:1:function:salon-staff{qualifier}"), n.to_string());
        assert_eq!(outcome(&shop.invoke(payload.clone(), &through).await), wanted, "{qualifier} {payload}");
    }
}

#[tokio::test]
async fn an_unknown_action_lists_the_others_and_the_log_says_who_acted() {
    let shop = Shop::open(salon()).await;
    assert!(list(&shop.staff("", json!({})).await["actions"]).contains(&json!("approve")));
    let id = shop.seat(json!({"by": "Ana"})).await;
    assert_eq!(each(&shop.all("audit", "entries", json!({"booking_id": id})).await, "actor"), ["staff:Ana"]);
    assert_eq!(outcome(&shop.staff("bookings", json!({"cursor": "nonsense"})).await), "bad_input");
}

#[tokio::test]
async fn erasing_a_booking_without_a_phone_erases_its_series() {
    let shop = Shop::open(salon()).await;
    let id = shop.seat(json!({"customer_phone": null, "repeat": {"count": 30}})).await;
    let stored = || format!("{:?}", scan(&shop.database, "diary"));
    assert!(stored().contains("Carla"));
    assert_eq!(shop.staff("erase", json!({"booking_id": id})).await["cancelled"], 30);
    assert!(!stored().contains("Carla"));
}

#[tokio::test]
async fn a_block_runs_past_midnight_only_as_far_as_the_business_does() {
    let shop = Shop::open(with(salon(), json!({"hours": {"wed": ["15:00-02:00"]}}))).await;
    for (end, wanted) in [("02:00", "ok"), ("14:00", "bad_input")] {
        assert_eq!(
            outcome(&shop.staff("block", json!({"staff": "ana", "date": WED, "start": "15:00", "end": end})).await),
            wanted
        );
    }
}
