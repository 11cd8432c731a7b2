//! What a refusal tells a program: its reason, the argument at fault, and the values in its message.

use serde_json::{Value, json};
use slotkeeper_tests::shop::*;

fn typed_part(reply: &Value) -> Value {
    json!([reply["error"], reply["reason"], reply["field"], reply["details"]])
}

#[tokio::test]
async fn a_wrong_argument_is_named_as_the_field() {
    let shop = Shop::open(salon()).await;
    for (changes, reason, field) in [
        (json!({"service": null}), "missing_argument", "service"),
        (json!({"colour": "red"}), "unknown_argument", "colour"),
        (json!({"notes": 7}), "not_text", "notes"),
        (json!({"date": " 2027-02-30"}), "bad_date", "date"),
        (json!({"time": "teatime"}), "bad_time", "time"),
        (json!({"customer_phone": "12"}), "bad_phone", "customer_phone"),
        (json!({"extra_services": ["juggling"]}), "unknown_service", "extra_services"),
    ] {
        let reply = shop.ask(changes).await;
        assert_eq!([&reply["reason"], &reply["field"]], [reason, field], "{reply}");
    }
}

#[tokio::test]
async fn no_field_is_named_if_two_arguments_could_be_meant() {
    let shop = Shop::open(salon()).await;
    let reply = shop.ask(json!({"date": "soon", "notes": "soon"})).await;
    assert_eq!(typed_part(&reply), json!(["bad_date", "bad_date", null, {"typed": "soon"}]));
}

#[tokio::test]
async fn only_staff_get_the_booking_that_is_in_the_way() {
    let shop = Shop::open(salon()).await;
    let first = shop.seat(json!({"staff": "ana"})).await;
    let second = json!({"staff": "ana", "customer_phone": phone(2)});
    let occupant = json!({"booking_id": first, "start": "10:00", "end": "11:00"});
    let to_staff = shop.staff("book", wish(second.clone())).await;
    assert_eq!(
        to_staff["details"],
        json!({"obstacles": [{"kind": "staff", "name": "Ana Lima", "occupant": occupant}]})
    );
    assert_eq!(shop.ask(second).await["details"], json!({"obstacles": []}));
}

#[tokio::test]
async fn a_strict_refusal_holds_each_rule_as_a_refusal() {
    let shop = Shop::open(salon()).await;
    let sunday = "2027-01-17";
    let reply = shop.staff("book", wish(json!({"date": sunday, "staff": "ana", "strict": true}))).await;
    assert_eq!(reply["reason"], "strict");
    let first = &reply["details"]["rules"][0];
    assert_eq!(typed_part(first), json!(["closed", "closed", null, {"date": sunday}]));
    assert_eq!(first["message"], "The business is closed on Sunday 2027-01-17.");
}

#[tokio::test]
async fn a_reused_idempotency_key_has_a_reason_of_its_own() {
    let shop = Shop::open(salon()).await;
    shop.seat(json!({"idempotency_key": "once"})).await;
    let reply = shop.staff("book", wish(json!({"idempotency_key": "once", "date": THU}))).await;
    assert_eq!(typed_part(&reply), json!(["bad_input", "idempotency_key_reused", "idempotency_key", null]));
}

#[tokio::test]
async fn the_details_do_not_tell_an_agent_that_a_number_is_barred() {
    let shop = Shop::open(salon()).await;
    done(shop.staff("set_customer", json!({"customer_phone": phone(2), "barred": true})).await);
    let reply = shop.called_from(&phone(2)).ask(json!({"customer_phone": phone(2)})).await;
    assert_eq!(typed_part(&reply), json!(["ask_staff", "ask_staff", null, null]));
}

#[tokio::test]
async fn someone_elses_booking_is_refused_exactly_as_one_that_does_not_exist() {
    let shop = Shop::open(salon()).await;
    let id = shop.book(json!({})).await;
    let cancel =
        async |id: &str| shop.call("cancel_booking", json!({"booking_id": id, "customer_phone": phone(2)})).await;
    let refused = cancel(&id).await;
    assert_eq!(refused["reason"], "no_booking");
    assert_eq!(refused, cancel("BK-22222222").await);
}
