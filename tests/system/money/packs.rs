//! Packs, and their credits.

use serde_json::{Value, json};
use slotkeeper_tests::shop::*;

use super::{AFTERWARDS, LATE, Till, assert_has, id_in};

async fn on_pack(till: &Till, action: &str, fields: Value) -> Value {
    till.staff(action, with(json!({"customer_id": till.customer_id("carla").await, "pack": "cuts"}), fields)).await
}

/// Carla has two haircuts to spend by 10 February.
async fn sold() -> Till {
    let till = Till::without_cards().await;
    done(till.staff("set_customer", json!({"customer_phone": CARLA, "customer_name": "Carla Dias"})).await);
    done(on_pack(&till, "sell_pack", json!({"method": "card"})).await);
    till
}

async fn left(till: &Till) -> Vec<u64> {
    let menu = till.caller(CARLA).await.call("list_services", json!({})).await;
    list_or_none(&menu["caller"]["packs"]).iter().map(|pack| pack["left"].as_u64().expect("a count")).collect()
}

#[tokio::test]
async fn a_credit_pays_for_a_visit_and_is_revenue_then_at_its_share() {
    let till = sold().await;
    let menu = till.caller(CARLA).await.call("list_services", json!({})).await;
    assert_eq!(menu["caller"]["packs"], json!([{"name": "Two cuts", "left": 2, "until": "2027-02-10"}]));
    let preview = till.ask(json!({})).await;
    assert_eq!(json!([preview["preview"]["pack"], preview["preview"]["deposit"]]), json!(["Two cuts", null]));
    assert!(!preview["say"].to_string().contains("80"), "{preview}");
    let booked = till.hold(json!({})).await;
    assert_eq!(json!([booked["status"], booked["booking"]["balance"]]), json!(["confirmed", "0.00 BRL"]));
    let report = till.report().await;
    assert_eq!(
        json!([report["total"]["revenueCents"], report["packsSoldCents"], report["takingsCents"]]),
        json!([6000, 12000, {"card": 12000}])
    );
    till.seat(json!({"date": THU})).await;
    assert_eq!(left(&till).await, [0; 0]);
    assert_eq!(till.ask(json!({"date": "2027-01-15"})).await["preview"]["deposit"], "20.00 BRL");
    done(till.verify(json!({})).await);
}

#[tokio::test]
async fn if_the_credit_has_gone_since_the_preview_she_is_asked_again() {
    let till = sold().await;
    till.seat(json!({"date": THU})).await;
    done(till.ask(json!({})).await);
    till.seat(json!({"date": "2027-01-15"})).await;
    let again = till.confirm(json!({})).await;
    assert_eq!(json!([again["status"], again["preview"]["deposit"]]), json!(["preview", "20.00 BRL"]));
}

#[tokio::test]
async fn a_credit_comes_back_from_a_timely_cancellation_or_when_staff_say() {
    let till = sold().await;
    done(till.cancel(&till.book(json!({})).await).await);
    assert_eq!(left(&till).await, [2]);
    let (late, missed) = (till.book(json!({})).await, till.book(json!({"time": "11:00"})).await);
    till.at(LATE);
    done(till.act("cancel", &late, json!({"whose": "customer"})).await);
    till.at(AFTERWARDS);
    done(till.act("set_status", &missed, json!({"status": "no_show"})).await);
    assert_eq!((left(&till).await, till.revenue().await), (vec![], json!(12000)));
    done(till.act("refund", &missed, json!({})).await);
    assert_eq!(outcome(&till.act("refund", &missed, json!({})).await), "bad_transition");
    assert_eq!(left(&till).await, [1]);
}

#[tokio::test]
async fn a_stranger_and_someone_else_on_her_phone_neither_spend_nor_see_her_credits() {
    let till = sold().await;
    let stranger = till.as_role(json!({"role": "customer"})).await;
    let replies = [stranger.call("list_services", json!({})).await["caller"].take(), stranger.ask(json!({})).await];
    let booked = stranger.confirm(json!({})).await;
    assert!(!json!([replies, booked]).to_string().contains("Two cuts"));
    assert_eq!(outcome(&till.hold(json!({"date": THU, "customer_name": "Nina Dias"})).await), "pending_confirmation");
    let hers = till.seat(json!({"date": "2027-01-15"})).await;
    let found = stranger.call("find_bookings", json!({"customer_phone": CARLA, "booking_id": hers})).await;
    assert!(!found.to_string().contains("Two cuts"), "{found}");
    let record = till.staff("customer", json!({"customer_id": till.customer_id("carla").await})).await;
    assert_has(record, r#""left":1"#);
}

#[tokio::test]
async fn the_pack_that_ends_first_is_spent_and_a_move_past_its_end_is_judged_afresh() {
    let till = sold().await;
    done(on_pack(&till, "set_pack", json!({"left": 1, "until": "2027-01-16"})).await);
    done(on_pack(&till, "sell_pack", json!({})).await);
    let id = till.book(json!({})).await;
    assert_eq!(left(&till).await, [2]);
    done(till.act("move", &id, json!({"new_date": "2027-01-20", "new_time": "10:00"})).await);
    assert_eq!(left(&till).await, [1, 1]);
    let preview = till.reschedule(&id, "2027-02-17", "10:00").await;
    assert_eq!(json!([preview["status"], preview["preview"]["deposit"]]), json!(["preview", "20.00 BRL"]), "{preview}");
}

#[tokio::test]
async fn a_course_spends_as_many_credits_as_she_has() {
    let till = sold().await;
    till.hold(json!({"repeat_times": 3})).await;
    let dates = till.all("bookings", "bookings", json!({})).await;
    assert_eq!(each_or_blank(&dates, "pack"), ["Two cuts", "Two cuts", ""]);
}

#[tokio::test]
async fn a_pack_bought_afterwards_can_pay_and_follows_her_through_a_merge_until_she_is_erased() {
    let till = Till::without_cards().await;
    let id = id_in(&till.hold(json!({})).await);
    done(on_pack(&till, "sell_pack", json!({})).await);
    done(till.act("pay", &id, json!({"method": "pack"})).await);
    assert_eq!((till.booking(&id).await["status"].take(), left(&till).await), (json!("confirmed"), vec![1]));
    done(till.staff("set_customer", json!({"customer_phone": phone(1), "customer_name": "Cacá"})).await);
    let (keep, merge) = (till.customer_id("cacá").await, till.customer_id("carla").await);
    done(till.staff("merge_customers", json!({"keep": keep, "merge": merge})).await);
    assert_has(till.staff("export_customer", json!({"customer_id": keep})).await, r#""left":1"#);
    done(till.verify(json!({})).await);
    done(till.staff("erase", json!({"customer_phone": phone(1)})).await);
    assert!(!till.holds("cacá") && !till.holds("carla"));
    assert_eq!(till.report().await["packsSoldCents"], 12000);
    done(till.verify(json!({})).await);
}

#[tokio::test]
async fn a_class_that_is_called_off_late_gives_back_each_credit_and_deposit() {
    let mut file = super::salon_with_deposits();
    let sessions = json!([{"day": "wed", "time": "10:00", "staff": "ana"}]);
    file["services"][0] = with(file["services"][0].take(), json!({"seats": 4, "sessions": sessions}));
    file["staff"][1]["services"] = json!(["nails"]);
    let till = Till::open(file).await;
    let rui = till.book(json!({"customer_name": "Rui Melo", "customer_phone": phone(1)})).await;
    done(till.act("pay", &rui, json!({"amount": 20})).await);
    done(till.staff("set_customer", json!({"customer_phone": CARLA, "customer_name": "Carla Dias"})).await);
    done(on_pack(&till, "sell_pack", json!({})).await);
    till.book(json!({})).await;
    till.at(LATE);
    done(till.staff("session", json!({"service": "cut", "date": WED, "time": "10:00", "cancel": true})).await);
    assert_eq!((left(&till).await, till.state(&rui).await), (vec![2], "cancelled, paid 20.00, owed 20.00".into()));
}

#[tokio::test]
async fn a_pack_that_has_ended_can_be_extended_and_one_that_is_refunded_ends() {
    let till = sold().await;
    till.at("2027-02-15T08:00:00-03:00");
    done(on_pack(&till, "set_pack", json!({"until": "2027-03-31"})).await);
    let id = till.book(json!({"date": "2027-02-24"})).await;
    assert_eq!(left(&till).await, [1]);
    done(on_pack(&till, "set_pack", json!({"left": 0, "refund": 100})).await);
    done(till.cancel(&id).await);
    assert_eq!((left(&till).await, till.report().await["takingsCents"].take()), (vec![], json!({"card": 2000})));
}
