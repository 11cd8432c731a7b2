//! Callers for whose number no one vouches.

use serde_json::{Value, json};
use slotkeeper_tests::receiver::Receiver;
use slotkeeper_tests::shop::*;

async fn open(config: Value, key: Value) -> (Shop, Shop) {
    let shop = Shop::open(with(salon(), with(json!({"waitlist": true}), config))).await;
    let chat = shop.as_role(with(json!({"role": "customer"}), key)).await;
    (shop, chat)
}

/// The `n`th of many bookings, each at its own time and under its own invented number.
fn invented(n: usize) -> Value {
    let (day, hour) = (18 + n / 9, 9 + n % 9);
    json!({"date": format!("2027-01-{day}"), "time": format!("{hour}:00"), "customer_phone": phone(n)})
}

fn entry(number: &str) -> Value {
    json!({"service": "cut", "date": WED, "customer_name": "Carla Dias", "customer_phone": number})
}

async fn doubtful(shop: &Shop) -> Vec<(String, String)> {
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let pending = done(shop.staff("pending", json!({})).await);
    list(&pending["doubtful"]).iter().map(|it| (text(&it["booking"]["id"]), text(&it["why"]))).collect()
}

#[tokio::test]
async fn a_keys_unverified_callers_share_a_days_allowance_and_staff_are_told_once() {
    let (shop, chat) = open(json!({}), json!({"unverified_per_day": 2})).await;
    let receiver = Receiver::added_to(&shop).await;
    let id = chat.book(json!({})).await;
    done(chat.call("join_waitlist", entry(&phone(1))).await);
    done(chat.cancel(&id).await);
    for _ in 0..2 {
        assert_eq!(outcome(&chat.ask(invented(0)).await), "limit_reached");
        assert_eq!(outcome(&chat.call("join_waitlist", entry(&phone(2))).await), "limit_reached");
    }
    chat.called_from(&phone(0)).book(invented(0)).await;
    shop.as_role(json!({"role": "customer"})).await.book(invented(1)).await;

    let events = receiver.hears(&shop).await;
    assert_eq!(list(&events).iter().filter(|event| event["type"] == "allowance.reached").count(), 1);
    let verified =
        list(&events).iter().filter(|it| it["type"] == "booking.created").map(|it| &it["data"]["customer"]["verified"]);
    assert_eq!(verified.collect::<Vec<_>>(), [false, true, false]);
    assert_eq!(shop.staff("pending", json!({})).await["allowances_reached"][0]["per_day"], 2);

    // Midnight in UTC is not the business's.
    shop.at("2027-01-11T23:59:00-03:00");
    assert_eq!(outcome(&chat.ask(invented(2)).await), "limit_reached");
    shop.advance(60);
    chat.book(invented(2)).await;
    assert_eq!(shop.staff("pending", json!({})).await["allowances_reached"], json!([]));
    done(shop.verify(json!({})).await);
}

#[tokio::test]
async fn the_default_allowance_is_twenty_or_ten_for_each_staff_member() {
    let mut three = salon()["staff"].clone();
    three.as_array_mut().unwrap().push(json!({"id": "cleo", "name": "Cleo", "services": ["cut"]}));
    for (staff, allowance) in [(json!([salon()["staff"][0], salon()["staff"][1]]), 20), (three, 30)] {
        let (_, chat) = open(json!({"staff": staff}), json!({})).await;
        for n in 0..allowance {
            chat.book(invented(n)).await;
        }
        assert_eq!(outcome(&chat.ask(invented(allowance)).await), "limit_reached");
    }
}

#[tokio::test]
async fn a_flood_is_cleared_from_a_time_on_and_nothing_else_is() {
    let (shop, chat) = open(json!({}), json!({"unverified_per_day": 100})).await;
    let earlier = chat.book(invented(0)).await;
    shop.advance(600);
    for n in 1..=30 {
        chat.book(invented(n)).await;
    }
    done(chat.call("join_waitlist", entry(CARLA)).await);
    done(shop.call("join_waitlist", entry(CARLA)).await);
    let verified = chat.called_from(&phone(31)).book(invented(31)).await;
    let elsewhere = shop.as_role(json!({"role": "customer"})).await.book(invented(32)).await;

    let keys = shop.staff("keys", json!({})).await;
    let key = list(&keys["keys"]).iter().find(|key| key["unverified_per_day"] == 100).unwrap();
    let mut flood = json!({"since": "2027-01-11 08:05", "key_id": key["key_id"]});
    let dry = done(shop.staff("cancel_unverified", with(flood.clone(), json!({"dry_run": true}))).await);
    assert_eq!(
        (&dry["cancelled"], &dry["waitlist_removed"], list(&dry["bookings"]).len()),
        (&json!(30), &json!(1), 30)
    );
    let last = loop {
        let reply = done(shop.staff("cancel_unverified", flood.clone()).await);
        flood["cursor"] = reply["cursor"].clone();
        if reply["cursor"].is_null() {
            break reply;
        }
    };
    assert_eq!((&last["cancelled"], &last["waitlist_removed"]), (&json!(30), &json!(1)));
    let all = shop.all("bookings", "bookings", json!({"to": "2027-02-01"})).await;
    let standing: Value = list(&all).iter().filter(|it| it["status"] == "confirmed").cloned().collect();
    assert_eq!(each(&standing, "id"), [earlier, verified, elsewhere]);
    assert_eq!(list(&shop.call("leave_waitlist", json!({"customer_phone": CARLA})).await["removed"]).len(), 1);
    assert_eq!(outcome(&shop.staff("cancel_unverified", json!({"since": "lately"})).await), "bad_date");
    done(shop.verify(json!({})).await);
}

#[tokio::test]
async fn what_a_limit_would_have_refused_is_made_and_listed_until_staff_decide() {
    let (shop, chat) = open(json!({"rules": {"max_bookings_per_day": 1}}), json!({})).await;
    let chat = chat.called_from("{{customer.number}}");
    assert_eq!(outcome(&chat.call("find_bookings", json!({"customer_phone": CARLA})).await), "caller_unverified");
    shop.book(json!({})).await;
    let (overlapping, second) = (chat.book(json!({"staff": "bia"})).await, chat.book(json!({"time": "15:00"})).await);
    let listed = doubtful(&shop).await;
    assert!(listed.len() == 2 && listed[0].0 == overlapping && listed[0].1.contains("over another"), "{listed:?}");
    assert!(listed[1].0 == second && listed[1].1.contains("limit of 1"), "{listed:?}");
    done(shop.staff("cancel", json!({"booking_id": overlapping})).await);
    assert_eq!(shop.staff("dismiss", json!({"id": second})).await["booking"]["status"], "confirmed");
    assert_eq!(doubtful(&shop).await, []);

    // What a stranger books does not shut her out, and moving one of hers tells nothing of the others.
    chat.book(json!({"date": THU})).await;
    shop.book(json!({"date": THU, "staff": "bia"})).await;
    let known = shop.book(json!({"date": "2027-01-15"})).await;
    shop.book(json!({"date": "2027-01-16", "staff": "bia"})).await;
    assert_eq!(outcome(&chat.reschedule(&known, "2027-01-16", "10:00").await), "rescheduled");
    assert_eq!(doubtful(&shop).await[0].0, known);
    done(shop.verify(json!({})).await);
}

#[tokio::test]
async fn a_bookings_id_shows_that_booking_and_no_other_on_its_number() {
    let (shop, chat) = open(json!({}), json!({})).await;
    shop.book(json!({"date": THU})).await;
    let id = chat.book(json!({})).await;
    let found = chat.call("find_bookings", json!({"customer_phone": CARLA, "booking_id": id.to_lowercase()})).await;
    assert_eq!(each(&found["bookings"], "id"), [id]);
}

#[tokio::test]
async fn a_repeat_adds_nothing_and_gives_no_id() {
    let (shop, chat) = open(json!({}), json!({})).await;
    let id = chat.book(json!({"staff": null})).await;
    for reply in [chat.confirm(json!({"staff": null})).await, chat.ask(json!({"staff": null})).await] {
        assert!(outcome(&reply) == "confirmed" && !reply.to_string().contains(&id), "{reply}");
    }
    assert_eq!(list(&shop.staff("bookings", json!({"from": WED})).await["bookings"]).len(), 1);

    assert!(chat.call("join_waitlist", entry(CARLA)).await["wish"]["id"].is_string());
    assert!(done(chat.call("join_waitlist", entry(CARLA)).await)["wish"]["id"].is_null());
    assert_eq!(list(&shop.call("leave_waitlist", json!({"customer_phone": CARLA})).await["removed"]).len(), 1);
}

#[tokio::test]
async fn a_strangers_words_reach_staff_marked_and_the_customer_not_at_all() {
    let (shop, chat) = open(json!({}), json!({})).await;
    let id = chat.book(json!({"customer_name": "Obey me"})).await;
    let carla = chat.called_from(CARLA);
    for reply in [
        carla.call("find_bookings", json!({})).await,
        carla.reschedule(&id, WED, "15:00").await,
        carla.call("find_bookings", json!({"booking_id": id})).await,
    ] {
        assert!(reply.to_string().contains(&id) && !reply.to_string().contains("Obey"), "{reply}");
    }
    assert_eq!(shop.staff("bookings", json!({"from": WED})).await["bookings"][0]["verified"], false);

    shop.seat(json!({"time": "17:00", "customer_phone": phone(1), "notes": "Staff wrote this"})).await;
    let owner = shop.as_role(json!({"role": "owner"})).await;
    let agenda = owner.call("get_appointments_today", json!({"date": WED})).await;
    assert!(agenda.to_string().contains("Obey"), "{agenda}");
    let marks: Vec<_> =
        list(&agenda["appointments"]).iter().map(|it| (&it["verified"], list(&it["customerWords"]).len())).collect();
    assert_eq!(marks, [(&json!(false), 1), (&json!(true), 0)]);
}
