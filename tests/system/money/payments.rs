//! A booking's list of payments and refunds.

use serde_json::json;
use slotkeeper_tests::browser::Browser;
use slotkeeper_tests::shop::*;

use super::{AFTERWARDS, Till, assert_has};

#[tokio::test]
async fn payments_tips_and_refunds_add_up_on_the_booking_and_in_the_report() {
    let till = Till::open(salon()).await;
    let id = till.seat(json!({})).await;
    let part = done(till.act("pay", &id, json!({"amount": "30.50", "method": " PIX", "by": "Ana"})).await);
    assert_eq!(json!([part["booking"]["paid"], part["booking"]["balance"]]), json!(["30.50 BRL", "49.50 BRL"]));
    let seen = till.call("find_bookings", json!({"customer_phone": CARLA})).await["bookings"][0].take();
    assert_eq!(json!([seen["paid"], seen["balance"], seen["payments"]]), json!(["30.50 BRL", "49.50 BRL", null]));
    done(till.act("pay", &id, json!({"method": "card", "tip": 10})).await);
    assert_eq!(outcome(&till.act("pay", &id, json!({})).await), "bad_transition");
    done(till.act("refund", &id, json!({"amount": 5})).await);
    let payments = till.booking(&id).await["payments"].take();
    assert_eq!(each(&payments, "method"), ["pix", "card", "card"]);
    assert_has(&payments[0], "Ana");
    let report = till.report().await;
    let total = &report["total"];
    assert_eq!(json!([total["revenueCents"], total["tipsCents"], total["refundsCents"]]), json!([7500, 1000, 500]));
    assert_eq!(report["takingsCents"], json!({"card": 5450, "pix": 3050}));
    done(till.act("refund", &id, json!({})).await);
    assert_eq!(json!([till.booking(&id).await["payment_status"], till.revenue().await]), json!(["refunded", 0]));
    done(till.verify(json!({})).await);
}

#[tokio::test]
async fn a_slip_of_the_finger_is_refused_and_a_repeat_is_one_payment() {
    let till = Till::open(salon()).await;
    let id = till.seat(json!({})).await;
    for wrong in [json!({"amount": 800}), json!({"amount": -1}), json!({"method": "stripe"}), json!({"method": "=1+1"})]
    {
        assert_eq!(outcome(&till.act("pay", &id, wrong.clone()).await), "bad_input", "{wrong}");
    }
    for _ in 0..2 {
        done(till.act("pay", &id, json!({"amount": 30, "idempotency_key": "one"})).await);
    }
    assert_eq!(outcome(&till.act("refund", &id, json!({"amount": 31})).await), "bad_input");
    assert_eq!(till.state(&id).await, "confirmed, paid 30.00");
    done(till.act("pay", &id, json!({"price": 95})).await);
    assert_eq!(till.state(&id).await, "confirmed, paid 95.00");
}

#[tokio::test]
async fn a_stated_total_corrects_the_list_and_a_deposit_is_not_the_whole_revenue() {
    let till = Till::without_cards().await;
    let id = till.paid_by_pix(json!({})).await;
    till.at(AFTERWARDS);
    for (fields, state) in [
        (json!({"status": "completed", "payment_status": "captured"}), "completed, paid 80.00"),
        (json!({"paid": 70}), "completed, paid 70.00"),
        (json!({"paid": 15}), "completed, paid 15.00"),
        (json!({"payment_status": "none"}), "completed"),
    ] {
        done(till.act("set_status", &id, fields.clone()).await);
        assert_eq!(till.state(&id).await, state, "{fields}");
    }
}

#[tokio::test]
async fn a_tool_adds_to_what_staff_and_stripe_recorded_and_never_alters_it() {
    let till = Till::with_cards().await;
    let by_card = till.paid_by_card(json!({})).await;
    let by_pix = till.paid_by_pix(json!({"time": "11:00"})).await;
    till.at(AFTERWARDS);
    for id in [&by_card, &by_pix] {
        for fields in
            [json!({"paidCents": 500}), json!({"paymentStatus": "refunded"}), json!({"paymentStatus": "none"})]
        {
            let reply = till.mark(id, with(json!({"status": "completed"}), fields.clone())).await;
            assert_eq!(outcome(&reply), "bad_transition", "{fields}");
        }
        done(till.mark(id, json!({"status": "completed", "paymentStatus": "captured"})).await);
        assert_eq!(till.state(id).await, "completed, paid 80.00");
        done(till.mark(id, json!({"status": "completed", "paidCents": 7000})).await);
        assert_eq!(till.state(id).await, "completed, paid 70.00");
    }
    assert_eq!(outcome(&till.act("set_status", &by_card, json!({"paid": 5})).await), "bad_transition");
    till.wait(60).await;
    assert_eq!(till.refunds_at_stripe(), [0; 0]);
}

#[tokio::test]
async fn a_professional_takes_payment_for_her_own_visits_and_refunds_none() {
    let till = Till::without_cards().await;
    let (hers, other) = (till.seat(json!({})).await, till.seat(json!({"staff": "bia", "time": "14:00"})).await);
    let ana = Browser::of(&till, json!({"role": "professional", "staff": "ana"})).await;
    done(ana.staff("pay", json!({"booking_id": hers})).await);
    assert_eq!(outcome(&ana.staff("pay", json!({"booking_id": other})).await), "not_found");
    assert_eq!(outcome(&ana.staff("refund", json!({"booking_id": hers})).await), "not_allowed");
    assert_eq!(till.states().await, ["confirmed, paid 80.00", "confirmed"]);
    let held = till.paid_by_pix(json!({"date": THU})).await;
    for fields in [json!({"payment_status": "none"}), json!({"paid": 5})] {
        assert_eq!(outcome(&ana.staff("set_status", with(json!({"booking_id": held}), fields)).await), "not_allowed");
    }
    done(ana.staff("set_status", json!({"booking_id": held, "paid": 70})).await);
    done(till.cancel(&held).await);
    assert_eq!(outcome(&ana.staff("dismiss", json!({"id": held})).await), "not_allowed");
}
