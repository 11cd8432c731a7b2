//! Who is asked for a deposit, and what a hold does.

use serde_json::{Value, json};
use slotkeeper_tests::shop::*;

use super::{AFTERWARDS, LATE, PAST_THE_HOLD, Till, assert_has, id_in, salon_with_deposits};

#[tokio::test]
async fn a_hold_keeps_its_time_waits_for_no_staff_and_lapses() {
    let till = Till::without_cards().await;
    let preview = till.ask(json!({})).await;
    assert_eq!(preview["preview"]["deposit"], "20.00 BRL");
    assert_has(&preview["say"], "deposit");
    let held = till.hold(json!({})).await;
    assert_eq!(
        json!([held["status"], held["how_to_pay"], held["pay_url"]]),
        json!(["pending_confirmation", "Pix to pay@aurora.example", null])
    );
    let pending = done(till.staff("pending", json!({})).await);
    assert!(!pending.to_string().contains(&id_in(&held)), "{pending}");
    till.wait(29 * 60).await;
    assert_eq!(outcome(&till.ask(json!({"customer_phone": phone(1)})).await), "slot_taken");
    till.wait(2 * 60).await;
    assert_eq!(till.states().await, ["cancelled"]);
    assert_eq!(outcome(&till.ask(json!({"customer_phone": phone(1)})).await), "preview");
    done(till.verify(json!({})).await);
}

#[tokio::test]
async fn paying_confirms_a_hold_unless_it_also_needs_staff_and_a_part_leaves_it_to_them() {
    let till = Till::without_cards().await;
    till.paid_by_pix(json!({})).await;
    let colour = id_in(&till.hold(json!({"service": "colour", "time": "14:00"})).await);
    done(till.act("pay", &colour, json!({"amount": 75})).await);
    let part = id_in(&till.hold(json!({"date": THU})).await);
    done(till.act("pay", &part, json!({"amount": 5})).await);
    till.wait(PAST_THE_HOLD).await;
    assert_eq!(
        till.states().await,
        ["confirmed, paid 20.00", "pending_confirmation, paid 75.00", "pending_confirmation, paid 5.00, due 15.00"]
    );
    assert_eq!(each(&till.staff("pending", json!({})).await["unconfirmed"], "id"), [colour, part]);
}

#[tokio::test]
async fn with_new_only_those_who_have_not_come_or_did_not_come_pay_and_strangers_always_do() {
    let till = Till::open(with(salon_with_deposits(), json!({"rules": {"deposit_from": "new"}}))).await;
    let (carla, stranger) = (till.caller(CARLA).await, till.as_role(json!({"role": "customer"})).await);
    let is_asked = async |who: &Shop| done(who.ask(json!({"date": THU})).await)["preview"]["deposit"].is_string();
    assert!(is_asked(&carla).await);
    let past = till.seat(json!({"date": "2027-01-08"})).await;
    assert_eq!((is_asked(&carla).await, is_asked(&stranger).await), (false, true));
    done(till.set_customer("carla", json!({"deposit": "always"})).await);
    assert!(is_asked(&carla).await);
    done(till.set_customer("carla", json!({"deposit": ""})).await);
    till.seat(json!({"date": "2027-01-07"})).await;
    done(till.act("set_status", &past, json!({"status": "no_show"})).await);
    assert!(is_asked(&carla).await);
    done(till.set_customer("carla", json!({"deposit": "never"})).await);
    assert_eq!((is_asked(&carla).await, is_asked(&stranger).await), (false, true));
}

#[tokio::test]
async fn staff_ask_for_a_deposit_only_if_they_choose_and_alone_can_waive_one() {
    let till = Till::without_cards().await;
    till.seat(json!({"date": THU})).await;
    let id = till.seat(json!({"deposit": true})).await;
    assert_eq!(outcome(&till.mark(&id, json!({"status": "confirmed"})).await), "bad_transition");
    done(till.mark(&id, json!({"status": "pending_confirmation", "paidCents": 2000})).await);
    assert_eq!(till.states().await, ["pending_confirmation, paid 20.00, due 20.00", "confirmed"]);
    done(till.act("set_status", &id, json!({"status": "confirmed"})).await);
    till.wait(PAST_THE_HOLD).await;
    assert_eq!(till.state(&id).await, "confirmed, paid 20.00");
}

#[tokio::test]
async fn a_tool_cannot_get_round_a_deposit_by_restoring_or_completing_the_booking() {
    let till = Till::without_cards().await;
    let lapsed = id_in(&till.hold(json!({})).await);
    till.wait(PAST_THE_HOLD).await;
    assert_eq!(outcome(&till.mark(&lapsed, json!({"status": "confirmed"})).await), "bad_transition");
    let held = id_in(&till.hold(json!({})).await);
    till.at(AFTERWARDS);
    assert_eq!(outcome(&till.mark(&held, json!({"status": "completed"})).await), "bad_transition");
}

#[tokio::test]
async fn an_unpaid_hold_is_cancelled_at_once_however_late() {
    let till = Till::without_cards().await;
    till.at("2027-01-13T06:00:00-03:00");
    let id = id_in(&till.hold(json!({})).await);
    till.at(LATE);
    assert_eq!(outcome(&till.cancel(&id).await), "cancelled");
    assert_eq!((till.booking(&id).await["late"].as_bool(), till.waiting().await), (None, vec![]));
}

async fn change(till: &Till, id: &str, fields: Value) -> Value {
    till.caller(CARLA).await.call("reschedule_booking", with(json!({"booking_id": id}), fields)).await
}

#[tokio::test]
async fn a_dearer_service_asks_for_the_difference_and_is_not_cancelled_for_it() {
    let till = Till::without_cards().await;
    let (carla, id) = (till.caller(CARLA).await, till.paid_by_pix(json!({})).await);
    assert_eq!(outcome(&change(&till, &id, json!({"new_date": THU, "new_time": "10:00"})).await), "rescheduled");
    assert_eq!(till.state(&id).await, "confirmed, paid 20.00");
    let colour = json!({"booking_id": id, "service": "colour"});
    let preview = carla.call("reschedule_booking", colour.clone()).await;
    assert_eq!(json!([preview["status"], preview["preview"]["deposit"]]), json!(["preview", "55.00 BRL"]), "{preview}");
    let moved = done(carla.call("reschedule_booking", with(colour, json!({"customer_confirmed": true}))).await);
    assert!(moved["how_to_pay"].is_string(), "{moved}");
    till.wait(PAST_THE_HOLD).await;
    assert_eq!(till.state(&id).await, "pending_confirmation, paid 20.00, due 55.00");
    assert_eq!(each(&till.staff("pending", json!({})).await["unconfirmed"], "id"), [id]);
}

#[tokio::test]
async fn a_booking_that_goes_to_another_name_is_judged_for_her_deposit() {
    let till = Till::without_cards().await;
    till.seat(json!({"date": "2027-01-08"})).await;
    done(till.set_customer("carla", json!({"deposit": "never"})).await);
    let (carla, id) = (till.caller(CARLA).await, id_in(&till.hold(json!({})).await));
    let renamed = json!({"booking_id": id, "customer_name": "Nina Dias"});
    assert_eq!(outcome(&carla.call("reschedule_booking", renamed.clone()).await), "preview");
    assert_eq!(till.state(&id).await, "confirmed");
    done(carla.call("reschedule_booking", with(renamed, json!({"customer_confirmed": true}))).await);
    assert_eq!(till.state(&id).await, "pending_confirmation, due 20.00");
}

#[tokio::test]
async fn a_hold_lasts_its_minutes_when_the_clocks_go_forward() {
    let till = Till::open(with(salon_with_deposits(), json!({"time_zone": "America/New_York"}))).await;
    till.at("2027-03-14T01:45:00-05:00");
    assert_eq!(till.hold(json!({"date": "2027-03-17"})).await["pay_by"], "2027-03-14T03:15:00-04:00");
    till.wait(29 * 60).await;
    assert_eq!(till.states().await, ["pending_confirmation, due 20.00"]);
}
