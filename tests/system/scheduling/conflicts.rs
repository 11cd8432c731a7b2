//! Bookings that a new file or a block no longer allows, and files that would hide a booking.

use serde_json::{Value, json};
use slotkeeper_tests::shop::*;
use slotkeeper_tests::tables::scan;

async fn apply(shop: &Shop, changes: Value) -> Value {
    shop.staff("apply", json!({"config": with(salon(), changes)})).await
}

async fn waiting(shop: &Shop) -> Vec<String> {
    let pending = done(shop.staff("pending", json!({})).await);
    list(&pending["conflicts"]).iter().filter_map(|it| Some(it["booking"]["id"].as_str()?.into())).collect()
}

fn with_staff(ana: Value) -> Value {
    json!({"staff": [with(salon()["staff"][0].clone(), ana), salon()["staff"][1]]})
}

fn with_room(id: &str, name: &str) -> Value {
    let mut services = salon()["services"].clone();
    services[0]["needs"] = json!([id]);
    json!({"resources": [{"id": id, "name": name}], "services": services})
}

fn with_class(teacher: &str) -> Value {
    let sessions = json!([{"day": "wed", "time": "10:00", "staff": teacher}]);
    let yoga = json!({"id": "yoga", "name": "Yoga", "minutes": 60, "price": 20, "seats": 2, "needs": ["room"], "sessions": sessions});
    let staff = ["ana", "bia"].map(|id| json!({"id": id, "name": id, "services": ["cut", "yoga"]}));
    json!({"resources": [{"id": "room", "name": "Room"}], "services": [salon()["services"][0], yoga], "staff": staff})
}

#[tokio::test]
async fn a_conflict_waits_until_it_is_moved_cancelled_dismissed_or_over() {
    let shop = Shop::open(salon()).await;
    let mut ids = vec![];
    for (n, time) in ["09:00", "10:00", "11:00", "12:00"].into_iter().enumerate() {
        ids.push(shop.book(json!({"time": time, "customer_phone": phone(n)})).await);
    }
    let applied = done(apply(&shop, json!({"closed": [WED]})).await);
    assert_eq!(
        (&applied["conflicts"], &applied["conflicting"][0]["booking"]["phone"]),
        (&json!(ids), &json!(phone(0)))
    );
    let names_her = |table: &str| format!("{:?}", scan(&shop.database, table)).contains("Carla");
    assert_eq!(["diary", "scratch"].map(names_her), [true, false]);
    assert_eq!(waiting(&shop).await, ids);

    done(shop.staff("move", json!({"booking_id": ids[0], "new_date": THU, "new_time": "10:00"})).await);
    done(shop.staff("cancel", json!({"booking_id": ids[1]})).await);
    done(shop.staff("dismiss", json!({"id": ids[2]})).await);
    assert_eq!(waiting(&shop).await, ids[3..]);
    assert_eq!(apply(&shop, json!({"closed": [WED]})).await["conflicts"], json!(ids[3..]));
    done(apply(&shop, json!({})).await);
    assert!(waiting(&shop).await.is_empty());

    // What was dismissed was one conflict, not every later one.
    let block = shop.staff("block", json!({"staff": "ana", "date": WED, "start": "11:30", "end": "12:30"})).await;
    assert_eq!((&block["conflicts"], waiting(&shop).await), (&json!(ids[2..]), ids[2..].to_vec()));
    done(shop.staff("unblock", json!({"block_id": block["block_id"]})).await);
    assert!(waiting(&shop).await.is_empty());
    done(shop.verify(json!({})).await);
}

#[tokio::test]
async fn what_staff_booked_outside_the_hours_is_no_conflict_until_something_else_changes() {
    let shop = Shop::open(salon()).await;
    let late = shop.seat(json!({"time": "19:00"})).await;
    assert_eq!(apply(&shop, json!({"name": "Aurora"})).await["conflicts"], json!([]));
    done(apply(&shop, with_staff(json!({"time_off": [WED]}))).await);
    assert_eq!(waiting(&shop).await, [late]);

    let overrunning = shop.seat(json!({"date": THU, "time": "17:30"})).await;
    assert_eq!(
        apply(&shop, json!({"hours": {"wed": ["09:00-18:00"], "thu": ["10:00-18:00"]}})).await["conflicts"],
        json!([])
    );
    let reply = apply(&shop, json!({"hours": {"wed": ["09:00-18:00"], "thu": ["09:00-12:00"]}})).await;
    assert_eq!(reply["conflicts"], json!([overrunning]));
    let stay = json!({"booking_id": overrunning, "new_date": THU, "new_time": "17:30", "strict": true});
    assert_eq!(outcome(&shop.staff("move", stay).await), "outside_hours");
}

#[tokio::test]
async fn the_same_person_or_room_cannot_get_a_new_id_while_it_is_booked() {
    let shop = Shop::open(with(salon(), with_room("room", "Blue room"))).await;
    let id = shop.book(json!({})).await;
    let renamed = [
        with_staff(json!({"id": "ana-lima"})),
        with_staff(json!({"id": "souza", "name": "Ana Souza"})),
        with_staff(json!({"id": "lima", "name": "Dra. Ana Lima"})),
        with_room("blue", "Blue Room"),
    ];
    for changes in &renamed {
        let reply = apply(&shop, changes.clone()).await;
        assert!(outcome(&reply) == "bad_config" && reply["message"].to_string().contains("Keep the id"), "{reply}");
    }
    done(apply(&shop, with_room("green", "Green room")).await);
    done(apply(&shop, with_staff(json!({"name": "Dra. Ana Souza"}))).await);
    // Someone else may take her place, but she cannot come back under another id.
    assert_eq!(apply(&shop, with_staff(json!({"id": "cleo", "name": "Dra. Cleo"}))).await["conflicts"], json!([id]));
    assert_eq!(outcome(&apply(&shop, renamed[0].clone()).await), "bad_config");
    done(shop.staff("cancel", json!({"booking_id": id})).await);
    done(apply(&shop, renamed[0].clone()).await);
}

#[tokio::test]
async fn a_new_teacher_takes_over_the_seats_that_were_sold() {
    let shop = Shop::open(with(salon(), with_class("ana"))).await;
    let seat = |n| json!({"service": "yoga", "staff": null, "customer_phone": phone(n)});
    let first = shop.book(seat(0)).await;
    let renamed = serde_json::from_str(&with_class("bia").to_string().replace("\"yoga\"", "\"yoga2\"")).unwrap();
    assert_eq!(outcome(&apply(&shop, renamed).await), "bad_config");
    done(apply(&shop, with_class("bia")).await);
    assert_eq!(shop.slots(json!({"service": "yoga", "staff": null})).await["slots"][0]["seats_left"], 1);
    shop.book(seat(1)).await;
    assert_eq!(outcome(&shop.ask(seat(2)).await), "slot_taken");

    assert_eq!(waiting(&shop).await, [first.as_str()]);
    let moved = shop.staff("move", json!({"booking_id": first, "new_date": WED, "new_time": "10:00"})).await;
    assert_eq!((&moved["booking"]["staff_id"], waiting(&shop).await), (&json!("bia"), vec![]));
    assert_eq!(outcome(&shop.ask(seat(2)).await), "slot_taken");
}

#[tokio::test]
async fn lifting_a_block_shows_what_is_in_the_way_of_its_class() {
    let shop = Shop::open(with(salon(), with_class("ana"))).await;
    let block = shop.staff("block", json!({"staff": "ana", "date": WED, "start": "09:00", "end": "12:00"})).await;
    let id = shop.seat(json!({})).await;
    assert!(waiting(&shop).await.is_empty());
    done(shop.staff("unblock", json!({"block_id": block["block_id"]})).await);
    assert_eq!(waiting(&shop).await, [id]);
}

#[tokio::test]
async fn a_move_to_the_same_time_takes_a_room_that_is_newly_needed() {
    let shop = Shop::open(salon()).await;
    let (ana, bia) = (shop.book(json!({})).await, shop.book(json!({"staff": "bia", "customer_phone": phone(1)})).await);
    done(apply(&shop, with_room("room", "Room")).await);
    let stay =
        async |id: &str| shop.staff("move", json!({"booking_id": id, "new_date": WED, "new_time": "10:00"})).await;
    assert_eq!(stay(&ana).await["booking"]["resources"], json!(["Room"]));
    assert_eq!((outcome(&stay(&bia).await), waiting(&shop).await), ("slot_taken", vec![bia]));
    done(shop.verify(json!({})).await);
}

#[tokio::test]
async fn a_closing_hour_that_could_be_the_afternoons_is_refused_with_both_readings() {
    let shop = Shop::open(salon()).await;
    for (text, readings) in [
        ("9:00-5:00", ["09:00-17:00", "09:00-05:00"]),
        ("1:00-5:00", ["13:00-17:00", "01:00-05:00"]),
        ("08:00-9:00", ["08:00-21:00", "08:00-09:00"]),
        ("11:00-10:00", ["11:00-22:00", "11:00-10:00am"]),
    ] {
        let hours = json!({"wed": [text]});
        for changes in
            [json!({"hours": hours}), with_staff(json!({"hours": hours})), json!({"special_hours": {WED: [text]}})]
        {
            let reply = apply(&shop, changes).await;
            assert!(readings.iter().all(|it| reply["message"].to_string().contains(it)), "{reply}");
        }
        for reading in readings {
            done(apply(&shop, json!({"hours": {"wed": [reading]}})).await);
        }
    }
    for text in ["9:00-11:00", "18:00-2:00", "9am-5pm", "9:00-17:00", "9:00-12:30"] {
        done(apply(&shop, json!({"hours": {"wed": [text]}})).await);
    }
    assert!(slotkeeper_rules::config::read_stored(&with(salon(), json!({"hours": {"wed": ["9:00-5:00"]}}))).is_ok());
}
