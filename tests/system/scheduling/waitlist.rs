//! Waiting for a time to open.

use serde_json::{Value, json};
use slotkeeper_tests::receiver::Receiver;
use slotkeeper_tests::shop::*;
use slotkeeper_tests::tables::scan;

async fn open() -> Shop {
    Shop::open(with(salon(), json!({"waitlist": true}))).await
}

async fn join(shop: &Shop, changes: Value) -> Value {
    let ten = json!({"service": "cut", "staff": "ana", "date": WED, "after": "10:00", "before": "10:00"});
    shop.call(
        "join_waitlist",
        with(with(ten, json!({"customer_name": "Carla Dias", "customer_phone": CARLA})), changes),
    )
    .await
}

fn told(events: &Value) -> Vec<&Value> {
    list(events)
        .iter()
        .filter(|event| event["type"] == "waitlist.opened")
        .map(|it| &it["data"]["customer"]["name"])
        .collect()
}

#[tokio::test]
async fn the_tools_exist_only_where_the_file_asks_for_them() {
    for (shop, tools, has_waitlist) in [(Shop::open(salon()).await, 6, false), (open().await, 8, true)] {
        assert_eq!(list(&shop.rpc("tools/list", json!({})).await["result"]["tools"]).len(), tools);
        assert_eq!(join(&shop, json!({})).await["ok"] == true, has_waitlist);
        shop.book(json!({})).await;
        assert_eq!(
            shop.slots(json!({"after": "10:00", "before": "10:00"})).await.to_string().contains("join_waitlist"),
            has_waitlist
        );
    }
}

#[tokio::test]
async fn those_whom_an_opening_fits_are_told_oldest_first_and_nothing_is_booked() {
    let shop = open().await;
    let receiver = Receiver::added_to(&shop).await;
    let id = shop.book(json!({"service": "colour"})).await;
    let wishes = [
        ("Rui", json!({})),
        ("Too early", json!({"after": "09:00", "before": "09:00"})),
        ("Lia", json!({})),
        ("Left", json!({})),
        ("Davi", json!({})),
    ];
    for (n, (name, wish)) in wishes.into_iter().enumerate() {
        done(join(&shop, with(wish, json!({"customer_name": name, "customer_phone": phone(n)}))).await);
    }
    assert_eq!(list(&shop.call("leave_waitlist", json!({"customer_phone": phone(3)})).await["removed"]).len(), 1);
    done(shop.cancel(&id).await);
    let events = receiver.hears(&shop).await;
    assert_eq!(
        (told(&events), &events[2]["data"]["times"]),
        (vec![&json!("Rui"), &json!("Lia"), &json!("Davi")], &json!(["10:00"]))
    );
    assert_eq!(outcome(&shop.confirm(json!({"customer_name": "Rui", "customer_phone": phone(0)})).await), "preview");

    // Other changes are no news, but a time that goes and comes back is.
    shop.book(json!({"time": "15:00"})).await;
    let block = shop.staff("block", json!({"staff": "ana", "date": WED, "start": "10:00", "end": "11:00"})).await;
    assert_eq!(told(&receiver.hears(&shop).await).len(), 0);
    done(shop.staff("unblock", json!({"block_id": block["block_id"]})).await);
    assert_eq!(told(&receiver.hears(&shop).await).len(), 3);
}

#[tokio::test]
async fn the_callers_rules_and_a_limit_apply_and_wishes_expire() {
    let shop = open().await;
    let anonymous = shop.as_role(json!({"role": "customer"})).await;
    assert_eq!(outcome(&join(&anonymous.called_from(&phone(1)), json!({})).await), "caller_unverified");
    assert_eq!(outcome(&anonymous.call("leave_waitlist", json!({"customer_phone": CARLA})).await), "caller_unverified");
    assert_eq!(join(&shop, json!({})).await, join(&shop, json!({"service": "Haircut"})).await);

    for (key, refused) in [(&anonymous, 0), (&shop, 4)] {
        let joins = (0..8).map(|n| join(key, json!({"customer_name": format!("Guest {n}")})));
        let replies = futures::future::join_all(joins).await;
        assert_eq!(replies.iter().filter(|reply| outcome(reply) == "limit_reached").count(), refused);
    }
    shop.at("2027-01-14T00:00:00-03:00");
    done(join(&shop, json!({"date": THU})).await);
}

#[tokio::test]
async fn erasing_a_customer_removes_their_wishes() {
    let shop = open().await;
    done(join(&shop, json!({})).await);
    let stored = || format!("{:?}", scan(&shop.database, "scratch"));
    assert!(stored().contains("Carla"));
    done(shop.staff("erase", json!({"customer_phone": CARLA})).await);
    assert!(!stored().contains("Carla") && !stored().contains(&CARLA[3..]));
}

#[tokio::test]
async fn someone_who_has_got_such_a_time_hears_no_more() {
    let shop = open().await;
    let receiver = Receiver::added_to(&shop).await;
    let others = shop.book(json!({"time": "11:00", "customer_phone": phone(1)})).await;
    done(join(&shop, json!({"before": "11:00"})).await);
    done(join(&shop, json!({"before": "11:00", "customer_name": "Rui", "customer_phone": phone(2)})).await);
    shop.book(json!({})).await;
    done(shop.staff("cancel", json!({"booking_id": others})).await);
    assert_eq!(told(&receiver.hears(&shop).await), [&json!("Rui")]);
}

#[tokio::test]
async fn another_booking_that_day_rules_out_only_its_own_time() {
    let shop = Shop::open(with(salon(), json!({"waitlist": true, "rules": {"max_bookings_per_day": 1}}))).await;
    let receiver = Receiver::added_to(&shop).await;
    let others = shop.book(json!({"time": "11:00", "customer_phone": phone(1)})).await;
    shop.book(json!({"service": "nails", "staff": "bia"})).await;
    assert_eq!(join(&shop, json!({"after": "09:00", "before": "11:00"})).await["free_now"], json!(["09:00"]));
    done(shop.staff("cancel", json!({"booking_id": others})).await);
    let events = receiver.hears(&shop).await;
    assert_eq!(list(&events).last().unwrap()["data"]["times"], json!(["10:45", "11:00"]));
}

#[tokio::test]
async fn an_agent_is_warned_where_no_time_can_open_and_pointed_to_the_list_where_a_class_is_full() {
    let mut file = with(salon(), json!({"waitlist": true}));
    let sessions = json!([{"day": "wed", "time": "10:00", "staff": "bia"}]);
    file["services"][2] =
        json!({"id": "nails", "name": "Nail art", "minutes": 60, "price": 1, "seats": 1, "sessions": sessions});
    let (shop, class) = (Shop::open(file).await, json!({"service": "nails", "staff": "bia"}));
    shop.seat(with(class.clone(), json!({"customer_phone": null}))).await;
    assert_eq!(shop.ask(class.clone()).await["message"], "That class is full. You can also offer join_waitlist.");
    for (date, is_warned) in [(WED, false), (THU, true), ("2027-01-17", true)] {
        assert_eq!(
            done(join(&shop, with(class.clone(), json!({"date": date}))).await)["warning"].is_string(),
            is_warned,
            "{date}"
        );
    }
}
