//! One session of a class: another teacher, called off, or extra.

use serde_json::{Value, json};
use slotkeeper_embedded::Database;
use slotkeeper_tests::line::Line;
use slotkeeper_tests::receiver::Receiver;
use slotkeeper_tests::shop::*;

fn studio(seats: u32) -> Value {
    let mut file = with(salon(), json!({"resources": [{"id": "hall", "name": "Hall"}]}));
    file["services"][1] = json!({"id": "colour", "name": "Yoga", "minutes": 60, "price": 20, "seats": seats, "needs": ["hall"], "sessions": [{"day": "wed", "time": "10:00", "staff": "ana"}]});
    file["services"][2]["needs"] = json!(["hall"]);
    file["staff"][1]["services"] = json!(["cut", "nails", "colour"]);
    file
}

fn pupil(n: usize) -> Value {
    json!({"service": "yoga", "staff": null, "customer_name": format!("Pupil {n}"), "customer_phone": phone(n)})
}

async fn session(shop: &Shop, change: Value) -> Value {
    shop.staff("session", with(json!({"service": "yoga", "date": WED, "time": "10:00"}), change)).await
}

async fn count(shop: &Shop, field: &str, value: &str) -> usize {
    each(&shop.all("bookings", "bookings", json!({})).await, field).into_iter().filter(|it| *it == value).count()
}

#[tokio::test]
async fn a_hundred_pupils_follow_and_are_cancelled_though_each_change_is_interrupted() {
    let (shop, line) = Line::to(Database::in_memory().unwrap()).await;
    let shop = shop.furnished(studio(100)).await;
    shop.import((0..99).map(|n| wish(pupil(n))).collect()).await;
    let receiver = Receiver::added_to(&shop).await;
    let changes = [
        (json!({"staff": "bia", "reason": "Ana is ill"}), "slot_taken"),
        (json!({"cancel": true, "reason": "Flood"}), "bad_time"),
    ];
    for (change, refusal) in changes {
        // Pupils go in the order of their ids, so the database fails at the last.
        let pupils = shop.all("bookings", "bookings", json!({})).await;
        let last = list(&pupils).iter().max_by_key(|it| it["id"].as_str()).unwrap();
        line.state().cut = Some(last["phone"].as_str().unwrap()[3..].to_owned().leak());
        assert_eq!(outcome(&session(&shop, change.clone()).await), "unavailable");
        line.state().cut = None;
        assert!(!list(&shop.staff("pending", json!({})).await["conflicts"]).is_empty());
        if change["staff"] == "bia" {
            shop.book(pupil(99)).await;
        }
        assert_eq!(outcome(&shop.ask(pupil(100)).await), refusal);
        let mut cursor = Value::Null;
        while let Some(next) = done(session(&shop, with(change.clone(), json!({"cursor": cursor}))).await).get("cursor")
        {
            cursor = next.clone();
        }
        assert_eq!(
            (count(&shop, "staff_id", "bia").await, &shop.staff("pending", json!({})).await["conflicts"]),
            (100, &json!([]))
        );
    }
    assert_eq!(count(&shop, "status", "cancelled").await, 100);
    let heard = receiver.hears(&shop).await;
    let told = |kind: &str, reason: &str| {
        list(&heard).iter().filter(|it| it["type"] == kind && it["data"]["reason"] == reason).count()
    };
    assert_eq!((told("booking.rescheduled", "Ana is ill"), told("booking.cancelled", "Flood")), (99, 100));
    done(shop.verify(json!({})).await);
}

#[tokio::test]
async fn a_substitute_must_be_free_and_then_frees_the_teacher_but_not_the_room() {
    let shop = Shop::open(studio(3)).await;
    let (seat, in_the_way) = (shop.book(pupil(0)).await, shop.book(json!({"staff": "bia"})).await);
    assert_eq!(outcome(&session(&shop, json!({"staff": "bia"})).await), "slot_taken");
    done(shop.cancel(&in_the_way).await);
    let day_off = shop.staff("block", json!({"staff": "ana", "date": WED})).await;
    assert_eq!(day_off["conflicts"], json!([seat]));
    for moved in [1, 0] {
        assert_eq!(done(session(&shop, json!({"staff": "bia"})).await)["moved"], moved);
    }
    assert_eq!(shop.staff("pending", json!({})).await["conflicts"], json!([]));
    done(shop.staff("unblock", json!({"block_id": day_off["block_id"]})).await);
    assert_eq!(outcome(&shop.ask(json!({})).await), "preview");
    assert_eq!(outcome(&shop.ask(json!({"service": "nails", "staff": null})).await), "slot_taken");
    assert_eq!(done(session(&shop, json!({"cancel": true})).await)["cancelled"], 1);
    assert_eq!(outcome(&shop.staff("book", wish(with(pupil(1), json!({"strict": true})))).await), "bad_time");
    shop.book(json!({"service": "nails", "staff": null})).await;
    assert_eq!(outcome(&session(&shop, json!({"add": true, "staff": "ana"})).await), "slot_taken");
    done(shop.verify(json!({})).await);
}

#[tokio::test]
async fn an_extra_session_is_sold_and_holds_its_teacher_even_on_a_closed_day() {
    let shop = Shop::open(studio(1)).await;
    for (date, warnings) in [(THU, vec![]), ("2027-01-17", vec!["closed"])] {
        let added = done(session(&shop, json!({"date": date, "time": "16:20", "add": true, "staff": "bia"})).await);
        assert_eq!(each(&added["warnings"], "code"), warnings);
        assert_eq!(times(&shop.slots(json!({"service": "yoga", "staff": null, "date": date})).await), ["16:20"]);
        let then = json!({"date": date, "time": "16:20"});
        assert_eq!(outcome(&shop.staff("book", wish(with(then.clone(), json!({"staff": "bia"})))).await), "slot_taken");
        shop.book(with(pupil(0), then.clone())).await;
        assert_eq!(outcome(&shop.ask(with(pupil(1), then)).await), "slot_taken");
    }
    for (wrong, refusal) in [
        (json!({}), "bad_input"),
        (json!({"cancel": true, "staff": "bia"}), "bad_input"),
        (json!({"cancel": true, "service": "cut"}), "bad_input"),
        (json!({"cancel": true, "time": "11:00"}), "not_found"),
        (json!({"cancel": true, "date": "2027-01-06"}), "in_past"),
    ] {
        assert_eq!(outcome(&session(&shop, wrong).await), refusal);
    }
    done(shop.verify(json!({})).await);
}

#[tokio::test]
async fn two_seats_that_strangers_took_under_one_name_both_follow() {
    let shop = Shop::open(studio(4)).await;
    for _ in 0..2 {
        shop.as_role(json!({"role": "customer"})).await.book(pupil(0)).await;
    }
    assert_eq!(done(session(&shop, json!({"staff": "bia"})).await)["moved"], 2);
}
