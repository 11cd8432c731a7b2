//! What becomes of a deposit when its booking is cancelled or missed.

use serde_json::{Value, json};
use slotkeeper_tests::shop::*;

use super::{AFTERWARDS, LATE, PAST_THE_HOLD, Till, assert_has, id_in, salon_with_deposits};

async fn paid() -> (Till, String) {
    let till = Till::without_cards().await;
    let id = till.paid_by_pix(json!({})).await;
    (till, id)
}

async fn kept(till: &Till) -> Value {
    let total = till.report().await["total"].take();
    json!([total["revenueCents"], total["depositsKeptCents"].as_u64().unwrap_or(0)])
}

#[tokio::test]
async fn a_refund_that_is_owed_waits_for_staff_and_is_no_revenue() {
    let (till, id) = paid().await;
    done(till.cancel(&id).await);
    assert_eq!(till.waiting().await, ["A refund of 20.00 BRL is owed."]);
    assert_eq!(till.revenue().await, 0);
    till.mark(&id, json!({"status": "cancelled", "paymentStatus": "refunded"})).await;
    assert_eq!(till.state(&id).await, "cancelled, paid 20.00, owed 20.00");
    done(till.act("refund", &id, json!({})).await);
    assert_eq!((till.state(&id).await, till.waiting().await), ("cancelled".into(), vec![]));
    assert_eq!(outcome(&till.act("refund", &id, json!({})).await), "bad_transition");
}

#[tokio::test]
async fn a_no_show_keeps_the_deposit_and_no_more() {
    let (till, id) = paid().await;
    done(till.act("pay", &id, json!({})).await);
    till.at(AFTERWARDS);
    done(till.act("set_status", &id, json!({"status": "no_show"})).await);
    assert_eq!(
        (till.state(&id).await, kept(&till).await),
        ("no_show, paid 80.00, owed 60.00".into(), json!([2000, 2000]))
    );
    done(till.act("set_status", &id, json!({"status": "completed"})).await);
    assert_eq!((till.state(&id).await, kept(&till).await), ("completed, paid 80.00".into(), json!([8000, 0])));
}

#[tokio::test]
async fn staff_who_cancel_late_say_whose_cancellation_it_is() {
    for (whose, state, figures) in
        [("customer", "cancelled, paid 20.00", [2000, 2000]), ("business", "cancelled, paid 20.00, owed 20.00", [0, 0])]
    {
        let (till, id) = paid().await;
        till.at(LATE);
        assert_eq!(till.act("cancel", &id, json!({})).await["reason"], "whose_cancellation");
        done(till.act("cancel", &id, json!({"whose": whose})).await);
        assert_eq!((till.state(&id).await, kept(&till).await), (state.into(), json!(figures)));
    }
}

#[tokio::test]
async fn an_approved_late_cancellation_keeps_the_deposit() {
    let (till, id) = paid().await;
    till.at(LATE);
    let asked = till.cancel(&id).await;
    assert_has(&asked["say"], "you may not get the deposit back");
    done(till.staff("approve", json!({"request_id": asked["request"]})).await);
    assert_eq!((kept(&till).await, till.waiting().await), (json!([2000, 2000]), vec![]));
}

#[tokio::test]
async fn when_the_assistant_cancels_late_the_question_waits() {
    let (till, id) = paid().await;
    till.at(LATE);
    done(till.mark(&id, json!({"status": "cancelled"})).await);
    assert_eq!((till.waiting().await.len(), kept(&till).await), (1, json!([0, 0])));
    done(till.staff("dismiss", json!({"id": id})).await);
    assert_eq!((till.waiting().await.len(), kept(&till).await), (0, json!([2000, 2000])));
}

#[tokio::test]
async fn a_booking_that_was_moved_late_stays_late() {
    let (till, id) = paid().await;
    till.at(LATE);
    let asked = till.reschedule(&id, "2027-01-20", "10:00").await;
    assert_has(&asked["say"], "if you cancel after a late move");
    done(till.staff("approve", json!({"request_id": asked["request"]})).await);
    till.cancel(&id).await;
    assert_eq!((till.state(&id).await, kept(&till).await), ("cancelled, paid 20.00".into(), json!([2000, 2000])));
}

#[tokio::test]
async fn a_rejection_and_an_erasure_give_the_deposit_back() {
    let till = Till::with_cards().await;
    let colour = till.paid_by_card(json!({"service": "colour"})).await;
    till.paid_by_card(json!({"date": THU})).await;
    till.at(LATE);
    done(till.act("set_status", &colour, json!({"status": "rejected"})).await);
    done(till.staff("erase", json!({"customer_phone": CARLA})).await);
    till.wait(60).await;
    let mut refunds = till.refunds_at_stripe();
    refunds.sort();
    assert_eq!((refunds, till.holds("carla")), (vec![2000, 7500], false));
    done(till.verify(json!({})).await);
}

#[tokio::test]
async fn clearing_a_flood_of_strangers_leaves_those_who_have_paid() {
    let till = Till::open(salon_with_deposits()).await;
    let stranger = till.as_role(json!({"role": "customer"})).await;
    let paid = stranger.book(json!({})).await;
    stranger.book(json!({"date": THU, "customer_phone": phone(1)})).await;
    done(till.act("pay", &paid, json!({"amount": 20})).await);
    done(till.staff("cancel_unverified", json!({"since": NOW})).await);
    assert_eq!(till.states().await, ["confirmed, paid 20.00", "cancelled"]);
}

#[tokio::test]
async fn she_is_told_only_what_this_cancellation_gives_back_or_keeps() {
    let (till, id) = paid().await;
    done(till.act("refund", &id, json!({"amount": 5})).await);
    assert_has(&till.cancel(&id).await["say"], "get R$ 15 back");
    let prepaid = till.seat(json!({})).await;
    done(till.act("pay", &prepaid, json!({})).await);
    till.at(LATE);
    done(till.act("cancel", &prepaid, json!({"whose": "customer"})).await);
    assert_has(&till.cancel(&prepaid).await["say"], "payment of R$ 80 is not refunded");
}

#[tokio::test]
async fn a_transfer_that_comes_after_the_hold_has_ended_waits_for_staff() {
    let till = Till::without_cards().await;
    let id = id_in(&till.hold(json!({})).await);
    till.wait(PAST_THE_HOLD).await;
    done(till.act("pay", &id, json!({"amount": 20})).await);
    assert_has(&till.waiting().await[0], "restore the booking");
    assert_eq!(kept(&till).await, json!([0, 0]));
    done(till.act("set_status", &id, json!({"status": "confirmed"})).await);
    assert_eq!((till.state(&id).await, till.waiting().await), ("confirmed, paid 20.00".into(), vec![]));
}

#[tokio::test]
async fn a_cheaper_service_gives_back_what_is_beyond_its_price_and_a_late_change_frees_no_more() {
    let till = Till::with_cards().await;
    let id = till.paid_by_card(json!({"service": "colour"})).await;
    till.at(LATE);
    let nails =
        json!({"booking_id": id, "customer_phone": CARLA, "service": "nails", "staff": "bia", "new_time": "15:00"});
    till.call("reschedule_booking", nails.clone()).await;
    let asked = till.call("reschedule_booking", with(nails, json!({"customer_confirmed": true}))).await;
    done(till.staff("approve", json!({"request_id": asked["request"]})).await);
    done(till.act("cancel", &id, json!({"whose": "customer"})).await);
    till.wait(60).await;
    assert_eq!((till.refunds_at_stripe(), kept(&till).await), (vec![2950], json!([4550, 4550])));
}

#[tokio::test]
async fn a_move_that_would_put_her_deposit_at_risk_is_previewed() {
    let (till, id) = paid().await;
    let preview = till.reschedule(&id, TODAY, "15:00").await;
    assert_eq!(outcome(&preview), "preview");
    assert_has(&preview["say"], "you do not get the deposit back if you cancel");
}
