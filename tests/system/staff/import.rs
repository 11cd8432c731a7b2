//! The staff function's side of importing.

use serde_json::{Value, json};
use slotkeeper_tests::shop::*;

async fn import(shop: &Shop, rows: &[Value]) -> Vec<String> {
    let reply = done(shop.staff("import", json!({"rows": rows})).await);
    list(&reply["results"])
        .iter()
        .map(|it| it["error"].as_str().or(it["outcome"].as_str()).unwrap_or_default().into())
        .collect()
}

#[tokio::test]
async fn rows_meet_the_rules_of_book() {
    let shop = Shop::open(salon()).await;
    let rows = [
        json!({"date": "2025-05-04", "time": "07:10"}),
        json!({"date": "2025-05-04", "time": "08:00", "customer_phone": null}),
        json!({"date": "2025-05-04", "time": "08:00", "status": "cancelled"}),
        json!({"service": "perm"}),
        json!({"status": "completed"}),
        json!({"date": "2025-05-05", "status": "completed", "staff": null}),
    ];
    let wanted = ["added", "slot_taken", "added", "unknown_service", "bad_transition", "added"];
    assert_eq!(import(&shop, &rows.map(wish)).await, wanted);
}

#[tokio::test]
async fn a_row_is_not_added_again_after_its_booking_was_moved_or_erased() {
    let shop = Shop::open(salon()).await;
    let rows = [json!({}), json!({"date": THU, "id": "17"})].map(wish);
    assert_eq!(import(&shop, &rows).await, ["added", "added"]);
    let id = shop.all("bookings", "bookings", json!({})).await[0]["id"].take();
    done(shop.staff("move", json!({"booking_id": id, "new_date": WED, "new_time": "15:00"})).await);
    assert_eq!(import(&shop, &rows).await, ["present", "present"]);
    assert_eq!(import(&shop, &[wish(json!({"id": "17", "customer_name": "Rui"}))]).await, ["bad_input"]);
    done(shop.staff("erase", json!({"customer_phone": CARLA})).await);
    assert_eq!(import(&shop, &rows).await, ["erased", "erased"]);
}

#[tokio::test]
async fn a_dry_run_sees_overlaps_between_its_calls_and_stores_nothing() {
    let shop = Shop::open(salon()).await;
    let first = shop.staff("import", json!({"rows": [wish(json!({"time": "23:30"}))], "dry_run": true})).await;
    let rows = [wish(json!({"date": THU, "time": "00:15", "customer_phone": null}))];
    let second = shop.staff("import", json!({"rows": rows, "dry_run": true, "supposed": first["supposed"]})).await;
    assert_eq!(second["results"][0]["error"], "slot_taken");
    assert_eq!(shop.all("bookings", "bookings", json!({})).await, json!([]));
    assert_eq!(import(&shop, &rows).await, ["added"]);
    assert_eq!(list(&shop.all("bookings", "bookings", json!({})).await).len(), 1);
}

#[tokio::test]
async fn a_visit_is_not_counted_twice_and_a_row_that_says_something_new_is_not_dropped() {
    let shop = Shop::open(salon()).await;
    let id = shop.seat(json!({"date": "2027-01-05"})).await;
    done(shop.staff("set_status", json!({"booking_id": id, "status": "completed"})).await);
    let rows =
        [json!({"date": "2027-01-05", "status": "completed"}), json!({"date": "2027-01-06", "status": "cancelled"})];
    assert_eq!(import(&shop, &rows.map(wish)).await, ["present", "added"]);
    assert_eq!(import(&shop, &[wish(json!({"date": "2027-01-06", "status": "completed"}))]).await, ["bad_input"]);
}

#[tokio::test]
async fn namesakes_are_told_apart_by_phone() {
    let shop = Shop::open(salon()).await;
    shop.seat(json!({})).await;
    let row = |phone: Value| wish(json!({"staff": null, "customer_phone": phone, "series": "weekly"}));
    assert_eq!(
        import(&shop, &[row(CARLA.into()), row(Value::Null), row(phone(1).into())]).await,
        ["present", "present", "added"]
    );
    assert_eq!(import(&shop, &[with(row(phone(2).into()), json!({"date": THU}))]).await, ["added"]);
    let bookings = shop.all("bookings", "bookings", json!({})).await;
    let series: Vec<&str> = each_or_blank(&bookings, "series_id").into_iter().filter(|id| !id.is_empty()).collect();
    assert_ne!(series[0], series[1]);
}

#[tokio::test]
async fn a_row_at_the_time_of_an_erased_booking_is_left_out_whoever_it_names() {
    let shop = Shop::open(salon()).await;
    let times = ["09:00", "11:00", "13:00"];
    shop.import(times[..2].iter().map(|time| wish(json!({"time": time}))).collect()).await;
    shop.book(json!({"time": "13:00", "date": THU})).await;
    let moved = shop.staff("bookings", json!({"from": WED})).await["bookings"][1]["id"].take();
    done(shop.staff("move", json!({"booking_id": moved, "new_date": "2027-01-20", "new_time": "10:00"})).await);
    done(shop.staff("erase", json!({"customer_phone": CARLA})).await);

    for (name, dry_run) in [("Carla Dias", true), ("Someone Else", true), ("Carla Dias", false)] {
        let rows = [WED, WED, THU]
            .into_iter()
            .zip(times)
            .map(|(date, time)| wish(json!({"date": date, "time": time, "customer_name": name})));
        let reply = shop.staff("import", json!({"rows": rows.collect::<Vec<_>>(), "dry_run": dry_run})).await;
        assert_eq!(each(&reply["results"], "outcome"), ["erased"; 3], "{name}");
    }
    shop.import(vec![wish(json!({"time": "09:00", "staff": "bia", "customer_name": "Rui"}))]).await;
    done(shop.verify(json!({})).await);
}
